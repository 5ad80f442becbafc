package style

import (
	"sort"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// head is the beginning of a statement, or a comment on a line of its own.
type head struct {
	row, start int
	indent     int // as Python measures it
	depth      int // blocks around a statement
	comment    bool
	opensBlock bool
}

// outline is what the lines so far mean for the next one.
type outline struct {
	depth      int
	blankEnds  []int // where each empty line since the last head ends
	mostBlanks int   // the longest run of empty lines since the last statement
	previous   head  // the last statement
	firstWord  string
	afterDef   bool  // the last statement in column 0 was a def or a class
	defIndents []int // of the functions around this line
	imports    importOrder
}

func (o *outline) addBlankLine(end int) {
	o.blankEnds = append(o.blankEnds, end)
	o.mostBlanks = max(o.mostBlanks, len(o.blankEnds))
}

// checkHead checks the indentation of the logical line at hand and the empty lines above it.
func (c *checker) checkHead() head {
	first, o := &c.tokens[0], &c.outline
	h := head{row: first.row, start: first.start, indent: c.indentOf(first), depth: o.depth, comment: first.isComment()}
	h.opensBlock = !h.comment && c.tokens[c.codeBefore(len(c.tokens))].sign == ':'
	for n := len(o.defIndents); n > 0 && !h.comment && o.defIndents[n-1] >= h.indent; n-- {
		o.defIndents = o.defIndents[:n-1]
	}
	c.checkIndent(h)
	c.checkBlankLines(h)
	c.heads = append(c.heads, h)
	o.blankEnds = o.blankEnds[:0]
	if !h.comment {
		o.previous, o.firstWord, o.mostBlanks = h, c.word(0), 0
		if h.indent == 0 {
			o.afterDef = o.firstWord == "def" || o.firstWord == "class"
		}
		if c.isDef() {
			o.defIndents = append(o.defIndents, h.indent)
		}
	}
	return h
}

func (c *checker) isDef() bool {
	return c.word(0) == "def" || c.word(0) == "async" && c.word(1) == "def"
}

func (c *checker) checkIndent(h head) {
	previous := c.outline.previous
	if h.indent == 0 && !previous.opensBlock {
		return
	}
	fault := func(statementCode, commentCode, complaint string, expected int) {
		code, what := statementCode, "statement"
		if h.comment {
			code, what = commentCode, "comment"
		}
		c.report(code, h.start, h.start, "the %s is indented by %d, %s %d", what, h.indent, complaint, expected)
	}
	if h.indent%step != 0 {
		fault("E111", "E114", "which is not a multiple of", step)
	}
	deepest := previous.indent + step
	if c.tabbedAt(c.tokens[len(c.tokens)-1].end) {
		deepest += step
	}
	switch {
	case !previous.opensBlock && h.indent > previous.indent:
		fault("E113", "E116", "but no block opens here; use", previous.indent)
	case previous.opensBlock && h.indent <= previous.indent:
		fault("E112", "E115", "but a block opens here; use", previous.indent+step)
	case previous.opensBlock && h.indent > deepest:
		fault("E117", "E117", "too deep for its block; use", previous.indent+step)
	}
}

func (c *checker) checkBlankLines(h head) {
	o := &c.outline
	count, allowed := len(o.blankEnds), 2
	if h.indent > 0 {
		allowed = 1
	}
	switch word := c.word(0); {
	case o.firstWord == "" && o.mostBlanks < 2:
	case o.firstWord == "@":
		if count > 0 {
			c.report("E304", h.start, h.start, "an empty line after a decorator; remove it")
		}
	case count > allowed:
		fault := c.report("E303", h.start, h.start, "%d empty lines above this one; keep at most %d", count, allowed)
		c.mend(fault, "remove empty lines", replace(o.blankEnds[allowed-1], o.blankEnds[count-1], ""))
	case word == "@" || word == "class" || c.isDef():
		c.checkRoomForDefinition(h)
	case !h.comment && h.indent == 0 && o.afterDef && o.mostBlanks != 2:
		c.report("E305", h.start, h.start, "%d empty lines after a function or class; use 2", o.mostBlanks)
	}
}

func (c *checker) checkRoomForDefinition(h head) {
	o := &c.outline
	oneLiner := !h.opensBlock && c.word(0) != "@" && o.previous.indent <= h.indent
	switch {
	case oneLiner && o.mostBlanks == 0:
	case h.indent == 0:
		if o.mostBlanks != 2 {
			c.report("E302", h.start, h.start, "%d empty lines before a function or class; use 2", o.mostBlanks)
		}
	case o.mostBlanks == 1 || o.previous.indent < h.indent || isStringLiteral(o.firstWord):
	case len(o.defIndents) > 0:
		c.report("E306", h.start, h.start, "no empty line before a nested definition; add one")
	default:
		c.report("E301", h.start, h.start, "no empty line before a method; add one")
	}
}

func isStringLiteral(word string) bool {
	return strings.HasSuffix(word, `"`) || strings.HasSuffix(word, `'`)
}

// mendBlocks mends the indentation of statements and comments. The lines of a block must move together,
// so the first fault of each kind gets the edits for the whole statement of column 0 that it lies in.
func (c *checker) mendBlocks() {
	type kind struct {
		top  int
		code string
	}
	var tops []int // for each head, the first of its group
	var edits map[int][]text.Edit
	served := map[kind]bool{}
	for i := range c.faults {
		fault := &c.faults[i]
		if !strings.HasPrefix(fault.Code, "E11") && fault.Code != "E101" && fault.Code != "W191" {
			continue
		}
		at := sort.Search(len(c.heads), func(j int) bool { return c.heads[j].start >= fault.Span.Start })
		if at == len(c.heads) || c.heads[at].row > fault.Span.Start {
			continue
		}
		if tops == nil {
			tops, edits = c.blockEdits()
		}
		fault.Remedy, fault.Edits = "", nil
		if key := (kind{tops[at], fault.Code}); !served[key] {
			served[key] = true
			c.mend(fault, "indent the block in steps of 4 blanks", edits[key.top]...)
		}
	}
}

// blockEdits groups the heads by the statement of column 0 above them, and re-indents each group.
func (c *checker) blockEdits() (tops []int, edits map[int][]text.Edit) {
	tops, edits = make([]int, len(c.heads)), map[int][]text.Edit{}
	var previous head
	top, next := 0, 0
	for i, h := range c.heads {
		depth := h.depth
		if h.comment {
			for next = max(next, i); next < len(c.heads) && c.heads[next].comment; {
				next++
			}
			var following head
			if next < len(c.heads) {
				following = c.heads[next]
			}
			depth = commentDepth(h, previous, following)
		} else {
			previous = h
			if h.depth == 0 {
				top = i
			}
		}
		tops[i] = top
		if indent := blanks(step * depth); c.src[h.row:h.start] != indent {
			edits[top] = append(edits[top], replace(h.row, h.start, indent))
		}
	}
	return tops, edits
}

// commentDepth tells which block a comment between two statements belongs to.
func commentDepth(comment, previous, following head) int {
	switch {
	case previous.opensBlock || comment.indent == following.indent:
		return following.depth
	case comment.indent == 0:
		return 0
	case comment.indent >= previous.indent:
		return previous.depth
	}
	return following.depth
}
