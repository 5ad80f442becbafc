package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Pick is the plan of a cherry-pick, with the builds that it does not edit.
type Pick struct {
	Plan
	// Left are the targets that stay as they are, and Others the builds that were no targets.
	Left   []PickedBuild `json:"left"`
	Others []PickedBuild `json:"others"`

	preview bool
}

// A Fit tells how a change suits a build.
type Fit string

// The ways in which it may.
const (
	Fits     Fit = "fits"
	HasIt    Fit = "present"
	Conflict Fit = "conflict"
)

// PickedBuild is a build that is not edited.
type PickedBuild struct {
	File  string   `json:"file"`
	State Fit      `json:"state"`
	Notes []string `json:"notes"`
	Open  []string `json:"open"`
}

// NewPick names the files of a cherry-pick as seen from a folder.
func NewPick(plan *draft.Plan, picked origin.Picked, dir workspace.Dir) Pick {
	shown := Pick{Plan: NewPlan(plan, dir), Left: []PickedBuild{}, Others: []PickedBuild{}, preview: plan.Preview}
	for i := range shown.Files {
		shown.Files[i].Base = "" // each is its own
	}
	for _, d := range picked.Targets {
		if !d.Edits() {
			build := pickedBuild(d, dir)
			shown.Left = append(shown.Left, build)
			for _, open := range build.Open {
				shown.Open = append(shown.Open, build.File+": "+open)
			}
		}
	}
	for _, d := range picked.Others {
		shown.Others = append(shown.Others, pickedBuild(d, dir))
	}
	return shown
}

func pickedBuild(d *draft.Draft, dir workspace.Dir) PickedBuild {
	build := PickedBuild{File: dir.Short(d.Base.Path()), State: HasIt}
	if d.Edits() {
		build.State = Fits
	} else if d.IsRefused() {
		build.State = Conflict
	}
	build.Notes, build.Open = textsOf(slices.DeleteFunc(slices.Clone(d.Remarks), func(said remark.Remark) bool {
		return build.State == Conflict && said.Kind != remark.Refused || said.Kind == remark.Lint && !said.Open
	}))
	return build
}

// LeftLines tells of the targets that stay as they are.
func (p Pick) LeftLines() (lines []string) {
	for _, build := range p.Left {
		switch {
		case build.State != HasIt:
			lines = append(lines, "left "+build.File+" alone")
		case len(build.Open) > 0:
			lines = append(lines, build.File+" has the change already")
		default:
			lines = append(lines, build.File+" needs no change")
		}
		lines = append(lines, build.reasons()...)
	}
	return lines
}

func (b PickedBuild) reasons() (lines []string) {
	for _, note := range b.Notes {
		lines = append(lines, remarkLines("note", note)...)
	}
	for _, open := range b.Open {
		lines = append(lines, remarkLines("open", open)...)
	}
	return lines
}

// OtherLines names the remaining builds, by how the change would suit them. Unless brief, it gives the reasons.
func (p Pick) OtherLines(brief bool) (lines []string) {
	for _, group := range []struct {
		state   Fit
		heading string
	}{
		{Fits, "the change would fit these builds too; add them with --onto:"},
		{Conflict, "it would not fit:"},
		{HasIt, "these need no change:"},
	} {
		heading := []string{group.heading}
		for _, build := range p.Others {
			if build.State != group.state {
				continue
			}
			line := "  " + filepath.Base(build.File)
			if brief && build.State == Fits && len(build.Open) > 0 {
				line += " (not fully checked)"
			}
			lines, heading = append(append(lines, heading...), line), nil
			for _, reason := range build.reasons() {
				if !brief {
					lines = append(lines, "  "+reason)
				}
			}
		}
	}
	return lines
}

// Tally returns the last line.
func (p Pick) Tally() string {
	if len(p.Files)+len(p.Left)+len(p.Open) == 0 {
		return "there is no other build of that version to edit"
	}
	return fmt.Sprintf("%s %s; %d as asked already; %d left alone; %s",
		writing(!p.preview), words.Count(len(p.Files), "file"), len(p.Unchanged), len(p.Left)-len(p.Unchanged), p.openPoints())
}
