package style

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const trailingBlanks = " \t\v"

// line is a physical line that may be at fault.
type line struct {
	text.Span      // without the line end
	inString  bool // it ends inside a string
	waived    bool // pycodestyle skips it for a mark on the lines of that string
}

// checkLines makes the checks that look at one physical line at a time.
func (c *checker) checkLines() {
	src := c.src
	var indentChar byte
	var literal enclosingString
	var key lastKey
	for start := text.LineStart(src, 0); start < len(src); {
		end := text.LineEnd(src, start)
		next := end + 1
		if end < len(src) && src[end] == '\r' {
			next++
		}
		if end > start && (end-start > maxWidth || src[end-1] <= ' ' || c.hasTabs && src[start] <= ' ') {
			l := literal.describe(c, text.Span{Start: start, End: end})
			c.checkTabs(l, &indentChar)
			c.checkTrailingBlanks(l, &key)
			c.checkLength(l)
		} else if indentChar == 0 && src[start] == ' ' {
			indentChar = ' '
		}
		start = next
	}
	c.checkEnd()
}

// enclosingString remembers a string of several lines, so that its lines are measured only once.
type enclosingString struct {
	end    int
	waived bool
}

func (s *enclosingString) describe(c *checker, span text.Span) line {
	if span.End >= s.end {
		t, ok := c.tokenAround(span.End, syntax.TokString)
		if !ok {
			return line{Span: span}
		}
		s.end = int(t.End)
		s.waived = anyBetween(c.noqa().anywhere, text.LineStart(c.src, int(t.Start)), text.LineEnd(c.src, s.end))
	}
	return line{Span: span, inString: true, waived: s.waived}
}

// checkTabs checks that a line uses the character that the file has been indenting with.
func (c *checker) checkTabs(l line, indentChar *byte) {
	indent := text.Indent(c.src, l.Start)
	if indent == "" {
		return
	}
	wasTabs := *indentChar == '\t'
	if *indentChar == 0 {
		*indentChar = indent[0]
	}
	if !l.waived {
		if rest := strings.TrimLeft(indent, string(rune(*indentChar))); rest != "" {
			end := l.Start + len(indent)
			c.mendTabs(c.report("E101", end-len(rest), end, "the file indents with both tabs and blanks; use blanks only"), l.Start)
			*indentChar = indent[0]
		}
		if tab := strings.IndexByte(indent, '\t'); tab >= 0 {
			c.mendTabs(c.report("W191", l.Start+tab, l.Start+len(indent), "a tab in the indentation; use blanks"), l.Start)
		}
	}
	if wasTabs != (*indentChar == '\t') {
		c.tabFlips = append(c.tabFlips, l.Start)
	}
}

// mendTabs mends a line on its own. If it begins a statement, mendBlocks takes these edits back.
func (c *checker) mendTabs(fault *Fault, start int) {
	indent := text.Indent(c.src, start)
	if _, inString := c.tokenAround(start, syntax.TokString); inString {
		fault.Message += " (the line is inside a string, where \\t stands for a tab that must stay)"
	} else if strings.Contains(indent, "\t") {
		c.mend(fault, "indent with blanks", replace(start, start+len(indent), blanks(indentWidth(indent, step))))
	}
}

// tabbedAt reports whether pycodestyle takes the file for one indented with tabs once it has read up to offset.
func (c *checker) tabbedAt(offset int) bool { return sort.SearchInts(c.tabFlips, offset)%2 == 1 }

// indentWidth measures an indentation with tab stops at a given distance.
func indentWidth(indent string, tabStop int) int {
	width := 0
	for i := range len(indent) {
		width++
		if indent[i] == '\t' {
			width += (tabStop - width%tabStop) % tabStop
		}
	}
	return width
}

func (c *checker) checkTrailingBlanks(l line, key *lastKey) {
	content := strings.TrimRight(l.Of(c.src), "\f")
	kept := strings.TrimRight(content, trailingBlanks)
	start, end := l.Start+len(kept), l.Start+len(content)
	code, message := "W291", "blanks at the end of the line"
	switch {
	case start == end, kept == "" && l.waived:
		return
	case kept == "":
		code, message = "W293", "an empty line holds blanks"
	case c.flake8Waives(code, start):
		// EasyBuild's own check obeys no mark on the line, but spares comment lines and prose.
		if l.waived || strings.HasPrefix(strings.TrimSpace(kept), "#") || isProse(key.upTo(c.src, l.End)) {
			return
		}
		code = "W299"
	}
	prose := ""
	if l.inString {
		if prose = c.proseAround(start); prose == "" {
			c.report(code, start, end, "%s, inside a string; remove them if its value allows", message)
			return
		}
	}
	fault := c.report(code, start, end, "%s; remove them", message)
	fault.Prose = prose
	if end == len(c.src) && strings.HasSuffix(strings.TrimRight(c.src[:start], "\r\n"), `\`) {
		return // a backslash needs a line to join, so the line end has to be added first
	}
	c.mend(fault, "remove the blanks", replace(start, end, ""))
}

func isProse(param string) bool {
	return param == "description" || param == "examples" || param == "citing"
}

// proseAround names the parameter whose text holds offset, if blanks can go there without harm.
func (c *checker) proseAround(offset int) string {
	path := c.module.Path(text.At(offset))
	if len(path) == 0 || path[0].Kind != syntax.Assign && path[0].Kind != syntax.AugAssign {
		return ""
	}
	t, _ := c.tokenAround(offset, syntax.TokString)
	backslashes := offset - len(strings.TrimRight(c.src[:offset], `\`))
	if backslashes%2 == 1 && !syntax.LiteralOf(c.src, t).Raw() {
		return "" // the backslash would come to join two lines
	}
	if target := path[0].Kids[0]; len(path[0].Kids) == 2 && target.Kind == syntax.Name && isProse(target.Text) {
		return target.Text
	}
	return ""
}

// lastKey follows which parameter was set last, judging by the text of lines alone as EasyBuild does.
type lastKey struct {
	read int
	name string
}

var keyAtLineStart = lazyRegexp(`(?m)^([a-z_]+)[ \t]*=`)

func (k *lastKey) upTo(src string, end int) string {
	for _, match := range keyAtLineStart().FindAllStringSubmatch(src[k.read:end], -1) {
		k.name = match[1]
	}
	k.read = end
	return k.name
}

func (c *checker) checkLength(l line) {
	content := strings.TrimRightFunc(l.Of(c.src), unicode.IsSpace)
	if len(content) <= maxWidth {
		return
	}
	width := utf8.RuneCountInString(content)
	if width <= maxWidth || l.waived || c.unbreakable(l, content) ||
		!l.inString && anyBetween(c.noqa().anywhere, l.Start, l.End) {
		return
	}
	overflow := 0
	for range maxWidth {
		_, size := utf8.DecodeRuneInString(content[overflow:])
		overflow += size
	}
	c.long = append(c.long, len(c.faults))
	c.report("E501", l.Start+overflow, l.Start+len(content), "the line has %d characters; break it to stay within %d", width, maxWidth)
}

// unbreakable reports whether a line is exempt as one long word, such as a URL, in a comment or a string.
func (c *checker) unbreakable(l line, content string) bool {
	const latestStart = maxWidth - 8
	lead := strings.TrimRightFunc(content, func(r rune) bool { return !unicode.IsSpace(r) })
	switch before := strings.TrimSpace(lead); {
	case l.Start == text.LineStart(c.src, 0) && strings.HasPrefix(content, "#!"):
		return true
	case before == "#", before == "" && (l.inString || !c.lexed(l.End)):
		return utf8.RuneCountInString(lead) <= latestStart
	}
	return false
}

// lexed reports whether the tokens reach as far as offset.
func (c *checker) lexed(offset int) bool {
	tokens := c.module.Tokens
	return len(tokens) > 0 && int(tokens[len(tokens)-1].End) >= offset
}

func (c *checker) checkEnd() {
	src := c.src
	if len(src) == text.LineStart(src, 0) {
		return
	}
	if !strings.HasSuffix(src, "\n") {
		fault := c.report("W292", len(src), len(src), "the last line has no line end; add one")
		c.mend(fault, "add a line end", replace(len(src), len(src), c.newline))
	} else if last := text.LineStart(src, len(src)-1); text.LineEnd(src, last) == last {
		fault := c.report("W391", last, last, "the file ends with an empty line; remove it")
		end := len(strings.TrimRight(src, trailingBlanks+"\r\n"))
		edit := replace(text.NextLine(src, end), len(src), "")
		if _, inComment := c.tokenAround(end-1, syntax.TokComment); !inComment && strings.HasSuffix(src[:end], `\`) {
			edit = replace(end-1, len(src), c.newline) // a backslash cannot be left without a line to join
		}
		c.mend(fault, "remove the empty lines", edit)
	}
}
