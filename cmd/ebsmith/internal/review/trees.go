package review

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// openTrees searches the trees that were named, and then those that the changed
// files lie in. Files of the checkout get paths relative to it, and all others
// full ones.
func (a *analysis) openTrees() {
	var roots []tree.Root
	for _, dir := range a.Robot {
		if root, usable := a.rootAt(dir); usable {
			roots = append(roots, root)
		} else {
			a.Notes = append(a.Notes, fmt.Sprintf("the tree %s is left out, as the pull request could put links in it", dir))
		}
	}
	a.hasTree = len(roots) > 0
	for _, change := range a.Changes {
		if !strings.HasSuffix(change.Path, ".eb") || tree.IsRetired(change.Path) {
			continue
		}
		root := rootAround(change.Path)
		if !slices.ContainsFunc(roots, func(r tree.Root) bool { return r.Path == root.Path && (root.Flat || !r.Flat) }) {
			roots = append(roots, root)
		}
		a.hasTree = a.hasTree || root.Path == "easybuild/easyconfigs"
	}
	a.before, a.after = a.treeIn(a.Base, roots), a.treeIn(a.merged, roots)
	a.graph = graph.New(a.after)
	a.readAlternatives(roots)
}

// rootAt returns the root for a folder: without an FS if the commits hold it,
// and on disk only if the pull request has no say in what lies there.
func (a *analysis) rootAt(dir string) (root tree.Root, usable bool) {
	// The name as written comes first, because the pull request may have made it a link.
	for _, nameOf := range []func(string) (string, bool){a.writtenName, a.Repo.Name} {
		name, inside := nameOf(dir)
		if !inside {
			if holdsCheckout := path.Base(name) == ".."; holdsCheckout {
				return tree.Root{}, false
			}
			continue
		}
		if _, err := fs.ReadDir(a.merged, name); err == nil {
			return tree.Root{Path: name}, true
		}
		if slices.ContainsFunc(a.Changes, func(c git.Change) bool {
			return strings.HasPrefix(name+"/", c.Path+"/") || strings.HasPrefix(c.Path, name+"/")
		}) {
			return tree.Root{}, false
		}
	}
	return tree.Root{FS: os.DirFS(dir), Path: dir}, true
}

// writtenName is [git.Repo.Name], except that it follows no link that lies in the checkout.
func (a *analysis) writtenName(dir string) (name string, inside bool) {
	if parent := filepath.Dir(dir); parent != dir {
		if name, inside = a.writtenName(parent); inside {
			return path.Join(name, filepath.Base(dir)), true
		}
	}
	return a.Repo.Name(dir)
}

// rootAround tells from the path of an easyconfig where its tree begins.
func rootAround(name string) tree.Root {
	folder := path.Dir(name)
	software := path.Base(folder)
	if top, found := strings.CutSuffix("/"+folder, "/"+easyconfig.Folder(software)); found {
		return tree.Root{Path: path.Join(".", top)}
	}
	if strings.HasPrefix(path.Base(name), software+"-") {
		return tree.Root{Path: path.Dir(folder)}
	}
	return tree.Root{Path: folder, Flat: true}
}

func (a *analysis) treeIn(files *git.Snapshot, roots []tree.Root) *tree.Tree {
	var opened []tree.Root
	for _, root := range roots {
		if root.FS == nil {
			var err error
			if root.FS, err = fs.Sub(files, root.Path); err != nil {
				continue // a name that no snapshot holds
			}
		}
		opened = append(opened, root)
	}
	return tree.New(a.Lint.Parse, opened...)
}
