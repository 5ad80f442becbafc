package lint

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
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

// Exemptions that hold only together with a further condition.
const (
	// bundlesWithoutFiles need no sanity_check_paths while their easyblock is Bundle.
	bundlesWithoutFiles = "Autotools CESM-deps CUDA ESL-Bundle FEniCS GCC Jupyter-bundle Python-bundle ROCm llvm-compilers rocm-compilers"
	// builtBeforeBinutils need no binutils while GCCcore is the system's compiler.
	builtBeforeBinutils = "Bison M4 binutils flex help2man zlib"
)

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

// exempt reports whether upstream's list or the site's spares this file from a rule.
func (p *pass) exempt(id string) bool {
	return upstreamExemptions()[id].covers(p) || p.opts.Exempt[id].covers(p) ||
		laterExemptions[id].covers(p) && (p.graph == nil || p.graph.hasLaterRules())
}

func (e Exemption) covers(p *pass) bool {
	return slices.Contains(e.Easyblocks, p.namedEasyblock()) || slices.Contains(e.Names, p.file.Name()) ||
		slices.ContainsFunc(e.Files, func(pattern string) bool {
			matches, _ := path.Match(pattern, path.Base(p.path)) // a malformed pattern matches nothing
			return matches
		})
}
