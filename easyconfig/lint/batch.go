package lint

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A batch is the units that are in memory together. All files of a software are in one, as rules compare them.
// It holds each unit by its entry, and what their passes share; see SharedNearby.
type batch map[any]any

// readAhead is the number of batches whose texts are fetched at once.
const readAhead = 256

// atOnce is the number of batches in memory. It has a floor, so that one which waits for a file leaves no CPU idle.
func atOnce() int { return max(8, runtime.GOMAXPROCS(0)) }

// inBatches visits a read copy of each unit, with its index. It takes several batches at a time, and lets go of each when it is done.
// Unless needsValues is set, a file is evaluated only if a rule needs that.
func (l *Linter) inBatches(needsValues bool, visit func(i int, u *unit, b batch)) {
	for batches := range slices.Chunk(l.batches(), readAhead) {
		var entries []*tree.Entry
		for _, i := range slices.Concat(batches...) {
			entries = append(entries, l.units[i].entry)
		}
		tree.Read(entries)
		parallel.Within(len(batches), atOnce(), func(n int) { l.visitBatch(batches[n], needsValues, visit) })
	}
}

func (l *Linter) visitBatch(indexes []int, needsValues bool, visit func(i int, u *unit, b batch)) {
	units, b := make([]unit, len(indexes)), batch{}
	for k, i := range indexes {
		u := &units[k]
		*u = *l.units[i]
		u.rules, u.site = l.opts.rulesFor(u.Path, u.Proposed)
		if !u.lazy {
			continue
		}
		defer u.entry.Release()
		if _, err := u.entry.Source(); err != nil {
			l.read(u)
		} else if u.unevaluated = !needsValues && l.needsOnlyLayout(u); !u.unevaluated {
			var giveBack func()
			u.file, giveBack, u.loadErr = u.entry.Borrow()
			b[u.entry] = u
			if !l.opts.Sources { // what is read of a file's sources is kept for other files
				defer giveBack()
			}
		}
	}
	for k, i := range indexes {
		u := &units[k]
		if !u.unevaluated {
			visit(i, u, b)
			continue
		}
		src, _ := u.entry.Source() // it was read above
		easyconfig.GlanceAtLayout(u.name(), src, l.opts.Parse, func(file *easyconfig.File, err error) {
			u.file, u.loadErr = file, err
			visit(i, u, b)
		})
	}
}

// needsOnlyLayout reports whether no rule looks at a file's values, or at the patches that those name.
func (l *Linter) needsOnlyLayout(u *unit) bool {
	if u.rules.need(l.opts.Catalogue, NeedsText, NeedsPatch) {
		return false
	}
	forPatches, _ := l.opts.rulesFor(strings.TrimSuffix(u.Path, ".eb")+".patch", false)
	return !forPatches.need(l.opts.Catalogue, NeedsPatch, NeedsPatch)
}

// batches returns the indexes of the units, by software.
func (l *Linter) batches() (batches [][]int) {
	positions := map[string]int{}
	for i, u := range l.units {
		key := softwareStem(u.Path)
		if _, known := positions[key]; !known {
			positions[key], batches = len(batches), append(batches, nil)
		}
		batches[positions[key]] = append(batches[positions[key]], i)
	}
	return batches
}

// softwareStem returns the name of a file's software if its folder tells that, and else how the name starts.
func softwareStem(filePath string) string {
	folder, name := path.Base(path.Dir(filePath)), path.Base(filePath)
	if rest, ok := strings.CutPrefix(name, folder); ok && strings.HasPrefix(rest, "-") {
		return folder
	}
	stem, _, _ := strings.Cut(name, "-")
	return stem
}

// readDependencies has all that the named files need summarised, so that the waits for it overlap.
func (l *Linter) readDependencies() {
	var nodes []*graph.Node
	for _, u := range l.units {
		if !u.evaluates() {
			continue
		}
		if rules, _ := l.opts.rulesFor(u.Path, u.Proposed); rules.need(l.opts.Catalogue, NeedsTree, NeedsTree) {
			nodes = append(nodes, l.graph.NodeOf(u.file))
		}
	}
	graph.Closure(graph.All, nodes...)
}
