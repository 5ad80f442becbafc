package port

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// planner sees to each file once, after those that it needs. All recursion goes through [planner.ensure].
type planner struct {
	solver       *solve.Solver // its tree has the results so far
	portsMissing bool
	inputs       map[string][]*Input // by software

	done  map[job]*Item
	route []step // the jobs under way, outermost first

	items []*Item // of the inputs and their ports, in build order
	err   error   // the first request that could not be understood
}

func newPlanner(solver *solve.Solver, portsMissing bool) *planner {
	return &planner{solver: solver, portsMissing: portsMissing, inputs: map[string][]*Input{}, done: map[job]*Item{}}
}

// A job asks for one file, in one of three ways.
type job struct {
	// An input is to be updated.
	input *Input
	// A result lacks the file of this name.
	missing string
	// A migration needs what takes the place of a base, in the version that a present file asks for, if any.
	base    *graph.Node
	version string
}

// A step is a job with the file that it edits. A migration's has none, as it may find one to reuse.
type step struct {
	job
	start *easyconfig.File
}

// repeats tells a cycle. A missing file would be made from the tree's, so any version of its variant counts.
func (s step) repeats(earlier step) bool {
	a, b := s.start, earlier.start
	return s.job == earlier.job || s.missing != "" && b != nil &&
		a.Name() == b.Name() && a.Suffix() == b.Suffix() && a.Toolchain().IsSystem() == b.Toolchain().IsSystem()
}

// ensure returns the item of a job, and does the work unless an earlier call has yielded one.
// If the job is under way, it returns the cycle instead.
func (p *planner) ensure(s step, work func() *Item) (item *Item, cycle []step) {
	if item := p.done[s.job]; item != nil || p.err != nil {
		return item, nil
	}
	if at := slices.IndexFunc(p.route, s.repeats); at >= 0 {
		return nil, append(slices.Clone(p.route[at:]), s)
	}
	p.route = append(p.route, s)
	item = work()
	p.route, p.done[s.job] = p.route[:len(p.route)-1], item
	return item, nil
}

func describe(cycle []step) string {
	var names []string
	for _, s := range cycle {
		names = append(names, s.start.Name())
	}
	return strings.Join(names, " -> ")
}

func (p *planner) tree() *tree.Tree { return p.solver.Tree() }

// offer makes a file available to those after it.
func (p *planner) offer(file *easyconfig.File) { p.solver = p.solver.In(p.tree().With(file)) }

// update makes one file, after the inputs that it depends on and the ports that it needs. It is nil after an error.
func (p *planner) update(base *easyconfig.File, request bump.Request) *Item {
	for _, dep := range base.Dependencies() {
		p.ensureInputs(p.inputs[dep.Name]...)
	}
	for _, dep := range request.Deps {
		p.ensureInputs(p.inputs[dep.Name]...)
	}
	result := p.bump(base, request)
	if result != nil && p.portsMissing && len(result.Missing()) > 0 {
		cycles := p.portMissing(result, request)
		if result = p.bump(base, request); result != nil {
			result.Remarks.Add(cycles...)
		}
	}
	if result == nil {
		return nil
	}
	item := &Item{Name: base.Name(), State: Ready, Base: base.Path(), Result: result}
	p.items = append(p.items, item)
	switch file := result.File; {
	case file == nil:
		item.State, item.Result, item.remarks = Blocked, nil, result.Remarks
	// As an overlay, a file that stays as it is would be preferred for having been made in this run.
	case file.Source() != base.Source() || p.tree().Find(file.Spec()) == nil:
		p.offer(file)
	}
	return item
}

// bump returns nil after an error.
func (p *planner) bump(base *easyconfig.File, request bump.Request) (result *bump.Result) {
	if p.err == nil {
		result, p.err = bump.File(p.solver, base, request)
	}
	return result
}

// try returns the items of an input's ports, and last its own. It leaves the plan as it was.
func (p *planner) try(input *Input) ([]*Item, error) {
	solver, done := p.solver, p.done
	p.done = map[job]*Item{}
	p.ensureInputs(input)
	items, err := p.items, p.err
	p.solver, p.done, p.items, p.err = solver, done, nil, nil
	return items, err
}
