package style

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// wrapEffort bounds how often the search for a layout may visit each token.
const wrapEffort = 400

// row is a run of tokens that is to have a line of its own.
type row struct {
	from, to int
	indent   int
	comma    bool // a comma is added at its end
}

// wrapper searches for line breaks. Its methods return the rows that take the place of one, or nil if they
// cannot make all of them fit.
type wrapper struct {
	*checker
	budget int
}

func (w *wrapper) columnOf(r row, i int) int {
	return r.indent + w.tokens[i].column - w.tokens[r.from].column
}

func (w *wrapper) fits(r row) bool {
	width := w.columnOf(r, r.to-1) + utf8.RuneCountInString(w.word(r.to-1))
	if r.comma {
		width++
	}
	return width <= maxWidth
}

func (w *wrapper) edits(rows []row) []text.Edit {
	var edits []text.Edit
	for _, r := range rows[:len(rows)-1] {
		gap := w.lineBreak(rows[len(edits)+1].indent)
		if r.comma {
			gap = "," + gap
		}
		edits = append(edits, w.respace(r.to, gap))
	}
	return edits
}

// wrapLine wraps a line of the file. If it has several items of a bracket that opened above, it is first cut between those.
func (w *wrapper) wrapLine(r row) []row {
	var above []int
	for i := int(w.tokens[r.from].within); i != outside; i = int(w.tokens[i].within) {
		above = append(above, i)
	}
	for _, opener := range slices.Backward(above) {
		column := r.indent
		if w.alignsItems(opener) || opener != above[0] {
			column = w.tokens[opener+1].column
		}
		if rows := w.fill(r, opener, w.itemStarts(r, opener), column); rows != nil {
			return rows
		}
	}
	return w.fit(r, outside, len(above) > 0 && !w.alignsItems(above[0]))
}

// fit wraps a row if it must, in the brackets that open after token floor, or else within the item that it is.
func (w *wrapper) fit(r row, floor int, hanging bool) []row {
	if w.fits(r) {
		return []row{r}
	}
	opener := int(w.tokens[r.from].within)
	isItem := opener != outside && opener >= floor
	if isItem {
		if rows := w.betweenLists(r, opener); rows != nil {
			return rows
		}
	}
	if rows := w.inAnyBracket(r, max(r.from, floor+1), r.to); rows != nil || !isItem {
		return rows
	}
	if hanging {
		return w.breakItem(r, opener, r.indent, r.indent+step)
	}
	return w.breakItem(r, opener, r.indent, r.indent)
}

// betweenLists cuts an item or an entry's value that is a sum of lists, and sets the second under the first.
func (w *wrapper) betweenLists(r row, opener int) []row {
	first := max(r.from, w.find(r, opener, ":")+1)
	w.budget -= r.to - r.from
	if w.budget < 0 || first == r.to || w.tokens[first].sign != '[' {
		return nil
	}
	second := int(w.tokens[first].closer) + 2
	if second >= r.to || w.tokens[second-1].sign != '+' || w.tokens[second].sign != '[' {
		return nil
	}
	parts := []row{{from: r.from, to: second, indent: r.indent}, {from: second, to: r.to, indent: w.columnOf(r, first), comma: r.comma}}
	return w.fitAll(parts, opener, false)
}

// inAnyBracket tries the outermost brackets that open among some of a row's tokens, widest first.
func (w *wrapper) inAnyBracket(r row, from, to int) []row {
	w.budget -= r.to - r.from
	if w.budget < 0 {
		return nil
	}
	var openers []int
	for i := from; i < to; i++ {
		if t := &w.tokens[i]; t.opens() {
			if i+1 < min(int(t.closer), r.to) && (t.sign != '[' || i == 0 || !w.followsOperand(i)) {
				openers = append(openers, i) // neither empty nor a subscript
			}
			i = int(t.closer)
		}
	}
	width := func(i int) int { return w.tokens[min(int(w.tokens[i].closer), r.to-1)].start - w.tokens[i].start }
	slices.SortStableFunc(openers, func(a, b int) int { return cmp.Compare(width(b), width(a)) })
	for _, opener := range openers {
		if rows := w.inBracket(r, opener); rows != nil || w.budget < 0 {
			return rows
		}
	}
	return nil
}

// inBracket wraps one bracket, in the way that easyconfigs usually have for its kind.
func (w *wrapper) inBracket(r row, opener int) []row {
	w.budget -= r.to - r.from
	t, starts, column := &w.tokens[opener], w.itemStarts(r, opener), w.columnOf(r, opener+1)
	end := min(int(t.closer), r.to)
	var rows []row
	switch {
	case w.find(r, opener, "for") >= 0 || w.endsWithOptions(r, opener, starts):
		if rows = w.inAnyBracket(r, opener+1, end); rows == nil {
			rows = w.breakItem(r, opener, column, column)
		}
	case t.sign == '{' && len(starts) == 0 && w.isPlainEntry(r, opener):
		rows = w.breakItem(r, opener, column, column)
	case t.sign == '(' || end < int(t.closer):
		rows = w.fill(r, opener, starts, column)
	case t.sign == '[' && t.within != outside && !slices.ContainsFunc(w.tokens[opener+1:end], func(t token) bool { return t.opens() }):
		// Short words are packed; long ones read better in a column of their own.
		if rows = w.fill(r, opener, starts, column); len(rows) > len(starts) {
			rows = nil
		}
	}
	if rows == nil {
		rows = w.explode(r, opener, starts)
	}
	return rows
}

// endsWithOptions reports whether a bracket should stay on its line and let the dict at its end open up,
// as in ('name', 'version', {...}) and [{...}].
func (w *wrapper) endsWithOptions(r row, opener int, starts []int) bool {
	t := &w.tokens[opener]
	last := &w.tokens[t.closer-1]
	if last.sign != '}' || int(t.closer) >= r.to {
		return false
	}
	return t.sign == '(' || t.sign == '[' && len(starts) == 0 && len(w.itemStarts(r, int(last.within))) > 0
}

// isPlainEntry reports whether a dict of one entry is of the kind {file: checksum}, not a set of options.
func (w *wrapper) isPlainEntry(r row, opener int) bool {
	value := &w.tokens[w.find(r, opener, ":")+1]
	return value.sign != '[' && value.sign != '{' && w.bracketOf(&w.tokens[opener]) != '('
}

// find returns the first token of a row that stands directly in a bracket and reads as word, or -1.
func (w *wrapper) find(r row, opener int, word string) int {
	for i := max(r.from, opener+1); i < min(r.to, int(w.tokens[opener].closer)); i++ {
		if int(w.tokens[i].within) == opener && w.word(i) == word {
			return i
		}
	}
	return -1
}

// itemStarts returns the tokens of a row that begin a further item of a bracket.
func (w *wrapper) itemStarts(r row, opener int) []int {
	var starts []int
	for i := max(r.from, opener+1); i+1 < min(r.to, int(w.tokens[opener].closer)); i++ {
		switch t := &w.tokens[i]; {
		case int(t.within) != opener:
		case t.sign == ',':
			starts = append(starts, i+1)
		case w.text(t) == "for":
			return nil
		}
	}
	return starts
}

// fill packs as many items on each line as fit, and begins the further lines at column.
func (w *wrapper) fill(r row, opener int, starts []int, column int) []row {
	if len(starts) == 0 {
		return nil
	}
	var parts []row
	current := row{from: r.from, to: starts[0], indent: r.indent}
	for i, start := range starts {
		longer := row{from: current.from, to: r.to, indent: current.indent, comma: r.comma}
		if i+1 < len(starts) {
			longer.to, longer.comma = starts[i+1], false
		}
		if !w.fits(longer) {
			parts = append(parts, current)
			longer.from, longer.indent = start, column
		}
		current = longer
	}
	return w.fitAll(append(parts, current), opener, !w.alignsItems(opener))
}

// explode gives each item a hanging line, and the closing bracket one of its own if it is in the row.
func (w *wrapper) explode(r row, opener int, starts []int) []row {
	t := &w.tokens[opener]
	closer := int(t.closer)
	parts := []row{{from: r.from, to: opener + 1, indent: r.indent}}
	for _, end := range append(slices.Clip(starts), min(closer, r.to)) {
		parts = append(parts, row{from: parts[len(parts)-1].to, to: end, indent: r.indent + step})
	}
	if closer < r.to {
		// A comma would make a tuple of (x), and cannot follow a comprehension.
		parts[len(parts)-1].comma = w.tokens[closer-1].sign != ',' && (t.sign != '(' || len(starts) > 0) && w.find(r, opener, "for") < 0
		parts = append(parts, row{from: closer, to: r.to, indent: r.indent, comma: r.comma})
	}
	return w.fitAll(parts, opener, true)
}

// breakItem cuts an item of a bracket in two: before the 'for' of a comprehension, after the colon of
// an entry, or after a '+'.
func (w *wrapper) breakItem(r row, opener, itemColumn, valueColumn int) []row {
	for _, word := range [...]string{"for", ":", "+"} {
		at, column := w.find(r, opener, word), itemColumn
		if at < 0 {
			continue
		}
		if word != "for" {
			at++
		}
		if word == ":" {
			column = valueColumn
		}
		w.budget -= r.to - r.from
		if at == r.from || at == r.to || w.budget < 0 {
			continue
		}
		parts := []row{{from: r.from, to: at, indent: r.indent}, {from: at, to: r.to, indent: column, comma: r.comma}}
		if rows := w.fitAll(parts, opener, false); rows != nil {
			return rows
		}
	}
	return nil
}

func (w *wrapper) fitAll(parts []row, floor int, hanging bool) []row {
	var rows []row
	for _, part := range parts {
		fitted := w.fit(part, floor, hanging)
		if fitted == nil {
			return nil
		}
		rows = append(rows, fitted...)
	}
	return rows
}
