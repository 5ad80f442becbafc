package solve

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// usageAround returns what the files built with a toolchain, or with the main ones of its generation, depend on.
// It picks them by their names, since evaluating a whole generation takes far longer than a bump.
// The results of this run have no vote, or one input could sway another.
func (s *Solver) usageAround(toolchain easyconfig.Toolchain) *graph.Usage {
	core, ok := s.tree.Core(toolchain)
	if !ok {
		core = toolchain
	}
	if known := s.usages[core]; known != nil {
		return known
	}
	var files []*graph.Node
	if !toolchain.IsSystem() { // the system toolchain spans all generations
		levels := s.levelsAround(toolchain)
		for _, entry := range s.tree.All() {
			if !entry.IsOverlay() && slices.ContainsFunc(levels, entry.IsNamedFor) {
				files = append(files, s.graph.Node(entry))
			}
		}
	}
	s.usages[core] = graph.NewUsage(graph.All&^graph.Toolchain, files)
	return s.usages[core]
}

func (s *Solver) levelsAround(toolchain easyconfig.Toolchain) []easyconfig.Toolchain {
	levels, _ := s.tree.Hierarchy(toolchain)
	if generation := s.tree.GenerationOf(toolchain); generation != "" {
		for _, name := range facts.MainToolchains() {
			more, _ := s.tree.Hierarchy(easyconfig.Toolchain{Name: name, Version: generation})
			levels = slices.Concat(levels, more)
		}
	}
	return levels
}
