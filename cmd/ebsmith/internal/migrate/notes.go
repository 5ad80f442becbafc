package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/version"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// noteVersions says what only shows in the whole: several versions of CUDA, and software that could be newer.
func (s *survey) noteVersions(plan *draft.Plan, ported *port.Plan) {
	if slices.ContainsFunc(slices.Concat(plan.Drafts, plan.Present), func(d *draft.Draft) bool {
		_, uses := d.File.Dependency(facts.GPUToolkit)
		return uses
	}) {
		s.noteCUDAs(plan, graph.New(ported.Tree))
	}
	for _, d := range plan.Present {
		s.checkExternalPins(d)
	}
	kept := 0
	for _, base := range ported.Unsettled {
		if item := ported.ByBase[base]; item != nil && item.Result != nil && slices.Contains(ported.Items, item) {
			kept++
		}
	}
	if kept > 0 && !s.Latest {
		plan.Remarks.Note(remark.Version, "the old version stays in %s; --latest takes the newest releases, for files that are not yet written", words.Count(kept, "file"))
	}
}

// checkExternalPins tells of a file that was written before an external module got its pin. In a site's copy,
// only the modules that came from the site follow pins.
func (s *survey) checkExternalPins(d *draft.Draft) {
	for _, dep := range d.File.Dependencies() {
		pin := s.asked.Pins[dep.Name]
		if !dep.External || dep.Version == "" || pin == "" || pin == dep.Version {
			continue
		}
		if _, follows := cmp.Or(d.Donor, d.File).Dependency(dep.Name); follows {
			d.Remarks.Open(remark.Dependency, "it has %s/%s, which is now pinned to %s; follow that with: ebsmith bump --in-place --pin %[1]s=%[3]s %s",
				dep.Name, dep.Version, pin, s.w.Short(d.File.Path()))
		}
	}
}

func (s *survey) noteCUDAs(plan *draft.Plan, g *graph.Graph) {
	users := map[string]int{}
	for _, member := range g.Members(s.To) {
		if at := slices.IndexFunc(member.Edges(), func(e graph.Edge) bool { return e.Spec().Name == facts.GPUToolkit }); at >= 0 {
			users[member.Edges()[at].Spec().Version]++
		}
	}
	var counts []string
	for _, v := range slices.SortedFunc(maps.Keys(users), version.Compare) {
		counts = append(counts, fmt.Sprintf("%s in %s", v, words.Count(users[v], "file")))
	}
	if len(counts) > 1 {
		plan.Remarks.Note(remark.Version, "%s gets %d versions of %s: %s; --pin %[3]s=VERSION gives the new files one", s.To, len(counts), facts.GPUToolkit, strings.Join(counts, ", "))
	}
}
