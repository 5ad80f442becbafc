package lint

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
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
	// Subject names the software or the package that a rule of a release finds amiss, and Quote holds lines from another file.
	Subject, Quote string
	// Span is the bytes at fault; it is empty for a finding about the whole file.
	Span text.Span
	// End is the first position past the fault.
	Start, End text.Position
	// Fix is nil if there is no safe one.
	Fix *Fix
	// Old tells that the file had it before the change; see [Linter.Compare].
	Old bool

	rule   *Rule
	faults []string // see StandsFor
	asks   bool     // the message ends in a question
	lines  *text.Lines
	src    string
}

// MayStopBuild tells a fault of the build from one of layout or of upstream's policy.
func (f Finding) MayStopBuild() bool {
	return f.rule != nil && (f.rule.Harm != 0 || f.Severity == Error && f.rule.Site && !f.rule.Style)
}

// Snippet shows the line at fault with a caret beneath it. It is empty for a finding about the whole
// file, and in a line so long that it may hold thousands of findings.
func (f Finding) Snippet() string {
	const longestLine = 10_000
	if f.lines == nil || f.Span == (text.Span{}) {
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

	// Path is where the file belongs, in the terms of Target.Path; it is empty if the file stays.
	Path string
	// Mode is the permissions that it should have; 0 if they stay.
	Mode fs.FileMode

	changes []string // see Finding.Changing
}

// WithFix attaches edits that leave every value as it is, unless Changing follows. It does nothing without
// edits. The title is a short order, such as "remove the blanks".
func (f *Finding) WithFix(title string, edits ...text.Edit) *Finding {
	if len(edits) > 0 {
		f.Fix = &Fix{Title: title, Edits: edits}
	}
	return f
}

// Changing names the top-level names whose values the fix may alter, add or remove. A fix that changes
// any other is not applied.
func (f *Finding) Changing(names ...string) *Finding {
	if f.Fix != nil {
		f.Fix.changes = names
	}
	return f
}

// DidYouMean ends a message with the candidate nearest to word, if one is near.
func DidYouMean(word string, candidates []string) string {
	if near := text.Nearest(word, candidates, 1); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return ""
}

// Suggest ends the message as [DidYouMean] does, or else with fallback.
func (f *Finding) Suggest(word string, candidates []string, fallback string) *Finding {
	question := DidYouMean(word, candidates)
	f.Message, f.asks = f.Message+cmp.Or(question, fallback), question != ""
	return f
}

// AddSentence puts a further sentence after the message.
func (f *Finding) AddSentence(format string, args ...any) {
	if !f.asks {
		f.Message += "."
	}
	f.Message, f.asks = f.Message+" "+fmt.Sprintf(format, args...), false
}

// Soften makes a finding a warning, whose fix is a decision.
func (f *Finding) Soften() {
	if f.Severity = Warning; f.Fix != nil {
		f.Fix.OnRequest = true
	}
}

// located returns the findings in the order of the text, with their lines and columns. One that was
// reported twice, as happens with a value in several places, is given once.
func (p *Pass) located() []Finding {
	if len(p.findings) == 0 {
		return nil
	}
	slices.SortStableFunc(p.findings, func(a, b *Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	type identity struct {
		rule, message string
		start         int
	}
	seen := make(map[identity]bool, len(p.findings))
	findings := make([]Finding, 0, len(p.findings))
	at := cursor{src: p.Source, lines: text.NewLines(p.Source)}
	readsHost := sync.OnceValue(p.File.ReadsHost)
	for _, f := range p.findings {
		if f.Fix != nil && p.File != nil && p.Err == nil && p.File.RevealedBy(f.Fix.Edits) {
			f.Fix = nil
		}
		// Such a fix was tried for one environment only.
		if f.Fix != nil && len(f.Fix.changes) > 0 && readsHost() {
			f.Fix.OnRequest = true
		}
		if id := (identity{f.Rule, f.Message, f.Span.Start}); !seen[id] {
			seen[id] = true
			findings = append(findings, at.place(*f, p.name))
		}
	}
	markOld(findings, p.linter.former[p.name])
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
	c.moveTo(f.Span.Start)
	end := *c
	end.moveTo(f.Span.End)
	if f.Fix != nil && f.rule.OnRequest {
		f.Fix.OnRequest = true
	}
	f.File, f.Start, f.End, f.lines, f.src = file, c.position, end.position, c.lines, c.src
	return f
}

// RulesOf names the rules of some findings, each once.
func RulesOf(findings []Finding) string {
	var ids []string
	for _, f := range findings {
		ids = append(ids, f.Rule)
	}
	return strings.Join(text.Distinct(ids), ", ")
}
