// Package tree finds easyconfigs in folders as EasyBuild's robot does. It lists a folder and
// reads a file only when asked for it, and then once.
package tree

import (
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// Tree is a search path of roots, of which earlier ones win. It is safe for concurrent use.
type Tree struct {
	options easyconfig.Options
	indexes []*index
	layers  []layer // of overlays, the newest first

	homes       cache.Map[string, []*folder] // by software
	hierarchies cache.Map[easyconfig.Toolchain, hierarchy]
	generations cache.Map[easyconfig.Toolchain, string]
	used        cache.Map[string, []easyconfig.Toolchain] // the versions of a declared toolchain
	all         func() []*Entry
}

// New opens nothing yet. Files will be evaluated with options.
func New(options easyconfig.Options, roots ...Root) *Tree {
	if options.Facts == nil {
		options.Facts = facts.Builtin()
	}
	return (&Tree{options: options}).WithRoots(roots...)
}

func (t *Tree) clone() *Tree {
	clone := &Tree{options: t.options, indexes: t.indexes, layers: t.layers}
	clone.all = sync.OnceValue(clone.listAll)
	return clone
}

// WithRoots returns a tree that searches more roots after those of t, and shares what t has read.
func (t *Tree) WithRoots(roots ...Root) *Tree {
	wider := t.clone()
	wider.indexes = slices.Clip(t.indexes)
	for _, root := range roots {
		wider.indexes = append(wider.indexes, &index{Root: root, options: t.options})
	}
	return wider
}

// Options returns those that files are evaluated with.
func (t *Tree) Options() easyconfig.Options { return t.options }

func (t *Tree) foldersOf(software string) []*folder {
	return t.homes.Get(software, func() (folders []*folder) {
		for _, x := range t.indexes {
			for _, dir := range x.homes(software) {
				if f := x.folder(dir); len(f.entries) > 0 {
					folders = append(folders, f)
				}
			}
		}
		return folders
	})
}

// Find returns the easyconfig for exactly this spec, or nil. It goes by the file's name.
func (t *Tree) Find(spec easyconfig.Spec) *Entry {
	fileName := spec.FileName()
	if entry := t.overlay(fileName); entry != nil {
		return entry
	}
	for _, f := range t.foldersOf(spec.Name) {
		if entry := f.find(fileName); entry != nil {
			return entry
		}
	}
	return nil
}

// Entries returns the easyconfigs of one software, sorted by file name.
func (t *Tree) Entries(software string) []*Entry {
	entries, prefix := t.overlaysLike(software), software+"-"
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return e.file.Name() != software })
	for _, f := range t.foldersOf(software) {
		named := f.from(prefix)
		named = named[:sort.Search(len(named), func(i int) bool { return !strings.HasPrefix(named[i].FileName, prefix) })]
		if path.Base(f.entries[0].dir) != software {
			SummariseAll(named)
		}
		for _, entry := range named {
			if entry.isOf(software) {
				entries = append(entries, entry)
			}
		}
	}
	return firstOfEachName(entries)
}

func firstOfEachName(entries []*Entry) []*Entry {
	slices.SortStableFunc(entries, func(a, b *Entry) int { return strings.Compare(a.FileName, b.FileName) })
	return slices.CompactFunc(entries, func(a, b *Entry) bool { return a.FileName == b.FileName })
}

// All returns every easyconfig that no other hides, overlays first. It lists every folder,
// but reads no file. The slice is shared.
func (t *Tree) All() []*Entry { return t.all() }

func (t *Tree) listAll() []*Entry {
	entries := t.allOverlays()
	seen := map[string]bool{}
	for _, x := range t.indexes {
		dirs := append(x.softwareFolders(""), ".")
		x.listAll(dirs)
		for _, dir := range dirs {
			for _, entry := range x.folder(dir).entries {
				if !seen[entry.FileName] && t.overlay(entry.FileName) == nil {
					seen[entry.FileName] = true
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries
}

// At returns the entry of the file at a path within a root, hidden or not, or nil.
// Loading a file through it spares reading it a second time as somebody's dependency.
func (t *Tree) At(filePath string) *Entry {
	for _, x := range t.indexes {
		if inside, ok := strings.CutPrefix(filePath, strings.TrimSuffix(x.Path, "/")+"/"); ok {
			if entry := x.folder(path.Dir(inside)).find(path.Base(inside)); entry != nil {
				return entry
			}
		}
	}
	return nil
}

// Holds returns the path of a patch or another file that lies where a software's easyconfigs do.
// Flat roots don't count, as EasyBuild would not look there.
func (t *Tree) Holds(software, fileName string) (filePath string, ok bool) {
	for _, x := range t.indexes {
		for _, dir := range x.homes(software) {
			if !x.Flat && has(x.folder(dir).others, fileName) {
				return path.Join(x.Path, dir, fileName), true
			}
		}
	}
	return "", false
}

// Names returns the names of all software, sorted.
func (t *Tree) Names() []string { return t.names("", t.allOverlays()) }

// Spellings returns the names of software that equal a name but for letter case, the name itself included.
func (t *Tree) Spellings(software string) []string {
	return slices.DeleteFunc(t.names(software, t.overlaysLike(software)), func(name string) bool { return !strings.EqualFold(name, software) })
}

// names returns the software of some entries and of the roots. Given a software, it looks only where that could lie.
func (t *Tree) names(like string, entries []*Entry) []string {
	var names []string
	for _, x := range t.indexes {
		for _, dir := range x.softwareFolders(like) {
			names = append(names, path.Base(dir))
		}
		entries = append(entries, x.folder(".").startingLike(like)...)
	}
	SummariseAll(entries)
	for _, entry := range entries {
		if name := entry.Summary().Spec.Name; name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
