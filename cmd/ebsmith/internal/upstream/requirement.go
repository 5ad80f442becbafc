package upstream

import (
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

// A Requirement is what one package asks of another.
type Requirement struct {
	Name   string // a Key of the catalog
	Extras []string
	Range  string // as in ">=2,<3"; empty for any version
	allows func(version string) bool
}

// Allows reports whether that version of the package meets the requirement.
func (r Requirement) Allows(version string) bool { return r.allows == nil || r.allows(version) }

// String returns the name with its range.
func (r Requirement) String() string { return r.Name + r.Range }

// PythonRequirement reads one line of a package's requirements. It returns none if the line is not for env and those extras.
func PythonRequirement(line string, env pep.Environment, extras []string) ([]Requirement, error) {
	for _, extra := range append([]string{""}, extras...) {
		if parsed, added, err := requirement(line, env, extra); added || err != nil {
			return []Requirement{requirementOf(parsed)}, err
		}
	}
	return nil, nil
}

func requirementOf(r pep.Requirement) Requirement {
	return Requirement{Name: r.Name, Extras: r.Extras, Range: r.Range, allows: r.Specifier.Allows}
}

// RRequirements reads a list as the Imports of a DESCRIPTION file has it.
func RRequirements(list string) ([]Requirement, error) {
	return record{"Package": "DESCRIPTION", "Imports": list}.requirements()
}

// requirement reads a line, and reports whether it holds with that extra and for its sake.
func requirement(line string, env pep.Environment, extra string) (r pep.Requirement, added bool, err error) {
	if r, err = pep.ParseRequirement(line); err != nil {
		// A flaw in the part for some other extra is of no concern.
		if _, marker, _ := strings.Cut(line, ";"); strings.Contains(marker, "extra") && (extra == "" || !strings.Contains(marker, extra)) {
			err = nil
		}
		return r, false, err
	}
	always, err := r.Applies(env, "")
	if extra == "" || err != nil {
		return r, always, err
	}
	withExtra, err := r.Applies(env, extra)
	return r, withExtra && !always, err
}
