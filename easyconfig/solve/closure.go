package solve

import (
	"maps"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// closure holds, by software, the file names of all that a module loads, itself included.
type closure map[string]string

// closure is worked out once for a file, in the tree of the first problem that needs it, and from the
// closures of its dependencies. That keeps a run quick in which each result is laid over the tree.
func (s *Solver) closure(entry *tree.Entry) closure {
	if known, ok := s.closures[entry]; ok {
		return known
	}
	n, loads := s.graph.Node(entry), closure{}
	s.closures[entry] = loads // before the descent, which a cycle would make endless
	if n.Err() == nil {
		loads[n.Spec().Name] = entry.FileName
	}
	var direct []*tree.Entry
	for _, e := range n.Edges() {
		if e.Kind == graph.Runtime && e.To != nil {
			direct = append(direct, e.To.Entry())
		}
	}
	tree.Read(direct)
	for _, dep := range direct {
		// A wrapper such as Java 17 has the name of what it wraps, which so takes its place.
		maps.Copy(loads, s.closure(dep))
	}
	return loads
}

// firstDifference returns the first software by name of which the two load different builds, or "".
func (c closure) firstDifference(other closure) (first string) {
	if len(other) < len(c) {
		c, other = other, c
	}
	for software, fileName := range c {
		if theirs, ok := other[software]; ok && theirs != fileName && (first == "" || software < first) {
			first = software
		}
	}
	return first
}

func (c closure) route(from *option, software string) string {
	build := strings.TrimSuffix(c[software], ".eb")
	if from.spec.Name == software {
		return build
	}
	return from.spec.Name + "'s " + build
}
