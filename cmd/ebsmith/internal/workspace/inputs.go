package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Input is a file that a call is about.
type Input struct {
	Path  string // full
	Shown string // as the user would write it
	Named bool   // given by name, not found in a folder
	// Space is set by [Call.OpenInputs].
	Space *Workspace

	// home is the current folder for a bare name that was found in a tree. For a file that was
	// found in a folder, it skips the folders whose listings showed no settings.
	home string
}

// Home returns the folder from which the file's settings are sought.
func (in Input) Home() string { return cmp.Or(in.home, filepath.Dir(in.Path)) }

// Inputs turns arguments into files, each once. It searches folders for easyconfigs,
// but enters no link, no hidden folder and no archive. A bare file name may be one in the trees.
func (c Call) Inputs(args []string) ([]Input, error) {
	var inputs []Input
	seen := map[string]int{}
	add := func(shown, home string, named bool) {
		path := c.Full(shown)
		if i, ok := seen[path]; ok {
			inputs[i].Named = inputs[i].Named || named
			return
		}
		seen[path] = len(inputs)
		inputs = append(inputs, Input{Path: path, Shown: shown, Named: named, home: home})
	}
	open := sync.OnceValues(func() (*Workspace, error) { return c.Open(args...) })
	for _, arg := range args {
		info, err := os.Stat(arg)
		if err != nil {
			w, err := open()
			if err == nil {
				arg, err = w.Locate(arg)
			}
			if err != nil {
				return nil, err
			}
			add(arg, "", true)
			inputs[seen[c.Full(arg)]].home = string(c.Dir)
			continue
		}
		if !info.IsDir() {
			add(arg, "", true)
			continue
		}
		found, err := easyconfigsIn(filepath.Clean(arg))
		if err != nil {
			return nil, err
		}
		for _, path := range slices.Sorted(maps.Keys(found)) {
			add(path, c.Full(found[path]), false)
		}
	}
	return inputs, nil
}

// Locate returns the path of a file. As eb does, it looks up a bare name in the trees if the current folder lacks it.
func (w *Workspace) Locate(name string) (string, error) {
	_, err := os.Stat(w.Full(name))
	if !errors.Is(err, fs.ErrNotExist) || strings.Contains(name, "/") {
		return name, readError(name, err)
	}
	if entry := w.Tree.Named(name); entry != nil {
		return w.Short(entry.Path()), nil
	}
	return "", fmt.Errorf("%w%s", IOError("read", name, err), nearestFiles(w.Tree, name))
}

// nearestFiles ends a message about a file that the trees lack.
func nearestFiles(trees *tree.Tree, name string) string {
	var known []string
	for _, entry := range trees.All() {
		known = append(known, entry.FileName)
	}
	return words.Nearest(name, known)
}

// easyconfigsIn lists one level of folders after the other, all of a level at once. It maps each file to the nearest
// folder above it that has settings or facts, or else to top.
func easyconfigsIn(top string) (map[string]string, error) {
	found, homes := map[string]string{}, map[string]string{top: top}
	governs := func(entry fs.DirEntry) bool {
		return entry.Name() == config.FileName || entry.Name() == config.FactsFileName
	}
	for level := []string{top}; len(level) > 0; {
		listings, failures := make([][]fs.DirEntry, len(level)), make([]error, len(level))
		tree.Overlap(len(level), func(i int) { listings[i], failures[i] = os.ReadDir(level[i]) })
		var next []string
		for i, dir := range level {
			if failures[i] != nil {
				return nil, IOError("read", dir, failures[i])
			}
			if slices.ContainsFunc(listings[i], governs) {
				homes[dir] = dir
			}
			for _, entry := range listings[i] {
				switch name := entry.Name(); {
				case entry.IsDir() && name != tree.Archive && name[0] != '.':
					next = append(next, filepath.Join(dir, name))
					homes[filepath.Join(dir, name)] = homes[dir]
				case strings.HasSuffix(name, ".eb") && (entry.Type().IsRegular() || IsFile(filepath.Join(dir, name))):
					found[filepath.Join(dir, name)] = homes[dir]
				}
			}
		}
		level = next
	}
	return found, nil
}

// OpenInputs is Inputs, with each file in the workspace of its own settings.
func (c Call) OpenInputs(args []string) ([]Input, error) {
	inputs, err := c.Inputs(args)
	if err == nil && len(inputs) == 0 {
		_, err = c.Open(args...) // faulty settings are worth a word all the same
	}
	if err != nil {
		return nil, err
	}
	byPath := map[string]*Workspace{}
	for _, group := range BySettings(inputs) {
		w, err := c.OpenAt(group[0].Home(), args...)
		if err != nil {
			return nil, err
		}
		for _, in := range group {
			byPath[in.Path] = w
		}
	}
	for i, in := range inputs {
		inputs[i].Space = byPath[in.Path]
	}
	return inputs, nil
}
