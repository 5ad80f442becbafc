package migrate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/outdated"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// maxRounds bounds how often releases step back for each other.
const maxRounds = 4

// planLatest plans again as the indexes answer. Interpreters go first, since they bound the releases of their packages.
func (s *survey) planLatest(ctx context.Context, plan *port.Plan) (*port.Plan, error) {
	client, err := s.w.Releases(fetch.Place{})
	isInterpreter := func(base *graph.Node) bool { return facts.UsualBundles(base.Spec().Name) != nil }
	for _, isDue := range []func(*graph.Node) bool{isInterpreter, func(*graph.Node) bool { return true }} {
		if err == nil && s.lookUp(ctx, client, plan, isDue) {
			plan, err = s.plan(ctx)
		}
	}
	for round := 0; err == nil && round < maxRounds && s.stepBack(ctx, client, plan); round++ {
		plan, err = s.plan(ctx)
	}
	return plan, cmp.Or(err, ctx.Err())
}

// lookUp asks about the software whose version nothing else has settled, and reports whether there was any.
func (s *survey) lookUp(ctx context.Context, client *upstream.Client, plan *port.Plan, isDue func(*graph.Node) bool) bool {
	var bases []*graph.Node
	var statuses []outdated.Status
	before := len(s.asked.Latest)
	for _, base := range plan.Unsettled {
		if _, known := s.asked.Latest[base]; known || !isDue(base) {
			continue
		}
		file := fileFor(plan, base)
		if file == nil {
			continue
		}
		status := outdated.Status{File: file, Item: outdated.Software(file, plan.Tree)}
		if status.Err != nil {
			s.asked.Latest[base] = withoutIndex(status)
		} else {
			bases, statuses = append(bases, base), append(statuses, status)
		}
	}
	outdated.Check(ctx, client, statuses, s.w.Progress.Of(workspace.LookingUp))
	for i, status := range statuses {
		s.answers[bases[i]] = status
		s.asked.Latest[bases[i]] = s.releaseOf(status)
	}
	return len(s.asked.Latest) > before
}

// fileFor returns a base as a plan has ported it, which has the target's interpreter. It is nil for one that is blocked.
func fileFor(plan *port.Plan, base *graph.Node) *easyconfig.File {
	switch item := plan.ByBase[base]; {
	case item != nil && item.Result != nil:
		return item.Result.File
	case base.Spec().Toolchain.IsSystem():
		file, _ := base.Entry().Load() // it has been read for the graph
		return file
	}
	return nil
}

func withoutIndex(status outdated.Status) (found port.Release) {
	found.Remarks.Note(remark.Version, "%s stays at %s, as there is no index to ask: %v", status.File.Name(), status.File.Version(), status.Err)
	return found
}

func (s *survey) releaseOf(status outdated.Status) port.Release {
	var found port.Release
	switch {
	case status.Failed():
		found.Failure = fmt.Sprintf("cannot tell the newest release of %s: %v%s; run again, or choose with --pin %[1]s=VERSION",
			status.File.Name(), status.Err, workspace.RateAdvice(status.Err))
	case status.Err != nil:
		found = withoutIndex(status)
	case status.Newer && s.solver.SameProject(status.Name, status.Version, status.Latest):
		found.Version, found.Why = status.Latest, fmt.Sprintf("the newest release (%s)", status.Service)
	default:
		found.Why = fmt.Sprintf("there is no newer release (%s)", status.Service)
	}
	return found
}

// stepBack takes an earlier release where the newest asks for other versions than the plan has. It reports whether it did.
func (s *survey) stepBack(ctx context.Context, client *upstream.Client, plan *port.Plan) bool {
	var bases []*graph.Node
	for base, found := range s.asked.Latest {
		if found.Version != "" && fileFor(plan, base) != nil {
			bases = append(bases, base)
		}
	}
	const atOnce = 16
	fits := make([]outdated.Fit, len(bases))
	tick := s.w.Progress.Of("reading requirements").Counter(len(bases))
	parallel.Within(len(bases), atOnce, func(i int) {
		found := s.asked.Latest[bases[i]]
		fits[i] = outdated.NewestFitting(ctx, client, plan.Tree, fileFor(plan, bases[i]), s.answers[bases[i]], found.Version)
		tick()
	})
	changed := false
	for i, base := range bases {
		if found := s.asked.Latest[base]; fits[i].Version != found.Version {
			found.Version, found.Why = fits[i].Version, "the newest release that fits; "+fits[i].Clash
			s.asked.Latest[base], changed = found, true
		}
	}
	return changed
}
