package review

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/easyconfig/tree"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// lint gives each file its findings. Files that only use a changed patch, a removed file or one with other needs are added to the review.
func (a *analysis) lint() {
	var targets, bystanders []lint.Target
	position := map[string]int{}
	for i, f := range a.Files {
		position[f.Path] = i
		if f.Status != Removed && f.Status != Unread {
			targets = append(targets, lint.Target{Path: f.Path, Proposed: true})
		}
	}
	record := func(findings []lint.Finding) {
		for _, finding := range findings {
			if _, listed := position[finding.File]; !listed {
				position[finding.File] = len(a.Files)
				a.Files = append(a.Files, File{Path: finding.File, Status: Affected})
			}
			f := &a.Files[position[finding.File]]
			f.Findings = append(f.Findings, finding)
		}
	}
	if len(targets) > 0 && !a.hasTree {
		a.Notes = append(a.Notes, "no tree of easyconfigs, so the rules about dependencies were skipped; name one with --robot DIR")
	}
	options := a.lintOptions()
	record(a.check(options, targets))

	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.dependents(), a.rerouted())))) {
		if _, listed := position[name]; !listed {
			bystanders = append(bystanders, lint.Target{Path: name})
		}
	}
	options.Rules = history.OnlyLosses(options)
	record(firstNew(a.check(options, bystanders)))
}

// check lints files, and marks the findings that the base has too.
func (a *analysis) check(options lint.Options, targets []lint.Target) []lint.Finding {
	if len(targets) == 0 {
		return nil
	}
	linter := lint.New(options, targets...)
	findings, err := linter.Check()
	linter.Compare(findings, a.formerFindings(findings))
	var unread interface{ Unwrap() []error } // it has one error for each file
	if errors.As(err, &unread) {
		a.Notes = append(a.Notes, fmt.Sprintf("lint could not read %d of the files", len(unread.Unwrap())))
	}
	return findings
}

// formerFindings lints the base's version of each file that has findings. The result is by the file's present name.
func (a *analysis) formerFindings(now []lint.Finding) map[string][]lint.Finding {
	var gone []string
	for _, change := range a.Changes {
		if change.Deleted {
			gone = append(gone, change.Path)
		}
	}
	var old []history.Former
	for _, f := range slices.CompactFunc(slices.Clone(now), func(a, b lint.Finding) bool { return a.File == b.File }) {
		content, _ := a.merged.ReadFile(f.File) // lint has just read it
		if name := a.Base.FormerName(f.File, string(content), gone); name != "" {
			old = append(old, history.Former{Target: lint.Target{Path: name, Proposed: true}, Now: f.File})
		}
	}
	options := a.Lint
	options.FS, options.Existed = a.Base, func(string) bool { return true }
	if a.hasTree {
		options.Tree = a.before
	}
	return history.Lint(options, old)
}

// readAlternatives takes the exceptions to dep-variants from the pull request, as upstream's CI does.
func (a *analysis) readAlternatives(trees []tree.Root) {
	var paths []string
	for _, root := range trees {
		paths = append(paths, root.Path)
	}
	var err error
	a.Lint.Alternatives, err = config.Alternatives(paths, func(name string) ([]byte, error) {
		if path.IsAbs(name) {
			return os.ReadFile(name)
		}
		return a.merged.ReadFile(name)
	})
	if err != nil { // its text may be the pull request's
		a.Notes = append(a.Notes, "the exceptions to dep-variants in the tests cannot be read, so the built-in ones are used")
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
