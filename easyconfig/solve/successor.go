package solve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A Succession names the software that has taken the place of another. The zero value names none.
type Succession struct {
	Name string
	// Clear tells that it can be taken without asking.
	Clear bool
	// Users counts the former users that the generation has, and Moved those that took the successor.
	// Both are 0 unless it was learnt from the tree.
	Users, Moved int
}

// Evidence says what a learnt succession rests on.
func (s Succession) Evidence() string {
	return fmt.Sprintf("%d of its %d former users there took %s", s.Moved, s.Users, s.Name)
}

// lack is a software that a generation does not have.
type lack struct {
	software string
	core     easyconfig.Toolchain
}

// Successor tells what a toolchain has in place of a software: as [Policy.Successors] says, or is generally known, or else
// as the former users of the software show.
func (s *Solver) Successor(software string, toolchain easyconfig.Toolchain) Succession {
	known, dropIn := facts.Successor(software)
	if name := s.Successors[software]; name != "" || dropIn {
		return Succession{Name: cmp.Or(name, known), Clear: true}
	}
	core, inGeneration := s.tree.Core(toolchain)
	if !inGeneration {
		return Succession{Name: known}
	}
	learnt, isKnown := s.learnt[lack{software, core}]
	if !isKnown {
		learnt = s.learn(software, toolchain, core)
		s.learnt[lack{software, core}] = learnt
	}
	return cmp.Or(learnt, Succession{Name: known})
}

// learn compares each user of a software, in the last generation that had it, with that user's build in the target's.
func (s *Solver) learn(software string, target, core easyconfig.Toolchain) (best Succession) {
	last := s.lastToolchainOf(software, core)
	if last.IsZero() {
		return best
	}
	levels := s.levelsAround(target)
	moved, alone, users := map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, node := range s.usageAround(last).Direct(software) {
		before, err := node.Entry().Load()
		after := s.buildAmong(node.Spec().Name, levels)
		if err != nil || after == nil || users[before.Name()] {
			continue
		}
		users[before.Name()] = true
		gone := slices.DeleteFunc(onlyIn(before, after), func(name string) bool { return s.buildAmong(name, levels) != nil })
		for _, name := range onlyIn(after, before) {
			moved[name]++
			alone[name] = alone[name] || len(gone) == 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(moved)) {
		successor := s.buildAmong(name, levels)
		found := Succession{Name: name, Users: len(users), Moved: moved[name]}
		// What was there already is more likely to have been added for a reason of its own.
		isNew := s.buildAmong(name, s.levelsAround(last)) == nil
		const least = 3
		switch {
		case successor == nil:
			continue
		case hasPart(successor, software):
			found.Clear = true
		case found.Moved == 1 || 2*found.Moved <= found.Users || !isNew && found.Moved < least:
			continue
		default:
			// Qt6 is another interface than Qt5, to which each user must be ported.
			isPort := strings.TrimRight(name, "0123456789") == strings.TrimRight(software, "0123456789")
			found.Clear = found.Moved >= least && 3*found.Moved >= 2*found.Users && alone[name] && isNew && !isPort
		}
		if cmp.Or(score(found.Clear)-score(best.Clear), found.Moved-best.Moved) > 0 {
			best = found
		}
	}
	return best
}

// lastToolchainOf returns that of a software's newest build before a generation. It is zero if the generation has one.
func (s *Solver) lastToolchainOf(software string, core easyconfig.Toolchain) (last easyconfig.Toolchain) {
	newest := ""
	for _, entry := range s.tree.ReadEntries(software) {
		file, err := entry.Load()
		if err != nil {
			continue
		}
		switch own, ok := s.tree.Core(file.Toolchain()); {
		case own == core:
			return easyconfig.Toolchain{}
		case ok && version.Compare(own.Version, core.Version) < 0 && version.Compare(own.Version, newest) > 0:
			newest, last = own.Version, file.Toolchain()
		}
	}
	return last
}

// buildAmong returns one of a software's easyconfigs for some toolchains that was not made in this run, or nil.
func (s *Solver) buildAmong(software string, levels []easyconfig.Toolchain) *easyconfig.File {
	for _, entry := range s.tree.Entries(software) {
		if entry.IsOverlay() || !slices.ContainsFunc(levels, entry.IsNamedFor) {
			continue
		}
		if file, err := entry.Load(); err == nil {
			return file
		}
	}
	return nil
}

// onlyIn names the dependencies that one file has and another lacks.
func onlyIn(file, other *easyconfig.File) (names []string) {
	for _, dep := range file.Dependencies() {
		if _, shared := other.Dependency(dep.Name); !shared && !slices.Contains(names, dep.Name) {
			names = append(names, dep.Name)
		}
	}
	return names
}

// hasPart reports whether a bundle has a software among its components, as OpenGL has Mesa, and libGLU as glu.
func hasPart(bundle *easyconfig.File, software string) bool {
	bare := func(name string) string { return strings.TrimPrefix(strings.ToLower(name), "lib") }
	return slices.ContainsFunc(bundle.Components(), func(part easyconfig.Extension) bool { return bare(part.Name) == bare(software) })
}
