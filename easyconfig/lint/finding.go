package lint

import (
	"cmp"
	"io/fs"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Finding is one fault in one file.
type Finding struct {
	File     string // the Target's Name, or for a patch a name beside it
	Rule     string
	Severity Severity
	Message  string
	// End is the first position past the fault.
	Start, End text.Position
	// Fix is nil if there is no safe one.
	Fix *Fix
	// Old tells that the file had it before the change; see [Linter.Compare].
	Old bool

	rule   *Rule    // nil if it is off
	faults []string // see standsFor
	span   text.Span
	lines  *text.Lines
	src    string
}

// Snippet shows the line at fault with a caret beneath it. It is empty for a finding about the whole
// file, and in a line so long that it may hold thousands of findings.
func (f Finding) Snippet() string {
	const longestLine = 10_000
	if f.lines == nil || f.span == (text.Span{}) {
		return ""
	}
	if line := f.lines.Line(f.Start.Line); line.End-line.Start > longestLine {
		return ""
	}
	return f.lines.Snippet(f.Start)
}

// A Fix mends a finding. It edits the text, moves the file or sets its mode.
type Fix struct {
	Title string
	// Edits is empty for a fix that moves the file or sets its mode; a [Repair] tells how.
	Edits []text.Edit
	// OnRequest is set if the fix takes a decision, and so should be applied only when asked for.
	OnRequest bool

	changes []string    // see Finding.changing
	path    string      // where the file belongs, in the terms of Target.Path; empty if it stays
	mode    fs.FileMode // the permissions that it should have; 0 if they stay
}

// fix attaches edits that leave every value as it is, unless changing follows. It does nothing without
// edits. The title is a short order, such as "remove the blanks".
func (f *Finding) fix(title string, edits ...text.Edit) *Finding {
	if len(edits) > 0 {
		f.Fix = &Fix{Title: title, Edits: edits}
	}
	return f
}

// changing names the top-level names whose values the fix may alter, add or remove. A fix that changes
// any other is not applied.
func (f *Finding) changing(names ...string) *Finding {
	if f.Fix != nil {
		f.Fix.changes = names
	}
	return f
}

// located returns the findings in the order of the text, with their lines and columns. One that was
// reported twice, as happens with a value in several places, is given once.
func (p *pass) located() []Finding {
	if len(p.findings) == 0 {
		return nil
	}
	slices.SortStableFunc(p.findings, func(a, b *Finding) int { return cmp.Compare(a.span.Start, b.span.Start) })
	type identity struct {
		rule, message string
		start         int
	}
	seen := make(map[identity]bool, len(p.findings))
	findings := make([]Finding, 0, len(p.findings))
	at := cursor{src: p.src, lines: text.NewLines(p.src)}
	readsHost := sync.OnceValue(p.readsHost)
	for _, f := range p.findings {
		if f.Fix != nil && p.file != nil && p.file.RevealedBy(f.Fix.Edits) {
			f.Fix = nil
		}
		// Such a fix was tried for one environment only.
		if f.Fix != nil && len(f.Fix.changes) > 0 && readsHost() {
			f.Fix.OnRequest = true
		}
		if id := (identity{f.Rule, f.Message, f.span.Start}); !seen[id] {
			seen[id] = true
			findings = append(findings, at.place(*f, p.name))
		}
	}
	markOld(findings, p.former[p.name])
	return findings
}

// A cursor converts rising offsets to positions. It counts on from the last one, so that many findings
// in one long line cost no more than the line.
type cursor struct {
	src      string
	lines    *text.Lines
	offset   int
	lineEnd  int
	position text.Position
}

func (c *cursor) moveTo(offset int) {
	offset = min(max(offset, c.offset, text.LineStart(c.src, 0)), len(c.src))
	if c.position.Line > 0 && offset <= c.lineEnd {
		c.position.Column += utf8.RuneCountInString(c.src[c.offset:offset])
	} else {
		c.position, c.lineEnd = c.lines.Position(offset), text.LineEnd(c.src, offset)
	}
	c.offset = offset
}

func (c *cursor) place(f Finding, file string) Finding {
	c.moveTo(f.span.Start)
	end := *c
	end.moveTo(f.span.End)
	if f.Fix != nil && f.rule.OnRequest {
		f.Fix.OnRequest = true
	}
	f.File, f.Start, f.End, f.lines, f.src = file, c.position, end.position, c.lines, c.src
	return f
}
