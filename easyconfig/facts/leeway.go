package facts

import (
	"slices"
	"strings"
)

// This file names what a build often gets by without, although its release asks for it.

// IsOftenOnTheSystem reports whether a software is a tool that most machines with a compiler have.
func IsOftenOnTheSystem(software string) bool {
	return slices.Contains(strings.Fields("Autoconf Automake Autotools Bison flex gettext git libtool M4 make Perl pkg-config pkgconf Python"), software)
}

// IsIdleInBuilds reports whether a Python package is one that releases list for their build, which never imports it.
func IsIdleInBuilds(name string) bool {
	return slices.Contains(strings.Fields("build patchelf pip pytest pytest-runner twine wheel"), PythonName(name))
}

// ExtensionClass returns the easyblock for the extensions of a file that names none, or "".
func (e *Easyblock) ExtensionClass() string {
	switch {
	case e.HasExtensionsOf("Python"):
		return "PythonPackage"
	case e.HasExtensionsOf("R"):
		return "RPackage"
	case e.Is("PerlBundle") || e.Is("EB_Perl"):
		return "PerlModule"
	}
	return ""
}
