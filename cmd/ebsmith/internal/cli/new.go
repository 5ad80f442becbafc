package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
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

// newRun is one call of new.
type newRun struct {
	*job
	draft     *draft
	flags     *newCmd
	templates *templates.Set
	software  templates.Software
	request   origin.Request
	indexed   string // where the index has the source
}

func (c *newCmd) Run(s *session) error {
	j, err := s.newJob(nil, c.Output, c.Fetch, c.Index)
	if err != nil {
		return err
	}
	r := &newRun{job: j, draft: &draft{}, flags: c}
	if err := r.loadTemplates(); err != nil {
		return err
	}
	if c.ListTemplates {
		return r.listTemplates()
	}
	for _, step := range []func() error{r.readFlags, r.pointToBump, r.askIndex, r.checkSoftware, r.inspect, r.compose} {
		if err := step(); err != nil {
			return err
		}
	}
	drafts := []*draft{r.draft}
	if err := r.place(drafts); err != nil {
		return err
	}
	return r.finish(drafts)
}

func (r *newRun) loadTemplates() (err error) {
	folders := slices.Concat(r.fullPaths(r.flags.TemplateDir), r.settings.ResolveAll(r.settings.New.Templates))
	r.templates = templates.Builtin()
	for _, folder := range slices.Backward(folders) {
		if _, err := os.Stat(folder); err != nil {
			return plainly("read the templates in", r.short(folder), err)
		}
		if r.templates, err = r.templates.With(r.short(folder), os.DirFS(folder)); err != nil {
			return err
		}
	}
	if r.flags.Template != "" {
		r.request.Template, err = r.templates.Lookup(r.flags.Template)
	}
	return err
}

func (r *newRun) listTemplates() error {
	if named := r.request.Template; named != nil {
		_, err := fmt.Fprint(r.stdout, named.Text)
		return err
	}
	table := tabwriter.NewWriter(r.stdout, 0, 0, 2, ' ', 0)
	for _, t := range r.templates.All() {
		summary := t.Summary
		if t.Folder != "" {
			summary += " (from " + t.Folder + ")"
		}
		fmt.Fprintf(table, "%s\t%s\n", text.Printable(t.Name), text.Printable(summary))
	}
	return table.Flush()
}

func (r *newRun) readFlags() (err error) {
	c, settings := r.flags, r.settings
	classes := slices.DeleteFunc(slices.Clone(settings.Facts().ModuleClasses()), func(class string) bool { return class == "base" })
	switch {
	case c.Name == "":
		return errors.New("name the software (see --help)")
	case c.Moduleclass != "" && !slices.Contains(classes, c.Moduleclass):
		return fmt.Errorf("there is no module class %q; there are %s", c.Moduleclass, strings.Join(classes, ", "))
	}
	r.software = templates.Software{
		Name: c.Name, Version: c.Version, URL: c.URL, Homepage: c.Homepage, Description: c.Description, ModuleClass: c.Moduleclass,
	}
	if c.Version == "" && c.URL != "" {
		if r.software.Version = templates.VersionIn(c.Name, c.URL); r.software.Version != "" {
			r.choose("version", r.software.Version, "the address spells it; --version sets it")
		}
	}
	r.request.Bump = bump.Request{
		Toolchain: cmp.Or(c.Toolchain, settings.New.Toolchain), Suffix: c.Versionsuffix,
		Deps: wantedDeps(c.Dep, c.BuildDep), Pins: settings.Bump.Pin,
	}
	r.request.Solver, err = r.newSolver()
	return err
}

func (r *newRun) choose(subject, choice, reason string) {
	r.draft.choices = append(r.draft.choices, solve.Choice{Subject: subject, To: choice, Reason: reason})
}

// pointToBump says so if the software has easyconfigs already. It does so at once, whatever becomes of the call.
func (r *newRun) pointToBump() error {
	for _, known := range r.tree.Spellings(r.software.Name) {
		// What an earlier call of new left beside the result is no news.
		entries := slices.DeleteFunc(slices.Clone(r.tree.Entries(known)), func(e *tree.Entry) bool {
			return filepath.Dir(e.Path()) == r.full(r.output.Out) && checkoutAround(r.cwd) == ""
		})
		if len(entries) > 0 {
			r.note("%s exists already, as in %s; to start from its easyconfigs: ebsmith bump %[1]s --version %[3]s",
				known, entries[len(entries)-1].FileName, cmp.Or(r.software.Version, "V"))
		}
	}
	return nil
}

func (r *newRun) checkSoftware() error {
	if r.software.Version == "" {
		return errors.New("give --version, or a source that tells it: --url, --pypi or --cran")
	}
	return r.software.Check()
}

// inspect fetches the source, chooses the template and reads the build files.
func (r *newRun) inspect() error {
	archive, err := r.openSource()
	if err != nil {
		return err
	}
	request, chosen := &r.request, r.request.Template == nil
	if chosen {
		var reason string
		request.Template, reason = r.chooseTemplate(archive)
		r.choose("template", request.Template.Name, reason)
	}
	if request.Draft, err = request.Template.Inspect(r.software, archive); err != nil {
		return err
	}
	if bundle := r.bundleTemplate(); request.Template == bundle || chosen && request.Template == r.indexTemplate() {
		request.Bundle, err = bundle.Inspect(r.software, archive)
	}
	return err
}

func (r *newRun) chooseTemplate(archive templates.Archive) (*templates.Template, string) {
	t, reason := r.templates.Choose(r.software.URL, archive)
	if own := r.indexTemplate(); r.request.Listed != nil && t != own {
		// Whatever else a package from an index holds, it is installed as a package.
		if d, err := t.Inspect(r.software, archive); err != nil || d.Language == "" {
			return own, "it comes from a package index"
		}
	}
	return t, reason
}

// template returns one that is built in, or the site's in its place.
func (r *newRun) template(name string) *templates.Template {
	t, _ := r.templates.Lookup(name) // a site can replace a template, but not remove it
	return t
}

func (r *newRun) compose() error {
	progress, done := r.countLookUps()
	r.request.Progress = progress
	result, err := origin.File(r.ctx, r.request)
	if done(); err != nil {
		return r.withTreeAdvice(err)
	}
	d, used := r.draft, r.request.Draft
	if result.Bundled {
		used = r.request.Bundle
		if i := slices.IndexFunc(d.choices, func(c solve.Choice) bool { return c.Subject == "template" }); i >= 0 {
			d.choices[i].To, d.choices[i].Reason = r.bundleTemplate().Name, "some of its requirements have no easyconfig"
		}
	}
	d.file, d.knownSums = result.File, result.Sums
	d.choices, d.notes = append(d.choices, result.Choices...), append(d.notes, result.Notes...)
	d.open = slices.Concat(d.open, used.Open, result.Open)
	for _, guess := range used.Guesses {
		d.note("guessed %s: %s", guess.Parameter, guess.Reason)
	}
	return nil
}
