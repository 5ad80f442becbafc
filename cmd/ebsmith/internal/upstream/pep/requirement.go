package pep

import (
	"fmt"
	"strings"

	"deps.dev/util/pypi"
)

// A Requirement is one line of a release's Requires-Dist.
type Requirement struct {
	Name      string   // normalised
	Extras    []string // normalised
	Range     string   // the specifier as written; empty for any version
	Specifier Specifier
	marker    string
}

// ParseRequirement reads a line such as `knot[fast]>=2; python_version < "3.13"`.
// A requirement by address (`knot @ https://...`) admits any version.
func ParseRequirement(line string) (Requirement, error) {
	line = strings.TrimSpace(line)
	if head, address, found := strings.Cut(line, "@"); found && !strings.Contains(head, ";") {
		_, marker, _ := strings.Cut(address, " ;")
		line = head + ";" + marker
	}
	dep, err := pypi.ParseDependency(line)
	if err != nil {
		return Requirement{}, err
	}
	r := Requirement{Name: dep.Name, Range: strings.Join(strings.Fields(dep.Constraint), ""), marker: dep.Environment}
	if r.Name == "" {
		return Requirement{}, fmt.Errorf("the requirement %q names no project", line)
	}
	r.Extras = SplitExtras(dep.Extras)
	r.Specifier, err = ParseSpecifier(r.Range)
	return r, err
}

// SplitExtras returns the normalised names in a comma-separated list of extras.
func SplitExtras(list string) []string {
	var extras []string
	for extra := range strings.SplitSeq(list, ",") {
		if extra = Normalize(extra); extra != "" {
			extras = append(extras, extra)
		}
	}
	return extras
}

// Applies reports whether the requirement holds in env when its project is installed
// with the given extra, which may be empty.
func (r Requirement) Applies(env Environment, extra string) (bool, error) {
	if r.marker == "" {
		return true, nil
	}
	m := marker{rest: r.marker, env: env, extra: extra}
	holds := m.disjunction(0)
	if m.failed || strings.TrimSpace(m.rest) != "" {
		return false, fmt.Errorf("cannot evaluate the marker %q", r.marker)
	}
	return holds, nil
}
