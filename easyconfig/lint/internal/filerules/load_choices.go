package filerules

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// InvalidValueRule is about values from a fixed choice.
func InvalidValueRule() lint.Rule {
	return lint.Rule{
		ID: "invalid-value", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A value that is not among those that EasyBuild accepts. " +
			"That is an unknown toolchain option, build step or licence, lists of unequal length for an iterated build, " +
			"a hidden dependency that is no dependency, or a `deprecated` that gives no reason as a string.",
		Why:   "EasyBuild cannot load the file.",
		Fix:   "Renames the step `source` to `extract`, its name since EasyBuild 5.",
		Bad:   lint.Example{Text: "skipsteps = ['source']\n"},
		Good:  lint.Example{Text: "skipsteps = ['extract']\n"},
		Needs: lint.NeedsEvaluation, Check: checkChoices,
	}
}

func checkChoices(p *lint.Pass) {
	checkToolchainOptions(p)
	for _, step := range p.File.Param("skipsteps").Items() {
		checkStep(p, "skipsteps", step)
	}
	if stop := p.File.Param("stop"); stop.Truth() {
		checkStep(p, "stop", stop)
	}
	if license := p.File.Param("software_license"); license.Exists() && license.Kind() != easyconfig.None {
		checkChoice(p, license, "licence", p.Facts().Licenses())
	}
	if headers := p.File.Param("module_search_path_headers"); headers.Truth() {
		checkChoice(p, headers, "search path for headers", []string{"cpath", "include_paths"})
	}
	if mark := p.File.Param("deprecated"); mark.Truth() && mark.Kind() != easyconfig.String {
		p.Report(mark.Site(), "deprecated is %s, but must be a string that gives the reason", inspect.Abridged(mark))
	}
	checkIterations(p)
	checkMultiDeps(p)
	checkHiddenDependencies(p)
}

func checkChoice(p *lint.Pass, v easyconfig.Value, what string, choices []string) {
	if !slices.Contains(choices, v.Text()) {
		p.Report(v.Site(), "unknown %s %s%s", what, inspect.Abridged(v), inspect.ChoiceAdvice(p, v.Text(), choices))
	}
}

func checkStep(p *lint.Pass, param string, step easyconfig.Value) {
	if step.Text() != "source" {
		checkChoice(p, step, "step", p.Facts().Steps())
		return
	}
	finding := p.Report(step.Site(), "the step 'source' has been renamed; write 'extract'")
	p.Offer(finding, "write 'extract'", func() ([]text.Edit, error) { return p.File.Replace(step, p.File.Quote("extract")) }).Changing(param)
}

func checkToolchainOptions(p *lint.Pass) {
	toolchain, known := p.Facts().Toolchain(p.File.Toolchain().Name)
	for key := range p.File.Param("toolchainopts").Entries() {
		if known && !toolchain.HasOption(key.Text()) {
			finding := p.Report(key.Site(), "the toolchain %s has no option %s%s", toolchain.Name, inspect.Abridged(key), inspect.ChoiceAdvice(p, key.Text(), toolchain.Options()))
			inspect.UnlessNew(p, finding, key.Text(), toolchain.Options())
		}
	}
}

// checkIterations compares the lists that make EasyBuild build several times. A list of one serves every round.
func checkIterations(p *lint.Pass) {
	first, rounds := "", 0
	for _, name := range [...]string{"builddependencies", "preconfigopts", "configopts", "prebuildopts", "buildopts", "preinstallopts", "installopts"} {
		list := p.File.Param(name)
		count := list.Len()
		if name == "builddependencies" {
			name, count = dependencyRounds(p)
		} else if list.Kind() == easyconfig.None {
			p.Report(list.Site(), "%s cannot be None; remove it, or write ''", name)
		}
		switch {
		case count < 2:
		case rounds == 0:
			first, rounds = name, count
		case count != rounds:
			p.Report(inspect.ParamSpan(p, name), "%s lists %d builds, but %s lists %d; give them the same length, or make one a single string",
				name, count, first, rounds)
		}
	}
}

// dependencyRounds returns how many builds the dependencies ask for, and which parameter does.
func dependencyRounds(p *lint.Pass) (param string, rounds int) {
	for _, versions := range p.File.Param("multi_deps").Entries() {
		return "multi_deps", versions.Len()
	}
	if list := p.File.Param("builddependencies"); list.Index(0).Index(0).IsSequence() {
		return "builddependencies", list.Len()
	}
	return "", 0
}

func checkMultiDeps(p *lint.Pass) {
	multi := p.File.Param("multi_deps")
	if multi.Len() == 0 {
		return
	}
	_, rounds := dependencyRounds(p)
	for software, versions := range multi.Entries() {
		if versions.Len() != rounds {
			p.Report(versions.Site(), "multi_deps lists %d versions of %s, but %d of the first; give each the same number",
				versions.Len(), software.Text(), rounds)
		}
	}
	if p.File.Param("builddependencies").Index(0).Kind() == easyconfig.List {
		p.Report(inspect.ParamSpan(p, "multi_deps"), "multi_deps cannot be combined with builddependencies that are lists; keep one of the two")
	}
}

func checkHiddenDependencies(p *lint.Pass) {
	if p.File.Param("hiddendependencies").Len() == 0 {
		return
	}
	module := func(dep easyconfig.Dependency) easyconfig.Spec {
		if dep.Toolchain == p.File.Toolchain() {
			dep.Toolchain = easyconfig.Toolchain{}
		}
		return dep.Spec
	}
	visible := map[easyconfig.Spec]bool{}
	for _, dep := range p.File.Dependencies() {
		if dep.Role != easyconfig.Hidden {
			visible[module(dep)] = true
		}
	}
	for _, dep := range p.File.Dependencies() {
		if dep.Role == easyconfig.Hidden && !visible[module(dep)] {
			p.Report(dep.Entry.Site(), "%s is hidden, but is no dependency; list it in dependencies or builddependencies too", dep.Spec)
		}
	}
}
