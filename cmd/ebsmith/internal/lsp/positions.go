package lsp

import (
	"net/url"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// An encoding is the unit in which the client counts columns.
type encoding string

const (
	inUTF8  encoding = "utf-8"
	inUTF16 encoding = "utf-16"
	inUTF32 encoding = "utf-32"
)

func (e encoding) width(r rune, size int) int {
	switch e {
	case inUTF8:
		return size
	case inUTF32:
		return 1
	}
	return utf16.RuneLen(r)
}

// A ruler converts between the offsets of a text and the client's positions.
type ruler struct {
	encoding
	src    string
	starts []int // of the lines, which for the protocol also end at a lone carriage return
}

func (e encoding) ruler(src string) ruler {
	starts := []int{0}
	for i := range len(src) {
		if src[i] == '\n' || src[i] == '\r' && !strings.HasPrefix(src[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return ruler{e, src, starts}
}

func (r ruler) position(offset int) protocol.Position {
	line, column := sort.SearchInts(r.starts, offset+1)-1, 0
	for at := r.starts[line]; at < offset; {
		c, size := utf8.DecodeRuneInString(r.src[at:])
		at, column = at+size, column+r.width(c, size)
	}
	return protocol.Position{Line: uint32(line), Character: uint32(column)}
}

// offset takes a position past the end of its line, or of the text, for that end.
func (r ruler) offset(p protocol.Position) int {
	if int(p.Line) >= len(r.starts) {
		return len(r.src)
	}
	at := r.starts[p.Line]
	for column := 0; column < int(p.Character) && at < len(r.src) && r.src[at] != '\n' && r.src[at] != '\r'; {
		c, size := utf8.DecodeRuneInString(r.src[at:])
		at, column = at+size, column+r.width(c, size)
	}
	return at
}

// cursor is the offset that a question is about. A byte order mark is no part of the code.
func (r ruler) cursor(p protocol.Position) int { return max(r.offset(p), text.LineStart(r.src, 0)) }

func (r ruler) rangeOf(span text.Span) protocol.Range {
	return protocol.Range{Start: r.position(span.Start), End: r.position(span.End)}
}

func (r ruler) spanOf(of protocol.Range) text.Span {
	start, end := r.offset(of.Start), r.offset(of.End)
	return text.Span{Start: min(start, end), End: max(start, end)}
}

// editTo returns one edit that replaces the lines from the first that differs to the last.
func (r ruler) editTo(after string) protocol.TextEdit {
	before, wanted := slices.Collect(strings.Lines(r.src)), slices.Collect(strings.Lines(after))
	span := text.Span{End: len(r.src)}
	for len(before) > 0 && len(wanted) > 0 && before[0] == wanted[0] {
		span.Start, before, wanted = span.Start+len(before[0]), before[1:], wanted[1:]
	}
	for len(before) > 0 && len(wanted) > 0 && before[len(before)-1] == wanted[len(wanted)-1] {
		span.End, before, wanted = span.End-len(before[len(before)-1]), before[:len(before)-1], wanted[:len(wanted)-1]
	}
	return protocol.TextEdit{Range: r.rangeOf(span), NewText: strings.Join(wanted, "")}
}

func uriOf(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// pathOf gives a text that is no file a name in the current folder.
func pathOf(uri string, dir workspace.Dir) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
		return dir.Full(parsed.Path)
	}
	return dir.Full("untitled.eb")
}
