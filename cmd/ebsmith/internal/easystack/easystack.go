// Package easystack reads the easyconfigs that an easystack file lists, and renames them in its text.
package easystack

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// File is one easystack file.
type File struct {
	Entries []Entry
	source  string
}

// Entry is one easyconfig in the list.
type Entry struct {
	// FileName ends in .eb, though the list may leave that out.
	FileName string
	Line     int
	// Options are the names of the options that the entry gives to eb.
	Options []string

	stem text.Span // the name without .eb
}

const needsList = "an easystack needs a list under the key easyconfigs"

// Parse reads an easystack; path serves in messages.
func Parse(path, src string) (*File, error) {
	if err := checkEncoding(src); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	var document struct {
		Easyconfigs []yaml.Node `yaml:"easyconfigs"`
	}
	if err := yaml.Unmarshal([]byte(src), &document); err != nil {
		return nil, fmt.Errorf("%s: %s", path, describeYAMLError(err, src))
	}
	if len(document.Easyconfigs) == 0 {
		return nil, fmt.Errorf("%s: %s", path, needsList)
	}
	file, lines := &File{source: src}, text.NewLines(src)
	for _, item := range document.Easyconfigs {
		name, entry := &item, Entry{Line: item.Line}
		if item.Kind == yaml.MappingNode && len(item.Content) == 2 {
			name, entry.Options = item.Content[0], optionsOf(item.Content[1])
		}
		stem, line := strings.TrimSuffix(name.Value, ".eb"), lines.Line(name.Line)
		from := min(line.Start+name.Column-1, line.End)
		at := strings.Index(src[from:line.End], stem)
		if name.Kind != yaml.ScalarNode || stem == "" || at < 0 {
			return nil, fmt.Errorf("%s:%d: an entry must be the name of an easyconfig, with its options indented beneath it", path, item.Line)
		}
		entry.FileName, entry.stem = stem+".eb", text.Span{Start: from + at, End: from + at + len(stem)}
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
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

func optionsOf(settings *yaml.Node) []string {
	var names []string
	for i := 0; i+1 < len(settings.Content); i += 2 {
		for j, key := range settings.Content[i+1].Content {
			if settings.Content[i].Value == "options" && j%2 == 0 {
				names = append(names, key.Value)
			}
		}
	}
	return names
}

// Rename returns the text with new file names for old ones. Comments, options and order stay.
func (f *File) Rename(newNames map[string]string) (string, error) {
	var edits []text.Edit
	for _, entry := range f.Entries {
		if name, ok := newNames[entry.FileName]; ok {
			edits = append(edits, text.Edit{Span: entry.stem, New: strings.TrimSuffix(name, ".eb")})
		}
	}
	renamed, err := text.Apply(f.source, edits)
	if err != nil {
		return "", err
	}
	again, err := Parse("the new easystack", renamed)
	if err == nil && len(again.Entries) != len(f.Entries) {
		err = errors.New("the new names would change the easystack's structure")
	}
	return renamed, err
}
