package requirement

import (
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Bounds are the versions that will do. The zero value allows all.
type Bounds struct {
	// Min is the oldest version that will do, and Below the first that will not. Both are digits and dots, or empty.
	Min, Below string
	// LiftedBy is a build option that makes Below void.
	LiftedBy string

	// A language's own notation, with its own order of versions, takes the place of those.
	written string
	allows  func(version string) bool
}

// PythonBounds reads a specifier of PEP 440. One that cannot be read allows all.
func PythonBounds(written string) Bounds {
	specifier, _ := pep.ParseSpecifier(written)
	return Bounds{written: written, allows: specifier.Allows}
}

// PerlBounds reads the least version of a Perl module. Perl compares such numbers as decimals, so 1.5 is above 1.10.
// Ranges and versions with several dots allow all.
func PerlBounds(written string) Bounds {
	least, err := strconv.ParseFloat(written, 64)
	if err != nil || least <= 0 || strings.Trim(written, "0123456789.") != "" {
		return Bounds{}
	}
	return Bounds{written: ">=" + written, allows: func(version string) bool {
		number, err := strconv.ParseFloat(version, 64)
		return err != nil || number >= least
	}}
}

// IsZero reports whether nothing is said of the version.
func (b Bounds) IsZero() bool { return b.Min == "" && b.Below == "" && b.written == "" }

// Allows reports whether a version is within the bounds. One that cannot be placed between Min and Below is.
func (b Bounds) Allows(v string) bool {
	if b.Min == "" && b.Below == "" {
		return b.allows == nil || b.allows(v)
	}
	constraint, _ := version.ParseConstraint(b.String()) // one that cannot be read allows all
	ok, known := constraint.Allows(v)
	return ok || !known
}

// String returns the bounds as in ">=2,<3".
func (b Bounds) String() string {
	written := b.written
	if b.Min != "" {
		written = ">=" + b.Min
	}
	if b.Below != "" {
		written = strings.TrimPrefix(written+",<"+b.Below, ",")
	}
	return written
}
