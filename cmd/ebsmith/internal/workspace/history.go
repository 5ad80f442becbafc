package workspace

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// History tells the linter what git knows. Most runs never ask, and so start no process.
// Where git cannot answer, every file counts as new.
type History struct {
	ctx  context.Context
	ref  string
	repo func() *git.Repo // nil outside a repository
	// files lists those at ref, and is nil if git cannot.
	files func() *git.Snapshot
}

// NewHistory compares the files of the repository around dir with those at ref.
func NewHistory(ctx context.Context, dir, ref string) *History {
	h := &History{ctx: ctx, ref: ref, repo: sync.OnceValue(func() (repo *git.Repo) {
		if nearestWith(".git", resolved(dir), map[string]string{}) != "" {
			repo, _ = git.Open(ctx, dir)
		}
		return repo
	})}
	h.files = sync.OnceValue(func() (files *git.Snapshot) {
		if h.repo() != nil {
			files, _ = h.repo().Snapshot(ctx, ref) // no content is read from it, so there is nothing to close
		}
		return files
	})
	return h
}

// Unchanged serves as lint.Options.Unchanged.
func (h *History) Unchanged(paths []string) map[string]bool {
	if h.repo() == nil {
		return nil
	}
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = "/" + path
	}
	found, _ := h.repo().Unchanged(h.ctx, h.ref, full)
	unchanged := map[string]bool{}
	for path, is := range found {
		unchanged[LintPath(path)] = is
	}
	return unchanged
}

// Existed serves as lint.Options.Existed.
func (h *History) Existed(path string) bool {
	if h.files() == nil {
		return false
	}
	name, inside := h.repo().Name("/" + path)
	return inside && h.files().Has(name)
}

// Differs reports whether the history's commit differs from the working tree in a way that could bring a new finding
// to the inputs. An untracked file counts only if it is one of them, since a CI job leaves many lying around.
func (h *History) Differs(inputs []Input) (bool, error) {
	if !slices.ContainsFunc(inputs, func(in Input) bool { return h.Existed(LintPath(in.Path)) }) {
		return true, nil
	}
	changed, err := h.repo().ChangedSince(h.ctx, h.ref)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(changed, func(path string) bool { return isBuildFile(path) && h.Existed(LintPath(path)) }) {
		return true, nil
	}
	if len(changed) > 0 && slices.ContainsFunc(inputs, func(in Input) bool {
		_, found := slices.BinarySearch(changed, resolved(in.Path))
		return found
	}) {
		return true, nil
	}
	snapshot, gone, err := h.repo().Before(h.ctx, h.ref)
	if err != nil {
		return false, err
	}
	snapshot.Close()
	return slices.ContainsFunc(gone, isBuildFile), nil
}

// FormerFindings lints, as they and the trees were at the history's commit, the files that have findings now.
// The result is by the names of the findings' files.
func (w *Workspace) FormerFindings(h *History, options lint.Options, targets []lint.Target, now []lint.Finding) (map[string][]lint.Finding, error) {
	if len(now) == 0 {
		return nil, nil
	}
	if h.repo() == nil {
		w.Note("this is no git checkout, so every finding counts as new")
		return nil, nil
	}
	if _, err := h.repo().Commit(h.ctx, "HEAD"); err != nil {
		return nil, h.ctx.Err() // before the first commit, all is new
	}
	snapshot, gone, err := h.repo().Before(h.ctx, h.ref)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	past := pastFS{h.repo().Root, snapshot}
	if options.FS = past; options.Tree != nil {
		options.Tree = tree.New(w.Parse, past.roots(w.roots)...)
	}
	options.Unchanged = nil
	hasFindings, names := map[string]bool{}, map[string]string{}
	for _, f := range now {
		hasFindings[f.File] = true
	}
	var old []lint.Target
	former := map[string][]lint.Finding{}
	for _, target := range targets {
		name, inside := h.repo().Name("/" + target.Path)
		if !inside || !hasFindings[target.Name] && !target.Proposed { // the patches of a proposed file may have findings
			continue
		}
		content, _ := ReadText("/" + target.Path) // lint has told of a file that cannot be read
		before := target
		if !snapshot.Has(name) {
			if name = snapshot.FormerName(name, content, gone); name == "" {
				continue
			}
			before.Path, before.Name = LintPath(path.Join(past.root, name)), filepath.Join(filepath.Dir(target.Name), path.Base(name))
		}
		before.Text = ""
		if src, err := snapshot.ReadFile(name); err == nil && easystack.IsFileName(name) {
			former[target.Name] = w.LintEasystack(options, target, string(src))
		} else {
			old, names[before.Name] = append(old, before), target.Name
		}
	}
	findings, _ := lint.New(options, old...).Check() // what could not be read then had no findings
	for _, f := range findings {
		name := cmp.Or(names[f.File], f.File)
		former[name] = append(former[name], f)
	}
	return former, h.ctx.Err()
}
