package pr

import (
	"errors"
	"fmt"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// lint gives each file its findings. Files that only use a changed patch or a removed file are added to the review.
func (a *analysis) lint() {
	var targets []lint.Target
	position := map[string]int{}
	for i, f := range a.Files {
		position[f.Path] = i
		if f.Status != Removed && f.Status != Unread {
			targets = append(targets, lint.Target{Path: f.Path, Proposed: true})
		}
	}
	dependent := map[string]bool{}
	for _, name := range a.dependents() {
		if _, listed := position[name]; !listed {
			dependent[name], targets = true, append(targets, lint.Target{Path: name})
		}
	}
	if len(targets) == 0 {
		return
	}
	if !a.hasTree {
		a.Notes = append(a.Notes, "no tree of easyconfigs, so the rules about dependencies were skipped; name one with --robot DIR")
	}
	findings, err := lint.New(a.lintOptions(), targets...).Check()
	var unread interface{ Unwrap() []error } // it has one error for each file
	if errors.As(err, &unread) {
		a.Notes = append(a.Notes, fmt.Sprintf("lint could not read %d of the files", len(unread.Unwrap())))
	}
	for _, finding := range aboutLosses(findings, dependent) {
		if _, listed := position[finding.File]; !listed {
			position[finding.File] = len(a.Files)
			a.Files = append(a.Files, File{Path: finding.File, Status: Affected})
		}
		f := &a.Files[position[finding.File]]
		f.Findings = append(f.Findings, finding)
	}
}

func (a *analysis) lintOptions() lint.Options {
	changed, added := map[string]bool{}, map[string]bool{}
	for _, change := range a.Changes {
		changed[change.Path], added[change.Path] = true, change.Added
	}
	options := a.Lint
	options.FS = a.merged
	options.Existed = func(name string) bool { return !added[name] }
	options.Unchanged = func(patches []string) map[string]bool {
		unchanged := map[string]bool{}
		for _, name := range patches {
			unchanged[name] = !changed[name]
		}
		return unchanged
	}
	if a.hasTree {
		options.Tree = a.after
	}
	return options
}
