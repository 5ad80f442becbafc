// Package easystack reads the easyconfigs that an easystack file lists, and edits its entries in the text.
package easystack

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// File is one easystack file.
type File struct {
	Entries []Entry
	// SecondDocument is the line at which the file goes on with another YAML document, which EasyBuild refuses, or 0.
	SecondDocument int

	source string
}

// Entry is one easyconfig in the list.
type Entry struct {
	// FileName ends in .eb, though the list may leave that out.
	FileName string
	Line     int
	// Options holds what the entry gives to eb. A list is joined with commas.
	Options map[string]string

	stem text.Span  // the name without .eb
	node *yaml.Node // the name, or the mapping that has it as its one key
}

// IsFileName tells an easystack by its name.
func IsFileName(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}

// IsMeant tells an easystack, even a broken one, from the other YAML files of a repository.
func IsMeant(src string) bool {
	if _, err := Parse("", src); err == nil {
		return true
	}
	return regexp.MustCompile(`(?m)^\x{FEFF}?["']?easyconfigs?["']?[ \t]*(:|\r?$)`).MatchString(src)
}

// IsFetched reports whether EasyBuild takes the entry's file from GitHub, so that no tree need have it.
func (e Entry) IsFetched() bool { return e.Options["from-pr"]+e.Options["from-commit"] != "" }

// Error tells why a text is no easystack.
type Error struct {
	Path    string
	Line    int // 0 if there is none to name
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// SecondDocumentAdvice goes with [File.SecondDocument].
const SecondDocumentAdvice = "EasyBuild refuses a second YAML document; join the lists, or split the file"

const needsList = "an easystack needs a list under the key easyconfigs"

// Parse reads an easystack; path serves in messages. Its error is an [*Error].
func Parse(path, src string) (*File, error) {
	if len(src) > easyconfig.MaxSize { // only its start has been read
		return nil, &Error{path, 0, fmt.Sprintf("it is larger than the limit of %d MiB", easyconfig.MaxSize>>20)}
	}
	if line := misencodedLine(src); line > 0 {
		return nil, &Error{path, line, "this is not UTF-8; save the file in that encoding"}
	}
	file, lines := &File{source: src}, text.NewLines(src)
	for decoder, first := yaml.NewDecoder(strings.NewReader(src)), true; ; first = false {
		var node yaml.Node
		var document struct {
			Easyconfigs []yaml.Node `yaml:"easyconfigs"`
		}
		err := decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			break
		}
		if err = cmp.Or(err, node.Decode(&document)); err != nil {
			fault := &Error{Path: path, Message: describeYAMLError(err, src)}
			if _, err := fmt.Sscanf(fault.Message, "line %d:", &fault.Line); err == nil {
				_, fault.Message, _ = strings.Cut(fault.Message, ": ")
			}
			return nil, fault
		}
		if !first {
			file.SecondDocument = cmp.Or(file.SecondDocument, node.Line)
		}
		for _, item := range document.Easyconfigs {
			entry, ok := readEntry(&item, src, lines)
			if !ok {
				return nil, &Error{path, item.Line, "an entry must be the name of an easyconfig, with its options indented beneath it"}
			}
			file.Entries = append(file.Entries, entry)
		}
	}
	if len(file.Entries) == 0 {
		return nil, &Error{path, 0, needsList}
	}
	return file, nil
}

func readEntry(item *yaml.Node, src string, lines *text.Lines) (Entry, bool) {
	name, entry := item, Entry{Line: item.Line, node: item, Options: map[string]string{}}
	if item.Kind == yaml.MappingNode && len(item.Content) == 2 {
		name, entry.Options = item.Content[0], optionsOf(item.Content[1])
	}
	stem, line := strings.TrimSuffix(name.Value, ".eb"), lines.Line(name.Line)
	from := min(line.Start+name.Column-1, line.End)
	at := strings.Index(src[from:line.End], stem)
	entry.FileName, entry.stem = stem+".eb", text.Span{Start: from + at, End: from + at + len(stem)}
	return entry, name.Kind == yaml.ScalarNode && stem != "" && at >= 0
}

// misencodedLine returns the first line that is not UTF-8, or 0. YAML allows UTF-16 too, but the names are replaced as bytes.
func misencodedLine(src string) int {
	number := 0
	for line := range strings.Lines(src) {
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return number
		}
	}
	return 0
}

// describeYAMLError words the decoder's complaint without its Go types, and names the usual cause of a stray character.
func describeYAMLError(err error, src string) string {
	if wrongType := new(yaml.TypeError); errors.As(err, &wrongType) && strings.Contains(err.Error(), "cannot unmarshal") {
		return needsList
	}
	complaint := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")
	if strings.Contains(complaint, "cannot start any token") && strings.Contains(src, "\t") {
		complaint += "; YAML is indented with spaces, not tabs"
	}
	return complaint
}

// optionsOf follows aliases and merges, by which entries often share their options.
func optionsOf(node *yaml.Node) map[string]string {
	var settings struct{ Options map[string]yaml.Node }
	_ = node.Decode(&settings) // what is no mapping has no options
	options := map[string]string{}
	for name, value := range settings.Options {
		var plain string
		var items []string
		if value.Decode(&plain) != nil && value.Decode(&items) == nil {
			plain = strings.Join(items, ",")
		}
		options[name] = plain
	}
	return options
}

// Source returns the text of the file.
func (f *File) Source() string { return f.source }
