package build

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// lendModules makes the user's modules available to a trial, and returns its MODULEPATH.
//
// In a hierarchy, a compiler's module names the folder of the next level by its full path, where the trial's modules
// would never be found. So the trial gets a copy of the module files, in which those paths lead into the copy.
func lendModules(ctx context.Context, c configuration, scratch string) (string, error) {
	own, paths := c.modules(""), filepath.SplitList(os.Getenv("MODULEPATH"))
	if c.isFlat() {
		return strings.Join(slices.Insert(paths, 0, own), ":"), nil
	}
	lent := c.modules(filepath.Join(scratch, modulesDir))
	for i, path := range paths {
		if below, ok := strings.CutPrefix(path+"/", own+"/"); ok {
			paths[i] = filepath.Join(lent, below)
		}
	}
	var names []string
	err := fs.WalkDir(os.DirFS(own), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return ctx.Err() // what the user cannot read is no module of theirs
	})
	failures := make([]error, len(names))
	tree.Overlap(len(names), func(i int) {
		if ctx.Err() == nil {
			failures[i] = copyModule(own, lent, names[i])
		}
	})
	return strings.Join(slices.Insert(paths, 0, lent), ":"), errors.Join(append(failures, err)...)
}

// copyModule leaves no link to the original, through which eb could write.
func copyModule(from, to, name string) error {
	module, err := os.ReadFile(filepath.Join(from, name))
	if err != nil {
		return nil //nolint:nilerr // the modules tool could not load it either
	}
	target := filepath.Join(to, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	// Lmod's files have the root by itself, in a call that joins the parts of a path.
	for _, end := range []string{"/", `"`} {
		module = bytes.ReplaceAll(module, []byte(from+end), []byte(to+end))
	}
	return os.WriteFile(target, module, 0o644) // run by root, Lmod hides a file that others cannot read
}
