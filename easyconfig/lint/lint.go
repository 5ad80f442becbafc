// Package lint finds what upstream's CI rejects in easyconfigs and what its reviewers ask for, and
// mends what is safe to mend. It reads through an [fs.FS] and writes nothing.
//
// A [Linter] reads its targets and runs each [Rule] of the catalogue over each of them in a pass. A rule is
// declared beside its check, in a file named after its kind: load_ for what keeps EasyBuild from loading
// a file, style_ for layout, file_ for one file by itself, graph_ across files, advice_ for warnings and hints.
package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/cache"
	"github.com/ebsmith/ebsmith/easyconfig/internal/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Options hold for all files of a Linter.
type Options struct {
	// FS holds the files to lint and their neighbours.
	FS fs.FS
	// Tree has the easyconfigs to depend on. If it is nil, the rules that need one are skipped.
	Tree *tree.Tree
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
	// Compatibility holds the rules behind the incompatible-* findings.
	Compatibility compat.Rules
	// Variants are a site's exceptions to dep-variants, in addition to upstream's.
	Variants []VariantException
	// Alternatives, unless nil, take the place of the built-in exceptions for a second version of a dependency.
	Alternatives *Alternatives
	// Exempt holds, by rule, the easyconfigs that a site spares in addition to those that upstream does.
	Exempt map[string]Exemption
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

// A Linter lints one set of files. It reads each once, so it does not see later changes.
type Linter struct {
	opts   Options
	tree   *tree.Tree // opts.Tree, with the targets in place of files of the same name
	units  []*unit
	former map[string][]Finding // see Compare
	graph  *treeGraph           // of tree; nil without one

	easyblockNames  func() []string
	sourceConstants func() map[string]string
	defaults        cache.Map[easyblockParam, easyconfig.Value]
	patches         cache.Map[string, patchFile]                  // by path
	listedSums      cache.Map[string, map[string]json.RawMessage] // by the path of a checksums.json
	altLocations    cache.Map[string, map[string]string]          // by root; see withAltLocation
}

// New reads the targets, in parallel.
func New(opts Options, targets ...Target) *Linter {
	if opts.Parse.Facts == nil {
		opts.Parse.Facts = facts.Builtin()
	}
	l := &Linter{opts: opts, easyblockNames: sync.OnceValue(opts.Parse.Facts.EasyblockNames)}
	l.sourceConstants = sync.OnceValue(func() map[string]string { return sourceConstants(opts.Parse.Facts) })
	seen := make(map[string]bool, len(targets))
	l.add(targets, seen)
	patches, users := l.usedPatches(), l.patchUsers()
	l.add(slices.Concat(patches, users), seen)
	if l.tree = opts.Tree; l.tree != nil {
		var overlays []*easyconfig.File
		for _, u := range l.units {
			if u.evaluates() && (u.Proposed || u.entry == nil) {
				overlays = append(overlays, u.file)
			}
		}
		l.tree = l.tree.With(overlays...)
		l.graph = newTreeGraph(l.tree, opts)
	}
	return l
}

// add reads the targets not seen before. Of several for one path, a proposed one counts.
func (l *Linter) add(targets []Target, seen map[string]bool) {
	first := len(l.units)
	l.units = slices.Grow(l.units, len(targets))
	for _, proposed := range []bool{true, false} {
		for _, target := range targets {
			if target.Proposed == proposed && !seen[target.Path] {
				seen[target.Path] = true
				l.units = append(l.units, &unit{Target: target})
			}
		}
	}
	added := l.units[first:]
	parallel.Each(len(added), func(i int) { l.read(added[i]) })
}

// Check returns the findings, sorted by file and place. The error names each file that could not be
// read, and is made by [errors.Join] of one for each; the others are checked all the same.
func (l *Linter) Check() ([]Finding, error) {
	perUnit := make([][]Finding, len(l.units))
	parallel.Each(len(l.units), func(i int) {
		if u := l.units[i]; u.readErr == nil {
			p := l.newPass(u)
			p.check()
			perUnit[i] = p.located()
		}
	})
	perUnit = slices.DeleteFunc(perUnit, func(findings []Finding) bool { return len(findings) == 0 })
	slices.SortFunc(perUnit, func(a, b []Finding) int { return strings.Compare(a[0].File, b[0].File) })
	var errs []error
	for _, u := range l.units {
		errs = append(errs, u.readErr)
	}
	return slices.Concat(perUnit...), errors.Join(errs...)
}
