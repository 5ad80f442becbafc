// Package lint runs rules over easyconfigs and patches, and mends what is safe to mend. It reads through an [fs.FS]
// and writes nothing.
//
// A [Linter] gives each [Rule] of a [Catalogue] a [Pass] over each file. Any package can declare rules; those about
// a file and its tree are listed in the package rules.
package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Options hold for all files of a Linter.
type Options struct {
	// Catalogue holds the rules to choose from.
	Catalogue *Catalogue
	// FS holds the files to lint and their neighbours.
	FS fs.FS
	// Tree has the easyconfigs to depend on. If it is nil, the rules that need one are skipped.
	Tree *tree.Tree
	// Sources tells that the checks of the catalogue can get at the sources. Otherwise the rules that need them are skipped.
	Sources bool
	// Installed, unless nil, finds a patch among the easyconfigs that come with EasyBuild, where eb looks after its trees.
	Installed func(software, fileName string) (filePath string, ok bool)
	// Parse says how files are evaluated. It must agree with Tree.
	Parse easyconfig.Options
	// Rules returns the selections for a path in FS, which apply in turn. If it is nil, all errors
	// and warnings are on.
	Rules func(path string) []Selection
	// Unchanged tells which of these patches, by their paths in FS, the change under review left alone.
	// If it is nil, every patch of a proposed easyconfig counts as changed.
	Unchanged func(paths []string) map[string]bool
	// Existed reports whether a proposed file was there before the change, which spares it the few checks
	// for added files. It is asked only when that matters. If it is nil, every proposed file is new.
	Existed func(path string) bool
	// LacksHistory, unless nil, reports whether Existed has nothing to go by, so that a file which seems new may well have been built.
	LacksHistory func() bool
	// Compatibility holds the rules behind the incompatible-* findings.
	Compatibility compat.Rules
	// Variants are a site's exceptions to dep-variants, in addition to upstream's.
	Variants []variants.Exception
	// Alternatives, unless nil, take the place of the built-in exceptions for a second version of a dependency.
	Alternatives *variants.Alternatives
	// Exempt holds, by rule, the easyconfigs that a site spares in addition to those that upstream does.
	Exempt map[string]facts.Exemption
}

// A Target is an easyconfig or a patch to lint.
type Target struct {
	// Path is where it lies in Options.FS.
	Path string
	// Name is what findings call it; by default Path.
	Name string
	// Text, unless empty, stands in for the file's content. The file need not exist then.
	Text string
	// Proposed holds it to the rules of ScopePR too. The patches of a proposed easyconfig are linted
	// with it, and so are the easyconfigs that use a proposed patch.
	Proposed bool
}

func (t Target) name() string { return cmp.Or(t.Name, t.Path) }

func (t Target) isPatch() bool { return strings.HasSuffix(t.Path, ".patch") }

// A Linter lints one set of files. It may not see changes to them that come after [New].
type Linter struct {
	opts   Options
	tree   *tree.Tree // opts.Tree, with the targets in place of files of the same name
	units  []*unit
	seen   map[string]bool      // their paths
	former map[string][]Finding // see Compare
	graph  *graph.Graph         // of tree; nil without one

	shared       cache.Map[any, any]                  // see Shared
	patches      cache.Map[string, Patch]             // by path
	altLocations cache.Map[string, map[string]string] // by root; see withAltLocation
}

// New reads the targets in parallel, except for those in the tree that are not proposed.
func New(opts Options, targets ...Target) *Linter {
	if opts.Parse.Facts == nil {
		opts.Parse.Facts = facts.Builtin()
	}
	l := &Linter{opts: opts, seen: make(map[string]bool, len(targets))}
	l.units = l.unitsOf(targets, l.seen, true)
	l.units = append(l.units, l.unitsOf(slices.Concat(l.usedPatches(l.units), l.patchUsers()), l.seen, false)...)
	if l.tree = opts.Tree; l.tree != nil {
		var overlays []*easyconfig.File
		for _, u := range l.units {
			if u.evaluates() && (u.Proposed || u.entry == nil) {
				overlays = append(overlays, u.file)
			}
		}
		l.tree = l.tree.With(overlays...)
		l.graph = graph.New(l.tree)
	}
	return l
}

// unitsOf reads the targets not seen before. Of several for one path, a proposed one counts.
func (l *Linter) unitsOf(targets []Target, seen map[string]bool, mayBeLazy bool) []*unit {
	units := make([]*unit, 0, len(targets))
	for _, proposed := range []bool{true, false} {
		for _, target := range targets {
			if target.Proposed == proposed && !seen[target.Path] {
				seen[target.Path] = true
				units = append(units, &unit{Target: target})
			}
		}
	}
	tree.Overlap(len(units), func(i int) {
		u := units[i]
		u.entry = l.entryOf(u.Target)
		if u.lazy = mayBeLazy && u.entry != nil && !u.Proposed; !u.lazy {
			l.read(u)
		}
	})
	return units
}

// Check returns the findings, sorted by file and place. The error names each file that could not be
// read, and is made by [errors.Join] of one for each; the others are checked all the same.
func (l *Linter) Check() ([]Finding, error) {
	outcomes, patches := make([]outcome, len(l.units)), make([][]Target, len(l.units))
	l.readDependencies()
	l.inBatches(false, func(i int, u *unit, b batch) {
		if u.lazy && !u.unevaluated {
			patches[i] = l.patchesOf(u) // it reads them together, as the rules would not
		}
		outcomes[i] = l.judge(u, b)
	})
	parallel.Within(len(outcomes), atOnce(), func(i int) { outcomes[i].finish() })
	for _, patch := range l.unitsOf(slices.Concat(patches...), maps.Clone(l.seen), false) {
		patch.rules, patch.site = l.opts.rulesFor(patch.Path, false)
		outcomes = append(outcomes, l.judge(patch, batch{}))
	}
	outcomes = slices.DeleteFunc(outcomes, func(v outcome) bool { return v.findings == nil && v.err == nil })
	slices.SortFunc(outcomes, func(a, b outcome) int { return strings.Compare(a.target.name(), b.target.name()) })
	var findings []Finding
	var errs []error
	for _, v := range outcomes {
		findings, errs = append(findings, v.findings...), append(errs, v.err)
	}
	return findings, errors.Join(errs...)
}

// An outcome is what is kept of a unit once it is checked.
type outcome struct {
	target   Target
	findings []Finding
	err      error
	rest     *Pass // the checks that are still to run, if any
}

func (l *Linter) judge(u *unit, b batch) outcome {
	if u.readErr != nil {
		return outcome{target: u.Target, err: u.readErr}
	}
	p := l.newPass(u, b)
	rest := p.postpone()
	p.check()
	return outcome{target: u.Target, findings: p.located(), rest: rest}
}
