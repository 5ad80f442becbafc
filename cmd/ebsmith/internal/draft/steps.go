package draft

import (
	"cmp"
	"context"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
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
	return (&pipeline{*w, ctx, p, p.Drafts[first:]}).run()
}

// pipeline takes the drafts of one plan through the steps.
type pipeline struct {
	// Workspace is a copy, whose tree has the drafts as the last step left them.
	workspace.Workspace
	ctx    context.Context
	plan   *Plan
	drafts []*Draft
}

// run does each step for every draft before the next begins, so that the drafts see each other.
// Placing comes first, so that a target that exists is refused before any download.
func (p *pipeline) run() error {
	if err := p.place(); err != nil {
		return err
	}
	without := p.Tree
	for _, step := range []func(*Draft) error{p.updateExtensions, p.followIndexes, p.checkOwnSource, p.keepPatches, p.renewChecksums, p.tryPatches, p.lint} {
		p.Tree = without.With(filesOf(p.drafts)...)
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
