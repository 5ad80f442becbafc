package copies

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
)

// State tells how a copy stands to the file that it hides.
type State string

// The states. Only a copy that is behind gets edited.
const (
	Same     State = "same"     // it is upstream's file, and can go
	Edited   State = "edited"   // only the site has changed it
	Behind   State = "behind"   // upstream has changed it since, and both changes fit
	Conflict State = "conflict" // they do not fit
	Unknown  State = "unknown"  // the two differ, and there is no original
)

// Rebased is what comes of one copy.
type Rebased struct {
	// Path and Hides are full.
	Path, Hides string
	State       State
	// Original tells where that was found, or is "".
	Original string
	// IsUnedited tells that the copy is only an old revision of upstream's file.
	IsUnedited bool
	// Params are those that upstream's change gives another value, and Patches those that it adds.
	Params, Patches []string
	Open            []string
	// Changes holds the edit of a copy that is behind, and then the patches to put beside it.
	Changes []write.Change
}

// Rebase works out what upstream's later changes come to in the file at a full path. It writes nothing, and returns nil
// for a file that is no copy.
func (o *Origins) Rebase(w *workspace.Workspace, path string) (*Rebased, error) {
	entry := w.Hidden(path)
	if entry == nil {
		return nil, nil
	}
	r := &Rebased{Path: path, Hides: entry.Path()}
	copied, copyErr := w.Read(path)
	hidden, hiddenErr := w.Read(entry.Path())
	for _, err := range []error{copyErr, hiddenErr} {
		if err != nil && !workspace.IsUnreadable(err) {
			return nil, err
		}
	}
	switch {
	case copied == nil || hidden == nil:
		return r.leave(Unknown, w.Short(cmp.Or(copyErr, hiddenErr).Error())), nil
	case plain(copied.Source()) == plain(hidden.Source()):
		return r.leave(Same), nil
	case hiddenErr != nil:
		return r.leave(Unknown, w.Short(hiddenErr.Error())), nil
	}
	revisions, gap := o.revisionsOf(w, hidden)
	if at := slices.IndexFunc(revisions, func(old revision) bool { return plain(old.text) == plain(copied.Source()) }); at >= 0 {
		r.Original, r.IsUnedited = revisions[at].from, true
		result := hidden
		if copyErr == nil { // for the sake of its line ends
			if merged := (merge.Change{Old: copied, New: hidden}).Onto(copied); len(merged.Conflicts) == 0 {
				result = merged.File
			}
		}
		r.Patches = addedPatches(hidden, copied)
		return r.take(w, copied, result, hidden)
	}
	switch {
	case copyErr != nil:
		return r.leave(Unknown, w.Short(copyErr.Error())), nil
	case gap != nil:
		return r.leave(Unknown, gap.Error()), nil
	}
	return r.merge(w, copied, hidden, closest(copied, hidden, revisions))
}

// merge goes ahead only if all originals lead to the same text.
func (r *Rebased) merge(w *workspace.Workspace, copied, hidden *easyconfig.File, originals []Original) (*Rebased, error) {
	var results []*easyconfig.File
	for _, original := range originals {
		merged := merge.Change{Old: original.File, New: hidden}.Onto(copied)
		r.Original, r.Patches = original.From, addedPatches(hidden, original.File, copied)
		for _, conflict := range merged.Conflicts {
			r.leave(Conflict, conflict.String())
		}
		if name := merged.File.FileName(); name != copied.FileName() && name != filepath.Base(r.Path) {
			r.leave(Conflict, "the change would turn it into "+name)
		}
		if r.State == Conflict {
			return r, nil
		}
		results = append(results, merged.File)
	}
	if at := slices.IndexFunc(results, func(other *easyconfig.File) bool { return other.Source() != results[0].Source() }); at >= 0 {
		r.Original = ""
		return r.leave(Unknown, fmt.Sprintf("it is as close to %s as to %s", originals[at].From, originals[0].From)), nil
	}
	if results[0] == copied {
		return r.leave(Edited), nil
	}
	return r.take(w, copied, results[0], hidden)
}

func (r *Rebased) leave(state State, open ...string) *Rebased {
	r.State, r.Open = state, append(r.Open, open...)
	return r
}

// take makes a result the copy's new text, if EasyBuild will find the right patches for it.
func (r *Rebased) take(w *workspace.Workspace, copied, result, hidden *easyconfig.File) (*Rebased, error) {
	patches, stale, err := patchesFor(w, copied, result, hidden)
	if err != nil {
		return nil, err
	}
	if stale != nil {
		return r.leave(Conflict, stale...), nil
	}
	edit := write.Change{Before: write.File{Path: r.Path, Text: copied.Source()}, After: write.File{Path: r.Path, Text: result.Source()}}
	r.Params, r.Changes = easyconfig.Changed(copied, result), append([]write.Change{edit}, patches...)
	return r.leave(Behind), nil
}
