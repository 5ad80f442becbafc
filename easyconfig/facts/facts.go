// Package facts holds what one release of EasyBuild knows before it reads an easyconfig:
// the names and values of its parameters, constants, templates, toolchains and easyblocks.
//
// Values are Python literals in source form. A site adds its own facts with [Set.Extend].
// Slices and maps that a [Set] hands out are shared and must not be changed.
package facts

import (
	"maps"
	"slices"
)

// Set is an immutable collection of facts, safe for concurrent use.
type Set struct {
	lists                 map[string]string // each a row of names with blanks between
	firstParameters       [][]string
	moduleClasses         []string
	templateNames         []string
	constants             map[string]string
	alternativeConstants  map[string]string
	parameters            map[string]string
	alternativeParameters map[string]string
	deprecatedParameters  map[string]string
	removedParameters     map[string]string
	alternativeTemplates  map[string]string
	softwareTemplates     map[string]string
	classNameCharacters   map[string]string
	toolchains            map[string]Toolchain
	easyblocks            map[string]*Easyblock
	declared              []string // the toolchains that a site has named
}

// Builtin returns the facts of the EasyBuild release that this module was made for.
func Builtin() *Set { return builtin() }

// Release returns the EasyBuild version that the facts describe.
func (s *Set) Release() string { return s.lists["release"] }

// EBOptions returns all that may follow the dashes of an option of eb. Facts that an earlier ebsmith has synced have none.
func (s *Set) EBOptions() []string {
	names := s.list("eb-options")
	for _, name := range s.list("eb-switches") {
		names = append(names, name, "enable-"+name, "disable-"+name)
	}
	return names
}

// Constant returns the value of a constant such as SOURCE_TAR_GZ, under its usual or its
// alternative name. Constants that describe the host, such as ARCH, are not facts.
func (s *Set) Constant(name string) (python string, ok bool) {
	python, ok = s.constants[s.CanonicalConstant(name)]
	return python, ok
}

// CanonicalConstant returns the usual name for an alternative one, such as PYPI_SOURCE for
// PYPI_URL, and any other name unchanged.
func (s *Set) CanonicalConstant(name string) string { return translate(s.alternativeConstants, name) }

// ConstantNames returns the usual names of all constants, sorted.
func (s *Set) ConstantNames() []string { return sortedKeys(s.constants) }

// Parameter returns the default of a parameter that every easyblock has, given its usual name.
func (s *Set) Parameter(name string) (defaultPython string, ok bool) {
	defaultPython, ok = s.parameters[name]
	return defaultPython, ok
}

// ParameterNames returns the usual names of the parameters that every easyblock has, sorted.
func (s *Set) ParameterNames() []string { return sortedKeys(s.parameters) }

// CanonicalParameter returns the usual name for an alternative one, such as dependencies for
// deps, and any other name unchanged.
func (s *Set) CanonicalParameter(name string) string { return translate(s.alternativeParameters, name) }

// DeprecatedParameter returns what supersedes a parameter that EasyBuild still reads, with a warning.
func (s *Set) DeprecatedParameter(name string) (successor string, ok bool) {
	successor, ok = s.deprecatedParameters[name]
	return successor, ok
}

// RemovedParameter returns what replaces a parameter that EasyBuild no longer reads.
func (s *Set) RemovedParameter(name string) (successor string, ok bool) {
	successor, ok = s.removedParameters[name]
	return successor, ok
}

// ParameterOrder returns the order in which EasyBuild writes parameters: the groups that open a
// file, with a blank line between them, and the names that close it. All others go in between.
func (s *Set) ParameterOrder() (first [][]string, last []string) {
	return s.firstParameters, s.list("last-parameters")
}

// CanonicalTemplate returns the usual name for an alternative one, such as pyver for py_ver, and
// any other name unchanged.
func (s *Set) CanonicalTemplate(name string) string { return translate(s.alternativeTemplates, name) }

// TemplateNames returns the usual names of all templates, sorted, whenever they get their value. The slice is shared.
func (s *Set) TemplateNames() []string { return s.templateNames }

// SoftwareTemplates maps the software whose version templates can name to their prefix:
// Python to py, for pyver, pyshortver, pymajver and pyminver.
func (s *Set) SoftwareTemplates() map[string]string { return s.softwareTemplates }

// ModuleClasses returns the values that moduleclass may have, the default "base" included.
func (s *Set) ModuleClasses() []string { return s.moduleClasses }

// Licenses returns the values that software_license may have.
func (s *Set) Licenses() []string { return s.list("licenses") }

// Steps returns the steps of a build, in order, as skipsteps and stop name them.
func (s *Set) Steps() []string { return s.list("steps") }

func (s *Set) list(name string) []string { return words(s.lists[name]) }

func translate(names map[string]string, name string) string {
	if usual, ok := names[name]; ok {
		return usual
	}
	return name
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
