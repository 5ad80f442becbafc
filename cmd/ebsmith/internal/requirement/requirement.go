// Package requirement holds the one type for what a release asks for, whichever file or index says so.
package requirement

import (
	"cmp"
	"slices"
	"strconv"
)

// Kind is the sort of thing that is asked for. It tells how to read the name.
type Kind uint8

// The kinds of Requirement.
const (
	Software      Kind = iota // by the name of its easyconfigs, as a build tool is
	Interpreter               // the same, but it matters only to a package of that language
	PythonPackage             // by its normalised name
	RPackage
	PerlModule
	CMakePackage
	PkgConfig // by the name of its file
	Library   // as it follows -l
	Header    // as it is included
	Program
	Download // by its address; the build fetches it, so it needs a network
)

// Necessity tells whether a build can do without a thing.
type Necessity uint8

// The degrees of Necessity.
const (
	Required Necessity = iota // the build stops without it
	Optional                  // the build looks for it, and uses it if it is there
	Unknown                   // it stands under a condition that cannot be decided
	Off                       // an option turns it off
)

// A Requirement is one thing that a release asks for.
type Requirement struct {
	Kind Kind
	Name string
	// Others are further names of the same kind, any of which will do as well.
	Others []string
	// Signs are things of other kinds that the build takes for this one. Whoever provides one of them provides it.
	Signs     []Requirement
	Extras    []string // of a Python package
	Bounds    Bounds
	Necessity Necessity
	// Build tells that it is needed only to build, and not at run time.
	Build bool
	// File is the build file that asks for it, if one does, and Reason replaces the usual words for that.
	File, Reason string
	// Line is its line in File, or 0.
	Line int
	// Switch is the build option that decides whether it is looked for, if one does.
	Switch string

	line line
}

// An Extra is what only the tests, examples or documents insist on. It stops a build all the same, if they are built.
type Extra struct {
	Requirement
	// Off is the word for the configure step that leaves them out, if there is one.
	Off string
	// IsUnsure tells that only a real run could show whether they insist. There is then always an Off.
	IsUnsure bool
}

// Allows reports whether that version meets the requirement.
func (r Requirement) Allows(version string) bool { return r.Bounds.Allows(version) }

// String returns the name with its bounds.
func (r Requirement) String() string { return r.Name + r.Bounds.String() }

// Why says who asks for it.
func (r Requirement) Why() string { return cmp.Or(r.Reason, r.Place()+" asks for "+r.String()) }

// Place returns the file, and the line if that is known.
func (r Requirement) Place() string {
	if r.Line == 0 {
		return r.File
	}
	return r.File + ":" + strconv.Itoa(r.Line)
}

// OfKind returns the requirements that are of one of some kinds, in their order.
func OfKind(all []Requirement, kinds ...Kind) []Requirement {
	return slices.DeleteFunc(slices.Clone(all), func(r Requirement) bool { return !slices.Contains(kinds, r.Kind) })
}

// A Provider is a dependency that brings what is required.
type Provider struct {
	By      string
	Version string // of the package; empty if unknown
}

// Meets reports whether there is a provider, and its version is not known to be wrong.
func (p Provider) Meets(r Requirement) bool {
	return p.By != "" && (p.Version == "" || r.Allows(p.Version))
}
