package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

type usersCmd struct {
	Of         []string `arg:"" name:"file-or-name" help:"Easyconfigs, or names of software for all their builds. A folder keeps only the users that lie in it."`
	Generation string   `short:"g" variable:"-" placeholder:"G" help:"Only the users of this generation's builds; for a file, or software such as CUDA, only its users in this generation."`
	Indirect   bool     `help:"Also list the users of the users, and so on."`
	Runtime    bool     `help:"Only the users that load it with their module, and not just to build."`
	Format     string   `enum:"text,json,easystack" default:"text" help:"Output format: text, which is grouped by generation on a terminal and else one path a line; json; or easystack, in build order."`
}

func (*usersCmd) Help() string {
	return `Examples:

    ebsmith users libxml2 --generation 2025b
    ebsmith users HDF5-1.14.6-gompi-2025b.eb --indirect --runtime --format easystack`
}

func (c *usersCmd) Run(s *session) error {
	q, users, err := c.ask(s)
	if err != nil {
		return err
	}
	defer s.reportGaps(q)
	switch {
	case c.Format == "json":
		return report.BuildsJSON(s.stdout, users, s.Short)
	case c.Format == "easystack":
		return report.Easystack(s.stdout, q.InBuildOrder(users))
	case len(users) == 0:
		s.note("no easyconfig uses %s", strings.Join(c.Of, " or "))
		return nil
	case s.stdout.screen().Terminal:
		defer s.note("%s in all", words.Count(len(users), "user"))
		return report.BuildsByGeneration(s.stdout, users, s.stdout.screen())
	}
	return report.Paths(s.stdout, users, s.Short)
}

func (c *usersCmd) ask(s *session) (q *query.Query, users []*graph.Node, err error) {
	if q, err = s.query(slices.DeleteFunc(slices.Clone(c.Of), origin.IsSoftwareName)...); err != nil {
		return nil, nil, err
	}
	of := query.UsersOf{Generation: c.Generation, Kinds: followed(c.Runtime), Indirect: c.Indirect}
	var files []string
	for _, arg := range q.TakeFolders(c.Of) {
		if origin.IsSoftwareName(arg) {
			of.Software = append(of.Software, arg)
		} else {
			files = append(files, arg)
		}
	}
	if files == nil && of.Software == nil {
		return nil, nil, errors.New("name an easyconfig or a software; a folder only narrows the answer")
	}
	if of.Files, err = q.Files(files); err == nil {
		users, err = q.Users(of)
	}
	return q, users, err
}
