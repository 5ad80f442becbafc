// Package draft takes easyconfigs from their first form to a plan that can be written or reported. Each step
// edits a draft and leaves remarks on it. Nothing here prints or writes.
package draft

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// Draft is an easyconfig in the making, with all that there is to say about it.
type Draft struct {
	// Base is the file that it started from, with its full path; nil for new software.
	Base *easyconfig.File
	// Donor is the file whose change was merged into the base, if any. Its patches may lie beside it.
	Donor *easyconfig.File
	// Without is the base less what it has of that change already, or nil. The change is judged against it, so that
	// a second run says what the first did.
	Without *easyconfig.File
	// File is the draft so far. Once it is placed, its path is the destination.
	File    *easyconfig.File
	Choices []solve.Choice
	Remarks remark.List

	// IsFirst tells that no file like it is known to build, so that what may stop the build is an open point too.
	IsFirst bool
	// ReplacesBase tells that the draft is written beside the base, which then goes, unless KeepsBase.
	ReplacesBase, KeepsBase bool
	// UpdatesExtensions asks for the newest extensions, except for those in PinnedExtensions.
	UpdatesExtensions bool
	PinnedExtensions  []string
	// Pins holds the versions of dependencies that no step may change.
	Pins map[string]string
	// KnownSums holds SHA256 sums by file name that need no download, and Folders hold sources that need none.
	KnownSums map[string]string
	Folders   []string

	// isOfDraft tells that the base is another result of the run, and so is not what lies at its path.
	isOfDraft bool
	// copies holds, by file name, the full paths of the patches to put beside the file.
	copies map[string]string
	// hindrances says, by package, why a step could not add it.
	hindrances map[string]string
}

// Change returns what writing the draft's own text comes to.
func (d *Draft) Change() write.Change {
	change := write.Change{After: write.File{Path: d.File.Path(), Text: d.File.Source()}, Removes: d.ReplacesBase && !d.KeepsBase}
	if d.Base != nil {
		change.Before = write.File{Path: d.Base.Path(), Text: d.Base.Source()}
	}
	return change
}

// ExplainVersion puts first the reason for the draft's version, unless that is "".
func (d *Draft) ExplainVersion(reason string) {
	if reason != "" {
		d.Choices = slices.DeleteFunc(d.Choices, func(choice solve.Choice) bool { return choice.Subject == "version" })
		d.Choices = slices.Insert(d.Choices, 0, solve.Choice{Subject: "version", From: d.Base.Version(), To: d.File.Version(), Reason: reason})
	}
}
