package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/query"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// NeedsJSON writes one array with a row for each file, in build order.
func NeedsJSON(w io.Writer, needs query.Needs, name Namer) error {
	type row struct {
		File    string   `json:"file"`
		Needs   []string `json:"needs"`
		Missing []string `json:"missing"`
	}
	rows := make([]row, len(needs.Files))
	for i, n := range needs.Files {
		rows[i] = row{name(n.Path()), []string{}, []string{}}
		for _, e := range needs.Direct[n] {
			if e.To != nil {
				rows[i].Needs = append(rows[i].Needs, name(e.To.Path()))
			}
		}
		for _, spec := range needs.Missing(n) {
			rows[i].Missing = append(rows[i].Missing, spec.FileName())
		}
	}
	return JSON(w, rows)
}

// NeedsDot writes a graph for Graphviz. Edges that serve only for building are dashed, and what is missing is red.
func NeedsDot(w io.Writer, needs query.Needs) error {
	quote := func(module fmt.Stringer) string { return strconv.Quote(text.Printable(module.String())) }
	var out strings.Builder
	for _, n := range needs.Files {
		fmt.Fprintf(&out, "  %s;\n", quote(n))
		for _, e := range needs.Direct[n] {
			style := " [style=dashed]"
			if graph.Loaded.Includes(&e) {
				style = ""
			}
			if e.To != nil {
				fmt.Fprintf(&out, "  %s -> %s%s;\n", quote(n), quote(e.To), style)
			}
		}
		for _, spec := range needs.Missing(n) {
			fmt.Fprintf(&out, "  %s -> %s [color=red];\n  %[2]s [color=red];\n", quote(n), quote(spec))
		}
	}
	_, err := fmt.Fprintf(w, "digraph dependencies {\n%s}\n", &out)
	return err
}

// Chains writes each chain on a line.
func Chains(w io.Writer, chains [][]*graph.Node) error {
	for _, chain := range chains {
		modules := make([]string, len(chain))
		for i, n := range chain {
			modules[i] = n.String()
		}
		if _, err := fmt.Fprintln(w, text.Printable(strings.Join(modules, " -> "))); err != nil {
			return err
		}
	}
	return nil
}

// NeedsTree draws each file once, as near to the top as it occurs. Its other users only
// name it at the end of their own lines, so the drawing is no longer than the list.
func NeedsTree(w io.Writer, needs query.Needs, screen Screen) error {
	t := needsTree{Needs: needs, screen: screen, parents: map[*graph.Node]*graph.Node{}}
	for _, top := range needs.Asked {
		t.parents[top] = nil
	}
	for queue := slices.Clone(needs.Asked); len(queue) > 0; queue = queue[1:] {
		for _, e := range needs.Direct[queue[0]] {
			if _, placed := t.parents[e.To]; !placed && e.To != nil {
				t.parents[e.To], queue = queue[0], append(queue, e.To)
			}
		}
	}
	for _, top := range needs.Asked {
		t.out.WriteString(screen.paint(bold, text.Printable(top.String())))
		t.draw(top, "")
	}
	_, err := io.WriteString(w, t.out.String())
	return err
}

type needsTree struct {
	query.Needs
	screen  Screen
	parents map[*graph.Node]*graph.Node // the user below which each file is drawn
	out     strings.Builder
}

// draw ends the line of a file with the repeats among its needs, and draws the others below it.
func (t *needsTree) draw(n *graph.Node, indent string) {
	const (
		maxRepeats = 3
		maxIndent  = 200 // in bytes, so that the drawing of a long chain does not grow with its square
	)
	type line struct {
		label string
		below *graph.Node
	}
	var lines []line
	var repeats []string
	for _, e := range t.Direct[n] {
		if e.To != nil && t.parents[e.To] == n {
			role := map[graph.Kind]string{graph.Toolchain: " (toolchain)", graph.Build: " (build)", graph.Multi: " (multi_deps)"}[e.Kind]
			lines = append(lines, line{text.Printable(e.To.String()) + t.screen.paint(cyan, role), e.To})
		} else if e.To != nil {
			repeats = append(repeats, text.Printable(e.Spec().Name))
		}
	}
	for _, spec := range t.Missing(n) {
		lines = append(lines, line{label: t.screen.paint(red, text.Printable(spec.String())+" (missing)")})
	}
	if repeats != nil {
		t.out.WriteString(t.screen.paint(faint, "  + "+text.Some(repeats, maxRepeats)))
	}
	fmt.Fprintln(&t.out)
	for i, l := range lines {
		branch, trunk := "├─ ", "│  "
		if i == len(lines)-1 {
			branch, trunk = "└─ ", "   "
		}
		if len(indent) > maxIndent {
			trunk = ""
		}
		fmt.Fprint(&t.out, indent, branch, l.label)
		if l.below == nil {
			fmt.Fprintln(&t.out)
		} else {
			t.draw(l.below, indent+trunk)
		}
	}
}
