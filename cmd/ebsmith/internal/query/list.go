package query

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/version"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// List returns the files of some software, or of all, sorted by name, generation and version. A generation keeps
// only its own files, and lackingIn only the software of which that generation has no build.
func (q *Query) List(software []string, generation, lackingIn string) ([]*graph.Node, error) {
	if err := cmp.Or(q.checkGeneration(generation), q.checkGeneration(lackingIn)); err != nil {
		return nil, err
	}
	var nodes []*graph.Node
	for _, name := range slices.Compact(slices.Sorted(slices.Values(software))) {
		builds, err := q.builds(name)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, builds...)
	}
	if len(software) == 0 {
		if nodes = q.graph.All(); len(nodes) == 0 {
			return nil, q.w.WithTreeAdvice(errors.New("there is no easyconfig to list"))
		}
	}
	nodes = q.readable(nodes)
	present := map[string]bool{}
	for _, n := range nodes {
		if lackingIn != "" && n.Generation() == lackingIn {
			present[n.Spec().Name] = true
		}
	}
	nodes = slices.DeleteFunc(q.inFolders(within(generation, nodes)), func(n *graph.Node) bool { return present[n.Spec().Name] })
	slices.SortFunc(nodes, compareBuilds)
	return nodes, nil
}

func compareBuilds(a, b *graph.Node) int {
	x, y := a.Spec(), b.Spec()
	if x.Name != y.Name {
		return cmp.Or(strings.Compare(strings.ToLower(x.Name), strings.ToLower(y.Name)), strings.Compare(x.Name, y.Name))
	}
	return cmp.Or(
		version.Compare(a.Generation(), b.Generation()),
		strings.Compare(x.Toolchain.Name, y.Toolchain.Name), version.Compare(x.Toolchain.Version, y.Toolchain.Version),
		version.Compare(x.Version, y.Version), strings.Compare(a.FileName(), b.FileName()),
	)
}
