// Package query answers questions about a tree: what it has, what a file needs, and what uses it.
package query

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Query asks about the trees of one workspace.
type Query struct {
	w       *workspace.Workspace
	graph   *graph.Graph
	folders []fs.FileInfo
	// Unread tells of the files that could not be read, and so are absent from the answers.
	Unread []error
	// Remarks are the open points in the part of the tree that was asked about.
	Remarks remark.List
}

// New reads nothing yet.
func New(w *workspace.Workspace) *Query { return &Query{w: w, graph: graph.New(w.Tree)} }

// Files returns the nodes of some files, which take the places of those with their names in the trees.
func (q *Query) Files(names []string) (nodes []*graph.Node, err error) {
	var files []*easyconfig.File
	for _, name := range names {
		switch file, err := q.w.LoadNamed(name); {
		case workspace.IsUnreadable(err):
			q.Unread = append(q.Unread, err)
		case err != nil:
			return nil, err
		default:
			files = append(files, file)
		}
	}
	q.graph = graph.New(q.w.Tree.With(files...))
	for _, file := range text.Distinct(files) {
		nodes = append(nodes, q.graph.NodeOf(file))
	}
	return nodes, nil
}

// TakeFolders confines the answers of List and Users to the folders among some arguments, and returns the others.
// The name of a software stays one, even beside a folder of that name.
func (q *Query) TakeFolders(args []string) (others []string) {
	for _, arg := range args {
		info, err := os.Stat(arg)
		if err != nil || !info.IsDir() || !strings.Contains(arg, "/") && len(q.w.Tree.Entries(arg)) > 0 {
			others = append(others, arg)
		} else {
			q.folders = append(q.folders, info)
		}
	}
	return others
}

// inFolders goes by the folders themselves and not by their paths, as a tree may be named through a link.
func (q *Query) inFolders(nodes []*graph.Node) []*graph.Node {
	known := map[string]bool{}
	var holds func(folder string) bool
	holds = func(folder string) bool {
		if _, seen := known[folder]; !seen {
			info, err := os.Stat(folder)
			known[folder] = err == nil && slices.ContainsFunc(q.folders, func(given fs.FileInfo) bool { return os.SameFile(given, info) }) ||
				filepath.Dir(folder) != folder && holds(filepath.Dir(folder))
		}
		return known[folder]
	}
	return slices.DeleteFunc(nodes, func(n *graph.Node) bool { return q.folders != nil && !holds(filepath.Dir(n.Path())) })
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
