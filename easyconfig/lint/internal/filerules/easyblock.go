package filerules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// EasyblockRefusesRule is about what an easyblock demands.
func EasyblockRefusesRule() lint.Rule {
	return lint.Rule{
		ID: "easyblock-refuses", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "Parameters that the easyblock rejects before it builds anything. " +
			"Examples are a bundle with sources or patches of its own, a component without sources or easyblock, " +
			"a version that the easyblock does not support, and options of LLVM that contradict each other.",
		Why:   "The build stops at once.",
		Bad:   lint.Example{Text: "easyblock = 'PythonBundle'\nsources = [SOURCE_TAR_GZ]\n"},
		Good:  lint.Example{Text: "easyblock = 'PythonPackage'\nsources = [SOURCE_TAR_GZ]\n"},
		Needs: lint.NeedsValues, Check: checkEasyblockAccepts,
	}
}

func checkEasyblockAccepts(p *lint.Pass) {
	block := p.File.Easyblock()
	if block == nil {
		return
	}
	if block.Is("Bundle") {
		checkBundle(p, block)
	}
	if block.Is("Cargo") {
		checkCrates(p)
	}
	if block.Is("Dataset") && p.File.Param("sources").Truth() {
		p.Report(inspect.ParamSpan(p, "sources"), "%s takes no sources; list the files in data_sources", block.Name)
	}
	if p.File.Param("zipped_egg").Truth() && block.Is("PythonPackage") && !inspect.Effective(p, "use_pip").Truth() &&
		!inspect.Effective(p, "use_pip_editable").Truth() && inspect.Effective(p, "install_target").Text() != "easy_install" {
		p.Report(inspect.ParamSpan(p, "zipped_egg"), "zipped_egg needs pip, or install_target = 'easy_install'")
	}
	if !block.Generic {
		checkSupportedVersion(p, block)
		checkSoftwareOptions(p, block)
	}
}

func checkBundle(p *lint.Pass, block *facts.Easyblock) {
	for _, name := range [...]string{"sources", "patches"} {
		if p.File.Param(name).Truth() && !block.Is("Cargo") {
			p.Report(inspect.ParamSpan(p, name), "the bundle easyblock %s takes no %s of its own; move them to an entry of exts_list or components, "+
				"or use an easyblock for a single package", block.Name, name)
		}
	}
	if p.File.Param("sanity_check_components").Truth() && p.File.Param("sanity_check_all_components").Truth() {
		p.Report(inspect.ParamSpan(p, "sanity_check_components"), "sanity_check_components and sanity_check_all_components exclude each other; keep one")
	}
	for _, component := range p.File.Components() {
		checkComponent(p, block, component)
	}
}

func checkComponent(p *lint.Pass, bundle *facts.Easyblock, component easyconfig.Extension) {
	entry := component.Entry
	if entry.Len() < 2 || !entry.IsSequence() || entry.Len() == 3 && component.Options.Kind() != easyconfig.Dict {
		p.Report(entry.Site(), "%s is not a component; write a tuple of name, version and a dict of options", inspect.Abridged(entry))
		return
	}
	at := entry.Index(0).Site()
	if !component.Option("sources").Truth() {
		p.Report(at, "the component %s has no sources; give it 'sources', or set them in default_component_specs", component.Name)
	}
	class := componentEasyblock(p, component)
	block, known := p.Facts().Easyblock(class)
	switch lookalike := lookalikeEasyblock(p, component); {
	case lookalike != "":
		p.Report(at, "EasyBuild takes the component %s for the software of %s, and fails on the spelling; give it an 'easyblock'", component.Name, lookalike)
	case class == "":
		p.Report(at, "the component %s has no easyblock; give it an 'easyblock', or set default_easyblock", component.Name)
	case block.Is("Bundle") && !block.Is("Cargo"):
		p.Report(at, "the component %s cannot be a %s itself; list its parts as components instead", component.Name, class)
	case !known:
		p.Report(at, "the component %s has the unknown easyblock %q%s", component.Name, class, classAdvice(p, "easyblocks", class, p.Facts().EasyblockNames))
	default:
		checkComponentOptions(p, component, bundle, block)
	}
}

func componentEasyblock(p *lint.Pass, component easyconfig.Extension) string {
	class := component.Options.Get("easyblock").Text()
	if own, ok := p.Facts().Easyblock(p.Facts().EasyblockFor(component.Entry.Index(0).Text())); ok {
		class = cmp.Or(class, own.Name)
	}
	return className(cmp.Or(class, inspect.Effective(p, "default_easyblock").Text()))
}

// lookalikeEasyblock returns the easyblock whose name differs only in case from the one that a component
// implies. EasyBuild finds its module, which is named in lower case, and stops as the class is not in it.
func lookalikeEasyblock(p *lint.Pass, component easyconfig.Extension) string {
	implied := p.Facts().EasyblockFor(component.Entry.Index(0).Text())
	if _, exists := p.Facts().Easyblock(implied); exists || component.Options.Get("easyblock").Truth() {
		return ""
	}
	classes := inspect.EasyblockNames(p)
	if i := slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, implied) }); i >= 0 {
		return classes[i]
	}
	return ""
}

func checkComponentOptions(p *lint.Pass, component easyconfig.Extension, bundle, block *facts.Easyblock) {
	for _, options := range [...]easyconfig.Value{component.Defaults, component.Options} {
		for key := range options.Entries() {
			if !p.CanAffordMore() {
				return
			}
			if !inspect.IsParameter(p, key.Text(), block) && !inspect.IsParameter(p, key.Text(), bundle) {
				known := func() []string { return slices.Concat(p.Facts().ParameterNames(), block.ParameterNames()) }
				p.Report(key.Site(), "%s is not a parameter of %s, which builds the component %s%s",
					inspect.Abridged(key), block.Name, component.Name, inspect.Suggestion(p, key.Text(), "; remove it", known))
			}
		}
	}
}

func checkCrates(p *lint.Pass) {
	for _, crate := range p.File.Param("crates").Items() {
		if crate.Len() != 2 && crate.Len() != 4 {
			p.Report(crate.Site(), "%s is not a crate; write (name, version), or (name, version, repository, commit)", inspect.Abridged(crate))
		}
	}
}

func checkSupportedVersion(p *lint.Pass, block *facts.Easyblock) {
	have, at := p.File.Version(), p.File.Param("version").Site()
	for _, limit := range block.VersionLimits() {
		if limit.From != "" && version.Compare(have, limit.From) < 0 {
			p.Report(at, "the easyblock %s supports no version below %s, and this is %s; use a later one", block.Name, limit.From, have)
			return
		}
		if limit.Until != "" && version.Compare(have, limit.Until) >= 0 {
			p.Report(at, "the easyblock %s supports only versions below %s, and this is %s; set easyblock = '%s'",
				block.Name, limit.Until, have, limit.Instead)
			return
		}
	}
}

func checkSoftwareOptions(p *lint.Pass, block *facts.Easyblock) {
	demands := block.Demands()
	for _, row := range demands.Needed {
		if inspect.Effective(p, row.Option).Truth() && !inspect.Effective(p, row.Needs).Truth() {
			p.Report(inspect.ParamSpan(p, row.Option, row.Needs, "name"), "%s is on and needs %s; set that too, or switch %[1]s off", row.Option, row.Needs)
		}
	}
	for _, option := range demands.NotMinimal {
		if p.File.Param("minimal").Truth() && inspect.Effective(p, option).Truth() {
			p.Report(inspect.ParamSpan(p, option, "minimal"), "a minimal build cannot have %s on; set it to False", option)
		}
	}
	if known := demands.ClangKnownFor; known != nil && !slices.Contains(known, p.File.Version()) && !p.File.Param("clangversion").Truth() {
		p.Report(inspect.ParamSpan(p, "version"), "the easyblock does not know the Clang that %s %s is based on; set clangversion", p.File.Name(), p.File.Version())
	}
	for _, backend := range p.File.Param("backends").Items() {
		if demands.OwnBackends == nil || !p.CanAffordMore() {
			break
		}
		if _, ok := p.File.Dependency(backend.Text()); !ok && !slices.Contains(demands.OwnBackends, backend.Text()) {
			p.Report(backend.Site(), "the backend %s is no dependency; add it to the dependencies", inspect.Abridged(backend))
		}
	}
	if minimum := p.File.Param(demands.MinimumOption); minimum.Text() != "" && !strings.HasPrefix(minimum.Text(), p.File.Version()) {
		p.Report(minimum.Site(), "%s is %s, but must start with the wrapper's version %s", demands.MinimumOption, inspect.Abridged(minimum), p.File.Version())
	}
	if _, ok := p.File.Dependency(demands.Dependency); !ok && demands.Dependency != "" {
		p.Report(inspect.ParamSpan(p, "dependencies", "name"), "the easyblock %s needs %s as a direct dependency; add it", block.Name, demands.Dependency)
	}
}
