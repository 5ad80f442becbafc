package release

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A crateEdit changes the crates of a file and their places in its checksums. The entries that stay keep their bytes.
type crateEdit struct {
	file  *easyconfig.File
	added []buildfile.Crate
	stale map[string]bool // by file name
}

// CratesOf returns the crates that a file lists.
func CratesOf(file *easyconfig.File) []easyconfig.Source {
	return slices.DeleteFunc(slices.Clone(file.SourceLists()[0].Sources), func(s easyconfig.Source) bool { return s.Kind != easyconfig.KindCrate })
}

func newCrateEdit(file *easyconfig.File, wanted []buildfile.Crate, mayDrop bool) *crateEdit {
	e := &crateEdit{file: file, stale: map[string]bool{}}
	listed := map[string]bool{}
	for _, crate := range CratesOf(file) {
		listed[crate.Name] = true
		if mayDrop && !IsOwnCrate(file, crate) {
			e.stale[crate.Name] = true
		}
	}
	for _, crate := range wanted {
		if delete(e.stale, crate.FileName()); !listed[crate.FileName()] {
			e.added = append(e.added, crate)
		}
	}
	return e
}

// apply adds before it drops, so that each new entry has a neighbour to be placed by and to look like.
func (e *crateEdit) apply() (*easyconfig.File, error) {
	list := e.file.SourceLists()[0]
	if sums := list.Checksums; sums.Len() != len(list.Sources) && sums.Exists() || sums.Kind() == easyconfig.Dict {
		return nil, errors.New("the checksums do not line up with the files")
	}
	want := len(CratesOf(e.file)) + len(e.added) - len(e.stale)
	// Only one entry can go before the first at a time.
	for _, added := range [][]buildfile.Crate{e.added[:min(1, len(e.added))], e.added[min(1, len(e.added)):]} {
		if err := e.add(added); err != nil {
			return nil, err
		}
	}
	if err := e.drop(); err != nil {
		return nil, err
	}
	if len(CratesOf(e.file)) != want {
		return nil, errors.New("the list is computed")
	}
	return e.file, nil
}

func (e *crateEdit) add(added []buildfile.Crate) (err error) {
	if len(added) == 0 {
		return nil
	}
	listed, sources := CratesOf(e.file), e.file.SourceLists()[0].Sources
	sorted := slices.SortedStableFunc(slices.Values(listed), func(a, b easyconfig.Source) int { return slices.Compare(nameAndVersion(a), nameAndVersion(b)) })
	sorted = slices.DeleteFunc(sorted, func(s easyconfig.Source) bool { return s.Position == 0 && nameAndVersion(s)[1] == e.file.Version() })
	// Each goes behind the one that sorts before it, and else behind whatever precedes the crates.
	start := len(slices.DeleteFunc(slices.Clone(sources), easyconfig.Source.IsPatch)) - len(sorted) - 1
	behind := map[int][]buildfile.Crate{}
	for _, crate := range added {
		position := start
		if at, _ := slices.BinarySearchFunc(sorted, crate.Items(), func(s easyconfig.Source, items []string) int { return slices.Compare(nameAndVersion(s), items) }); at > 0 {
			position = sorted[at-1].Position
		}
		behind[position] = append(behind[position], crate)
	}
	var edits []text.Edit
	for position, crates := range behind {
		more, err := e.insert(position, crates, listed)
		if err != nil {
			return err
		}
		edits = append(edits, more...)
	}
	e.file, err = e.file.Apply(edits...)
	return err
}

func nameAndVersion(crate easyconfig.Source) []string {
	return []string{crate.Spec.Index(0).Text(), crate.Spec.Index(1).Text()}
}

// insert puts crates and blank sums behind a position of the list of sources, which is -1 for its start.
func (e *crateEdit) insert(position int, crates []buildfile.Crate, listed []easyconfig.Source) (edits []text.Edit, err error) {
	file, list := e.file, e.file.SourceLists()[0]
	var tuples, sums []string
	for _, crate := range crates {
		tuples, sums = append(tuples, e.tupleOf(crate, listed)), append(sums, e.blankFor(crate, listed))
	}
	switch {
	case len(listed) == 0:
		edits, err = file.SetParam("crates", "[\n    "+strings.ReplaceAll(tuples[0], "\n", "\n    ")+",\n]")
	case position < listed[0].Position:
		edits, err = file.InsertBefore(listed[0].Spec, tuples[0])
	default:
		edits, err = file.InsertAfter(list.Sources[position].Spec, tuples...)
	}
	if err != nil || list.Checksums.Len() == 0 {
		return edits, err
	}
	more, err := file.InsertAfter(list.Checksums.Index(max(position, 0)), sums...)
	if position < 0 {
		more, err = file.InsertBefore(list.Checksums.Index(0), sums[0])
	}
	return append(edits, more...), err
}

// quoted writes a text in the quotes of an entry that is there, as those are often not the rest of the file's.
func (e *crateEdit) quoted(s string, like easyconfig.Value) string {
	code, sample := e.file.Quote(s), like.Site().Of(e.file.Source())
	if strings.IndexAny(sample, `'"`) == 0 && !strings.ContainsAny(s, `'"`) {
		return sample[:1] + code[1:len(code)-1] + sample[:1]
	}
	return code
}

func (e *crateEdit) tupleOf(crate buildfile.Crate, listed []easyconfig.Source) string {
	var like easyconfig.Value
	if len(listed) > 0 {
		like = listed[len(listed)-1].Spec.Index(0)
	}
	items := crate.Items()
	for i, item := range items {
		items[i] = e.quoted(strings.ReplaceAll(item, "%(", "%%("), like)
	}
	const room = 120 - len("    (),")
	if line := strings.Join(items, ", "); len(line) <= room || len(items) == 2 {
		return "(" + line + ")"
	}
	return "(" + items[0] + ", " + items[1] + ",\n " + items[2] + ",\n " + items[3] + ")"
}

// blankFor returns an entry of checksums for the next step to fill in, in the form that the others have.
func (e *crateEdit) blankFor(crate buildfile.Crate, listed []easyconfig.Source) string {
	like := e.file.Param("checksums").Index(0)
	if len(listed) > 0 {
		like = listed[len(listed)-1].Checksum
	}
	if like.Kind() == easyconfig.String {
		return e.quoted("", like)
	}
	for key := range like.Entries() {
		like = key
	}
	return "{" + e.quoted(crate.FileName(), like) + ": " + e.quoted("", like) + "}"
}

func (e *crateEdit) drop() error {
	var crates, sums []easyconfig.Value
	for _, crate := range CratesOf(e.file) {
		if !e.stale[crate.Name] {
			continue
		}
		if crates = append(crates, crate.Spec); crate.Checksum.Exists() {
			sums = append(sums, crate.Checksum)
		}
	}
	edits, cratesErr := e.file.Remove(crates...)
	more, sumsErr := e.file.Remove(sums...)
	file, err := e.file.Apply(append(edits, more...)...)
	e.file = file
	return cmp.Or(cratesErr, sumsErr, err)
}
