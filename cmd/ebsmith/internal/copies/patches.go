package copies

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// Finish tries the patches that the copies of one workspace gain, on the sources that are on disk, and gives those that
// are still behind their changes.
func Finish(ctx context.Context, w *workspace.Workspace, all []*Rebased) error {
	all = slices.DeleteFunc(slices.Clone(all), func(r *Rebased) bool { return r.draft == nil })
	drafts := make([]*draft.Draft, len(all))
	for i, r := range all {
		drafts[i] = r.draft
	}
	if err := draft.TryEdits(ctx, w, drafts); err != nil {
		return err
	}
	for _, r := range all {
		if err := r.finish(w); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rebased) finish(w *workspace.Workspace) error {
	copied, result, hidden := r.draft.Base, r.draft.File, r.draft.Donor
	patches, faults, err := patchesFor(w, copied, result, hidden)
	var open []string
	for _, said := range r.draft.Remarks {
		if said.Kind == remark.Refused {
			faults = append(faults, said.Text)
		} else if said.Open && said.Subject != "" && !isAsUpstream(result, hidden, said.Subject) {
			open = append(open, said.Text)
		}
	}
	hadEmptySum := slices.ContainsFunc(slices.Concat(copied.Sources(), hidden.Sources()), func(s easyconfig.Source) bool { return s.HasEmptySum() })
	for _, source := range result.Sources() {
		if source.HasEmptySum() && !hadEmptySum {
			faults = append(faults, "the change brings a sum that is not for "+source.Name+"; add the right one with `ebsmith checksum`")
		}
	}
	switch {
	case faults != nil:
		r.leave(Conflict, faults...)
	case result.Source() == copied.Source():
		r.leave(Edited, open...)
	default:
		r.State = Behind
		edit := write.Change{Before: write.File{Path: r.Path, Text: copied.Source()}, After: write.File{Path: r.Path, Text: result.Source()}}
		r.Params, r.Changes, r.Open = easyconfig.Changed(copied, result), append([]write.Change{edit}, patches...), open
	}
	return err
}

// isAsUpstream reports whether a patch goes with the same sources and patches as in upstream's file, so that upstream has tried it.
func isAsUpstream(result, hidden *easyconfig.File, patch string) bool {
	around := func(file *easyconfig.File) (names []string) {
		for _, list := range file.SourceLists() {
			if slices.ContainsFunc(list.Sources, func(source easyconfig.Source) bool { return source.Name == patch }) {
				for _, source := range list.Sources {
					names = append(names, source.Name)
				}
			}
		}
		return names
	}
	return slices.Equal(around(result), around(hidden))
}

// addedPatches names the patches of a file that none of some others has.
func addedPatches(file *easyconfig.File, others ...*easyconfig.File) (names []string) {
	had := map[string]bool{}
	for _, other := range others {
		for _, source := range other.Sources() {
			had[source.Name] = true
		}
	}
	for _, source := range file.Sources() {
		if source.IsPatch() && !had[source.Name] {
			had[source.Name], names = true, append(names, source.Name)
		}
	}
	return names
}

// patchesFor looks at the patches that a result has gained, or has another sum for. It returns the copies of those that
// EasyBuild would not find, and tells where it would find a file that is not upstream's.
func patchesFor(w *workspace.Workspace, copied, result, hidden *easyconfig.File) (copies []write.Change, stale []string, err error) {
	before := copied.Sources()
	for _, patch := range result.Sources() {
		if !patch.IsPatch() || slices.ContainsFunc(before, func(old easyconfig.Source) bool {
			return old.Name == patch.Name && (len(old.SHA256Sums()) == 0 || slices.EqualFunc(old.SHA256Sums(), patch.SHA256Sums(), easyconfig.Value.Equal))
		}) {
			continue
		}
		theirs, ours := workspace.FindPatch(w.Later(copied.Path()), hidden.Path(), patch), workspace.FindPatch(w.Tree, copied.Path(), patch)
		if theirs == "" || ours == theirs {
			continue
		}
		content, err := os.ReadFile(theirs)
		if err != nil {
			return nil, nil, workspace.IOError("read", theirs, err)
		}
		if ours == "" {
			beside := write.File{Path: filepath.Join(filepath.Dir(copied.Path()), patch.Name), Text: string(content)}
			copies = append(copies, write.Change{Before: write.File{Path: theirs, Text: beside.Text}, After: beside})
		} else if present, _ := os.ReadFile(ours); string(present) != string(content) { // one that cannot be read is in the way too
			stale = append(stale, fmt.Sprintf("the change needs %s, which %s hides with other contents; update or remove that", w.Short(theirs), w.Short(ours)))
		}
	}
	return copies, stale, nil
}
