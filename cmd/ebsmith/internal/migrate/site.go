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

func siteOf(w *workspace.Workspace, origins *copies.Origins) *port.Site {
	if !isForSite(w) {
		return nil
	}
	upstream := w.Later(w.OwnTree())
	neighbours := review.NewNeighbours(upstream)
	return &port.Site{
		Has:      func(path string) bool { return w.IsOwn(path) || w.IsAmongResults(path) && w.RootOf(path) == "" },
		Upstream: upstream,
		Written: func(result *easyconfig.File) *easyconfig.File {
			if file, err := w.Read(w.Destination(result)); err == nil && w.Destination(result) != result.Path() {
				return file
			}
			return nil // one that cannot be read is refused as a target that exists
		},
		OriginalOf: func(ours *easyconfig.File) port.Original {
			if entry := w.Hidden(ours.Path()); entry != nil {
				if hidden, err := entry.Load(); err == nil {
					return originalAmong(origins.Of(w, ours, hidden))
				}
			}
			for _, near := range neighbours.Nearest(review.Document{File: ours}) {
				if old, err := w.Load(near.Old.Path()); err == nil {
					original := originalAmong(origins.Of(w, ours, old))
					original.Doubt = "it is no copy, and that file is the nearest"
					return original
				}
			}
			return port.Original{}
		},
	}
}

// originalAmong takes the oldest of those that are equally close, so that a value which both sides may have changed is a conflict.
func originalAmong(originals []copies.Original, gap error) port.Original {
	original := port.Original{File: originals[len(originals)-1].File}
	if gap != nil {
		original.Doubt = gap.Error()
	}
	return original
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
	for _, item := range ported.Items {
		if item.Carry != nil && item.Carry.Lacking != nil {
			lacking = append(lacking, fmt.Sprintf("%s (%s)", item.Carry.Onto.FileName(), strings.Join(item.Carry.Lacking, ", ")))
		}
		if item.State == port.Present && s.losesEdits(item) {
			lost = append(lost, filepath.Base(item.Base))
		}
	}
	if lost != nil {
		// A run from an overlay folder leaves the common tree to its own run.
		plan.Remarks.Add(remark.Remark{Kind: remark.Carried, Open: !isForSite(s.w), Text: "what differs from a later tree in " + text.Some(lost, 3) +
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
	if hidden := s.w.Hidden(item.Base); hidden != nil {
		theirs, _ := hidden.Source() // one that cannot be read differs
		ours, _ := base.Source()
		return ours != theirs && s.w.RootOf(hidden.Path()) == root
	}
	node := s.asked.Old.Node(base)
	return node.Generation() != "" && slices.ContainsFunc(s.w.Later(item.Base).ReadEntries(node.Spec().Name), func(entry *tree.Entry) bool {
		return s.w.RootOf(entry.Path()) == root && s.w.Tree.GenerationOf(entry.Summary().Spec.Toolchain) == node.Generation()
	})
}
