package style

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// bracketStack is the model by which pycodestyle judges where a continuation line may begin.
// It is fed the tokens of a statement with the columns that they have, or would have after a fix.
type bracketStack struct {
	levels []level // the statement itself, then each open bracket
	// stops tells for each column whether a token above it invites a line to begin there.
	stops []stop

	row       int // counts lines, from 0
	rowIndent int // of the current line, relative to the statement
	rowColumn int // of its first token

	base       int  // the statement's indentation
	opensBlock bool // so lines may hang twice as deep
	tabbed     bool // likewise, as a tab counts 8
}

// level is one open bracket.
type level struct {
	row     int // on which it opened
	aligned int // the column of its first item if that follows on the same line, else 0
	hang    int // how deep its first line hangs; 0 before that
	// anchors are the indentations that a line may hang from, latest last: that of the bracket's line
	// and of lines that end in a colon, and those of earlier brackets within the same parent.
	anchors []int
	oldest  int // the first anchor, which counts when no other fits
}

// A stop is one of these constants, or the text of an operator, which invites only the same operator.
type stop uint32

const (
	noStop    stop = iota
	itemStop       // any line may begin here, and the bracket is aligned from then on
	quoteStop      // a string or a comment: any line may begin here
)

func operatorStop(operator string) stop {
	var s stop
	for i := range len(operator) {
		s = s<<8 | stop(operator[i])
	}
	return s
}

func (b *bracketStack) reset(h head, column int, tabbed bool) {
	*b = bracketStack{levels: b.levels[:0], stops: b.stops[:0], rowColumn: column, base: h.indent, opensBlock: h.opensBlock, tabbed: tabbed}
	b.forgetSiblings(0)
	b.open()
	b.top().aligned = column
}

func (b *bracketStack) top() *level { return &b.levels[len(b.levels)-1] }

// open pushes a level. The slot keeps the anchors of the bracket that had it before.
func (b *bracketStack) open() {
	b.levels = slices.Grow(b.levels, 1)[:len(b.levels)+1]
	l := b.top()
	l.row, l.aligned, l.hang = b.row, 0, 0
	l.anchor(b.rowIndent)
	b.forgetSiblings(len(b.levels))
}

func (b *bracketStack) forgetSiblings(depth int) {
	if depth < cap(b.levels) {
		l := &b.levels[:depth+1][depth]
		l.anchors = l.anchors[:0]
	}
}

func (l *level) anchor(indent int) {
	if len(l.anchors) == 0 {
		l.oldest = indent
	} else if l.anchors[len(l.anchors)-1] == indent {
		return
	}
	l.anchors = append(slices.DeleteFunc(l.anchors, func(a int) bool { return a == indent }), indent)
}

// close pops a level, and with it whatever lay to the right of where its items began.
func (b *bracketStack) close() {
	edge := b.top().aligned
	if edge == 0 {
		edge = b.rowColumn
	}
	b.levels = b.levels[:len(b.levels)-1]
	for i := range b.levels {
		if b.levels[i].aligned > edge {
			b.levels[i].aligned = 0
		}
	}
	b.stops = b.stops[:min(edge, len(b.stops))]
	if len(b.levels) > 1 {
		b.setStop(b.top().aligned, itemStop)
	}
}

func (b *bracketStack) stopAt(column int) stop {
	if column < len(b.stops) {
		return b.stops[column]
	}
	return noStop
}

func (b *bracketStack) setStop(column int, s stop) {
	if known := len(b.stops); column >= known {
		b.stops = slices.Grow(b.stops, column+1-known)[:column+1]
		clear(b.stops[known:])
	}
	b.stops[column] = s
}

// feed takes the next token, which stands at column and is the last of its line if endsRow.
func (b *bracketStack) feed(t *token, word string, column int, endsRow bool) {
	l, inBrackets := b.top(), len(b.levels) > 1
	switch {
	case inBrackets && l.row == b.row && l.aligned == 0 && !t.isComment():
		l.aligned = column
		b.setStop(column, itemStop)
	case t.kind == syntax.TokString || t.isComment():
		b.setStop(column, quoteStop)
	case t.kind == syntax.TokName && b.row == 0 && !inBrackets:
		if word == "assert" || word == "raise" || word == "with" || word == "if" && len(b.stops) == 0 {
			b.setStop(column+len(word)+1, itemStop)
		}
	case t.sign == ':' && endsRow:
		l.anchor(b.rowIndent)
	}
	if t.kind != syntax.TokOp {
		return
	}
	if t.opens() {
		b.open()
	} else if t.closes() {
		b.close()
	}
	if b.stopAt(column) == noStop {
		b.setStop(column, operatorStop(word))
	}
}

// A verdict says whether a line may begin at some place, and what follows from its beginning there.
type verdict struct {
	code          string // empty if it may
	hang, aligned int    // of the innermost level from then on
	invited       bool   // a stop lies at its column
}

// judge weighs a line whose first token stands at column, after an indentation that is wider if it has tabs.
func (b *bracketStack) judge(t *token, word string, column, indent int) verdict {
	l, closes := b.top(), t.closes()
	indent -= b.base
	hang, hanging := b.hangOf(indent)
	invitation := noStop
	if !closes && hang > 0 {
		invitation = b.stopAt(column)
	}
	v := verdict{hang: l.hang, aligned: l.aligned, invited: invitation != noStop}
	switch {
	case closes && l.aligned != 0:
		if column != l.aligned {
			v.code = "E124"
		}
	case closes && hang == 0:
	case column < l.aligned:
		if invitation != itemStop {
			v.code = "E128"
		}
	case hanging || b.opensBlock && indent == 2*step:
		v.hang = hang
		if closes {
			v.code = "E123"
		}
	case invitation == itemStop:
		v.aligned = column
	case invitation == quoteStop, t.kind == syntax.TokOp && invitation == operatorStop(word):
	case hang <= 0:
		v.code = "E122"
	case l.aligned != 0:
		v.code = "E127"
	case !closes && l.hang != 0:
		v.code = "E131"
	case hang > step:
		v.code, v.hang = "E126", hang
	default:
		v.code, v.hang = "E121", hang
	}
	return v
}

// hangOf measures how deep a line hangs, and tells whether that is a depth at which it may.
func (b *bracketStack) hangOf(indent int) (hang int, proper bool) {
	l := b.top()
	hang = indent - l.oldest
	for _, anchor := range slices.Backward(l.anchors) {
		if depth := indent - anchor; depth == step || b.tabbed && depth == 2*step {
			hang, proper = depth, true
			break
		}
	}
	if l.hang != 0 {
		proper = hang == l.hang
	}
	return hang, proper
}

// beginRow starts the line that v is the verdict on.
func (b *bracketStack) beginRow(v verdict, column, indent int) {
	l := b.top()
	l.hang, l.aligned = v.hang, v.aligned
	b.row, b.rowColumn, b.rowIndent = b.row+1, column, indent-b.base
}
