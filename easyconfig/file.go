// Package easyconfig reads EasyBuild's easyconfigs without executing them, and edits them
// by splicing bytes, so that all that is not meant to change stays as it was.
package easyconfig

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 16 << 20

// Options describe the installation that a file is read for, which is never this machine.
// The zero value is EasyBuild as released, on x86_64 Linux, with an empty environment.
type Options struct {
	Facts *facts.Set
	// Arch is the CPU family, as in ARCH.
	Arch string
	// Env is what os.getenv and os.environ show.
	Env map[string]string
	// Private names the variables of Env whose values must be neither published nor written.
	Private []string
}

func (o Options) world() eval.World { return eval.World{Constant: o.constant, Env: o.Env} }

func (o Options) constant(name string) (python string, ok bool) {
	var value string
	switch name {
	case "ARCH":
		value = o.Arch
	case "HOME":
		value = cmp.Or(o.Env["HOME"], "/home/user")
	case "OS_TYPE", "OS_NAME":
		value = "Linux"
	case "OS_VERSION":
		value = "1"
	case "SYS_PYTHON_VERSION":
		value = "3.11.2"
	default:
		return o.Facts.Constant(name)
	}
	return eval.Quote(value, '\''), true
}

// evaluated is embedded under this name to keep it out of the API.
type evaluated = eval.Result

// File is an evaluated easyconfig. It never changes, and is safe for concurrent use.
type File struct {
	evaluated
	path    string
	options Options
	// renamed maps a parameter to the alternative name under which the file sets it.
	renamed map[string]string

	templates    lazy[map[string]string]
	written      lazy[[]Dependency]
	dependencies lazy[[]Dependency]
	extensions   lazy[[]Extension]
	sourceLists  lazy[[]*SourceList]
	lines        lazy[*text.Lines]
	secrets      lazy[[]string]
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// Parse evaluates src; path serves in messages. Any error is an [*Error]. The File is never nil:
// after an error it has its path and source, but no parameters.
func Parse(path, src string, options Options) (*File, error) {
	return read(path, src, options, true, new(memory))
}

func read(path, src string, options Options, evaluate bool, room *memory) (*File, error) {
	if options.Facts == nil {
		options.Facts = facts.Builtin()
	}
	options.Arch = cmp.Or(options.Arch, facts.Arches()[0])
	f := &File{path: path, options: options}
	module, fault := parse(src, &room.syntax)
	var stop *eval.Error
	if evaluate {
		f.evaluated, stop = room.values.Run(module, options.world())
	} else {
		f.evaluated = eval.Unevaluated(module)
	}
	switch {
	case fault != nil:
		return f, f.syntaxError(fault)
	case stop != nil:
		return f, f.evalError(stop)
	}
	for items, i := eval.Variables(f).Items, 0; i < len(items); i += 2 {
		if name, usual := items[i].Str, options.Facts.CanonicalParameter(items[i].Str); usual != name {
			if f.renamed == nil {
				f.renamed = map[string]string{}
			}
			f.renamed[usual] = name
		}
	}
	return f, nil
}

func parse(src string, room *syntax.Memory) (*syntax.Module, *syntax.Error) {
	if len(src) > MaxSize {
		return &syntax.Module{}, &syntax.Error{Limit: true, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	}
	if strings.TrimSpace(strings.TrimPrefix(src, text.BOM)) == "" {
		return &syntax.Module{Source: src}, &syntax.Error{Message: "the file is empty"}
	}
	return room.Parse(src)
}

// ReadSource reads an open file, but no more of it than Parse needs to refuse one that is too large.
func ReadSource(file fs.File) (string, error) {
	buffer := readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	var src strings.Builder
	_, err := io.CopyBuffer(&src, io.LimitReader(file, MaxSize+1), *buffer)
	return src.String(), err
}

// readBuffers are large enough to take nearly every real file in one read.
var readBuffers = sync.Pool{New: func() any {
	buffer := make([]byte, 64<<10)
	return &buffer
}}

// Path returns the path given to Parse.
func (f *File) Path() string { return f.path }

// Source returns the file's text.
func (f *File) Source() string { return eval.ModuleOf(f).Source }

// Options returns those that the file was read with, defaults filled in.
func (f *File) Options() Options { return f.options }

// Lines converts the file's offsets to lines and columns.
func (f *File) Lines() *text.Lines {
	return f.lines.get(func() *text.Lines { return text.NewLines(f.Source()) })
}

// Apply evaluates the text that edits make of the file. The result has the same path.
func (f *File) Apply(edits ...text.Edit) (*File, error) {
	if len(edits) == 0 {
		return f, nil
	}
	if f.RevealedBy(edits) {
		return nil, ErrPrivate
	}
	src, err := text.Apply(f.Source(), edits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	edited, err := Parse(f.path, src, f.options)
	if err != nil {
		return nil, fmt.Errorf("the edit would break the file: %w", err)
	}
	return edited, nil
}

// ForArch evaluates the file again for another CPU family.
func (f *File) ForArch(arch string) (*File, error) {
	if arch == f.options.Arch {
		return f, nil
	}
	options := f.options
	options.Arch = arch
	return Parse(f.path, f.Source(), options)
}

// Arches returns the file's own CPU family, then the others that it tells apart,
// by reading ARCH or by a dependency's version for each family.
func (f *File) Arches() []string {
	arches, src := []string{f.options.Arch}, f.Source()
	readsArch := strings.Contains(src, "ARCH")
	if !readsArch && !strings.Contains(src, "arch=") {
		return arches
	}
	for _, arch := range facts.Arches() {
		named := strings.Contains(src, "arch="+archKey(arch)) || readsArch && (arch == "x86_64" || strings.Contains(src, arch))
		if named && arch != f.options.Arch {
			arches = append(arches, arch)
		}
	}
	return arches
}
