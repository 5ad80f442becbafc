package easyconfig

import (
	"slices"
	"sort"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// indentStep is what upstream's style asks for inside brackets.
const indentStep = "    "

// display is a list, tuple, set or dict as it is written between its brackets.
type display struct {
	*syntax.Node
	module *syntax.Module
}

func (f *File) displayOf(node *syntax.Node) (display, bool) {
	d := display{node, eval.ModuleOf(f)}
	if node == nil || node.Kind < syntax.Tuple || node.Kind > syntax.Dict {
		return d, false
	}
	return d, len(node.Kids) == 0 || node.Kids[0].Span.Start > node.Span.Start // a tuple may lack brackets
}

// placeOf finds the display that lists an item, or a key or value of a dict, and the position there.
func (f *File) placeOf(item Value) (display, int, error) {
	path := eval.ModuleOf(f).Path(item.Site())
	if depth := slices.Index(path, item.slot.Site); depth > 0 {
		if d, ok := f.displayOf(path[depth-1]); ok {
			kid := sort.Search(len(d.Kids), func(i int) bool { return d.Kids[i].Span.End >= item.Site().End })
			return d, kid / d.stride(), nil
		}
	}
	return display{}, 0, f.errorAt(item.Site(), "%.60s is not written as an item between brackets", item)
}

func (d display) stride() int {
	if d.Kind == syntax.Dict {
		return 2
	}
	return 1
}

func (d display) count() int { return len(d.Kids) / d.stride() }

// item returns the span of an item or of a whole entry.
func (d display) item(i int) text.Span {
	return text.Span{Start: d.Kids[i*d.stride()].Span.Start, End: d.Kids[(i+1)*d.stride()-1].Span.End}
}

// afterComma returns the end of an item's comma, or of the item if it has none.
func (d display) afterComma(i int) (end int, hasComma bool) {
	end = d.item(i).End
	for _, token := range d.module.Tokens[d.module.TokenAt(end):] {
		if token.Kind == syntax.TokOp {
			if token.Text(d.module.Source) == "," {
				return int(token.End), true
			}
			break
		}
	}
	return end, false
}

func (d display) startsLine(offset int) bool { return text.FollowsLineEnd(d.module.Source, offset) }

// endsLine reports whether at most a comment follows on the line.
func (d display) endsLine(offset int) bool {
	kind := d.module.Tokens[d.module.TokenAt(offset)].Kind
	return kind == syntax.TokComment || kind == syntax.TokNL
}

// column returns blanks that reach as far as an offset.
func (d display) column(offset int) string {
	if d.startsLine(offset) {
		return text.Indent(d.module.Source, offset)
	}
	return strings.Repeat(" ", len([]rune(d.module.Source[text.LineStart(d.module.Source, offset):offset])))
}

// InsertBefore adds Python code as an item before another, and before the comment lines above that.
func (f *File) InsertBefore(item Value, code string) ([]text.Edit, error) {
	d, i, err := f.placeOf(item)
	if err != nil {
		return nil, err
	}
	src, start := f.Source(), d.item(i).Start
	if !d.startsLine(start) {
		return []text.Edit{{Span: text.At(start), New: f.layOut(code, text.Indent(src, start)) + ", "}}, nil
	}
	indent := d.column(start)
	return []text.Edit{{Span: text.At(d.module.CommentsAbove(start)), New: indent + f.layOut(code+",", indent) + text.Newline(src)}}, nil
}

// InsertAfter adds Python code as items after another: on lines of their own if that ends its line.
func (f *File) InsertAfter(item Value, codes ...string) ([]text.Edit, error) {
	d, i, err := f.placeOf(item)
	if err != nil {
		return nil, err
	}
	return f.insertAfter(d, i, codes), nil
}

func (f *File) insertAfter(d display, i int, codes []string) []text.Edit {
	src, item := f.Source(), d.item(i)
	end, hasComma := d.afterComma(i)
	ownLine := d.startsLine(item.Start)
	switch {
	case len(codes) == 0:
		return nil
	case ownLine && d.endsLine(end):
		lines := f.layOut("\n"+strings.Join(codes, ",\n")+",", d.column(item.Start))
		edits := []text.Edit{{Span: text.At(text.LineEnd(src, end)), New: lines}}
		if !hasComma {
			edits = slices.Insert(edits, 0, text.Edit{Span: text.At(end), New: ","})
		}
		return edits
	case ownLine:
		return []text.Edit{{Span: text.At(item.End), New: f.layOut(",\n"+strings.Join(codes, ",\n"), d.column(item.Start))}}
	}
	return []text.Edit{{Span: text.At(item.End), New: f.layOut(", "+strings.Join(codes, ", "), text.Indent(src, item.End))}}
}

// Append adds Python code as the last items of a list or tuple, or as "key: value" entries of a dict.
func (f *File) Append(container Value, codes ...string) ([]text.Edit, error) {
	// Items that append() or a loop has put there stand in no brackets.
	for i := 0; container.Exists() && i < len(container.slot.Items); i++ {
		if d, at, err := f.placeOf(Value{container.slot.Items[len(container.slot.Items)-1-i]}); err == nil {
			return f.insertAfter(d, at, codes), nil
		}
	}
	if !container.IsLiteral() || len(container.slot.Origin.Kids) > 0 {
		return nil, f.errorAt(container.Span(), "%.60s is not written between brackets", container)
	}
	src, closer := f.Source(), container.Span().End-1
	if d, _ := f.displayOf(container.slot.Origin); d.startsLine(closer) {
		lines := f.layOut("\n"+strings.Join(codes, ",\n")+",", text.Indent(src, closer)+indentStep)
		return []text.Edit{{Span: text.At(text.LineEnd(src, text.LineStart(src, text.LineStart(src, closer)-1))), New: lines}}, nil
	}
	code := strings.Join(codes, ", ")
	if container.Kind() == Tuple && len(codes) == 1 {
		code += ","
	}
	return []text.Edit{{Span: text.At(closer), New: f.layOut(code, text.Indent(src, closer))}}, nil
}

// SetEntry gives a key of a dict the Python code as its value, adding the entry if need be.
func (f *File) SetEntry(dict Value, key, code string) ([]text.Edit, error) {
	if value := dict.Get(key); value.Exists() {
		return f.Replace(value, code)
	}
	return f.Append(dict, f.Quote(key)+": "+code)
}

// Remove deletes items, or the entries of a dict given by key or value. An item that has its lines
// to itself goes with them, and so with the comment at its end. Give all items of one list in one call.
func (f *File) Remove(items ...Value) ([]text.Edit, error) {
	removed := map[display]map[int]bool{}
	for _, item := range items {
		d, i, err := f.placeOf(item)
		if err != nil {
			return nil, err
		}
		if removed[d] == nil {
			removed[d] = map[int]bool{}
		}
		removed[d][i] = true
	}
	var edits []text.Edit
	for d, positions := range removed {
		edits = append(edits, d.remove(positions)...)
	}
	slices.SortFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	return edits, nil
}

func (d display) remove(removed map[int]bool) []text.Edit {
	var edits []text.Edit
	for first := 0; first < d.count(); first++ {
		if !removed[first] {
			continue
		}
		last := first
		for removed[last+1] && (!d.hasOwnLines(first, last) || !d.hasOwnLines(last+1, last+1)) {
			last++
		}
		edits = append(edits, d.removeRun(first, last, removed[first-1], d.count()-len(removed)))
		first = last
	}
	return edits
}

func (d display) hasOwnLines(first, last int) bool {
	end, _ := d.afterComma(last)
	return d.startsLine(d.item(first).Start) && d.endsLine(end)
}

func (d display) removeRun(first, last int, followsRemoval bool, left int) text.Edit {
	src, start := d.module.Source, d.item(first).Start
	end, hasComma := d.afterComma(last)
	switch {
	case d.hasOwnLines(first, last):
		return text.Edit{Span: text.Span{Start: text.LineStart(src, start), End: text.NextLine(src, end)}}
	case last+1 < d.count():
		return text.Edit{Span: text.Span{Start: start, End: d.item(last + 1).Start}}
	case first == 0, followsRemoval, strings.Contains(src[d.item(first-1).End:start], "#"): // keep the comment of the item before
		return text.Edit{Span: text.Span{Start: start, End: end}}
	}
	edit := text.Edit{Span: text.Span{Start: d.item(first - 1).End, End: d.item(last).End}}
	if d.Kind == syntax.Tuple && left == 1 && !hasComma {
		edit.New = ","
	}
	return edit
}
