package facts

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// This file holds the software that upstream's CI and its reviewers single out.

// The software that rules are about.
const (
	EasyBuild      = "EasyBuild"
	Python         = "Python"
	Rust           = "Rust"
	GCC            = "GCC"
	GCCcore        = "GCCcore"
	IntelCompilers = "intel-compilers"
	Binutils       = "binutils"
	PkgConfig      = "pkg-config"
)

// An Exemption names easyconfigs that a rule of upstream's policy spares. One match is enough.
type Exemption struct {
	// Easyblocks are compared with the text of the easyblock parameter.
	Easyblocks []string `toml:"easyblocks"`
	// Names are software names.
	Names []string `toml:"names"`
	// Files are patterns for the file's base name, such as "PyTorch-*".
	Files []string `toml:"files"`
}

// Covers reports whether an easyconfig is spared.
func (e Exemption) Covers(easyblock, software, fileName string) bool {
	return slices.Contains(e.Easyblocks, easyblock) || slices.Contains(e.Names, software) ||
		slices.ContainsFunc(e.Files, func(pattern string) bool {
			matches, _ := path.Match(pattern, fileName) // a malformed pattern matches nothing
			return matches
		})
}

// upstreamExemptions holds, by rule, what upstream's CI spares.
var upstreamExemptions = sync.OnceValue(func() map[string]Exemption {
	names := strings.Fields
	return map[string]Exemption{
		"binutils-missing": {
			Easyblocks: names("Binary EB_VSCode JAR PackedBinary Tarball"),
			Names:      names("ANIcalculator Eigen"),
		},
		"checksum-count":      {Files: names("OCaml*")},
		"checksum-not-sha256": {Files: names("OCaml*")},
		"no-download-source": {
			Easyblocks: names("BuildEnv Bundle CrayToolchain ModuleRC SystemCompiler SystemCompilerGCC SystemMPI Toolchain"),
			Names:      names("gnupg-bundle imkl-FFTW minizip"),
		},
		"pip-check-disabled": {Files: names("ReFrame* vsc-mympirun*")},
		"pip-disabled":       {Files: names("ESMPy-* MATLAB-Engine-* Meld-* PyTorch-*")},
		"python-suffix":      {Names: names("Tkinter Z3")},
		"sanity-paths-missing": {
			Easyblocks: names(`BuildEnv CMakePythonPackage CargoPythonBundle CargoPythonPackage ConfigureMakePythonPackage
				CrayToolchain GoPackage JuliaBundle JuliaPackage ModuleRC PerlBundle PythonBundle PythonPackage
				SystemCompiler SystemCompilerGCC Toolchain`),
		},
	}
})

// laterExemptions holds those that came after the release of 5.2.1.
var laterExemptions = map[string]Exemption{"binutils-missing": {Easyblocks: []string{"BinariesTarball"}}}

// Exempt returns what upstream's CI spares a rule: always, and only since the release of 5.2.1.
func Exempt(rule string) (always, later Exemption) {
	return upstreamExemptions()[rule], laterExemptions[rule]
}

// ValidateExemptions reports a rule that has no list of exemptions, or a malformed pattern.
func ValidateExemptions(byRule map[string]Exemption) error {
	for _, id := range slices.Sorted(maps.Keys(byRule)) {
		if _, ok := upstreamExemptions()[id]; !ok {
			return fmt.Errorf("rule %q has no list of exemptions; these have: %s",
				id, strings.Join(slices.Sorted(maps.Keys(upstreamExemptions())), ", "))
		}
		for _, pattern := range byRule[id].Files {
			if _, err := path.Match(pattern, ""); err != nil {
				return fmt.Errorf("exemption from %s: %q: %w", id, pattern, err)
			}
		}
	}
	return nil
}

var (
	bundlesWithoutFiles = strings.Fields("Autotools CESM-deps CUDA ESL-Bundle FEniCS GCC Jupyter-bundle Python-bundle ROCm llvm-compilers rocm-compilers")
	builtBeforeBinutils = strings.Fields("Bison M4 binutils flex help2man zlib")
)

// IsBundleWithoutFiles reports whether a software needs no sanity_check_paths while its easyblock is Bundle.
func IsBundleWithoutFiles(software string) bool {
	return slices.Contains(bundlesWithoutFiles, software)
}

// IsBuiltBeforeBinutils reports whether a software needs no binutils while GCCcore is the system's compiler.
func IsBuiltBeforeBinutils(software string) bool {
	return slices.Contains(builtBeforeBinutils, software)
}

// BringsLinker reports whether a dependency gives GCCcore the assembler and the linker that it lacks.
func BringsLinker(software string) bool { return software == Binutils || software == GCC }

// IsNumberedLikeGCC reports whether a toolchain's version is that of GCC.
func IsNumberedLikeGCC(toolchain string) bool { return toolchain == GCC || toolchain == GCCcore }

// HasOpenSSLWrapper reports whether upstream's CI takes a toolchain for one of generation 2021a or later.
func HasOpenSSLWrapper(toolchain, release string) bool {
	return IsNumberedLikeGCC(toolchain) && version.Compare(release, "10.3.0") > 0 ||
		slices.Contains([]string{"foss", "gompi", "iimpi", "intel"}, toolchain) && version.Compare(release, "2021") >= 0
}

// BringsNvcc reports whether a dependency has CUDA's compiler.
func BringsNvcc(software string) bool { return software == "CUDA" || software == "CUDAcore" }

// templateGivers holds, by the software that a template stands for, the compilers of a toolchain that bring a version of it.
var templateGivers = map[string][]string{"CUDA": {"CUDA", "NVHPC", "nvidia-compilers"}}

// CompilersBringing returns the compiler modules that give the version templates of a software their values. The slice is shared.
func CompilersBringing(software string) []string { return templateGivers[software] }

// KnowsLauncher reports whether mpi_cmd_prefix has a value for an MPI before its module is loaded.
func KnowsLauncher(mpi string) bool { return mpi != "impi" }

var backdoors = map[string]struct {
	releases        []string
	advisory, fixed string
}{"XZ": {[]string{"5.6.0", "5.6.1"}, "CVE-2024-3094", "5.6.2"}}

// Backdoor returns the advisory and the first clean version for a release that has a backdoor.
func Backdoor(software, release string) (advisory, fixed string, found bool) {
	row := backdoors[software]
	return row.advisory, row.fixed, slices.Contains(row.releases, release)
}

var evenWhenStable = map[string]string{"HDF5": "1"}

// IsEvenWhenStable reports whether, in a major version, only the releases with an even second number are stable.
func IsEvenWhenStable(software, major string) bool {
	until, ok := evenWhenStable[software]
	return ok && major == until
}

// A SuffixCustom says that the versionsuffix names a dependency, by a template.
type SuffixCustom struct {
	Template string
	// Packages, if set, is the easyblock of the only files that do so.
	Packages string
	Except   []string
}

var suffixCustoms = map[string]SuffixCustom{
	"CUDA": {Template: "cudaver"},
	"R":    {Template: "rver", Packages: "RPackage", Except: []string{"R-bundle-CRAN"}},
}

// SuffixCustomFor returns the custom for a runtime dependency, if there is one.
func SuffixCustomFor(dependency string) (SuffixCustom, bool) {
	custom, ok := suffixCustoms[dependency]
	return custom, ok
}

// CommandProviders returns, for the commands that prepare a build, the software of which any one has them, the usual first.
func CommandProviders() map[string][]string {
	autotools := []string{"Autotools", "Autoconf"}
	return map[string][]string{"autoreconf": autotools, "autogen.sh": autotools}
}

// ExtendsTool reports whether software is a plugin or a wrapper of a build tool, going by the start of its name.
func ExtendsTool(software, tool string) bool {
	const stem = 5 // hatch-vcs for hatchling, pkgconfig for pkgconf
	software, tool = strings.ToLower(software), strings.ToLower(strings.ReplaceAll(tool, "-", ""))
	return strings.Contains(software, tool[:min(stem, len(tool))]) || strings.Contains(software, "cmake")
}
