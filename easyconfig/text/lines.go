package text

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// BOM is the byte order mark that some editors put first. It belongs to no line.
const BOM = "\ufeff"

// Position is a place as an editor shows it: both numbers start at 1, and columns count characters.
type Position struct{ Line, Column int }

// Lines converts between offsets and lines of one source.
type Lines struct {
	src    string
	starts []int
}

// NewLines indexes src.
func NewLines(src string) *Lines {
	starts := make([]int, 1, strings.Count(src, "\n")+1)
	starts[0] = LineStart(src, 0)
	for at := 0; ; {
		next := strings.IndexByte(src[at:], '\n')
		if next < 0 {
			return &Lines{src, starts}
		}
		at += next + 1
		starts = append(starts, at)
	}
}

// Position tells where an offset lies.
func (l *Lines) Position(offset int) Position {
	offset = min(max(offset, l.starts[0]), len(l.src))
	line := sort.SearchInts(l.starts, offset+1)
	return Position{line, 1 + utf8.RuneCountInString(l.src[l.starts[line-1]:offset])}
}

// Line returns the span of a line without its line end. Numbers out of range give the nearest line.
func (l *Lines) Line(number int) Span {
	start := l.starts[min(max(number, 1), len(l.starts))-1]
	return Span{start, LineEnd(l.src, start)}
}

// LineStart returns the offset at which the line around offset begins.
func LineStart(src string, offset int) int {
	start := strings.LastIndexByte(src[:offset], '\n') + 1
	if start == 0 && strings.HasPrefix(src, BOM) {
		return len(BOM)
	}
	return start
}

// LineEnd returns the offset of the next line end from offset on, or the length of src.
func LineEnd(src string, offset int) int {
	next := strings.IndexByte(src[offset:], '\n')
	if next < 0 {
		return len(src)
	}
	if next > 0 && src[offset+next-1] == '\r' {
		next--
	}
	return offset + next
}

// NextLine returns the offset at which the line after offset begins, or the length of src.
func NextLine(src string, offset int) int {
	if next := strings.IndexByte(src[offset:], '\n'); next >= 0 {
		return offset + next + 1
	}
	return len(src)
}

// FollowsLineEnd reports whether only blanks lie between a line end and offset.
func FollowsLineEnd(src string, offset int) bool {
	return strings.HasSuffix(strings.TrimRight(src[:offset], " \t"), "\n")
}

// Indent returns the blanks that begin the line around offset.
func Indent(src string, offset int) string {
	line := src[LineStart(src, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Newline returns the line end that src uses, judged by its first line.
func Newline(src string) string {
	if end := LineEnd(src, 0); end < len(src) && src[end] == '\r' {
		return "\r\n"
	}
	return "\n"
}
