package lint

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func invalidValueRule() Rule {
	return Rule{
		ID: "invalid-value", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "A value that is not among those that EasyBuild accepts. " +
			"That is an unknown toolchain option, build step or licence, lists of unequal length for an iterated build, " +
			"a hidden dependency that is no dependency, or a `deprecated` that gives no reason as a string.",
		Why:   "EasyBuild cannot load the file.",
		Fix:   "Renames the step `source` to `extract`, its name since EasyBuild 5.",
		Bad:   Example{Text: "skipsteps = ['source']\n"},
		Good:  Example{Text: "skipsteps = ['extract']\n"},
		needs: needsValues, check: checkChoices,
	}
}

func checkChoices(p *pass) {
	checkToolchainOptions(p)
	for _, step := range p.file.Param("skipsteps").Items() {
		p.checkStep("skipsteps", step)
	}
	if stop := p.file.Param("stop"); stop.Truth() {
		p.checkStep("stop", stop)
	}
	if license := p.file.Param("software_license"); license.Exists() && license.Kind() != easyconfig.None {
		p.checkChoice(license, "licence", p.facts().Licenses())
	}
	if headers := p.file.Param("module_search_path_headers"); headers.Truth() {
		p.checkChoice(headers, "search path for headers", []string{"cpath", "include_paths"})
	}
	if mark := p.file.Param("deprecated"); mark.Truth() && mark.Kind() != easyconfig.String {
		p.report(mark.Site(), "deprecated is %s, but must be a string that gives the reason", abridged(mark))
	}
	checkIterations(p)
	checkMultiDeps(p)
	checkHiddenDependencies(p)
}

func (p *pass) checkChoice(v easyconfig.Value, what string, choices []string) {
	if !slices.Contains(choices, v.Text()) {
		p.report(v.Site(), "unknown %s %s%s", what, abridged(v), p.choiceAdvice(v.Text(), choices))
	}
}

func (p *pass) checkStep(param string, step easyconfig.Value) {
	if step.Text() != "source" {
		p.checkChoice(step, "step", p.facts().Steps())
		return
	}
	finding := p.report(step.Site(), "the step 'source' has been renamed; write 'extract'")
	p.offer(finding, "write 'extract'", func() ([]text.Edit, error) { return p.file.Replace(step, p.file.Quote("extract")) }).changing(param)
}

func checkToolchainOptions(p *pass) {
	toolchain, known := p.facts().Toolchain(p.file.Toolchain().Name)
	for key := range p.file.Param("toolchainopts").Entries() {
		if known && !toolchain.HasOption(key.Text()) {
			finding := p.report(key.Site(), "the toolchain %s has no option %s%s", toolchain.Name, abridged(key), p.choiceAdvice(key.Text(), toolchain.Options()))
			p.unlessNew(finding, key.Text(), toolchain.Options())
		}
	}
}

// checkIterations compares the lists that make EasyBuild build several times. A list of one serves every round.
func checkIterations(p *pass) {
	first, rounds := "", 0
	for _, name := range [...]string{"builddependencies", "preconfigopts", "configopts", "prebuildopts", "buildopts", "preinstallopts", "installopts"} {
		list := p.file.Param(name)
		count := list.Len()
		if name == "builddependencies" {
			name, count = p.dependencyRounds()
		} else if list.Kind() == easyconfig.None {
			p.report(list.Site(), "%s cannot be None; remove it, or write ''", name)
		}
		switch {
		case count < 2:
		case rounds == 0:
			first, rounds = name, count
		case count != rounds:
			p.report(p.paramSpan(name), "%s lists %d builds, but %s lists %d; give them the same length, or make one a single string",
				name, count, first, rounds)
		}
	}
}

// dependencyRounds returns how many builds the dependencies ask for, and which parameter does.
func (p *pass) dependencyRounds() (param string, rounds int) {
	for _, versions := range p.file.Param("multi_deps").Entries() {
		return "multi_deps", versions.Len()
	}
	if list := p.file.Param("builddependencies"); list.Index(0).Index(0).IsSequence() {
		return "builddependencies", list.Len()
	}
	return "", 0
}

func checkMultiDeps(p *pass) {
	multi := p.file.Param("multi_deps")
	if multi.Len() == 0 {
		return
	}
	_, rounds := p.dependencyRounds()
	for software, versions := range multi.Entries() {
		if versions.Len() != rounds {
			p.report(versions.Site(), "multi_deps lists %d versions of %s, but %d of the first; give each the same number",
				versions.Len(), software.Text(), rounds)
		}
	}
	if p.file.Param("builddependencies").Index(0).Kind() == easyconfig.List {
		p.report(p.paramSpan("multi_deps"), "multi_deps cannot be combined with builddependencies that are lists; keep one of the two")
	}
}

func checkHiddenDependencies(p *pass) {
	if p.file.Param("hiddendependencies").Len() == 0 {
		return
	}
	module := func(dep easyconfig.Dependency) easyconfig.Spec {
		if dep.Toolchain == p.file.Toolchain() {
			dep.Toolchain = easyconfig.Toolchain{}
		}
		return dep.Spec
	}
	visible := map[easyconfig.Spec]bool{}
	for _, dep := range p.file.Dependencies() {
		if dep.Role != easyconfig.Hidden {
			visible[module(dep)] = true
		}
	}
	for _, dep := range p.file.Dependencies() {
		if dep.Role == easyconfig.Hidden && !visible[module(dep)] {
			p.report(dep.Entry.Site(), "%s is hidden, but is no dependency; list it in dependencies or builddependencies too", dep.Spec)
		}
	}
}
