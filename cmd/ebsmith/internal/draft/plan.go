package draft

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// Plan is all that one call would write, and all that it has to say.
type Plan struct {
	// Drafts are in build order.
	Drafts []*Draft
	// Present are files that exist and are only judged, by the same rules as the drafts. Nothing edits or writes them.
	Present []*Draft
	// Easystacks are the lists of easyconfigs that follow the drafts.
	Easystacks []write.Change
	// Kept are the inputs that are as asked already. No draft may take their place.
	Kept []write.File
	// Missing names the easyconfigs that the drafts need and nothing provides, in build order.
	Missing []string
	// Remarks belong to no draft, and Unread tells of the inputs that could not be read.
	Remarks remark.List
	Unread  []error

	// Force lets the plan replace files. Preview tells that it will not be written, so that files in its way are no error.
	Force, Preview bool
	// GoesOn turns a failure to update one draft's extensions into an open point of that draft.
	GoesOn bool
}

// HasOpen reports whether anything is left for a person.
func (p *Plan) HasOpen() bool {
	return p.Remarks.HasOpen() || len(p.Unread) > 0 || slices.ContainsFunc(slices.Concat(p.Drafts, p.Present), func(d *Draft) bool { return d.Remarks.HasOpen() })
}

// Changes returns what the writer has to do: the easystacks, and the drafts with their patches.
func (p *Plan) Changes() ([]write.Change, error) {
	changes := p.ownChanges()
	for _, d := range p.Drafts {
		for _, patch := range slices.Sorted(maps.Values(d.copies)) {
			content, err := os.ReadFile(patch)
			if err != nil {
				return nil, workspace.IOError("read", patch, err)
			}
			copied := write.Change{
				Before: write.File{Path: patch, Text: string(content)}, Replaces: p.Force,
				After: write.File{Path: filepath.Join(filepath.Dir(d.File.Path()), filepath.Base(patch)), Text: string(content)},
			}
			if present, err := os.ReadFile(copied.After.Path); err == nil && string(present) == string(content) {
				copied.Before = copied.After
			} else if err == nil && !p.Force {
				return nil, fmt.Errorf("%s exists with other contents; give --force to replace it", copied.After.Path)
			}
			changes = append(changes, copied)
		}
	}
	return changes, nil
}

func (p *Plan) ownChanges() []write.Change {
	changes := slices.Clone(p.Easystacks)
	for _, file := range p.Kept {
		changes = append(changes, write.Change{Before: file, After: file})
	}
	for _, d := range p.Drafts {
		change := d.Change()
		if d.isOfDraft && !d.ReplacesBase {
			change.Before = write.File{}
		}
		changes = append(changes, change)
	}
	for i := range changes {
		changes[i].Replaces = p.Force
	}
	return changes
}
