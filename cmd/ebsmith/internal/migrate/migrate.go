// Package migrate moves a generation, or a part of it, to another. It finds the inputs, asks the indexes,
// and makes drafts of what the planner returns.
package migrate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/copies"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/outdated"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Migration asks for easyconfigs in another generation.
type Migration struct {
	// Inputs are easyconfigs, folders, easystacks, and names of software in From. Without any, all of From moves,
	// or what the site's own tree has of it.
	Inputs   []string
	From, To string
	// Pins are laid over those of the settings.
	Pins                     map[string]string
	Latest, UpdateExtensions bool
	// Was, unless nil, is the tree of the earlier release that the site's copies were made from.
	Was *tree.Tree
}

// Moved is what a migration has come to.
type Moved struct {
	From, To string
	// Items are the files of the target, in build order.
	Items []*port.Item
}

// Reveals returns the test for a text that holds a value from --env, or what one of the files computes from it.
func (m Moved) Reveals(w *workspace.Workspace) func(string) bool {
	var files []*easyconfig.File
	for _, item := range m.Items {
		for _, path := range []string{item.Base, item.Path} {
			if len(w.Parse.Private) == 0 || path == "" {
				continue
			}
			if file, _ := w.Read(path); file != nil && file.MayBePrivate() { // what comes before a fault counts
				files = append(files, file)
			}
		}
	}
	return func(s string) bool {
		return slices.ContainsFunc(files, func(file *easyconfig.File) bool { return file.Reveals(s) })
	}
}

// AddTo adds to a plan a draft for each file that can be made, and the updated easystacks, and takes them through the steps.
func (m Migration) AddTo(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) (Moved, error) {
	var ported *port.Plan
	drafts := map[*port.Item]*draft.Draft{}
	origins := copies.NewOrigins(ctx, m.Was)
	defer origins.Close()
	err := plan.Add(ctx, w, draft.OriginFunc(func(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) error {
		s, err := newSurvey(ctx, &m, plan, w)
		if err == nil {
			s.asked.Site = s.site(plan, origins)
			ported, err = s.plan(ctx)
		}
		if err == nil {
			ported, err = s.planWithListed(ctx, ported)
		}
		if err == nil && m.Latest {
			ported, err = s.planLatest(ctx, ported)
		}
		if err != nil {
			return err
		}
		for _, item := range ported.Items {
			if item.Result != nil {
				drafts[item] = s.draftOf(item)
				plan.Drafts = append(plan.Drafts, drafts[item])
			} else if d := s.draftOfUnmerged(item); d != nil {
				drafts[item] = d
				plan.Present = append(plan.Present, d)
			}
		}
		s.noteVersions(plan, ported)
		s.noteLostEdits(plan, ported)
		return s.updateEasystacks(plan, ported)
	}))
	if err != nil {
		return Moved{}, err
	}
	for item, d := range drafts { // the steps may have changed what it needs
		if item.Result == nil {
			item.Judge(d.Remarks)
			continue
		}
		item.Result.File, item.Result.Choices, item.Result.Remarks = d.File, d.Choices, d.Remarks
	}
	return Moved{m.From, m.To, ported.Ordered()}, nil
}

// survey is what all plans of one migration start from. With Latest there are several, as look-ups need a first one.
type survey struct {
	*Migration
	w      *workspace.Workspace
	solver *solve.Solver
	asked  port.Migration
	// base returns the base branch, or nil if git knows none.
	base func() *history.Baseline
	// answers holds what the indexes have said, by base.
	answers map[*graph.Node]outdated.Status

	nodes      map[string]*graph.Node // of the files that were named, by path
	easystacks []*origin.Easystack
	// listed holds the files that stay in the new easystacks which exist.
	listed []*easyconfig.File
}

func newSurvey(ctx context.Context, m *Migration, plan *draft.Plan, w *workspace.Workspace) (s *survey, err error) {
	w.Tree = w.TreeWithResults()
	base := sync.OnceValue(func() *history.Baseline { return history.AtUsualBase(ctx, w.Results()) })
	s = &survey{
		Migration: m, w: w, base: base, answers: map[*graph.Node]outdated.Status{}, nodes: map[string]*graph.Node{},
		asked: port.Migration{Old: graph.New(w.Tree), To: m.To, Latest: map[*graph.Node]port.Release{}, Short: w.Short, IsUnmerged: unmergedIn(base, w)},
	}
	if s.solver, err = w.Solver(); err != nil {
		return nil, err
	}
	s.asked.Pins = port.WithLeaders(s.solver, origin.LaidOver(w.Settings.Bump.Pin, m.Pins))
	if err := s.findCore(); err != nil {
		return nil, w.WithTreeAdvice(err)
	}
	if err := s.readInputs(plan); err != nil {
		return nil, w.WithTreeAdvice(err)
	}
	return s, origin.CheckNames(plan, w, bump.Request{Pins: m.Pins}, s.namesInInputs())
}

func (s *survey) plan(ctx context.Context) (*port.Plan, error) {
	return port.Migrate(ctx, s.solver, s.asked, s.w.Progress.Of("planning").Counter(len(s.asked.Roots)))
}

func (s *survey) draftOf(item *port.Item) *draft.Draft {
	d := &draft.Draft{
		Base: item.Result.Base, File: item.Result.File, Choices: item.Result.Choices, Remarks: item.Result.Remarks, Pins: s.asked.Pins,
		UpdatesExtensions: s.UpdateExtensions, PinnedExtensions: slices.Collect(maps.Keys(s.w.Settings.Bump.PinExts)),
	}
	if item.Carry != nil {
		d.Donor = item.Carry.From
	}
	d.ExplainVersion(item.WhyVersion)
	return d
}

// findCore takes the target's compiler from the tree, or for a new generation from its pin.
func (s *survey) findCore() error {
	core, exists := s.w.Tree.InGeneration(facts.GCCcore, s.To)
	pin := s.asked.Pins[facts.GCCcore]
	switch {
	case s.From == s.To:
		return fmt.Errorf("--from and --to are both %s", s.To)
	case !exists && pin == "" && len(s.w.Parse.Facts.DeclaredToolchains()) > 0 && !facts.IsGeneration(s.To):
		return nil // a release of the site's own toolchains lies on no GCCcore
	case !exists && pin == "":
		return fmt.Errorf("the tree has no generation %s%s; to start one, give its compiler with --pin %s=VERSION",
			s.To, words.Nearest(s.To, newestFirst(s.w.Tree)), facts.GCCcore)
	case !exists:
		core = easyconfig.Toolchain{Name: facts.GCCcore, Version: pin}
	}
	for _, name := range slices.Backward(facts.CoreCompilers()) {
		if pin := s.asked.Pins[name]; pin != "" && pin != core.Version {
			return fmt.Errorf("%s is pinned to %s, but generation %s lies on %s", name, pin, s.To, core)
		}
	}
	s.asked.Core, s.asked.Pins[facts.GCCcore] = core, core.Version
	return nil
}

func newestFirst(t *tree.Tree) []string {
	generations := append(t.Generations(), t.Releases()...)
	slices.Reverse(generations)
	return generations
}
