package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// summedFile names the file that an entry of checksums is for. An archive goes by its position, as its name has the version.
func (n node) summedFile() string {
	source, ok := n.summed[n.Span]
	switch {
	case !ok:
		return ""
	case source.Kind == easyconfig.KindSource:
		return "source " + strconv.Itoa(source.Position)
	}
	return source.Name
}

// sumsOf spells the sums that a file may have, in whatever style they are written.
func sumsOf(source easyconfig.Source) string {
	var sums []string
	for sum := range source.OwnSums().Strings() {
		if len(sum.Text()) >= len("sha256")+1 { // and not the kind of sum
			sums = append(sums, sum.Text())
		}
	}
	return strings.Join(sums, " ")
}

// mergeSum merges the entries for one file. A sum that changed for another release's archive means nothing to the target.
func (m *merger) mergeSum(o, n, t node) string {
	var was easyconfig.Source
	if o.exists() {
		was = o.summed[o.Span]
	}
	now, has := n.summed[n.Span], t.summed[t.Span]
	switch {
	case o.code() == n.code():
	case o.exists() && o.shape() == t.shape() && was.Name == has.Name:
		return carried(n, t)
	case o.exists() && isKeyed(o) == isKeyed(t) && sumsOf(was) == sumsOf(now) && isKeyed(n) != isKeyed(t) && was.Name == now.Name:
		return restyled(t, has.Key(), isKeyed(n))
	case sumsOf(now) == sumsOf(has) || o.exists() && sumsOf(was) == sumsOf(now) && was.Name == now.Name:
	case o.exists() && sumsOf(was) == sumsOf(has):
		return restyled(n, now.Key(), isKeyed(t))
	case has.Name == now.Name || o.exists() && has.Name == was.Name:
		m.conflict(place{"checksums", has.Name}, o.code(), n.code(), t.code())
	}
	return t.code()
}

func isKeyed(entry node) bool { return entry.is(syntax.Dict) }

// restyled writes an entry with the name of its file, or without.
func restyled(entry node, name string, keyed bool) string {
	switch {
	case keyed && !isKeyed(entry):
		return keyedEntry(entry, eval.Quote(name, '\''), entry.code())
	case !keyed && isKeyed(entry) && len(entry.Kids) == 2:
		return entry.kid(1).code()
	}
	return entry.code()
}

// keyedEntry breaks the entry after its colon if it would not fit on a line of its own.
func keyedEntry(at node, key, sum string) string {
	indent, gap := at.indent(), " "
	width := len(indent + "{: }," + key + sum)
	if before := at.src[:at.Span.Start]; !strings.HasSuffix(before, "\n"+indent) {
		width += len(indentStep)
	}
	if width > maxWidth {
		gap = "\n" + indent + " "
	}
	return "{" + key + ":" + gap + sum + "}"
}

// newSum writes an added entry in the style of the others.
func (m *merger) newSum(n node, list *sequence) string {
	source, ok := n.summed[n.Span]
	for _, e := range slices.Backward(list.items()) {
		if ok && e.text != "None" {
			return restyled(n, source.Key(), strings.HasPrefix(e.text, "{"))
		}
	}
	return n.code()
}

// A summedFile is a file of one list of sources.
type summedFile struct{ owner, name string }

func fileOf(source easyconfig.Source) summedFile {
	return summedFile{PartKey(source.List.Owner.Name), source.Name}
}

func sumsByFile(file *easyconfig.File) map[summedFile]string {
	sums := map[summedFile]string{}
	for _, source := range file.Sources() {
		sums[fileOf(source)] = sumsOf(source)
	}
	return sums
}

// learnOrder takes note of where the files have come to stand, and reports whether that is news.
func (m *merger) learnOrder(merged *easyconfig.File) bool {
	if merged == nil || m.order != nil {
		return false
	}
	m.order = map[summedFile]int{}
	for _, source := range merged.Sources() {
		m.order[fileOf(source)] = source.Position
	}
	return true
}

// sortSums puts the entries of checksums in the order of their files, each with the comments above it.
func (m *merger) sortSums(list *sequence) {
	ranks, rank, done := map[*element]int{}, 0, 0
	for i, e := range list.elements {
		if e.isComment() {
			ranks[e] = len(list.elements) // unless an entry follows
			continue
		}
		if source, ok := e.summed[e.Span]; ok {
			if position, known := m.order[fileOf(source)]; known {
				rank = position
			}
		}
		for ; done <= i; done++ {
			ranks[list.elements[done]] = rank
		}
	}
	slices.SortStableFunc(list.elements, func(a, b *element) int { return ranks[a] - ranks[b] })
}

// verifySums makes sure that no file has lost its sum or got that of another, and that no patch has gone which the target has edited.
func (m *merger) verifySums(old, now, target, result *easyconfig.File) []fault {
	var faults []fault
	was, is, has, got := sumsByFile(old), sumsByFile(now), sumsByFile(target), sumsByFile(result)
	ofPatch := map[string]bool{}
	for _, source := range slices.Concat(now.Sources(), target.Sources()) {
		ofPatch[sumsOf(source)] = source.IsPatch()
	}
	for _, source := range target.Sources() {
		file := fileOf(source)
		if _, stays := got[file]; !stays && source.IsPatch() && was[file] != "" && len(was[file]) == len(has[file]) && was[file] != has[file] {
			faults = append(faults, fault{Conflict: conflictAt(m.placeOfSum(source), Differs, source.Name, "", "one with another sum")})
		}
	}
	for _, source := range result.Sources() {
		file, sum := fileOf(source), sumsOf(source)
		own, kept := has[file]
		theirs, brought := is[file]
		switch {
		case kept && sum == own || brought && sum == theirs && (!kept || own == "" || theirs != was[file] || own == was[file]):
		case !kept && sum == "":
		case own == "" && !brought && source.Kind == easyconfig.KindSource && !ofPatch[sum]: // a renamed archive, or a foreign sum
		default:
			faults = append(faults, fault{Conflict: conflictAt(m.placeOfSum(source), Unfit, "", "", "")})
		}
	}
	return faults
}

func (m *merger) placeOfSum(source easyconfig.Source) place {
	switch source.List.Scope {
	case easyconfig.InExtension:
		return place{"exts_list", m.partName(source.List.Owner.Name)}
	case easyconfig.InComponent:
		return place{"components", m.partName(source.List.Owner.Name)}
	}
	return place{"checksums"}
}

// withoutForeignSums returns the text of a merged file, with an empty string for each sum that has come from another release's archive.
func (m *merger) withoutForeignSums(merged *easyconfig.File) string {
	theirs, own := map[string]bool{}, map[string]bool{}
	for _, source := range m.target.file.Sources() {
		own[sumsOf(source)] = true
	}
	is := sumsByFile(m.new.file)
	for _, sum := range is {
		theirs[sum] = sum != "" && !own[sum]
	}
	var edits []text.Edit
	for _, source := range merged.Sources() {
		sum := sumsOf(source)
		if sum == "" && source.Checksum.Kind() == easyconfig.Dict { // it is keyed by the other release's name
			for _, keyed := range source.Checksum.Entries() {
				sum = keyed.Text()
			}
		}
		if theirs[sum] && is[fileOf(source)] != sum && source.List.Checksums.IsSequence() {
			edits = append(edits, text.Edit{Span: source.Checksum.Site(), New: "''"})
		}
	}
	if blanked, err := merged.Apply(edits...); err == nil {
		return blanked.Source()
	}
	return merged.Source()
}
