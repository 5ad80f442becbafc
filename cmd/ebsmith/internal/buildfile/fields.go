package buildfile

import (
	"iter"
	"strings"
)

// Fields yields the "Name: value" lines of R's DESCRIPTION and PACKAGES files and of Python's PKG-INFO. An indented
// line continues the value before it. An empty line, which ends a paragraph, yields an empty name.
func Fields(text string) iter.Seq2[string, string] {
	for _, lineEnd := range [][2]string{{"\r\n", "\n"}, {"\n ", " "}, {"\n\t", " "}} {
		text = strings.ReplaceAll(text, lineEnd[0], lineEnd[1])
	}
	return func(yield func(name, value string) bool) {
		for line := range strings.Lines(text) {
			name, value, isField := strings.Cut(line, ":")
			if (isField || line == "\n") && !yield(strings.TrimSpace(name), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// firstParagraph returns the values of the fields that a file starts with. A field may be repeated.
func firstParagraph(text string) map[string][]string {
	values := map[string][]string{}
	for name, value := range Fields(strings.TrimLeft(text, "\r\n")) {
		if name == "" {
			break
		}
		values[name] = append(values[name], value)
	}
	return values
}
