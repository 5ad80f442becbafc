package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// HowToNameOwnTree ends a message that says that a site's own tree is needed.
const HowToNameOwnTree = `name it first in .ebsmith.toml, as in robot = ["ours", "upstream"]`

// OwnTree returns the full path of the site's own tree, or "". That is the first tree of the settings, if it lies
// below them and others follow.
func (w *Workspace) OwnTree() string { return w.own }

func (w *Workspace) findOwnTree() string {
	named := treesAt(w.Settings.ResolveAll(w.Settings.Robot))
	if len(named) == 0 || len(w.Roots) < 2 || w.Roots[0] != named[0] || !Holds(filepath.Dir(w.Settings.Path()), named[0]) {
		return ""
	}
	return named[0]
}

// IsOwn reports whether a full path lies in the site's own tree.
func (w *Workspace) IsOwn(path string) bool { return w.own != "" && w.RootOf(path) == w.own }

// RootOf returns the innermost of the trees that holds a full path, or "".
func (w *Workspace) RootOf(path string) (root string) {
	for _, dir := range w.Roots {
		if Holds(dir, path) && len(dir) > len(root) {
			root = dir
		}
	}
	return root
}

// Later returns the trees after the one that holds a full path. For a path outside them, those are all but the site's own.
func (w *Workspace) Later(path string) *tree.Tree {
	root := w.RootOf(path)
	if root == "" {
		root = w.own
	}
	return w.later[slices.Index(w.Roots, root)+1]
}

// Hidden returns the file of the same name that the one at a full path hides in a later tree, or nil.
// A file that hides one is a copy.
func (w *Workspace) Hidden(path string) *tree.Entry { return w.Later(path).Named(filepath.Base(path)) }

// FilesIn returns the easyconfigs below a folder. One that holds the site's own tree stands for that.
func (w *Workspace) FilesIn(dir string) ([]Input, error) {
	if w.own == "" || !Holds(w.Full(dir), w.own) {
		return w.Inputs([]string{dir})
	}
	files, err := w.Inputs([]string{w.Short(w.own)})
	return slices.DeleteFunc(files, func(in Input) bool { return !w.IsOwn(in.Path) }), err
}

// Holds reports whether a full path is a folder or lies below it.
func Holds(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// writesToOwnTree reports whether results belong to the site. In a checkout of its own, somebody works on upstream's files.
func (w *Workspace) writesToOwnTree() bool {
	checkout := w.Checkout()
	return w.own != "" && (checkout == "" || Holds(strings.TrimSuffix(checkout, treeInCheckout), w.Settings.Path()))
}
