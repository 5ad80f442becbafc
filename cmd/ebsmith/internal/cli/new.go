package cli

import (
	"errors"
	"fmt"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin/fill"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/templates"
)

type newCmd struct {
	Name string `arg:"" optional:"" help:"Name of the software."`

	URL           string   `placeholder:"ARCHIVE" help:"Address of the source, or the path of one that cannot be downloaded."`
	PyPI          bool     `xor:"origin" name:"pypi" help:"Take the source, the description and the requirements from PyPI; with --url, only the requirements that have no easyconfig."`
	CRAN          bool     `xor:"origin" name:"cran" help:"The same from CRAN."`
	Version       string   `variable:"-" placeholder:"V" help:"Version of the software. Default: the one in the address, or the index's newest."`
	Toolchain     string   `short:"t" placeholder:"TOOLCHAIN" help:"GCCcore/14.3.0, system, or a generation such as 2025b. Default: the newest that has what is needed."`
	Versionsuffix *string  `placeholder:"S" help:"The versionsuffix. Default: that which CUDA, Java or R calls for."`
	Description   string   `placeholder:"TEXT" help:"What the software does. Default: the archive's or the index's."`
	Homepage      string   `placeholder:"URL" help:"Its web page. Default: the archive's or the index's."`
	Moduleclass   string   `placeholder:"CLASS" help:"Such as bio, lib or tools. Default: a guess."`
	Dep           []string `placeholder:"NAME[=VERSION]" help:"Add a dependency, or pin one; repeatable."`
	BuildDep      []string `placeholder:"NAME[=VERSION]" help:"The same for a build dependency."`

	Template      string   `group:"Templates" placeholder:"NAME" help:"Template to fill in. Default: the one that fits the archive."`
	TemplateDir   []string `group:"Templates" sep:":" placeholder:"DIR" help:"Folder of a site's templates; repeatable or colon-separated, earlier ones win."`
	ListTemplates bool     `group:"Templates" help:"List the templates, or print the one named by --template, and stop."`

	Output outputFlags `embed:"" group:"Output"`
	Fetch  fetchFlags  `embed:"" group:"Fetching"`
	Index  indexFlags  `embed:"" group:"Release indexes"`
}

func (*newCmd) Help() string {
	return `Examples:

    ebsmith new plover --toolchain 2025b --url https://example.org/plover-1.4.2.tar.gz --dep zlib
    ebsmith new dunlin --pypi
    ebsmith new --list-templates`
}

func (c *newCmd) Run(s *session) error {
	s.useNetwork(c.Fetch, c.Index)
	w, err := s.Open()
	if err != nil {
		return err
	}
	asked := origin.New{
		Software: fill.Software{
			Name: c.Name, Version: c.Version, URL: c.URL, Homepage: c.Homepage, Description: c.Description, ModuleClass: c.Moduleclass,
		},
		PyPI: c.PyPI, CRAN: c.CRAN,
		Request: bump.Request{Toolchain: c.Toolchain, Suffix: c.Versionsuffix, Deps: wantedDeps(c.Dep, c.BuildDep)},
	}
	if asked.Templates, err = origin.Templates(w, c.TemplateDir); err == nil && c.Template != "" {
		asked.Template, err = asked.Templates.Lookup(c.Template)
	}
	switch {
	case err != nil:
		return err
	case c.ListTemplates && asked.Template != nil:
		_, err := fmt.Fprint(s.stdout, asked.Template.Text)
		return err
	case c.ListTemplates:
		return listTemplates(s, asked.Templates)
	case c.Name == "":
		return errors.New("name the software (see --help)")
	}
	return s.carryOut(c.Output, job{w, asked})
}

func listTemplates(s *session, set *templates.Set) error {
	var rows [][]string
	for _, t := range set.All() {
		summary := t.Summary
		if t.Folder != "" {
			summary += " (from " + t.Folder + ")"
		}
		rows = append(rows, []string{t.Name, summary})
	}
	return report.Table(s.stdout, rows)
}
