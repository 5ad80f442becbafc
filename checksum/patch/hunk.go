package patch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	unifiedMark = "@@ -"
	contextMark = "********"

	// maxLostBlanks is how many empty context lines an editor may have trimmed from the end of a patch.
	maxLostBlanks = 3
)

var errShortHunk = errors.New("the patch ends in the middle of a hunk")

// A hunk is one run of changes with its context.
type hunk struct {
	line             int // in the patch file
	oldLine, newLine int // where it starts; for an empty side, the line after
	lines            []hunkLine
}

type hunkLine struct {
	op   byte   // ' ', '-' or '+'
	text string // with its line end, unless it has none
}

func (h hunk) reversed() hunk {
	h.oldLine, h.newLine = h.newLine, h.oldLine
	h.lines = slices.Clone(h.lines)
	for i, l := range h.lines {
		switch l.op {
		case '-':
			h.lines[i].op = '+'
		case '+':
			h.lines[i].op = '-'
		}
	}
	return h
}

// texts returns the lines that have one of the given marks.
func (h hunk) texts(ops string) []string {
	texts := make([]string, 0, len(h.lines))
	for _, l := range h.lines {
		if strings.IndexByte(ops, l.op) >= 0 {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// context counts the unchanged lines before the first change and after the last.
func (h hunk) context() (leading, trailing int) {
	for leading < len(h.lines) && h.lines[leading].op == ' ' {
		leading++
	}
	for trailing < len(h.lines)-leading && h.lines[len(h.lines)-1-trailing].op == ' ' {
		trailing++
	}
	return leading, trailing
}

// String renders the hunk in unified form.
func (h hunk) String() string {
	span := func(start int, ops string) string {
		count := len(h.texts(ops))
		if count == 0 {
			start--
		}
		return fmt.Sprintf("%d,%d", start, count)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "@@ -%s +%s @@\n", span(h.oldLine, " -"), span(h.newLine, " +"))
	for _, l := range h.lines {
		fmt.Fprintf(&b, "%c%s\n", l.op, strings.TrimRight(l.text, "\r\n"))
	}
	return b.String()
}

// skipComments passes over lines that start with "#", which GNU patch allows anywhere.
func (p *parser) skipComments() {
	for strings.HasPrefix(p.rest, "#") {
		p.take()
	}
}

// bodyLine takes a line of a hunk. Like GNU patch, it does not count a last line that has no line end.
func (p *parser) bodyLine() (line string, ok bool) {
	p.skipComments()
	if !strings.HasSuffix(p.peek(), "\n") {
		return "", false
	}
	line = p.take()
	if bare, isCRLF := strings.CutSuffix(line, "\r\n"); isCRLF && p.stripCR {
		line = bare + "\n"
	}
	if strings.HasPrefix(p.rest, `\`) { // "\ No newline at end of file"
		p.take()
		line = strings.TrimSuffix(line, "\n")
	}
	return line, true
}

// parsePair reads "12,7" or "12"; second is -1 if it is left out.
func parsePair(s string) (first, second int, ok bool) {
	a, b, both := strings.Cut(s, ",")
	x, errFirst := strconv.ParseUint(a, 10, 30)
	if !both {
		return int(x), -1, errFirst == nil
	}
	y, errSecond := strconv.ParseUint(b, 10, 30)
	return int(x), int(y), errFirst == nil && errSecond == nil
}

func unifiedRange(s string) (start, count int, ok bool) {
	start, count, ok = parsePair(strings.TrimSpace(s))
	switch count {
	case -1:
		count = 1
	case 0:
		start++
	}
	return start, count, ok
}

func (p *parser) unifiedHunk() (hunk, error) {
	ranges, _, closed := strings.Cut(p.take()[len(unifiedMark):], "@")
	before, after, _ := strings.Cut(ranges, "+")
	oldLine, oldLeft, oldOK := unifiedRange(before)
	newLine, newLeft, newOK := unifiedRange(after)
	if !closed || !oldOK || !newOK {
		return hunk{}, errors.New("the hunk's header is not of the form @@ -1,2 +1,2 @@")
	}
	h := hunk{line: p.number, oldLine: oldLine, newLine: newLine}
	for oldLeft > 0 || newLeft > 0 {
		line, ok := p.bodyLine()
		if !ok && (newLeft > maxLostBlanks || oldLeft != newLeft) {
			return h, errShortHunk
		}
		l := unifiedLine(line)
		if l.op != '+' {
			oldLeft--
		}
		if l.op != '-' {
			newLeft--
		}
		if oldLeft < 0 || newLeft < 0 || strings.IndexByte(" +-", l.op) < 0 {
			return h, fmt.Errorf("the hunk that starts on line %d does not have the lines that its header counts", h.line)
		}
		h.lines = append(h.lines, l)
	}
	return h, h.mustChange()
}

func unifiedLine(line string) hunkLine {
	switch {
	case line == "":
		return hunkLine{' ', "\n"}
	case line[0] == '\n' || line[0] == '\t': // an editor took the leading blank
		return hunkLine{' ', line}
	}
	return hunkLine{line[0], line[1:]}
}

func (h hunk) mustChange() error {
	if leading, _ := h.context(); leading == len(h.lines) {
		return fmt.Errorf("the hunk that starts on line %d changes nothing", h.line)
	}
	return nil
}

// contextHunk reads a hunk of "diff -c": the old lines, then the new; a half that is all context is left out.
func (p *parser) contextHunk() (hunk, error) {
	p.take()
	h := hunk{line: p.number}
	oldLine, before, err := p.contextHalf("*** ", '-')
	if err != nil {
		return h, err
	}
	newLine, after, err := p.contextHalf("--- ", '+')
	if err != nil {
		return h, err
	}
	switch {
	case len(before) == 0:
		h.lines = after
	case len(after) == 0:
		h.lines = before
	default:
		if h.lines, err = interleave(before, after); err != nil {
			return h, err
		}
	}
	// The range of an empty side names the line before.
	h.oldLine = oldLine
	if len(h.texts(" -")) == 0 {
		h.oldLine++
	}
	h.newLine = newLine
	if len(h.texts(" +")) == 0 {
		h.newLine++
	}
	return h, h.mustChange()
}

func (p *parser) contextHalf(mark string, change byte) (start int, lines []hunkLine, err error) {
	numbers, marked := strings.CutPrefix(p.take(), mark)
	start, end, ok := parsePair(firstWord(numbers))
	if !marked || !ok {
		return 0, nil, fmt.Errorf("expected a line of the form %s1,2 %s", mark, strings.Repeat(mark[:1], 4))
	}
	for count := max(end, start) - start + 1; len(lines) < count && p.atContextLine(change, len(lines) > 0); {
		line, ok := p.bodyLine()
		if !ok {
			return 0, nil, errShortHunk
		}
		l := hunkLine{' ', "\n"}
		if len(line) > 2 {
			l.text = line[2:]
		}
		if line != "" && (line[0] == '!' || line[0] == change) {
			l.op = change
		}
		lines = append(lines, l)
	}
	return start, lines, nil
}

func (p *parser) atContextLine(change byte, begun bool) bool {
	line := strings.TrimRight(p.peek(), "\r\n")
	if line == "" {
		return p.rest != "" && (begun || change == '-')
	}
	return (line[0] == ' ' || line[0] == '!' || line[0] == change) && (len(line) == 1 || line[1] == ' ' || line[1] == '\t')
}

// interleave merges the halves of a context hunk, which share their unchanged lines.
func interleave(before, after []hunkLine) ([]hunkLine, error) {
	var lines []hunkLine
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && before[0].op != ' ':
			lines, before = append(lines, before[0]), before[1:]
		case len(after) > 0 && after[0].op != ' ':
			lines, after = append(lines, after[0]), after[1:]
		case len(before) > 0 && len(after) > 0:
			lines, before, after = append(lines, before[0]), before[1:], after[1:]
		default:
			return nil, errors.New("the two halves of the hunk differ in their context")
		}
	}
	return lines, nil
}
