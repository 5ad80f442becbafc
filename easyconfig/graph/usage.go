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
	direct  cache.Map[string, []*Node]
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

// Direct returns those of the files that ask for a software themselves, be it in the tree or not, without its own files.
// It evaluates only the files that spell out the name, so it is much quicker than [Usage.Users]. The slice is shared.
func (u *Usage) Direct(software string) []*Node {
	return u.direct.Get(software, func() []*Node {
		sources, users := u.sources(), make([]*Node, len(u.files))
		parallel.Each(len(u.files), func(i int) {
			file := u.files[i]
			spellsIt := file.Entry() == nil || strings.Contains(sources[i], software+"'") || strings.Contains(sources[i], software+`"`)
			if spellsIt && file.Spec().Name != software && u.askedBy(file, software).Name != "" {
				users[i] = file
			}
		})
		return slices.DeleteFunc(users, func(n *Node) bool { return n == nil })
	})
}

func (u *Usage) askedBy(n *Node, software string) (asked easyconfig.Spec) {
	for _, e := range n.read().edges {
		if u.kinds.Includes(&e) && e.Spec().Name == software {
			return easyconfig.Spec{Name: software, Version: e.Spec().Version, Suffix: e.Spec().Suffix}
		}
	}
	return asked
}

// Count tells how many of the [Usage.Direct] users ask for each version and suffix of a software. The specs have
// no toolchain, and the map is shared.
func (u *Usage) Count(software string) map[easyconfig.Spec]int {
	return u.counts.Get(software, func() map[easyconfig.Spec]int {
		counts := map[easyconfig.Spec]int{}
		for _, user := range u.Direct(software) {
			counts[u.askedBy(user, software)]++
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
