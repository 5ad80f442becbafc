package verdict

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A batch is the inputs that one settings file governs.
type batch struct {
	Request
	call   workspace.Call
	inputs []workspace.Input
	// bystanders says that the inputs have not changed, and answer only for what others have done to them.
	bystanders bool

	space    *workspace.Workspace
	past     *history.Baseline
	linter   *lint.Linter
	findings []lint.Finding
	unread   []error
	old      int
}

func (b *batch) onlyNew() bool {
	return b.bystanders || *cmp.Or(b.OnlyNew, &b.space.Settings.Lint.OnlyNew)
}

func (b *batch) hasFolder() bool {
	return slices.ContainsFunc(b.inputs, func(in workspace.Input) bool { return !in.Named })
}

// open forgets all that was read.
func (b *batch) open(ctx context.Context) (err error) {
	b.linter = nil
	b.past = history.At(ctx, filepath.Dir(b.inputs[0].Path), cmp.Or(b.Changed, "HEAD"))
	b.space, err = b.call.OpenAt(b.inputs[0].Home(), b.surroundings()...)
	return err
}

func (b *batch) check(ctx context.Context) error {
	options, err := b.space.LintOptions(b.Rules)
	if err != nil {
		return err
	}
	options.Unchanged, options.Existed, options.LacksHistory = b.past.Unchanged, b.past.Existed, b.past.LacksHistory
	if b.bystanders {
		options.Rules = history.OnlyLosses(options)
	} else if b.Sources {
		judge := b.space.Judge(ctx)
		judge.Fetches = !b.call.Public // without the values of --env, an address may lead elsewhere
		if judge.Solver, err = b.space.Solver(); err != nil {
			return err
		}
		judge.Join(&options)
	}
	targets := make([]lint.Target, len(b.inputs))
	for i, in := range b.inputs {
		targets[i] = lint.Target{Path: workspace.LintPath(in.Path), Name: in.Shown, Proposed: in.Named}
	}
	if err := b.lint(options, targets); err != nil {
		return err
	}
	if b.onlyNew() {
		former, err := b.past.FormerFindings(b.space, options, targets, b.findings)
		if err != nil {
			return err
		}
		b.linter.Compare(b.findings, former)
		all := len(b.findings)
		b.findings = slices.DeleteFunc(b.findings, func(f lint.Finding) bool { return f.Old })
		b.old = all - len(b.findings)
	}
	if b.bystanders {
		b.old, b.unread = 0, nil // nobody asked about these files
	}
	return ctx.Err()
}

// rerouted returns the full paths of the repository's files that may load other modules since the inputs had their former texts.
func (b *batch) rerouted(former map[string]string) (paths []string) {
	if b.Changed == "" || len(b.space.Roots) == 0 {
		return nil
	}
	edits := make([]graph.Edit, len(b.inputs))
	for i, in := range b.inputs {
		edits[i].Entry = b.space.Tree.Named(filepath.Base(in.Path))
		if src, existed := former[in.Path]; existed {
			if file, err := easyconfig.Parse(in.Path, src, b.space.Parse); err == nil {
				edits[i].Before = tree.Summarise(file)
			}
		}
	}
	for _, user := range graph.New(b.space.Tree).Rerouted(edits) {
		if path := b.call.Full(user.Path()); b.past.Existed(workspace.LintPath(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// surroundings returns the paths whose folders count as available.
func (b *batch) surroundings() []string {
	paths := append([]string{b.inputs[0].Path}, b.Paths...)
	if b.Changed != "" {
		for i, in := range b.inputs[1:] {
			if filepath.Dir(in.Path) != filepath.Dir(b.inputs[i].Path) {
				paths = append(paths, in.Path)
			}
		}
	}
	return paths
}

func (b *batch) lint(options lint.Options, targets []lint.Target) error {
	isStack := func(target lint.Target) bool { return easystack.IsFileName(target.Path) }
	b.linter = lint.New(options, slices.DeleteFunc(slices.Clone(targets), isStack)...)
	findings, err := b.linter.Check()
	b.findings, b.unread = findings, nil
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		b.unread = joined.Unwrap()
	}
	for _, target := range targets {
		if isStack(target) {
			src, err := workspace.ReadText("/" + target.Path)
			if err != nil {
				return err
			}
			b.findings = append(b.findings, b.space.LintEasystack(options, target, src)...)
		}
	}
	return nil
}
