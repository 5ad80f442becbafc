package query

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// UsersOf says whose users are sought, and which count.
type UsersOf struct {
	Files []*graph.Node
	// Software stands for all its builds, or for those of Generation. Where that has none of its own, as with CUDA,
	// and for Files, the generation keeps only its own users.
	Software   []string
	Generation string
	Kinds      graph.Kind
	Indirect   bool
}

// Users returns the files that have edges of those kinds to one of the builds, sorted by path.
func (q *Query) Users(of UsersOf) ([]*graph.Node, error) {
	var own []*graph.Node
	foreign := slices.Clone(of.Files)
	for _, software := range of.Software {
		builds, err := q.builds(software)
		if err != nil {
			return nil, err
		}
		if its := within(of.Generation, builds); len(its) > 0 {
			own = append(own, its...)
		} else {
			foreign = append(foreign, builds...)
		}
	}
	if err := q.checkGeneration(of.Generation); err != nil {
		return nil, err
	}
	usage := graph.NewUsage(of.Kinds, q.readable(q.graph.All()))
	find := usage.Users
	if of.Indirect {
		find = usage.AllUsers
	}
	users := slices.Concat(find(own...), within(of.Generation, find(foreign...)))
	slices.SortFunc(users, func(a, b *graph.Node) int { return strings.Compare(a.Path(), b.Path()) })
	return q.inFolders(slices.Compact(users)), nil
}

// InBuildOrder puts each file after those that it needs, be it only to build or through files that are not among them.
func (q *Query) InBuildOrder(files []*graph.Node) []*graph.Node {
	if slices.ContainsFunc(files, (*graph.Node).LeadsToCycle) {
		q.Remarks.Open(remark.Dependency, noBuildOrder)
	}
	isWanted := map[*graph.Node]bool{}
	for _, n := range files {
		isWanted[n] = true
	}
	return slices.DeleteFunc(graph.Closure(graph.All, files...), func(n *graph.Node) bool { return !isWanted[n] })
}
