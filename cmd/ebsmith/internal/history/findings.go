package history

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// FormerFindings lints, as they and the trees were at the baseline, the files that have findings now.
// The result is by the names of the findings' files.
func (b *Baseline) FormerFindings(w *workspace.Workspace, options lint.Options, targets []lint.Target, now []lint.Finding) (map[string][]lint.Finding, error) {
	if len(now) == 0 {
		return nil, nil
	}
	if b.repo() == nil {
		w.Note("this is no git checkout, so every finding counts as new")
		return nil, nil
	}
	if _, err := b.repo().Commit(b.ctx, "HEAD"); err != nil {
		return nil, b.ctx.Err() // before the first commit, all is new
	}
	snapshot, gone, err := b.repo().Before(b.ctx, b.ref)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	past := pastFS{b.repo().Root, snapshot, options.FS}
	if options.FS = past; options.Tree != nil {
		options.Tree = tree.New(w.Parse, past.roots(w.TreeRoots)...)
	}
	options.Unchanged = nil
	if options.Sources {
		scratch, err := os.MkdirTemp("", "ebsmith-past-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch) //nolint:errcheck // it holds only copies
		// It fetches nothing, so a source that cannot be had is never an old fault, which would let the file pass unjudged.
		judge := w.Judge(b.ctx)
		judge.Folders = func(p *lint.Pass) []string { return past.foldersOf(p.File, path.Dir("/"+p.Path), scratch) }
		judge.Join(&options)
	}
	return b.lintPast(w, options, withFindings(targets, now), snapshot, gone), b.ctx.Err()
}

// withFindings keeps a proposed file without any too, as its patches may have some.
func withFindings(targets []lint.Target, findings []lint.Finding) []lint.Target {
	has := map[string]bool{}
	for _, f := range findings {
		has[f.File] = true
	}
	return slices.DeleteFunc(slices.Clone(targets), func(target lint.Target) bool { return !has[target.Name] && !target.Proposed })
}

// lintPast finds each target in a snapshot, also under a name that is gone. The options must show the past.
func (b *Baseline) lintPast(w *workspace.Workspace, options lint.Options, targets []lint.Target, snapshot *git.Snapshot, gone []string) map[string][]lint.Finding {
	var old []Former
	former := map[string][]lint.Finding{}
	for _, target := range targets {
		name, inside := b.repo().Name("/" + target.Path)
		if !inside {
			continue
		}
		before := target
		before.Text = ""
		if !snapshot.Has(name) {
			content, _ := workspace.ReadText("/" + target.Path) // lint has told of a file that cannot be read
			if name = snapshot.FormerName(name, content, gone); name == "" {
				continue
			}
			before.Path, before.Name = workspace.LintPath(path.Join(b.repo().Root, name)), filepath.Join(filepath.Dir(target.Name), path.Base(name))
		}
		if src, err := snapshot.ReadFile(name); err == nil && easystack.IsFileName(name) {
			former[target.Name] = w.LintEasystack(options, target, string(src))
		} else {
			old = append(old, Former{before, target.Name})
		}
	}
	maps.Copy(former, Lint(options, old))
	return former
}

// A Former is a file as it was, with the name that its findings have now.
type Former struct {
	lint.Target
	Now string
}

// Lint returns the findings that files had, by their present names. The options must show the past.
func Lint(options lint.Options, files []Former) map[string][]lint.Finding {
	var targets []lint.Target
	names := map[string]string{}
	for _, file := range files {
		targets = append(targets, file.Target)
		names[cmp.Or(file.Name, file.Path)] = file.Now
	}
	former := map[string][]lint.Finding{}
	findings, _ := lint.New(options, targets...).Check() // what could not be read then had no findings
	for _, f := range findings {
		name := cmp.Or(names[f.File], f.File)
		former[name] = append(former[name], f)
	}
	return former
}
