package requirement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// This file reads the notations of Python and R, which build files and indexes share.

// A line is how a package's requirement was written. Whether it holds, and whether a flaw in it matters, shows only
// when the interpreter and the extras are known.
type line struct {
	text   string
	python pep.Requirement
	flaw   error
}

// Python reads a line such as `knot[fast]>=2; python_version < "3.13"`. [Requirement.AddedBy] tells of a flaw in it.
func Python(text string) Requirement {
	parsed, flaw := pep.ParseRequirement(text)
	return Requirement{
		Kind: PythonPackage, Name: parsed.Name, Extras: parsed.Extras,
		Bounds: Bounds{written: parsed.Range, allows: parsed.Specifier.Allows}, line: line{text, parsed, flaw},
	}
}

// ordersOf holds for each of R's operators the results of a comparison that satisfy it.
var ordersOf = map[string][]int{">=": {0, 1}, ">": {1}, "<=": {-1, 0}, "<": {-1}, "==": {0}, "!=": {-1, 1}}

// IsSafeName reports whether a name or a version is safe in an address, a path and an easyconfig.
func IsSafeName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+!"
	return s != "" && s[0] != '.' && s[0] != '-' && strings.Trim(s, allowed) == ""
}

// R reads an item of Depends, Imports or LinkingTo, such as "knot (>= 2)". [Requirement.AddedBy] tells of a flaw in it.
func R(text string) Requirement {
	name, condition, _ := strings.Cut(strings.Join(strings.Fields(text), ""), "(")
	condition = strings.TrimSuffix(condition, ")")
	r := Requirement{Kind: RPackage, Name: name, Bounds: Bounds{written: condition}, line: line{text: text}}
	bound := strings.TrimLeft(condition, "<>=!")
	switch orders, known := ordersOf[strings.TrimSuffix(condition, bound)]; {
	case !IsSafeName(name) || condition != "" && !known:
		r.line.flaw = fmt.Errorf("cannot read the requirement %q", strings.TrimSpace(text))
	// "R (>= r56550)" names a revision of R's sources, which every release since has.
	case condition != "" && !strings.HasPrefix(bound, "r"):
		r.Bounds.allows = func(v string) bool { return slices.Contains(orders, version.CompareR(v, bound)) }
	}
	return r
}

// AddedBy reports whether a package's requirement holds with an extra and for its sake, or else with none.
func (r Requirement) AddedBy(env pep.Environment, extra string) (bool, error) {
	if r.line.flaw != nil {
		// A flaw in the part for some other extra is of no concern.
		if _, marker, _ := strings.Cut(r.line.text, ";"); strings.Contains(marker, "extra") && (extra == "" || !strings.Contains(marker, extra)) {
			return false, nil
		}
		return false, r.line.flaw
	}
	always, err := r.line.python.Applies(env, "")
	if extra == "" || err != nil {
		return always, err
	}
	withExtra, err := r.line.python.Applies(env, extra)
	return withExtra && !always, err
}

// Holding returns the packages that must be installed in an environment with some extras, and a note for each line that cannot be read.
func Holding(packages []Requirement, env pep.Environment, extras []string) (held []Requirement, unread remark.List) {
	for _, r := range packages {
		holds, err := r.AddedBy(env, "")
		for i := 0; i < len(extras) && !holds && err == nil; i++ {
			holds, err = r.AddedBy(env, extras[i])
		}
		switch pinned := facts.PinnedBy(r.Name); {
		case err != nil:
			unread.Note(remark.Requirement, "the requirement %q is left out: %v", r.line.text, err)
		case !holds || r.Kind == RPackage && r.Name == facts.RItself:
		case pinned != "":
			held = append(held, Requirement{Kind: r.Kind, Name: pinned, Build: r.Build, File: r.File})
		default:
			held = append(held, r)
		}
	}
	return held, unread
}
