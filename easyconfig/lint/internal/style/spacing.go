package style

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// gapBefore returns the blanks between token i and the one before it, if both are code on one line.
func (c *checker) gapBefore(i int) string {
	if i == 0 || i == len(c.tokens) || c.tokens[i].firstOnLine || c.tokens[i].isComment() {
		return ""
	}
	return c.src[c.tokens[i-1].end:c.tokens[i].start]
}

// touches reports whether nothing separates token i from the code before it.
func (c *checker) touches(i int) bool {
	return i > 0 && i < len(c.tokens) && c.tokens[i-1].end == c.tokens[i].start && !c.tokens[i].isComment()
}

// respace is the edit that sets the gap before token i.
func (c *checker) respace(i int, gap string) text.Edit {
	return replace(c.tokens[i-1].end, c.tokens[i].start, gap)
}

// reportExtraBlanks reports the gap before token i, from start on, as one that should not be there.
func (c *checker) reportExtraBlanks(code string, i, start int, where string, beside int) {
	fault := c.report(code, start, c.tokens[i].start, "a blank %s %s; remove it", where, quote(c.word(beside)))
	if !c.tokens[i].isComment() && !c.tokens[i-1].isComment() {
		c.mend(fault, "remove the blank", c.respace(i, ""))
	}
}

// reportMissingBlank reports that token i lacks a blank after it.
func (c *checker) reportMissingBlank(code string, i, start int) *Fault {
	end := c.tokens[i].end
	fault := c.report(code, start, end, "no blank after %s; add one", quote(c.word(i)))
	c.mend(fault, "add a blank", replace(end, len(c.src)-len(strings.TrimLeft(c.src[end:], "\f")), " "))
	return fault
}

// checkOneBlank checks that the gap before token i is a single blank at most.
func (c *checker) checkOneBlank(i int, tabCode, blanksCode, where string, beside int) {
	gap := c.gapBefore(i)
	code, what := blanksCode, "several blanks"
	if strings.IndexByte(gap, '\t') >= 0 {
		code, what = tabCode, "a tab"
	} else if len(gap) <= 1 {
		return
	}
	fault := c.report(code, c.tokens[i-1].end, c.tokens[i].start, "%s %s %s; use one blank", what, where, quote(c.word(beside)))
	c.mend(fault, "use one blank", c.respace(i, " "))
}

func (c *checker) checkOpener(i int) {
	t := &c.tokens[i]
	if c.gapBefore(i+1) != "" {
		c.reportExtraBlanks("E201", i+1, t.end, "after", i)
	}
	if i == 0 || t.sign == '{' {
		return
	}
	callee := &c.tokens[i-1]
	if (callee.closes() || callee.kind == syntax.TokName && !isKeyword(c.text(callee)) && !isSoftKeyword(c.text(callee))) &&
		callee.end != t.start && (!t.firstOnLine || c.afterBackslash(i)) && c.word(i-2) != "class" {
		c.reportExtraBlanks("E211", i, callee.end, "before", i)
	}
}

// checkBlankBefore checks a closing bracket or a separator, which must have no blank before it.
func (c *checker) checkBlankBefore(i int, code string) {
	t := &c.tokens[i]
	if i == 0 || c.tokens[i-1].end == t.start || strings.HasPrefix(c.src[t.end:], "=") {
		return
	}
	before := &c.tokens[c.codeBefore(i)]
	switch {
	case !t.firstOnLine:
		if len(c.gapBefore(i)) > 1 || before.sign != ',' && !before.opens() {
			c.reportExtraBlanks(code, i, t.start-1, "before", i)
		}
	case !t.closes() && before.sign != ',' && !before.opens():
		fault := c.report(code, before.end, before.end, "the %s after this begins a line; put it here", quote(c.text(t)))
		c.mend(fault, "move it to the line before", replace(before.end, before.end, c.text(t)), c.removeFromLine(i))
	}
}

// removeFromLine is the edit that takes token i from the start of its line, and the line too if nothing else is on it.
func (c *checker) removeFromLine(i int) text.Edit {
	t := &c.tokens[i]
	switch {
	case i+1 < len(c.tokens) && !c.tokens[i+1].firstOnLine:
		return replace(t.start, c.tokens[i+1].start, "")
	case c.afterBackslash(i):
		return replace(c.tokens[i-1].end, t.end, "")
	}
	return replace(t.row, text.NextLine(c.src, t.end), "")
}

// checkBlankAfter checks a separator.
func (c *checker) checkBlankAfter(i int, afterBrace bool) {
	t := &c.tokens[i]
	if t.end == len(c.src) {
		return
	}
	switch next := c.src[t.end]; {
	case next == ' ' || next == '\t' || next == '\r' || next == '\n':
	case t.sign == ',' && (next == ')' || next == ']'):
	case t.sign == ':' && c.bracketOf(t) == '[' && (!afterBrace || next == '#' || next == '\\'):
		// A slice. pycodestyle 2.10 takes one that holds a brace for a dict.
	case t.sign == ',' && next == '}':
		c.mend(c.reportMissingBlank("E231", i, t.start), "remove the comma", replace(t.start, t.end, ""))
	default:
		c.reportMissingBlank("E231", i, t.start)
	}
}

// checkName checks a keyword; other names have no rules.
func (c *checker) checkName(i int) {
	word := c.word(i)
	if !isPaddedWord(word) {
		return
	}
	if !isPaddedWord(c.word(i - 1)) {
		c.checkOneBlank(i, "E274", "E272", "before", i)
	}
	c.checkOneBlank(i+1, "E273", "E271", "after", i)
	if t := &c.tokens[i]; i+1 < len(c.tokens) && c.tokens[i+1].start == t.end && word != "print" {
		if next := c.word(i + 1); next != ":" && (word != "except" || next != "*") && (word != "yield" || next != ")") {
			c.reportMissingBlank("E275", i, t.end)
		}
	}
	if word == "and" || word == "or" || word == "in" || word == "is" {
		c.requireBlanks(i)
	}
	c.checkKeywordUse(i)
}

func isKeyword(word string) bool { return isSingleton(word) || word != "print" && isPaddedWord(word) }

func isSoftKeyword(word string) bool { return word == "match" || word == "case" || word == "_" }

func isSingleton(word string) bool { return word == "None" || word == "True" || word == "False" }

// isPaddedWord reports whether pycodestyle counts the blanks around a word.
func isPaddedWord(word string) bool {
	switch word {
	case "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else",
		"except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not",
		"or", "pass", "print", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

// checkBackslash checks the end of the line before token i.
func (c *checker) checkBackslash(i int) {
	t := &c.tokens[i]
	if t.within == outside || t.isComment() || !c.afterBackslash(i) {
		return
	}
	from := c.tokens[i-1].end
	at := from + strings.IndexByte(c.src[from:t.row], '\\')
	fault := c.report("E502", at, at+1, "a backslash is not needed inside brackets; remove it")
	c.mend(fault, "remove the backslash", replace(len(strings.TrimRight(c.src[:at], " \t")), at+1, ""))
}
