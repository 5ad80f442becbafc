package merge

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	maxWidth   = 120 // upstream's limit for a line
	indentStep = "    "
	// maxItems bounds the lines of a list and the words of a string that are merged one by one. Real ones have a third at most.
	maxItems = 5000
)

// An element is a statement, an item, an entry of a dict or a line of comment, with the bytes around it.
type element struct {
	// node is absent for a comment. Of an entry it is the value, and head is the key with its colon.
	node
	key        node
	head, text string
	// name tells the element from its neighbours, if it has one. Looks are the spellings by which it is known otherwise.
	name  string
	looks [2]string

	ownLine bool
	// blank holds the empty lines above it, and margin the blanks before it.
	blank, margin string
	// separator is the comma or semicolon after it, and trail the rest of its line.
	separator, trail string
	added            bool
}

func (e *element) isComment() bool { return !e.exists() }

// A sequence is what stands in a block or between brackets.
type sequence struct {
	// opener has only a trail, and closer only what comes before it.
	opener, closer element
	elements       []*element
}

// sequenceOf takes a region apart. It fails on a layout that it could not put together again, such as commas that begin lines.
func (s *side) sequenceOf(region text.Span, kind syntax.Kind, kids []*syntax.Node) (*sequence, bool) {
	q := &sequence{}
	last, done := &q.opener, region.Start
	reach := func(next *element, offset int) bool {
		gap := s.src[done:offset]
		if done == 0 {
			gap = "\n" + gap
		}
		if rest := strings.TrimLeft(gap, " \t"); rest != "" && (rest[0] == ',' || rest[0] == ';') {
			last.separator, gap = gap[:len(gap)-len(rest)+1], rest[1:]
		}
		lines := strings.Split(gap, "\n")
		next.ownLine, next.margin = len(lines) > 1, lines[len(lines)-1]
		for i, line := range lines[:len(lines)-1] {
			rest := strings.TrimLeft(line, " \t\f")
			switch {
			case rest != "" && rest[0] != '#':
				return false
			case i == 0:
				last.trail = line
			case rest == "":
				next.blank += line + "\n"
			default:
				q.elements = append(q.elements, &element{text: rest, ownLine: true, blank: next.blank, margin: line[:len(line)-len(rest)]})
				next.blank = ""
			}
		}
		return strings.TrimSpace(next.margin) == ""
	}
	for i := 0; i < len(kids) && len(q.elements) <= maxItems; i++ {
		e, start := &element{}, kids[i].Span.Start
		if kind == syntax.Dict {
			e.key = node{s, kids[i]}
			i++
		}
		e.node = node{s, kids[i]}
		e.head, e.text = s.src[start:e.Span.Start], e.code()
		if start < done || !reach(e, start) {
			return nil, false
		}
		q.elements = append(q.elements, e)
		last, done = e, e.Span.End
	}
	return q, reach(&q.closer, region.End) && len(q.elements) <= maxItems
}

// items returns the elements that are no comments.
func (q *sequence) items() []*element {
	return slices.DeleteFunc(slices.Clone(q.elements), (*element).isComment)
}

// predecessors leads from each element to the one before it.
func (q *sequence) predecessors() pairs {
	above := pairs{}
	for i := 1; i < len(q.elements); i++ {
		above[q.elements[i]] = q.elements[i-1]
	}
	return above
}

// margin returns the indentation of the elements that begin a line, or else a fallback.
func (q *sequence) margin(fallback string) string {
	for _, e := range q.items() {
		if e.ownLine {
			return e.margin
		}
	}
	return fallback
}

// spread gives each element a line of its own, and the closing bracket too.
func (q *sequence) spread(indent string) {
	margin := indent + indentStep
	for _, e := range q.elements {
		from := indent
		if e.ownLine {
			from = e.margin
		}
		e.head, e.text = shifted(e.head, from, margin), shifted(e.text, from, margin)
		e.ownLine, e.margin, e.separator = true, margin, ","
	}
	q.closer.ownLine, q.closer.margin = true, indent
}

// write puts a sequence together. The last item keeps the comma that it has.
func (q *sequence) write(kind syntax.Kind, indent string) string {
	var out strings.Builder
	out.WriteString(q.opener.trail)
	items, ended := q.items(), q.opener.trail != ""
	begin := func(e *element, fallback string) {
		switch {
		case e.ownLine:
			out.WriteString("\n" + e.blank + e.margin)
		case ended:
			out.WriteString("\n" + fallback)
		default:
			out.WriteString(e.margin)
		}
	}
	margin := q.margin(indent + indentStep)
	for i, e := range q.elements {
		begin(e, margin)
		out.WriteString(e.head + e.text)
		switch {
		case e.isComment():
		case e.separator != "":
			out.WriteString(e.separator)
		case kind == syntax.Block:
			if i+1 < len(q.elements) && !q.elements[i+1].ownLine {
				out.WriteString(";")
			}
		case e != items[len(items)-1] || kind == syntax.Tuple && len(items) == 1:
			out.WriteString(",")
		}
		out.WriteString(e.trail)
		ended = e.isComment() || e.trail != ""
	}
	if kind == syntax.Block {
		ended = false
	}
	begin(&q.closer, indent)
	return out.String()
}

// layOut fits a merged display to the layout of the target's, and writes it between that one's brackets.
func (q *sequence) layOut(t node, own *sequence, spread bool) string {
	items, before := q.items(), own.items()
	if len(q.elements) == 0 {
		q.opener, q.closer = element{}, element{}
	}
	margin := own.margin("")
	for i, e := range q.elements {
		switch {
		case !e.added:
		case own.closer.ownLine || margin != "" && e.ownLine:
			e.move(true, own.margin(t.indent()+indentStep))
		case e.isComment() || e.trail != "" || e.ownLine && strings.Contains(e.head+e.text, "\n"):
			spread = true
		default:
			e.move(false, t.indent())
			e.margin = " "
		}
		if !e.ownLine && len(before) > 0 && (i == 0 || e.Node == before[0].Node) {
			e.margin = " "
			if i == 0 {
				e.margin = ""
			}
		}
		if i == 0 && !e.isComment() && !own.closer.ownLine && (len(before) == 0 || !before[0].ownLine) && !spread {
			e.ownLine, e.margin = false, ""
		}
	}
	if len(items) > 0 && (len(before) == 0 || items[len(items)-1].Node != before[len(before)-1].Node) {
		items[len(items)-1].separator = ""
		if own.closer.ownLine || len(before) > 1 && before[len(before)-1].separator != "" {
			items[len(items)-1].separator = ","
		}
	}
	code := q.write(t.Kind, t.indent())
	first, _, _ := strings.Cut(code, "\n")
	grown := len(items) > len(before) && t.Span.Start-text.LineStart(t.src, t.Span.Start)+len(first)+3 > maxWidth
	if (spread || grown) && !own.closer.ownLine && t.Kind != syntax.Tuple && len(items) > 0 {
		q.spread(t.indent())
		code = q.write(t.Kind, t.indent())
	}
	return t.src[t.Span.Start:t.Span.Start+1] + code + t.src[t.Span.End-1:t.Span.End]
}

// move gives an element of another file the indentation of its new line.
func (e *element) move(ownLine bool, margin string) {
	if !e.isComment() {
		from := e.indent()
		if e.key.exists() {
			from = e.key.indent()
		}
		e.head, e.text = shifted(e.head, from, margin), shifted(e.text, from, margin)
	}
	e.ownLine, e.margin = ownLine, margin
}
