package lint

import (
	"maps"
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/internal/cache"
)

// A groupUsage knows all that the files of one group depend on. It reads the whole group,
// so it is made only where nothing cheaper will do.
type groupUsage struct {
	*graph.Usage
	graph   *treeGraph
	group   string
	builds  map[string][]*graph.Node // those in use, by software
	isSound func() bool              // no variants clash
	tallies cache.Map[string, tally]
}

// A tally tells how a group uses one dependency.
type tally struct {
	used     usage // the users are sorted
	clashing []variant
}

func (g *treeGraph) usageIn(group string) *groupUsage {
	return g.usages.Get(group, func() *groupUsage {
		u := &groupUsage{Usage: graph.NewUsage(graph.Runtime, g.members()[group]), graph: g, group: group, builds: map[string][]*graph.Node{}}
		for _, build := range u.Builds() {
			if name := build.Spec().Name; build.Err() == nil {
				u.builds[name] = append(u.builds[name], build)
			}
		}
		u.isSound = sync.OnceValue(u.hasNoClash)
		return u
	})
}

func (g *treeGraph) indexGroups() map[string][]*graph.Node {
	members := map[string][]*graph.Node{}
	for _, entry := range g.tree.All() {
		for _, at := range g.calendar.placesOf(entry.FileName) {
			members[at.group] = append(members[at.group], g.Node(entry))
		}
	}
	return members
}

func (u *groupUsage) hasNoClash() bool {
	for _, builds := range u.builds {
		varies := slices.ContainsFunc(builds, func(n *graph.Node) bool { return variantOf(n) != variantOf(builds[0]) })
		if varies && len(u.tallyOf(builds[0]).clashing) > 0 {
			return false
		}
	}
	return true
}

// tallyWith returns the tally of a dependency, counting a file that the tree may lack among a variant's users.
func (u *groupUsage) tallyWith(dep *graph.Node, fileName string) tally {
	t, v := u.tallyOf(dep), variantOf(dep)
	at, counted := slices.BinarySearch(t.used[v], fileName)
	if counted || !u.graph.calendar.inGroup(fileName, u.group) {
		return t
	}
	used := maps.Clone(t.used)
	used[v] = slices.Insert(slices.Clone(used[v]), at, fileName)
	return tally{used, u.graph.policyOf(dep).clashing(used)}
}

// tallyOf lists the group's files that use each variant of a dependency's software, directly or not.
func (u *groupUsage) tallyOf(dep *graph.Node) tally {
	return u.tallies.Get(dep.Spec().Name, func() tally {
		used := usage{}
		for _, build := range u.builds[dep.Spec().Name] {
			users := used[variantOf(build)]
			for _, user := range u.AllUsers(build) {
				if user != build && u.graph.calendar.inGroup(user.FileName(), u.group) {
					users = append(users, user.FileName())
				}
			}
			slices.Sort(users)
			used[variantOf(build)] = slices.Compact(users)
		}
		return tally{used, u.graph.policyOf(dep).clashing(used)}
	})
}
