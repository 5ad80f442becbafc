package port

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Migration asks for some files, and all that they need, in another generation.
type Migration struct {
	// Roots are nodes of Old, the graph of the solver's tree.
	Old   *graph.Graph
	Roots []*graph.Node
	To    string
	// Core is the target's GCCcore, if it has one.
	Core easyconfig.Toolchain
	Pins map[string]string
	// Latest holds, by base, the releases for what nothing else gives a version.
	Latest map[*graph.Node]Release
	// IsUnmerged tells the files that an earlier run may have written, and that nobody has accepted since.
	IsUnmerged func(*graph.Node) bool
	// Site is nil unless a site has a tree of its own. It needs IsUnmerged.
	Site *Site
	// Short shortens a path at the start of a message.
	Short func(string) string
}

// Release is what is known of the newest release of a base's software.
type Release struct {
	// Version is "" where the base's stays.
	Version, Why string
	Remarks      remark.List
	// Failure, unless "", tells why nobody knows. The base is then blocked, as a later run would take a file of its version for the answer.
	Failure string
}

// migrator gives the planner the jobs of a migration. It follows the old graph, reuses what the target has, and blocks what cannot be made.
type migrator struct {
	Migration
	*planner
	before *tree.Tree // without the results

	byFileName    map[string]*Item
	unread        map[string]*Item    // by path
	blockers      map[string]*Blocker // by subject
	unsettled     map[*graph.Node]bool
	inUse         map[string][]*graph.Node // the roots and all that they need, by software, once needed
	wanted        []*Item                  // those of the roots, and the lower levels of new toolchains
	newToolchains []*graph.Node            // their bases
}

// Migrate plans a migration, and ticks after each root. What cannot be made is blocked, so it fails only if the context ends.
// No item is waiting until [Plan.Ordered] has told so.
func Migrate(ctx context.Context, solver *solve.Solver, migration Migration, tick func()) (*Plan, error) {
	m := &migrator{
		Migration: migration, planner: newPlanner(solver, true), before: solver.Tree(),
		byFileName: map[string]*Item{}, unread: map[string]*Item{},
		blockers: map[string]*Blocker{}, unsettled: map[*graph.Node]bool{},
	}
	for _, root := range m.Roots {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.wanted = append(m.wanted, m.itemFor(job{base: root}))
		tick()
	}
	m.completeHierarchies()
	m.carryBelow()
	m.checkPresent(ctx)
	plan := &Plan{Items: m.needed(), Tree: m.tree(), ByBase: map[*graph.Node]*Item{}, Unsettled: slices.Collect(maps.Keys(m.unsettled))}
	for asked, item := range m.done {
		if asked.version == "" {
			plan.ByBase[asked.base] = item
		}
	}
	return plan, ctx.Err()
}

// itemFor returns the item that takes a base's place, after those of all that the base needs. In a cycle it is nil.
func (m *migrator) itemFor(asked job) *Item {
	item, _ := m.ensure(step{job: asked}, func() *Item { return m.port(asked) })
	return item
}

func (m *migrator) port(asked job) *Item {
	base := asked.base
	item := &Item{Name: cmp.Or(base.Spec().Name, base.FileName()), Base: base.Path(), base: base}
	switch {
	case base.Err() != nil:
		return m.block(item, base.Path(), m.Short(base.Err().Error()))
	case base.Generation() == m.To:
		return m.reuse(base, base)
	case base.DefinesToolchain() && m.Core.IsZero() && !m.before.Options().Facts.IsDeclared(item.Name):
		return m.block(item, facts.GCCcore, "there is no generation "+m.To+"; to start one, give its compiler with --pin "+facts.GCCcore+"=VERSION")
	case base.DefinesToolchain():
		return m.portToolchain(item)
	}
	target := m.targetOf(item)
	levels := m.levelsNear(target)
	failure := m.Latest[base].Failure
	if asked.version != "" {
		failure = ""
	}
	if existing := m.existing(asked, levels); existing != nil && (existing != base || failure == "") {
		return m.reuse(base, existing)
	}
	if successor := m.successorOf(item.Name, levels); successor != nil && asked.version == "" {
		present := m.itemOf(successor)
		present.remarks.Note(remark.Version, "%s has %s in place of %s; a pin of %[3]s ports it all the same", m.To, present.Name, item.Name)
		return present
	}
	m.provideAll(item, target)
	if item.State == Blocked {
		return item
	}
	version, why := m.versionFor(asked, target)
	if version == "" && failure != "" {
		return m.block(item, "release of "+item.Name, failure)
	}
	return m.make(item, bump.Request{Toolchain: target.String(), Version: version, Pins: m.Pins}, why)
}

// targetOf returns the toolchain that an item gets. If there is none, it is zero and the item is blocked.
func (m *migrator) targetOf(item *Item) easyconfig.Toolchain {
	old := item.base.Spec().Toolchain
	if old.IsSystem() {
		return old
	}
	defining := m.Old.Node(m.before.FindToolchain(old))
	if m.before.Options().Facts.IsDeclared(old.Name) && (defining == nil || m.Core.IsZero()) {
		return easyconfig.Toolchain{Name: old.Name, Version: m.To}
	}
	if defining == nil {
		m.block(item, old.String(), "no easyconfig provides the toolchain "+old.String())
		return easyconfig.Toolchain{}
	}
	toolchain := m.itemFor(job{base: defining})
	if toolchain == nil {
		m.block(item, old.String(), "the toolchain "+old.String()+" depends on itself")
	} else {
		item.ask(toolchain)
	}
	if item.State == Blocked {
		return easyconfig.Toolchain{}
	}
	return toolchain.spec.AsToolchain()
}

// provideAll sees to the dependencies of an item's base, which a blocked one does not keep from being made.
// It returns their items, by edge. An edge has none if the choice is left to the solver.
func (m *migrator) provideAll(item *Item, target easyconfig.Toolchain) []*Item {
	items := make([]*Item, len(item.base.Edges()))
	for i, e := range item.base.Edges() {
		if e.Kind != graph.Toolchain && e.To != nil {
			if items[i] = m.provide(item.base, &e, target); items[i] != nil {
				item.ask(items[i])
			}
		} else if e.To == nil {
			m.provideByInput(e.Spec().Name)
		}
	}
	return items
}

// provideByInput makes the inputs of a software first. They may lie where EasyBuild would not look, and their results will not.
func (m *migrator) provideByInput(software string) {
	for _, root := range m.Roots {
		if root.Spec().Name == software {
			m.itemFor(job{base: root})
		}
	}
}

func (m *migrator) provide(user *graph.Node, e *graph.Edge, target easyconfig.Toolchain) *Item {
	spec := e.To.Spec()
	switch {
	case e.To.Err() != nil || e.To.DefinesToolchain() && user.DefinesToolchain():
	case spec.Toolchain.IsSystem():
		isBootstrap := user.Spec().Name == facts.GCCcore && spec.Name == facts.Binutils
		if version, _ := m.askedVersion(e.To, isBootstrap); version != "" || m.suffixBreaksPin(e.To) || isBootstrap && m.Latest[e.To].Failure != "" {
			return m.itemFor(job{base: e.To, version: version})
		}
		return nil
	case e.Spec().Toolchain.IsZero() && !target.IsZero():
		levels, _ := m.tree().Hierarchy(target)
		if existing := m.existing(job{base: e.To}, levels); existing != nil {
			return m.reuse(e.To, existing)
		}
		if m.successorOf(spec.Name, levels) != nil {
			return nil
		}
	}
	return m.itemFor(job{base: e.To})
}

// make gives an item its file, and also ports what the old generation's graph does not show. All of it is made, or nothing.
func (m *migrator) make(item *Item, request bump.Request, whyVersion string) *Item {
	base, err := item.base.Entry().Load()
	var trial []*Item
	if err == nil {
		trial, err = m.try(&Input{Base: base, Request: request})
	}
	if err != nil {
		return m.block(item, item.Base, m.Short(err.Error()))
	}
	for _, tried := range trial {
		m.blockOnFailure(item, tried)
	}
	if item.State == Blocked {
		return item
	}
	last := len(trial) - 1
	for _, ported := range trial[:last] {
		start := cmp.Or(m.Old.Node(m.before.At(ported.Base)), m.Old.NodeOf(ported.Result.Base))
		m.accept(&Item{Name: ported.Name, Base: ported.Base, base: start}, ported.Result)
	}
	made := m.accept(item, trial[last].Result)
	if made == item {
		item.WhyVersion = whyVersion
		item.Result.Remarks.Add(m.Latest[item.base].Remarks...)
	}
	return made
}

// CheckFileName refuses a file whose name would lead out of its folder, or hide it.
func CheckFileName(file *easyconfig.File) error {
	if name := file.FileName(); strings.ContainsAny(name, "/\x00") || strings.HasPrefix(name, ".") {
		return fmt.Errorf("%q cannot be the name of a file", name)
	}
	return nil
}

// accept gives an item its result. If a file has that name already, that one's item stands for it.
func (m *migrator) accept(item *Item, result *bump.Result) *Item {
	file := result.File
	if made := m.byFileName[file.FileName()]; made != nil {
		return made
	}
	if entry := m.before.Find(file.Spec()); entry != nil {
		return m.reuse(item.base, m.Old.Node(entry))
	}
	item.State, item.Result, item.spec = Ready, result, file.Spec()
	m.byFileName[file.FileName()] = item
	m.offer(file)
	return item
}
