package build

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An installation is what a trial has installed. Its names come from an untrusted archive, so it holds only plain ones,
// which are safe in Python, in templates and in a shell.
type installation struct {
	// files and dirs are sorted by how well they stand for the software. No folder is empty.
	files, dirs []string
	// executables are those of files that may be run.
	executables []string
	// programs holds the names of those in bin.
	programs []string
	// hasNamesake tells that the first program has the software's name.
	hasNamesake bool
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.+-]*$`) })

// samplePaths is how many files of each sort a sanity check names.
const samplePaths = 3

func survey(dir, software string) (in installation) {
	root := os.DirFS(dir)
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (name == "easybuild" || !plainName().MatchString(entry.Name())):
			return fs.SkipDir
		case entry.IsDir():
			if inside, _ := fs.ReadDir(root, name); len(inside) > 0 {
				in.dirs = append(in.dirs, name)
			}
		case plainName().MatchString(entry.Name()):
			if info, err := fs.Stat(root, name); err == nil && info.Mode().IsRegular() {
				in.files = append(in.files, name)
				if info.Mode()&0o100 != 0 {
					in.executables = append(in.executables, name)
				}
			}
		}
		return nil
	})
	for _, name := range in.executables {
		if path.Dir(name) == "bin" {
			in.programs = append(in.programs, path.Base(name))
		}
	}
	software = strings.TrimPrefix(strings.ToLower(software), "lib")
	distance := func(name string) int {
		stem, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(path.Base(name)), "lib"), ".")
		switch {
		case stem == software:
			return 0
		case strings.Contains(stem, software) || strings.Contains(software, stem):
			return 1
		}
		return 2
	}
	for _, names := range [][]string{in.files, in.dirs, in.programs} {
		slices.SortStableFunc(names, func(a, b string) int {
			return cmp.Or(distance(a)-distance(b), strings.Count(a, "/")-strings.Count(b, "/"))
		})
	}
	in.hasNamesake = len(in.programs) > 0 && distance(in.programs[0]) == 0
	return in
}

// mainPrograms returns those that a command may ask. A helper that answers must not cover for a namesake that does not.
func (in installation) mainPrograms() []string {
	if in.hasNamesake {
		return in.programs[:1]
	}
	return in.programs[:min(len(in.programs), samplePaths)]
}

// The sorts of file that make up software, as a message names them.
const (
	programSort = "program"
	librarySort = "library"
	headerSort  = "header"
)

var (
	libraryPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^lib(?:64)?$|(?:^|/)lib[^/]*\.(?:a|so|dylib)(?:\.[\d.]+)?$`)
	})
	headerPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^include(?:/|$)|\.(?:h|hh|hpp|hxx|mod)$`) })
)

// sortOf tells the sort of a file, or that of a folder's files. Fortran's modules count as headers. It is "" for data.
func sortOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	switch {
	case top == "bin" || top == "sbin":
		return programSort
	case top == "share" || strings.Contains(name, "/site-packages/"):
		return ""
	case libraryPath().MatchString(name):
		return librarySort
	case headerPath().MatchString(name):
		return headerSort
	}
	return ""
}

// sample returns some programs, libraries and headers, and the folders that stand for the rest.
func (in installation) sample() (files, dirs []string) {
	take := func(names []string, fits func(string) bool) (taken []string) {
		for _, name := range names {
			if len(taken) < samplePaths && fits(name) {
				taken = append(taken, name)
			}
		}
		return taken
	}
	for _, name := range in.programs[:min(len(in.programs), samplePaths)] {
		files = append(files, "bin/"+name)
	}
	files = slices.Concat(files,
		take(in.files, func(name string) bool { return sortOf(name) == librarySort && !strings.Contains(name, ".so.") }),
		take(in.files, func(name string) bool { return sortOf(name) == headerSort }))
	dirs = take(in.dirs, func(name string) bool { ok, _ := path.Match("lib/python*/site-packages", name); return ok })
	if files == nil && dirs == nil {
		return take(in.files, func(name string) bool { return !paperwork().MatchString(name) }), nil
	}
	return files, dirs
}

// paperwork matches files that only tell about software. An installation with nothing else has failed.
var paperwork = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|/)(?:(?:docs?|man|info|licenses|pkgconfig|cmake)/|(?:readme|licen[cs]e|copying|changelog|authors|news|perllocal)[^/]*$)`)
})

var pythonModule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^lib/python[\d.]+/site-packages/([A-Za-z]\w*)(?:(?:/__init__)?\.py|(?:\.[\w-]+)?\.so)$`)
})

func (in installation) pythonModules() (names []string) {
	for _, file := range in.files {
		if m := pythonModule().FindStringSubmatch(file); m != nil && m[1] != "tests" {
			names = append(names, m[1])
		}
	}
	return names
}

// movedTo returns where a file or folder of that name lies now, if there is just one such place.
func movedTo(names []string, missing string) string {
	namesakes := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return path.Base(name) != path.Base(missing) })
	if len(namesakes) != 1 {
		return ""
	}
	return namesakes[0]
}
