package treerules

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// hasPrecedent reports whether a merged file of the group lists a build as its dependency, and needs no
// exception for that. Any clash was then there before the change, and lies with the files that stray.
// The search stops at the first such file, and tries the other versions of the asking software and the
// toolchains before it lists every folder. Files of the same version don't count, as they tend to be written together.
func (g *treeIndex) hasPrecedent(build *graph.Node, group string, asking easyconfig.Spec) bool {
	sameVersion := asking.Name + "-" + asking.Version + "-"
	hasOne := func(name string) bool {
		return slices.ContainsFunc(g.mergedFiles(name, group), func(file *tree.Entry) bool {
			return !strings.HasPrefix(file.FileName, sameVersion) && g.lists(file, build) &&
				!g.policyOf(build).Favours(variantOf(build), file.FileName)
		})
	}
	if hasOne(asking.Name) || slices.ContainsFunc(facts.MainToolchains(), hasOne) {
		return true
	}
	names := g.names()
	var found atomic.Bool
	tree.Overlap(len(names), func(i int) {
		if !found.Load() && hasOne(names[i]) {
			found.Store(true)
		}
	})
	return found.Load()
}

type softwareInGroup struct{ software, group string }

// mergedFiles returns the files of one software in a group. One file may search them for many precedents.
func (g *treeIndex) mergedFiles(software, group string) []*tree.Entry {
	return g.merged.Get(softwareInGroup{software, group}, func() []*tree.Entry {
		entries := slices.DeleteFunc(g.tree.Entries(software), func(entry *tree.Entry) bool {
			return !g.groups.inGroup(entry.FileName, group) || !isFiled(entry, software)
		})
		tree.Read(entries)
		return entries
	})
}

// isFiled tells a file in its software's folder from one that is proposed, or merely lies beside one.
func isFiled(entry *tree.Entry, software string) bool {
	return !entry.IsOverlay() && path.Base(path.Dir(entry.Path())) == software
}

// lists reports whether a file has a build in its dependencies. It evaluates only a file that spells it out.
func (g *treeIndex) lists(file *tree.Entry, build *graph.Node) bool {
	src, _ := file.Source() // a file that cannot be read lists nothing
	return strings.Contains(src, build.Spec().Name) && strings.Contains(src, build.Spec().Version) &&
		slices.ContainsFunc(g.Node(file).Edges(), func(e graph.Edge) bool { return e.To == build && e.Kind == graph.Runtime })
}
