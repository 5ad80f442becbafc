package migrate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/copies"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// isForSite reports whether the site has a tree of its own, and the results do not go to a later one, as in upstream's checkout.
func isForSite(w *workspace.Workspace) bool {
	return w.OwnTree() != "" && (w.IsOwn(w.Results()) || w.RootOf(w.Results()) == "")
}

func (s *survey) site(plan *draft.Plan, origins *copies.Origins) *port.Site {
	w := s.w
	if !isForSite(w) {
		return nil
	}
	upstream := w.Later(w.OwnTree())
	finder := &originalFinder{plan: plan, w: w, origins: origins, neighbours: review.NewNeighbours(upstream)}
	return &port.Site{
		Has:      func(path string) bool { return w.IsOwn(path) || w.IsAmongResults(path) && w.RootOf(path) == "" },
		Accepted: s.accepted,
		Upstream: upstream,
		Written: func(result *easyconfig.File) *easyconfig.File {
			if file, err := w.Read(w.Destination(result)); err == nil && w.Destination(result) != result.Path() {
				return file
			}
			return nil // one that cannot be read is refused as a target that exists
		},
		OriginalOf: finder.find,
	}
}

// An originalFinder tells what the site's files were made from, and says once if upstream's past is not known.
type originalFinder struct {
	plan       *draft.Plan
	w          *workspace.Workspace
	origins    *copies.Origins
	neighbours *review.Neighbours
	hasTold    bool
}

func (f *originalFinder) find(ours *easyconfig.File) port.Original {
	if entry := f.w.Hidden(ours.Path()); entry != nil {
		if hidden, err := entry.Load(); err == nil {
			return f.revisionOf(hidden, ours)
		}
	}
	for _, near := range f.neighbours.Nearest(review.Document{File: ours}) {
		if old, err := f.w.Load(near.Old.Path()); err == nil {
			original := f.revisionOf(old, ours)
			original.Doubt = "it is no copy, and that file is the nearest"
			original.MayBeLater = original.MayBeLater || isLater(f.w.Tree, old, ours)
			return original
		}
	}
	return port.Original{}
}

// revisionOf takes the oldest of those that are equally close, so that a value which both sides may have changed is a conflict.
func (f *originalFinder) revisionOf(theirs, ours *easyconfig.File) port.Original {
	originals, gap := f.origins.Of(f.w, ours, theirs)
	original := port.Original{File: originals[len(originals)-1].File}
	if gap == nil {
		return original
	}
	if !f.hasTold {
		f.hasTold = true
		f.plan.Remarks.Note(remark.Carried, "upstream's later changes cannot be told from the site's edits, as %v; a full clone or --was DIR tells them apart", gap)
	}
	original.Doubt, original.MayBeLater = gap.Error(), true
	return original
}

// isLater reports whether a file has a later version or generation than another, which so was hardly made from it.
func isLater(t *tree.Tree, file, than *easyconfig.File) bool {
	return version.Compare(file.Version(), than.Version()) > 0 ||
		version.Compare(t.GenerationOf(file.Toolchain()), t.GenerationOf(than.Toolchain())) > 0
}

// checkOverlays refuses an input that lies in no tree and hides another file of the site's own. Its result would take the
// place of that file's, and one machine's edits would reach all.
func (s *survey) checkOverlays() error {
	if !s.w.IsOwn(s.w.Results()) {
		return nil
	}
	for _, root := range s.asked.Roots {
		common := s.w.Tree.Named(root.FileName())
		if s.w.RootOf(root.Path()) != "" || common == nil || !s.w.IsOwn(common.Path()) {
			continue
		}
		ours, _ := root.Entry().Source() // one that cannot be read differs
		if theirs, _ := common.Source(); ours != theirs {
			return fmt.Errorf("%s stands in for %s, so its result does not belong in %s; give its folder a .ebsmith.toml with robot = [\".\", ...]",
				s.w.Short(root.Path()), s.w.Short(common.Path()), s.w.Short(s.w.OwnTree()))
		}
	}
	return nil
}

// addFolder takes the files of From, or without that, of all generations before the target.
func (s *survey) addFolder(dir string) error {
	files, err := s.w.FilesIn(dir)
	if err != nil {
		return err
	}
	var nodes []*graph.Node
	for _, in := range files {
		if entry := s.w.Tree.At(in.Path); entry != nil {
			nodes = append(nodes, s.asked.Old.Node(entry))
		}
	}
	graph.Summarise(nodes)
	members := slices.DeleteFunc(slices.Clone(nodes), func(node *graph.Node) bool {
		generation := s.generationOf(node)
		if s.From != "" {
			return generation != s.From
		}
		return generation == "" || version.Compare(generation, s.To) >= 0
	})
	switch {
	case len(members) == 0 && s.From != "":
		return fmt.Errorf("%s has no easyconfig of %s", dir, s.From)
	case len(members) == 0:
		return fmt.Errorf("%s has no easyconfig of a generation before %s; --from names a later one", dir, s.To)
	}
	s.asked.Roots = append(s.asked.Roots, s.rootsAmong(members, nodes)...)
	return nil
}

// noteLostEdits tells of the edits that the target's files lack. Without a tree of the site's own,
// no run would carry them, so that is an open point.
func (s *survey) noteLostEdits(plan *draft.Plan, ported *port.Plan) {
	var lost, lacking []string
	isOpen := !isForSite(s.w) // a run from an overlay folder leaves the common tree to its own run
	for _, item := range ported.Items {
		if item.Lacking != nil {
			lacking = append(lacking, fmt.Sprintf("%s (%s)", filepath.Base(item.Path), strings.Join(item.Lacking, ", ")))
		}
		if item.State == port.Present && s.losesEdits(item) {
			lost, isOpen = append(lost, filepath.Base(item.Base)), isOpen || s.w.RootOf(item.Base) == ""
		}
	}
	if lost != nil {
		plan.Remarks.Add(remark.Remark{Kind: remark.Carried, Open: isOpen, Text: "what differs from a later tree in " + text.Some(lost, 3) +
			" is not carried over; for that, its tree must be the first of `robot` in .ebsmith.toml, and results must go there or to --out"})
	}
	if lacking != nil {
		plan.Remarks.Note(remark.Carried, "the old file has edits that are not in %s; add those that are still needed", text.Some(lacking, 3))
	}
}

// losesEdits reports whether a later tree has both a present file and the old generation's build, from which the base differs.
func (s *survey) losesEdits(item *port.Item) bool {
	base, root := s.w.Tree.At(item.Base), s.w.RootOf(item.Path)
	if base == nil || root == "" || root == s.w.RootOf(item.Base) || isForSite(s.w) && s.w.IsOwn(item.Base) {
		return false
	}
	later := s.w.Later(item.Base)
	if s.w.RootOf(item.Base) == "" { // it comes before the site's own tree too
		later = s.w.Tree
	}
	if hidden := later.Named(base.FileName); hidden != nil && hidden != base {
		theirs, _ := hidden.Source() // one that cannot be read differs
		ours, _ := base.Source()
		return ours != theirs && (s.w.RootOf(hidden.Path()) == root || s.w.RootOf(item.Base) == "")
	}
	node := s.asked.Old.Node(base)
	return node.Generation() != "" && slices.ContainsFunc(later.ReadEntries(node.Spec().Name), func(entry *tree.Entry) bool {
		return s.w.RootOf(entry.Path()) == root && s.w.Tree.GenerationOf(entry.Summary().Spec.Toolchain) == node.Generation()
	})
}
