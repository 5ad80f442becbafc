// Package easystack reads the easyconfigs that an easystack file lists, and edits its entries in the text.
package easystack

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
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
	// Faults are the entries' settings that EasyBuild stops at. They have no path.
	Faults []Error

	source string
}

// Entry is one easyconfig in the list.
type Entry struct {
	// FileName ends in .eb, though the list may leave that out.
	FileName string
	Line     int
	// Options holds what the entry gives to eb. A list is joined with commas.
	Options map[string]string

	// Flags are what EasyBuild makes of the options.
	Flags []Flag

	stem text.Span  // the name without .eb
	node *yaml.Node // the name, or the mapping that has it as its one key
}

// A Flag is an option as it stands on eb's command line, without dashes and value.
type Flag struct {
	Name string
	Line int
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
	file, lines, hasList := &File{source: src}, text.NewLines(src), false
	for decoder, first := yaml.NewDecoder(strings.NewReader(src)), true; ; first = false {
		var node yaml.Node
		var document struct {
			Easyconfigs *[]yaml.Node `yaml:"easyconfigs"`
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
		if document.Easyconfigs == nil {
			continue
		}
		hasList = true
		for _, item := range *document.Easyconfigs {
			entry, ok := file.readEntry(&item, lines)
			if !ok {
				return nil, &Error{path, item.Line, "an entry must be the name of an easyconfig, with its options indented beneath it"}
			}
			file.Entries = append(file.Entries, entry)
		}
	}
	if !hasList {
		return nil, &Error{path, 0, needsList}
	}
	return file, nil
}

// resolved returns what an alias stands for, and any other node as it is.
func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func (f *File) readEntry(item *yaml.Node, lines *text.Lines) (Entry, bool) {
	name, entry, src := resolved(item), Entry{Line: item.Line, node: item, Options: map[string]string{}}, f.source
	if name.Kind == yaml.MappingNode && len(name.Content) == 2 {
		f.readSettings(&entry, resolved(name.Content[1]))
		name = resolved(name.Content[0])
	}
	stem, line := strings.TrimSuffix(name.Value, ".eb"), lines.Line(name.Line)
	from := min(line.Start+name.Column-1, line.End)
	if name.Anchor != "" {
		from = min(from+len("&"+name.Anchor), line.End)
	}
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

// readSettings follows aliases and merges, by which entries often share their options.
func (f *File) readSettings(entry *Entry, node *yaml.Node) {
	fault := func(line int, format string, args ...any) {
		f.Faults = append(f.Faults, Error{Line: line, Message: fmt.Sprintf(format, args...)})
	}
	isEmpty := func(n *yaml.Node) bool { return len(n.Content) == 0 && (n.Value == "" || n.Tag == "!!null") }
	var settings, options map[string]yaml.Node
	if !isEmpty(node) && node.Decode(&settings) != nil && node.Kind != yaml.MappingNode {
		fault(node.Line, "only the key options may stand beneath an entry, without a dash")
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		value := settings[key]
		switch list := resolved(&value); {
		case key != "options":
			fault(keyLine(node, key), "EasyBuild refuses the key %q of an entry; an option goes beneath the key options", key)
		case !isEmpty(list) && list.Decode(&options) != nil && list.Kind != yaml.MappingNode:
			fault(list.Line, "options must be lines such as `rebuild: true`, without dashes")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		value := options[name]
		var plain string
		var items []string
		if value.Decode(&plain) != nil && value.Decode(&items) == nil {
			plain = strings.Join(items, ",")
		}
		flag, isOn := Flag{name, value.Line}, true
		if resolved(&value).Style == 0 && len(plain) > 1 && value.Decode(&isOn) == nil && !isOn { // to PyYAML, n is no boolean
			flag.Name = "disable-" + name
		}
		entry.Options[name], entry.Flags = plain, append(entry.Flags, flag)
	}
}

// keyLine returns that of a key, or of the mapping if it comes by a merge.
func keyLine(mapping *yaml.Node, key string) int {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0].Line
		}
	}
	return mapping.Line
}

// Source returns the text of the file.
func (f *File) Source() string { return f.source }
