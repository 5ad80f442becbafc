package cli

import (
	"fmt"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/verdict"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

func (c *lintCmd) requestsAll() bool { return c.AllFixes || len(c.Select) > 0 }

// mend previews or applies the fixes. All texts are written or none.
func (c *lintCmd) mend(s *session, run *verdict.Run) error {
	repairs := run.Repairs(c.requestsAll())
	if c.Diff || len(repairs) == 0 {
		return s.previewRepairs(repairs)
	}
	changes := make([]write.Change, len(repairs))
	for i, r := range repairs {
		path := "/" + r.Target.Path
		changes[i] = write.Change{
			Before: write.File{Path: path, Text: r.Before}, After: write.File{Path: path, Text: r.After}, Mode: r.Mode, MoveTo: "/" + r.Moved.Path,
		}
	}
	unsettled, err := s.write(changes)
	if err != nil {
		return err
	}
	var made []lint.Repair
	for i, r := range repairs {
		if err := unsettled[i]; err != nil {
			s.note("%s: %v", r.Target.Name, err) // the finding stays, and with it the status
		} else {
			made = append(made, r)
			s.note("fixed %s", describeRepair(r))
		}
	}
	return run.Repeat(s.ctx, made)
}

func (s *session) previewRepairs(repairs []lint.Repair) error {
	for _, r := range repairs {
		if err := s.printDiff(report.DiffInPlace(s.InDiff("/"+r.Target.Path), r.Before, r.After)); err != nil {
			return err
		}
		s.note("would fix %s", describeRepair(r))
	}
	return nil
}

func describeRepair(r lint.Repair) string {
	description := r.Target.Name + ": " + lint.RulesOf(r.Fixed)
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
