package lint

// This file holds what the rules know about single easyblocks and toolchains. Who is spared a rule is in exemptions.go.

// supportedVersions lists the easyblocks that refuse versions below from, or from until on.
var supportedVersions = [...]struct{ class, from, until, instead string }{
	{class: "EB_Advisor", from: "2020"},
	{class: "EB_Clang", until: "18.1.6", instead: "EB_LLVM"},
	{class: "EB_Inspector", from: "2020"},
	{class: "EB_Kokkos", from: "4.1"},
	{class: "EB_MrBayes", until: "3.2.7", instead: "ConfigureMake"},
	{class: "EB_PETSc", from: "3.9"},
	{class: "EB_Paraver", from: "4.7"},
	{class: "EB_VTune", from: "2020"},
	{class: "EB_icc", from: "2020"},
	{class: "EB_ifort", from: "2020"},
	{class: "EB_imkl", from: "2020"},
	{class: "EB_intel_minus_compilers", from: "2021"},
	{class: "EB_ipp", from: "2021"},
	{class: "EB_itac", from: "2019"},
	{class: "EB_tbb", from: "2020"},
}

// neededOptions lists the options that an easyblock accepts only together with another.
var neededOptions = [...]struct{ class, option, needs string }{
	{"EB_GCC", "clooguseisl", "withisl"},
	{"EB_LLVM", "full_llvm", "bootstrap"},
	{"EB_LLVM", "full_llvm", "build_lld"},
	{"EB_LLVM", "full_llvm", "build_runtimes"},
	{"EB_LLVM", "build_openmp_tools", "build_openmp"},
	{"EB_LLVM", "build_openmp_offload", "build_openmp"},
	{"EB_LLVM", "build_openmp_library_aliases", "build_openmp"},
	{"EB_ORCA", "files_to_copy", "sanity_check_paths"},
}

// deprecatedOptions lists the parameters that one easyblock has replaced.
// A row does not hold for a file that sets the parameter in unlessSet.
var deprecatedOptions = [...]struct{ class, option, successor, unlessSet string }{
	{class: "EB_FFTW", option: "use_fma", successor: "use_fma4", unlessSet: "use_fma4"},
	{class: "EB_LLVM", option: "usepolly", successor: "use_polly"},
	{class: "EB_Trilinos", option: "shared_libs", successor: "build_shared_libs"},
}

// These lists have blanks between their items.
const (
	// llvmExtras are the options that a minimal build of LLVM cannot have.
	llvmExtras = "bootstrap build_bolt build_clang_extras build_lld build_lldb build_openmp build_openmp_tools " +
		"build_runtimes full_llvm python_bindings use_polly"
	// knownAOCCVersions are those for which the easyblock knows the version of Clang.
	knownAOCCVersions = "2.3.0 3.0.0 3.1.0 3.2.0 4.0.0 4.1.0 4.2.0 5.0.0"
	// cudaCompilers are the compiler modules of a toolchain that bring a version of CUDA.
	cudaCompilers = "CUDA NVHPC nvidia-compilers"
	// gccToolchains are numbered like GCC, and yearToolchains by year, in the test for OpenSSL's wrapper.
	gccToolchains  = "GCC GCCcore"
	yearToolchains = "foss gompi iimpi intel"
)
