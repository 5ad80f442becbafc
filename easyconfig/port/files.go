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
	p := planInputs(solver, inputs, recursive)
	if p.err != nil {
		return nil, p.err
	}
	made := map[string]bool{}
	for _, item := range p.items {
		if item.Result != nil {
			made[item.Result.File.FileName()] = true
		} else if item.Existing != nil {
			made[item.Existing.FileName()] = true
		}
	}
	// In a cycle, what one file missed is made after it.
	plan := &Plan{Items: p.items, Tree: p.tree(), Missing: slices.DeleteFunc(p.lacking(), func(name string) bool { return made[name] })}
	if !recursive && len(plan.Missing) > 0 {
		// What the missing ones need in turn shows only by trying to port them.
		if p = planInputs(solver, inputs, true); p.err != nil {
			return nil, p.err
		}
		plan.Missing = p.lacking()
	}
	return plan, nil
}

func planInputs(solver *solve.Solver, inputs []Input, portsMissing bool) *planner {
	p := newPlanner(solver, portsMissing)
	for i, input := range inputs {
		p.inputs[input.Base.Name()] = append(p.inputs[input.Base.Name()], &inputs[i])
	}
	for i := range inputs {
		p.ensureInputs(&inputs[i])
	}
	return p
}

// ensureInputs passes over one that is under way: in a cycle, some file has to go first.
func (p *planner) ensureInputs(inputs ...*Input) {
	for _, input := range inputs {
		p.ensure(step{job{input: input}, input.Base}, func() *Item {
			file := p.serving(input)
			if file == nil {
				return p.update(input.Base, input.Request)
			}
			item := &Item{Name: input.Base.Name(), State: Present, Path: file.Path(), Base: input.Base.Path(), Existing: file}
			p.items = append(p.items, item)
			return item
		})
	}
}

// serving returns the newest easyconfig that the target has of an input's software and variant, unless it is older than the input.
func (p *planner) serving(input *Input) (newest *easyconfig.File) {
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
