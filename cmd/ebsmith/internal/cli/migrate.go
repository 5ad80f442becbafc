package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/migrate"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

type migrateCmd struct {
	Inputs []string `arg:"" optional:"" name:"file-or-name" help:"Easyconfigs, folders, easystacks, or names of software in the old generation. Default: all of it, or what the site's own tree has of it."`

	From       string   `variable:"-" placeholder:"G" help:"The old generation, such as 2025a. Default for names: the one before --to."`
	To         string   `required:"" variable:"-" placeholder:"G2" help:"The new generation. If the tree lacks it, its toolchains are made first, and --pin GCCcore=VERSION is needed."`
	Pin        []string `placeholder:"NAME=VERSION" help:"Set a software's version wherever the run meets it; repeatable."`
	Latest     bool     `help:"Take the newest release that fits, for software that has no pin and that the new generation lacks."`
	Was        string   `variable:"-" placeholder:"DIR" help:"Tree of the earlier release that the site's copies were made from, where upstream's has no git history."`
	UpdateExts bool     `help:"Move the extensions of the new files to their newest releases."`

	Out    string `group:"Output" short:"o" placeholder:"DIR" help:"Folder for the results. Default: their proper folders in the site's own tree or an easyconfigs checkout, else the current one."`
	DryRun bool   `group:"Output" short:"n" help:"Print the overview, but write no easyconfig."`
	Format string `group:"Output" enum:"text,json,markdown" default:"text" help:"Output format: an overview as text, json with every file, or a checklist in markdown."`

	Fetch fetchFlags `embed:"" group:"Fetching"`
	Index indexFlags `embed:"" group:"Release indexes"`
}

func (*migrateCmd) Help() string {
	return `Examples:

    ebsmith migrate --from 2025a --to 2025b --dry-run
    ebsmith migrate production.yml --to 2025b --latest
    ebsmith migrate foss --from 2025b --to 2027.1 --pin GCCcore=16.2.0 --pin binutils=2.47`
}

func (c *migrateCmd) Run(s *session) error {
	if len(c.Inputs) == 0 && c.From == "" {
		return errors.New("nothing to move; give --from for a whole generation, or name easyconfigs, a folder, software or an easystack")
	}
	pins, err := pairs(pinUsage, c.Pin)
	if err != nil {
		return err
	}
	s.useNetwork(c.Fetch, c.Index)
	w, err := s.Open(slices.DeleteFunc(slices.Clone(c.Inputs), func(input string) bool { return origin.IsSoftwareName(input) && !workspace.IsDir(input) })...)
	if err != nil {
		return err
	}
	migration := migrate.Migration{Inputs: c.Inputs, From: c.From, To: c.To, Pins: pins, Latest: c.Latest, UpdateExtensions: c.UpdateExts}
	if migration.Was, err = s.TreeAt(c.Was); err != nil {
		return err
	}
	plan := &draft.Plan{Preview: c.DryRun, GoesOn: true}
	w.WriteTo(c.Out)
	moved, err := migration.AddTo(s.ctx, plan, w)
	if s.reportUnread(plan); err != nil {
		return err
	}
	if err := s.writePlan(plan); err != nil {
		return err
	}
	shown := report.NewMigration(moved, plan, s.Dir)
	if shown.HasOpen() {
		s.leaveOpen()
	}
	switch c.Format {
	case "json":
		return report.JSON(s.stdout, shown)
	case "markdown":
		_, err = io.WriteString(s.stdout, shown.Markdown(moved.Reveals(w)))
	default:
		_, err = io.WriteString(s.stdout, shown.Overview())
	}
	return err
}
