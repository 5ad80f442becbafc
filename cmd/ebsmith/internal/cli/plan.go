package cli

import (
	"context"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// firstDrafts is an origin of drafts, as bump and new are.
type firstDrafts interface {
	AddTo(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) error
}

// carryOut takes drafts from their origin through the steps, then writes and prints the plan.
func (s *session) carryOut(w *workspace.Workspace, origin firstDrafts, output outputFlags) error {
	plan := &draft.Plan{Force: output.Force, Preview: output.DryRun}
	w.WriteTo(output.Out)
	err := origin.AddTo(s.ctx, plan, w)
	if err == nil {
		err = plan.Complete(s.ctx, w)
	}
	s.progress.erase()
	for _, unread := range plan.Unread {
		s.report(unread)
	}
	for _, said := range plan.Remarks {
		s.note("%s", said.Text)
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
