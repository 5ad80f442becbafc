package report

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/diff"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// A Namer turns the path of a file into the one that output shows.
type Namer func(path string) string

// exactDiff is the diff that applies.
func exactDiff(c review.Comparison, name Namer) string {
	return textdiff.Unified(
		textdiff.File{Path: name(c.Old.Path()), Text: c.Old.Source()},
		textdiff.File{Path: name(c.New.Path()), Text: c.New.Source()},
	)
}

// summaryOf words what changed in meaning, or why nothing can be said.
func summaryOf(c review.Comparison, quote func(string) string) []paramSummary {
	changes, err := c.Changes()
	summaries := summarise(changes, quote)
	switch {
	case err != nil:
		reason := err.Error()
		for _, d := range []review.Document{c.New, c.Old} {
			reason = strings.Replace(reason, d.Path()+":", path.Base(d.Path())+":", 1)
		}
		summaries = []paramSummary{{line: "no summary, as a file cannot be evaluated: " + quote(cutAt(reason, messageWidth))}}
	case c.Old.Source() == c.New.Source():
		summaries = []paramSummary{{line: "the files are identical"}}
	case len(changes) == 0:
		summaries = []paramSummary{{line: noChange(c)}}
	}
	if c.SavedDifferently() {
		summaries = append(summaries, paramSummary{line: "the files differ in their line ends or in a byte order mark"})
	}
	return summaries
}

// isPartial reports whether a change may lie where only another machine looks, as the values are known for one machine only.
func isPartial(c review.Comparison) bool {
	return (c.Old.ReadsHost() || c.New.ReadsHost()) && c.Old.Source() != c.New.Source()
}

// noChange is the verdict on two files with equal values.
func noChange(c review.Comparison) string {
	if isPartial(c) {
		return "its meaning depends on the environment or the system, so only the diff tells what changed"
	}
	return "no change in meaning"
}

// ComparisonText writes a summary, which git skips, and then the diff unless summaryOnly.
func ComparisonText(w io.Writer, c review.Comparison, name Namer, screen Screen, summaryOnly bool) error {
	var out strings.Builder
	heading := fmt.Sprintf("# %s against %s: %s changed", name(c.New.Path()), name(c.Old.Path()), words.Count(c.Lines, "line"))
	out.WriteString(screen.paint(bold, inert(heading)) + "\n")
	for _, summary := range summaryOf(c, inert) {
		out.WriteString("#   " + summary.line + "\n")
		for _, item := range summary.items {
			out.WriteString("#     " + item + "\n")
		}
	}
	if _, err := io.WriteString(w, out.String()); err != nil || summaryOnly {
		return err
	}
	return Diff(w, exactDiff(c, name), screen)
}

type comparisonRecord struct {
	File    string        `json:"file"`
	Against string        `json:"against"`
	Lines   int           `json:"changed_lines"`
	Changes []diff.Change `json:"changes"`
	Partial bool          `json:"partial,omitempty"`
	Error   string        `json:"error,omitempty"`
	Diff    ExactDiff     `json:"diff,omitempty"`
}

func comparisonRecords(comparisons []review.Comparison, name Namer, summaryOnly bool) []comparisonRecord {
	records := make([]comparisonRecord, len(comparisons))
	for i, c := range comparisons {
		changes, err := c.Changes()
		records[i] = comparisonRecord{
			File: c.New.Path(), Against: c.Old.Path(), Lines: c.Lines, Changes: append([]diff.Change{}, changes...), Partial: isPartial(c),
		}
		if err != nil {
			records[i].Error = err.Error()
		}
		if !summaryOnly {
			records[i].Diff = ExactDiff(exactDiff(c, name))
		}
	}
	return records
}

// ComparisonsJSON writes one array, with an object for each comparison.
func ComparisonsJSON(w io.Writer, comparisons []review.Comparison, dir workspace.Dir, summaryOnly bool) error {
	records := comparisonRecords(comparisons, dir.InDiff, summaryOnly)
	for i, r := range records {
		records[i].File, records[i].Against = dir.Short(r.File), dir.Short(r.Against)
	}
	return JSON(w, records)
}
