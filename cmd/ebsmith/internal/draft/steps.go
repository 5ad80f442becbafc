package draft

import (
	"cmp"
	"context"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// An Origin makes first drafts, as bump and new do.
type Origin interface {
	AddTo(ctx context.Context, plan *Plan, w *workspace.Workspace) error
}

// Add takes the drafts of an origin through all steps. They see the drafts that the plan has already, which may
// have been made under other settings. After an error, the plan holds the remarks made so far.
func (p *Plan) Add(ctx context.Context, w *workspace.Workspace, origin Origin) error {
	first := len(p.Drafts)
	w.Tree = w.Tree.With(filesOf(p.Drafts)...)
	if err := origin.AddTo(ctx, p, w); err != nil {
		return err
	}
	return (&pipeline{Workspace: *w, ctx: ctx, plan: p, drafts: p.Drafts[first:]}).run()
}

// pipeline takes the drafts of one plan through the steps.
type pipeline struct {
	// Workspace is a copy, whose tree has the drafts as the last step left them.
	workspace.Workspace
	ctx    context.Context
	plan   *Plan
	drafts []*Draft
	solver *solve.Solver
}

// run does each step for every draft before the next begins, so that the drafts see each other.
// Placing comes first, so that a target that exists is refused before any download.
func (p *pipeline) run() error {
	if err := p.place(); err != nil {
		return err
	}
	solver, err := p.Solver()
	if err != nil {
		return err
	}
	without := p.Tree
	p.solver = solver
	for _, step := range []func(*Draft) error{
		p.followIndexes, p.meetNeeds, p.updateExtensions, p.checkOwnSource, p.keepPatches, p.renewCrates, p.renewChecksums, p.tryPatches, p.lint,
	} {
		p.Tree = without.With(filesOf(p.drafts)...)
		p.solver.Tree = p.Tree
		for _, d := range p.drafts {
			if err := cmp.Or(p.ctx.Err(), step(d)); err != nil {
				return err
			}
		}
	}
	return nil
}

func filesOf(drafts []*Draft) []*easyconfig.File {
	files := make([]*easyconfig.File, len(drafts))
	for i, d := range drafts {
		files[i] = d.File
	}
	return files
}
