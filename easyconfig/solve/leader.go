package solve

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// recentBuilds is how far back the habit of moving in step is followed.
const recentBuilds = 6

// Leader returns the software with which another moves in step, as Boost.MPI does with Boost, or "". That is a dependency,
// or the software whose name it extends, of which its recent builds have had the version through at least two releases.
func (s *Solver) Leader(software string) string {
	leader, known := s.leaders[software]
	if !known {
		leader = s.findLeader(software)
		s.leaders[software] = leader
	}
	return leader
}

func (s *Solver) findLeader(software string) string {
	builds := s.merged(software)
	slices.SortStableFunc(builds, func(a, b *graph.Node) int { return version.Compare(b.Spec().Version, a.Spec().Version) })
	if builds = builds[:min(len(builds), recentBuilds)]; len(builds) == 0 {
		return ""
	}
	var candidates []string
	for _, e := range builds[0].Edges() {
		if dep := e.Spec(); e.Kind != graph.Toolchain && dep.Name != software && dep.Version == builds[0].Spec().Version {
			if isTied(builds[0], e) {
				return dep.Name
			}
			candidates = append(candidates, dep.Name)
		}
	}
	for i, c := range software {
		if i > 0 && strings.ContainsRune(".-_", c) {
			candidates = append(candidates, software[:i])
		}
	}
	for _, candidate := range candidates {
		if s.movesWith(builds, candidate) {
			return candidate
		}
	}
	return ""
}

// isTied reports whether a file gives a dependency its own version by name, which no coincidence explains.
func isTied(n *graph.Node, e graph.Edge) bool {
	file, err := n.Entry().Peek()
	if err != nil {
		return false
	}
	written := file.Dependencies()[e.Index].VersionValue
	return written.Span() == file.Param("version").Span() || written.Text() == "%(version)s"
}

// movesWith forgives one build in four, as a generation may have got a later release of only one of the two.
func (s *Solver) movesWith(builds []*graph.Node, leader string) bool {
	shared, apart := map[string]bool{}, 0
	for _, build := range builds {
		switch beside := s.versionsBeside(build, leader); {
		case slices.Contains(beside, build.Spec().Version):
			shared[build.Spec().Version] = true
		case beside != nil:
			apart++
		}
	}
	return len(shared) >= 2 && 4*apart <= len(builds)
}

// versionsBeside returns the version of a software that a build depends on, or else those that its toolchain has.
func (s *Solver) versionsBeside(build *graph.Node, software string) (versions []string) {
	for _, e := range build.Edges() {
		if e.Spec().Name == software {
			return []string{e.Spec().Version}
		}
	}
	levels, _ := s.tree.Hierarchy(build.Spec().Toolchain)
	for _, entry := range s.tree.Entries(software) {
		if slices.ContainsFunc(levels, entry.IsNamedFor) && slices.Contains(levels, s.graph.Node(entry).Spec().Toolchain) {
			versions = append(versions, s.graph.Node(entry).Spec().Version)
		}
	}
	return versions
}

// merged returns the readable files of a software that were not made in this run.
func (s *Solver) merged(software string) (nodes []*graph.Node) {
	for _, entry := range s.tree.ReadEntries(software) {
		if node := s.graph.Node(entry); !entry.IsOverlay() && node.Err() == nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// versionInStep returns the newest version that the target has of the software's leader, or "".
func (s *search) versionInStep(software string) (newest string) {
	leader := s.solver.Leader(software)
	if leader == "" {
		return ""
	}
	for _, o := range s.builds(Want{Spec: easyconfig.Spec{Name: leader}}, leader, easyconfig.Toolchain{}) {
		if newest == "" || version.Compare(o.spec.Version, newest) > 0 {
			newest = o.spec.Version
		}
	}
	return newest
}
