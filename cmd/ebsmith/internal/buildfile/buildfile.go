// Package buildfile tells from a release's archive what it requires and what it installs. Each build system has a file
// here. Build files are untrusted: they are only searched, and never run.
package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// An Archive is the content of a source file. Paths are relative to the folder that EasyBuild starts in.
type Archive interface {
	// Files lists the regular files, sorted.
	Files() []string
	// Text returns the content of a file that [IsBuildFile] accepts, and otherwise "".
	Text(name string) string
}

// A System is a way to build, by the name that a template's "inspect" setting has for it.
type System string

// The systems that can be read.
const (
	Python    System = "python"
	R         System = "r"
	Perl      System = "perl"
	Cargo     System = "cargo"
	Go        System = "go"
	CMake     System = "cmake"
	Meson     System = "meson"
	Autotools System = "autotools"
	Make      System = "make"
)

// A system is the patterns for the names of the files whose text it needs, and its reader.
type system struct {
	name  System
	files []string
	read  func(*reader, *Build)
}

var systems = []system{
	{Python, []string{"pyproject.toml", "setup.py", "setup.cfg", "PKG-INFO", "METADATA", "entry_points.txt", "require*.txt"}, (*reader).python},
	{R, []string{"DESCRIPTION"}, (*reader).r},
	{Perl, []string{"Makefile.PL", "Build.PL", "META.json", "META.yml"}, (*reader).perl},
	{Cargo, []string{"Cargo.toml", "Cargo.lock"}, (*reader).cargo},
	{Go, []string{"go.mod"}, (*reader).golang},
	{CMake, []string{"CMakeLists*.txt", "*.cmake", "*.cmake.in", "*.h.in", "*.hpp.in"}, (*reader).cmake},
	{Meson, []string{"meson.build", "meson.options", "meson_options.txt", "*.wrap"}, (*reader).meson},
	{Autotools, append([]string{"configure.ac", "configure.in", "configure", "*.am", "*.m4"}, bootstraps...), (*reader).autotools},
	{Make, []string{"GNUmakefile", "[Mm]akefile*", "[Mm]ake.*", "Makeconf*", "Makerules*", "*.mk", "*.mak", "*.make"}, (*reader).makefile},
}

// IsBuildFile reports whether [Read] needs the text of a file.
func IsBuildFile(file string) bool {
	return mayStartGoProgram(file) || slices.ContainsFunc(systems, func(s system) bool {
		return slices.ContainsFunc(s.files, func(glob string) bool { return matches(glob, path.Base(file)) })
	})
}

// Options tell how a release is built.
type Options struct {
	// Systems are those to read. Nil means all.
	Systems []System
	// Folders are where the build starts, and then those that it may enter.
	Folders []string
	// Configure and Make are the words that the easyconfig gives to those steps, without their quotes, such as
	// "-DWITH_KNOT=OFF", "--without-knot" and "LIBS=-lknot". One with a "$" has a value that cannot be told.
	Configure, Make []string
}

// A Release is what the build files of one archive say.
type Release struct {
	Builds  []Build
	Damaged []Damage
}

// Damage is a build file that cannot be read.
type Damage struct{ File, Cause string }

func (d Damage) String() string { return d.File + " cannot be read: " + d.Cause }

// A Build is what one system would do with a release. It is nearly empty if the release has no file for that system.
type Build struct {
	System System
	// File is the one that the system starts from. It is empty if the starting folder has none.
	File     string
	Requires []requirement.Requirement
	// Extras are known only of CMake and Meson.
	Extras []requirement.Extra
	// Unheeded are the names of the options in [Options.Configure] that the build is sure not to know.
	Unheeded []string
	// Refused are the values there that a known option does not take. Only Meson checks them.
	Refused []survey.Refusal
	// Unlisted says why the packages for run time cannot be told, if so. Outside is what else is asked for, in free words.
	Unlisted, Outside string
	Installs          Installs
	// Products are the programs and libraries that make leaves, by their paths from the starting folder.
	Products []string
	// Compilers are the values for a Makefile's variables that give it the toolchain's compilers, such as "$CXX -pthread" for CC.
	// An empty one must be left alone.
	Compilers map[string]string
	// Bypassed are the folders that the archive lacks and that an option keeps CMake out of.
	Bypassed []string
	// Switches are CMake's options that are off.
	Switches []string

	// Name is that of a package. Topics are words that hint at its field.
	Name, Homepage, Description, Topics string
	// Unconfigured tells that the configure script must still be generated, and Bootstrap names the release's own script for that.
	Unconfigured bool
	Bootstrap    string
	// Target is what Go must be told to install.
	Target string
	Locks  Locks
}

// Installs is what a build leaves in the installation. Each name is plain, and may be repeated.
type Installs struct {
	Programs []string
	// Libraries are shared, and lack "lib" and the ending, as StaticLibraries do.
	Libraries, StaticLibraries []string
	Headers                    []string
	// Others are further files, by their paths from the installation. That of a folder ends in a slash.
	Others []string
	// HasHeaderLibrary tells of a library that is nothing but headers.
	HasHeaderLibrary bool
	// Modules can be imported. Package is the first of Python's that is a folder.
	Modules []string
	Package string
	// Evidence is what all this was taken from.
	Evidence string
	// MakesFolders tells that "make install" creates the folders that it copies into.
	MakesFolders bool

	copies, strays bool // "make install" copies something; and to a place outside the prefix
}

// Read reads the build files of an archive.
func Read(archive Archive, options Options) Release {
	r := &reader{archive: archive, files: archive.Files(), start: ".", folders: options.Folders, options: options}
	if len(r.folders) > 0 {
		start := path.Clean(r.folders[0])
		if slices.ContainsFunc(r.files, func(file string) bool { return strings.HasPrefix(file, start+"/") }) {
			r.start = start
		}
	}
	var builds []Build
	for _, s := range systems {
		if options.Systems == nil || slices.Contains(options.Systems, s.name) {
			build := Build{System: s.name}
			s.read(r, &build)
			builds = append(builds, build)
		}
	}
	return Release{builds, r.damaged}
}

// Of returns the build of one system. It is zero if that was not read.
func (r Release) Of(name System) Build {
	if at := slices.IndexFunc(r.Builds, func(b Build) bool { return b.System == name }); at >= 0 {
		return r.Builds[at]
	}
	return Build{}
}

// Packages returns the packages of Python or R that a build asks for, whether or not they hold here.
func (b Build) Packages() []requirement.Requirement {
	return requirement.OfKind(b.Requires, requirement.PythonPackage, requirement.RPackage)
}
