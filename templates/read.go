package templates

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// This file holds what the readers of build files share.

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
func (d *Draft) ownFiles() iter.Seq[string] {
	isAuxiliary := func(folder string) bool {
		switch strings.TrimSuffix(strings.ToLower(folder), "s") {
		case "test", "testing", "testdata", "example", "doc", "demo", "bench", "benchmark", "contrib", "vendor",
			"third_party", "third-party", "thirdparty", "3rdparty", "extern", "external", "subproject", "dep":
			return true
		}
		return false
	}
	return func(yield func(string) bool) {
		for _, file := range d.files {
			if !slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isAuxiliary) && !yield(file) {
				return
			}
		}
	}
}

// decode reads a TOML file of the archive. A broken file adds nothing to the draft but an open point.
func decode[T any](d *Draft, file string) (content T) {
	if _, err := toml.Decode(strings.TrimPrefix(d.archive.Text(file), "\ufeff"), &content); err != nil {
		d.Open = append(d.Open, "add by hand what "+file+" asks for, as it cannot be read: "+err.Error())
	}
	return content
}

// firstText returns the text of the first file that matches one of the patterns, tried in order.
func (d *Draft) firstText(globs ...string) string {
	for _, glob := range globs {
		if i := slices.IndexFunc(d.files, func(file string) bool { return matches(glob, file) }); i >= 0 {
			return d.archive.Text(d.files[i])
		}
	}
	return ""
}

func (d *Draft) require(build bool, lines []string) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			d.Requirements = append(d.Requirements, Requirement{Text: line, Build: build})
		}
	}
}
