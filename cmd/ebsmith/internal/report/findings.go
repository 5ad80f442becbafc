package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

const (
	faint  = "2"
	yellow = "33"
)

// maxCarets is how much of a fault a snippet shows and underlines.
const maxCarets = 100

// FindingsText writes one line a finding, in the form that editors jump to. On a terminal the line at
// fault and the fix follow. What many files lack alike is said once.
func FindingsText(w io.Writer, findings []lint.Finding, screen Screen) error {
	out := bufio.NewWriter(w)
	for _, f := range withoutRepeats(findings) {
		place := fmt.Sprintf("%s:%d:%d:", text.Printable(f.File), f.Start.Line, f.Start.Column)
		fmt.Fprintln(out, screen.paint(bold, place), screen.paint(colorOf(f.Severity), string(f.Severity)+":"),
			text.Printable(f.Message), screen.paint(faint, "["+f.Rule+"]"))
		if screen.Terminal {
			screen.details(out, f)
		}
	}
	return out.Flush()
}

// maxRepeats is in how many files the same lack is still reported one by one.
const maxRepeats = 5

// withoutRepeats keeps the first of many findings that one declaration or one new easyconfig would settle.
func withoutRepeats(findings []lint.Finding) []lint.Finding {
	counts := map[string]int{}
	for _, f := range findings {
		if f.Rule == "unknown-toolchain" || f.Rule == "unknown-easyblock" || f.Rule == "dep-missing" {
			counts[f.Message]++
		}
	}
	var kept []lint.Finding
	for _, f := range findings {
		switch count := counts[f.Message]; {
		case count < 0:
			continue
		case count > maxRepeats:
			counts[f.Message] = -1
			f.Message += fmt.Sprintf(" (and in %d more files)", count-1)
		}
		kept = append(kept, f)
	}
	return kept
}

// RuleCounts gives a line for each rule that has findings, the most frequent first.
func RuleCounts(findings []lint.Finding) []string {
	counts := map[string]int{}
	for _, f := range findings {
		counts[f.Rule]++
	}
	lines := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for i, id := range lines {
		lines[i] = fmt.Sprintf("%7d  %s", counts[id], id)
	}
	return lines
}

func colorOf(s lint.Severity) string {
	switch s {
	case lint.Error:
		return bold + ";" + red
	case lint.Warning:
		return bold + ";" + yellow
	}
	return bold + ";" + cyan
}

func (s Screen) details(w io.Writer, f lint.Finding) {
	if snippet := f.Snippet(); snippet != "" {
		width := 1
		if f.End.Line == f.Start.Line {
			width = min(max(f.End.Column-f.Start.Column, 1), maxCarets)
		}
		fmt.Fprintln(w, strings.TrimSuffix(snippet, "^")+s.paint(colorOf(f.Severity), strings.Repeat("^", width)))
	}
	if f.Fix != nil {
		flags := "--fix"
		if f.Fix.OnRequest {
			flags += " --all-fixes"
		}
		fmt.Fprintln(w, " ", s.paint(faint, flags+":"), text.Printable(f.Fix.Title))
	}
	fmt.Fprintln(w)
}

type findingRecord struct {
	Line     int           `json:"line"`
	Column   int           `json:"column"`
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Message  string        `json:"message"`
}

func recordOf(f lint.Finding) findingRecord {
	return findingRecord{f.Start.Line, f.Start.Column, f.Rule, f.Severity, f.Message}
}

// FindingsJSON writes the findings as one array.
func FindingsJSON(w io.Writer, findings []lint.Finding) error {
	type record struct {
		File string `json:"file"`
		findingRecord
	}
	records := make([]record, len(findings))
	for i, f := range findings {
		records[i] = record{f.File, recordOf(f)}
	}
	return JSON(w, records)
}

// Tally words the number of findings of each severity, as in "2 errors, 1 warning".
func Tally(findings []lint.Finding) string {
	counts := map[lint.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for _, s := range gravestFirst() {
		if n := counts[s]; n > 0 {
			parts = append(parts, words.Count(n, string(s)))
		}
	}
	return strings.Join(parts, ", ")
}

func gravestFirst() []lint.Severity { return []lint.Severity{lint.Error, lint.Warning, lint.Hint} }
