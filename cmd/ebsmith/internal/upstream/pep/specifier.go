package pep

import (
	"fmt"
	"strings"
)

// A Specifier is a set of versions, such as ">=1.2,!=1.3.*". The zero value holds them all.
type Specifier struct{ clauses []clause }

type clause struct {
	op       string
	text     string // the operand as written
	version  Version
	numbers  int // how many release numbers were written
	wildcard bool
}

// ParseSpecifier reads comma-separated clauses. Like the installers of their day, it
// reads the ">=3.6.*" of old uploads as ">=3.6".
func ParseSpecifier(s string) (Specifier, error) {
	var spec Specifier
	for part := range strings.SplitSeq(s, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		c, ok := parseClause(part)
		if !ok {
			return Specifier{}, fmt.Errorf("%q is not a version specifier", s)
		}
		spec.clauses = append(spec.clauses, c)
	}
	return spec, nil
}

func parseClause(s string) (c clause, ok bool) {
	operand := strings.TrimLeft(s, "<>=!~")
	c.op, c.text = s[:len(s)-len(operand)], strings.TrimSpace(operand)
	if c.op == "===" {
		return c, c.text != ""
	}
	operand, c.wildcard = strings.CutSuffix(c.text, ".*")
	var err error
	if c.version, err = ParseVersion(operand); err != nil {
		return c, false
	}
	release := strings.TrimLeft(operand[strings.IndexByte(operand, '!')+1:], "vV")
	c.numbers = strings.Count(leadingNumbers(release), ".") + 1
	switch c.op {
	case "==", "!=", "<", "<=", ">", ">=":
		return c, true
	case "~=":
		return c, c.numbers > 1
	}
	return c, false
}

// Allows reports whether version is in the set. A pre-release counts like any other
// version, as it does once it is installed; what is no version meets only "===".
func (s Specifier) Allows(version string) bool {
	if len(s.clauses) == 0 {
		return true
	}
	v, err := ParseVersion(version)
	for _, c := range s.clauses {
		if c.op == "===" {
			if !strings.EqualFold(c.text, version) {
				return false
			}
		} else if err != nil || !c.allows(v) {
			return false
		}
	}
	return true
}

func (c clause) allows(v Version) bool {
	order := v.public().Compare(c.version)
	switch c.op {
	case "==":
		return c.equals(v)
	case "!=":
		return !c.equals(v)
	case "~=":
		return order >= 0 && v.sharesPrefix(c.version, c.numbers-1)
	case "<=":
		return order <= 0
	case ">=":
		return order >= 0
	case "<": // "<2" keeps out 2.0rc1
		return order < 0 && (!v.IsPrerelease() || c.version.IsPrerelease() || !v.sameRelease(c.version))
	default: // ">2" keeps out 2.0.post1
		return order > 0 && (!v.isPost() || c.version.isPost() || !v.sameRelease(c.version))
	}
}

func (c clause) equals(v Version) bool {
	switch {
	case c.wildcard:
		return v.sharesPrefix(c.version, c.numbers)
	case strings.Contains(c.text, "+"):
		return v.Compare(c.version) == 0
	}
	return v.public().Compare(c.version) == 0
}
