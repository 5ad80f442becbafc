package tree

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// Entry is an easyconfig in a tree, which is read when it is first needed.
// One file is always the same *Entry, in all trees that share its root.
type Entry struct {
	// FileName has no folder in it.
	FileName string

	index *index // nil for an overlay
	dir   string
	path  string

	summary atomic.Pointer[Summary]
	isRead  atomic.Bool

	lock    sync.Mutex // guards the writing of all, and the reading of these
	src     string
	readErr error
	file    *easyconfig.File // while it is loaded
	loadErr error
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
func (e *Entry) Path() string { return e.path }

// Load evaluates the file, and keeps the result until [Entry.Release]. The results are those of
// [easyconfig.Parse], except that the File is nil if the file cannot be opened or read.
func (e *Entry) Load() (*easyconfig.File, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if !e.IsOverlay() {
		e.file, e.loadErr = e.evaluate()
	}
	return e.file, e.loadErr
}

// Peek is Load for a single use: it evaluates a file that is not loaded anew, and keeps only the text.
func (e *Entry) Peek() (*easyconfig.File, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.evaluate()
}

// Borrow is Peek in the manner of [easyconfig.Borrow]. It leaves the summary with the entry, which spares another evaluation.
func (e *Entry) Borrow() (file *easyconfig.File, giveBack func(), err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.file != nil {
		return e.file, func() {}, e.loadErr
	}
	if e.read(); e.readErr != nil {
		return nil, func() {}, e.readErr
	}
	file, giveBack, err = easyconfig.Borrow(e.Path(), e.src, e.index.options)
	if e.summary.Load() == nil {
		e.summarise(file, err)
	}
	return file, giveBack, err
}

// HasLoaded reports whether a file is the very one that Load returns. It reads nothing.
func (e *Entry) HasLoaded(file *easyconfig.File) bool {
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.file == file
}

// Release undoes Load, so that a pass over many files need not have all in memory. The text stays if a summary was made of it.
func (e *Entry) Release() {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.IsOverlay() {
		return
	}
	if e.file = nil; e.summary.Load() == nil {
		e.src = ""
		e.isRead.Store(false)
	}
}

func (e *Entry) evaluate() (*easyconfig.File, error) {
	if e.file != nil {
		return e.file, e.loadErr
	}
	if e.read(); e.readErr != nil {
		return nil, e.readErr
	}
	return easyconfig.Parse(e.Path(), e.src, e.index.options)
}

// Source returns the file's text without evaluating it. The entry keeps it, since opening a file is slow on a network file system.
func (e *Entry) Source() (src string, err error) {
	if e.IsOverlay() {
		return e.file.Source(), nil
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	e.read()
	return e.src, e.readErr
}

func (e *Entry) read() {
	if e.isRead.Swap(true) {
		return
	}
	defer takeTurn()()
	file, err := e.index.FS.Open(path.Join(e.dir, e.FileName))
	if e.readErr = err; err == nil {
		defer func() { _ = file.Close() }()
		e.src, e.readErr = easyconfig.ReadSource(file)
	}
}

// IsNamedFor reports whether the file's name allows that it is built with a toolchain. It reads nothing.
// Any name allows the system toolchain.
func (e *Entry) IsNamedFor(toolchain easyconfig.Toolchain) bool {
	return toolchain.IsSystem() || strings.Contains(e.FileName, "-"+toolchain.Name+"-"+toolchain.Version)
}

// isOf tells the files of UCX from those of UCX-CUDA where the two share a folder.
func (e *Entry) isOf(software string) bool {
	if path.Base(e.dir) == software {
		return true
	}
	if s := e.Summary(); s.Err == nil {
		return s.Spec.Name == software
	}
	next := e.FileName[len(software)+1]
	return next >= '0' && next <= '9'
}
