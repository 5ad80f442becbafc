package style

import (
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// mendContinuation re-indents the whole statement at once. Each fault gets the edits from its own line
// up to the next fault's, so that what hangs from a line moves with it.
func (c *checker) mendContinuation(h head, faults []Fault, blends bool) {
	if c.mendByHanging(faults) {
		return
	}
	edits := c.reindent(h, blends)
	for i := len(faults) - 1; i >= 0; i-- {
		fault, own := &faults[i], len(edits)
		for own > 0 && (i == 0 || edits[own-1].End >= fault.Span.Start) {
			own--
		}
		advice := "; mend the lines above it first"
		for _, edit := range edits[own:] {
			switch {
			case edit.End != fault.Span.Start:
			case strings.Contains(edit.Of(c.src), "\n"):
				advice = "; move it to the end of the line above"
			default:
				advice = fmt.Sprintf("; indent it by %d", len(edit.New))
			}
		}
		fault.Message += advice
		c.mend(fault, "re-indent the lines", edits[own:]...)
		edits = edits[:own:own]
	}
}

// mendByHanging moves a first item from its bracket's line to one of its own, where that is better than
// pushing the other items under it. The next round of fixes then deals with those.
func (c *checker) mendByHanging(faults []Fault) (mended bool) {
	seen, next := map[int32]bool{}, 0
	for i := range faults {
		for next < len(c.tokens)-1 && c.tokens[next].start < faults[i].Span.Start {
			next++
		}
		t := &c.tokens[next]
		if faults[i].Code != "E128" || t.within == outside || seen[t.within] {
			continue
		}
		seen[t.within] = true
		if opener := int(t.within); c.alignsItems(opener) && c.betterHanging(next) {
			faults[i].Message += "; move that item to a line of its own"
			c.mend(&faults[i], "move the first item to its own line", c.hangItems(opener))
			mended = true
		}
	}
	return mended
}

// betterHanging reports whether the line that token i begins hangs already, with a closing bracket to
// match, or would be too long if it were aligned.
func (c *checker) betterHanging(i int) bool {
	t := &c.tokens[i]
	opener := &c.tokens[t.within]
	closer, hang, aligned := &c.tokens[opener.closer], c.indentOf(opener)+step, c.tokens[t.within+1].column
	width := text.LineEnd(c.src, t.start) - t.start
	return t.column == hang && closer.firstOnLine && closer.column <= hang || aligned > hang && aligned+width > maxWidth
}

// alignsItems reports whether the first item of a bracket is on the bracket's own line.
func (c *checker) alignsItems(opener int) bool {
	return !c.tokens[opener+1].firstOnLine && !c.tokens[opener+1].isComment()
}

// hangItems is the edit that breaks the line after an opening bracket.
func (c *checker) hangItems(opener int) text.Edit {
	return c.respace(opener+1, c.lineBreak(c.indentOf(&c.tokens[opener])+step))
}

// placement is what the re-indenter remembers about one open bracket.
type placement struct {
	indent, shift int // of the line on which it opened, as it will be
	was, becomes  int // the indentation of the last line that began an item in it; was is -1 before that
	item          int // the indentation of the line on which the current item began
	value         int // the column after the current item's ':' or '=', or 0
}

// reindent returns the edits that give every line of the statement a place that the model accepts.
// If blends is set, no line may be indented like the block that the statement opens.
func (c *checker) reindent(h head, blends bool) []text.Edit {
	var edits []text.Edit
	indent, shift := h.indent, 0
	open := []placement{{indent: indent, item: indent, was: -1}}
	c.walkRows(h, false, func(i int) int {
		t, p := &c.tokens[i], &open[len(open)-1]
		var v verdict
		indent, v = c.place(t, c.candidates(i, p), blends)
		c.brackets.beginRow(v, indent, indent)
		if c.beginsItem(i) {
			p.was, p.becomes = t.column, indent
		}
		if v.code != "" && t.closes() && !c.tokens[i-1].isComment() {
			// After a sibling that opened at another depth, pycodestyle may accept no column at all.
			edits = append(edits, c.respace(i, ""))
		} else if old := c.src[t.row:t.start]; len(old) != indent || strings.Trim(old, " ") != "" {
			edits = append(edits, replace(t.row, t.start, blanks(indent)))
		}
		shift = indent - t.column
		return shift
	}, func(i, column int) {
		t, p := &c.tokens[i], &open[len(open)-1]
		if i > 0 && !t.isComment() {
			if before := c.tokens[i-1].sign; c.beginsItem(i) {
				p.item, p.value = indent, 0
			} else if before == ':' || t.within == outside && strings.HasSuffix(c.word(i-1), "=") && p.value == 0 {
				p.value = column
			}
		}
		if t.opens() {
			open = append(open, placement{indent: indent, shift: shift, was: -1})
		} else if t.closes() {
			open = open[:len(open)-1]
		}
	})
	return edits
}

func (c *checker) beginsItem(i int) bool {
	if c.tokens[i].isComment() && c.tokens[i-1].isComment() {
		return true // spares a long run of comments the search
	}
	before := &c.tokens[c.codeBefore(i)]
	return before.opens() || before.sign == ','
}

// candidates lists the indentations for the line that token i begins, best first.
func (c *checker) candidates(i int, p *placement) []int {
	t, b := &c.tokens[i], &c.brackets
	l := b.top()
	proper := p.indent + step
	if l.aligned != 0 && t.within != outside {
		proper = l.aligned
	} else if t.closes() {
		proper = p.indent
	}
	moved := t.column + p.shift
	if !c.beginsItem(i) && p.was >= 0 {
		moved = t.column + p.becomes - p.was // with the line on which its item began
	}
	var best []int
	switch {
	case t.closes():
		return []int{proper, b.base + l.oldest}
	case c.beginsItem(i) && p.was == t.column:
		best = []int{p.becomes, proper}
	case c.beginsItem(i) && l.aligned == 0:
		best = []int{proper}
	case c.tokens[i-1].sign == ':' && l.aligned == 0:
		best = []int{moved, p.item + step, proper}
	case p.value != 0 && !c.beginsItem(i):
		best = []int{moved, p.value, proper}
	default:
		best = []int{moved, proper}
	}
	return append(best, b.base+2*step, b.base+l.oldest+step, b.base+l.oldest+l.hang)
}

// place picks the first candidate that the model accepts. If there is none, the line stays.
func (c *checker) place(t *token, candidates []int, blends bool) (int, verdict) {
	b := &c.brackets
	for _, indent := range candidates {
		if indent < 0 || indent > max(maxWidth, t.column) || blends && indent == b.base+step {
			continue
		}
		if v := b.judge(t, c.text(t), indent, indent); v.code == "" {
			return indent, v
		}
	}
	return t.column, b.judge(t, c.text(t), t.column, t.column)
}
