package style

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// waivers are the "# noqa" marks of a file. The two tools read them differently: pycodestyle ignores
// any codes after the mark but obeys it for a few checks only, and flake8 does the reverse.
type waivers struct {
	anywhere   []int // offsets of pycodestyle's marks; its checks of lines see them in strings too
	inComments []int
	flake8     []flake8Waiver
	wholeFile  bool // flake8 skips the file
}

// flake8Waiver covers a line, and the lines that strings and backslashes join to it.
type flake8Waiver struct {
	lines text.Span
	codes []string // beginnings of codes; all codes if empty
}

var (
	pycodestyleMark = lazyRegexp(`(?i)# no(?:qa|pep8)\b`)
	flake8Mark      = lazyRegexp(`(?i)# noqa(?::[ \t]?([a-z]+\d+(?:[, \t]*[a-z]+\d+)*))?`)
	flake8FileMark  = lazyRegexp(`(?im)^\x{feff}?[ \t]*# flake8[:=][ \t]*noqa`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (c *checker) noqa() *waivers {
	if c.waivers != nil {
		return c.waivers
	}
	w := new(waivers)
	c.waivers = w
	if !mayHaveMark(c.src) {
		return w
	}
	w.wholeFile = flake8FileMark().MatchString(c.src)
	for _, match := range pycodestyleMark().FindAllStringIndex(c.src, -1) {
		w.anywhere = append(w.anywhere, match[0])
		if _, ok := c.tokenAround(match[0]+1, syntax.TokComment); ok {
			w.inComments = append(w.inComments, match[0])
		}
	}
	covered := 0
	for _, match := range flake8Mark().FindAllStringSubmatchIndex(c.src, -1) {
		if match[0] < covered {
			continue // only the first mark counts
		}
		waiver := flake8Waiver{lines: c.joinedLines(match[0])}
		if match[2] >= 0 {
			waiver.codes = strings.Fields(strings.ReplaceAll(c.src[match[2]:match[3]], ",", " "))
		}
		w.flake8, covered = append(w.flake8, waiver), waiver.lines.End
	}
	return w
}

// mayHaveMark spares most files the regular expressions.
func mayHaveMark(src string) bool {
	for rest := range strings.SplitSeq(src, "# ") {
		for _, mark := range [...]string{"noqa", "nopep8", "flake8"} {
			if len(rest) >= len(mark) && strings.EqualFold(rest[:len(mark)], mark) {
				return true
			}
		}
	}
	return false
}

// joinedLines returns the text around offset that no line end between tokens interrupts.
func (c *checker) joinedLines(offset int) text.Span {
	endsLine := func(t syntax.Token) bool { return t.Kind == syntax.TokNL || t.Kind == syntax.TokNewline }
	tokens, at := c.module.Tokens, c.module.TokenAt(offset)
	lines := text.Span{End: len(c.src)}
	if i := slices.IndexFunc(tokens[at:], endsLine); i >= 0 {
		lines.End = int(tokens[at+i].End)
	}
	for _, t := range slices.Backward(tokens[:at]) {
		if endsLine(t) {
			lines.Start = int(t.End)
			break
		}
	}
	return lines
}

// tokenAround returns the token of this kind that offset lies strictly inside of.
func (c *checker) tokenAround(offset int, kind syntax.TokenKind) (syntax.Token, bool) {
	i := c.module.TokenAt(offset) - 1
	if i < 0 {
		return syntax.Token{}, false
	}
	t := c.module.Tokens[i]
	return t, t.Kind == kind && offset < int(t.End)
}

func anyBetween(offsets []int, start, end int) bool {
	i := sort.SearchInts(offsets, start)
	return i < len(offsets) && offsets[i] < end
}

// flake8Waives reports whether flake8 keeps quiet about a code at an offset.
func (c *checker) flake8Waives(code string, offset int) bool {
	w := c.noqa()
	i := sort.Search(len(w.flake8), func(i int) bool { return w.flake8[i].lines.End > offset })
	if w.wholeFile || i == len(w.flake8) || w.flake8[i].lines.Start > offset {
		return w.wholeFile
	}
	codes := w.flake8[i].codes
	return len(codes) == 0 || slices.ContainsFunc(codes, func(prefix string) bool { return strings.HasPrefix(code, prefix) })
}

// statementWaived reports whether a comment of the statement at hand silences pycodestyle.
func (c *checker) statementWaived() bool {
	return anyBetween(c.noqa().inComments, c.tokens[0].start, c.tokens[len(c.tokens)-1].end)
}

// Waiver returns a test of whether "# noqa" silences flake8 about a code at an offset. It serves the
// codes that are checked outside this package.
func Waiver(module *syntax.Module) func(code string, offset int) bool {
	return (&checker{module: module, src: module.Source}).flake8Waives
}
