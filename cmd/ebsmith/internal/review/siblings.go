package review

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/merge"
)

// findLeftOut names, for each edited easyconfig, the builds of its version that the pull request does not touch and that lack
// a part of the edit. Each is named once. Comments and layout do not count.
func (a *analysis) findLeftOut() {
	named := map[string]bool{}
	for _, change := range a.Changes {
		named[change.Path] = true
	}
	for i, f := range a.Files {
		if f.Status != Changed || len(f.Comparisons) == 0 || f.document.Err != nil || f.Comparisons[0].Old.Err != nil {
			continue
		}
		change := merge.Change{Old: f.Comparisons[0].Old.File, New: f.document.File}
		if change.Old.Spec() != change.New.Spec() {
			continue
		}
		for _, entry := range a.after.Entries(change.New.Name()) {
			if named[entry.Path()] || !a.merged.Has(entry.Path()) || entry.Summary().Spec.Version != change.New.Spec().Version {
				continue
			}
			if build, err := entry.Peek(); err == nil && lacks(change.Onto(build), build.Toolchain() == change.New.Toolchain()) {
				a.Files[i].LeftOut, named[entry.Path()] = append(a.Files[i].LeftOut, entry.Path()), true
			}
		}
	}
}

// lacks reports whether a merge found something to do. Another generation has its own versions of dependencies.
func lacks(result merge.Result, sameToolchain bool) bool {
	return len(result.Carried) > 0 || slices.ContainsFunc(result.Conflicts, func(c merge.Conflict) bool {
		return c.Kind != merge.Missing && (sameToolchain || !c.IsOfDependency())
	})
}
