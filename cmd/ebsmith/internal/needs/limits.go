package needs

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// Limits holds, by software, the requirements that bound the version of a dependency.
type Limits map[string][]requirement.Requirement

// Add takes a requirement as a limit on a software, if it says anything of the version.
func (l Limits) Add(software string, r requirement.Requirement) {
	if !r.Bounds.IsZero() {
		l[software] = append(l[software], r)
	}
}

// Clone returns limits that can grow apart from these.
func (l Limits) Clone() Limits {
	clone := Limits{}
	for software, all := range l {
		clone[software] = slices.Clone(all)
	}
	return clone
}

// On joins the limits of a software into what the solver takes.
func (l Limits) On(software string) solve.Bound {
	all := l[software]
	if all == nil {
		return solve.Bound{}
	}
	reasons := make([]string, len(all))
	for i, r := range all {
		reasons[i] = r.Why()
	}
	return solve.Bound{Reason: strings.Join(reasons, " and "), Allows: func(version string) bool {
		return !slices.ContainsFunc(all, func(r requirement.Requirement) bool { return !r.Allows(version) })
	}}
}

// Bounds returns all limits as the solver takes them.
func (l Limits) Bounds() map[string]solve.Bound {
	bounds := map[string]solve.Bound{}
	for software := range l {
		bounds[software] = l.On(software)
	}
	return bounds
}
