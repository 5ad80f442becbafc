package cli

import (
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

func (c *lintCmd) requestsAll() bool { return c.AllFixes || len(c.Select) > 0 }

// mend previews or applies the fixes. All texts are written or none, and the batches are then linted again.
func (c *lintCmd) mend(s *session, batches []*lintBatch) error {
	var repairs []lint.Repair
	for _, b := range batches {
		repairs = append(repairs, b.repairs()...)
	}
	if c.Diff || len(repairs) == 0 {
		return s.previewRepairs(repairs)
	}
	changes := make([]workspace.Change, len(repairs))
	for i, r := range repairs {
		path := "/" + r.Target.Path
		changes[i] = workspace.Change{
			Before: workspace.File{Path: path, Text: r.Before}, After: workspace.File{Path: path, Text: r.After}, Mode: r.Mode, MoveTo: "/" + r.Moved.Path,
		}
	}
	unsettled, err := s.write(changes)
	if err != nil {
		return err
	}
	moved := map[string]lint.Target{}
	for i, r := range repairs {
		if err := unsettled[i]; err != nil {
			s.note("%s: %v", r.Target.Name, err) // the finding stays, and with it the status
		} else {
			moved["/"+r.Target.Path] = r.Moved
			s.note("fixed %s", describeRepair(r))
		}
	}
	for _, b := range batches {
		for i, in := range b.inputs {
			if target, ok := moved[in.Path]; ok {
				b.inputs[i].Path, b.inputs[i].Shown = "/"+target.Path, target.Name
			}
		}
		if err := b.check(); err != nil {
			return err
		}
	}
	return nil
}

// repairs leaves alone an easyconfig that is only linted because it uses a named patch, unless asked.
func (b *lintBatch) repairs() []lint.Repair {
	given := make(map[string]bool, len(b.inputs))
	for _, in := range b.inputs {
		given[in.Shown] = true
	}
	want := func(f lint.Finding) bool {
		return f.Fix != nil && !f.Old && (b.cmd.requestsAll() || given[f.File] && !f.Fix.OnRequest)
	}
	if !slices.ContainsFunc(b.findings, want) {
		return nil
	}
	return b.linter.Fix(want)
}

func (s *session) previewRepairs(repairs []lint.Repair) error {
	for _, r := range repairs {
		name := s.InDiff("/" + r.Target.Path)
		patch := textdiff.Unified(textdiff.File{Path: name, Text: r.Before}, textdiff.File{Path: name, Text: r.After})
		if err := report.Diff(s.stdout.forDiffs(), patch, s.stdout.screen()); err != nil {
			return err
		}
		s.note("would fix %s", describeRepair(r))
	}
	return nil
}

func describeRepair(r lint.Repair) string {
	description := r.Target.Name + ": " + words.Rules(r.Fixed)
	if r.Moved != r.Target {
		description += "; its place is " + r.Moved.Name
	}
	return description
}

// fixAdvice ends the totals with what other flags would mend.
func (c *lintCmd) fixAdvice(findings []lint.Finding) string {
	safe, onRequest := 0, 0
	for _, f := range findings {
		switch {
		case f.Fix == nil:
		case f.Fix.OnRequest && !c.requestsAll():
			onRequest++
		case !c.Fix || c.Diff:
			safe++
		}
	}
	advice := ""
	if safe > 0 {
		advice = fmt.Sprintf("; --fix mends %d", safe)
	}
	if onRequest > 0 {
		advice += fmt.Sprintf("; --fix --all-fixes mends %d", safe+onRequest)
	}
	return advice
}
