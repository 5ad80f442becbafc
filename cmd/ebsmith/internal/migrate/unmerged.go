package migrate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/port"
)

// unmergedIn returns the test for a file that lies where results go, and that neither the base branch nor another tree has.
// A site's copy counts too. Where git knows no base branch, nothing is in it.
func unmergedIn(base func() *history.Baseline, w *workspace.Workspace) func(*graph.Node) bool {
	return func(node *graph.Node) bool {
		path := node.Path()
		if !w.IsAmongResults(path) || base() != nil && base().Existed(workspace.LintPath(path)) {
			return false
		}
		return node.Err() != nil || isForSite(w) || !slices.ContainsFunc(w.Roots, func(root string) bool {
			return !strings.HasPrefix(path, root+"/") && (workspace.IsFile(filepath.Join(root, node.FileName())) ||
				workspace.IsFile(filepath.Join(root, easyconfig.Folder(node.Spec().Name), node.FileName())))
		})
	}
}

// accepted serves as port.Site.Accepted.
func (s *survey) accepted(file *easyconfig.File) *easyconfig.File {
	if s.base() == nil {
		return nil
	}
	if src, isEdited := s.base().TextBefore(file.Path()); isEdited {
		if former, err := easyconfig.Parse(file.Path(), src, s.w.Parse); err == nil {
			return former
		}
	}
	return nil
}

// planWithListed plans again if a new easystack lists unmerged files that no input leads to, as after a run with other pins.
// Those are what will be built, so they are judged too.
func (s *survey) planWithListed(ctx context.Context, ported *port.Plan) (*port.Plan, error) {
	if err := s.updateEasystacks(&draft.Plan{}, ported); err != nil {
		return nil, err
	}
	roots := len(s.asked.Roots)
	for _, file := range s.listed {
		node := s.nodeOf(file)
		isPlanned := slices.ContainsFunc(ported.Items, func(item *port.Item) bool { return item.Path == node.Path() })
		if !isPlanned && node.Generation() == s.To && s.asked.IsUnmerged(node) {
			s.asked.Roots = append(s.asked.Roots, node)
		}
	}
	if len(s.asked.Roots) == roots {
		return ported, nil
	}
	return s.plan(ctx)
}

// draftOfUnmerged returns a present file that is to be judged anew, or nil.
func (s *survey) draftOfUnmerged(item *port.Item) *draft.Draft {
	if item.Unmerged == nil {
		return nil
	}
	d := &draft.Draft{
		Remarks: item.Remarks(), Pins: s.asked.Pins,
		UpdatesExtensions: s.UpdateExtensions, PinnedExtensions: slices.Collect(maps.Keys(s.w.Settings.Bump.PinExts)),
	}
	// Both have been read for the graph.
	if d.File, _ = item.Unmerged.Entry().Load(); d.File == nil {
		return nil
	}
	if item.Carry != nil {
		d.Base, d.Donor = item.Carry.Onto, item.Carry.From
	} else if item.Origin != nil {
		d.Base, _ = item.Origin.Entry().Load()
	}
	return d
}
