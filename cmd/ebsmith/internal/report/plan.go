package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Plan is a plan as it is shown, and as JSON. No list in it is ever null.
type Plan struct {
	Files   []PlannedFile `json:"files"`
	Missing []string      `json:"missing"`
	Written bool          `json:"written"`
	// Open holds the open points that belong to no file.
	Open []string `json:"open"`
	// Unchanged names the inputs that are as asked already.
	Unchanged []string `json:"unchanged"`
}

// PlannedFile is one file of a plan.
type PlannedFile struct {
	File    string         `json:"file"`
	Base    string         `json:"base,omitempty"`
	Choices []solve.Choice `json:"choices"`
	Notes   []string       `json:"notes"`
	Open    []string       `json:"open"`
	Diff    ExactDiff      `json:"diff"`

	remarks remark.List
}

// NewPlan names the files of a plan as seen from a folder.
func NewPlan(plan *draft.Plan, dir workspace.Dir) Plan {
	shown := Plan{Files: []PlannedFile{}, Missing: append([]string{}, plan.Missing...), Unchanged: []string{}}
	for _, file := range plan.Kept {
		shown.Unchanged = append(shown.Unchanged, dir.Short(file.Path))
	}
	_, open := plan.Remarks.Texts()
	for _, err := range plan.Unread {
		open = append(open, err.Error())
	}
	shown.Open = append([]string{}, open...)
	add := func(change write.Change, choices []solve.Choice, remarks remark.List) {
		var before textdiff.File
		if change.Before.Path != "" {
			before = textdiff.File{Path: dir.InDiff(change.Before.Path), Text: change.Before.Text}
		}
		notes, open := textsOf(remarks)
		shown.Files = append(shown.Files, PlannedFile{
			File: dir.Short(change.After.Path), Base: dir.Short(change.Before.Path),
			Choices: append([]solve.Choice{}, choices...), Notes: notes, Open: open,
			Diff: ExactDiff(textdiff.Unified(before, textdiff.File{Path: dir.InDiff(change.After.Path), Text: change.After.Text})), remarks: remarks,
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

// Reasons returns the lines that go with the file's diff. Brief ones leave out what stays, and lint's advice.
func (f PlannedFile) Reasons(written, brief bool) []string {
	lines := []string{writing(written) + " " + f.File}
	if f.Base != "" {
		lines[0] += " from " + filepath.Base(f.Base)
	}
	for _, choice := range f.Choices {
		if !brief || choice.From != choice.To {
			lines = append(lines, "  "+choice.String())
		}
	}
	for _, said := range f.remarks {
		if !said.Open && (!brief || said.Kind != remark.Lint) {
			lines = append(lines, remarkLines("note", said.Text)...)
		}
	}
	for _, open := range f.Open {
		lines = append(lines, remarkLines("open", open)...)
	}
	return lines
}

// Next names the command that tries what was written, or is "".
func (p Plan) Next() string {
	const most = 3
	var files []string
	for _, file := range p.Files {
		if p.Written && strings.HasSuffix(file.File, ".eb") {
			word, _ := syntax.Quote(file.File, syntax.LangBash) // only a NUL cannot be quoted, and no path has one
			files = append(files, word)
		}
	}
	if len(files) == 0 {
		return ""
	}
	if len(files) > most {
		files = []string{"FILE..."}
	}
	return "to try it: ebsmith build " + strings.Join(files, " ") + " --fix"
}

func writing(written bool) string {
	if written {
		return "wrote"
	}
	return "would write"
}

// IsOfSeveral reports whether the plan is about more than one file.
func (p Plan) IsOfSeveral() bool { return len(p.Files)+len(p.Unchanged) > 1 }

// Closing returns the lines after the last file: what is missing, and a tally.
func (p Plan) Closing(brief bool) (lines []string) {
	for _, name := range p.Unchanged {
		if !brief {
			lines = append(lines, name+" is as asked already, so nothing changes")
		}
	}
	if len(p.Missing) > 0 {
		lines = append(lines, "missing, in build order (--recursive ports those that have an easyconfig to start from):")
	}
	for _, name := range p.Missing {
		lines = append(lines, "  "+name)
	}
	if !p.IsOfSeveral() {
		return lines
	}
	tally := fmt.Sprintf("%s %s; %d as asked already; %s", writing(p.Written), words.Count(len(p.Files), "file"), len(p.Unchanged), p.openPoints())
	if brief {
		tally += "; --verbose adds what stays, and lint's advice"
	}
	return append(lines, tally)
}

func (p Plan) openPoints() string {
	open := len(p.Open)
	for _, file := range p.Files {
		open += len(file.Open)
	}
	return words.Count(open, "open point")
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
