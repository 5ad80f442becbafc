package style

import "github.com/ebsmith/ebsmith/easyconfig/text"

// checkContinuation checks where each further line of a statement begins.
func (c *checker) checkContinuation(h head, complete bool) {
	first := len(c.faults)
	var last verdict
	c.walkRows(h, c.tabbedAt(c.tokens[len(c.tokens)-1].end), func(i int) int {
		t := &c.tokens[i]
		indent := c.indentOf(t)
		last = c.brackets.judge(t, c.text(t), t.column, indent)
		if last.code != "" && !c.statementWaived() {
			c.report(last.code, t.start, t.start, "%s", continuationComplaints[last.code])
		}
		c.brackets.beginRow(last, t.column, indent)
		return 0
	}, nil)
	if !complete {
		// The first fault tends to be where a bracket should have closed; the others follow from it.
		c.faults = c.faults[:min(first+1, len(c.faults))]
		return
	}
	blends := c.checkBlending(h, last)
	if len(c.faults) > first {
		c.mendContinuation(h, c.faults[first:], blends)
	}
}

// walkRows feeds the statement to c.brackets. It calls beginRow with the first token of each further
// line, which answers by how many columns that line moves, and visit, if set, with every token's column.
func (c *checker) walkRows(h head, tabbed bool, beginRow func(i int) int, visit func(i, column int)) {
	b, shift := &c.brackets, 0
	b.reset(h, c.tokens[0].column, tabbed)
	for i := range c.tokens {
		t := &c.tokens[i]
		switch {
		case i == 0:
		case c.tokens[i-1].multiline && (!t.firstOnLine || c.afterBackslash(i)):
			// What follows a string of several lines is not judged, and cannot move.
			b.row, shift = b.row+1, 0
			if t.firstOnLine {
				b.rowIndent = 0
			}
		case t.firstOnLine:
			shift = beginRow(i)
		}
		if visit != nil {
			visit(i, t.column+shift)
		}
		endsRow := t.sign == ':' && i+1 < len(c.tokens) && c.tokens[i+1].firstOnLine && !c.afterBackslash(i+1)
		b.feed(t, c.text(t), t.column+shift, endsRow)
	}
}

// checkBlending reports whether the last line of a block's header is indented just like the block.
func (c *checker) checkBlending(h head, last verdict) bool {
	if !h.opensBlock {
		return false
	}
	end := &c.tokens[len(c.tokens)-1]
	if c.indentOf(end) != h.indent+step || c.statementWaived() {
		return false
	}
	code := "E125"
	if last.invited {
		code = "E129"
	}
	at := end.row + len(text.Indent(c.src, end.row))
	c.report(code, at, at, "%s", continuationComplaints[code])
	return true
}

var continuationComplaints = map[string]string{
	"E121": "the line hangs by fewer than 4 blanks",
	"E122": "the line is not indented beyond the one that it continues",
	"E123": "the closing bracket is not under the start of the line that opens it",
	"E124": "the closing bracket is not under the first item",
	"E125": "the line is indented like the block that follows",
	"E126": "the line hangs by more than 4 blanks",
	"E127": "the line begins to the right of the first item",
	"E128": "the line begins to the left of the first item",
	"E129": "the line is indented like the block that follows",
	"E131": "the line is not aligned with the lines above it",
}
