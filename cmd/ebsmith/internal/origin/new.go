package origin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin/fill"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/templates"
)

// New asks for the first easyconfig of a software.
type New struct {
	// Software has a name. The rest may come from its source or from an index.
	Software fill.Software
	// PyPI or CRAN names the index that knows the software, or beside a URL only its requirements.
	PyPI, CRAN bool
	// Request holds the toolchain or generation, the suffix and the dependencies that were asked for.
	Request   bump.Request
	Templates *templates.Set
	// Template, unless nil, is the one to fill in.
	Template *templates.Template
}

// creation is one New on its way.
type creation struct {
	New
	*workspace.Workspace
	ctx       context.Context
	plan      *draft.Plan
	draft     *draft.Draft
	solver    *solve.Solver
	catalogue *needs.Catalogue

	index *upstream.Client
	// listed, if set, is the software as the index describes it. Its word on the requirements beats the archive's.
	listed *upstream.Package
	// plain is the template with what the archive says. bundle, if set, is the same software as a bundle, for when
	// some requirements must become extensions.
	plain, bundle *fill.Form
}

// Templates returns the built-in templates, with those in some folders and in the settings' folders. Earlier ones win.
func Templates(w *workspace.Workspace, folders []string) (set *templates.Set, err error) {
	set = templates.Builtin()
	for _, folder := range slices.Backward(slices.Concat(w.FullAll(folders), w.Settings.ResolveAll(w.Settings.New.Templates))) {
		if _, err := os.Stat(folder); err != nil {
			return nil, workspace.IOError("read the templates in", w.Short(folder), err)
		}
		if set, err = set.With(w.Short(folder), os.DirFS(folder)); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// AddTo adds the first draft to a plan. After an error, the plan holds the remarks made so far.
func (n New) AddTo(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) error {
	c := &creation{New: n, Workspace: w, ctx: ctx, plan: plan, draft: &draft.Draft{IsFirst: true}, catalogue: needs.NewCatalogue(w.Tree)}
	for _, step := range []func() error{c.prepare, c.askIndex, c.checkSoftware, c.inspect, c.compose} {
		if err := step(); err != nil {
			return err
		}
	}
	plan.Drafts = append(plan.Drafts, c.draft)
	return nil
}

func (c *creation) prepare() (err error) {
	s := &c.Software
	s.Facts = c.Parse.Facts
	classes := slices.DeleteFunc(slices.Clone(c.Parse.Facts.ModuleClasses()), func(class string) bool { return class == "base" })
	if s.ModuleClass != "" && !slices.Contains(classes, s.ModuleClass) {
		return fmt.Errorf("there is no module class %q; there are %s", s.ModuleClass, strings.Join(classes, ", "))
	}
	if s.Version == "" && s.URL != "" {
		if s.Version = fill.VersionIn(s.Name, s.URL); s.Version != "" {
			c.choose("version", s.Version, "the address spells it; --version sets it")
		}
	}
	s.Peers = fill.PeersIn(c.Tree)
	c.pointToBump()
	c.Request.Toolchain, c.Request.Pins = cmp.Or(c.Request.Toolchain, c.Settings.New.Toolchain), c.Settings.Bump.Pin
	c.solver, err = c.Solver()
	return err
}

func (c *creation) choose(subject, choice, reason string) {
	c.draft.Choices = append(c.draft.Choices, solve.Choice{Subject: subject, To: choice, Reason: reason})
}

// pointToBump says so if the software has easyconfigs already. The remark is the plan's, so that it outlives an error.
func (c *creation) pointToBump() {
	for _, known := range c.Tree.Spellings(c.Software.Name) {
		// What an earlier call of new left beside the result is no news.
		entries := slices.DeleteFunc(slices.Clone(c.Tree.Entries(known)), func(e *tree.Entry) bool {
			return filepath.Dir(e.Path()) == c.Out() && c.Checkout() == ""
		})
		if len(entries) > 0 {
			c.plan.Remarks.Note(remark.Present, "%s exists already, as in %s; to start from its easyconfigs: ebsmith bump %[1]s --version %[3]s",
				known, entries[len(entries)-1].FileName, cmp.Or(c.Software.Version, "V"))
		}
	}
}

func (c *creation) checkSoftware() error {
	if c.Software.Version == "" {
		return errors.New("give --version, or a source that tells it: --url, --pypi or --cran")
	}
	return c.Software.Check()
}

// inspect fetches the source, chooses the template and reads the build files.
func (c *creation) inspect() error {
	archive, err := c.openSource()
	if err != nil {
		return err
	}
	chosen := c.Template == nil
	if chosen {
		var reason string
		c.Template, reason = c.chooseTemplate(archive)
		c.choose("template", c.Template.Name, reason)
	}
	if c.plain, err = fill.New(c.Templates, c.Template, c.Software, archive); err != nil {
		return err
	}
	if single, bundle := c.indexTemplates(); c.Template == bundle || chosen && c.Template == single {
		c.bundle, err = fill.New(c.Templates, bundle, c.Software, archive)
	}
	return err
}

func (c *creation) chooseTemplate(archive fill.Archive) (*templates.Template, string) {
	t, reason := fill.Choose(c.Templates, c.Software, archive)
	if single, _ := c.indexTemplates(); c.listed != nil && t != single {
		// Whatever else a package from an index holds, it is installed as a package.
		if d, err := fill.New(c.Templates, t, c.Software, archive); err != nil || d.Language == "" {
			return single, "it comes from a package index"
		}
	}
	return t, reason
}
