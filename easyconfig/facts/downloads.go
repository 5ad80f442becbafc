package facts

import "github.com/ebsmith/ebsmith/easyconfig/version"

// This file holds the ways in which single easyblocks name and find their downloads.

// archTemplates lists the templates by which some easyblocks spell the CPU family in their vendor's way.
// The first row that fits counts.
var archTemplates = [...]struct {
	class, belowVersion, template string
	spellings                     map[string]string
}{
	{"EB_CUDA", "", "cudaarch", map[string]string{"x86_64": "", "aarch64": "_sbsa", "ppc64le": "_ppc64le"}},
	{"EB_cuDNN", "8.3.3", "cudnnarch", map[string]string{"x86_64": "x64", "aarch64": "aarch64sbsa", "ppc64le": "ppc64le"}},
	{"EB_cuDNN", "", "cudnnarch", map[string]string{"x86_64": "x86_64", "aarch64": "sbsa", "ppc64le": "ppc64le"}},
	{"EB_Java", "", "jdkarch", map[string]string{"x86_64": "x64", "aarch64": "aarch64", "ppc64le": "ppc64le", "riscv64": "riscv64"}},
	{"EB_ORCA", "", "orcaarch", map[string]string{"x86_64": "x86-64"}},
	{"EB_VSCode", "", "mapped_arch", map[string]string{"x86_64": "x64", "aarch64": "arm64"}},
	{"EB_code_minus_server", "", "mapped_arch", map[string]string{"x86_64": "amd64", "aarch64": "arm64"}},
}

// ArchTemplate returns the class's own template for a CPU family, with its value. There is none on a family that it does not support.
func (e *Easyblock) ArchTemplate(release, arch string) (template, spelling string, ok bool) {
	if e == nil || e.Generic {
		return "", "", false
	}
	for _, row := range archTemplates {
		if e.Is(row.class) && (row.belowVersion == "" || version.Compare(release, row.belowVersion) < 0) {
			spelling, ok = row.spellings[arch]
			return row.template, spelling, ok
		}
	}
	return "", "", false
}

// A Habit is a way in which a class and its heirs depart from EasyBuild's handling of sources. Its value is that class.
type Habit string

// The habits.
const (
	// FetchesCrates adds the crates to the sources.
	FetchesCrates Habit = "Cargo"
	// LeavesExtensionsToItsManager downloads no extension, since the software's package manager does.
	LeavesExtensionsToItsManager Habit = "EB_OCaml"
	// NamesExtensionsByTag downloads an extension as the archive of its tag, whatever source_tmpl says.
	NamesExtensionsByTag Habit = "JuliaBundle"
	// SharesAddressesWithExtensions seeks extensions at the source_urls of the top level.
	SharesAddressesWithExtensions Habit = "PythonBundle"
	// SeeksExtensionsOnPyPI does so unless they have addresses of their own.
	SeeksExtensionsOnPyPI Habit = "EB_Python"
)

// Has reports whether the class has a habit.
func (e *Easyblock) Has(habit Habit) bool { return e.Is(string(habit)) }
