package style

import (
	"strings"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// token is a word, literal, operator or comment of one statement, with its place in the layout.
type token struct {
	start, end  int
	row         int   // where its line begins
	column      int   // in characters, from 0
	within      int32 // index of the bracket that it stands in or closes; outside if none
	closer      int32 // index of the partner of an opening bracket; 0 if that never comes
	kind        syntax.TokenKind
	sign        byte // the character of an operator or bracket that has only one
	firstOnLine bool // it is the first on its line
	multiline   bool // a string of several lines
}

const outside = -1

func (t *token) opens() bool     { return t.sign == '(' || t.sign == '[' || t.sign == '{' }
func (t *token) closes() bool    { return t.sign == ')' || t.sign == ']' || t.sign == '}' }
func (t *token) isComment() bool { return t.kind == syntax.TokComment }

func (c *checker) text(t *token) string { return c.src[t.start:t.end] }

// word returns the text of the statement's token i, or nothing if there is no such token.
func (c *checker) word(i int) string {
	if i < 0 || i >= len(c.tokens) {
		return ""
	}
	return c.text(&c.tokens[i])
}

// bracketOf returns the bracket that a token stands in or closes, or 0.
func (c *checker) bracketOf(t *token) byte {
	if t.within == outside {
		return 0
	}
	return c.tokens[t.within].sign
}

// codeBefore returns the index of the nearest token before i that is no comment, or -1.
func (c *checker) codeBefore(i int) int {
	for i--; i >= 0 && c.tokens[i].isComment(); {
		i--
	}
	return i
}

// afterBackslash reports whether a backslash joins the line of token i to the one before.
func (c *checker) afterBackslash(i int) bool {
	t := &c.tokens[i]
	return t.firstOnLine && i > 0 && t.row > c.tokens[i-1].end+1 && strings.IndexByte(c.src[c.tokens[i-1].end:t.row], '\\') >= 0
}

// indentOf measures the indentation of a token's line as Python does.
func (c *checker) indentOf(t *token) int {
	if t.firstOnLine && !c.hasTabs {
		return t.column
	}
	return indentWidth(text.Indent(c.src, t.row), 8)
}

// cursor turns offsets, asked for in rising order, into lines and columns.
type cursor struct {
	src        string
	ascii      bool // of the whole text
	row, next  int  // where this line and the next begin
	at, column int
}

func (p *cursor) seekRow(offset int) {
	for offset >= p.next {
		p.row, p.at, p.column = p.next, p.next, 0
		if size := strings.IndexByte(p.src[p.row:], '\n'); size >= 0 {
			p.next += size + 1
		} else {
			p.next = len(p.src) + 1
		}
	}
}

func (p *cursor) columnOf(offset int) int {
	if p.ascii {
		return offset - p.row
	}
	p.column += utf8.RuneCountInString(p.src[p.at:offset])
	p.at = offset
	return p.column
}

// isASCII takes eight bytes at a time, as it sees every file of a tree.
func isASCII(s string) bool {
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&0x8080808080808080 == 0
}

// checkStatements cuts the tokens into logical lines and checks each. A comment outside brackets that
// has a line to itself counts as one.
func (c *checker) checkStatements() {
	c.tokens, c.heads = c.tokens[:0], c.heads[:0]
	place := cursor{src: c.src, ascii: isASCII(c.src), next: text.LineStart(c.src, 0)}
	within := int32(outside)
	for _, raw := range c.module.Tokens {
		switch raw.Kind {
		case syntax.TokIndent:
			c.outline.depth++
		case syntax.TokDedent:
			c.outline.depth--
		case syntax.TokNL, syntax.TokNewline, syntax.TokEOF:
			if len(c.tokens) == 0 {
				c.outline.addBlankLine(int(raw.End))
			} else if within == outside {
				c.checkStatement(true)
				c.tokens = c.tokens[:0]
			}
		default:
			start, end := int(raw.Start), int(raw.End)
			if start >= place.next {
				place.seekRow(start)
			}
			count := len(c.tokens)
			c.tokens = append(c.tokens, token{})
			t := &c.tokens[count] // filled in place, which is faster than copying it there
			t.start, t.end, t.row, t.column, t.within, t.kind = start, end, place.row, place.columnOf(start), within, raw.Kind
			t.firstOnLine, t.multiline = count == 0 || c.tokens[count-1].end <= place.row, end >= place.next
			if raw.Kind == syntax.TokOp && end-start == 1 {
				t.sign = c.src[start]
				if t.opens() {
					within = int32(count)
				} else if t.closes() {
					c.tokens[within].closer = int32(count)
					within = c.tokens[within].within
				}
			}
		}
	}
	if len(c.tokens) > 0 {
		c.checkStatement(false)
	}
}

// checkStatement checks c.tokens. A statement that a syntax error cut short may have swallowed the rest
// of the file, so little that depends on its brackets is reported.
func (c *checker) checkStatement(complete bool) {
	h := c.checkHead()
	c.checkTokens(complete)
	if c.tokens[0].row != c.tokens[len(c.tokens)-1].row {
		c.checkContinuation(h, complete)
	}
	if complete && !h.comment {
		c.checkForm(h)
		c.mendLongLines()
	}
}

// checkTokens makes the checks that need no more than a token and its neighbours.
func (c *checker) checkTokens(complete bool) {
	afterBrace := false // a '{' came after the last '['
	padded := -1        // the last operator whose blanks were counted
	misread := false    // an operator in a bracket that is never closed was at fault; the others follow from that
	for i := range c.tokens {
		t := &c.tokens[i]
		if c.hasBackslashes && complete {
			c.checkBackslash(i)
		}
		switch t.kind {
		case syntax.TokComment:
			c.checkComment(i)
		case syntax.TokString:
			if c.hasBackslashes {
				c.checkEscapes(t)
			}
		case syntax.TokName:
			c.checkName(i)
		case syntax.TokOp:
			switch t.sign {
			case '(', '[', '{':
				if t.sign != '(' {
					afterBrace = t.sign == '{'
				}
				c.checkOpener(i)
			case ')', ']', '}':
				c.checkBlankBefore(i, "E202")
			case ',', ';', ':':
				c.checkBlankBefore(i, "E203")
				c.checkBlankAfter(i, afterBrace)
			default:
				if sound := complete || t.within == outside; sound || !misread {
					before := len(c.faults)
					c.checkPadding(i, &padded)
					c.checkOperator(i)
					misread = misread || !sound && len(c.faults) > before
				}
			}
		}
	}
}
