package bump

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Item is one of several files, with what is to change in it.
type Item struct {
	Base    *easyconfig.File
	Request Request
	// Reuse takes an easyconfig that the tree has for the target, in place of making one.
	Reuse bool
}

// Plan is what several items come to.
type Plan struct {
	// Results are in build order.
	Results []*Result
	// Missing names the easyconfigs that the results need, directly or not, and that nothing provides. It is in build order.
	Missing []string
}

// Files updates several files so that each sees the others' results. If recursive, it also ports each missing
// dependency, at its own level of the toolchain.
func Files(solver *solve.Solver, items []Item, recursive bool) (Plan, error) {
	p := &planner{solver: *solver, items: items, recursive: recursive}
	err := p.run()
	// In a cycle, what one file missed is made after it.
	p.Missing = slices.DeleteFunc(p.Missing, func(name string) bool {
		return slices.ContainsFunc(p.Results, func(r *Result) bool { return r.File != nil && r.File.FileName() == name })
	})
	if err == nil && !recursive && len(p.Missing) > 0 {
		// What the missing ones need in turn shows only by trying to port them.
		trial := &planner{solver: *solver, items: items, recursive: true}
		err = trial.run()
		p.Missing = trial.lacking
	}
	return p.Plan, err
}

// Stack is [Files], after which the solver's tree has the results as overlays.
//
// Deprecated: Use Files, which leaves the solver as it is.
func Stack(solver *solve.Solver, items []Item, recursive bool) (Plan, error) {
	plan, err := Files(solver, items, recursive)
	for _, result := range plan.Results {
		if result.File != nil && !result.Reused {
			solver.Tree = solver.Tree.With(result.File)
		}
	}
	return plan, err
}

type planner struct {
	Plan
	solver    solve.Solver // a copy, whose tree grows by each result
	items     []Item
	recursive bool

	itemsOf map[string][]int // by software
	started []bool
	route   []*easyconfig.File // the bases being worked on, outermost first
	ported  map[string]bool    // the builds that have been tried
	lacking []string           // those ported and those still missing, in build order
}

func (p *planner) run() error {
	p.started, p.ported = make([]bool, len(p.items)), map[string]bool{}
	p.itemsOf = map[string][]int{}
	for i, item := range p.items {
		p.itemsOf[item.Base.Name()] = append(p.itemsOf[item.Base.Name()], i)
	}
	for i := range p.items {
		if err := p.planItem(i); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) planItem(i int) error {
	if p.started[i] {
		return nil
	}
	p.started[i] = true
	item := p.items[i]
	if existing := p.existing(item); existing != nil {
		p.Results = append(p.Results, &Result{Base: item.Base, File: existing, Reused: true})
		return nil
	}
	_, err := p.plan(item)
	return err
}

// existing returns the newest easyconfig that the target has of an item's software and variant, unless it is older than the item.
func (p *planner) existing(item Item) (newest *easyconfig.File) {
	target, err := Target(p.solver.Tree, item.Base.Toolchain(), item.Request.Toolchain)
	if !item.Reuse || err != nil {
		return nil
	}
	breaksPin := func(dep easyconfig.Dependency) bool {
		asked := cmp.Or(item.Request.versionOf(dep.Name), item.Request.Pins[dep.Name], dep.Version)
		return asked != dep.Version && p.solver.SameProject(dep.Name, dep.Version, asked) ||
			slices.Contains(item.Request.Drop, dep.Name) || item.Request.Replace[dep.Name] != ""
	}
	for _, file := range p.solver.Tree.Builds(item.Base.Name(), target) {
		isAlike := solve.SameVariant(file.Suffix(), item.Base.Suffix()) && p.solver.SameProject(file.Name(), file.Version(), item.Base.Version())
		if !isAlike || slices.ContainsFunc(file.Dependencies(), breaksPin) || cmp.Or(item.Request.Version, file.Version()) != file.Version() {
			continue
		}
		if item.Request.Version != "" {
			return file
		}
		if file.Spec().Version == item.Base.Spec().Version && (file.Suffix() == item.Base.Suffix() || target != item.Base.Toolchain()) {
			return file
		}
		if version.Compare(file.Version(), cmp.Or(newest, item.Base).Version()) > 0 {
			newest = file
		}
	}
	return newest
}

// plan updates one file, after the items that it depends on and the ports that it needs.
func (p *planner) plan(item Item) (*Result, error) {
	p.route = append(p.route, item.Base)
	defer func() { p.route = p.route[:len(p.route)-1] }()
	var needs []string
	for _, dep := range item.Base.Dependencies() {
		needs = append(needs, dep.Name)
	}
	for _, dep := range item.Request.Deps {
		needs = append(needs, dep.Name)
	}
	for _, name := range needs {
		for _, i := range p.itemsOf[name] {
			if err := p.planItem(i); err != nil {
				return nil, err
			}
		}
	}
	result, err := File(&p.solver, item.Base, item.Request)
	var cycles remark.List
	if err == nil && p.recursive && len(result.missing) > 0 {
		if cycles, err = p.portMissing(result, item.Request); err == nil {
			result, err = File(&p.solver, item.Base, item.Request)
		}
	}
	if err != nil {
		return nil, err
	}
	result.remark(cycles...)
	p.add(result)
	return result, nil
}

func (p *planner) add(result *Result) {
	p.Results = append(p.Results, result)
	if result.File == nil {
		return
	}
	// As an overlay, a file that stays as it is would be preferred for having been made in this run.
	if result.File.Source() != result.Base.Source() || p.solver.Tree.Find(result.File.Spec()) == nil {
		p.solver.Tree = p.solver.Tree.With(result.File)
	}
	for _, pick := range result.missing {
		if name := p.specOf(pick, result).FileName(); !slices.Contains(p.Missing, name) {
			p.Missing, p.lacking = append(p.Missing, name), append(p.lacking, name)
		}
	}
}

// specOf gives a missing dependency the toolchain at which it is to be built.
func (p *planner) specOf(pick solve.Pick, user *Result) easyconfig.Spec {
	spec := pick.Spec
	spec.Toolchain = cmp.Or(spec.Toolchain, user.File.Toolchain())
	if pick.Toolchain.IsZero() && pick.Start != nil {
		start, _ := pick.Start.Load() // the solver has read it
		spec.Toolchain = counterpart(p.solver.Tree, start.Toolchain(), spec.Toolchain)
	}
	return spec
}

// portMissing makes what a result lacks, and returns the cycles that it meets.
func (p *planner) portMissing(user *Result, request Request) (cycles remark.List, err error) {
	for _, pick := range user.missing {
		spec := p.specOf(pick, user)
		if pick.Start == nil || p.solver.Tree.Resolve(user.File.Toolchain(), pick.Spec) != nil {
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
		noToolchain := !spec.Toolchain.IsSystem() && !p.solver.Tree.HasToolchain(spec.Toolchain)
		if noToolchain || p.ported[spec.FileName()] || p.isProvidedByNow(pick, user, request) {
			continue
		}
		p.ported[spec.FileName()] = true
		result, err := p.plan(Item{Base: start, Request: portRequest(spec, user, request)})
		if err != nil {
			return nil, err
		}
		if result.File != nil {
			result.remark(remark.Remark{Kind: remark.Dependency, Text: "ported because " + user.File.Name() + " needs it"})
			p.lacking = append(p.lacking, result.File.FileName())
		}
	}
	return cycles, nil
}

// isProvidedByNow reports whether the port of an earlier dependency has brought this software along, in whatever version.
func (p *planner) isProvidedByNow(pick solve.Pick, user *Result, request Request) bool {
	if !slices.ContainsFunc(p.Results, func(r *Result) bool { return r.Base.Name() == pick.Name }) {
		return false
	}
	again, err := File(&p.solver, user.Base, request)
	return err == nil && !slices.ContainsFunc(again.missing, func(still solve.Pick) bool { return still.Name == pick.Name })
}

// portRequest asks for a missing build. It gets the pins of its user, and the versions that its suffix names.
func portRequest(spec easyconfig.Spec, user *Result, request Request) Request {
	pins := map[string]string{}
	maps.Copy(pins, request.Pins)
	for _, pick := range user.picks {
		if request.versionOf(pick.Name) != "" || strings.Contains(spec.Suffix, "-"+pick.Name+"-") {
			pins[pick.Name] = pick.Version
		}
	}
	return Request{Toolchain: spec.Toolchain.String(), Version: spec.Version, Pins: pins, Replace: request.Replace}
}

func names(files []*easyconfig.File) string {
	var list []string
	for _, f := range files {
		list = append(list, f.Name())
	}
	return strings.Join(list, " -> ")
}
