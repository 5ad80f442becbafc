// Package workspace is what surrounds the files of a call: their settings, facts and trees, and the ways
// to sources and release indexes.
package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Call is what the caller says, which beats the settings. Its paths count from Dir.
type Call struct {
	Dir
	Robot []string
	Arch  string
	Env   []string // each NAME=VALUE
	// Public withholds the values of Env, for a result that gets posted.
	Public bool

	Fetch    Fetch
	Indexes  config.Indexes
	Progress Progress
	// Note hears what the user should know about the surroundings. It may hear the same several times.
	Note    func(string)
	Watcher *Watcher
}

// Workspace is a call with its settings and its trees.
type Workspace struct {
	Call
	Settings *config.Settings
	Parse    easyconfig.Options
	// Roots are the full paths of the trees proper. Without any, there is no tree.
	Roots []string
	// Tree searches the roots, and then the folders of the files that the call names. It is never nil.
	Tree *tree.Tree
	// TreeRoots are those that Tree was opened with.
	TreeRoots []tree.Root
	// Finder returns the one way to sources and to the network.
	Finder func() *checksum.Finder

	installed func() *tree.Tree // see Installed
	out       string            // the folder for results, unless each goes to its own in a tree
	own       string            // see OwnTree
	later     []*tree.Tree      // the trees from each of Roots on, and then none
}

// HowToGetATree ends a message that says that there is none.
const HowToGetATree = "name one with --robot DIR, or run inside a clone of https://github.com/easybuilders/easybuild-easyconfigs"

// Open looks around the first of the paths that exists, or else around the current folder.
// A folder among the paths, and the folder of each file, count as available too.
func (c Call) Open(paths ...string) (*Workspace, error) { return c.OpenAt("", paths...) }

// OpenAt is Open with the settings of a folder, unless that is "".
func (c Call) OpenAt(home string, paths ...string) (w *Workspace, err error) {
	beside, anchor := c.rootsBeside(paths), string(c.Dir)
	if len(beside) > 0 {
		anchor = beside[0].Path
	}
	w = &Workspace{Call: c}
	w.Finder, w.installed = sync.OnceValue(w.newFinder), sync.OnceValue(w.newInstalled)
	w.Settings, err = config.Find(cmp.Or(home, anchor), c.Watcher.readFile)
	if err == nil && w.Settings.Path() == "" && len(paths) > 0 && easystack.IsFileName(paths[0]) { // it only names files, wherever it lies
		w.Settings, err = config.Find(string(c.Dir), c.Watcher.readFile)
	}
	if err != nil {
		return nil, err
	}
	if w.Parse, err = c.ParseOptions(w.Settings); err != nil {
		return nil, err
	}
	if w.Roots, err = c.TreesFor(anchor, w.Settings); err != nil {
		return nil, err
	}
	var roots []tree.Root
	for _, dir := range w.Roots {
		roots = append(roots, c.rootAt(dir, false))
	}
	for _, root := range beside {
		if !slices.Contains(w.Roots, root.Path) && !w.isSoftwareFolder(root.Path) {
			roots = append(roots, root)
		}
	}
	w.Tree, w.TreeRoots = tree.New(w.Parse, roots...), roots
	w.own = w.findOwnTree()
	for i := range len(w.Roots) + 1 {
		w.later = append(w.later, w.Tree.Part(i, len(w.Roots)))
	}
	return w, nil
}

func (c Call) rootAt(dir string, flat bool) tree.Root {
	return tree.Root{FS: watched{disk(dir), c.Watcher}, Path: dir, Flat: flat}
}

func (c Call) rootsBeside(paths []string) []tree.Root {
	var roots []tree.Root
	seen := map[string]bool{}
	for _, path := range c.FullAll(paths) {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		dir := filepath.Dir(path)
		if info.IsDir() {
			dir = treesAt([]string{path})[0]
		}
		if !seen[dir] {
			seen[dir] = true
			roots = append(roots, c.rootAt(dir, !info.IsDir()))
		}
	}
	return roots
}

// isSoftwareFolder reports whether a tree has dir as its letter/Name folder.
func (w *Workspace) isSoftwareFolder(dir string) bool {
	root, ok := strings.CutSuffix(dir, "/"+easyconfig.Folder(filepath.Base(dir)))
	return ok && slices.Contains(w.Roots, root)
}

// ParseOptions says how files are evaluated under some settings.
func (c Call) ParseOptions(settings *config.Settings) (easyconfig.Options, error) {
	options := easyconfig.Options{Facts: settings.Facts(), Arch: cmp.Or(c.Arch, settings.Arch), Env: map[string]string{}}
	if options.Arch != "" && !slices.Contains(facts.Arches(), options.Arch) {
		return options, fmt.Errorf("there is no CPU family %q; arch takes %s", options.Arch, strings.Join(facts.Arches(), ", "))
	}
	maps.Copy(options.Env, settings.Env)
	for _, assignment := range c.Env {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return options, fmt.Errorf("--env needs NAME=VALUE, not %q", assignment)
		}
		options.Env[name], options.Private = value, append(options.Private, name)
	}
	if c.Public {
		options = options.Public()
	}
	return options, nil
}

// WriteTo names the folder for results, whose files then count as available. Without one, results go to
// their own folders in the site's own tree or in a checkout, and elsewhere to the current one.
func (w *Workspace) WriteTo(dir string) {
	if dir != "" || w.Checkout() == "" && w.own == "" {
		w.out = w.Full(dir)
		w.Tree = w.Tree.WithRoots(w.rootAt(w.out, true))
	}
}

// TreeWithResults returns the tree, with the checkout if results go there and it is not among the trees.
func (w *Workspace) TreeWithResults() *tree.Tree {
	if w.out != "" || w.writesToOwnTree() || slices.Contains(w.Roots, w.Checkout()) {
		return w.Tree
	}
	return w.Tree.WithRoots(w.rootAt(w.Checkout(), false))
}

// IsLike reports whether two workspaces have the same settings, facts and folders, so that one can serve for both.
func (w *Workspace) IsLike(other *Workspace) bool {
	return w.Settings.Path() == other.Settings.Path() && w.Settings.FactsPath() == other.Settings.FactsPath() && w.out == other.out &&
		slices.EqualFunc(w.TreeRoots, other.TreeRoots, func(a, b tree.Root) bool { return a.Path == b.Path })
}

// Destination returns the full path that a new easyconfig gets.
func (w *Workspace) Destination(file *easyconfig.File) string {
	switch {
	case w.out != "":
		return filepath.Join(w.out, file.FileName())
	case w.writesToOwnTree():
		return filepath.Join(w.later[0].FolderFor(file.Name()), file.FileName())
	}
	return filepath.Join(w.Checkout(), easyconfig.Folder(file.Name()), file.FileName())
}

// Results returns the folder or the tree that results go to.
func (w *Workspace) Results() string {
	if w.out == "" && w.writesToOwnTree() {
		return w.own
	}
	return cmp.Or(w.out, w.Checkout())
}

// IsAmongResults reports whether an easyconfig lies where results go.
func (w *Workspace) IsAmongResults(path string) bool {
	switch {
	case w.out != "":
		return filepath.Dir(path) == w.out
	case w.writesToOwnTree():
		return w.IsOwn(path)
	}
	return Holds(w.Checkout(), path)
}

// Out returns the folder for results that are no easyconfigs.
func (w *Workspace) Out() string { return w.Full(w.out) }

// Solver returns a new solver for the tree, with the rules and preferences of the settings.
func (w *Workspace) Solver() (*solve.Solver, error) {
	rules, err := w.Settings.CompatRules()
	return solve.New(w.Tree, solve.Policy{Rules: rules, Prefer: w.Settings.Bump.Prefer, Successors: w.Settings.Bump.Successors}), err
}

// WithTreeAdvice adds how to get a tree to an error that may come from having none.
func (w *Workspace) WithTreeAdvice(err error) error {
	if err != nil && len(w.Roots) == 0 {
		return fmt.Errorf("%w; no tree of easyconfigs was found: %s", err, HowToGetATree)
	}
	return err
}
