package treerules

import (
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
)

// A groupUsage knows all that the files of one group depend on. It reads the whole group,
// so it is made only where nothing cheaper will do.
type groupUsage struct {
	*graph.Usage
	graph   *treeIndex
	group   string
	builds  map[string][]*graph.Node // those in use, by software
	tallies cache.Map[string, tally]
}

// A tally tells how a group uses one dependency.
type tally struct {
	used     variants.Usage // the users are sorted
	clashing []variants.Variant
}

func (g *treeIndex) usageIn(group string) *groupUsage {
	return g.usages.Get(group, func() *groupUsage {
		u := &groupUsage{Usage: graph.NewUsage(graph.Runtime, g.members()[group]), graph: g, group: group, builds: map[string][]*graph.Node{}}
		for _, build := range u.Builds() {
			if name := build.Spec().Name; build.Err() == nil {
				u.builds[name] = append(u.builds[name], build)
			}
		}
		return u
	})
}

func (g *treeIndex) indexGroups() map[string][]*graph.Node {
	members := map[string][]*graph.Node{}
	for _, entry := range g.tree.All() {
		for _, at := range g.groups.placesOf(entry.FileName) {
			members[at.group] = append(members[at.group], g.Node(entry))
		}
	}
	return members
}

// tallyWith returns the tally of a dependency, counting a file that the tree may lack among a variant's users.
func (u *groupUsage) tallyWith(dep *graph.Node, fileName string) tally {
	t, v := u.tallyOf(dep), variantOf(dep)
	at, counted := slices.BinarySearch(t.used[v], fileName)
	if counted || !u.graph.groups.inGroup(fileName, u.group) {
		return t
	}
	used := maps.Clone(t.used)
	used[v] = slices.Insert(slices.Clone(used[v]), at, fileName)
	return tally{used, u.graph.policyOf(dep).Clashing(used)}
}

// tallyOf lists the group's files that use each variant of a dependency's software, directly or not.
func (u *groupUsage) tallyOf(dep *graph.Node) tally {
	return u.tallies.Get(dep.Spec().Name, func() tally {
		used := variants.Usage{}
		for _, build := range u.builds[dep.Spec().Name] {
			users := used[variantOf(build)]
			for _, user := range u.AllUsers(build) {
				if user != build && u.graph.groups.inGroup(user.FileName(), u.group) {
					users = append(users, user.FileName())
				}
			}
			slices.Sort(users)
			used[variantOf(build)] = slices.Compact(users)
		}
		return tally{used, u.graph.policyOf(dep).Clashing(used)}
	})
}
