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
	s.reportRemarks(plan)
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

// reportRemarks tells of those that belong to no file.
func (s *session) reportRemarks(plan *draft.Plan) {
	for _, said := range plan.Remarks {
		if said.Open {
			s.note("open: %s", said.Text)
		} else {
			s.note("%s", said.Text)
		}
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
	if err := s.printFiles(plan, brief); err != nil {
		return err
	}
	s.noteAll(plan.Closing(brief))
	if next := plan.Next(); next != "" {
		s.note("%s", next)
	}
	return nil
}

// printFiles prints each file's diff, and then its reasons.
func (s *session) printFiles(plan report.Plan, brief bool) error {
	for _, file := range plan.Files {
		if err := s.printDiff(file.Diff); err != nil {
			return err
		}
		s.noteAll(file.Reasons(plan.Written, brief))
	}
	return nil
}
