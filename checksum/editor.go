package checksum

import (
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// An editor works out the edits of one table. It leaves it to fitLines to break lines that come out too long.
type editor struct {
	*table
	style style
	// full asks for an entry for every file, even for one without a sum.
	full bool
	// shared tells that tables with other files have the same list, or the same place for one.
	shared bool
}

// style counts how many more of a file's lists have keyed entries than bare sums, for each shape of list.
type style map[shape]int

type shape struct {
	topLevel, several bool
}

func shapeOf(list *easyconfig.SourceList) shape {
	return shape{list.Scope == easyconfig.TopLevel, len(list.Sources) > 1}
}

func styleOf(file *easyconfig.File) style {
	s := style{}
	for _, list := range file.SourceLists() {
		if keyed, tells := isKeyed(list.Checksums.Index(0)); keyed {
			s[shapeOf(list)]++
		} else if tells {
			s[shapeOf(list)]--
		}
	}
	return s
}

// isKeyed tells the style of an entry, unless it is None or has keys only to tell CPU families apart.
func isKeyed(entry easyconfig.Value) (keyed, tells bool) {
	keyed = entry.Kind() == easyconfig.Dict && entry.Len() == 1
	return keyed, keyed || entry.Kind() == easyconfig.String || entry.Kind() == easyconfig.Tuple
}

// wantsKeys follows the list's last entry, then the file's other lists, then EasyBuild, which has keys for several files.
func (e editor) wantsKeys() bool {
	for _, entry := range slices.Backward(e.entries()) {
		if keyed, tells := isKeyed(entry); tells {
			return keyed
		}
	}
	votes := e.style[shapeOf(e.list)]
	return votes > 0 || votes == 0 && len(e.list.Sources) > 1
}

// edits returns the edits for all rows of the table.
func (e editor) edits() ([]text.Edit, error) {
	newRows := e.newRows()
	switch grows := len(newRows) > 0; {
	case grows && !e.mayGrow:
		return nil, errors.New("only " + e.file.Options().Arch + " needs it, so its sum belongs under the same condition")
	case e.isInherited() && (grows || e.shared && e.isEdited()):
		return e.writeList(newRows)
	case grows && e.shared:
		return nil, errShared
	case grows && !e.list.Checksums.IsSequence():
		return e.writeList(newRows)
	}
	edits, err := e.file.Remove(e.removed()...)
	if err != nil {
		return nil, err
	}
	for _, r := range e.allRows() {
		if !r.isEdited() || !r.entry.Exists() {
			continue
		}
		more, err := e.change(r)
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	more, err := e.insert(newRows)
	return append(edits, more...), err
}

// newRows returns the positions that get an entry: those of new sums, and the gaps before any entry.
func (e editor) newRows() []int {
	var positions []int
	needed, edited := e.full, e.isEdited()
	for i, r := range slices.Backward(e.rows) {
		needed = needed || r.isEdited() || edited && r.entry.Exists()
		if needed && !r.entry.Exists() {
			positions = append(positions, i)
		}
	}
	slices.Reverse(positions)
	return positions
}

// newEntry writes the entry of a row that has none. Where the sum is unknown, it holds the place with an empty
// string, which EasyBuild refuses, or with None if that leads EasyBuild to checksums.json.
func (e editor) newEntry(r *row, keyed bool) string {
	sum := ""
	switch {
	case r.isEdited() || r.Status == Verified && !r.ignored:
		sum = r.SHA256
	case r.listed:
		return "None"
	}
	if (keyed && !e.file.Reveals(r.key) || r.varies) && r.Name != "" {
		return "{" + e.file.Quote(r.key) + ": " + e.file.Quote(sum) + "}"
	}
	return e.file.Quote(sum)
}

// writeList gives the easyconfig, the extension or the component a list of its own.
func (e editor) writeList(newRows []int) ([]text.Edit, error) {
	var items []string
	keyed, last := e.wantsKeys(), slices.Max(append(newRows, 0))
	for i, r := range e.rows {
		switch {
		case r.Status == Alternative:
			items = append(items, "("+r.sum.String()+", "+e.file.Quote(r.SHA256)+")")
		case r.isEdited() || !r.entry.Exists() && i <= last:
			items = append(items, e.newEntry(r, keyed))
		case r.entry.Exists():
			items = append(items, r.entry.String())
		}
	}
	code := "[" + strings.Join(items, ", ") + "]"
	if len(items) > 1 {
		code = block("[", items, "]")
	}
	switch owner := e.list.Owner; {
	case e.list.Scope == easyconfig.TopLevel:
		return e.file.SetParam("checksums", code)
	case !owner.Options.Exists():
		return e.file.InsertAfter(owner.Entry.Index(1), block("{", []string{e.file.Quote("checksums") + ": " + code}, "}"))
	case owner.Options.Len() == 0 && !strings.Contains(owner.Options.Site().Of(e.file.Source()), "#"):
		return e.file.Replace(owner.Options, block("{", []string{e.file.Quote("checksums") + ": " + code}, "}"))
	case len(items) > 1 && !text.FollowsLineEnd(e.file.Source(), firstKey(owner.Options).Site().Start):
		code = "[" + strings.Join(items, ", ") + "]"
	}
	return e.file.SetEntry(e.list.Owner.Options, "checksums", code)
}

func firstKey(dict easyconfig.Value) easyconfig.Value {
	key, _ := firstEntry(dict)
	return key
}

func block(opener string, items []string, closer string) string {
	return opener + strings.ReplaceAll("\n"+strings.Join(items, ",\n")+",", "\n", "\n"+indentStep) + "\n" + closer
}

// insert adds the entries of rows to a list that is there, each run of them after the entry before it.
func (e editor) insert(positions []int) ([]text.Edit, error) {
	var edits []text.Edit
	keyed := e.wantsKeys()
	for len(positions) > 0 {
		first, count := positions[0], 1
		for count < len(positions) && positions[count] == first+count {
			count++
		}
		positions = positions[count:]
		run := e.rows[first : first+count]
		var codes []string
		for _, r := range run {
			codes = append(codes, e.newEntry(r, keyed))
		}
		var more []text.Edit
		var err error
		switch {
		case first > 0:
			more, err = e.file.InsertAfter(e.rows[first-1].entry, codes...)
			e.labelLike(e.rows[first-1], run, codes, more)
		case count < len(e.rows) && e.rows[count].entry.Exists():
			more, err = e.file.InsertBefore(e.rows[count].entry, strings.Join(codes, e.separator(e.rows[count].entry)))
			e.labelLike(e.rows[count], run, codes, more)
		default:
			more, err = e.file.Append(e.list.Checksums, codes...)
		}
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	return edits, nil
}

func (e editor) separator(item easyconfig.Value) string {
	if text.FollowsLineEnd(e.file.Source(), item.Site().Start) {
		return ",\n"
	}
	return ", "
}

// labelLike puts the file's name in a comment after each new line, if the neighbour has its own name there.
func (e editor) labelLike(neighbour *row, run []*row, codes []string, edits []text.Edit) {
	src, site := e.file.Source(), neighbour.entry.Site()
	if len(edits) == 0 || !text.FollowsLineEnd(src, site.Start) || !strings.HasSuffix(src[site.End:text.LineEnd(src, site.End)], "# "+neighbour.Name) {
		return
	}
	var labelled strings.Builder
	rest := edits[len(edits)-1].New
	for i, code := range codes {
		before, after, _ := strings.Cut(rest, code+",")
		line := code + ",  # " + text.Printable(run[i].Name)
		if len(text.Indent(src, site.Start))+len(line) > maxWidth {
			line = code + ","
		}
		labelled.WriteString(before + line)
		rest = after
	}
	edits[len(edits)-1].New = labelled.String() + rest
}

// change puts a row's sum into the entry that it has.
func (e editor) change(r *row) ([]text.Edit, error) {
	sum := e.file.Quote(r.SHA256)
	switch {
	case !r.sum.Exists() && !e.isForAnotherFile(r):
		return e.addKey(r)
	case !r.sum.Exists():
		key, old := firstEntry(r.entry)
		edits, err := e.file.Replace(key, e.file.Quote(r.key))
		if err != nil || mentions(old, r.SHA256) {
			return edits, err
		}
		more, err := setSum(e.file, bare(old), r.SHA256)
		return append(edits, more...), err
	case r.sum.Truth() && r.Status != Replaced:
		if isAlternatives(r.sum) {
			return e.file.Append(r.sum, sum)
		}
		whole := r.entry
		if whole.Kind() == easyconfig.Dict {
			_, whole = lookUp(whole, e.list, r.key)
		}
		site := whole.Site()
		return []text.Edit{{Span: text.At(site.Start), New: "("}, {Span: text.At(site.End), New: ", " + sum + ")"}}, nil
	case r.needsKey && r.entry.Kind() != easyconfig.Dict && r.Status == Added:
		return e.file.Replace(r.entry, e.newEntry(r, true))
	case r.sharesSum:
		return nil, errors.New("it shares its entry with a file whose sum is still missing")
	}
	return setSum(e.file, r.sum, r.SHA256)
}

// setSum changes a literal where it is defined, so that a variable stays one, and replaces anything else.
func setSum(file *easyconfig.File, old easyconfig.Value, sum string) ([]text.Edit, error) {
	if old.Kind() == easyconfig.String && old.IsLiteral() {
		return file.SetString(old, sum)
	}
	return file.Replace(old, file.Quote(sum))
}

// addKey adds a CPU family's file to a dict, written and wrapped like the first key.
func (e editor) addKey(r *row) ([]text.Edit, error) {
	src, name := e.file.Source(), r.key
	key, value := firstEntry(r.entry)
	if version := e.list.Resolve("%(version)s"); strings.Contains(key.Text(), "%(version)s") {
		name = strings.Replace(name, version, "%(version)s", 1)
	}
	gap := " "
	if keyStart, valueStart := key.Site().Start, value.Site().Start; text.FollowsLineEnd(src, keyStart) && text.FollowsLineEnd(src, valueStart) {
		gap = "\n" + strings.TrimPrefix(text.Indent(src, valueStart), text.Indent(src, keyStart))
	}
	return e.file.Append(r.entry, e.file.Quote(name)+":"+gap+e.file.Quote(r.SHA256))
}
