package facts

import (
	"slices"
	"strings"
)

// This file holds what single easyblocks demand of an easyconfig. It is read from their code by hand.

// A VersionLimit says that an easyblock refuses versions below From, or from Until on, when Instead takes over.
type VersionLimit struct{ From, Until, Instead string }

var versionLimits = [...]struct {
	class string
	VersionLimit
}{
	{"EB_Advisor", VersionLimit{From: "2020"}},
	{"EB_Clang", VersionLimit{Until: "18.1.6", Instead: "EB_LLVM"}},
	{"EB_Inspector", VersionLimit{From: "2020"}},
	{"EB_Kokkos", VersionLimit{From: "4.1"}},
	{"EB_MrBayes", VersionLimit{Until: "3.2.7", Instead: "ConfigureMake"}},
	{"EB_PETSc", VersionLimit{From: "3.9"}},
	{"EB_Paraver", VersionLimit{From: "4.7"}},
	{"EB_VTune", VersionLimit{From: "2020"}},
	{"EB_icc", VersionLimit{From: "2020"}},
	{"EB_ifort", VersionLimit{From: "2020"}},
	{"EB_imkl", VersionLimit{From: "2020"}},
	{"EB_intel_minus_compilers", VersionLimit{From: "2021"}},
	{"EB_ipp", VersionLimit{From: "2021"}},
	{"EB_itac", VersionLimit{From: "2019"}},
	{"EB_tbb", VersionLimit{From: "2020"}},
}

// VersionLimits returns those of the class and of its ancestors.
func (e *Easyblock) VersionLimits() (limits []VersionLimit) {
	for _, row := range versionLimits {
		if e.Is(row.class) {
			limits = append(limits, row.VersionLimit)
		}
	}
	return limits
}

// A NeededOption is one that an easyblock accepts only together with another.
type NeededOption struct{ Option, Needs string }

// Demands are what the easyblock of one software asks of its options and dependencies.
type Demands struct {
	Needed []NeededOption
	// NotMinimal are the options that cannot be on together with minimal.
	NotMinimal []string
	// ClangKnownFor are the versions that need no clangversion. If it is empty, none needs it.
	ClangKnownFor []string
	// OwnBackends, if there are any, are the only backends that need not be dependencies.
	OwnBackends []string
	// MinimumOption names the option that must start with the version.
	MinimumOption string
	// Dependency must be a direct one.
	Dependency string
}

var demands = [...]struct {
	class string
	Demands
}{
	{"EB_AOCC", Demands{ClangKnownFor: strings.Fields("2.3.0 3.0.0 3.1.0 3.2.0 4.0.0 4.1.0 4.2.0 5.0.0")}},
	{"EB_FlexiBLAS", Demands{OwnBackends: []string{"imkl"}}},
	{"EB_GCC", Demands{Needed: []NeededOption{{"clooguseisl", "withisl"}}}},
	{"EB_LLVM", Demands{
		Needed: []NeededOption{
			{"full_llvm", "bootstrap"}, {"full_llvm", "build_lld"}, {"full_llvm", "build_runtimes"},
			{"build_openmp_tools", "build_openmp"}, {"build_openmp_offload", "build_openmp"}, {"build_openmp_library_aliases", "build_openmp"},
		},
		NotMinimal: strings.Fields(`bootstrap build_bolt build_clang_extras build_lld build_lldb build_openmp build_openmp_tools
			build_runtimes full_llvm python_bindings use_polly`),
	}},
	{"EB_ORCA", Demands{Needed: []NeededOption{{"files_to_copy", "sanity_check_paths"}}}},
	{"EB_OpenSSL_wrapper", Demands{MinimumOption: "minimum_openssl_version"}},
	{"EB_torchvision", Demands{Dependency: "PyTorch"}},
}

// Demands returns those of the class or of an ancestor. The slices are shared.
func (e *Easyblock) Demands() Demands {
	for i := range demands {
		if e.Is(demands[i].class) {
			return demands[i].Demands
		}
	}
	return Demands{}
}

// A ReplacedOption is a parameter that one easyblock has deprecated. That does not hold for a file that sets UnlessSet.
type ReplacedOption struct {
	class, option        string
	Successor, UnlessSet string
	SameMeaning          bool
}

var replacedOptions = [...]ReplacedOption{
	{class: "EB_FFTW", option: "use_fma", Successor: "use_fma4", UnlessSet: "use_fma4"},
	{class: "EB_LLVM", option: "usepolly", Successor: "use_polly", SameMeaning: true},
	{class: "EB_Trilinos", option: "shared_libs", Successor: "build_shared_libs"},
}

// Replaced tells what the class has in place of an option.
func (e *Easyblock) Replaced(option string) (ReplacedOption, bool) {
	for i := range replacedOptions {
		if row := &replacedOptions[i]; row.option == option && e.Is(row.class) {
			return *row, true
		}
	}
	return ReplacedOption{}, false
}

var switchedOff = map[string]string{"use_pip": "EB_PyTorch", "sanity_pip_check": "EB_Python"}

// SwitchesOff reports whether the class turns off, in its code, an option of Python packages that is on by default.
func (e *Easyblock) SwitchesOff(option string) bool {
	class, ok := switchedOff[option]
	return ok && e.Is(class)
}

// BringsPython reports whether the class installs an interpreter of its own.
func (e *Easyblock) BringsPython() bool {
	return slices.ContainsFunc([]string{"Conda", "EB_Anaconda", "EB_Python"}, e.Is)
}

var toolsRun = [...]struct {
	class, tool string
	inherited   bool
}{{"CMakeMake", "CMake", true}, {"MesonNinja", "Ninja", true}, {"MesonNinja", "Meson", false}, {"Cargo", "Rust", true}}

// Tools returns the software that a generic class runs. With a configure_cmd, only what it runs in any case.
func (e *Easyblock) Tools(hasConfigureCmd bool) (tools []string) {
	for _, row := range toolsRun {
		if e.Is(row.class) && e.Generic && (row.inherited && !hasConfigureCmd || !row.inherited && e.Name == row.class) {
			tools = append(tools, row.tool)
		}
	}
	return tools
}
