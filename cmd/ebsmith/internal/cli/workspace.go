package cli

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

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// workspace is what surrounds the files of a call: their settings and their trees.
type workspace struct {
	settings *config.Settings
	options  easyconfig.Options
	// robot holds the folders of the trees proper. Without any, there is no tree.
	robot []string
	// tree searches those, and then the folders of the files that the call names. It is never nil.
	tree *tree.Tree
}

const howToGetATree = "name one with --robot DIR, or run inside a clone of https://github.com/easybuilders/easybuild-easyconfigs"

// workspace looks around the first of the paths that exists, or else around the current folder.
// A folder among the paths, and the folder of each file, count as available too.
func (s *session) workspace(paths ...string) (*workspace, error) {
	beside := s.rootsBeside(paths)
	anchor := s.cwd
	if len(beside) > 0 {
		anchor = beside[0].Path
	}
	settings, err := s.settingsFor(anchor)
	if err != nil {
		return nil, err
	}
	w := &workspace{settings: settings}
	if w.options, err = s.optionsFor(settings); err != nil {
		return nil, err
	}
	if w.robot, err = s.robotPaths(anchor, settings); err != nil {
		return nil, err
	}
	var roots []tree.Root
	for _, dir := range w.robot {
		roots = append(roots, rootAt(dir, false))
	}
	for _, root := range beside {
		if !slices.Contains(w.robot, root.Path) && !w.isSoftwareFolder(root.Path) {
			roots = append(roots, root)
		}
	}
	w.tree = tree.New(w.options, roots...)
	return w, nil
}

func rootAt(dir string, flat bool) tree.Root {
	return tree.Root{FS: disk(dir), Path: dir, Flat: flat}
}

func (s *session) rootsBeside(paths []string) []tree.Root {
	var roots []tree.Root
	seen := map[string]bool{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		dir := s.full(path)
		if !info.IsDir() {
			dir = filepath.Dir(dir)
		} else {
			dir = treesAt([]string{dir})[0]
		}
		if !seen[dir] {
			seen[dir] = true
			roots = append(roots, rootAt(dir, !info.IsDir()))
		}
	}
	return roots
}

// isSoftwareFolder reports whether a tree has dir as its letter/Name folder.
func (w *workspace) isSoftwareFolder(dir string) bool {
	root, ok := strings.CutSuffix(dir, "/"+easyconfig.Folder(filepath.Base(dir)))
	return ok && slices.Contains(w.robot, root)
}

// settingsFor returns the settings that govern a folder.
func (s *session) settingsFor(dir string) (*config.Settings, error) {
	dir = s.full(dir)
	if cached, ok := s.settingsByDir.Load(dir); ok {
		return cached.(*config.Settings), nil
	}
	settings, err := config.Find(dir, os.ReadFile)
	if err == nil {
		s.settingsByDir.Store(dir, settings)
	}
	return settings, err
}

// optionsFor lays the flags over the settings.
func (s *session) optionsFor(settings *config.Settings) (easyconfig.Options, error) {
	options := easyconfig.Options{Facts: settings.Facts(), Arch: cmp.Or(s.flags.Arch, settings.Arch), Env: map[string]string{}}
	if families := facts.Arches(); options.Arch != "" && !slices.Contains(families, options.Arch) {
		return options, fmt.Errorf("there is no CPU family %q; arch takes %s", options.Arch, strings.Join(families, ", "))
	}
	maps.Copy(options.Env, settings.Env)
	for _, assignment := range s.flags.Env {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return options, fmt.Errorf("--env needs NAME=VALUE, not %q", assignment)
		}
		options.Env[name] = value
	}
	return options, nil
}

// load evaluates the file at a full path, through the tree if it lies in one. The results are
// those of easyconfig.Parse, except that the File is nil after an I/O failure.
func (w *workspace) load(path string) (*easyconfig.File, error) {
	if entry := w.tree.At(path); entry != nil {
		file, err := entry.Load()
		if file == nil {
			err = unread(path, err)
		}
		return file, err
	}
	return w.read(path)
}

// read is load for a file that is needed once: nothing keeps the result.
func (w *workspace) read(path string) (*easyconfig.File, error) {
	src, err := readSource(path)
	if err != nil {
		return nil, unread(path, err)
	}
	return easyconfig.Parse(path, src, w.options)
}

// errDenied is the one I/O failure that is a matter of a single easyconfig, so that the others are still handled.
var errDenied = errors.New("permission denied")

func unread(path string, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		err = errDenied
	}
	return plainly("read", path, err)
}

func (w *workspace) withTreeAdvice(err error) error {
	if err != nil && len(w.robot) == 0 {
		return fmt.Errorf("%w; no tree of easyconfigs was found: %s", err, howToGetATree)
	}
	return err
}
