package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/build"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Trial is a run of build as it is shown, and as JSON.
type Trial struct {
	Files []TriedFile `json:"files"`
	// Folder is the scratch folder, if it is kept.
	Folder string `json:"folder,omitempty"`
}

// TriedFile is one file of a trial.
type TriedFile struct {
	File    string         `json:"file"`
	State   build.State    `json:"state"`
	Rounds  int            `json:"rounds"`
	HeldBy  string         `json:"held_by,omitempty"`
	Failure *build.Failure `json:"failure,omitempty"`
	Edits   []string       `json:"edits"`
	Undone  string         `json:"undone,omitempty"`
	// Untried tells that the edits come from a log, and no build has followed them.
	Untried bool `json:"untried,omitempty"`
	// Unwritten tells that the file could not take the edits.
	Unwritten bool      `json:"unwritten,omitempty"`
	Diff      ExactDiff `json:"diff"`
}

// NewTriedFile names a result's files as seen from a folder.
func NewTriedFile(result build.Result, dir workspace.Dir) TriedFile {
	path := dir.Full(result.Before.Path())
	shown := TriedFile{
		File: dir.Short(path), State: result.State, Rounds: result.Rounds, Failure: result.Failure,
		Edits: append([]string{}, result.Edits...), Undone: result.Undone, Untried: result.IsUntried, Unwritten: result.IsUnwritten,
		Diff: DiffInPlace(dir.InDiff(path), result.Before.Source(), result.After.Source()),
	}
	if result.HeldBy != nil {
		shown.HeldBy = filepath.Base(result.HeldBy.Path())
	}
	return shown
}

// Diagnosis returns the lines that say why the file has failed. They are few, however long the log is.
func (f TriedFile) Diagnosis() (lines []string) {
	const most, width = 3, 240
	if f.Failure == nil {
		return nil
	}
	add := func(line string) {
		if runes := []rune(line); len(runes) > width { // a compiler's line has the path first and the error last
			line = string(runes[:width/2]) + " ... " + string(runes[len(runes)-width/2:])
		}
		lines = append(lines, strings.ReplaceAll(line, "\t", "    "))
	}
	add(f.File + ": " + f.where())
	for i, p := range f.Failure.Problems {
		if i == most {
			add("  and " + words.Count(len(f.Failure.Problems)-most, "further cause") + "; --format json has all")
			break
		}
		add("  cause: " + p.Cause)
		for _, line := range p.Lines {
			add("    | " + line)
		}
		switch {
		case p.Fixable && !f.Untried:
			add("  cure: " + p.Cure + "; --fix tries that")
		case p.Open:
			add("  open: " + p.Cure)
		case p.Cure != "":
			add("  cure: " + p.Cure)
		}
	}
	if f.Failure.Log != "" {
		lines = append(lines, "  log: "+f.Failure.Log)
	}
	return lines
}

func (f TriedFile) where() string {
	said := "failed"
	if f.Failure.Problems[0].Kind == build.Unproven {
		said = "not proven"
	}
	if f.Failure.Step != "" {
		said += fmt.Sprintf(" in the %s step", f.Failure.Step)
	}
	if f.Failure.Extension != "" {
		said += ", at " + f.Failure.Extension
	}
	if f.Failure.Of != "" {
		said += ", while building " + f.Failure.Of
	}
	return said
}

// Reasons returns the lines that go with the file's diff.
func (f TriedFile) Reasons() (lines []string) {
	for _, edit := range f.Edits {
		lines = append(lines, "  edit: "+edit)
	}
	if f.Undone != "" {
		lines = append(lines, "  taken back, as it did not help: "+f.Undone)
	}
	return lines
}

// Verdict is the file's line at the end.
func (f TriedFile) Verdict() string {
	line := fmt.Sprintf("%-6s  %s", f.State, f.File)
	switch {
	case f.HeldBy != "":
		line += ": it needs " + f.HeldBy
	case f.Unwritten:
		line += ": " + words.Count(len(f.Edits), "edit") + " that could not be written"
	case f.Untried:
		line += ": " + words.Count(len(f.Edits), "edit") + " that no build has tried yet"
	case len(f.Edits) > 0:
		line += ": " + words.Count(len(f.Edits), "edit") + ", " + words.Count(f.Rounds, "build")
	}
	return line
}
