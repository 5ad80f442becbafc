package cmake

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// This file tells which option decides whether a command is reached.

// A gate is a condition that reads an option, on the way to the current command.
type gate struct {
	option string
	// holds is what the condition comes to with the options as they are. isPassed tells that a later clause is being run.
	holds      truth
	isPassed   bool
	isOn       bool
	isForTests bool
}

func (g gate) isShut() bool { return g.holds == truthOf(g.isPassed) }

var (
	// Many projects test such a variable without declaring it.
	switchLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|_)(USE|WITH|WITHOUT|ENABLE|DISABLE|BUILD)_`) })
	forTests   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|_)((UNIT_?)?TEST(S|ING)?|EXAMPLES?|DOCS?|DOCUMENTATION|BENCHMARKS?)($|_)`)
	})
	againstTests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|_)(NO|DISABLE|SKIP|WITHOUT)_(TEST(S|ING)?|EXAMPLES?)$`)
	})
)

// nameMatches remembers its answers, as the same names come up in every run.
func (p *project) nameMatches(pattern *regexp.Regexp, name string) bool {
	does, isDecided := p.matched[match{pattern, name}]
	if !isDecided {
		does = p.spend(4+len(name)/4) && pattern.MatchString(name)
		p.matched[match{pattern, name}] = does
	}
	return does
}

type match struct {
	pattern *regexp.Regexp
	name    string
}

// passGate decides a clause of an if(), whose earlier clauses have left their gates from an index on.
func (r *run) passGate(clause *command, first int) truth {
	if last := len(r.gates) - 1; last >= first {
		r.gates[last].isPassed = true
	}
	holds := r.condition(clause)
	if len(r.tested) == 0 {
		return holds
	}
	g := gate{option: r.tested[0], holds: holds}
	if r.ignoresOptions {
		r.ignoresOptions = false
		g.holds = r.condition(clause)
		r.ignoresOptions = true
	}
	// The options that agree with the outcome are those that brought it about.
	causes := slices.DeleteFunc(r.tested, func(name string) bool { return isOn(r.stored(name)) == -g.holds })
	if len(causes) > 0 {
		g.option = causes[0]
	}
	g.isOn = isOn(r.stored(g.option)) == yes
	g.isForTests = len(causes) > 0 && !slices.ContainsFunc(causes, func(name string) bool {
		return !r.nameMatches(forTests(), name) || isOn(r.defines[name]) == yes
	})
	r.gates = append(r.gates, g)
	return holds
}

// readGates notes on a look-up the option that decides about it.
func (r *run) readGates(l *lookup) {
	r.spend(len(r.gates))
	best := 0
	for _, g := range r.gates {
		l.isForTests = l.isForTests || g.isForTests && !g.isPassed
		switch {
		case l.off != "" || g.isPassed || len(g.option) > maxNameBytes || !r.nameMatches(plausibleName(), g.option):
		case g.isForTests && g.isOn:
			l.off = "-D" + g.option + "=OFF"
		case !g.isOn && g.holds == yes && r.nameMatches(againstTests(), g.option):
			l.off = "-D" + g.option + "=ON"
		}
		if r.ignoresOptions && !g.isShut() {
			continue
		}
		rank := 1
		if g.isOn != r.ignoresOptions {
			rank++
		}
		if len(g.option) <= maxNameBytes && strings.Contains(strings.ToLower(g.option), stem(l.Name)) {
			rank += 2
		}
		if rank > best && plausibleName().MatchString(g.option) {
			l.Switch, best = g.option, rank
		}
	}
}

// noteExtra keeps what a folder of tests insists on, if that is sure or an option avoids it.
func (r *run) noteExtra(l *lookup) {
	if !r.isVendored && (l.isSure || l.off != "") {
		r.extras = append(r.extras, requirement.Extra{Requirement: l.Requirement, Off: l.off})
	}
}

// stem is what the names of one thing have in common.
func stem(name string) string {
	return strings.TrimRight(strings.TrimPrefix(strings.ToLower(name), "lib"), "0123456789.-")
}
