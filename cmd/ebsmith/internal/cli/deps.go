package cli

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

type depsCmd struct {
	File    string `arg:"" name:"easyconfig" help:"An easyconfig, by its path or its name in the trees."`
	Runtime bool   `help:"Only what is loaded with the module, without build dependencies."`
	Why     string `variable:"-" placeholder:"NAME" help:"Print only the shortest chains that lead to this software."`
	Format  string `enum:"text,json,dot" default:"text" help:"Output format: text, which is a tree on a terminal and else paths in build order; json; or dot for Graphviz."`
}

func (*depsCmd) Help() string {
	return `Examples:

    ebsmith deps GROMACS-2024.4-foss-2023b.eb --runtime
    ebsmith deps GROMACS-2024.4-foss-2023b.eb --why libxml2`
}

func (c *depsCmd) Run(s *session) error {
	q, file, err := s.queryAbout(c.File)
	if err != nil {
		return s.skip(err)
	}
	kinds := graph.All
	if c.Runtime {
		kinds = graph.Loaded
	}
	var needs query.Needs
	if c.Why == "" {
		needs = q.Deps(file, kinds)
	} else if needs, err = q.Why(file, kinds, c.Why); err != nil {
		return err
	}
	if err := c.print(s, needs); err != nil {
		return err
	}
	if len(needs.Files) == 0 {
		s.note("%s does not need %s", file.FileName(), c.Why)
	}
	s.reportGaps(q)
	return nil
}

func (c *depsCmd) print(s *session, needs query.Needs) error {
	switch screen := s.stdout.screen(); {
	case c.Format == "json":
		return report.NeedsJSON(s.stdout, needs, s.Short)
	case c.Format == "dot":
		return report.NeedsDot(s.stdout, needs)
	case c.Why != "":
		return report.Chains(s.stdout, needs.Chains)
	case screen.Terminal:
		return report.NeedsTree(s.stdout, needs, screen)
	}
	return report.Paths(s.stdout, needs.Files, s.Short)
}
