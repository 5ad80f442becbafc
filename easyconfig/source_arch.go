package easyconfig

import (
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// archTemplates lists the templates by which some easyblocks spell the CPU family in their vendor's way.
// The first row that fits counts. On a family that the easyblock does not support, the template has no value.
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

// templatesWithArch adds the easyblock's template for the CPU family, if it has one.
func (f *File) templatesWithArch(easyblock *facts.Easyblock) Templates {
	if easyblock == nil || easyblock.Generic {
		return f.Templates()
	}
	for _, row := range archTemplates {
		if !easyblock.Is(row.class) || row.belowVersion != "" && version.Compare(f.Version(), row.belowVersion) >= 0 {
			continue
		}
		if spelling, ok := row.spellings[f.options.Arch]; ok {
			return f.Templates().with(row.template, spelling)
		}
		break
	}
	return f.Templates()
}
