package cli

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
)

type cherryPickCmd struct {
	File string `arg:"" name:"easyconfig" help:"The easyconfig that has the change."`

	Was   string   `xor:"before" variable:"-" placeholder:"FILE" help:"The easyconfig as it was before the change."`
	Since string   `xor:"before" variable:"-" placeholder:"REF" help:"Take it from this commit instead. Default: HEAD."`
	Onto  []string `variable:"-" sep:"none" placeholder:"FILE" help:"Build to edit; repeatable. Default: the other builds of that version."`

	DryRun  bool   `short:"n" group:"Output" help:"Print the edits, but make none."`
	Verbose bool   `short:"v" group:"Output" help:"Add lint's advice, and why the change would not fit other builds."`
	Format  string `enum:"text,json" default:"text" group:"Output" help:"Output format: text, or json with files, choices and open points."`

	Fetch fetchFlags `embed:"" group:"Fetching"`
}

func (*cherryPickCmd) Help() string {
	return `Examples:

    ebsmith cherry-pick OpenMPI-5.0.8-GCC-14.3.0.eb
    ebsmith cherry-pick OpenMPI-5.0.8-GCC-14.3.0.eb --since develop --onto OpenMPI-5.0.7-GCC-14.2.0.eb
    ebsmith cherry-pick zlib-1.3.1.eb --was zlib-1.3.1.eb.orig --dry-run`
}

func (c *cherryPickCmd) Run(s *session) error {
	s.useNetwork(c.Fetch, indexFlags{})
	w, err := s.Open(append([]string{c.File}, c.Onto...)...)
	if err != nil {
		return err
	}
	plan := &draft.Plan{Preview: c.DryRun}
	picked, err := origin.Pick{File: c.File, Was: c.Was, Since: cmp.Or(c.Since, "HEAD"), Onto: c.Onto}.AddTo(s.ctx, plan, w)
	s.reportUnread(plan)
	if err != nil {
		return s.skip(err)
	}
	s.reportRemarks(plan)
	if slices.ContainsFunc(picked.Targets, func(d *draft.Draft) bool { return d.Remarks.HasOpen() }) {
		s.leaveOpen()
	}
	if err := s.writePlan(plan); err != nil {
		return err
	}
	return c.print(s, report.NewPick(plan, picked, s.Dir))
}

func (c *cherryPickCmd) print(s *session, shown report.Pick) error {
	if c.Format == "json" {
		return report.JSON(s.stdout, shown)
	}
	if err := s.printFiles(shown.Plan, !c.Verbose); err != nil {
		return err
	}
	s.noteAll(slices.Concat(shown.LeftLines(), shown.OtherLines(!c.Verbose), []string{shown.Tally()}))
	return nil
}
