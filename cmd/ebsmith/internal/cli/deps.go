package cli

import (
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
)

type depsCmd struct {
	Paths   []string `arg:"" name:"file-or-dir" help:"Easyconfigs, easystacks, or folders to search."`
	Runtime bool     `help:"Only what is loaded with the module, without build dependencies."`
	Why     string   `variable:"-" placeholder:"NAME" help:"Print only the shortest chains that lead to this software."`
	Format  string   `enum:"text,json,dot" default:"text" help:"Output format: text, which is a tree on a terminal and else paths in build order; json; or dot for Graphviz."`
}

func (*depsCmd) Help() string {
	return `Examples:

    ebsmith deps GROMACS-2024.4-foss-2023b.eb --runtime
    ebsmith deps GROMACS-2024.4-foss-2023b.eb --why libxml2
    ebsmith deps production.yml`
}

func (c *depsCmd) Run(s *session) error {
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return err
	}
	q, err := s.query(c.Paths...)
	if err != nil {
		return err
	}
	paths := make([]string, len(inputs))
	for i, in := range inputs {
		paths[i] = in.Path
	}
	files, err := q.Files(paths)
	if err != nil {
		return err
	}
	kinds := followed(c.Runtime)
	var needs query.Needs
	if c.Why == "" {
		needs = q.Deps(files, kinds)
	} else if needs, err = q.Why(files, kinds, c.Why); err != nil {
		return err
	}
	if err := c.print(s, needs); err != nil {
		return err
	}
	if len(needs.Files) == 0 && len(files) == 1 {
		s.note("%s does not need %s", files[0].FileName(), c.Why)
	} else if len(needs.Files) == 0 && c.Why != "" {
		s.note("none of these needs %s", c.Why)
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
