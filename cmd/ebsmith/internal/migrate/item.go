package migrate

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// State tells how far a file is from being in the target generation.
type State string

// The states. The files of ready and waiting items are written.
const (
	Present State = "present" // the trees have it
	Ready   State = "ready"   // all that it needs exists already
	Waiting State = "waiting" // it needs other files of this run
	Blocked State = "blocked" // it, or something that it needs, cannot be made
)

// Item is one file of the target generation.
type Item struct {
	Name  string
	State State
	// Path is where the file is or goes. It is "" for a blocked one, and Base is "" for a present one that no input stands for.
	Path, Base string
	// Needs are the files of this run that must go first.
	Needs []*Item
	// Blockers are the causes for which it is blocked, its own and those of what it needs.
	Blockers []*Blocker
	// Draft is nil unless the file is written.
	Draft *draft.Draft

	// remarks are those of an item without a draft.
	remarks remark.List
	spec    easyconfig.Spec // of the result
	base    *graph.Node
	// asked holds the items of its base's dependencies.
	asked []*Item
	// repairs holds the items for what a present file lacks.
	repairs []*Item
}

// A Blocker is one cause that keeps files from being made. Items share it.
type Blocker struct{ Text string }

// Remarks returns all that there is to say about the item.
func (i *Item) Remarks() remark.List {
	if i.Draft != nil {
		return i.Draft.Remarks
	}
	return i.remarks
}

// needed returns, in build order, the items of the inputs and of all that their results depend on. It so drops
// the ports for which bump has found something else.
func (p *porter) needed() (order []*Item) {
	g, seen := graph.New(p.solver.Tree), map[*Item]bool{}
	var visit func(item *Item)
	visit = func(item *Item) {
		if seen[item] {
			return
		}
		seen[item] = true
		below := item.asked
		if item.State != Blocked {
			below = append(p.dependenciesOf(g, item), item.repairs...)
		}
		for _, other := range below {
			visit(other)
		}
		order = append(order, item)
	}
	for _, item := range p.wanted {
		visit(item)
	}
	return order
}

// dependenciesOf leaves out what belongs to no generation, unless this run makes it.
func (p *porter) dependenciesOf(g *graph.Graph, item *Item) (items []*Item) {
	node := g.Node(p.solver.Tree.Find(item.spec))
	if item.Draft != nil {
		node = g.NodeOf(item.Draft.File)
	}
	if node == nil {
		return nil
	}
	for _, e := range node.Edges() {
		if e.To != nil && e.To.Err() == nil && (p.byFileName[e.To.FileName()] != nil || !e.To.Spec().Toolchain.IsSystem() || e.To.DefinesToolchain()) {
			items = append(items, p.itemOf(e.To))
		}
	}
	return items
}

// Items returns the files of the target in build order. It is for after the steps, which may change what a draft needs.
func (m *Migration) Items() []*Item {
	p := m.result
	g, through := graph.New(p.solver.Tree), map[*Item][]*Item{}
	// A present file may itself lack something that this run makes.
	var needsOf func(item *Item) []*Item
	needsOf = func(item *Item) []*Item {
		needs, known := through[item]
		if known {
			return needs
		}
		through[item] = nil // ends a cycle
		for _, below := range p.dependenciesOf(g, item) {
			more := []*Item{below}
			if below.Draft == nil {
				more = needsOf(below)
			}
			for _, need := range more {
				if !slices.Contains(needs, need) {
					needs = append(needs, need)
				}
			}
		}
		through[item] = needs
		return needs
	}
	for _, item := range p.items {
		if item.Draft != nil {
			if item.Path, item.Needs = item.Draft.File.Path(), needsOf(item); item.Needs != nil {
				item.State = Waiting
			}
		}
	}
	return inBuildOrder(p.items)
}

func inBuildOrder(items []*Item) (order []*Item) {
	pending := map[*Item]bool{}
	for _, item := range items {
		pending[item] = true
	}
	var visit func(item *Item)
	visit = func(item *Item) {
		if pending[item] {
			pending[item] = false
			for _, need := range item.Needs {
				visit(need)
			}
			order = append(order, item)
		}
	}
	for _, item := range items {
		visit(item)
	}
	return order
}

// Unblocks counts for each ready item the files that wait for it, directly or not.
func Unblocks(items []*Item) map[*Item]int {
	users, counts := map[*Item][]*Item{}, map[*Item]int{}
	for _, item := range items {
		for _, need := range item.Needs {
			users[need] = append(users[need], item)
		}
	}
	for _, item := range items {
		if item.State != Ready {
			continue
		}
		seen := map[*Item]bool{}
		for queue := []*Item{item}; len(queue) > 0; queue = queue[1:] {
			for _, user := range users[queue[0]] {
				if !seen[user] {
					seen[user], queue = true, append(queue, user)
				}
			}
		}
		counts[item] = len(seen)
	}
	return counts
}
