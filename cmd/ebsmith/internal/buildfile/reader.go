package buildfile

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// This file holds what the readers of build files share.

// A reader knows where the build files of an archive say what.
type reader struct {
	archive Archive
	files   []string
	start   string   // the folder in which the build starts
	folders []string // that it may enter
	options Options
	damaged []Damage
}

// text returns a file of the folder in which the build starts.
func (r *reader) text(name string) string {
	return strings.TrimPrefix(r.archive.Text(path.Join(r.start, name)), "\ufeff")
}

func (r *reader) has(file string) bool {
	_, found := slices.BinarySearch(r.files, file)
	return found
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.+-]{0,79}$`) })

// IsPlainName reports whether a name is safe as that of a file and, unquoted, in a shell command.
func IsPlainName(name string) bool { return plainName().MatchString(name) }

// add puts a name from a build file into a list, unless it holds a variable or anything else that is not plain.
func add(list *[]string, name string) {
	if IsPlainName(name) {
		*list = append(*list, name)
	}
}

const dotted = `(\d+(?:\.\d+)*)`

func matches(glob, name string) bool {
	ok, _ := path.Match(glob, name) // the patterns are constants
	return ok
}

// firstMatch returns the first group of the first match, or "".
func firstMatch(expression, text string) string {
	if m := regexp.MustCompile(expression).FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// allMatches returns the groups of every match.
func allMatches(expression, text string) [][]string {
	return regexp.MustCompile(expression).FindAllStringSubmatch(text, -1)
}

// ownFiles yields the files that belong to what is installed: not tests, examples or other people's code.
func (r *reader) ownFiles() iter.Seq[string] {
	isAuxiliary := func(folder string) bool {
		switch strings.TrimSuffix(strings.ToLower(folder), "s") {
		case "test", "testing", "testdata", "example", "doc", "demo", "bench", "benchmark", "contrib", "vendor",
			"third_party", "third-party", "thirdparty", "3rdparty", "extern", "external", "subproject", "dep", "fuzz", "benche":
			return true
		}
		return false
	}
	return func(yield func(string) bool) {
		for _, file := range r.files {
			if !slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isAuxiliary) && !yield(file) {
				return
			}
		}
	}
}

// decode reads a TOML file of the archive. A broken one has no content.
func decode[T any](r *reader, file string) (content T) {
	if _, err := toml.Decode(strings.TrimPrefix(r.archive.Text(file), "\ufeff"), &content); err != nil {
		r.damage(file, err.Error())
	}
	return content
}

func (r *reader) damage(file, cause string) {
	if !slices.ContainsFunc(r.damaged, func(known Damage) bool { return known.File == file }) {
		r.damaged = append(r.damaged, Damage{file, cause})
	}
}

// firstText returns the text of the first file that matches one of the patterns, tried in order.
func (r *reader) firstText(globs ...string) string {
	for _, glob := range globs {
		if i := slices.IndexFunc(r.files, func(file string) bool { return matches(glob, file) }); i >= 0 {
			return r.archive.Text(r.files[i])
		}
	}
	return ""
}
