package history

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// pastFS is the disk, with a snapshot in place of its checkout. Links lead where they do now.
type pastFS struct {
	root     string // of the checkout
	snapshot *git.Snapshot
	disk     fs.FS
}

// inCheckout returns the snapshot's name for a full path.
func (p pastFS) inCheckout(full string) (name string, inside bool) {
	name, inside = strings.CutPrefix(full+"/", p.root+"/")
	return path.Clean("./" + name), inside
}

func (p pastFS) Open(name string) (fs.File, error) {
	if own, inside := p.inCheckout("/" + name); inside && p.snapshot.Has(own) {
		return p.snapshot.Open(own)
	}
	if own, inside := p.inCheckout(resolved("/" + name)); inside {
		return p.snapshot.Open(own)
	}
	return p.disk.Open(name)
}

// ReadDir adds the links of a folder in the checkout, which no snapshot holds.
func (p pastFS) ReadDir(name string) ([]fs.DirEntry, error) {
	present, err := os.ReadDir("/" + name)
	own, inside := p.inCheckout(resolved("/" + name))
	if !inside {
		return present, err
	}
	entries, err := fs.ReadDir(p.snapshot, own)
	links := slices.DeleteFunc(present, func(e fs.DirEntry) bool { return e.Type() != fs.ModeSymlink })
	if len(links) == 0 {
		return entries, err
	}
	entries = append(entries, links...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

// roots keeps on disk those that hold nothing of the snapshot, such as a clone of upstream within a site's checkout.
func (p pastFS) roots(present []tree.Root) []tree.Root {
	roots := slices.Clone(present)
	for i, root := range roots {
		past, err := fs.Sub(p, workspace.LintPath(root.Path))
		if err != nil {
			continue
		}
		if entries, _ := fs.ReadDir(past, "."); len(entries) > 0 {
			roots[i].FS = past
		}
	}
	return roots
}

// foldersOf returns where a judge, who reads the disk, finds the patches and sources that lay beside a file.
// They are copied to a folder in scratch.
func (p pastFS) foldersOf(file *easyconfig.File, dir, scratch string) []string {
	copies, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil
	}
	for _, source := range file.Sources() {
		own, inside := p.inCheckout(resolved(filepath.Join(dir, source.Name)))
		if !inside || !filepath.IsLocal(source.Name) || !p.snapshot.Has(own) {
			continue
		}
		target := filepath.Join(copies, source.Name)
		if content, err := p.snapshot.ReadFile(own); err == nil && os.MkdirAll(filepath.Dir(target), 0o700) == nil {
			_ = os.WriteFile(target, content, 0o600) // without it the patch is not tried, and a finding counts as new
		}
	}
	return []string{copies, dir}
}

// resolved follows the links in as much of a full path as exists.
func resolved(full string) string {
	target, err := filepath.EvalSymlinks(full)
	if err == nil || full == "/" {
		return target
	}
	dir := resolved(filepath.Dir(full))
	// A link may lead to a file that has gone.
	if target, err := os.Readlink(full); err == nil {
		return workspace.Dir(dir).Full(target)
	}
	return filepath.Join(dir, filepath.Base(full))
}
