package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

type lintCmd struct {
	Paths   []string `arg:"" optional:"" name:"file-or-dir" help:"Easyconfigs and patches, held to the rules for new files too; easystacks; or folders to search."`
	Changed string   `placeholder:"REF" help:"Take the files that changed since this branch left REF, uncommitted ones too."`
	Format  string   `unless:"diff" enum:"text,json,sarif,github" default:"text" help:"Output format: text, json, sarif, or github for annotations."`
	Strict  *bool    `negatable:"" help:"Let warnings fail too."`
	OnlyNew *bool    `negatable:"" help:"Report and fix only what a file did not have at HEAD, or with --changed where the branch began."`

	Preset string   `group:"Rules" placeholder:"upstream|site" help:"All rules (the default), or only those about style and broken builds."`
	Hints  bool     `group:"Rules" help:"Also give hints, which many merged files would get."`
	Select []string `group:"Rules" placeholder:"RULE" help:"Run only these rules."`
	Enable []string `group:"Rules" placeholder:"RULE" help:"Run these rules too."`
	Ignore []string `group:"Rules" placeholder:"RULE" help:"Do not run these rules. In all three, style stands for all of pycodestyle and flake8."`

	Fix      bool `group:"Fixes" help:"Apply the safe fixes in place, and report what remains."`
	Diff     bool `group:"Fixes" help:"Print the fixes as a patch, and write nothing."`
	AllFixes bool `group:"Fixes" help:"Also apply the fixes that take a decision, as --select does for its rules."`
}

func (c *lintCmd) selection() lint.Selection {
	return lint.Selection{Preset: c.Preset, Hints: c.Hints, Select: c.Select, Enable: c.Enable, Ignore: c.Ignore}
}

func (*lintCmd) Help() string {
	return `Examples:

    ebsmith lint zlib-1.3.1-GCCcore-14.3.0.eb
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
	if err := c.selection().Validate(); err != nil {
		return err
	}
	inputs, err := c.inputs(s)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		s.note("no easyconfig to lint")
	}
	paceCollector(roomForFiles)
	var batches []*lintBatch
	for _, group := range workspace.BySettings(inputs) {
		batch := &lintBatch{session: s, cmd: c, inputs: group}
		if err := batch.check(); err != nil {
			return err
		}
		batches = append(batches, batch)
	}
	if c.Fix || c.Diff {
		if err := c.mend(s, batches); err != nil {
			return err
		}
	}
	return c.conclude(s, batches)
}

// inputs returns the files to lint. With --changed, the arguments only narrow the changes.
func (c *lintCmd) inputs(s *session) ([]workspace.Input, error) {
	if c.Changed == "" {
		return s.Inputs(c.Paths)
	}
	return s.Changed(s.ctx, c.Changed, c.Paths)
}

// A lintBatch is the inputs that one settings file governs.
type lintBatch struct {
	*session
	cmd    *lintCmd
	inputs []workspace.Input
	public bool

	space    *workspace.Workspace
	linter   *lint.Linter
	findings []lint.Finding
	unread   error
	// old counts the findings that --only-new leaves out.
	old int
}

// check reads everything afresh and lints it.
func (b *lintBatch) check() (err error) {
	b.linter = nil // a second run need not keep the first one's files
	around := append([]string{b.inputs[0].Path}, b.cmd.Paths...)
	targets := make([]lint.Target, len(b.inputs))
	for i, in := range b.inputs {
		targets[i] = lint.Target{Path: workspace.LintPath(in.Path), Name: in.Shown, Proposed: in.Named}
		if b.cmd.Changed != "" {
			around = append(around, in.Path)
		}
	}
	call := b.Call
	call.Public = b.public
	if b.space, err = call.OpenAt(b.inputs[0].Home(), around...); err != nil {
		return err
	}
	options, err := b.space.LintOptions(b.cmd.selection())
	if err != nil {
		return err
	}
	past := workspace.NewHistory(b.ctx, filepath.Dir(b.inputs[0].Path), cmp.Or(b.cmd.Changed, "HEAD"))
	options.Unchanged, options.Existed = past.Unchanged, past.Existed
	isStack := func(target lint.Target) bool { return easystack.IsFileName(target.Path) }
	b.linter = lint.New(options, slices.DeleteFunc(slices.Clone(targets), isStack)...)
	b.findings, b.unread = b.linter.Check()
	for _, target := range targets {
		if isStack(target) {
			src, err := workspace.ReadText("/" + target.Path)
			if err != nil {
				return err
			}
			b.findings = append(b.findings, b.space.LintEasystack(options, target, src)...)
		}
	}
	if *cmp.Or(b.cmd.OnlyNew, &b.space.Settings.Lint.OnlyNew) {
		former, err := b.space.FormerFindings(past, options, targets, b.findings)
		if err != nil {
			return err
		}
		b.linter.Compare(b.findings, former)
		all := len(b.findings)
		b.findings = slices.DeleteFunc(b.findings, func(f lint.Finding) bool { return f.Old })
		b.old = all - len(b.findings)
	}
	return b.ctx.Err()
}

// publicFindings lints again, without the values of --env.
func publicFindings(batches []*lintBatch) (findings []lint.Finding, err error) {
	for _, b := range batches {
		again := *b
		again.public = true
		if err := again.check(); err != nil {
			return nil, err
		}
		findings = append(findings, again.findings...)
	}
	return findings, nil
}

// conclude prints the findings that remain, and sets the status.
func (c *lintCmd) conclude(s *session, batches []*lintBatch) error {
	var findings []lint.Finding
	old := 0
	for _, b := range batches {
		findings, old = append(findings, b.findings...), old+b.old
		strict := *cmp.Or(c.Strict, &b.space.Settings.Lint.Strict)
		if b.unread != nil || slices.ContainsFunc(b.findings, func(f lint.Finding) bool {
			return f.Severity == lint.Error || strict && f.Severity == lint.Warning
		}) {
			s.leaveOpen()
		}
		if joined, ok := b.unread.(interface{ Unwrap() []error }); ok {
			for _, err := range joined.Unwrap() {
				s.note("ebsmith: cannot read %v", err)
			}
		}
	}
	if !c.Diff {
		if c.Format != "text" && c.Format != "json" && len(s.Env) > 0 { // these formats get posted
			public, err := publicFindings(batches)
			if err != nil {
				return err
			}
			findings = lint.InPublicWords(findings, public)
		}
		if err := c.print(s, findings); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(batches, func(b *lintBatch) bool { return len(b.space.Roots) == 0 }) {
		s.note("note: no tree of easyconfigs, so the rules about dependencies were skipped; %s", workspace.HowToGetATree)
	}
	if old > 0 {
		s.note("note: left out %s from before; --no-only-new shows all", words.Count(old, "finding"))
	}
	c.sumUp(s, findings)
	return nil
}

// longRun is the number of findings past which they no longer fit a screen, and get an overview.
const longRun = 50

func (c *lintCmd) sumUp(s *session, findings []lint.Finding) {
	if len(findings) > longRun && c.Format == "text" {
		for _, line := range report.RuleCounts(findings) {
			s.note("%s", line)
		}
		if slices.ContainsFunc(findings, func(f lint.Finding) bool { return ruleOf(f).IsStyle() }) {
			s.note("note: --ignore style hides the findings about layout")
		}
	}
	if len(findings) > 0 {
		s.note("%s%s", report.Tally(findings), c.fixAdvice(findings))
	}
}

func ruleOf(f lint.Finding) lint.Rule {
	rule, _ := lint.Lookup(f.Rule) // a finding's rule is declared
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
	}
	return report.FindingsText(s.stdout, findings, s.stdout.screen())
}
