package report

import (
	"path/filepath"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// Plan is a plan as it is shown, and as JSON. No list in it is ever null.
type Plan struct {
	Files   []PlannedFile `json:"files"`
	Missing []string      `json:"missing"`
	Written bool          `json:"written"`
	// Open holds the open points that belong to no file.
	Open []string `json:"open"`
}

// PlannedFile is one file of a plan.
type PlannedFile struct {
	File    string         `json:"file"`
	Base    string         `json:"base,omitempty"`
	Choices []solve.Choice `json:"choices"`
	Notes   []string       `json:"notes"`
	Open    []string       `json:"open"`
	Diff    string         `json:"diff"`
}

// NewPlan names the files of a plan as seen from a folder.
func NewPlan(plan *draft.Plan, dir workspace.Dir) Plan {
	shown := Plan{Files: []PlannedFile{}, Missing: append([]string{}, plan.Missing...)}
	_, open := plan.Remarks.Texts()
	for _, err := range plan.Unread {
		open = append(open, err.Error())
	}
	shown.Open = append([]string{}, open...)
	add := func(change workspace.Change, choices []solve.Choice, remarks remark.List) {
		var before textdiff.File
		if change.Before.Path != "" {
			before = textdiff.File{Path: dir.InDiff(change.Before.Path), Text: change.Before.Text}
		}
		notes, open := remarks.Texts()
		shown.Files = append(shown.Files, PlannedFile{
			File: dir.Short(change.After.Path), Base: dir.Short(change.Before.Path),
			Choices: append([]solve.Choice{}, choices...), Notes: append([]string{}, notes...), Open: append([]string{}, open...),
			Diff: textdiff.Unified(before, textdiff.File{Path: dir.InDiff(change.After.Path), Text: change.After.Text}),
		})
	}
	for _, d := range plan.Drafts {
		add(d.Change(), d.Choices, d.Remarks)
	}
	for _, change := range plan.Easystacks {
		add(change, nil, nil)
	}
	shown.Written = !plan.Preview && len(shown.Files) > 0
	return shown
}

// Reasons returns the lines that go with the file's diff.
func (f PlannedFile) Reasons(written bool) []string {
	lines := []string{"would write " + f.File}
	if written {
		lines[0] = "wrote " + f.File
	}
	if f.Base != "" {
		lines[0] += " from " + filepath.Base(f.Base)
	}
	for _, choice := range f.Choices {
		lines = append(lines, "  "+choice.String())
	}
	for _, note := range f.Notes {
		lines = append(lines, remarkLines("note", note)...)
	}
	for _, open := range f.Open {
		lines = append(lines, remarkLines("open", open)...)
	}
	return lines
}

// remarkLines sets the later lines of a remark, such as a hunk, behind a bar, where no log takes them for a command.
func remarkLines(label, text string) []string {
	first, quoted, _ := strings.Cut(text, "\n")
	lines := []string{"  " + label + ": " + first}
	for line := range strings.Lines(quoted) {
		lines = append(lines, "    | "+strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
	}
	return lines
}

// Label returns the word that a remark is printed behind.
func Label(said remark.Remark) string {
	if said.Open {
		return "open"
	}
	return "note"
}
