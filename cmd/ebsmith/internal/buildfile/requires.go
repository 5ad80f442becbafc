package buildfile

import (
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// This file holds the ways in which a reader adds to what a build requires.

// atLeast is a lower bound on a tool or an interpreter.
func atLeast(kind requirement.Kind, software, version, file string) requirement.Requirement {
	return requirement.Requirement{
		Kind: kind, Name: software, Bounds: requirement.Bounds{Min: version}, Build: kind != requirement.Interpreter,
		File: file, Reason: file + " asks for " + version + " or later",
	}
}

// bound adds a requirement if it says anything of the version.
func (b *Build) bound(r requirement.Requirement) {
	if !r.Bounds.IsZero() {
		b.Requires = append(b.Requires, r)
	}
}

// looksFor adds a library, and reports whether that is one which a dependency would have to bring.
func (b *Build) looksFor(library requirement.Requirement) bool {
	counts := IsPlainName(library.Name) && !facts.IsCompilerFeature(library.Name)
	if counts {
		b.Requires = append(b.Requires, library)
	}
	return counts
}

// packages adds lines in the notation of Python or R.
func (r *reader) packages(b *Build, read func(string) requirement.Requirement, build bool, file string, lines []string) {
	for i, line := range lines {
		if line = withoutNote(line); line != "" {
			asked := read(line)
			asked.Build, asked.File = build, file
			if written, _, _ := strings.Cut(line, " ;"); i < maxLocated {
				asked.Line = lineOf(r.text(file), written)
			}
			b.Requires = append(b.Requires, asked)
		}
	}
}

func withoutNote(line string) string {
	line, _, _ = strings.Cut(" "+line, " #")
	return strings.TrimSpace(line)
}

// maxLocated is how many items of a list get their line, as each takes a search of the file.
const maxLocated = 200

// lineOf returns the first line that has some words whole, or 0.
func lineOf(text, words string) int {
	inName := func(at int) bool {
		return at >= 0 && at < len(text) && (IsPlainName(text[at:at+1]) || text[at] == '-' || text[at] == '.')
	}
	for from := 0; from < min(len(text), 1<<18); {
		at := strings.Index(text[from:], words)
		if at < 0 {
			break
		}
		if at += from; !inName(at-1) && !inName(at+len(words)) {
			return 1 + strings.Count(text[:at], "\n")
		}
		from = at + 1
	}
	return 0
}
