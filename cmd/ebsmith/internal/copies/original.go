// Package copies finds the originals of a site's copies, and brings upstream's later changes into them.
// [workspace.Workspace.Hidden] tells what a copy is.
package copies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// An Original is the revision of a hidden file that is closest to its copy.
type Original struct {
	*easyconfig.File
	// From names the commit or the file that has it.
	From string
}

// Origins knows the past of the later trees. It reads the history of each once, when first asked, and is safe for concurrent use.
type Origins struct {
	ctx context.Context
	was *tree.Tree // nil without an earlier release

	lock      sync.Mutex
	histories map[string]*history // by the tree's path
}

type history struct {
	repo *git.Repo
	log  *git.Log
	err  error
}

// NewOrigins takes the tree of an earlier release, or nil. The caller must close the result.
func NewOrigins(ctx context.Context, was *tree.Tree) *Origins {
	return &Origins{ctx: ctx, was: was, histories: map[string]*history{}}
}

// Close ends the processes that read histories.
func (o *Origins) Close() {
	for _, h := range o.histories {
		if h.log != nil {
			h.log.Close()
		}
	}
}

func (o *Origins) historyOf(root string) *history {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.histories[root] == nil {
		h := &history{}
		if h.repo, h.err = git.Open(o.ctx, root); h.err == nil {
			h.log, h.err = h.repo.Log(o.ctx, ".eb")
		}
		o.histories[root] = h
	}
	return o.histories[root]
}

// A revision is a text that a hidden file has had.
type revision struct {
	text, from, commit string
	// isNamed tells that it comes from the earlier release, which settles a tie.
	isNamed bool
}

// revisionsOf returns those of a hidden file, the newest first. An error tells why older ones may be missing.
func (o *Origins) revisionsOf(w *workspace.Workspace, hidden *easyconfig.File) ([]revision, error) {
	committed, err := o.committed(w, hidden.Path())
	revisions := []revision{{text: hidden.Source(), from: w.Short(hidden.Path())}}
	for _, r := range committed {
		if plain(r.Text) != plain(hidden.Source()) {
			revisions = append(revisions, revision{text: r.Text, from: commitOf(r), commit: r.Commit})
		} else if revisions[0].commit == "" {
			revisions[0].commit = r.Commit
		}
	}
	if o.was == nil {
		return revisions, err
	}
	entry := o.was.Named(filepath.Base(hidden.Path()))
	if entry == nil {
		if err != nil {
			err = fmt.Errorf("the tree of --was lacks it, and %w", err)
		}
		return revisions, err
	}
	src, err := entry.Source()
	if at := slices.IndexFunc(revisions, func(r revision) bool { return plain(r.text) == plain(src) }); at >= 0 {
		revisions[at].isNamed = true
	} else if err == nil {
		revisions = append(revisions, revision{text: src, from: w.Short(entry.Path()), isNamed: true})
	}
	return revisions, workspace.IOError("read", w.Short(entry.Path()), err)
}

func commitOf(r git.Revision) string { return "commit " + r.Commit + " of " + r.Date }

// committed returns the past of the file at a full path in a tree.
func (o *Origins) committed(w *workspace.Workspace, file string) ([]git.Revision, error) {
	root := w.RootOf(file)
	h := o.historyOf(root)
	if h.repo == nil {
		return nil, fmt.Errorf("%s is in no git checkout", w.Short(root))
	}
	if h.err != nil {
		return nil, fmt.Errorf("the history of %s cannot be read: %w", w.Short(root), h.err)
	}
	// One repository may hold the site's files too, which are no revisions of upstream's.
	folder, _ := h.repo.Name(root)
	revisions, isWhole, err := h.log.Revisions(filepath.Base(file), func(path string) bool {
		inside, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(inside) && w.RootOf(filepath.Join(root, inside)) == root
	})
	switch {
	case err != nil:
		err = fmt.Errorf("the history of %s cannot be read: %w", w.Short(root), err)
	case !isWhole:
		err = fmt.Errorf("%s is a shallow clone, which `git -C %[1]s fetch --unshallow` completes", w.Short(h.repo.Root))
	case revisions == nil:
		err = errors.New("git has no history of the file that it hides")
	}
	return revisions, err
}

// Of returns the original of a copy, or all that are equally close, the newest first. If the past of the hidden file
// is not known in full, they are the closest of what is, and the error tells why.
func (o *Origins) Of(w *workspace.Workspace, copied, hidden *easyconfig.File) ([]Original, error) {
	if plain(copied.Source()) == plain(hidden.Source()) {
		return []Original{{hidden, w.Short(hidden.Path())}}, nil
	}
	revisions, err := o.revisionsOf(w, hidden)
	originals, _ := closest(copied, hidden, revisions)
	return originals, err
}

// closest returns the originals, and the other revisions by their distance, unless the earlier release has settled the matter.
// It passes over those that do not evaluate, and those before a commit that the copy names.
func closest(copied, hidden *easyconfig.File, revisions []revision) (originals, others []Original) {
	var all []Original
	distances, named := map[Original]distance{}, Original{}
	for _, r := range revisions {
		if file, err := easyconfig.Parse(hidden.Path(), r.text, copied.Options()); err == nil {
			next := Original{file, r.from}
			all, distances[next] = append(all, next), distanceOf(plain(r.text), plain(copied.Source()))
			if r.isNamed {
				named = next
			}
		}
		if r.commit != "" && strings.Contains(copied.Source(), r.commit) {
			break
		}
	}
	others = slices.SortedStableFunc(slices.Values(all), func(a, b Original) int { return distances[a].compare(distances[b]) })
	for least := distances[others[0]]; len(others) > 0 && distances[others[0]] == least; others = others[1:] {
		// A merge keeps the copy's layout and wording, so the copy may look like one revision and have all of a later one.
		original := all[slices.IndexFunc(all, func(later Original) bool { return hasChange(copied, others[0].File, later.File) })]
		if others[0] == named {
			return []Original{original}, nil
		}
		originals = append(originals, original)
	}
	return text.Distinct(originals), others
}

// withRivals adds the revisions that the copy may come from just as well: it agrees with each in a value that the closer ones have otherwise.
// Then the site may have taken back a part of a later revision, or made a part of one by itself.
func withRivals(copied *easyconfig.File, originals, others []Original) []Original {
	for _, other := range others {
		if !slices.ContainsFunc(originals, func(closer Original) bool {
			return merge.Change{Old: other.File, New: closer.File}.Onto(copied).Carried == nil
		}) {
			originals = append(originals, other)
		}
	}
	return originals
}

// ownPast returns the revisions of a copy in the site's history, the newest first.
func (o *Origins) ownPast(w *workspace.Workspace, copied *easyconfig.File) []git.Revision {
	if w.RootOf(copied.Path()) == "" {
		return nil
	}
	past, _ := o.committed(w, copied.Path()) // a site need not use git
	return past
}

// lastCommitted returns a copy as the site's own history last has it, or nil.
func (o *Origins) lastCommitted(w *workspace.Workspace, copied *easyconfig.File) *easyconfig.File {
	if past := o.ownPast(w, copied); len(past) > 0 {
		if file, err := easyconfig.Parse(copied.Path(), past[0].Text, copied.Options()); err == nil {
			return file
		}
	}
	return nil
}

// undone tells which edits of the site's own history a result would take back, or is "".
func (o *Origins) undone(w *workspace.Workspace, copied, result *easyconfig.File) string {
	if len(easyconfig.Changed(copied, result)) == 0 {
		return ""
	}
	for _, r := range o.ownPast(w, copied) {
		old, err := easyconfig.Parse(copied.Path(), r.Text, copied.Options())
		if err != nil || old.Spec() != copied.Spec() {
			continue
		}
		if lost := (merge.Change{Old: old, New: copied}).Onto(result).Carried; lost != nil {
			return fmt.Sprintf("the change would undo what the site has done to %s since its %s", text.Some(lost, 3), commitOf(r))
		}
	}
	return ""
}

func hasChange(file, old, now *easyconfig.File) bool {
	result := merge.Change{Old: old, New: now}.Onto(file)
	return result.File == file && len(result.Conflicts) == 0
}

// A distance counts the words that only one of two texts has, and then the lines that differ.
// Lines alone would not show who has changed a long list of options.
type distance struct{ words, lines int }

func (d distance) compare(other distance) int {
	return cmp.Or(d.words-other.words, d.lines-other.lines)
}

func distanceOf(a, b string) distance {
	surplus := map[string]int{}
	parts := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`'"()[]{},`, r) }
	for word := range strings.FieldsFuncSeq(a, parts) {
		surplus[word]++
	}
	for word := range strings.FieldsFuncSeq(b, parts) {
		surplus[word]--
	}
	d := distance{lines: textdiff.Distance(a, b)}
	for _, count := range surplus {
		d.words += max(count, -count)
	}
	return d
}

// plain leaves out what an editor adds or drops as it saves a file.
func plain(src string) string {
	return strings.TrimRight(text.Plain(src), "\n") + "\n"
}
