package cmake

import (
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// This file finds what a build cannot do without, by taking things away.

// weigh sets the necessity of what the rich run, which finds everything, has looked for.
// It returns the poor run, which finds only what is required.
func (p *project) weigh(rich *run) (poor *run) {
	all, needed := map[key]bool{}, map[key]bool{}
	var doubtful []*lookup
	for _, l := range rich.lookups {
		all[l.key], needed[l.key], l.Necessity = true, l.insists && l.isSure || l.isHollow, requirement.Unknown
		if l.isSure && !needed[l.key] {
			doubtful = append(doubtful, l)
		}
	}
	// Most things can be missed together, so a group is halved only if the build stops without it.
	var sift func(group []*lookup)
	sift = func(group []*lookup) {
		if len(group) == 0 || p.overrun != nil {
			return
		}
		switch without := p.without(all, rich, group...); {
		case len(without.stops) == 0:
		case len(group) > 1:
			sift(group[:len(group)/2])
			sift(group[len(group)/2:])
		default:
			needed[group[0].key] = group[0].takeFallbacks(without, all)
		}
	}
	sift(doubtful)
	// What is needed only beside something optional is optional, and then so may be more.
	for isSettled := false; !isSettled; {
		if poor, isSettled = rich, true; !maps.Equal(needed, all) {
			poor = p.run(world{present: maps.Clone(needed)})
		}
		for _, l := range rich.lookups {
			again := poor.seen[l.key]
			if needed[l.key] && !l.isHollow && (again == nil || !again.isSure || !again.insists && len(p.without(needed, poor, l).stops) == 0) {
				needed[l.key], isSettled = false, isSettled && again == nil
			}
		}
	}
	for _, l := range rich.lookups {
		switch {
		case needed[l.key]:
			l.Necessity = requirement.Required
		case l.isSure && l.Kind != requirement.Download && p.overrun == nil:
			l.Necessity = requirement.Optional
		}
	}
	return poor
}

// without runs the project as another run did, with some things taken away, up to a stop that the other did not meet.
func (p *project) without(present map[key]bool, other *run, absent ...*lookup) *run {
	if p.overrun != nil {
		return &run{}
	}
	present = maps.Clone(present)
	for _, l := range absent {
		present[l.key] = false
	}
	return p.run(world{present: present, excused: other.stops})
}

// takeFallbacks adds the names that a run has tried in its place. It reports whether they can be told as one requirement.
func (l *lookup) takeFallbacks(without *run, usual map[key]bool) bool {
	merged := l.Requirement
	for _, fallback := range without.lookups {
		switch {
		case usual[fallback.key]:
			continue
		case fallback.Kind == requirement.Download, fallback.Name == "Git":
			return false
		case fallback.Build:
			continue
		case fallback.Name == l.Name, fallback.Kind != l.Kind && stem(fallback.Name) == stem(l.Name):
			merged.Bounds = fallback.Bounds
			continue
		case fallback.Kind == l.Kind:
			merged.Others = slices.Concat(merged.Others, []string{fallback.Name}, fallback.Others)
			merged.Signs = slices.Concat(merged.Signs, fallback.Signs)
		default:
			merged.Signs = append(slices.Clip(merged.Signs), fallback.Requirement)
		}
		merged.Bounds = requirement.Bounds{}
	}
	l.Requirement = merged
	return true
}

// requirements lists each thing once, as the run that needs it most has seen it.
func (p *project) requirements(rich, poor *run) (all []requirement.Requirement) {
	places := map[key]int{}
	add := func(l *lookup, necessity requirement.Necessity) {
		asked := l.Requirement
		if l.isHollow || l.isForTests && necessity != requirement.Required {
			return
		}
		if asked.Necessity = necessity; l.isForTests {
			asked.Necessity = requirement.Unknown
		}
		name := key{kind: l.Kind, name: l.Name}
		switch at, isListed := places[name]; {
		case !isListed:
			places[name], all = len(all), append(all, asked)
		case asked.Necessity < all[at].Necessity, asked.Necessity == all[at].Necessity && compareVersions(asked.Bounds.Min, all[at].Bounds.Min) > 0:
			all[at] = asked
		}
	}
	for _, l := range rich.lookups {
		add(l, l.Necessity)
	}
	always := map[key]bool{}
	for _, l := range poor.linked {
		always[l.key] = always[l.key] || l.isSure && l.insists
	}
	for _, l := range rich.linked {
		switch {
		case !l.isSure:
			add(l, requirement.Unknown)
		case l.insists && always[l.key]:
			add(l, requirement.Required)
		default:
			add(l, requirement.Optional)
		}
	}
	for _, l := range poor.lookups {
		add(l, requirement.Unknown)
	}
	for _, l := range rich.disabled {
		add(l, requirement.Off)
	}
	if p.overrun == nil {
		open := p.run(world{ignoresOptions: true})
		for _, l := range slices.Concat(open.lookups, open.linked) {
			if l.Switch != "" {
				add(l, requirement.Off)
			}
		}
	}
	return all
}
