// Package history tells what has changed since a commit, and what lint found in the files then.
package history

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Baseline is the commit that files are compared with, and tells the linter what git knows. Most runs never ask, and so start no process.
// Where git cannot answer, every file counts as new.
type Baseline struct {
	ctx  context.Context
	ref  string
	repo func() *git.Repo // nil outside a repository
	// files lists those at ref, and is nil if git cannot.
	files func() *git.Snapshot
}

// At compares the files of the repository around dir with those at ref.
func At(ctx context.Context, dir, ref string) *Baseline {
	b := &Baseline{ctx: ctx, ref: ref, repo: sync.OnceValue(func() (repo *git.Repo) {
		if workspace.NearestWith(".git", resolved(dir), map[string]string{}) != "" {
			repo, _ = git.Open(ctx, dir)
		}
		return repo
	})}
	b.files = sync.OnceValue(func() (files *git.Snapshot) {
		if b.repo() != nil {
			files, _ = b.repo().Snapshot(ctx, ref) // no content is read from it, so there is nothing to close
		}
		return files
	})
	return b
}

// Unchanged serves as lint.Options.Unchanged.
func (b *Baseline) Unchanged(paths []string) map[string]bool {
	if b.repo() == nil {
		return nil
	}
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = "/" + path
	}
	found, _ := b.repo().Unchanged(b.ctx, b.ref, full)
	unchanged := map[string]bool{}
	for path, is := range found {
		unchanged[workspace.LintPath(path)] = is
	}
	return unchanged
}

// Existed serves as lint.Options.Existed.
func (b *Baseline) Existed(path string) bool {
	if b.files() == nil {
		return false
	}
	name, inside := b.repo().Name("/" + path)
	return inside && b.files().Has(name)
}

// LacksHistory serves as lint.Options.LacksHistory.
func (b *Baseline) LacksHistory() bool { return b.files() == nil }

// Differs reports whether the baseline differs from the working tree in a way that could bring a new finding
// to the inputs. An untracked file counts only if it is one of them, since a CI job leaves many lying around.
func (b *Baseline) Differs(inputs []workspace.Input) (bool, error) {
	if !slices.ContainsFunc(inputs, func(in workspace.Input) bool { return b.Existed(workspace.LintPath(in.Path)) }) {
		return true, nil
	}
	changed, err := b.repo().ChangedSince(b.ctx, b.ref)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(changed, func(path string) bool { return isBuildFile(path) && b.Existed(workspace.LintPath(path)) }) {
		return true, nil
	}
	if len(changed) > 0 && slices.ContainsFunc(inputs, func(in workspace.Input) bool {
		_, found := slices.BinarySearch(changed, resolved(in.Path))
		return found
	}) {
		return true, nil
	}
	snapshot, gone, err := b.repo().Before(b.ctx, b.ref)
	if err != nil {
		return false, err
	}
	snapshot.Close()
	return slices.ContainsFunc(gone, isBuildFile), nil
}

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
	hasFindings := map[string]bool{}
	for _, f := range now {
		hasFindings[f.File] = true
	}
	var old []Former
	former := map[string][]lint.Finding{}
	for _, target := range targets {
		name, inside := b.repo().Name("/" + target.Path)
		if !inside || !hasFindings[target.Name] && !target.Proposed { // the patches of a proposed file may have findings
			continue
		}
		content, _ := workspace.ReadText("/" + target.Path) // lint has told of a file that cannot be read
		before := target
		if !snapshot.Has(name) {
			if name = snapshot.FormerName(name, content, gone); name == "" {
				continue
			}
			before.Path, before.Name = workspace.LintPath(path.Join(past.root, name)), filepath.Join(filepath.Dir(target.Name), path.Base(name))
		}
		before.Text = ""
		if src, err := snapshot.ReadFile(name); err == nil && easystack.IsFileName(name) {
			former[target.Name] = w.LintEasystack(options, target, string(src))
		} else {
			old = append(old, Former{before, target.Name})
		}
	}
	maps.Copy(former, Lint(options, old))
	return former, b.ctx.Err()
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
