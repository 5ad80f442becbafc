package graph

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
)

// Usage tells what some files depend on, such as those of a generation or of the whole tree.
type Usage struct {
	files []*Node
	kinds Kind

	direct func() map[string][]*Node // by the software that they ask for
	counts cache.Map[string, map[easyconfig.Spec]int]

	once   sync.Once // index sets the fields below
	builds []*Node
	users  map[*Node][]*Node
}

// NewUsage goes by the edges of some kinds. It reads nothing yet.
func NewUsage(kinds Kind, files []*Node) *Usage {
	u := &Usage{files: files, kinds: kinds}
	u.direct = sync.OnceValue(u.indexDirect)
	return u
}

// Direct returns those of the files that ask for a software themselves, be it in the tree or not, without its own files.
// It resolves no dependency, so it is quicker than [Usage.Users]. The slice is shared.
func (u *Usage) Direct(software string) []*Node { return u.direct()[software] }

func (u *Usage) indexDirect() map[string][]*Node {
	Summarise(u.files)
	users := map[string][]*Node{}
	for _, n := range u.files {
		for asked := range u.askedBy(n) {
			if known := users[asked.Name]; asked.Name != n.Spec().Name && (known == nil || known[len(known)-1] != n) {
				users[asked.Name] = append(known, n)
			}
		}
	}
	return users
}

// askedBy yields what a file asks for by edges of the usage's kinds, without toolchains in the specs.
func (u *Usage) askedBy(n *Node) iter.Seq[easyconfig.Spec] {
	return func(yield func(easyconfig.Spec) bool) {
		s := n.Summary()
		if t := s.Spec.Toolchain; u.kinds&Toolchain != 0 && !t.IsSystem() && !t.IsZero() && !yield(easyconfig.Spec{Name: t.Name, Version: t.Version}) {
			return
		}
		for _, need := range s.Needs {
			if u.kinds&kindOf(need.Role) != 0 && !yield(easyconfig.Spec{Name: need.Name, Version: need.Version, Suffix: need.Suffix}) {
				return
			}
		}
	}
}

// Count tells how many of the [Usage.Direct] users ask for each version and suffix of a software. The specs have
// no toolchain, and the map is shared.
func (u *Usage) Count(software string) map[easyconfig.Spec]int {
	return u.counts.Get(software, func() map[easyconfig.Spec]int {
		counts := map[easyconfig.Spec]int{}
		for _, user := range u.Direct(software) {
			for asked := range u.askedBy(user) {
				if asked.Name == software {
					counts[asked]++
					break
				}
			}
		}
		return counts
	})
}

func (u *Usage) index() {
	u.users = map[*Node][]*Node{}
	for _, user := range Closure(u.kinds, u.files...) {
		for _, e := range user.edges {
			if e.To == nil || !u.kinds.Includes(&e) {
				continue
			}
			if u.users[e.To] == nil {
				u.builds = append(u.builds, e.To)
			}
			u.users[e.To] = append(u.users[e.To], user)
		}
	}
}

// Builds returns all that the files depend on, directly or not. The slice is shared.
func (u *Usage) Builds() []*Node {
	u.once.Do(u.index)
	return u.builds
}

// Users returns the nodes with an edge to one of the builds, among the files and all that those
// depend on. They are sorted by path.
func (u *Usage) Users(builds ...*Node) []*Node { return u.search(builds, false) }

// AllUsers is like Users, but adds their users in turn.
func (u *Usage) AllUsers(builds ...*Node) []*Node { return u.search(builds, true) }

func (u *Usage) search(builds []*Node, indirect bool) []*Node {
	u.once.Do(u.index)
	var found []*Node
	seen := map[*Node]bool{}
	for queue := slices.Clone(builds); len(queue) > 0; queue = queue[1:] {
		for _, user := range u.users[queue[0]] {
			if seen[user] {
				continue
			}
			seen[user], found = true, append(found, user)
			if indirect {
				queue = append(queue, user)
			}
		}
	}
	slices.SortFunc(found, func(a, b *Node) int { return strings.Compare(a.path, b.path) })
	return found
}
