package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

func easyblockRefusesRule() Rule {
	return Rule{
		ID: "easyblock-refuses", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "Parameters that the easyblock rejects before it builds anything. " +
			"Examples are a bundle with sources or patches of its own, a component without sources or easyblock, " +
			"a version that the easyblock does not support, and options of LLVM that contradict each other.",
		Why:   "The build stops at once.",
		Bad:   Example{Text: "easyblock = 'PythonBundle'\nsources = [SOURCE_TAR_GZ]\n"},
		Good:  Example{Text: "easyblock = 'PythonPackage'\nsources = [SOURCE_TAR_GZ]\n"},
		needs: needsValues, check: checkEasyblockAccepts,
	}
}

func checkEasyblockAccepts(p *pass) {
	block := p.file.Easyblock()
	if block == nil {
		return
	}
	if block.Is("Bundle") {
		checkBundle(p, block)
	}
	if block.Is("Cargo") {
		checkCrates(p)
	}
	if block.Is("Dataset") && p.file.Param("sources").Truth() {
		p.report(p.paramSpan("sources"), "%s takes no sources; list the files in data_sources", block.Name)
	}
	if p.file.Param("zipped_egg").Truth() && block.Is("PythonPackage") && !p.effective("use_pip").Truth() &&
		!p.effective("use_pip_editable").Truth() && p.effective("install_target").Text() != "easy_install" {
		p.report(p.paramSpan("zipped_egg"), "zipped_egg needs pip, or install_target = 'easy_install'")
	}
	if !block.Generic {
		checkSupportedVersion(p, block)
		checkSoftwareOptions(p, block)
	}
}

func checkBundle(p *pass, block *facts.Easyblock) {
	for _, name := range [...]string{"sources", "patches"} {
		if p.file.Param(name).Truth() && !block.Is("Cargo") {
			p.report(p.paramSpan(name), "the bundle easyblock %s takes no %s of its own; move them to an entry of exts_list or components, "+
				"or use an easyblock for a single package", block.Name, name)
		}
	}
	if p.file.Param("sanity_check_components").Truth() && p.file.Param("sanity_check_all_components").Truth() {
		p.report(p.paramSpan("sanity_check_components"), "sanity_check_components and sanity_check_all_components exclude each other; keep one")
	}
	for _, component := range p.file.Components() {
		checkComponent(p, block, component)
	}
}

func checkComponent(p *pass, bundle *facts.Easyblock, component easyconfig.Extension) {
	entry := component.Entry
	if entry.Len() < 2 || !entry.IsSequence() || entry.Len() == 3 && component.Options.Kind() != easyconfig.Dict {
		p.report(entry.Site(), "%s is not a component; write a tuple of name, version and a dict of options", abridged(entry))
		return
	}
	at := entry.Index(0).Site()
	if !component.Option("sources").Truth() {
		p.report(at, "the component %s has no sources; give it 'sources', or set them in default_component_specs", component.Name)
	}
	class := p.componentEasyblock(component)
	block, known := p.facts().Easyblock(class)
	switch lookalike := p.lookalikeEasyblock(component); {
	case lookalike != "":
		p.report(at, "EasyBuild takes the component %s for the software of %s, and fails on the spelling; give it an 'easyblock'", component.Name, lookalike)
	case class == "":
		p.report(at, "the component %s has no easyblock; give it an 'easyblock', or set default_easyblock", component.Name)
	case block.Is("Bundle") && !block.Is("Cargo"):
		p.report(at, "the component %s cannot be a %s itself; list its parts as components instead", component.Name, class)
	case !known:
		p.report(at, "the component %s has the unknown easyblock %q%s", component.Name, class, p.classAdvice("easyblocks", class, p.easyblockNames))
	default:
		checkComponentOptions(p, component, bundle, block)
	}
}

func (p *pass) componentEasyblock(component easyconfig.Extension) string {
	class := component.Options.Get("easyblock").Text()
	if own, ok := p.facts().Easyblock(p.facts().EasyblockFor(component.Entry.Index(0).Text())); ok {
		class = cmp.Or(class, own.Name)
	}
	return className(cmp.Or(class, p.effective("default_easyblock").Text()))
}

// lookalikeEasyblock returns the easyblock whose name differs only in case from the one that a component
// implies. EasyBuild finds its module, which is named in lower case, and stops as the class is not in it.
func (p *pass) lookalikeEasyblock(component easyconfig.Extension) string {
	implied := p.facts().EasyblockFor(component.Entry.Index(0).Text())
	if _, exists := p.facts().Easyblock(implied); exists || component.Options.Get("easyblock").Truth() {
		return ""
	}
	classes := p.easyblockNames()
	if i := slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, implied) }); i >= 0 {
		return classes[i]
	}
	return ""
}

func checkComponentOptions(p *pass, component easyconfig.Extension, bundle, block *facts.Easyblock) {
	for _, options := range [...]easyconfig.Value{component.Defaults, component.Options} {
		for key := range options.Entries() {
			if !p.canAffordMore() {
				return
			}
			if !p.isParameter(key.Text(), block) && !p.isParameter(key.Text(), bundle) {
				known := func() []string { return slices.Concat(p.facts().ParameterNames(), block.ParameterNames()) }
				p.report(key.Site(), "%s is not a parameter of %s, which builds the component %s%s",
					abridged(key), block.Name, component.Name, p.suggestion(key.Text(), "; remove it", known))
			}
		}
	}
}

func checkCrates(p *pass) {
	for _, crate := range p.file.Param("crates").Items() {
		if crate.Len() != 2 && crate.Len() != 4 {
			p.report(crate.Site(), "%s is not a crate; write (name, version), or (name, version, repository, commit)", abridged(crate))
		}
	}
}

func checkSupportedVersion(p *pass, block *facts.Easyblock) {
	have, at := p.file.Version(), p.file.Param("version").Site()
	for _, limit := range supportedVersions {
		if !block.Is(limit.class) {
			continue
		}
		if limit.from != "" && version.Compare(have, limit.from) < 0 {
			p.report(at, "the easyblock %s supports no version below %s, and this is %s; use a later one", block.Name, limit.from, have)
			return
		}
		if limit.until != "" && version.Compare(have, limit.until) >= 0 {
			p.report(at, "the easyblock %s supports only versions below %s, and this is %s; set easyblock = '%s'",
				block.Name, limit.until, have, limit.instead)
			return
		}
	}
}

func checkSoftwareOptions(p *pass, block *facts.Easyblock) {
	for _, row := range neededOptions {
		if block.Is(row.class) && p.effective(row.option).Truth() && !p.effective(row.needs).Truth() {
			p.report(p.paramSpan(row.option, row.needs, "name"), "%s is on and needs %s; set that too, or switch %[1]s off", row.option, row.needs)
		}
	}
	switch {
	case block.Is("EB_LLVM") && p.file.Param("minimal").Truth():
		for option := range strings.FieldsSeq(llvmExtras) {
			if p.effective(option).Truth() {
				p.report(p.paramSpan(option, "minimal"), "a minimal build cannot have %s on; set it to False", option)
			}
		}
	case block.Is("EB_AOCC"):
		if !listed(knownAOCCVersions, p.file.Version()) && !p.file.Param("clangversion").Truth() {
			p.report(p.paramSpan("version"), "the easyblock does not know the Clang that AOCC %s is based on; set clangversion", p.file.Version())
		}
	case block.Is("EB_FlexiBLAS"):
		for _, backend := range p.file.Param("backends").Items() {
			if !p.canAffordMore() {
				break
			}
			if _, ok := p.file.Dependency(backend.Text()); !ok && backend.Text() != "imkl" {
				p.report(backend.Site(), "the backend %s is no dependency; add it to the dependencies", abridged(backend))
			}
		}
	case block.Is("EB_OpenSSL_wrapper"):
		if minimum := p.file.Param("minimum_openssl_version"); minimum.Text() != "" && !strings.HasPrefix(minimum.Text(), p.file.Version()) {
			p.report(minimum.Site(), "minimum_openssl_version is %s, but must start with the wrapper's version %s", abridged(minimum), p.file.Version())
		}
	case block.Is("EB_torchvision"):
		if _, ok := p.file.Dependency("PyTorch"); !ok {
			p.report(p.paramSpan("dependencies", "name"), "the easyblock %s needs PyTorch as a direct dependency; add it", block.Name)
		}
	}
}
