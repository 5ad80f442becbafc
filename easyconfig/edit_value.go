package easyconfig

import (
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Quote writes any text as a Python literal, in the quotes that the file uses for its name.
func (f *File) Quote(s string) string {
	if strings.HasPrefix(f.Param("name").Span().Of(f.Source()), `"`) {
		return eval.Quote(s, '"')
	}
	return eval.Quote(s, '\'')
}

// Replace puts Python code at a value's site, and leaves a variable that stood there alone.
// Lines after the first are indented like the line of the site.
func (f *File) Replace(v Value, code string) ([]text.Edit, error) {
	site := v.slot.Site
	if site == nil || site == v.slot.Origin && site.Kind == syntax.Name && v.Kind() == String && !f.isConstant(site.Text, v) {
		return nil, f.errorAt(v.Span(), "%.60s is not written in the file", v)
	}
	return []text.Edit{{Span: site.Span, New: f.layOut(code, text.Indent(f.Source(), site.Span.Start))}}, nil
}

// isConstant tells a constant's own value from a part of it.
func (f *File) isConstant(name string, v Value) bool {
	python, ok := f.options.constant(name)
	return ok && eval.Equal(eval.Literal(python, nil), v.slot.Value)
}

// layOut gives the lines of code the file's line ends and, after the first, an indentation.
func (f *File) layOut(code, indent string) string {
	return strings.ReplaceAll(code, "\n", text.Newline(f.Source())+indent)
}

// SetString changes a string where it is defined, so that all its uses follow. Of a string that is
// put together with +, %s, format, join or an f-string, it changes the pieces.
func (f *File) SetString(v Value, s string) ([]text.Edit, error) {
	if v.Exists() && v.slot.Origin != nil {
		if edits, ok := f.setString(v.slot.Value, s, 0); ok {
			return edits, nil
		}
	}
	return nil, f.errorAt(v.Span(), "%.60s is computed in a way that cannot be edited", v)
}

func (f *File) setString(v *eval.Value, s string, depth int) ([]text.Edit, bool) {
	origin := v.Origin
	switch {
	case v.Kind > eval.String || depth > 4:
		return nil, false
	case eval.Str(v) == s:
		return nil, true
	case origin.Kind == syntax.Number && strings.Trim(s, "0123456789") == "" && s != "" && s[0] != '0':
		return []text.Edit{{Span: origin.Span, New: s}}, true
	case origin.Kind == syntax.Number, origin.Kind == syntax.String:
		if body, quote, plain := f.plainBody(origin); plain && quote != "" && eval.Escape(s, quote[0]) == s {
			return []text.Edit{{Span: body, New: s}}, true
		}
		return []text.Edit{{Span: origin.Span, New: f.Quote(s)}}, true
	}
	return f.setPieces(f.pieces(origin), v.Str, s, depth)
}

// plainBody returns the inside of a literal whose bytes are its value.
func (f *File) plainBody(node *syntax.Node) (body text.Span, quote string, plain bool) {
	module := eval.ModuleOf(f)
	token := module.Tokens[module.TokenAt(node.Span.Start)]
	if node.Kind != syntax.String || token.Span() != node.Span {
		return text.Span{}, "", false
	}
	literal := syntax.LiteralOf(module.Source, token)
	return literal.Body, literal.Quote, literal.Body.Of(module.Source) == node.Text
}

// piece is a part of a computed string: another value, or bytes in a format.
type piece struct {
	text  string
	value *eval.Value
	span  text.Span
}

func (f *File) pieces(node *syntax.Node) []piece {
	var pieces []piece
	switch kids := node.Kids; {
	case node.Kind == syntax.Binary && node.Text == "+":
		return []piece{f.computed(kids[0]), f.computed(kids[1])}
	case node.Kind == syntax.Binary && node.Text == "%" && kids[1].Kind == syntax.Tuple:
		return f.formatPieces(kids[0], "%s", kids[1].Kids)
	case node.Kind == syntax.Binary && node.Text == "%":
		return f.formatPieces(kids[0], "%s", kids[1:])
	case node.Kind == syntax.FString:
		for _, part := range kids {
			if part.Kind == syntax.Field {
				pieces = append(pieces, f.computed(part.Kids[0]))
			} else {
				pieces = append(pieces, piece{text: part.Span.Of(f.Source()), span: part.Span})
			}
		}
	case node.Kind != syntax.Call || kids[0].Kind != syntax.Attribute:
	case kids[0].Text == "format":
		return f.formatPieces(kids[0].Kids[0], "{}", kids[1:])
	case kids[0].Text == "join" && len(kids) == 2:
		for i, item := range kids[1].Kids {
			if i > 0 {
				pieces = append(pieces, f.computed(kids[0].Kids[0]))
			}
			pieces = append(pieces, f.computed(item))
		}
	}
	return pieces
}

func (f *File) computed(node *syntax.Node) piece {
	if node != nil {
		if value := eval.Again(f, node, f.options.world()); value != nil && value.Kind <= eval.String {
			return piece{text: eval.Str(value), value: value}
		}
	}
	return piece{}
}

func (f *File) formatPieces(format *syntax.Node, field string, operands []*syntax.Node) []piece {
	var pieces []piece
	body, _, _ := f.plainBody(format)
	for i, literal := range strings.Split(body.Of(f.Source()), field) {
		pieces = append(pieces, piece{text: literal, span: text.Span{Start: body.Start, End: body.Start + len(literal)}})
		body.Start += len(literal) + len(field)
		if i < len(operands) {
			pieces = append(pieces, f.computed(operands[i]))
		}
	}
	return pieces
}

// setPieces gives each piece as many runs of the new string as it had of the old; the last takes the rest.
func (f *File) setPieces(pieces []piece, old, s string, depth int) ([]text.Edit, bool) {
	var edits []text.Edit
	for _, p := range pieces {
		var found bool
		if old, found = strings.CutPrefix(old, p.text); !found {
			return nil, false
		}
		share := s
		if old != "" || p.text == "" {
			share = s[:lengthOfRuns(s, countRuns(p.text))]
		}
		s = s[len(share):]
		switch {
		case share == p.text:
		case p.value != nil && share != "":
			more, ok := f.setString(p.value, share, depth+1)
			edits = append(edits, more...)
			if !ok {
				return nil, false
			}
		case p.value == nil && !strings.ContainsAny(share, "%{}'\"\\\n\r"):
			edits = append(edits, text.Edit{Span: p.span, New: share})
		default:
			return nil, false
		}
	}
	return edits, old == "" && s == ""
}

// runLength measures the run of digits, of letters or of other characters that begins s.
func runLength(s string) int {
	var first [2]bool
	for i, r := range s {
		if class := [2]bool{unicode.IsDigit(r), unicode.IsLetter(r)}; i == 0 {
			first = class
		} else if class != first {
			return i
		}
	}
	return len(s)
}

func countRuns(s string) (count int) {
	for ; s != ""; count++ {
		s = s[runLength(s):]
	}
	return count
}

func lengthOfRuns(s string, count int) (length int) {
	for range count {
		length += runLength(s[length:])
	}
	return length
}
