package easystack

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Change is what becomes of one entry.
type Change struct {
	FileName string   // "" keeps the name
	Drop     []string // options
}

// Edit returns the text with a change for each entry. Comments, order and the other options stay.
// An option that is shared with other entries, or not on a line of its own, stays too: the new file tells.
func (f *File) Edit(changes []Change) (string, *File, error) {
	var edits []text.Edit
	lines, renamed := text.NewLines(f.source), map[text.Span]bool{}
	for i, entry := range f.Entries {
		if name := changes[i].FileName; name != "" && !renamed[entry.stem] {
			renamed[entry.stem] = true // an alias shares the name with its anchor
			edits = append(edits, text.Edit{Span: entry.stem, New: strings.TrimSuffix(name, ".eb")})
		}
		edits = append(edits, f.withoutOptions(entry, changes[i].Drop, lines)...)
	}
	return f.apply(edits, 0)
}

// Insert returns the file with an entry of another, and its comments and options, after the first so many of its own.
func (f *File) Insert(after int, from *File, entry Entry) (string, *File, error) {
	if len(f.Entries) == 0 {
		return "", nil, errors.New("its list is empty")
	}
	block, indent, isBlock := from.item(entry)
	beside, wanted, hasBlocks := f.item(f.Entries[max(after-1, 0)])
	if !isBlock || !hasBlocks {
		return "", nil, errors.New("the entries are not on lines of their own")
	}
	at, newline := beside.End, text.Newline(f.source)
	if after == 0 {
		at = beside.Start
	}
	var added strings.Builder
	if !text.FollowsLineEnd(f.source, at) {
		added.WriteString(newline)
	}
	for line := range strings.Lines(block.Of(from.source)) {
		if line = strings.TrimRight(line, "\r\n"); strings.HasPrefix(line, indent) && line != "" {
			line = wanted + line[len(indent):]
		}
		added.WriteString(line + newline)
	}
	return f.apply([]text.Edit{{Span: text.At(at), New: added.String()}}, 1)
}

// item returns the lines of an entry in a block list, and the indentation of its dash.
func (f *File) item(entry Entry) (lines text.Span, indent string, ok bool) {
	start := text.LineStart(f.source, entry.stem.Start)
	indent = text.Indent(f.source, start)
	if entry.node.Kind == yaml.AliasNode || !strings.HasPrefix(f.source[start+len(indent):], "- ") {
		return lines, "", false
	}
	end := text.NextLine(f.source, start)
	for at := end; at < len(f.source); at = text.NextLine(f.source, at) {
		switch rest := strings.TrimSpace(f.source[at:text.LineEnd(f.source, at)]); {
		case rest != "" && len(text.Indent(f.source, at)) > len(indent):
			end = text.NextLine(f.source, at)
		case rest != "" && rest[0] != '#':
			return text.Span{Start: start, End: end}, indent, true
		}
	}
	return text.Span{Start: start, End: end}, indent, true
}

// HasCommentedOut reports whether a comment line holds an entry for a file.
func (f *File) HasCommentedOut(fileName string) bool {
	for line := range strings.Lines(f.source) {
		if comment, is := strings.CutPrefix(strings.TrimSpace(line), "#"); is {
			words := strings.Fields(strings.TrimLeft(comment, "#- \t"))
			if len(words) > 0 && strings.TrimSuffix(strings.Trim(words[0], `"':`), ".eb")+".eb" == fileName {
				return true
			}
		}
	}
	return false
}

// apply checks that the edits add so many entries.
func (f *File) apply(edits []text.Edit, added int) (string, *File, error) {
	edited, err := text.Apply(f.source, edits)
	if err != nil {
		return "", nil, err
	}
	again, err := Parse("the new easystack", edited)
	if err == nil && len(again.Entries) != len(f.Entries)+added {
		err = errors.New("the new names would change the easystack's structure")
	}
	return edited, again, err
}

// withoutOptions deletes the lines of some options. If none is left, the entry becomes a plain name.
func (f *File) withoutOptions(entry Entry, drop []string, lines *text.Lines) (edits []text.Edit) {
	isPlainBlock := func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && n.Style == 0 && n.Anchor == "" }
	if len(entry.Options) == 0 || !isPlainBlock(entry.node) {
		return nil
	}
	settings := entry.node.Content[1]
	if !isPlainBlock(settings) || len(settings.Content) != 2 || !isPlainBlock(settings.Content[1]) {
		return nil
	}
	options := settings.Content[1].Content
	for pair := range slices.Chunk(options, 2) {
		if slices.Contains(drop, pair[0].Value) && pair[1].Anchor == "" {
			edits = append(edits, text.Edit{Span: f.block(pair[0], lines)})
		}
	}
	rest := f.source[entry.stem.End:lines.Line(entry.Line).End]
	if colon := strings.IndexByte(rest, ':'); 2*len(edits) == len(options) && colon >= 0 {
		colon += entry.stem.End
		return []text.Edit{{Span: text.Span{Start: colon, End: colon + 1}}, {Span: f.block(settings.Content[0], lines)}}
	}
	return edits
}

// block returns the line of a key, with the following ones that hold its value.
func (f *File) block(key *yaml.Node, lines *text.Lines) text.Span {
	start := lines.Line(key.Line).Start
	end := text.NextLine(f.source, start)
	for at := end; at < len(f.source); at = text.NextLine(f.source, at) {
		indent, rest := len(text.Indent(f.source, at)), strings.TrimSpace(f.source[at:text.LineEnd(f.source, at)])
		switch {
		case rest == "" || rest[0] == '#' && indent < key.Column:
		case indent >= key.Column || indent == key.Column-1 && strings.HasPrefix(rest, "- "):
			end = text.NextLine(f.source, at)
		default:
			return text.Span{Start: start, End: end}
		}
	}
	return text.Span{Start: start, End: end}
}
