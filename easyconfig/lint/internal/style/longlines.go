package style

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// mendLongLines mends the overlong lines of the statement at hand, where line breaks between tokens can.
// Strings and the words of comments are never cut.
func (c *checker) mendLongLines() {
	for end := c.tokens[len(c.tokens)-1].end; len(c.long) > 0 && c.faults[c.long[0]].Span.Start < end; c.long = c.long[1:] {
		fault := &c.faults[c.long[0]]
		start := text.LineStart(c.src, fault.Span.Start)
		from := sort.Search(len(c.tokens), func(i int) bool { return c.tokens[i].row >= start })
		to := sort.Search(len(c.tokens), func(i int) bool { return c.tokens[i].row > start })
		if from < to && c.tokens[from].firstOnLine && !c.tokens[from].isComment() && !c.tokens[to-1].multiline {
			c.mendLongLine(fault, from, to)
		}
	}
}

func (c *checker) mendLongLine(fault *Fault, from, to int) {
	comment := ""
	if c.tokens[to-1].isComment() {
		to--
		comment = strings.TrimRight(c.word(to), trailingBlanks)
	}
	if lower := strings.ToLower(comment); strings.Contains(lower, "noqa") || strings.Contains(lower, "ebsmith:") {
		return // the mark holds for this line only
	}
	whole := row{from: from, to: to, indent: c.tokens[from].column}
	w := wrapper{checker: c, budget: wrapEffort * (to - from)}
	if w.fits(whole) {
		if comment != "" && whole.indent+utf8.RuneCountInString(comment) <= maxWidth && !c.afterBackslash(from) {
			first := &c.tokens[from]
			c.mend(fault, "move the comment above the line",
				replace(first.start, first.start, comment+c.newline+c.src[first.row:first.start]),
				replace(c.tokens[to-1].end, c.tokens[to].end, ""))
		}
		return
	}
	if rows := w.wrapLine(whole); rows != nil {
		c.mend(fault, "wrap the line", w.edits(rows)...)
	} else if opener := int(c.tokens[from].within); opener != outside && c.alignsItems(opener) && c.tokens[opener].column < maxWidth {
		// The line may be long only because it is aligned far to the right.
		whole.indent = c.indentOf(&c.tokens[opener]) + step
		if w.fits(whole) {
			c.mend(fault, "let the items hang", c.hangItems(opener))
		}
	}
}
