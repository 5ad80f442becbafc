package bump

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// StillOpen returns the open points of an update that hold for its result as it is now, whoever has edited it since.
func StillOpen(solver *solve.Solver, base, file *easyconfig.File) remark.List {
	start := func(from *easyconfig.File) *update {
		u := resume(solver, base, file, Request{Version: file.Version()})
		u.File = from
		return u
	}
	// A person's own edits also change the form of values, so only what the update does to the base counts.
	fresh, edited, u := start(base), start(file), start(file)
	if fresh.prepare() == nil {
		if file.Param("version").Site().Of(file.Source()) == fresh.File.Param("version").Site().Of(fresh.File.Source()) {
			u.Remarks.Add(fresh.Remarks...)
		}
		if inTurn(fresh.verify, edited.verify) == nil {
			u.Remarks.Add(slices.DeleteFunc(edited.Remarks, func(r remark.Remark) bool { return !slices.Contains(fresh.Remarks, r) })...)
		}
	}
	for _, old := range base.Dependencies() {
		dep, kept := file.Dependency(old.Name)
		if !kept {
			u.gone[old.Name] = ""
		} else if !slices.ContainsFunc(file.Dependencies(), func(same easyconfig.Dependency) bool { return same.Spec == old.Spec }) {
			u.checkMajor(old.Name, old.Version, dep.Version)
		}
	}
	_ = inTurn(u.followVariables, u.pointOutLeftovers) // without heirs they edit nothing, and so cannot fail
	return u.Remarks.OpenPoints()
}
