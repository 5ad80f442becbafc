package facts

import (
	"slices"
	"strings"
)

// This file names the software that meets what a release asks for, and the customs for adding it.

// SystemOfTool returns the build system whose files say which versions of a tool will do, or "".
func SystemOfTool(software string) string {
	return map[string]string{"CMake": "cmake", "Meson": "meson", "Rust": "cargo", "Go": "go"}[software]
}

// RunnersOf returns the software that the generic easyblock of a build system looks for among the loaded modules.
func RunnersOf(system string) []string {
	return map[string][]string{"go": {"Go"}, "meson": {"Meson", "Ninja"}, "python": {"Python"}, "r": {"R"}}[system]
}

// GeneratorOf returns the software that turns a grammar into code, by the ending of the grammar's file, or "".
func GeneratorOf(ending string) string { return generators[ending] }

var generators = map[string]string{".y": "Bison", ".yy": "Bison", ".l": "flex"}

// ToolOfCMakePackage returns the build tool that CMake looks for under a name, or "".
func ToolOfCMakePackage(name string) string {
	return map[string]string{"PkgConfig": "pkgconf", "BISON": "Bison", "FLEX": "flex"}[name]
}

// IsCompilerFeature reports whether what a build looks for under a name comes with any compiler.
func IsCompilerFeature(name string) bool {
	return slices.Contains([]string{"threads", "openmp"}, strings.ToLower(name))
}

// ComesWithToolchain reports whether a build has a tool without naming it.
func ComesWithToolchain(software, toolchain string) bool {
	lackedBy, listed := map[string]string{"binutils": "GCCcore"}[software]
	return listed && toolchain != lackedBy
}

// CustomarySuffix returns the versionsuffix of a file that depends on a software at run time, or "".
func CustomarySuffix(software string) string {
	return map[string]string{"Java": "-Java-%(javaver)s"}[software]
}

// LeadsDependencies reports whether custom lists a software first.
func LeadsDependencies(software string) bool { return slices.Contains([]string{"CUDA"}, software) }

// BuildsWithCargo reports whether a Python package, by its normalised name, is a build backend that runs Cargo.
func BuildsWithCargo(name string) bool {
	return slices.ContainsFunc([]string{"maturin", "setuptools-rust"}, func(backend string) bool { return strings.HasPrefix(name, backend) })
}

// PinnedBy returns the Python package that another exists only to pin, for the sake of portable wheels, or "".
func PinnedBy(name string) string { return map[string]string{"oldest-supported-numpy": "numpy"}[name] }

var pypiNames = map[string][]string{
	"opencv":      {"opencv-python", "opencv-python-headless", "opencv-contrib-python", "opencv-contrib-python-headless"},
	"pillow-simd": {"pillow-simd", "pillow"},
	"pytorch":     {"torch"},
}

// PyPINames returns the projects on PyPI that a software may stand for, likeliest first.
func PyPINames(software string) []string {
	key := PythonName(software)
	if names, listed := pypiNames[key]; listed {
		return slices.Clone(names)
	}
	return slices.Compact([]string{key, strings.TrimSuffix(key, "-python")})
}

// RItself is the name under which R's packages require the interpreter.
const RItself = "R"

// PartsOfR returns the names under which R itself, and the packages that come with it and have its version, are required.
func PartsOfR() []string {
	return strings.Fields(RItself + " base compiler datasets graphics grDevices grid methods parallel splines stats stats4 tcltk tools utils")
}
