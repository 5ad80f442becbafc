package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review/testreport"
)

func statusHeader() []string {
	return []string{"host", "result", "builds", "system", "CPU", "GPU", "tester", "notes", "report"}
}

// statusRow returns the cells of a report. Anyone can write a comment, so its text goes through quote.
func statusRow(r testreport.Report, quote func(string) string, linkTo func(string) string) []string {
	result := "FAILED"
	if r.Success {
		result = "passed"
	}
	cell := func(content string) string {
		if content = strings.Join(strings.Fields(content), " "); content == "" {
			return "-"
		}
		return quote(cutAt(content, messageWidth))
	}
	address := "-"
	if r.URL != "" {
		address = linkTo(r.URL)
	}
	return []string{
		cell(r.Host), result, fmt.Sprintf("%d/%d", r.Passed, r.Builds), cell(r.System), cell(r.Arch + " " + r.CPU),
		cell(strings.Join(r.GPUs, "; ")), cell(r.Tester), cell(strings.Join(r.Notes, "; ")), address,
	}
}

// StatusText writes test reports as aligned columns.
func StatusText(w io.Writer, reports []testreport.Report) error {
	rows := [][]string{{strings.ToUpper(strings.Join(statusHeader(), "\t"))}}
	for _, r := range reports {
		rows = append(rows, statusRow(r, inert, inert))
	}
	return Table(w, rows)
}

// StatusMarkdown writes test reports as a table for a comment.
func StatusMarkdown(w io.Writer, reports []testreport.Report) error {
	// A bar ends a cell even within a code span.
	quote := func(s string) string { return codeSpan(strings.ReplaceAll(s, "|", "¦")) }
	rows := []string{strings.Join(statusHeader(), " | "), strings.Repeat("--- | ", len(statusHeader())-1) + "---"}
	for _, r := range reports {
		cells := statusRow(r, quote, func(address string) string { return link("full report", address) })
		rows = append(rows, strings.Join(cells, " | "))
	}
	_, err := fmt.Fprintf(w, "| %s |\n", strings.Join(rows, " |\n| "))
	return err
}
