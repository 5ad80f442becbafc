package copies

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/text"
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

	// draft is that of a copy with new patches or other edits, until the patches have been tried.
	draft *draft.Draft
}

// Rebase works out what upstream's later changes come to in the file at a full path. It writes nothing, and returns nil
// for a file that is no copy. [Finish] must follow.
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
		return r.take(copied, result, hidden), nil
	}
	switch {
	case copyErr != nil:
		return r.leave(Unknown, w.Short(copyErr.Error())), nil
	case gap != nil:
		return r.leave(Unknown, gap.Error()), nil
	}
	originals, others := closest(copied, hidden, revisions)
	result, doubt := r.merge(copied, hidden, withRivals(copied, originals, others))
	if r.State == "" {
		if result == copied {
			return r.judgeAgain(copied, hidden, o.lastCommitted(w, copied)), nil
		}
		if doubt = o.undone(w, copied, result); doubt == "" {
			return r.take(copied, result, hidden), nil
		}
		r.State = Conflict
	}
	if doubt != "" && revisions[0].commit != "" {
		doubt += fmt.Sprintf("; take what you want of upstream's file, and add the comment `# up to date with %s`", revisions[0].commit)
	}
	if doubt != "" {
		r.Open = append(r.Open, doubt)
	}
	return r, nil
}

// merge leaves the state open only if the change fits, and all candidates for the original lead to the same values. Else it tells
// where they do not.
func (r *Rebased) merge(copied, hidden *easyconfig.File, candidates []Original) (result *easyconfig.File, doubt string) {
	r.Original = candidates[0].From
	for i, candidate := range candidates {
		merged := merge.Change{Old: candidate.File, New: hidden}.Onto(copied)
		if i == 0 {
			result = merged.File
		}
		r.Patches = text.Distinct(append(r.Patches, addedPatches(hidden, candidate.File, copied)...))
		differing := easyconfig.Changed(result, merged.File)
		for _, conflict := range merged.Conflicts {
			r.leave(Conflict, conflict.String())
			differing = append(differing, conflict.Param)
		}
		if name := merged.File.FileName(); name != copied.FileName() && name != filepath.Base(r.Path) {
			r.leave(Conflict, "the change would turn it into "+name)
		}
		if i > 0 && differing != nil {
			r.State, r.Original = cmp.Or(r.State, Unknown), ""
			doubt = fmt.Sprintf("it may come from %s or from %s, so the site or upstream may have changed %s",
				candidates[0].From, candidate.From, text.Some(text.Distinct(differing), 3))
		}
		if r.State != "" {
			break
		}
	}
	return result, doubt
}

func (r *Rebased) leave(state State, open ...string) *Rebased {
	r.State, r.Open = state, append(r.Open, open...)
	return r
}

func (r *Rebased) take(copied, result, hidden *easyconfig.File) *Rebased {
	if result == copied {
		return r.leave(Edited)
	}
	r.draft = &draft.Draft{Base: copied, Donor: hidden, File: result}
	return r.leave(Behind)
}

// judgeAgain has upstream's patches tried once more that a copy has gained since the site's last commit, as by an earlier run.
func (r *Rebased) judgeAgain(copied, hidden, committed *easyconfig.File) *Rebased {
	r.Patches = nil // it lacks none
	if committed != nil && len(addedPatches(hidden, committed)) > len(addedPatches(hidden, committed, copied)) {
		r.draft = &draft.Draft{Base: copied, Without: committed, Donor: hidden, File: copied}
	}
	return r.leave(Edited)
}
