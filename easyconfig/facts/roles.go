package facts

import "slices"

// This file names software by the part that it plays in a tree.

// MainToolchains returns the two toolchains whose hierarchies hold nearly all of a generation.
func MainToolchains() []string { return []string{"foss", "intel"} }

// VersionedByHalfYear returns the software whose own versions look like generations, as 2023a does.
func VersionedByHalfYear() []string { return []string{"MATLAB-Engine", "MATLAB"} }

// buildTools leaves out libtool and M4, which much software needs at run time.
var buildTools = []string{
	"Autoconf", "Automake", "Autotools", "Bison", "CMake", "Doxygen", "flex", "flit", "hatchling", "help2man",
	"maturin", "Meson", "meson-python", "Ninja", "PDM", "pkg-config", "pkgconf", "poetry", "scikit-build",
	"scikit-build-core", "SCons", "setuptools-rust",
}

// IsBuildTool reports whether a software serves only to build others.
func IsBuildTool(software string) bool { return slices.Contains(buildTools, software) }

// IsToolchainLibrary reports whether a software is a library that the common toolchains bring along.
func IsToolchainLibrary(software string) bool {
	return slices.Contains([]string{"OpenMPI", "FlexiBLAS", "FFTW"}, software)
}

// languages holds, by interpreter, the bundles of packages that each generation has, and the
// easyblocks whose extensions are of that language unless the file names a class for them.
var languages = map[string]struct{ bundles, easyblocks []string }{
	"Python": {[]string{"Python-bundle-PyPI", "SciPy-bundle"}, []string{"PythonBundle", "EB_Python", "EB_TensorFlow", "EB_TensorRT"}},
	"R":      {[]string{"R-bundle-CRAN", "R-bundle-Bioconductor"}, []string{"EB_R"}},
	"Perl":   {[]string{"Perl-bundle-CPAN"}, []string{"PerlBundle", "EB_Perl"}},
}

// IsCollectionOfPackages reports whether a software's extensions are there for others to use.
func IsCollectionOfPackages(software string) bool {
	for interpreter, language := range languages {
		if software == interpreter || slices.Contains(language.bundles, software) {
			return true
		}
	}
	return false
}

// UsualBundles returns the bundles of a language's packages that each generation has.
func UsualBundles(language string) []string { return slices.Clone(languages[language].bundles) }

// HasExtensionsOf reports whether the class takes its extensions for packages of a language by default.
func (e *Easyblock) HasExtensionsOf(language string) bool {
	return slices.ContainsFunc(languages[language].easyblocks, e.Is)
}

// PythonBackend returns how the packages start that a software brings for building Python packages, or "".
func PythonBackend(software string) string {
	return map[string]string{
		"hatchling": "hatch", "poetry": "poetry", "flit": "flit", "PDM": "pdm", "meson-python": "meson-python", "maturin": "maturin",
		"scikit-build": "scikit-build", "scikit-build-core": "scikit-build-core", "setuptools-rust": "setuptools-rust",
	}[software]
}
