package checksum

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// A table pairs the files of one list with their entries in checksums, for one CPU family.
type table struct {
	file  *easyconfig.File
	list  *easyconfig.SourceList
	index int // among the file's lists
	// rows has one for each position of the list of checksums.
	rows []*row
	// extraKeys stand for blank keys that no CPU family accounts for, such as those of another operating system.
	extraKeys []*row
	// surplus are the entries that belong to no row.
	surplus []surplus
	// mayGrow is false if the list is shared with a CPU family that has another number of files.
	mayGrow bool
}

type surplus struct {
	entry  easyconfig.Value
	status Status
}

// A row is one file of a table: its entry, its sum once that is known, and the outcome.
type row struct {
	Outcome
	source easyconfig.Source
	key    string // the name by which a dict knows the file
	// entry is the item of the list that belongs to the file, and sum the part of it that speaks of this file.
	entry, sum easyconfig.Value

	// varies tells that the file has other names on other CPU families, and needsKey that one of those shares its entry.
	varies, needsKey bool
	// clashesWithOwn tells that the easyconfig's own family needs another file of the same name.
	clashesWithOwn bool
	// sharesSum tells that one value has to hold the sums of this file and of the own family's, and sharers of how many files in all.
	sharesSum bool
	sharers   int
	// ignored rows are neither fetched nor reported.
	ignored bool
	sought  bool
	// listed tells that the file's sum comes from checksums.json.
	listed bool
}

func (j *job) newTable(file *easyconfig.File, list *easyconfig.SourceList, index int, first slot) *table {
	t := &table{file: file, list: list, index: index, mayGrow: true}
	if len(list.Sources) > 0 && list.Sources[0].Position > 0 {
		t.rows = append(t.rows, &row{ignored: true, listed: true}) // the unused first place under nosource
	}
	for i, source := range list.Sources {
		r := &row{Outcome: Outcome{Name: source.Name, list: index, index: i}, source: source, key: source.Key()}
		r.ignored = j.renewal != nil && !j.renewal.concerns(source)
		if j.arches.files != nil {
			j.arches.describe(r, t, first.of(source))
		}
		t.rows = append(t.rows, r)
	}
	t.align()
	if file.Options().Arch == j.arches.own && list.Checksums.Kind() != easyconfig.Dict {
		for _, r := range t.rows {
			t.addExtraKeys(r, j.arches.names(first.of(r.source)))
		}
	}
	return t
}

// describe notes how a row's file relates to that of other CPU families.
func (a *arches) describe(r *row, t *table, place slot) {
	arch := t.file.Options().Arch
	r.varies = len(a.names(place)) > 1
	r.needsKey = slices.ContainsFunc(a.named, func(other string) bool {
		return a.files[other][place].Name != r.Name && a.shareSum(place, arch, other)
	})
	if arch == a.own {
		return
	}
	own, ownHasSlot := a.files[a.own][place]
	r.Arch = arch
	otherArchOnly := !ownHasSlot || own.Name != r.Name || origin(own) != origin(r.source)
	r.clashesWithOwn = otherArchOnly && own.Name == r.Name
	r.sharesSum, r.sharers = otherArchOnly && a.shareSum(place, arch, a.own), a.sharers(place)
	if !ownHasSlot && !a.files[arch][place].Checksum.Exists() {
		t.mayGrow = false
	}
	key, _ := lookUp(r.source.Checksum, t.list, r.key)
	r.ignored = r.ignored || r.source.Err() != nil || !key.Exists() && !slices.Contains(a.byCode, arch)
}

func (t *table) addExtraKeys(r *row, accounted []string) {
	if r.ignored || r.entry.Len() < 2 {
		return
	}
	for key, sum := range r.entry.Entries() {
		name := t.list.Resolve(key.Text())
		if isBlank(bare(sum)) && name != r.key && !slices.Contains(accounted, name) {
			extra := *r
			extra.Name, extra.key, extra.sum = name, name, bare(sum)
			t.extraKeys = append(t.extraKeys, &extra)
		}
	}
}

func (t *table) allRows() []*row { return slices.Concat(t.rows, t.extraKeys) }

// entries returns the items of the list of checksums.
func (t *table) entries() []easyconfig.Value {
	if t.list.Checksums.Kind() == easyconfig.String {
		return []easyconfig.Value{t.list.Checksums}
	}
	var entries []easyconfig.Value
	for _, entry := range t.list.Checksums.Items() {
		entries = append(entries, entry)
	}
	return entries
}

// align gives each row its entry. EasyBuild goes by position alone, but after a file was added to or dropped from
// the middle, the entries that name a file or hold its sum show where the gap is.
func (t *table) align() {
	entries := t.entries()
	t.surplus = nil
	nextRow, nextEntry := 0, 0
	for _, anchor := range append(t.anchors(entries), anchor{len(t.rows), len(entries)}) {
		for ; nextRow < anchor.row; nextRow++ {
			var entry easyconfig.Value
			if nextEntry < anchor.entry {
				entry = entries[nextEntry]
				nextEntry++
			}
			t.assign(t.rows[nextRow], entry)
		}
		for _, entry := range entries[nextEntry:anchor.entry] {
			// The lists of components are joined, so there even the last entry has others after it.
			status := Surplus
			if anchor.row == len(t.rows) && t.list.Scope != easyconfig.InComponent {
				status = Unused
			}
			t.surplus = append(t.surplus, surplus{entry, status})
		}
		if anchor.row < len(t.rows) {
			t.assign(t.rows[anchor.row], entries[anchor.entry])
		}
		nextRow, nextEntry = anchor.row+1, anchor.entry+1
	}
}

// assign gives a row its entry. A list that is one dict is the entry of every row.
func (t *table) assign(r *row, entry easyconfig.Value) {
	if t.list.Checksums.Kind() == easyconfig.Dict && t.list.Checksums.Len() > 0 {
		entry = t.list.Checksums
	}
	r.entry, r.sum = entry, sumIn(entry, t.list, r.key)
}

// anchor is an entry that certainly belongs to a row.
type anchor struct{ row, entry int }

// anchors returns none if the entries are in another order than their files, which leaves the positions to decide.
func (t *table) anchors(entries []easyconfig.Value) []anchor {
	rowsOf := map[string][]int{}
	for i, r := range t.rows {
		rowsOf[r.key], rowsOf[r.SHA256] = append(rowsOf[r.key], i), append(rowsOf[r.SHA256], i)
	}
	delete(rowsOf, "")
	var anchors []anchor
	last := -1
	for i, entry := range entries {
		var rows []int
		for mark := range entry.Strings() {
			if rows = rowsOf[t.list.Resolve(mark.Text())]; rows != nil {
				break
			}
		}
		// Of equal files, the entry takes the one in its own position, or else the next that is free.
		at, inPlace := slices.BinarySearch(rows, i)
		if !inPlace || i <= last {
			at, _ = slices.BinarySearch(rows, last+1)
		}
		switch {
		case at < len(rows):
			last = rows[at]
			anchors = append(anchors, anchor{last, i})
		case rows != nil && rows[len(rows)-1] < last:
			return nil
		}
	}
	return anchors
}

// outcomes returns the outcomes to report. A pass for another CPU family leaves out the files that an earlier one reported.
func (t *table) outcomes(laterPass bool, seen map[string]bool) []Outcome {
	var outcomes []Outcome
	for _, r := range t.allRows() {
		if r.ignored {
			continue
		}
		identity := r.Name + " " + origin(r.source)
		if !laterPass || !seen[identity] || r.isEdited() {
			outcomes = append(outcomes, r.Outcome)
		}
		seen[identity] = true
	}
	for _, extra := range t.surplus {
		if !laterPass {
			outcomes = append(outcomes, Outcome{Status: extra.status, Recorded: extra.entry.String(), list: t.index})
		}
	}
	return outcomes
}

func (r *row) isEdited() bool { return !r.ignored && Added <= r.Status && r.Status <= Alternative }
