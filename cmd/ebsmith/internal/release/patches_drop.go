package release

import (
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// DropPatches removes patches with their checksums, and a list of patches that this empties.
// After an error the file is returned as it was.
func DropPatches(file *easyconfig.File, patches []easyconfig.Source) (*easyconfig.File, error) {
	byList := map[*easyconfig.SourceList][]easyconfig.Source{}
	for _, p := range patches {
		byList[p.List] = append(byList[p.List], p)
	}
	var items []easyconfig.Value
	var edits []text.Edit
	for list, doomed := range byList {
		var entries []easyconfig.Value
		for _, p := range doomed {
			entries = append(entries, p.Spec)
			if sum := checksumEntry(p); sum.Exists() {
				items = append(items, sum)
			}
		}
		own := list.Owner.Options.Get("patches")
		switch {
		case list.Scope != easyconfig.TopLevel && own.Len() == len(doomed):
			entries = []easyconfig.Value{own}
		case list.Scope == easyconfig.TopLevel && file.Param("patches").Len() == len(doomed):
			if whole, err := file.RemoveParam("patches"); err == nil { // else an empty list stays
				entries, edits = nil, whole
			}
		}
		items = append(items, entries...)
	}
	removals, err := file.Remove(items...)
	if err != nil {
		return file, err
	}
	without, err := file.Apply(append(edits, removals...)...)
	if err != nil {
		return file, err
	}
	if !keepsTheRest(file, without, byList) {
		return file, errors.New("its entry serves other sources too")
	}
	return without, nil
}

// checksumEntry returns the item of the checksums that is the patch's alone, if there is one.
func checksumEntry(p easyconfig.Source) easyconfig.Value {
	if p.List.Checksums.IsSequence() {
		return p.Checksum
	}
	for key := range p.List.Checksums.Entries() {
		if p.List.Resolve(key.Text()) == p.Key() {
			return key
		}
	}
	return easyconfig.Value{}
}

// keepsTheRest checks that every other file is still listed, with the checksum that it had.
func keepsTheRest(file, without *easyconfig.File, dropped map[*easyconfig.SourceList][]easyconfig.Source) bool {
	rest := slices.DeleteFunc(file.Sources(), func(s easyconfig.Source) bool {
		return slices.ContainsFunc(dropped[s.List], func(d easyconfig.Source) bool { return d.Position == s.Position })
	})
	return slices.EqualFunc(rest, without.Sources(), func(a, b easyconfig.Source) bool {
		return a.Name == b.Name && (!a.List.Checksums.IsSequence() || a.Checksum.Equal(b.Checksum))
	})
}
