// Package migrate plans the move of a generation, or of a part of it, to another. It walks the old generation's graph
// from the bottom up, reuses what the target has, and hands each remaining file to bump.
package migrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Migration asks for easyconfigs in another generation. It is an origin of drafts.
type Migration struct {
	// Inputs are easyconfigs, easystacks, and names of software in From. Without any, all of From moves.
	Inputs   []string
	From, To string
	// Pins are laid over those of the settings.
	Pins                     map[string]string
	Latest, UpdateExtensions bool

	result *porter
}

// setting is what all plans of one migration start from. With Latest there are several, as look-ups need a first one.
type setting struct {
	*Migration
	w      *workspace.Workspace
	solver *solve.Solver
	old    *graph.Graph
	// core is the target's GCCcore, if it has one.
	core easyconfig.Toolchain
	pins map[string]string
	// latest holds what the indexes have said, by base.
	latest map[*graph.Node]release

	nodes      map[string]*graph.Node // of the files that were named, by path
	roots      []*graph.Node
	easystacks []*origin.Easystack
}

// AddTo adds a draft for each file that can be made, and the updated easystacks.
func (m *Migration) AddTo(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) (err error) {
	w.Tree = w.TreeWithResults()
	s := &setting{Migration: m, w: w, old: graph.New(w.Tree), latest: map[*graph.Node]release{}, nodes: map[string]*graph.Node{}}
	if s.solver, err = w.Solver(); err != nil {
		return err
	}
	s.pins = s.withLeaders(origin.LaidOver(w.Settings.Bump.Pin, m.Pins))
	if err := s.findCore(); err != nil {
		return w.WithTreeAdvice(err)
	}
	if err := s.readInputs(plan); err != nil {
		return w.WithTreeAdvice(err)
	}
	if err := origin.CheckNames(plan, w, bump.Request{Pins: m.Pins}, s.namesInInputs()); err != nil {
		return err
	}
	p := s.plan(ctx)
	if m.Latest {
		if p, err = s.planLatest(ctx, p); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	m.result, p.items = p, p.needed()
	for _, item := range p.items {
		if item.Draft != nil {
			plan.Drafts = append(plan.Drafts, item.Draft)
		}
	}
	return p.updateEasystacks(plan)
}

// findCore takes the target's compiler from the tree, or for a new generation from its pin.
func (s *setting) findCore() error {
	core, exists := s.w.Tree.InGeneration(coreName, s.To)
	pin := s.pins[coreName]
	switch {
	case s.From == s.To:
		return fmt.Errorf("--from and --to are both %s", s.To)
	case !exists && pin == "" && len(s.w.Parse.Facts.DeclaredToolchains()) > 0 && !facts.IsGeneration(s.To):
		return nil // a release of the site's own toolchains lies on no GCCcore
	case !exists && pin == "":
		return fmt.Errorf("the tree has no generation %s%s; to start one, give its compiler with --pin %s=VERSION",
			s.To, words.Nearest(s.To, newestFirst(s.w.Tree)), coreName)
	case !exists:
		core = easyconfig.Toolchain{Name: coreName, Version: pin}
	}
	for _, name := range []string{coreName, "GCC"} {
		if pin := s.pins[name]; pin != "" && pin != core.Version {
			return fmt.Errorf("%s is pinned to %s, but generation %s lies on %s", name, pin, s.To, core)
		}
	}
	s.core, s.pins[coreName] = core, core.Version
	return nil
}

const coreName = "GCCcore"

func newestFirst(t *tree.Tree) []string {
	generations := append(t.Generations(), t.Releases()...)
	slices.Reverse(generations)
	return generations
}
