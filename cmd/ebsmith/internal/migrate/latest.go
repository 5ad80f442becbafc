package migrate

import (
	"context"
	"fmt"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// release is what an index has said about a base's software.
type release struct {
	// version is "" where the base's stays.
	version, why string
	remarks      remark.List
	status       extension.Status
}

// newestOf returns what is known of a base's newest release, and notes that a plan has asked.
func (p *porter) newestOf(base *graph.Node) (version, why string) {
	p.unpinned[base] = true
	return p.latest[base].version, p.latest[base].why
}

// maxRounds bounds how often releases step back for each other.
const maxRounds = 4

// planLatest plans again as the indexes answer. Interpreters go first, since they bound the releases of their packages.
func (s *setting) planLatest(ctx context.Context, p *porter) (*porter, error) {
	client, err := s.w.Releases(fetch.Place{})
	if err != nil {
		return nil, err
	}
	isInterpreter := func(base *graph.Node) bool { return facts.UsualBundles(base.Spec().Name) != nil }
	for _, isDue := range []func(*graph.Node) bool{isInterpreter, func(*graph.Node) bool { return true }} {
		if p.lookUp(client, isDue) {
			p = s.plan(ctx)
		}
	}
	for round := 0; round < maxRounds && p.stepBack(client); round++ {
		p = s.plan(ctx)
	}
	return p, nil
}

// lookUp asks about the software whose version nothing else has settled, and reports whether there was any.
func (p *porter) lookUp(client *upstream.Client, isDue func(*graph.Node) bool) bool {
	var bases []*graph.Node
	var statuses []extension.Status
	before := len(p.latest)
	for base := range p.unpinned {
		if _, known := p.latest[base]; known || !isDue(base) {
			continue
		}
		file := p.fileFor(base)
		if file == nil {
			continue
		}
		status := extension.Status{File: file, Item: extension.Software(file, p.solver.Tree)}
		if status.Err != nil {
			var found release
			found.remarks.Note(remark.Version, "%s stays at %s, as there is no index to ask: %v", file.Name(), file.Version(), status.Err)
			p.latest[base] = found
		} else {
			bases, statuses = append(bases, base), append(statuses, status)
		}
	}
	extension.Check(p.ctx, client, statuses, p.w.Progress.Of(workspace.LookingUp))
	for i, status := range statuses {
		p.latest[bases[i]] = p.releaseOf(status)
	}
	return len(p.latest) > before
}

// fileFor returns a base as this plan has ported it, which has the target's interpreter. It is nil for one that is blocked.
func (p *porter) fileFor(base *graph.Node) *easyconfig.File {
	switch item := p.byBase[port{base: base}]; {
	case item != nil && item.Draft != nil:
		return item.Draft.File
	case base.Spec().Toolchain.IsSystem():
		file, _ := base.Entry().Load() // it has been read for the graph
		return file
	}
	return nil
}

func (p *porter) releaseOf(status extension.Status) release {
	found := release{status: status}
	switch {
	case status.Err != nil:
		found.remarks.Open(remark.Version, "cannot tell the newest release, so %s stays: %v%s", status.Version, status.Err, workspace.RateAdvice(status.Err))
	case status.Newer && p.solver.SameProject(status.Name, status.Version, status.Latest):
		found.version, found.why = status.Latest, fmt.Sprintf("the newest release (%s)", status.Service)
	default:
		found.why = fmt.Sprintf("there is no newer release (%s)", status.Service)
	}
	return found
}

// stepBack takes an earlier release where the newest asks for other versions than the plan has. It reports whether it did.
func (p *porter) stepBack(client *upstream.Client) bool {
	var bases []*graph.Node
	for base, found := range p.latest {
		if found.version != "" && p.fileFor(base) != nil {
			bases = append(bases, base)
		}
	}
	const atOnce = 16
	fits := make([]extension.Fit, len(bases))
	tick := p.w.Progress.Of("reading requirements").Counter(len(bases))
	parallel.Within(len(bases), atOnce, func(i int) {
		found := p.latest[bases[i]]
		fits[i] = extension.NewestFitting(p.ctx, client, p.solver.Tree, p.fileFor(bases[i]), found.status, found.version)
		tick()
	})
	changed := false
	for i, base := range bases {
		if found := p.latest[base]; fits[i].Version != found.version {
			found.version, found.why = fits[i].Version, "the newest release that fits; "+fits[i].Clash
			p.latest[base], changed = found, true
		}
	}
	return changed
}
