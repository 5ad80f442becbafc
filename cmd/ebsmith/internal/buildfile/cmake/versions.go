package cmake

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// This file finds the versions of CMake that will do, and reads bounds on other things.

const (
	policyFloor = "CMAKE_POLICY_VERSION_MINIMUM"
	// CMake 4 has dropped the behaviour of versions before this one, and so the old side of each policy up to that.
	oldestPolicies, lastDroppedPolicy = "3.5", "CMP0065"
)

var dotted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,9}(\.\d{1,9}){0,5}$`) })

// A demand is what one command asks of CMake's version.
type demand struct {
	at         *command
	min        string
	refusal    string // why CMake 4 will not do
	isLiftable bool
}

func (r *run) minimumRequired(args words) flow {
	oldest, _, _ := strings.Cut(args.after("VERSION"), "...")
	r.set("CMAKE_MINIMUM_REQUIRED_VERSION", oldest)
	r.namesVersion = true
	return r.policy(words{"VERSION", args.after("VERSION")})
}

func (r *run) policy(args words) flow {
	d := demand{at: r.at}
	switch oldest, newest, _ := strings.Cut(args.at(1), "..."); {
	case args.at(0) == "GET":
		r.set(args.at(2), unknown)
	case args.at(0) == "SET" && args.at(2) == "OLD" && len(oldest) == len(lastDroppedPolicy) && isKnown(oldest) && oldest <= lastDroppedPolicy:
		d.refusal = "asks for the old behaviour of " + oldest
	case args.at(0) == "VERSION" && dotted().MatchString(oldest):
		d.min = oldest
		r.set(policyKey, cmp.Or(newest, oldest))
		isLifted := r.stored(policyFloor) != undefined && r.stored(policyFloor) != r.defines[policyFloor]
		if policies := cmp.Or(newest, oldest); dotted().MatchString(policies) && compareVersions(policies, oldestPolicies) < 0 && !isLifted {
			d.refusal, d.isLiftable = "is written for CMake "+policies, true
		}
	}
	if args.at(0) == "SET" {
		r.set(policyKey+args.at(1), args.at(2))
	}
	if r.doubts == 0 && d.min+d.refusal != "" {
		r.demands = append(r.demands, d)
	}
	return onward
}

// policyKey is the variable for the version whose policies hold. Followed by a policy, it is that policy's own setting.
const policyKey = "policy "

// hasOldPolicy reports whether the project behaves as before a policy, which came with some version.
func (r *run) hasOldPolicy(policy, since string) bool {
	if setting := r.scope.get(policyKey + policy); setting != undefined {
		return setting == "OLD"
	}
	version := r.scope.get(policyKey)
	return isKnown(version) && compareVersions(version, since) < 0 && r.stored("CMAKE_POLICY_DEFAULT_"+policy) != "NEW"
}

// cmakeBound joins the demands that both runs have met.
func cmakeBound(rich, poor *run) (bound requirement.Requirement) {
	always := map[demand]bool{}
	for _, d := range poor.demands {
		always[d] = true
	}
	var newest, refused demand
	for _, d := range rich.demands {
		always[d] = always[d] || rich.overrun != nil && d == rich.demands[0] // the other run was cut short
		if always[d] && compareVersions(d.min, newest.min) > 0 {
			newest = d
		}
		if always[d] && d.refusal != "" && (refused.at == nil || refused.isLiftable && !d.isLiftable) {
			refused = d
		}
	}
	if rich.lacksVersion() {
		refused = demand{at: rich.topProject, refusal: "begins a project without cmake_minimum_required"}
	}
	cited := cmp.Or(refused.at, newest.at)
	if cited == nil {
		return bound
	}
	bound = requirement.Requirement{Name: "CMake", Bounds: requirement.Bounds{Min: newest.min}, Build: true, File: cited.file, Line: cited.line}
	bound.Reason = bound.Place() + " asks for " + newest.min + " or later"
	if refused.at != nil {
		bound.Bounds.Below, bound.Reason = "4", bound.Place()+" "+refused.refusal+", which CMake 4 refuses"
	}
	if refused.isLiftable {
		bound.Bounds.LiftedBy = policyFloor
	}
	return bound
}

// isBasic tells the commands that a short project may use without naming a version of CMake.
var isBasic = oneOf("project set if option message add_executable add_library target_link_libraries")

func (r *run) lacksVersion() bool {
	isAdvanced := func(c *command) bool { return !isBasic(c.name) }
	return r.topProject != nil && !r.namesVersion && !r.isBlind && r.overrun == nil && slices.ContainsFunc(r.scripts[r.topProject.file].commands, isAdvanced)
}

// boundsOf returns what a comparison with a version allows.
func boundsOf(operator, version string) (b requirement.Bounds) {
	if !dotted().MatchString(version) {
		return b
	}
	cut := strings.LastIndexByte(version, '.') + 1
	last, _ := strconv.Atoi(version[cut:]) // it is digits
	next := version[:cut] + strconv.Itoa(last+1)
	switch operator {
	case ">=", ">":
		b.Min = version
	case "=":
		b.Min, b.Below = version, next
	case "<=":
		b.Below = next
	case "<":
		b.Below = version
	}
	return b
}

// packageBounds reads the version of find_package, such as "1.2", "1.2...3" or "1.2...<4".
func packageBounds(written string, isExact bool) requirement.Bounds {
	if isExact {
		return boundsOf("=", written)
	}
	oldest, newest, _ := strings.Cut(written, "...")
	b := boundsOf("<=", newest)
	if below, found := strings.CutPrefix(newest, "<"); found {
		b = boundsOf("<", below)
	}
	b.Min = boundsOf(">=", oldest).Min
	return b
}
