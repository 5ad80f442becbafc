package workspace

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// treeInCheckout is where upstream's repository, and an installation, keep the easyconfigs.
const treeInCheckout = "easybuild/easyconfigs"

// TreesFor returns the full paths of the trees for a file in dir.
func (c Call) TreesFor(dir string, settings *config.Settings) ([]string, error) {
	named := c.FullAll(c.Robot)
	if named == nil {
		named = settings.ResolveAll(settings.Robot)
	}
	if named == nil {
		return c.foundTrees(dir), nil
	}
	for _, path := range named {
		if !IsDir(path) {
			return nil, fmt.Errorf("the tree %s is not a folder", c.Short(path))
		}
		if err := unix.Access(path, unix.R_OK|unix.X_OK); err != nil {
			return nil, IOError("read the tree", path, err)
		}
	}
	return treesAt(named), nil
}

// TreeAt opens a tree that is not among those of the call, for the texts of its files. For "" it is nil.
func (c Call) TreeAt(dir string) (*tree.Tree, error) {
	if dir == "" {
		return nil, nil
	}
	if !IsDir(c.Full(dir)) {
		return nil, fmt.Errorf("the tree %s is not a folder", dir)
	}
	return tree.New(easyconfig.Options{}, c.rootAt(treesAt([]string{c.Full(dir)})[0], false)), nil
}

// foundTrees asks each place in turn. The later ones only serve while no tree has the compilers,
// so that a site's repository is completed by EasyBuild's own files, but upstream's is not mixed with them.
func (c Call) foundTrees(dir string) []string {
	paths := append(robotPaths(os.Getenv("EASYBUILD_ROBOT"), os.Getenv("EASYBUILD_ROBOT_PATHS")), cmp.Or(checkoutAround(dir), c.Checkout()))
	configured := func() []string { return robotPaths(c.easyBuildOption("robot"), c.easyBuildOption("robot-paths")) }
	for _, more := range []func() []string{configured, installedTrees} {
		if !slices.ContainsFunc(paths, func(path string) bool {
			return path != "" && IsDir(filepath.Join(path, easyconfig.Folder(facts.GCCcore)))
		}) {
			paths = append(paths, more()...)
		}
	}
	return treesAt(c.FullAll(slices.DeleteFunc(paths, func(path string) bool { return !IsDir(path) })))
}

// treesAt drops repeats, and takes the top of a checkout for the tree in it.
func treesAt(paths []string) []string {
	var trees []string
	for _, path := range paths {
		if inner := filepath.Join(path, treeInCheckout); IsDir(inner) {
			path = inner
		}
		if !slices.Contains(trees, path) {
			trees = append(trees, path)
		}
	}
	return trees
}

// Checkout returns the tree of the easyconfigs checkout that the call is made in, or "".
func (d Dir) Checkout() string { return checkoutAround(string(d)) }

// checkoutAround returns the tree of the easyconfigs checkout that holds dir, or "".
func checkoutAround(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if inner := filepath.Join(dir, treeInCheckout); IsDir(inner) {
			return inner
		}
	}
	return ""
}

// robotPaths joins the values of EasyBuild's two options. An empty item of the second, as a leading or a trailing
// colon makes, stands for the installed easyconfigs.
func robotPaths(robot, paths string) []string {
	all := filepath.SplitList(paths)
	if at := slices.Index(all, ""); at >= 0 {
		all = slices.Replace(all, at, at+1, installedTrees()...)
	}
	return append(filepath.SplitList(robot), all...)
}

// easyBuildOption leaves out, with a word, what EasyBuild could not read either.
func (c Call) easyBuildOption(name string) string {
	value, err := config.EasyBuildOption(name)
	if err != nil {
		c.Note("EasyBuild's configuration is left aside: " + err.Error())
	}
	return value
}

// FindPatch looks beside the easyconfig at a path and then in the trees, as EasyBuild does. It returns "" for a patch that is downloaded.
func FindPatch(trees *tree.Tree, file string, patch easyconfig.Source) string {
	software, elsewhere := patch.Location()
	if !filepath.IsLocal(patch.Name) || patch.IsURL() {
		return ""
	}
	if beside := filepath.Join(filepath.Dir(file), patch.Name); !elsewhere && IsFile(beside) {
		return beside
	}
	path, _ := trees.Holds(software, patch.Name)
	return path
}

// Installed returns the path of a patch among the easyconfigs of the eb on PATH, which looks there whatever its trees are.
func (w *Workspace) Installed(software, fileName string) (path string, ok bool) {
	return w.installed().Holds(software, fileName)
}

func (w *Workspace) newInstalled() *tree.Tree {
	var roots []tree.Root
	for _, dir := range installedTrees() {
		roots = append(roots, w.rootAt(dir, false))
	}
	return tree.New(w.Parse, roots...)
}

// installedTrees returns where pip and EasyBuild itself put the easyconfigs that belong to the eb on PATH.
func installedTrees() []string {
	eb, err := exec.LookPath("eb")
	if err != nil {
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(eb)
	var trees []string
	for _, program := range []string{eb, resolved} {
		if prefix, ok := strings.CutSuffix(program, "/bin/eb"); ok {
			inPackages, _ := filepath.Glob(filepath.Join(prefix, "lib*", "python*", "*-packages", treeInCheckout))
			trees = append(append(trees, filepath.Join(prefix, treeInCheckout)), inPackages...)
		}
	}
	return trees
}
