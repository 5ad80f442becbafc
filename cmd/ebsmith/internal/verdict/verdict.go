// Package verdict is a run of lint over the files of a call: which files, against which commit, and what remains.
package verdict

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Request says what to lint. A nil field leaves it to the settings.
type Request struct {
	Paths []string
	// Changed is a reference. With it, Paths only narrow down what has changed since the branch left it.
	Changed         string
	Rules           lint.Selection
	Strict, OnlyNew *bool
	// Sources adds the rules that need the release, which is fetched for them.
	Sources bool
}

// A Run holds the linted files, so that they can be fixed.
type Run struct{ batches []*batch }

// A Result is what a run has found.
type Result struct {
	Findings []lint.Finding
	// Unread has an error for each file that could not be read.
	Unread []error
	// Old counts the findings that were left out as not new.
	Old int
	// Fails tells that a finding is grave enough, or that a file was not read.
	Fails bool
	// Idle tells that there was no file, and LackedTree that some had no tree to be compared with.
	Idle, LackedTree bool
}

var errNothingNew = errors.New("only-new reports what is new since HEAD, but no easyconfig or patch differs from it, so any fault would pass; " +
	"give --changed REF to compare with where the branch began, or --no-only-new for all findings")

// Reach lints the files of a request.
func Reach(ctx context.Context, call workspace.Call, request Request) (*Run, error) {
	var changes history.Changes
	var err error
	if request.Changed == "" {
		changes.Files, err = call.Inputs(request.Paths)
	} else {
		changes, err = history.Since(ctx, call.Dir, request.Changed, request.Paths)
	}
	if err != nil {
		return nil, err
	}
	run := &Run{}
	for _, inputs := range workspace.BySettings(changes.Files) {
		run.batches = append(run.batches, &batch{call: call, Request: request, inputs: inputs})
	}
	if err := run.each(ctx, (*batch).open); err != nil {
		return nil, err
	}
	request.Paths = append(slices.Clip(request.Paths), changes.Root)
	for _, inputs := range workspace.BySettings(run.bystanders(changes)) {
		b := &batch{call: call, Request: request, inputs: inputs, bystanders: true}
		if err := b.open(ctx); err != nil {
			return nil, err
		}
		run.batches = append(run.batches, b)
	}
	idle, err := run.withNothingToCompare()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(idle, (*batch).hasFolder) {
		return nil, errNothingNew
	}
	if err := run.each(ctx, (*batch).check); err != nil {
		return nil, err
	}
	// Named files may pass if nothing of theirs was left out.
	if slices.ContainsFunc(idle, func(b *batch) bool { return b.old > 0 }) {
		return nil, errNothingNew
	}
	return run, nil
}

// bystanders returns the files that have not changed, but that the changes may have broken.
func (r *Run) bystanders(changes history.Changes) []workspace.Input {
	inputs, taken := changes.Bystanders, map[string]bool{}
	for _, in := range slices.Concat(changes.Files, inputs) {
		taken[in.Path] = true
	}
	for _, b := range r.batches {
		for _, path := range b.rerouted(changes.Texts) {
			if !taken[path] {
				taken[path], inputs = true, append(inputs, workspace.Input{Path: path, Shown: b.call.Short(path)})
			}
		}
	}
	return inputs
}

func (r *Run) each(ctx context.Context, step func(*batch, context.Context) error) error {
	for _, b := range r.batches {
		if err := step(b, ctx); err != nil {
			return err
		}
	}
	return nil
}

// withNothingToCompare returns the batches that would compare HEAD with itself, unless any batch has a change to judge.
func (r *Run) withNothingToCompare() (idle []*batch, err error) {
	for _, b := range r.batches {
		if b.Changed != "" || !b.onlyNew() {
			continue
		}
		if differs, err := b.past.Differs(b.inputs); differs || err != nil {
			return nil, err
		}
		idle = append(idle, b)
	}
	return idle, nil
}

// Repairs returns the safe fixes, or all. An easyconfig that is only linted because it uses a named patch gets none of the former.
func (r *Run) Repairs(all bool) (repairs []lint.Repair) {
	for _, b := range r.batches {
		given := make(map[string]bool, len(b.inputs))
		for _, in := range b.inputs {
			given[in.Shown] = true
		}
		want := func(f lint.Finding) bool { return f.Fix != nil && !f.Old && (all || given[f.File] && !f.Fix.OnRequest) }
		if !b.bystanders && slices.ContainsFunc(b.findings, want) {
			repairs = append(repairs, b.linter.Fix(want)...)
		}
	}
	return repairs
}

// Repeat lints the files again, after some repairs have been written.
func (r *Run) Repeat(ctx context.Context, made []lint.Repair) error {
	moved := map[string]lint.Target{}
	for _, repair := range made {
		moved["/"+repair.Target.Path] = repair.Moved
	}
	for _, b := range r.batches {
		for i, in := range b.inputs {
			if target, ok := moved[in.Path]; ok {
				b.inputs[i].Path, b.inputs[i].Shown = "/"+target.Path, target.Name
			}
		}
	}
	if err := r.each(ctx, (*batch).open); err != nil {
		return err
	}
	return r.each(ctx, (*batch).check)
}

// Result sums up the run as it stands.
func (r *Run) Result() Result {
	result := Result{Idle: len(r.batches) == 0}
	for _, b := range r.batches {
		findings := b.findings
		if b.bystanders {
			findings = b.without(result.Findings) // the users of a changed patch are linted twice
		}
		result.Findings = append(result.Findings, findings...)
		result.Unread = append(result.Unread, b.unread...)
		result.Old += b.old
		strict := *cmp.Or(b.Strict, &b.space.Settings.Lint.Strict)
		result.Fails = result.Fails || len(b.unread) > 0 || slices.ContainsFunc(findings, func(f lint.Finding) bool {
			return f.Severity == lint.Error || strict && f.Severity == lint.Warning
		})
		result.LackedTree = result.LackedTree || len(b.space.Roots) == 0
	}
	return result
}

// PublicFindings returns those of the result in the words that they have without the values of --env.
func (r *Run) PublicFindings(ctx context.Context) ([]lint.Finding, error) {
	public := &Run{}
	for _, b := range r.batches {
		again := *b
		again.call.Public = true
		public.batches = append(public.batches, &again)
	}
	if err := public.Repeat(ctx, nil); err != nil {
		return nil, err
	}
	return release.Catalogue().InPublicWords(r.Result().Findings, public.Result().Findings), nil
}

// without returns the batch's findings, except for those that are known.
func (b *batch) without(known []lint.Finding) []lint.Finding {
	type place struct {
		path, rule string
		start      text.Position
	}
	placeOf := func(f lint.Finding) place { return place{b.call.Full(f.File), f.Rule, f.Start} }
	seen := map[place]bool{}
	for _, f := range known {
		seen[placeOf(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(b.findings), func(f lint.Finding) bool { return seen[placeOf(f)] })
}
