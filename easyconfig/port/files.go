package port

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Input is one of several files, with what is to change in it.
type Input struct {
	Base    *easyconfig.File
	Request bump.Request
	// Reuse takes an easyconfig that the tree has for the target, in place of making one.
	Reuse bool
}

// Files updates several files so that each sees the others' results. If recursive, it also ports each missing
// dependency, at its own level of the toolchain. An item is blocked if its update was refused.
func Files(solver *solve.Solver, inputs []Input, recursive bool) (*Plan, error) {
	p, err := planInputs(solver, inputs, recursive)
	if err != nil {
		return nil, err
	}
	// In a cycle, what one file missed is made after it.
	plan := &Plan{Items: p.items, Tree: p.tree(), Missing: slices.DeleteFunc(p.lacking, func(name string) bool { return p.made[name] })}
	if !recursive && len(plan.Missing) > 0 {
		// What the missing ones need in turn shows only by trying to port them.
		if p, err = planInputs(solver, inputs, true); err != nil {
			return nil, err
		}
		plan.Missing = p.lacking
	}
	return plan, nil
}

// serving returns the newest easyconfig that the target has of an input's software and variant, unless it is older than the input.
func (p *planner) serving(input Input) (newest *easyconfig.File) {
	target, err := bump.Target(p.tree(), input.Base.Toolchain(), input.Request.Toolchain)
	if !input.Reuse || err != nil {
		return nil
	}
	breaksPin := func(dep easyconfig.Dependency) bool {
		asked := cmp.Or(input.Request.VersionOf(dep.Name), input.Request.Pins[dep.Name], dep.Version)
		return asked != dep.Version && p.solver.SameProject(dep.Name, dep.Version, asked) ||
			slices.Contains(input.Request.Drop, dep.Name) || input.Request.Replace[dep.Name] != ""
	}
	for _, file := range p.tree().Builds(input.Base.Name(), target) {
		isAlike := solve.SameVariant(file.Suffix(), input.Base.Suffix()) && p.solver.SameProject(file.Name(), file.Version(), input.Base.Version())
		if !isAlike || slices.ContainsFunc(file.Dependencies(), breaksPin) || cmp.Or(input.Request.Version, file.Version()) != file.Version() {
			continue
		}
		if input.Request.Version != "" {
			return file
		}
		if file.Spec().Version == input.Base.Spec().Version && (file.Suffix() == input.Base.Suffix() || target != input.Base.Toolchain()) {
			return file
		}
		if version.Compare(file.Version(), cmp.Or(newest, input.Base).Version()) > 0 {
			newest = file
		}
	}
	return newest
}
