package upstream

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/templates"
)

// A record is a paragraph of R's DESCRIPTION and PACKAGES files: fields by name.
type record map[string]string

// records returns the paragraphs of a text. A second Package field starts one too, since R also takes a line of
// blanks for the end of a paragraph.
func records(text string) []record {
	all := []record{{}}
	for name, value := range templates.Fields(text) {
		if name == "" || name == "Package" && all[len(all)-1][name] != "" {
			all = append(all, record{})
		}
		if name != "" {
			all[len(all)-1][name] = value
		}
	}
	return slices.DeleteFunc(all, func(r record) bool { return len(r) == 0 })
}

// requirements returns what must be installed first, R itself included.
func (r record) requirements() ([]Requirement, error) {
	var requirements []Requirement
	for item := range strings.SplitSeq(r["Depends"]+","+r["Imports"]+","+r["LinkingTo"], ",") {
		name, condition, _ := strings.Cut(strings.Join(strings.Fields(item), ""), "(")
		requirement := Requirement{Name: name, Range: strings.TrimSuffix(condition, ")")}
		if name == "" || slices.ContainsFunc(requirements, func(n Requirement) bool { return n.String() == requirement.String() }) {
			continue
		}
		bound := strings.TrimLeft(requirement.Range, "<>=!")
		orders, known := ordersOf[strings.TrimSuffix(requirement.Range, bound)]
		switch {
		case !isPlainName(name) || requirement.Range != "" && !known:
			return nil, fmt.Errorf("%s %s: cannot read the requirement %q", r["Package"], r["Version"], strings.TrimSpace(item))
		// "R (>= r56550)" names a revision of R's sources, which every release since has.
		case requirement.Range != "" && !strings.HasPrefix(bound, "r"):
			requirement.allows = func(version string) bool { return slices.Contains(orders, compareR(version, bound)) }
		}
		requirements = append(requirements, requirement)
	}
	return requirements, nil
}

// ordersOf holds for each operator the results of a comparison that satisfy it.
var ordersOf = map[string][]int{">=": {0, 1}, ">": {1}, "<=": {-1, 0}, "<": {-1}, "==": {0}, "!=": {-1, 1}}

// compareR orders R's versions: whole numbers, between which "." and "-" mean the same.
func compareR(a, b string) int {
	return slices.CompareFunc(rNumbers(a), rNumbers(b), func(x, y string) int {
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
	})
}

func rNumbers(version string) []string {
	numbers := strings.FieldsFunc(version, func(r rune) bool { return r == '.' || r == '-' })
	for i := range numbers {
		numbers[i] = strings.TrimLeft(numbers[i], "0")
	}
	for len(numbers) > 0 && numbers[len(numbers)-1] == "" {
		numbers = numbers[:len(numbers)-1]
	}
	return numbers
}

func isRVersion(s string) bool { return s != "" && strings.Trim(s, "0123456789.-") == "" }

// PartsOfR returns the names under which R itself, and the packages that come with it and
// have its version, are required.
func PartsOfR() []string {
	return strings.Fields("R base compiler datasets graphics grDevices grid methods parallel splines stats stats4 tcltk tools utils")
}
