package tree

import (
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
)

// Root is a folder of easyconfigs, which lie in letter/Name/, in Name/ or directly in it.
type Root struct {
	FS fs.FS
	// Path is put before the paths within FS, to name files in messages and for [Tree.At].
	Path string
	// Flat leaves out subfolders, for a folder that merely holds some easyconfigs.
	Flat bool
}

// Archive is the folder in which upstream keeps retired files.
const Archive = "__archive__"

// IsRetired reports whether a path leads through such a folder.
func IsRetired(path string) bool { return strings.Contains("/"+path, "/"+Archive+"/") }

// index caches the listings of one root.
type index struct {
	Root
	options easyconfig.Options
	folders cache.Map[string, *folder] // by the path within FS
}

// folder is one listing. Each slice is sorted.
type folder struct {
	entries    []*Entry
	others     []string // patches and all other files
	subfolders []string

	foldOnce sync.Once
	folded   []*Entry // the entries, sorted without regard to letter case

	spellOnce sync.Once
	spellings map[string][]string // see subfoldersLike
}

func (x *index) folder(dir string) *folder {
	return x.folders.Get(dir, func() *folder { return x.list(dir) })
}

// list takes a folder that cannot be read for an empty one, as EasyBuild does.
func (x *index) list(dir string) *folder {
	defer takeTurn()()
	f, prefix := &folder{}, strings.TrimSuffix(path.Join(x.Path, dir, "*"), "*") // cleaned once for all names
	children, _ := fs.ReadDir(x.FS, dir)
	for _, child := range children {
		switch name := child.Name(); {
		case name == Archive || name[0] == '.':
		case child.IsDir():
			f.subfolders = append(f.subfolders, name)
		case strings.HasSuffix(name, ".eb"):
			f.entries = append(f.entries, &Entry{FileName: name, index: x, dir: dir, path: prefix + name})
		case child.Type() == fs.ModeSymlink && isDir(x.FS, path.Join(dir, name)):
			f.subfolders = append(f.subfolders, name)
		default:
			f.others = append(f.others, name)
		}
	}
	return f
}

func isDir(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

func has(sorted []string, name string) bool {
	i := sort.SearchStrings(sorted, name)
	return i < len(sorted) && sorted[i] == name
}

// homes returns the folders in which the files of a software may lie, best first.
func (x *index) homes(software string) []string {
	homes := make([]string, 0, 3)
	if top := x.folder(".").subfolders; !x.Flat && software != "" && !strings.Contains(software, "/") && fs.ValidPath(software) {
		if usual := easyconfig.Folder(software); has(top, usual[:1]) {
			homes = append(homes, usual)
		}
		if has(top, software) {
			homes = append(homes, software)
		}
	}
	return append(homes, ".")
}

// from returns the entries whose file names sort at or after a prefix.
func (f *folder) from(prefix string) []*Entry {
	return f.entries[sort.Search(len(f.entries), func(i int) bool { return f.entries[i].FileName >= prefix }):]
}

// startingLike returns the entries whose file names have a prefix in any letter case.
func (f *folder) startingLike(prefix string) []*Entry {
	lower := func(e *Entry) string { return strings.ToLower(e.FileName) }
	f.foldOnce.Do(func() {
		f.folded = slices.SortedFunc(slices.Values(f.entries), func(a, b *Entry) int { return strings.Compare(lower(a), lower(b)) })
	})
	prefix = strings.ToLower(prefix)
	rest := f.folded[sort.Search(len(f.folded), func(i int) bool { return lower(f.folded[i]) >= prefix }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(lower(rest[i]), prefix) })]
}

func (f *folder) find(fileName string) *Entry {
	if rest := f.from(fileName); len(rest) > 0 && rest[0].FileName == fileName {
		return rest[0]
	}
	return nil
}

// softwareFolders returns the paths of the folders that are named after a software; given one, only those
// under its letter that equal it but for letter case. It lists none of them.
func (x *index) softwareFolders(like string) []string {
	if x.Flat {
		return nil
	}
	top, isSoftware := x.folder("."), func(name string) bool { return !isLetter(name) }
	if like != "" {
		dirs := slices.DeleteFunc(slices.Clone(top.subfoldersLike(like)), isLetter)
		if letter := easyconfig.Folder(like)[:1]; has(top.subfolders, letter) {
			for _, software := range x.folder(letter).subfoldersLike(like) {
				dirs = append(dirs, letter+"/"+software)
			}
		}
		return dirs
	}
	x.listAll(slices.DeleteFunc(slices.Clone(top.subfolders), isSoftware))
	var dirs []string
	for _, name := range top.subfolders {
		if isSoftware(name) {
			dirs = append(dirs, name)
			continue
		}
		for _, software := range x.folder(name).subfolders {
			dirs = append(dirs, name+"/"+software)
		}
	}
	return dirs
}

// subfoldersLike returns those that equal a name but for letter case. The slice is shared.
func (f *folder) subfoldersLike(name string) []string {
	fold := func(s string) string { return strings.ToLower(strings.ToUpper(s)) } // some letters have two small forms
	f.spellOnce.Do(func() {
		f.spellings = make(map[string][]string, len(f.subfolders))
		for _, subfolder := range f.subfolders {
			key := fold(subfolder)
			f.spellings[key] = append(f.spellings[key], subfolder)
		}
	})
	return f.spellings[fold(name)]
}
