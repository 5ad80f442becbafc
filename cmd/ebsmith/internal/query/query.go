// Package query answers questions about a tree: what it has, what a file needs, and what uses it.
package query

import (
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// Query asks about the trees of one workspace.
type Query struct {
	w     *workspace.Workspace
	graph *graph.Graph
	// Unread tells of the files that could not be read, and so are absent from the answers.
	Unread []error
	// Remarks are the open points in the part of the tree that was asked about.
	Remarks remark.List
}

// New reads nothing yet.
func New(w *workspace.Workspace) *Query { return &Query{w: w, graph: graph.New(w.Tree)} }

// File returns the node of a file, which takes the place of the one with its name in the trees.
func (q *Query) File(name string) (*graph.Node, error) {
	file, err := q.w.LoadNamed(name)
	if err != nil {
		return nil, err
	}
	q.graph = graph.New(q.w.Tree.With(file))
	return q.graph.NodeOf(file), nil
}

// builds returns the files of a software.
func (q *Query) builds(software string) ([]*graph.Node, error) {
	var nodes []*graph.Node
	for _, entry := range q.w.Tree.Entries(software) {
		nodes = append(nodes, q.graph.Node(entry))
	}
	if nodes == nil {
		return nil, q.w.WithTreeAdvice(fmt.Errorf("the tree has no software named %s%s", software, words.Nearest(software, q.w.Tree.Names())))
	}
	return nodes, nil
}

// checkGeneration accepts "", which stands for all.
func (q *Query) checkGeneration(name string) error {
	known := q.w.Tree.Generations()
	if name == "" || slices.Contains(known, name) || len(q.graph.Members(name)) > 0 {
		return nil
	}
	slices.Reverse(known)
	hint := words.Nearest(name, known)
	if hint == "" && len(known) > 0 {
		hint = "; the newest is " + known[0]
	}
	return q.w.WithTreeAdvice(fmt.Errorf("the tree has no generation %s%s", name, hint))
}

// readable returns the files that evaluate.
func (q *Query) readable(nodes []*graph.Node) []*graph.Node {
	graph.Summarise(nodes)
	var read []*graph.Node
	for _, n := range nodes {
		if n.Err() != nil {
			q.Unread = append(q.Unread, n.Err())
		} else {
			read = append(read, n)
		}
	}
	return read
}

// within keeps the files of a generation, or all for "".
func within(generation string, nodes []*graph.Node) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return generation != "" && n.Generation() != generation })
}
