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
func (s *session) carryOut(output outputFlags, jobs ...job) error {
	plan := &draft.Plan{Force: output.Force, Preview: output.DryRun}
	err := s.fill(plan, output.Out, jobs...)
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
	if err := s.writePlan(plan); err != nil {
		return err
	}
	return s.printPlan(report.NewPlan(plan, s.Dir), output)
}

// fill adds the jobs' drafts to a plan, and reports the inputs that cannot be read.
func (s *session) fill(plan *draft.Plan, out string, jobs ...job) (err error) {
	for _, j := range jobs {
		j.space.WriteTo(out)
		if err = plan.Add(s.ctx, j.space, j.origin); err != nil {
			break
		}
	}
	s.reportUnread(plan)
	return err
}

func (s *session) reportUnread(plan *draft.Plan) {
	s.progress.erase()
	for _, unread := range plan.Unread {
		s.report(unread)
	}
}

func (s *session) writePlan(plan *draft.Plan) error {
	if plan.HasOpen() {
		s.leaveOpen()
	}
	if plan.Preview {
		return nil
	}
	changes, err := plan.Changes()
	if err == nil {
		_, err = s.write(changes)
	}
	return err
}

func (s *session) printPlan(plan report.Plan, output outputFlags) error {
	if output.Format == "json" {
		return report.JSON(s.stdout, plan)
	}
	brief := plan.IsOfSeveral() && !output.Verbose
	for _, file := range plan.Files {
		if err := report.Diff(s.stdout.forDiffs(), string(file.Diff), s.stdout.screen()); err != nil {
			return err
		}
		for _, line := range file.Reasons(plan.Written, brief) {
			s.note("%s", line)
		}
	}
	for _, line := range plan.Closing(brief) {
		s.note("%s", line)
	}
	if next := plan.Next(); next != "" {
		s.note("%s", next)
	}
	return nil
}
