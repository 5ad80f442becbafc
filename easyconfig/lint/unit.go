package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A unit is a target. One that is lazy is read anew for each use, so that a whole tree need not be in memory at once.
type unit struct {
	Target
	head    string           // of a patch
	file    *easyconfig.File // of an easyconfig, whether it evaluates or not
	loadErr error
	readErr error
	lazy    bool
	entry   *tree.Entry // nil if it was not read through the tree

	// These are set in the copy that is checked.
	rules       ruleSet
	site        bool
	unevaluated bool // file has only its syntax
}

func (u *unit) evaluates() bool { return u.file != nil && u.loadErr == nil }

// read takes an easyconfig from the tree if it is there, since others may load it as their dependency.
func (l *Linter) read(u *unit) {
	src, err := u.Text, error(nil)
	switch {
	case u.isPatch():
		patch := l.patchAt(u.Path)
		u.head, err = patch.head, patch.Err
	case u.entry != nil:
		if u.file, u.loadErr = u.entry.Load(); u.file == nil {
			err = u.loadErr
		}
	default:
		if src == "" {
			src, err = ReadSource(l.opts.FS, u.Path)
		}
		if err == nil {
			u.file, u.loadErr = easyconfig.Parse(u.name(), src, l.opts.Parse)
		}
	}
	if err != nil {
		u.readErr = fmt.Errorf("%s: %w", u.name(), withoutPath(err))
	}
}

// withoutPath leaves the cause of an error, for a message that names the file in its own way.
func withoutPath(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}

func (l *Linter) entryOf(t Target) *tree.Entry {
	if l.opts.Tree == nil || t.Text != "" || t.isPatch() {
		return nil
	}
	if entry := l.opts.Tree.At("/" + t.Path); entry != nil {
		return entry
	}
	return l.opts.Tree.At(t.name())
}

// ReadSource reads a file, but no more of it than an easyconfig may have.
func ReadSource(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return easyconfig.ReadSource(file)
}

// neighbour returns the target for another file, named in the manner of t.
func (t Target) neighbour(filePath string) Target {
	if t.Name == "" {
		return Target{Path: filePath}
	}
	relative, _ := filepath.Rel(path.Dir(t.Path), filePath) // both are relative to one root
	return Target{Path: filePath, Name: filepath.Join(filepath.Dir(t.Name), relative)}
}

// Beside returns the path of a file in the same folder as another.
func Beside(other, name string) string {
	folder, _ := path.Split(other)
	return path.Clean(folder + name)
}
