package eval

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Str is Python's str().
func Str(v *Value) string {
	if v.Kind == String {
		return v.Str
	}
	return Repr(v)
}

// Repr is Python's repr(): source code for the value.
func Repr(v *Value) string {
	var out strings.Builder
	writeRepr(&out, v)
	return out.String()
}

func writeRepr(out *strings.Builder, v *Value) {
	switch v.Kind {
	case None:
		out.WriteString("None")
	case Bool:
		out.WriteString([]string{"False", "True"}[v.Num])
	case Int:
		out.WriteString(strconv.FormatInt(v.Num, 10))
	case Float:
		out.WriteString(formatFloat(v.Number()))
	case String:
		out.WriteString(Quote(v.Str, '\''))
	case Builtin:
		out.WriteString(v.Str)
	default:
		writeItems(out, v)
	}
}

func writeItems(out *strings.Builder, v *Value) {
	if v.Kind == Set && len(v.Items) == 0 {
		out.WriteString("set()")
		return
	}
	brackets := "[](){}{}"[2*(v.Kind-List):]
	out.WriteByte(brackets[0])
	for i, item := range v.Items {
		if v.Kind == Dict && i%2 == 1 {
			out.WriteString(": ")
		} else if i > 0 {
			out.WriteString(", ")
		}
		writeRepr(out, item.Value)
	}
	if v.Kind == Tuple && len(v.Items) == 1 {
		out.WriteByte(',')
	}
	out.WriteByte(brackets[1])
}

func formatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) || math.IsNaN(f) {
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'e', -1, 64), "+"))
	}
	s := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}

// Quote writes s as a one-line literal, in the preferred quotes unless the other kind spares an escape.
func Quote(s string, preferred byte) string {
	quote, other := preferred, '\''+'"'-preferred
	if strings.IndexByte(s, quote) >= 0 && strings.IndexByte(s, other) < 0 {
		quote = other
	}
	return string(quote) + Escape(s, quote) + string(quote)
}

// Escape writes s for the inside of a literal that is neither raw nor an f-string.
func Escape(s string, quote byte) string {
	var out strings.Builder
	for _, r := range s {
		switch i := strings.IndexRune("\\\n\r\t", r); {
		case i >= 0:
			out.WriteString(`\` + `\nrt`[i:i+1])
		case r == rune(quote):
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xff:
			out.Write(fmt.Appendf(nil, `\x%02x`, r))
		case r <= 0xffff:
			out.Write(fmt.Appendf(nil, `\u%04x`, r))
		default:
			out.Write(fmt.Appendf(nil, `\U%08x`, r))
		}
	}
	return out.String()
}
