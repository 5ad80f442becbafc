package easyconfig

import (
	"cmp"
	"iter"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
)

func (f *File) variables() Value { return Value{eval.Slot{Value: eval.Variables(f)}} }

// Param returns a top-level name's final value. A parameter is found under an alternative name too.
func (f *File) Param(name string) Value { return f.variables().Get(f.spelling(name)) }

// ParamKey returns a top-level name as a string whose Span is the target of its first assignment.
func (f *File) ParamKey(name string) Value {
	key, _ := f.variables().Entry(f.spelling(name))
	return key
}

func (f *File) spelling(name string) string { return cmp.Or(f.renamed[name], name) }

// Params yields the names that the file sets, as it spells them and in its order, without locals and imports.
func (f *File) Params() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, value := range f.variables().Entries() {
			if !IsLocal(key.Text()) && value.Kind() != Other && !yield(key.Text(), value) {
				return
			}
		}
	}
}

// IsLocal reports whether EasyBuild takes a top-level name for a local variable.
func IsLocal(name string) bool {
	return len(name) == 1 || strings.HasPrefix(name, "local_") || strings.HasPrefix(name, "_")
}

// Default returns the value that a parameter has for this file's easyblock unless the file sets it.
func (f *File) Default(name string) Value {
	python, ok := f.Easyblock().Parameter(name)
	if !ok {
		if python, ok = f.options.Facts.Parameter(name); !ok {
			return Value{}
		}
	}
	return Value{eval.Slot{Value: eval.Literal(python, nil)}}
}

// Changed names the parameters that only one of two files sets, or that differ between them.
func Changed(before, after *File) []string {
	var names []string
	for name, value := range before.Params() {
		if name = before.options.Facts.CanonicalParameter(name); !value.Equal(after.Param(name)) {
			names = append(names, name)
		}
	}
	for name := range after.Params() {
		if name = after.options.Facts.CanonicalParameter(name); !before.Param(name).Exists() {
			names = append(names, name)
		}
	}
	return names
}

// Name returns the software's name.
func (f *File) Name() string { return f.Param("name").Text() }

// Version returns the software's version, with templates resolved.
func (f *File) Version() string { return f.Resolve(f.Param("version").scalar()) }

// Suffix returns the versionsuffix, with templates resolved.
func (f *File) Suffix() string { return f.Resolve(f.Param("versionsuffix").Text()) }

// Toolchain returns the file's toolchain, or the zero value if it is missing or malformed.
func (f *File) Toolchain() Toolchain {
	toolchain := f.writtenToolchain()
	toolchain.Version = f.Resolve(toolchain.Version)
	return toolchain
}

func (f *File) writtenToolchain() Toolchain { return toolchainOf(f.Param("toolchain")) }

// Spec returns what other files would name to depend on this one.
func (f *File) Spec() Spec {
	return Spec{f.Name(), f.Resolve(f.Param("versionprefix").Text()) + f.Version(), f.Toolchain(), f.Suffix()}
}

// FileName returns the name that EasyBuild expects the file to have.
func (f *File) FileName() string { return f.Spec().FileName() }

// DefinesToolchain reports whether the file is that of a toolchain, as GCC-13.2.0.eb and foss-2024a.eb are.
// One that the facts lack is told by its easyblock, or as a compiler that lies on GCCcore.
func (f *File) DefinesToolchain() bool {
	if !f.Toolchain().IsSystem() {
		return false
	}
	_, known := f.options.Facts.Toolchain(f.Name())
	core, onCore := f.Dependency(facts.GCCcore)
	return known || f.EasyblockName() == "Toolchain" || onCore && core.Role == Runtime && f.Param("moduleclass").Text() == "compiler"
}

// EasyblockName returns the class that the file names, or else the one that its software's name implies.
func (f *File) EasyblockName() string {
	if class := f.Param("easyblock").Text(); class != "" {
		return class[strings.LastIndexByte(class, '.')+1:] // a module path may stand before it
	}
	return f.options.Facts.EasyblockFor(f.Name())
}

// Easyblock returns the class that builds the file, or nil if it is unknown.
func (f *File) Easyblock() *facts.Easyblock {
	easyblock, _ := f.options.Facts.Easyblock(f.EasyblockName())
	return easyblock
}
