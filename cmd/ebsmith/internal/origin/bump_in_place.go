package origin

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// keepNeededBases keeps a base that would go under its result's new name, while another file needs it on any CPU family, or an easystack lists it.
func (r *drafter) keepNeededBases() {
	var results []*easyconfig.File
	leaving := map[string]*draft.Draft{} // by the file name of the base
	for _, d := range r.plan.Drafts {
		results = append(results, d.File)
		if d.ReplacesBase && !d.KeepsBase && filepath.Base(d.Base.Path()) != d.File.FileName() && r.isOnlyCopy(d.Base) {
			leaving[d.Base.FileName()] = d
		}
	}
	if len(leaving) == 0 {
		return
	}
	after := r.Tree.With(results...)
	g := graph.New(after)
	usage := graph.NewUsage(graph.All, g.All())
	variants, listed := onOtherArches(g, leaving), r.listedInEasystacks(leaving)
	// A base that stays may need another in turn.
	for before := 0; before != len(leaving); {
		before = len(leaving)
		for _, fileName := range slices.Sorted(maps.Keys(leaving)) {
			d := leaving[fileName]
			candidates := slices.Concat(usage.Direct(d.Base.Name()), variants)
			for _, entry := range after.Entries(d.Base.Name()) { // a wrapper has the name of what it needs
				candidates = append(candidates, g.Node(entry))
			}
			users := slices.Clone(listed[fileName])
			for _, n := range candidates {
				if leaving[n.FileName()] == nil && !slices.Contains(users, n.FileName()) && wouldMiss(after, n, fileName, leaving) {
					users = append(users, n.FileName())
				}
			}
			if users != nil {
				d.KeepsBase = true
				d.Remarks.Open(remark.Dependency, "%s is not removed, as it is needed by %s; update what needs it, then delete it", fileName, text.Some(users, 5))
				delete(leaving, fileName)
			}
		}
	}
}

// onOtherArches returns the files that mention software which is leaving, as the other CPU families see them.
func onOtherArches(g *graph.Graph, leaving map[string]*draft.Draft) (variants []*graph.Node) {
	bases := slices.Collect(maps.Values(leaving))
	for _, entry := range g.Tree().All() {
		src, _ := entry.Source() // what cannot be read needs nothing
		if !slices.ContainsFunc(bases, func(d *draft.Draft) bool { return strings.Contains(src, d.Base.Name()) }) {
			continue
		}
		file, _ := entry.Peek()
		if file == nil || len(file.Arches()) == 1 && !strings.Contains(src, "ARCH") {
			continue
		}
		for _, arch := range facts.Arches() {
			if variant, err := file.ForArch(arch); err == nil && variant != file {
				variants = append(variants, g.NodeOf(variant))
			}
		}
	}
	return variants
}

// listedInEasystacks returns, by the file names that they list, the easystacks in the repositories of the bases.
// Those among the inputs move with their entries.
func (r *drafter) listedInEasystacks(leaving map[string]*draft.Draft) map[string][]string {
	tops, known := map[string]bool{}, map[string]string{}
	for _, d := range leaving {
		if top := workspace.NearestWith(".git", filepath.Dir(d.Base.Path()), known); top != "" {
			tops[top] = true
		}
	}
	listed := map[string][]string{}
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		for path, stack := range workspace.EasystacksIn(top) {
			if slices.ContainsFunc(r.easystacks, func(in *Easystack) bool { return workspace.SameFile(in.read.Path, path) }) {
				continue
			}
			for _, entry := range stack.Entries {
				if name := filepath.Base(entry.FileName); !entry.IsFetched() && !slices.Contains(listed[name], r.Short(path)) {
					listed[name] = append(listed[name], r.Short(path))
				}
			}
		}
	}
	return listed
}

// isOnlyCopy reports whether the trees find a file, and would find none of its name without it.
func (r *drafter) isOnlyCopy(file *easyconfig.File) bool {
	isOther := func(entry *tree.Entry) bool { return entry != nil && !workspace.SameFile(entry.Path(), file.Path()) }
	found := r.Tree.Find(file.Spec())
	return found != nil && !isOther(found) && !slices.ContainsFunc(r.Roots, func(root string) bool {
		return slices.ContainsFunc([]string{easyconfig.Folder(file.Name()), file.Name(), "."}, func(folder string) bool {
			return isOther(r.Tree.At(filepath.Join(root, folder, file.FileName())))
		})
	})
}

// wouldMiss reports whether a file needs one that is leaving, and finds the build at no other level of its toolchain.
func wouldMiss(t *tree.Tree, user *graph.Node, fileName string, leaving map[string]*draft.Draft) bool {
	levels, _ := t.Hierarchy(user.Spec().Toolchain)
	return slices.ContainsFunc(user.Edges(), func(e graph.Edge) bool {
		staysAt := func(level easyconfig.Toolchain) bool {
			dep := e.Spec()
			dep.Toolchain = level
			return t.Find(dep) != nil && leaving[dep.FileName()] == nil
		}
		return e.To != nil && e.To.FileName() == fileName && (!e.Spec().Toolchain.IsZero() || !slices.ContainsFunc(levels, staysAt))
	})
}
