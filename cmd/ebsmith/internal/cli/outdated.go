package cli

import (
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/outdated"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

type outdatedCmd struct {
	Paths      []string `arg:"" name:"file-or-dir" help:"Easyconfigs, easystacks, or folders in which the newest of each software counts."`
	Format     string   `enum:"text,json" default:"text" help:"Output format: a table as text, or json."`
	Extensions bool     `name:"exts" negatable:"" default:"true" help:"Look up extensions and components too."`
	InTrees    bool     `help:"Ask no index, and take the latest version of each software that the trees have."`

	fetchFlags `embed:"" group:"Fetching"`
	indexFlags `embed:"" group:"Release indexes"`
}

type outdatedRow struct {
	File    string `json:"file"`
	Name    string `json:"name"`
	Current string `json:"current"`
	Latest  string `json:"latest"`
	Kind    string `json:"kind"`
	Service string `json:"service"`
}

func (*outdatedCmd) Help() string {
	return `Examples:

    ebsmith outdated production.yml --no-exts
    ebsmith outdated ours --in-trees`
}

func (c *outdatedCmd) Run(s *session) error {
	s.useNetwork(c.fetchFlags, c.indexFlags)
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return err
	}
	survey, err := outdated.Ask(s.ctx, inputs, outdated.Question{Parts: c.Extensions, InTrees: c.InTrees})
	s.progress.erase()
	for _, unreadable := range survey.Unreadable {
		s.report(unreadable)
		s.leaveOpen()
	}
	if err != nil {
		return err
	}
	return c.print(s, survey)
}

func (c *outdatedCmd) print(s *session, survey outdated.Survey) (err error) {
	rows := []outdatedRow{}
	var unknown int
	var advice string
	for _, status := range survey.Statuses {
		switch {
		case status.Err != nil:
			unknown++
			if status.Failed() {
				s.leaveOpen()
			}
			s.note("%s: %s %s: unknown: %v", survey.Shown[status.File], status.Name, status.Version, status.Err)
			advice = max(advice, workspace.RateAdvice(status.Err))
		case status.Newer:
			kind := strings.Replace(status.Scope.String(), easyconfig.TopLevel.String(), "software", 1)
			rows = append(rows, outdatedRow{survey.Shown[status.File], status.Name, status.Version, status.Latest, kind, string(status.Service)})
		}
	}
	if c.Format == "json" {
		err = report.JSON(s.stdout, rows)
	} else if len(rows) > 0 {
		table := [][]string{{"NAME", "CURRENT", "LATEST", "FROM", "FILE"}}
		for _, row := range rows {
			table = append(table, []string{row.Name, row.Current, row.Latest, row.Service, row.File})
		}
		err = report.Table(s.stdout, table)
	}
	if survey.Offline {
		advice = " (offline: as far as earlier runs have seen)"
	}
	s.note("%d outdated, %d current, %d unknown%s", len(rows), len(survey.Statuses)-len(rows)-unknown, unknown, advice)
	return err
}
