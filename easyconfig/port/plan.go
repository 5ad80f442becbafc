// Package port is the planner for several files: it updates each after those that it needs, and makes what is missing.
// [Files] plans for some inputs, and [Migrate] for a move to another generation. Both return a value and write nothing.
package port

import (
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Plan is what several files come to.
type Plan struct {
	// Items are in build order.
	Items []*Item
	// Tree has the results as overlays.
	Tree *tree.Tree
	// Missing names, in build order, the easyconfigs that the results need, directly or not, and that nothing provides.
	// A migration has none, as it blocks their users.
	Missing []string
	// ByBase holds the item that takes the place of each base that a migration has met.
	ByBase map[*graph.Node]*Item
	// Unsettled are the bases whose version a migration has left to [Migration.Latest].
	Unsettled []*graph.Node
}

// State tells how far a file is from being available.
type State string

// The states. The files of ready and waiting items are written.
const (
	Present State = "present" // the trees have it
	Ready   State = "ready"   // all that it needs exists already
	Waiting State = "waiting" // it needs other files of this run
	Blocked State = "blocked" // it, or something that it needs, cannot be made
)

// Item is one file of a plan.
type Item struct {
	Name  string
	State State
	// Path is where the file is or goes. It is "" for a blocked one, and Base is "" for a present one that no input stands for.
	Path, Base string
	// Needs are the files of this run that must go first.
	Needs []*Item
	// Blockers are the causes for which it is blocked, its own and those of what it needs.
	Blockers []*Blocker
	// Result is nil unless the file is to be written. WhyVersion, unless "", is the reason for its version.
	Result     *bump.Result
	WhyVersion string
	// Existing is the present file that serves for an input of [Files].
	Existing *easyconfig.File

	// Carry is nil unless the file is a site's copy of upstream's.
	Carry *Carry
	// Lacking are the parameters in which a present file of the site lacks an edit of its base.
	Lacking []string

	// Unmerged is the file of a present item that is still the migration's own work. Origin, unless nil, is what it stands for.
	Unmerged, Origin *graph.Node

	// remarks are those of an item without a result.
	remarks remark.List
	spec    easyconfig.Spec // of the result
	base    *graph.Node
	isPort  bool // made only because a result missed it
	// donors are the site's old files that it stands for.
	donors []*graph.Node
	// asked holds the items of its base's dependencies.
	asked []*Item
	// repairs holds the items for what a present file lacks.
	repairs []*Item
}

// A Blocker is one cause that keeps files from being made. Items share it.
type Blocker struct{ Text string }

// Remarks returns all that there is to say about the item.
func (i *Item) Remarks() remark.List {
	if i.Result != nil {
		return i.Result.Remarks
	}
	return i.remarks
}

// Judge replaces the remarks of a present item.
func (i *Item) Judge(remarks remark.List) { i.remarks = remarks }
