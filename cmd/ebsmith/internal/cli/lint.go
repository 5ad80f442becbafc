package cli

import (
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/verdict"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

type lintCmd struct {
	Paths   []string `arg:"" optional:"" name:"file-or-dir" help:"Easyconfigs and patches, held to the rules for new files too; easystacks; or folders to search."`
	Changed string   `placeholder:"REF" help:"Take the files that changed since this branch left REF, uncommitted ones too, and report what deletions break."`
	Format  string   `unless:"diff" enum:"text,json,sarif,github,gitlab" default:"text" help:"Output format: text, json, sarif, github for annotations, or gitlab for Code Quality."`
	Strict  *bool    `negatable:"" help:"Let warnings fail too."`
	OnlyNew *bool    `negatable:"" help:"Report and fix only what a file did not have at HEAD, or with --changed where the branch began."`

	Preset string   `group:"Rules" placeholder:"upstream|site" help:"All rules (the default), or only those about style and broken builds."`
	Hints  bool     `group:"Rules" help:"Also give hints, which many merged files would get."`
	Select []string `group:"Rules" placeholder:"RULE" help:"Run only these rules."`
	Enable []string `group:"Rules" placeholder:"RULE" help:"Run these rules too."`
	Ignore []string `group:"Rules" placeholder:"RULE" help:"Do not run these rules. In all three, style stands for all of pycodestyle and flake8."`

	Fix      bool `group:"Fixes" help:"Apply the safe fixes in place, and report what remains."`
	Diff     bool `group:"Fixes" help:"Print the fixes as a patch, and write nothing."`
	AllFixes bool `group:"Fixes" help:"With --fix or --diff, add the fixes that take a decision, as --select does for its rules."`

	Sources    bool `group:"Fetching" help:"Also judge each file against its release: sums, patches, requirements, crates and options."`
	fetchFlags `embed:"" group:"Fetching"`
}

func (c *lintCmd) selection() lint.Selection {
	return lint.Selection{Preset: c.Preset, Hints: c.Hints, Select: c.Select, Enable: c.Enable, Ignore: c.Ignore}
}

func (*lintCmd) Help() string {
	return `Examples:

    ebsmith lint zlib-1.3.1-GCCcore-14.3.0.eb
    ebsmith lint --sources zlib-1.3.1-GCCcore-14.3.0.eb
    ebsmith lint --changed origin/develop --fix
    ebsmith lint easybuild/easyconfigs`
}

func (c *lintCmd) Run(s *session) error {
	switch {
	case len(c.Paths) == 0 && c.Changed == "":
		return errors.New("name the files or folders to lint, or give --changed REF")
	case c.Diff && c.Format != "text":
		return errors.New("--diff prints a patch, so it takes no --format")
	}
	if err := c.selection().Validate(release.Catalogue()); err != nil {
		return err
	}
	if at := slices.IndexFunc(c.Select, func(id string) bool { return ruleOf(id).Needs == lint.NeedsSources }); at >= 0 && !c.Sources {
		s.note("note: %s runs only with --sources", c.Select[at])
	}
	s.useNetwork(c.fetchFlags, indexFlags{})
	run, err := verdict.Reach(s.ctx, s.Call, verdict.Request{
		Paths: c.Paths, Changed: c.Changed, Rules: c.selection(), Strict: c.Strict, OnlyNew: c.OnlyNew, Sources: c.Sources,
	})
	if err != nil {
		return err
	}
	if c.Fix || c.Diff {
		if err := c.mend(s, run); err != nil {
			return err
		}
	}
	result := run.Result()
	if result.Idle && c.Changed == "" {
		return errNoEasyconfig(c.Paths)
	}
	if c.Format != "text" && c.Format != "json" && len(s.Env) > 0 { // these formats get posted
		if result.Findings, err = run.PublicFindings(s.ctx); err != nil {
			return err
		}
	}
	return c.conclude(s, result)
}

// conclude prints the findings that remain, and sets the status.
func (c *lintCmd) conclude(s *session, result verdict.Result) error {
	if result.Fails {
		s.leaveOpen()
	}
	for _, err := range result.Unread {
		s.note("ebsmith: cannot read %v", err)
	}
	if !c.Diff {
		if err := c.print(s, result.Findings); err != nil {
			return err
		}
	}
	if result.Idle {
		s.note("no easyconfig to lint")
	}
	if result.LackedTree {
		s.note("note: no tree of easyconfigs, so the rules about dependencies were skipped; %s", workspace.HowToGetATree)
	}
	if result.Old > 0 {
		s.note("note: left out %s from before; --no-only-new shows all", words.Count(result.Old, "finding"))
	}
	c.sumUp(s, result.Findings)
	return nil
}

// longRun is the number of findings past which they no longer fit a screen, and get an overview.
const longRun = 50

func (c *lintCmd) sumUp(s *session, findings []lint.Finding) {
	if len(findings) > longRun && c.Format == "text" {
		for _, line := range report.RuleCounts(findings) {
			s.note("%s", line)
		}
		if slices.ContainsFunc(findings, func(f lint.Finding) bool { return ruleOf(f.Rule).Style }) {
			s.note("note: --ignore style hides the findings about layout")
		}
	}
	if len(findings) > 0 {
		s.note("%s%s", report.Tally(findings), c.fixAdvice(findings))
	}
}

func ruleOf(id string) lint.Rule {
	rule, _ := release.Catalogue().Lookup(id) // a group, such as style, gives the zero rule
	return rule
}

func (c *lintCmd) print(s *session, findings []lint.Finding) error {
	switch c.Format {
	case "json":
		return report.FindingsJSON(s.stdout, findings)
	case "sarif":
		return report.FindingsSARIF(s.stdout, findings, ownVersion())
	case "github":
		return report.FindingsGitHub(s.stdout.raw, findings)
	case "gitlab":
		return report.FindingsGitLab(s.stdout, findings, s.inRepository())
	}
	return report.FindingsText(s.stdout, findings, s.stdout.screen())
}

// inRepository names files from the top of the git repository, or from the current folder if they lie in none.
func (s *session) inRepository() report.Namer {
	repo, err := git.Open(s.ctx, string(s.Dir))
	return func(file string) string {
		if err == nil {
			if name, inside := repo.Name(s.Full(file)); inside {
				return name
			}
		}
		return s.Short(s.Full(file))
	}
}
