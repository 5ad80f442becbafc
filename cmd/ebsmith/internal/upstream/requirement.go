package upstream

import "github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"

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

// PythonRequirement reads one line of a package's requirements. It returns none if the line is not for env.
func PythonRequirement(line string, env pep.Environment) ([]Requirement, error) {
	parsed, err := pep.ParseRequirement(line)
	if err != nil {
		return nil, err
	}
	if applies, err := parsed.Applies(env, ""); !applies || err != nil {
		return nil, err
	}
	return []Requirement{requirementOf(parsed)}, nil
}

func requirementOf(r pep.Requirement) Requirement {
	return Requirement{Name: r.Name, Extras: r.Extras, Range: r.Range, allows: r.Specifier.Allows}
}

// RRequirements reads a list as the Imports of a DESCRIPTION file has it.
func RRequirements(list string) ([]Requirement, error) {
	return record{"Package": "DESCRIPTION", "Imports": list}.requirements()
}
