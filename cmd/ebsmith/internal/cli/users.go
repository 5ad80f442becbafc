package cli

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

type usersCmd struct {
	Of         string `arg:"" name:"file-or-name" help:"An easyconfig, or the name of a software for all its builds."`
	Generation string `short:"g" variable:"-" placeholder:"G" help:"Only the users of this generation's builds; for a file, or software such as CUDA, only its users in this generation."`
	Indirect   bool   `help:"Also list the users of the users, and so on."`
	Format     string `enum:"text,json" default:"text" help:"Output format: text, which is grouped by generation on a terminal and else one path a line, or json."`
}

func (*usersCmd) Help() string {
	return `Examples:

    ebsmith users libxml2 --generation 2025b
    ebsmith users HDF5-1.14.6-gompi-2025b.eb --indirect`
}

func (c *usersCmd) Run(s *session) error {
	q, users, err := c.ask(s)
	if err != nil {
		return s.skip(err)
	}
	defer s.reportGaps(q)
	switch {
	case c.Format == "json":
		return report.BuildsJSON(s.stdout, users, s.Short)
	case len(users) == 0:
		s.note("no easyconfig uses %s", c.Of)
		return nil
	case s.stdout.screen().Terminal:
		defer s.note("%s in all", words.Count(len(users), "user"))
		return report.BuildsByGeneration(s.stdout, users, s.stdout.screen())
	}
	return report.Paths(s.stdout, users, s.Short)
}

func (c *usersCmd) ask(s *session) (q *query.Query, users []*graph.Node, err error) {
	if origin.IsSoftwareName(c.Of) {
		if q, err = s.query(); err == nil {
			users, err = q.UsersOfSoftware(c.Of, c.Generation, c.Indirect)
		}
		return q, users, err
	}
	q, file, err := s.queryAbout(c.Of)
	if err == nil {
		users, err = q.Users([]*graph.Node{file}, c.Generation, c.Indirect)
	}
	return q, users, err
}
