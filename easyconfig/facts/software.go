package facts

import (
	"slices"
	"strings"
)

// This file holds what EasyBuild's own tables lack: customs of its community, and habits of single easyblocks.

// Arches returns the CPU families that easyconfigs tell apart, the default first.
func Arches() []string { return []string{"x86_64", "aarch64", "ppc64le", "riscv64"} }

// ArchesFrom returns all CPU families, beginning with one of them.
func ArchesFrom(first string) []string {
	return append([]string{first}, slices.DeleteFunc(Arches(), func(arch string) bool { return arch == first })...)
}

// A module sets these variables, each followed by the software's name.
const (
	RootPrefix    = "EBROOT"
	VersionPrefix = "EBVERSION"
)

// ModuleVariable returns the variable with one of those prefixes that the module of a software sets.
func ModuleVariable(prefix, software string) string {
	for _, pair := range [...][2]string{{"+", "PLUS"}, {"-", "MIN"}, {".", ""}} {
		software = strings.ReplaceAll(software, pair[0], pair[1])
	}
	return prefix + strings.ToUpper(software)
}

// CommonToolchains returns those whose version names a generation. The smaller ones are
// listed too, because a new generation arrives in a tree from the bottom up.
func CommonToolchains() []string { return []string{"foss", "gompi", "gfbf", "intel", "iimpi"} }

// CommonLevels returns the toolchains that make up foss, lowest first.
func CommonLevels() []string { return []string{"GCCcore", "GCC", "gompi", "gfbf", "foss"} }

var successors = map[string]struct {
	name   string
	dropIn bool
}{
	"pkg-config": {"pkgconf", true},
	"CUDAcore":   {"CUDA", true},
	"Qt5":        {"Qt6", false},
	"PyQt5":      {"PyQt6", false},
	"Clang":      {"LLVM", false},
}

// Successor returns the software that took over from another, or "". Unless it is a drop-in
// replacement, moving to it is a port for a person to decide on.
func Successor(software string) (name string, dropIn bool) {
	return successors[software].name, successors[software].dropIn
}

// PatchesElsewhere reports whether the class may apply patches outside the first unpacked source.
func (e *Easyblock) PatchesElsewhere() bool {
	return slices.ContainsFunc([]string{"EB_OpenFOAM", "EB_QuantumESPRESSO", "EB_Xmipp"}, e.Is)
}
