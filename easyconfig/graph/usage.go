package graph

import (
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/cache"
	"github.com/ebsmith/ebsmith/easyconfig/internal/parallel"
)

// Usage tells what some files depend on, such as those of a generation or of the whole tree.
type Usage struct {
	files []*Node
	kinds Kind

	sources func() []string
	counts  cache.Map[string, map[easyconfig.Spec]int]

	once   sync.Once // index sets the fields below
	builds []*Node
	users  map[*Node][]*Node
}

// NewUsage goes by the edges of some kinds. It reads nothing yet.
func NewUsage(kinds Kind, files []*Node) *Usage {
	return &Usage{files: files, kinds: kinds, sources: sync.OnceValue(func() []string {
		sources := make([]string, len(files))
		parallel.Each(len(files), func(i int) {
			if entry := files[i].Entry(); entry != nil {
				sources[i], _ = entry.Source() // a file that cannot be read uses nothing
			}
		})
		return sources
	})}
}

// Count tells how many files of other software ask for each version and suffix of a software, be it in
// the tree or not. The specs have no toolchain, and the map is shared. It evaluates only the files
// that spell out the name, so it is much quicker than the other methods.
func (u *Usage) Count(software string) map[easyconfig.Spec]int {
	return u.counts.Get(software, func() map[easyconfig.Spec]int {
		sources, asked := u.sources(), make([]easyconfig.Spec, len(u.files))
		parallel.Each(len(u.files), func(i int) {
			if u.files[i].Entry() != nil && !strings.Contains(sources[i], software+"'") && !strings.Contains(sources[i], software+`"`) {
				return
			}
			s := u.files[i].read()
			at := slices.IndexFunc(s.edges, func(e Edge) bool { return u.kinds.Includes(&e) && e.Spec().Name == software })
			if at >= 0 && s.spec.Name != software {
				asked[i] = s.edges[at].Spec()
				asked[i].Toolchain = easyconfig.Toolchain{}
			}
		})
		counts := map[easyconfig.Spec]int{}
		for _, spec := range asked {
			counts[spec]++
		}
		delete(counts, easyconfig.Spec{})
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
