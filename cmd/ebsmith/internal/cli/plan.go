package cli

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// A job is an origin of drafts, in its workspace.
type job struct {
	space  *workspace.Workspace
	origin draft.Origin
}

// carryOut takes drafts from their origin through the steps, then writes and prints the plan.
func (s *session) carryOut(output outputFlags, jobs ...job) (err error) {
	plan := &draft.Plan{Force: output.Force, Preview: output.DryRun}
	for _, j := range jobs {
		j.space.WriteTo(output.Out)
		if err = plan.Add(s.ctx, j.space, j.origin); err != nil {
			break
		}
	}
	s.progress.erase()
	for _, unread := range plan.Unread {
		s.report(unread)
	}
	for _, said := range plan.Remarks {
		if said.Open {
			s.note("open: %s", said.Text)
		} else {
			s.note("%s", said.Text)
		}
	}
	if err != nil {
		return err
	}
	if plan.HasOpen() {
		s.leaveOpen()
	}
	if !plan.Preview {
		changes, err := plan.Changes()
		if err == nil {
			_, err = s.write(changes)
		}
		if err != nil {
			return err
		}
	}
	return s.printPlan(report.NewPlan(plan, s.Dir), output.Format)
}

func (s *session) printPlan(plan report.Plan, format string) error {
	if format == "json" {
		return report.JSON(s.stdout, plan)
	}
	for _, file := range plan.Files {
		if err := report.Diff(s.stdout.forDiffs(), file.Diff, s.stdout.screen()); err != nil {
			return err
		}
		for _, line := range file.Reasons(plan.Written) {
			s.note("%s", line)
		}
	}
	if len(plan.Missing) > 0 {
		s.note("missing, in build order (--recursive ports those that have an easyconfig to start from):")
	}
	for _, name := range plan.Missing {
		s.note("  %s", name)
	}
	return nil
}
