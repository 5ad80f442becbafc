package migrate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// porter makes one plan.
type porter struct {
	*setting
	ctx context.Context
	// solver is a copy, whose tree grows by each file that is made.
	solver solve.Solver

	// byBase holds nil while an item is in the making, which a cycle then meets.
	byBase        map[port]*Item
	byFileName    map[string]*Item
	blockers      map[string]*Blocker  // by subject
	unpinned      map[*graph.Node]bool // the bases whose version is left to an index
	depth         int                  // 1 while an input is ported, and more for what that needs
	wanted        []*Item              // those of the inputs, and the lower levels of new toolchains
	newToolchains []*graph.Node        // their bases
	items         []*Item              // all that are needed, once the plan is final
}

// A port is a base, and the version that a present file asks of it, if any.
type port struct {
	base    *graph.Node
	version string
}

func (s *setting) plan(ctx context.Context) *porter {
	p := &porter{
		setting: s, ctx: ctx, solver: *s.solver,
		byBase: map[port]*Item{}, byFileName: map[string]*Item{}, blockers: map[string]*Blocker{}, unpinned: map[*graph.Node]bool{},
	}
	tick := s.w.Progress.Of("planning").Counter(len(s.roots))
	for _, root := range s.roots {
		if ctx.Err() == nil {
			item := p.ensure(port{base: root})
			p.wanted = append(p.wanted, item)
			tick()
		}
	}
	p.completeHierarchies()
	p.checkPresent()
	return p
}

// ensure returns the item that takes a base's place, after those of all that the base needs. In a cycle it is nil.
func (p *porter) ensure(asked port) *Item {
	item, known := p.byBase[asked]
	if !known {
		p.byBase[asked] = nil
		p.depth++
		item = p.port(asked)
		p.depth--
		p.byBase[asked] = item
	}
	return item
}

func (p *porter) port(asked port) *Item {
	base := asked.base
	item := &Item{Name: cmp.Or(base.Spec().Name, base.FileName()), Base: base.Path(), base: base}
	switch {
	case base.Err() != nil:
		return p.block(item, base.Path(), p.w.Short(base.Err().Error()))
	case base.Generation() == p.To:
		return p.reuse(base, base)
	case base.DefinesToolchain() && p.core.IsZero() && !p.w.Parse.Facts.IsDeclared(item.Name):
		return p.block(item, coreName, "there is no generation "+p.To+"; to start one, give its compiler with --pin "+coreName+"=VERSION")
	case base.DefinesToolchain():
		return p.portToolchain(item)
	}
	target := p.targetOf(item)
	levels := p.levelsNear(target)
	if existing := p.existing(asked, levels); existing != nil {
		return p.reuse(base, existing)
	}
	if successor := p.successorOf(item.Name, levels); successor != nil && asked.version == "" {
		present := p.itemOf(successor)
		present.remarks.Note(remark.Version, "%s has %s in place of %s; a pin of %[3]s ports it all the same", p.To, present.Name, item.Name)
		return present
	}
	p.provideAll(item, target)
	if item.State == Blocked {
		return item
	}
	version, why := p.versionFor(asked, target)
	return p.make(item, bump.Request{Toolchain: target.String(), Version: version, Pins: p.pins}, why)
}

// targetOf returns the toolchain that an item gets. If there is none, it is zero and the item is blocked.
func (p *porter) targetOf(item *Item) easyconfig.Toolchain {
	old := item.base.Spec().Toolchain
	if old.IsSystem() {
		return old
	}
	defining := p.old.Node(p.w.Tree.FindToolchain(old))
	if p.w.Parse.Facts.IsDeclared(old.Name) && (defining == nil || p.core.IsZero()) {
		return easyconfig.Toolchain{Name: old.Name, Version: p.To}
	}
	if defining == nil {
		p.block(item, old.String(), "no easyconfig provides the toolchain "+old.String())
		return easyconfig.Toolchain{}
	}
	toolchain := p.ensure(port{base: defining})
	if toolchain == nil {
		p.block(item, old.String(), "the toolchain "+old.String()+" depends on itself")
	} else {
		item.ask(toolchain)
	}
	if item.State == Blocked {
		return easyconfig.Toolchain{}
	}
	return toolchainOf(toolchain.spec)
}

// provideAll sees to the dependencies of an item's base, which a blocked one does not keep from being made.
// It returns their items, by edge. An edge has none if the choice is left to the solver.
func (p *porter) provideAll(item *Item, target easyconfig.Toolchain) []*Item {
	items := make([]*Item, len(item.base.Edges()))
	for i, e := range item.base.Edges() {
		if e.Kind != graph.Toolchain && e.To != nil {
			if items[i] = p.provide(item.base, &e, target); items[i] != nil {
				item.ask(items[i])
			}
		}
	}
	return items
}

func (p *porter) provide(user *graph.Node, e *graph.Edge, target easyconfig.Toolchain) *Item {
	spec := e.To.Spec()
	switch {
	case e.To.Err() != nil || e.To.DefinesToolchain() && user.DefinesToolchain():
	case spec.Toolchain.IsSystem():
		if version, _ := p.askedVersion(e.To, user.Spec().Name == coreName && spec.Name == "binutils"); version != "" || p.suffixBreaksPin(e.To) {
			return p.ensure(port{e.To, version})
		}
		return nil
	case e.Spec().Toolchain.IsZero() && !target.IsZero():
		levels, _ := p.solver.Tree.Hierarchy(target)
		if existing := p.existing(port{base: e.To}, levels); existing != nil {
			return p.reuse(e.To, existing)
		}
		if p.successorOf(spec.Name, levels) != nil {
			return nil
		}
	}
	return p.ensure(port{base: e.To})
}

// ask records that an item needs another, whose blockers so become its own.
func (i *Item) ask(other *Item) {
	if slices.Contains(i.asked, other) {
		return
	}
	i.asked = append(i.asked, other)
	for _, blocker := range other.Blockers {
		if !slices.Contains(i.Blockers, blocker) {
			i.State, i.Blockers = Blocked, append(i.Blockers, blocker)
			i.remarks.Open(remark.Refused, "it needs %s, which is blocked: %s", other.Name, blocker.Text)
		}
	}
}

// block gives an item a cause of its own. The first text about a subject stands for all.
func (p *porter) block(item *Item, subject, text string) *Item {
	if p.blockers[subject] == nil {
		p.blockers[subject] = &Blocker{text}
	}
	if !slices.Contains(item.Blockers, p.blockers[subject]) {
		item.State, item.Blockers = Blocked, append(item.Blockers, p.blockers[subject])
	}
	item.remarks.Open(remark.Refused, "%s", text)
	return item
}

// make hands an item to bump, which also ports what the old generation's graph does not show. All of it is made, or nothing.
func (p *porter) make(item *Item, request bump.Request, whyVersion string) *Item {
	base, err := item.base.Entry().Load()
	var plan bump.Plan
	if err == nil {
		plan, err = bump.Files(&p.solver, []bump.Item{{Base: base, Request: request}}, true)
	}
	if err != nil {
		return p.block(item, item.Base, p.w.Short(err.Error()))
	}
	for _, result := range plan.Results {
		p.blockOnFailure(item, result)
	}
	if item.State == Blocked {
		return item
	}
	for _, result := range plan.Results[:len(plan.Results)-1] {
		p.add(&Item{Name: result.Base.Name(), Base: result.Base.Path(), base: p.nodeOf(result.Base)}, result)
	}
	made := p.add(item, plan.Results[len(plan.Results)-1])
	if made == item {
		item.Draft.ExplainVersion(whyVersion)
		item.Draft.Remarks.Add(p.latest[item.base].remarks...)
	}
	return made
}

func (p *porter) blockOnFailure(item *Item, result *bump.Result) {
	for _, said := range result.Remarks {
		if said.Open && (said.Kind == remark.Refused || said.Kind == remark.Missing) {
			p.block(item, cmp.Or(said.Subject, result.Base.Path()), strings.Replace(said.Text, result.Base.Path(), filepath.Base(result.Base.Path()), 1))
		}
	}
	if result.File != nil {
		if err := draft.CheckFileName(result.File); err != nil {
			p.block(item, result.Base.Path(), err.Error())
		}
	}
}

// add makes a result available to the files after it. If a file has its name already, that one's item stands for it.
func (p *porter) add(item *Item, result *bump.Result) *Item {
	file := result.File
	if made := p.byFileName[file.FileName()]; made != nil {
		return made
	}
	if entry := p.w.Tree.Find(file.Spec()); entry != nil {
		return p.reuse(item.base, p.old.Node(entry))
	}
	item.State, item.spec = Ready, file.Spec()
	item.Draft = &draft.Draft{
		Base: result.Base, File: file, Choices: result.Choices, Remarks: result.Remarks, Pins: p.pins,
		UpdatesExtensions: p.UpdateExtensions, PinnedExtensions: slices.Collect(maps.Keys(p.w.Settings.Bump.PinExts)),
	}
	p.solver.Tree, p.byFileName[file.FileName()] = p.solver.Tree.With(file), item
	return item
}
