// Package easystack reads the easyconfigs that an easystack file lists, and edits its entries in the text.
package easystack

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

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

const needsList = "an easystack needs a list under the key easyconfigs"

// Parse reads an easystack; path serves in messages.
func Parse(path, src string) (*File, error) {
	if err := checkEncoding(src); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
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
			return nil, fmt.Errorf("%s: %s", path, describeYAMLError(err, src))
		}
		if !first {
			file.SecondDocument = cmp.Or(file.SecondDocument, node.Line)
		}
		for _, item := range document.Easyconfigs {
			entry, ok := readEntry(&item, src, lines)
			if !ok {
				return nil, fmt.Errorf("%s:%d: an entry must be the name of an easyconfig, with its options indented beneath it", path, item.Line)
			}
			file.Entries = append(file.Entries, entry)
		}
	}
	if len(file.Entries) == 0 {
		return nil, fmt.Errorf("%s: %s", path, needsList)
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

// checkEncoding refuses UTF-16 too, which YAML allows, because the names are replaced as bytes.
func checkEncoding(src string) error {
	number := 0
	for line := range strings.Lines(src) {
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return fmt.Errorf("%d: this is not UTF-8; save the file in that encoding", number)
		}
	}
	return nil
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
