package draft

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig/lint"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// An Origin makes first drafts, as bump and new do.
type Origin interface {
	AddTo(ctx context.Context, plan *Plan, w *workspace.Workspace) error
}

// OriginFunc is a function that serves as an Origin.
type OriginFunc func(ctx context.Context, plan *Plan, w *workspace.Workspace) error

// AddTo calls the function.
func (f OriginFunc) AddTo(ctx context.Context, plan *Plan, w *workspace.Workspace) error {
	return f(ctx, plan, w)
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
	judge  *release.Judge
	solver *solve.Solver
	// solving guards the solver.
	solving     sync.Mutex
	lintOptions lint.Options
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
	p.judge = p.Judge(p.ctx)
	without, made := p.Tree, p.drafts
	p.Tree = without.With(filesOf(made)...)
	p.drafts = slices.DeleteFunc(slices.Clone(made), func(d *Draft) bool { return d.Donor == nil })
	if err := p.forEach("trying patches", p.finishCopy); err != nil {
		return err
	}
	p.drafts = slices.DeleteFunc(slices.Clone(made), func(d *Draft) bool { return d.Donor != nil })
	for _, step := range []struct {
		work string
		run  func(*Draft) error
	}{
		{"naming sources", p.nameSourcesApart}, {"naming sources", p.followIndexes}, {"finding patches", p.keepPatches},
		{"reading releases", p.meetNeeds}, {"updating extensions", p.updateExtensions}, {"naming sources", p.nameSourcesApart},
		{"checking sources", p.checkOwnSource}, {"finding patches", p.keepPatches}, {"renewing crates", p.renewCrates},
		{"renewing checksums", p.renewChecksums}, {"trying patches", p.tryPatches},
	} {
		p.Tree = without.With(filesOf(made)...)
		p.solver = solver.In(p.Tree)
		if err := p.forEach(step.work, step.run); err != nil {
			return err
		}
	}
	p.Tree = without.With(filesOf(made)...)
	p.solver = solver.In(p.Tree)
	p.drafts = p.plan.Present
	if err := p.forEach("judging present files", p.compareWithBase); err != nil {
		return err
	}
	p.drafts = slices.Concat(made, p.plan.Present)
	return p.lint()
}

// forEach takes several drafts through a step at once, as most of its time goes to waiting for servers. The first failure ends it.
func (p *pipeline) forEach(work string, step func(*Draft) error) error {
	failures, failed := make([]error, len(p.drafts)), atomic.Bool{}
	tick := func() {}
	if len(p.drafts) > 1 {
		tick = p.Progress.Of(work).Counter(len(p.drafts))
	}
	parallel.Within(len(p.drafts), filesAtOnce, func(i int) {
		if !failed.Load() && p.ctx.Err() == nil {
			if failures[i] = step(p.drafts[i]); failures[i] != nil {
				failed.Store(true)
			}
			tick()
		}
	})
	return cmp.Or(p.ctx.Err(), cmp.Or(failures...))
}

// filesAtOnce is for the sake of easyconfigs with a single source. The limit for a host holds across them.
const filesAtOnce = 8

func filesOf(drafts []*Draft) []*easyconfig.File {
	files := make([]*easyconfig.File, len(drafts))
	for i, d := range drafts {
		files[i] = d.File
	}
	return files
}
