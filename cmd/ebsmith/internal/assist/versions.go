package assist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// versionsFor returns the builds of a software that a file could depend on: first the one that bump would take,
// then those for its toolchain and those for the system's, the newest first. A spec has a toolchain if the entry must name it.
func (b *Buffer) versionsFor(file *easyconfig.File, software string) (specs []easyconfig.Spec) {
	own := cmp.Or(file.Toolchain(), easyconfig.System())
	for _, toolchain := range slices.Compact([]easyconfig.Toolchain{own, easyconfig.System()}) {
		builds := b.Tree.Builds(software, toolchain)
		slices.SortStableFunc(builds, func(a, b *easyconfig.File) int { return version.Compare(b.Version(), a.Version()) })
		for _, build := range builds {
			spec := build.Spec()
			if toolchain == own {
				spec.Toolchain = easyconfig.Toolchain{}
			}
			if !slices.Contains(specs, spec) {
				specs = append(specs, spec)
			}
		}
	}
	if len(specs) < 2 {
		return specs
	}
	if at := slices.Index(specs, b.choiceOfBump(file, own, software)); at > 0 {
		specs = slices.Concat(specs[at:at+1], specs[:at], specs[at+1:])
	}
	return specs
}

// choiceOfBump leaves the other dependencies as they are.
func (b *Buffer) choiceOfBump(file *easyconfig.File, toolchain easyconfig.Toolchain, software string) easyconfig.Spec {
	const mostOthers = 100
	solver, _ := b.Solver() // its rules have been read for lint
	problem := solve.Problem{Self: file.Spec(), Wants: []solve.Want{{Spec: easyconfig.Spec{Name: software}}}}
	problem.Self.Toolchain = toolchain
	problem.Was = problem.Self
	for _, dep := range file.Dependencies() {
		if dep.Name != software && !dep.External && len(problem.Wants) < mostOthers {
			problem.Wants = append(problem.Wants, solve.Want{Spec: dep.Spec, Pin: dep.Version, Iteration: dep.Iteration})
		}
	}
	spec := solver.Solve(problem)[0].Spec
	if toolchain.IsSystem() {
		spec.Toolchain = easyconfig.Toolchain{}
	}
	return spec
}

// afterVersion returns the items that follow the version in a dependency's entry, each behind a comma.
func afterVersion(file *easyconfig.File, spec easyconfig.Spec) string {
	suffix := file.Quote(spec.Suffix)
	if spec.Suffix != "" && spec.Suffix == file.Suffix() {
		suffix = "versionsuffix"
	}
	switch {
	case spec.Toolchain.IsSystem():
		return ", " + suffix + ", SYSTEM"
	case spec.Suffix != "":
		return ", " + suffix
	}
	return ""
}

// describeVersion starts with the bare version, by which editors filter.
func describeVersion(spec easyconfig.Spec) string {
	label := strings.TrimSpace(spec.Version + " " + spec.Suffix)
	if spec.Toolchain.IsSystem() {
		label += " (SYSTEM)"
	}
	return label
}
