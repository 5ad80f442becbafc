package draft

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A provision is one draft on its way to having what its releases need. What it cannot settle is left to the rules.
type provision struct {
	*pipeline
	draft *Draft
	// readings and demands are those of the draft as it is now, and before are the base's readings.
	readings, before []release.Reading
	demands          release.Demands
	// inherited holds the gaps that the base had, by their fault.
	inherited map[string]release.Gap
	reasons   map[string]string // why a dependency or an extension is added
}

// meetNeeds gives a draft the dependencies, versions and extensions that its archives newly ask for.
func (p *pipeline) meetNeeds(d *Draft) error {
	if d.Base == nil {
		return nil
	}
	changed := slices.DeleteFunc(d.changedArchives(), func(source easyconfig.Source) bool { return !release.HasBuildFiles(d.File, source.List) })
	var absent []string
	for _, source := range changed[:min(len(changed), maxFetched)] {
		if path, _ := p.obtain(d, d.File, source); path == "" { // the step for checksums says why
			absent = append(absent, source.Name)
		}
	}
	if absent != nil {
		d.Remarks.Note(remark.Requirement, "cannot tell what the release requires without %s", text.Some(absent, 3))
	}
	if len(changed) == 0 && d.Base.Toolchain() == d.File.Toolchain() {
		return p.ctx.Err()
	}
	n := &provision{pipeline: p, draft: d, inherited: map[string]release.Gap{}, reasons: map[string]string{}}
	if n.survey(); !slices.ContainsFunc(n.readings, func(r release.Reading) bool { return r.Builds != nil }) {
		return p.ctx.Err()
	}
	n.before = p.readBase(d)
	if len(n.demands.Gaps) > 0 {
		for _, g := range p.judge.DemandsOn(d.Base, p.Tree, n.before).Gaps {
			n.inherited[g.Fault()] = g
		}
	}
	for _, step := range []func() error{n.boundVersions, n.addDependencies, n.addExtensions} {
		if err := step(); err != nil {
			return err
		}
	}
	n.nameOptional()
	n.nameUnneeded()
	return nil
}

func (n *provision) survey() {
	n.readings = n.read(n.draft)
	n.demands = n.judge.DemandsOn(n.draft.File, n.Tree, n.readings)
}

// formerOf returns the base's reading of the same part, or nil if its archive was not read.
func (n *provision) formerOf(r *release.Reading) *release.Reading {
	at := slices.IndexFunc(n.before, func(old release.Reading) bool { return partOf(old.Source) == partOf(r.Source) })
	if at < 0 || n.before[at].Builds == nil {
		return nil
	}
	return &n.before[at]
}

// wanted returns the gaps that are the update's to close. Without the old release, that is only what would stop the build.
func (n *provision) wanted() []release.Gap {
	return slices.DeleteFunc(slices.Clone(n.demands.Gaps), func(g release.Gap) bool {
		old, wasThere := n.inherited[g.Fault()]
		return g.Necessity != requirement.Required || g.Excuse != "" || wasThere && old.Necessity == requirement.Required ||
			!g.Stops() && !g.IsPackage() && n.formerOf(g.Reading) == nil
	})
}

// boundVersions hands the solver what the releases ask of the versions of the dependencies.
func (n *provision) boundVersions() error {
	isOutside := func(dep easyconfig.Dependency) bool { return n.demands.Limits.On(dep.Name).Excludes(dep.Version) }
	if !slices.ContainsFunc(n.draft.File.Dependencies(), isOutside) {
		return nil
	}
	return n.solveAgain(bump.Request{}, n.demands.Limits)
}

// solveAgain edits the draft as bump would, within some bounds. It keeps the draft as it is where that would change its name.
func (n *provision) solveAgain(request bump.Request, limits needs.Limits) error {
	d := n.draft
	request.Pins, request.Bounds = d.Pins, limits.Bounds()
	n.solving.Lock()
	defer n.solving.Unlock()
	result, err := bump.File(n.solver, d.File, request)
	if err != nil || result.File == nil || result.File.FileName() != d.File.FileName() {
		return nil
	}
	if d.File, err = easyconfig.Parse(d.File.Path(), result.File.Source(), n.Parse); err != nil {
		return err
	}
	for _, choice := range result.Choices {
		at := slices.IndexFunc(d.Choices, func(c solve.Choice) bool { return c.Subject == choice.Subject && c.To == choice.From })
		if reason := n.reasons[choice.Subject]; reason != "" && reason != choice.Reason {
			if _, isExtension := request.Exts[choice.Subject]; !isExtension { // whose version is not the solver's choice
				reason += "; " + choice.Reason
			}
			choice.Reason = reason
		}
		switch {
		case choice.From == choice.To:
		case at >= 0:
			choice.From = d.Choices[at].From
			d.Choices[at] = choice
		default:
			d.Choices = append(d.Choices, choice)
		}
	}
	n.survey()
	return nil
}
