package treerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// CompatRules are about versions that must agree.
func CompatRules() []lint.Rule {
	example := func(lines ...string) lint.Example { return lint.Example{Text: strings.Join(lines, "\n") + "\n"} }
	cuda := func(version string) string { return "dependencies = [('CUDA', '" + version + "', '', SYSTEM)]" }
	cuDNN := func(version string) string {
		return "dependencies = [\n    ('CUDA', '12.4.0'),\n    ('cuDNN', '" + version + "', '-CUDA-%(cudaver)s'),\n]"
	}
	const (
		gcc14       = "toolchain = {'name': 'GCCcore', 'version': '14.3.0'}\n"
		blackwell   = "cuda_compute_capabilities = ['9.0', '12.0']"
		ctranslate2 = "name = 'CTranslate2'\nversion = '4.5.0'\n"
		pytorch     = "name = 'PyTorch'\nversion = '2.8.0'\n"
	)
	return lint.Together(lint.NeedsValues, checkCompatibility, lint.Rule{
		ID: "incompatible-compiler", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true,
		Finds: "A GCC under the toolchain that a dependency does not accept, such as one that is newer than CUDA knows. " +
			"A file that passes `-allow-unsupported-compiler` has settled the matter, and other compilers don't use `nvcc`.",
		Why: "`nvcc` stops at the first CUDA source, which may come hours into the build.",
		Bad: example(gcc14, cuda("12.4.0")), Good: example(gcc14, cuda("12.9.1")),
	}, lint.Rule{
		ID: "incompatible-gpu", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true,
		Finds: "A value of `cuda_compute_capabilities` that this CUDA or cuDNN does not know yet, or no longer.",
		Why:   "`nvcc` refuses to compile for it.",
		Bad:   example(cuda("12.6.0"), blackwell), Good: example(cuda("12.9.1"), blackwell),
	}, lint.Rule{
		ID: "incompatible-version", Severity: lint.Warning, Harm: lint.MayStop, Scope: lint.ScopeTree, Site: true,
		Finds: "Versions that a compatibility rule knows not to work together. A site can add rules of its own.",
		Why:   "Both exist in the tree, but the build or the installed software fails.",
		Bad:   example(ctranslate2, cuDNN("8.9.7.29")), Good: example(ctranslate2, cuDNN("9.1.1.17")),
	}, lint.Rule{
		ID: "incompatible-unqualified", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true,
		Finds: "Versions that their maker has not tested together, such as a PyTorch and a CUDA that it has no release for.",
		Why:   "It may well work, but any trouble is yours to find and to mend.",
		Bad:   example(pytorch, cuda("12.4.0")), Good: example(pytorch, cuda("12.9.1")),
	}, lint.Rule{
		ID: "incompatible-end-of-life", Severity: lint.Warning, Scope: lint.ScopePR, Site: true,
		Finds: "A version of Python, or of other software that a site's rules name, that is past its end of life.",
		Why:   "It gets no more security fixes, and new releases of other software drop it.",
		Bad:   example("dependencies = [('Python', '3.9.6')]"), Good: example("dependencies = [('Python', '3.13.5')]"),
	})
}

// eachInStack visits what the compatibility rules see of a file, with the value that names each item.
func eachInStack(p *lint.Pass, visit func(name, version string, written easyconfig.Value)) {
	visit(p.File.Name(), p.File.Version(), p.File.Param("version"))
	deps := p.File.Dependencies()
	for i := range deps {
		visit(deps[i].Name, deps[i].Version, deps[i].Entry)
	}
	if gcc := gccUnder(p); gcc != "" {
		visit(facts.GCC, gcc, p.File.Param("toolchain"))
	}
	if extensions := p.File.Extensions(); len(extensions) > 0 && inspect.InstallsPython(p.File) { // R has a torch of its own
		for i := range extensions {
			visit(extensions[i].Name, extensions[i].Version, extensions[i].Entry.Index(1))
		}
	}
	for capability := range p.File.Param(compat.Capability).Strings() {
		visit(compat.Capability, capability.Text(), capability)
	}
}

func gccUnder(p *lint.Pass) string {
	toolchain := p.File.Toolchain()
	if !facts.IsNumberedLikeGCC(toolchain.Name) {
		if p.Tree == nil {
			return ""
		}
		toolchain, _ = p.Tree.Core(toolchain)
	}
	return toolchain.Version
}

func checkCompatibility(p *lint.Pass) {
	items := make([]compat.Item, 0, len(p.File.Dependencies())+2)
	eachInStack(p, func(name, version string, _ easyconfig.Value) {
		items = append(items, compat.Item{Name: name, Version: version})
	})
	violations := p.Options.Compatibility.Check(items)
	if len(violations) == 0 {
		return
	}
	var spans []text.Span
	eachInStack(p, func(_, _ string, written easyconfig.Value) { spans = append(spans, written.Site()) })
	for _, v := range violations {
		id, culprit := "incompatible-version", v.Found
		gpu := slices.IndexFunc(v.Because, func(item compat.Item) bool { return item.Name == compat.Capability })
		switch {
		case v.Kind == compat.EndOfLife:
			id = "incompatible-end-of-life"
		case v.Kind == compat.Qualified:
			id = "incompatible-unqualified"
		case gpu >= 0:
			id, culprit = "incompatible-gpu", v.Because[gpu]
		case v.Found.Name == facts.GCC || v.Found.Name == facts.GCCcore:
			if isSparedByNvcc(p) && slices.ContainsFunc(v.Because, isCUDA) {
				continue
			}
			id = "incompatible-compiler"
			if len(v.Because) > 0 { // a dependency is easier to change than the toolchain
				culprit = v.Because[0]
			}
		}
		finding := p.ReportAs(id, spans[slices.Index(items, culprit)], "%s", v)
		if compilesNothing(p.File) {
			finding.Soften()
		}
	}
}

// compilesNothing tells a file that only unpacks or gathers, and so runs no compiler before its users do.
func compilesNothing(file *easyconfig.File) bool {
	block := file.Easyblock()
	return (block.Is("Binary") || block.Is("Tarball") || block.Is("Bundle")) && !file.Param("exts_list").Truth() && !file.Param("components").Truth()
}

func isCUDA(item compat.Item) bool { return facts.BringsNvcc(item.Name) }

// isSparedByNvcc reports whether nvcc's limit on GCC cannot stop the build: the file lifts it,
// or it installs a compiler, which needs only CUDA's libraries.
func isSparedByNvcc(p *lint.Pass) bool {
	return strings.Contains(p.Source, "-allow-unsupported-compiler") || p.File.Param("moduleclass").Text() == "compiler"
}
