// Package remark holds what a step has to say about a file: notes, which are advice, and open points,
// which a person must still settle.
package remark

import (
	"fmt"
	"slices"
)

// Kind tells what a remark is about. Code goes by the kind, so that rewording a text changes nothing.
type Kind string

// The kinds.
const (
	Refused     Kind = "refused"            // the file cannot be made
	Present     Kind = "present"            // the file, or one like it, exists already
	Missing     Kind = "missing-dependency" // no easyconfig provides something that it needs
	Dependency  Kind = "dependency"
	Downgrade   Kind = "downgrade" // something goes back to an earlier major version
	Version     Kind = "version"   // which release the software gets
	Value       Kind = "value"     // a parameter that was computed, guessed or left as it was
	Source      Kind = "source"
	Requirement Kind = "requirement" // what the software's own files ask for
	Extension   Kind = "extension"
	Patch       Kind = "patch"
	Checksum    Kind = "checksum"
	Carried     Kind = "site-edit" // what a site had changed in its old file
	Lint        Kind = "lint"
	Risk        Kind = "risk" // a finding that may stop the build, and is no open point as it is not certain or not new
)

// Remark is one note or open point.
type Remark struct {
	Kind Kind
	Open bool
	// Subject names the software that is missing, or the requirement or the file that is at fault.
	Subject string
	// Rule is that of a finding.
	Rule string
	// Text is for people. Lines after the first quote something, such as a hunk.
	Text string
}

// List holds remarks in the order in which they were made.
type List []Remark

// Note adds advice.
func (l *List) Note(kind Kind, format string, args ...any) {
	*l = append(*l, Remark{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// Open adds an open point.
func (l *List) Open(kind Kind, format string, args ...any) {
	*l = append(*l, Remark{Kind: kind, Open: true, Text: fmt.Sprintf(format, args...)})
}

// Add appends the remarks of another step.
func (l *List) Add(more ...Remark) { *l = append(*l, more...) }

// HasOpen reports whether there is an open point.
func (l List) HasOpen() bool { return slices.ContainsFunc(l, func(r Remark) bool { return r.Open }) }

// OpenPoints returns the list without its notes.
func (l List) OpenPoints() List {
	return slices.DeleteFunc(slices.Clone(l), func(r Remark) bool { return !r.Open })
}

// HasOpenOf reports whether there is an open point of a kind.
func (l List) HasOpenOf(kind Kind) bool {
	return slices.ContainsFunc(l, func(r Remark) bool { return r.Open && r.Kind == kind })
}

// Texts returns the wording of the notes and of the open points.
func (l List) Texts() (notes, open []string) {
	for _, r := range l {
		if r.Open {
			open = append(open, r.Text)
		} else {
			notes = append(notes, r.Text)
		}
	}
	return notes, open
}
