package bump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// setDependencies solves the file for its own CPU family, and then for the others, which reaches the branches not taken.
func (u *update) setDependencies() error {
	own := u.File.Options().Arch
	arches := []string{own}
	if src := u.File.Source(); strings.Contains(src, "ARCH") || strings.Contains(src, "arch=") {
		others := facts.Arches()
		arches = append(arches, slices.DeleteFunc(others, func(arch string) bool { return arch == own })...)
	}
	for i, arch := range arches {
		base, baseErr := u.Base.ForArch(arch)
		file, err := u.File.ForArch(arch)
		if baseErr != nil || err != nil {
			continue // a file may refuse a CPU that it does not know
		}
		u.File = file
		u.settled = u.settledFor(arches[:i])
		if slices.Contains(u.settled, false) && !u.leavesDependencies(base) {
			if err := u.solve(); err != nil {
				return err
			}
		}
	}
	var err error
	u.File, err = u.File.ForArch(own)
	return err
}

// settledFor tells for each dependency whether the same text has been solved for one of these CPU families.
// It must then stay, even where the tree has its build for that family alone.
func (u *update) settledFor(arches []string) []bool {
	place := func(dep easyconfig.Dependency) [2]text.Span {
		return [2]text.Span{dep.Entry.Span(), dep.VersionValue.Span()}
	}
	solved := map[[2]text.Span]bool{}
	for _, arch := range arches {
		file, _ := u.File.ForArch(arch) // after an error it has no dependencies
		for _, dep := range file.Dependencies() {
			solved[place(dep)] = true
		}
	}
	var settled []bool
	for _, dep := range u.dependencies() {
		settled = append(settled, solved[place(dep)])
	}
	return settled
}

// leavesDependencies reports whether nothing that the dependencies rest on changes, so that no tree is needed.
func (u *update) leavesDependencies(base *easyconfig.File) bool {
	sameSpec := func(a, b easyconfig.Dependency) bool { return a.Spec == b.Spec }
	mayMove := func(dep easyconfig.Dependency) bool {
		return cmp.Or(u.request.VersionOf(dep.Name), u.pinOf(dep), dep.Version) != dep.Version || u.toolchainFor(dep) != dep.Toolchain ||
			u.request.Replace[dep.Name] != "" || u.request.Bounds[dep.Name].Excludes(dep.Version) ||
			!u.leavesAlone(dep) && (u.solver.Prefer[dep.Name] != "" || u.isMadeInThisRun(dep))
	}
	deps := u.File.Dependencies()
	return u.target == base.Toolchain() && slices.EqualFunc(base.Dependencies(), deps, sameSpec) && !slices.ContainsFunc(deps, mayMove)
}

// isMadeInThisRun reports whether another result could serve as a dependency.
func (u *update) isMadeInThisRun(dep easyconfig.Dependency) bool {
	return slices.ContainsFunc(u.tree.Entries(dep.Name), (*tree.Entry).IsOverlay) &&
		slices.ContainsFunc(u.tree.Builds(dep.Name, cmp.Or(dep.Toolchain, u.target)), func(build *easyconfig.File) bool {
			entry := u.tree.Find(build.Spec())
			return entry != nil && entry.IsOverlay() && solve.SameVariant(build.Suffix(), dep.Suffix)
		})
}
