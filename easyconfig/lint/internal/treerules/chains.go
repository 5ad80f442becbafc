package treerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxChain is the most modules that a message names in one chain.
const maxChain = 8

// chainTo names the modules that lead to a step, and then its own.
func chainTo(w *graph.Walk, step int) string {
	var names []string
	for _, n := range w.Chain(step) {
		names = append(names, n.String())
	}
	if len(names) > maxChain {
		names = slices.Replace(names, maxChain/2, len(names)-maxChain/2+1, "...")
	}
	return strings.Join(names, " -> ")
}

// faultsByEdge gathers faulty steps under the edge at which their chains begin: one wrong dependency
// brings many faults with it, and is worth one finding.
type faultsByEdge struct {
	edges []*graph.Edge
	steps map[*graph.Edge][]int
}

func (f *faultsByEdge) add(w *graph.Walk, step int) {
	if f.steps == nil {
		f.steps = map[*graph.Edge][]int{}
	}
	first := w.Steps[step].First
	if f.steps[first] == nil {
		f.edges = append(f.edges, first)
	}
	f.steps[first] = append(f.steps[first], step)
}

// likewise names the software of further faulty steps, as the end of a message.
func likewise(w *graph.Walk, steps []int) string {
	if len(steps) == 0 {
		return ""
	}
	return " (likewise " + text.Some(softwareAt(w, steps), 3) + ")"
}

func softwareAt(w *graph.Walk, steps []int) []string {
	names := make([]string, len(steps))
	for n, i := range steps {
		names[n] = w.Steps[i].Node.Spec().Name
	}
	return names
}
