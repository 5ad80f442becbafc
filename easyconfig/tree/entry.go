package tree

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unique"
	"weak"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// Entry is an easyconfig in a tree, which is read when it is first needed.
// One file is always the same *Entry, in all trees that share its root.
type Entry struct {
	// FileName has no folder in it.
	FileName string

	index *index // nil for an overlay
	dir   string

	lock       sync.Mutex
	file       *easyconfig.File
	peeked     weak.Pointer[easyconfig.File] // spares a second evaluation while the file is still in memory
	software   unique.Handle[string]         // known once the file has been evaluated
	src        string                        // see Source
	err        error
	unreadable bool
}

// IsOverlay reports whether the entry was added by [Tree.With].
func (e *Entry) IsOverlay() bool { return e.index == nil }

// IsSettled reports whether the entry lies in a tree proper, and is no overlay and not merely in a flat root.
func (e *Entry) IsSettled() bool { return e.index != nil && !e.index.Flat }

// SpecByName reads a build of a software from the file's name, for a file that does not evaluate.
// It is false unless the name is that of a build with the toolchain.
func (e *Entry) SpecByName(software string, toolchain easyconfig.Toolchain) (spec easyconfig.Spec, ok bool) {
	spec = easyconfig.Spec{Name: software, Toolchain: toolchain}
	full := strings.TrimSuffix(strings.TrimPrefix(e.FileName, software+"-"), ".eb")
	if !toolchain.IsSystem() {
		spec.Version, spec.Suffix, ok = strings.Cut(full, "-"+toolchain.Name+"-"+toolchain.Version)
		return spec, ok && (spec.Suffix == "" || spec.Suffix[0] == '-')
	}
	spec.Version, _, _ = strings.Cut(full, "-")
	spec.Suffix = full[len(spec.Version):]
	return spec, !e.IsOverlay() && !slices.ContainsFunc(e.index.options.Facts.ToolchainNames(), func(name string) bool {
		return strings.Contains(full, "-"+name+"-")
	})
}

// Path returns the file's path, beginning with that of its root.
func (e *Entry) Path() string {
	if e.IsOverlay() {
		return e.file.Path()
	}
	return path.Join(e.index.Path, e.dir, e.FileName)
}

// Load reads and evaluates the file, once. The results are those of [easyconfig.Parse],
// except that the File is nil if the file cannot be opened or read.
func (e *Entry) Load() (*easyconfig.File, error) { return e.evaluate(true) }

// Peek is like Load, but the tree does not keep the file for it. That spares memory in a pass over many files.
func (e *Entry) Peek() (*easyconfig.File, error) { return e.evaluate(false) }

func (e *Entry) evaluate(keep bool) (*easyconfig.File, error) {
	if e.IsOverlay() {
		return e.file, nil
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	file := cmp.Or(e.file, e.peeked.Value())
	if file == nil && !e.unreadable {
		src, err := e.read()
		if err == nil {
			file, err = easyconfig.Parse(e.Path(), src, e.index.options)
		}
		if e.err, e.unreadable = err, file == nil; err == nil {
			e.software = unique.Make(file.Name())
		}
	}
	if keep {
		e.file = file
	} else if e.file == nil {
		e.peeked = weak.Make(file)
	}
	return file, e.err
}

// Source returns the file's text without evaluating it, for a quick search through many files.
// The entry keeps the text, since opening a file is slow on a network file system.
func (e *Entry) Source() (src string, err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if file := cmp.Or(e.file, e.peeked.Value()); file != nil && e.err == nil {
		return file.Source(), nil
	}
	e.src, err = e.read()
	return e.src, err
}

func (e *Entry) read() (string, error) {
	if e.src != "" {
		return e.src, nil
	}
	file, err := e.index.FS.Open(path.Join(e.dir, e.FileName))
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return easyconfig.ReadSource(file)
}

// IsNamedFor reports whether the file's name allows that it is built with a toolchain. It reads nothing.
// Any name allows the system toolchain.
func (e *Entry) IsNamedFor(toolchain easyconfig.Toolchain) bool {
	return toolchain.IsSystem() || strings.Contains(e.FileName, "-"+toolchain.Name+"-"+toolchain.Version)
}

// softwareName evaluates the file at most once. It is false if that fails.
func (e *Entry) softwareName() (name string, ok bool) {
	e.lock.Lock()
	known, failed := e.software, e.err != nil
	e.lock.Unlock()
	if known != (unique.Handle[string]{}) {
		return known.Value(), true
	}
	if failed {
		return "", false
	}
	file, err := e.Peek()
	if err != nil {
		return "", false
	}
	return strings.Clone(file.Name()), true
}

// isOf tells the files of UCX from those of UCX-CUDA where the two share a folder.
func (e *Entry) isOf(software string) bool {
	if path.Base(e.dir) == software {
		return true
	}
	if name, ok := e.softwareName(); ok {
		return name == software
	}
	next := e.FileName[len(software)+1]
	return next >= '0' && next <= '9'
}
