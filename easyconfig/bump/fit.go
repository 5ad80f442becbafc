package bump

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// Fit chooses anew the dependencies that a file has taken from a donor of another toolchain, and leaves those of its base as they are.
// The result has the file's path. As with [File], it has no file if the choices cannot be written.
func Fit(solver *solve.Solver, base, donor, file *easyconfig.File) *Result {
	return startFit(solver, donor, file, nil).fit(base)
}

// Carry is Fit for a donor of an earlier generation, so pins hold and the external modules that came from it move too.
func Carry(solver *solve.Solver, base, donor, file *easyconfig.File, pins map[string]string) *Result {
	u := startFit(solver, donor, file, pins)
	if err := u.setExternalModules(); err != nil {
		return refusal(base, err)
	}
	return u.fit(base)
}

func startFit(solver *solve.Solver, donor, file *easyconfig.File, pins map[string]string) *update {
	return resume(solver, donor, file, Request{Toolchain: file.Toolchain().String(), Pins: pins})
}

func refusal(base *easyconfig.File, err error) *Result {
	refused := &Result{Base: base}
	refused.Remarks.Open(remark.Refused, "%v", err)
	return refused
}

func (u *update) fit(base *easyconfig.File) *Result {
	own := u.File.Options().Arch
	arches := append([]string{own}, slices.DeleteFunc(facts.Arches(), func(arch string) bool { return arch == own })...)
	for i, arch := range arches {
		before, baseErr := base.ForArch(arch)
		variant, err := u.File.ForArch(arch)
		if baseErr != nil || err != nil {
			continue // a file may refuse a CPU that it does not know
		}
		u.File = variant
		u.settled = u.settledFor(arches[:i])
		for j, dep := range u.dependencies() {
			u.settled[j] = u.settled[j] || slices.ContainsFunc(before.Dependencies(), func(old easyconfig.Dependency) bool {
				// A toolchain that the donor has named for it is of the donor's generation.
				isAsNamed := old.Toolchain == dep.Toolchain || dep.Toolchain.IsZero() || dep.Toolchain.IsSystem()
				return old.Name == dep.Name && (old.Role == dep.Role && isAsNamed && !u.isLostByMove(old, dep) || old.Spec == dep.Spec)
			})
		}
		if !slices.Contains(u.settled, false) {
			continue
		}
		if err := u.solve(); err != nil {
			return refusal(base, err)
		}
	}
	u.Base = base
	u.File, _ = u.File.ForArch(own) // the edits changed only versions and suffixes
	u.Remarks = slices.DeleteFunc(u.Remarks, func(said remark.Remark) bool { return said.Kind == remark.Downgrade })
	return u.Result
}

// isLostByMove reports whether a dependency has gone to another toolchain, which lacks the version that it had.
func (u *update) isLostByMove(old, now easyconfig.Dependency) bool {
	return old.Toolchain != now.Toolchain && u.tree.Resolve(u.target, old.Spec) != nil && u.tree.Resolve(u.target, now.Spec) == nil
}
