package port

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// results is a tree with the files that a plan has made so far, and the solver for it.
type results struct{ solver *solve.Solver }

func (r *results) tree() *tree.Tree { return r.solver.Tree() }

// offer makes a file available to those after it.
func (r *results) offer(file *easyconfig.File) { r.solver = r.solver.In(r.tree().With(file)) }

// planner updates inputs, each after the inputs that it depends on and the ports that it needs.
type planner struct {
	results
	recursive bool
	items     []*Item
	lacking   []string // the file names of the ports and of what is still missing, in build order

	pending map[string][]Input // by software
	route   []*easyconfig.File // the bases being worked on, outermost first
	updated map[string]bool    // the software of the items
	// By file name: the results, the ports that have been tried, and what a result lacks.
	made, tried, missed map[string]bool
}

func planInputs(solver *solve.Solver, inputs []Input, recursive bool) (*planner, error) {
	p := &planner{
		results: results{solver}, recursive: recursive, pending: map[string][]Input{},
		updated: map[string]bool{}, made: map[string]bool{}, tried: map[string]bool{}, missed: map[string]bool{},
	}
	for _, input := range inputs {
		p.pending[input.Base.Name()] = append(p.pending[input.Base.Name()], input)
	}
	for _, input := range inputs {
		if next := p.pending[input.Base.Name()]; len(next) > 0 && next[0].Base == input.Base {
			if err := p.planNext(input.Base.Name()); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// planNext takes the first pending input of a software.
func (p *planner) planNext(software string) (err error) {
	input := p.pending[software][0]
	p.pending[software] = p.pending[software][1:]
	if file := p.serving(input); file != nil {
		p.items = append(p.items, &Item{Name: software, State: Present, Path: file.Path(), Base: input.Base.Path(), Existing: file})
		p.updated[software], p.made[file.FileName()] = true, true
		return nil
	}
	_, err = p.update(input.Base, input.Request)
	return err
}

// update makes one file, after all that must go before it.
func (p *planner) update(base *easyconfig.File, request bump.Request) (*bump.Result, error) {
	p.route = append(p.route, base)
	defer func() { p.route = p.route[:len(p.route)-1] }()
	var needs []string
	for _, dep := range base.Dependencies() {
		needs = append(needs, dep.Name)
	}
	for _, dep := range request.Deps {
		needs = append(needs, dep.Name)
	}
	for _, software := range needs {
		for len(p.pending[software]) > 0 {
			if err := p.planNext(software); err != nil {
				return nil, err
			}
		}
	}
	result, err := bump.File(p.solver, base, request)
	var cycles remark.List
	if err == nil && p.recursive && len(result.Missing()) > 0 {
		if cycles, err = p.portMissing(result, request); err == nil {
			result, err = bump.File(p.solver, base, request)
		}
	}
	if err != nil {
		return nil, err
	}
	result.Remarks.Add(cycles...)
	p.add(result)
	return result, nil
}

func (p *planner) add(result *bump.Result) {
	base, file := result.Base, result.File
	item := &Item{Name: base.Name(), State: Ready, Base: base.Path(), Result: result}
	p.items, p.updated[item.Name] = append(p.items, item), true
	if file == nil {
		item.State, item.Result, item.remarks = Blocked, nil, result.Remarks
		return
	}
	p.made[file.FileName()] = true
	// As an overlay, a file that stays as it is would be preferred for having been made in this run.
	if file.Source() != base.Source() || p.tree().Find(file.Spec()) == nil {
		p.offer(file)
	}
	for _, pick := range result.Missing() {
		if name := p.specOf(pick, result).FileName(); !p.missed[name] {
			p.missed[name], p.lacking = true, append(p.lacking, name)
		}
	}
}

// specOf gives a missing dependency the toolchain at which it is to be built.
func (p *planner) specOf(pick solve.Pick, user *bump.Result) easyconfig.Spec {
	spec := pick.Spec
	spec.Toolchain = cmp.Or(spec.Toolchain, user.File.Toolchain())
	if pick.Toolchain.IsZero() && pick.Start != nil {
		start, _ := pick.Start.Load() // the solver has read it
		spec.Toolchain = bump.Counterpart(p.tree(), start.Toolchain(), spec.Toolchain)
	}
	return spec
}

// portMissing makes what a result lacks, and returns the cycles that it meets.
func (p *planner) portMissing(user *bump.Result, request bump.Request) (cycles remark.List, err error) {
	for _, pick := range user.Missing() {
		spec := p.specOf(pick, user)
		if pick.Start == nil || p.tree().Resolve(user.File.Toolchain(), pick.Spec) != nil {
			continue
		}
		start, _ := pick.Start.Load()
		sameBuild := func(f *easyconfig.File) bool {
			return f.Name() == start.Name() && f.Suffix() == start.Suffix() && f.Toolchain().IsSystem() == start.Toolchain().IsSystem()
		}
		if at := slices.IndexFunc(p.route, sameBuild); at >= 0 {
			cycles.Open(remark.Dependency, "a cycle of dependencies: %s -> %s", names(p.route[at:]), start.Name())
			continue
		}
		// A toolchain's own parts name the toolchain that is being made, so there is none to port them to yet.
		noToolchain := !spec.Toolchain.IsSystem() && !p.tree().HasToolchain(spec.Toolchain)
		if noToolchain || p.tried[spec.FileName()] || p.isProvidedByNow(pick, user, request) {
			continue
		}
		p.tried[spec.FileName()] = true
		result, err := p.update(start, portRequest(spec, user, request))
		if err != nil {
			return nil, err
		}
		if result.File != nil {
			result.Remarks.Note(remark.Dependency, "ported because %s needs it", user.File.Name())
			p.lacking = append(p.lacking, result.File.FileName())
		}
	}
	return cycles, nil
}

// isProvidedByNow reports whether the port of an earlier dependency has brought this software along, in whatever version.
func (p *planner) isProvidedByNow(pick solve.Pick, user *bump.Result, request bump.Request) bool {
	if !p.updated[pick.Name] {
		return false
	}
	again, err := bump.File(p.solver, user.Base, request)
	return err == nil && !slices.ContainsFunc(again.Missing(), func(still solve.Pick) bool { return still.Name == pick.Name })
}

// portRequest asks for a missing build. It gets the pins of its user, and the versions that its suffix names.
func portRequest(spec easyconfig.Spec, user *bump.Result, request bump.Request) bump.Request {
	pins := map[string]string{}
	maps.Copy(pins, request.Pins)
	for _, pick := range user.Picks {
		if request.VersionOf(pick.Name) != "" || strings.Contains(spec.Suffix, "-"+pick.Name+"-") {
			pins[pick.Name] = pick.Version
		}
	}
	return bump.Request{Toolchain: spec.Toolchain.String(), Version: spec.Version, Pins: pins, Replace: request.Replace}
}

func names(files []*easyconfig.File) string {
	var list []string
	for _, f := range files {
		list = append(list, f.Name())
	}
	return strings.Join(list, " -> ")
}
