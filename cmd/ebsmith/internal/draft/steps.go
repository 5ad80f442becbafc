package draft

import (
	"cmp"
	"context"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// pipeline takes the drafts of one plan through the steps.
type pipeline struct {
	// Workspace is a copy, whose tree has the drafts as the last step left them.
	workspace.Workspace
	ctx  context.Context
	plan *Plan
}

// Complete takes a plan's first drafts through all steps. Each step is done for every draft before the next begins,
// so that the drafts see each other. Placing comes first, so that a target that exists is refused before any download.
func (p *Plan) Complete(ctx context.Context, w *workspace.Workspace) error {
	run := &pipeline{*w, ctx, p}
	if err := run.place(); err != nil {
		return err
	}
	for _, step := range []func(*Draft) error{run.updateExtensions, run.keepPatches, run.renewChecksums, run.tryPatches, run.lint} {
		files := make([]*easyconfig.File, len(p.Drafts))
		for i, d := range p.Drafts {
			files[i] = d.File
		}
		run.Tree = w.Tree.With(files...)
		for _, d := range p.Drafts {
			if err := cmp.Or(ctx.Err(), step(d)); err != nil {
				return err
			}
		}
	}
	return nil
}
