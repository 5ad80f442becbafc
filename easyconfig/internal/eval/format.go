package eval

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// layout is how one value is written, by % or by a format spec.
type layout struct {
	fill             string
	align, sign      byte
	alternate, group bool
	width, precision int // precision is -1 if absent
	verb             byte
}

// convert applies the conversion of !s, !r or !a, or none.
func (m *machine) convert(v *Value, conversion string) *Value {
	switch conversion {
	case "":
		return v
	case "s":
		return m.str(Str(m.printable(m.payForWalk(v, 0))))
	case "r":
		return m.str(Repr(m.printable(m.payForWalk(v, 0))))
	}
	m.unsupported("the conversion '" + conversion + "'")
	return nil
}

// printable refuses what Python would write in a way that cannot be known.
func (m *machine) printable(v *Value) *Value {
	if v.Kind == Builtin {
		m.unsupported("writing out " + v.Str)
	}
	if v.Kind == Set {
		m.inOrder(v)
	}
	for _, item := range v.Items {
		m.printable(item.Value)
	}
	return v
}

// digits cuts a leading number off s.
func (m *machine) digits(s string) (n int, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	if len(rest) < len(s) {
		n, _ = strconv.Atoi(s[:len(s)-len(rest)]) // too large a number gives the largest int
		m.reserve(n, utf8.UTFMax)
	}
	return n, rest
}

// percent is Python's format % operand.
func (m *machine) percent(format string, operand *Value) string {
	args := []Slot{{Value: operand}}
	if operand.Kind == Tuple {
		args = operand.Items
	}
	var out strings.Builder
	for {
		literal, rest, found := strings.Cut(format, "%")
		out.WriteString(literal)
		if !found {
			break
		}
		if after, ok := strings.CutPrefix(rest, "%"); ok {
			out.WriteByte('%')
			format = after
			continue
		}
		if keyed, ok := strings.CutPrefix(rest, "("); ok {
			var key string
			key, rest, _ = strings.Cut(keyed, ")")
			if operand.Kind != Dict {
				m.raise("'%%(%.40s)s' needs a dict after the %%; to keep a template in a formatted string, write '%%%%(%.40s)s'", key, key)
			}
			args = []Slot{{Value: m.item(operand, m.str(key))}}
		}
		var style layout
		style, format = m.percentLayout(rest)
		if len(args) == 0 {
			m.raise("the format has more %% fields than there are values")
		}
		out.WriteString(m.percentField(args[0].Value, style))
		args = args[1:]
	}
	if len(args) > 0 && operand.Kind != Dict && operand.Kind != List {
		m.raise("the format has fewer %% fields than there are values")
	}
	return out.String()
}

func (m *machine) percentLayout(s string) (layout, string) {
	style := layout{fill: " ", align: '>', precision: -1}
	rest := strings.TrimLeft(s, "-+ #0")
	flags := s[:len(s)-len(rest)]
	style.alternate = strings.Contains(flags, "#")
	if strings.Contains(flags, "+") {
		style.sign = '+'
	} else if strings.Contains(flags, " ") {
		style.sign = ' '
	}
	style.width, rest = m.digits(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		style.precision, rest = m.digits(after)
	}
	if rest == "" {
		m.raise("the format ends in the middle of a %% field; write %%%% for a percent sign")
	}
	style.verb = rest[0]
	if strings.Contains(flags, "-") {
		style.align = '<'
	} else if strings.Contains(flags, "0") && style.verb != 's' && style.verb != 'r' {
		style.fill, style.align = "0", '='
	}
	return style, rest[1:]
}

func (m *machine) percentField(v *Value, style layout) string {
	switch style.verb {
	case 's', 'r', 'a':
		if v.Kind != String || style.verb != 's' {
			v = m.convert(v, string(style.verb))
		}
		style.verb = 's'
	case 'd', 'i', 'u':
		style.verb = 'd'
		if v.Kind == Float {
			v = m.toInt(v, 10)
		}
	case 'x', 'X', 'o', 'e', 'E', 'f', 'F', 'g', 'G':
	case 'c', '*', 'h', 'l', 'L', '%':
		m.unsupported("'%" + string(style.verb) + "' in a format")
	default:
		m.raise("%q cannot follow %% in a format; write %%%% for a percent sign", style.verb)
	}
	return m.render(v, style)
}

// format is Python's format().
func (m *machine) format(v *Value, spec string) string {
	if spec == "" {
		return Str(m.printable(m.payForWalk(v, 0)))
	}
	style, rest := layout{precision: -1}, spec
	take := func(choices string) (c byte) {
		if rest != "" && strings.IndexByte(choices, rest[0]) >= 0 {
			c, rest = rest[0], rest[1:]
		}
		return c
	}
	if _, size := utf8.DecodeRuneInString(rest); len(rest) > size && strings.IndexByte("<>^=", rest[size]) >= 0 {
		style.fill, rest = rest[:size], rest[size:]
	}
	style.align, style.sign, style.alternate = take("<>^="), take("+- "), take("#") != 0
	if take("0") != 0 && style.fill == "" {
		style.fill = "0"
		if style.align == 0 && v.isNumber() {
			style.align = '='
		}
	}
	style.width, rest = m.digits(rest)
	style.group = take(",") != 0
	if take(".") != 0 {
		style.precision, rest = m.digits(rest)
	}
	style.verb = take("sdxXobeEfFgG")
	odd := style.precision >= 0 && v.isNumber() && strings.IndexByte("eEfFgG", style.verb) < 0 ||
		style.group && (style.align == '=' || strings.IndexByte("xXob", style.verb) >= 0) ||
		v.Kind == String && (style.sign != 0 || style.alternate || style.group || style.align == '=' || style.fill == "0" && style.align == 0)
	if rest != "" || odd || strings.HasSuffix(strings.TrimRight(spec, "sdxXobeEfFgG"), ".") {
		m.unsupported("the format spec '" + spec + "'")
	}
	return m.render(v, style)
}

func (m *machine) render(v *Value, style layout) string {
	if v.Kind == String && (style.verb == 0 || style.verb == 's') {
		s := m.text(v)
		if style.precision >= 0 {
			runes := m.runes(s)
			s = string(runes[:min(style.precision, len(runes))])
		}
		return style.pad("", s, '<')
	}
	if style.alternate && (v.Kind == Float || strings.IndexByte("eEfFgG", style.verb) >= 0) {
		m.unsupported("'#' in the format of a fraction")
	}
	body, sign := m.numeral(v, style), ""
	if after, negative := strings.CutPrefix(body, "-"); negative {
		body, sign = after, "-"
	} else if style.sign == '+' || style.sign == ' ' {
		sign = string(style.sign)
	}
	if style.alternate && strings.IndexByte("xXob", style.verb) >= 0 {
		sign += "0" + string(style.verb)
	}
	if style.group {
		for i := len(body) - len(strings.TrimLeft(body, "0123456789")) - 3; i > 0; i -= 3 {
			body = body[:i] + "," + body[i:]
		}
	}
	return style.pad(sign, body, '>')
}

func (m *machine) numeral(v *Value, style layout) string {
	base := map[byte]int{0: 10, 'd': 10, 'x': 16, 'X': 16, 'o': 8, 'b': 2}[style.verb]
	switch {
	case v.isInteger() && base > 0:
		digits, negative := strings.CutPrefix(strconv.FormatInt(v.Num, base), "-")
		digits = strings.Repeat("0", max(style.precision-len(digits), 0)) + digits
		if negative {
			digits = "-" + digits
		}
		if style.verb == 'X' {
			return strings.ToUpper(digits)
		}
		return digits
	case v.Kind == Float && style.verb == 0:
		return formatFloat(v.Number())
	case v.isNumber() && strings.IndexByte("eEfFgG", style.verb) >= 0:
		if style.precision < 0 {
			style.precision = 6
		}
		if style.verb == 'F' {
			style.verb = 'f'
		}
		return strconv.FormatFloat(v.Number(), style.verb, style.precision, 64)
	}
	m.raise("this format does not suit a value of type %s", v.Kind)
	return ""
}

func (l layout) pad(sign, body string, defaultAlign byte) string {
	room := l.width - len(sign) - utf8.RuneCountInString(body)
	if room <= 0 {
		return sign + body
	}
	l.fill = cmp.Or(l.fill, " ")
	switch cmp.Or(l.align, defaultAlign) {
	case '<':
		return sign + body + strings.Repeat(l.fill, room)
	case '=':
		return sign + strings.Repeat(l.fill, room) + body
	case '^':
		return strings.Repeat(l.fill, room/2) + sign + body + strings.Repeat(l.fill, room-room/2)
	}
	return strings.Repeat(l.fill, room) + sign + body
}

// formatMethod is str.format.
func (m *machine) formatMethod(format string, args arguments) string {
	var out strings.Builder
	for next, numbered := 0, false; ; {
		brace := strings.IndexAny(format, "{}")
		if brace < 0 {
			return out.String() + format
		}
		out.WriteString(format[:brace])
		if format = format[brace:]; len(format) > 1 && format[1] == format[0] {
			out.WriteByte(format[0])
			format = format[2:]
			continue
		}
		field, rest, closed := strings.Cut(format[1:], "}")
		if !closed || format[0] == '}' {
			m.raise("a single '%c' in a format; double it to keep it", format[0])
		}
		field, spec, _ := strings.Cut(field, ":")
		field, conversion, _ := strings.Cut(field, "!")
		if strings.Contains(spec, "{") || strings.Contains(field, ".") {
			m.unsupported("an attribute or a nested field in a format")
		}
		if field == "" || field[0] == '[' {
			field = strconv.Itoa(next) + field
			next++
		} else if field[0] <= '9' {
			numbered = true
		}
		if numbered && next > 0 {
			m.raise("a format cannot number only some of its fields")
		}
		out.WriteString(m.format(m.convert(m.formatArgument(field, args), conversion), spec))
		format = rest
	}
}

// formatArgument finds what a field such as 0, name or name[key] refers to.
func (m *machine) formatArgument(field string, args arguments) *Value {
	path := strings.Split(strings.ReplaceAll(field, "]", ""), "[")
	position, err := strconv.Atoi(path[0])
	if err != nil {
		position = -1
	}
	value := args.get(position, path[0])
	if value == nil {
		m.raise("the format has no value for its field {%.40s}", field)
	}
	for _, key := range path[1:] {
		index := m.str(key)
		if n, err := strconv.ParseInt(key, 10, 64); err == nil && key[0] >= '0' {
			index = m.integer(n)
		}
		value = m.item(value, index)
	}
	return value
}
