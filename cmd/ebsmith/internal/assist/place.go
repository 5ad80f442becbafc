package assist

import (
	"cmp"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A place tells what surrounds an offset. It is read from the text before that, which need not be valid Python.
type place struct {
	// param is the name that the statement assigns to, or "".
	param     string
	brackets  []bracket // the open ones, the innermost last
	inComment bool
	// quote is the one of the string that the offset is in, or "", and start is where that string's text or the word begins.
	quote string
	start int
}

type bracket struct {
	open byte
	// texts holds the first string of each item so far, or of a dict the key.
	texts []string
	// values holds the strings of a dict by their keys, and inValue tells that the colon has come.
	values  map[string]string
	inValue bool
}

func (b *bracket) item() int { return len(b.texts) - 1 }

// innermost is zero outside brackets.
func (p *place) innermost() *bracket {
	if len(p.brackets) == 0 {
		return &bracket{texts: []string{""}, values: map[string]string{}}
	}
	return &p.brackets[len(p.brackets)-1]
}

// wordAround returns the letters, digits and underscores on both sides of an offset.
func wordAround(src string, offset int) text.Span {
	word := text.At(offset)
	for word.Start > 0 && text.IsWordByte(src[word.Start-1]) {
		word.Start--
	}
	for word.End < len(src) && text.IsWordByte(src[word.End]) {
		word.End++
	}
	return word
}

// assignedAt returns the name that is assigned to at an offset, or "".
func assignedAt(src string, at int) string {
	end := wordAround(src[at:], 0).End + at
	rest := strings.TrimPrefix(strings.TrimLeft(src[end:], " \t"), "+")
	if strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==") {
		return src[at:end]
	}
	return ""
}

func placeAt(src string, offset int) (p place) {
	for at := text.LineStart(src, 0); at < offset; at++ {
		p.beginLine(src, at)
		switch c, inner := src[at], p.innermost; c {
		case '#':
			at = text.LineEnd(src, at) - 1
			p.inComment = at+1 >= offset
		case '\'', '"':
			if at = p.readString(src[:offset], at); p.quote != "" {
				return p
			}
		case '(', '[', '{':
			p.brackets = append(p.brackets, bracket{open: c, texts: []string{""}, values: map[string]string{}})
		case ')', ']', '}':
			p.brackets = p.brackets[:max(0, len(p.brackets)-1)]
		case ',':
			inner().texts, inner().inValue = append(inner().texts, ""), false
		case ':':
			inner().inValue = true
		case '\n':
			if len(p.brackets) == 0 {
				p.param = ""
			}
		}
	}
	p.start = wordAround(src, offset).Start
	return p
}

// beginLine takes an assignment in the first column for a new statement, even if brackets were left open.
func (p *place) beginLine(src string, at int) {
	if at > text.LineStart(src, 0) && src[at-1] != '\n' {
		return
	}
	indent := len(text.Indent(src[at:], 0))
	if name := assignedAt(src, at+indent); name != "" && (indent == 0 || len(p.brackets) == 0) {
		p.param, p.brackets = name, nil
	}
}

// readString returns the offset of a string's last byte. One that the text ends in leaves its quote with the place.
func (p *place) readString(src string, at int) int {
	quote := src[at : at+1]
	if strings.HasPrefix(src[at:], strings.Repeat(quote, 3)) {
		quote = strings.Repeat(quote, 3)
	}
	start := at + len(quote)
	for at = start; at < len(src); at++ {
		switch {
		case src[at] == '\\':
			at++
		case src[at] == '\n' && len(quote) == 1:
			return at - 1
		case strings.HasPrefix(src[at:], quote):
			if inner := p.innermost(); inner.inValue {
				inner.values[inner.texts[inner.item()]] = src[start:at]
			} else {
				inner.texts[inner.item()] = cmp.Or(inner.texts[inner.item()], src[start:at])
			}
			return at + len(quote) - 1
		}
	}
	p.quote, p.start = quote, start
	return len(src)
}
