package review

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// maxDependents keeps the users of a removed library from crowding out the rest of a review.
const maxDependents = 10

// losses are what a pull request deletes, or moves away.
type losses struct {
	software []string
	patches  map[string][]string // names, by folder
}

// dependents returns the easyconfigs of the checkout that need a file which the pull request takes away.
// It searches the whole tree only if an easyconfig is gone.
func (a *analysis) dependents() []string {
	lost := a.losses()
	if len(lost.software) == 0 && len(lost.patches) == 0 {
		return nil
	}
	entries := a.after.All()
	names := make([]string, len(entries))
	tree.Overlap(len(entries), func(i int) {
		e := entries[i]
		if a.merged.Has(e.Path()) && (usesPatch(e, lost.patches[path.Dir(e.Path())]) || a.losesDependency(e, lost.software)) {
			names[i] = e.Path()
		}
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// rerouted returns the easyconfigs of the checkout that may load other modules once the pull request is merged.
func (a *analysis) rerouted() (names []string) {
	var edits []graph.Edit
	for _, f := range a.Files {
		edit := graph.Edit{Entry: a.after.At(f.Path)}
		if old := a.before.At(f.Path); old != nil && old.Summary().Err == nil {
			edit.Before = old.Summary()
		}
		edits = append(edits, edit)
	}
	for _, user := range a.graph.Rerouted(edits) {
		if a.merged.Has(user.Path()) {
			names = append(names, user.Path())
		}
	}
	return names
}

func (a *analysis) losses() losses {
	lost := losses{patches: map[string][]string{}}
	for _, change := range a.Changes {
		switch folder := path.Dir(change.Path); {
		case !change.Deleted || tree.IsRetired(change.Path):
		case isPatch(change.Path):
			lost.patches[folder] = append(lost.patches[folder], path.Base(change.Path))
		case strings.HasSuffix(change.Path, ".eb") && a.hasTree:
			src, _ := fs.ReadFile(a.Base, change.Path) // if the base lacks it too, nothing is lost
			if file, err := easyconfig.Parse(change.Path, string(src), a.Lint.Parse); err == nil && file.Name() != "" {
				lost.software = append(lost.software, file.Name())
			}
		}
	}
	slices.Sort(lost.software)
	lost.software = slices.Compact(lost.software)
	return lost
}

func usesPatch(entry *tree.Entry, patches []string) bool {
	if len(patches) == 0 {
		return false
	}
	file, err := entry.Load()
	return err == nil && slices.ContainsFunc(file.SourceLists(), func(list *easyconfig.SourceList) bool {
		return slices.ContainsFunc(list.Sources, func(source easyconfig.Source) bool { return slices.Contains(patches, source.Name) })
	})
}

// losesDependency reports whether the base has a file for the entry's toolchain or one of its dependencies,
// and the merged tree has none.
func (a *analysis) losesDependency(entry *tree.Entry, software []string) bool {
	if len(software) == 0 {
		return false
	}
	src, _ := entry.Source() // searching is quicker than evaluating
	if !slices.ContainsFunc(software, func(name string) bool { return strings.Contains(src, name) }) {
		return false
	}
	n := a.graph.Node(entry)
	return slices.ContainsFunc(n.Edges(), func(e graph.Edge) bool {
		return e.To == nil && slices.Contains(software, e.Spec().Name) && a.before.Resolve(n.Spec().Toolchain, e.Spec()) != nil
	})
}

// firstNew keeps the new findings of the first few files.
func firstNew(findings []lint.Finding) (kept []lint.Finding) {
	seen := map[string]bool{}
	for _, f := range findings {
		if f.Old {
			continue
		}
		if seen[f.File] = true; len(seen) <= maxDependents {
			kept = append(kept, f)
		}
	}
	if len(seen) > maxDependents {
		kept[len(kept)-1].Message += fmt.Sprintf(" (%d files in all are affected)", len(seen))
	}
	return kept
}

// countUsers reads the whole tree, but only if an easyconfig is edited.
func (a *analysis) countUsers() {
	usage := sync.OnceValue(func() *graph.Usage { return graph.NewUsage(graph.All, a.graph.All()) })
	for i, f := range a.Files {
		if entry := a.after.At(f.Path); f.Status == Changed && entry != nil {
			a.Files[i].Users = len(usage().AllUsers(a.graph.Node(entry)))
		}
	}
}
