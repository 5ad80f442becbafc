package cli

import "github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"

type listCmd struct {
	Software   []string `arg:"" optional:"" help:"Names of software, by default all. A folder keeps only the files that lie in it."`
	Generation string   `short:"g" variable:"-" placeholder:"G" help:"Only the files of this generation, such as 2025b."`
	LackingIn  string   `variable:"-" placeholder:"G2" help:"Only the software of which this generation has no build."`
	Format     string   `enum:"text,json" default:"text" help:"Output format: text, which is a table on a terminal and else one path a line, or json."`
}

func (*listCmd) Help() string {
	return `Examples:

    ebsmith list CMake
    ebsmith list --generation 2025a --lacking-in 2025b`
}

func (c *listCmd) Run(s *session) error {
	q, err := s.query()
	if err != nil {
		return err
	}
	files, err := q.List(q.TakeFolders(c.Software), c.Generation, c.LackingIn)
	if err != nil {
		return err
	}
	defer s.reportGaps(q)
	switch {
	case c.Format == "json":
		return report.BuildsJSON(s.stdout, files, s.Short)
	case len(files) == 0:
		s.note("no easyconfig matches")
		return nil
	case s.stdout.screen().Terminal:
		return report.BuildsTable(s.stdout, files)
	}
	return report.Paths(s.stdout, files, s.Short)
}
