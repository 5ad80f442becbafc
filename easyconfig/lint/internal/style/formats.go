package style

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// conversion is one %... of a format.
type conversion struct {
	key    string
	named  bool
	stars  int // widths and precisions that are taken from the values
	letter byte
}

// cutConversion reads the conversion that follows a '%'. Its letter is 0 if the text ends first.
func cutConversion(s string) (v conversion, rest string) {
	if strings.HasPrefix(s, "(") {
		if end := 1 + strings.IndexAny(s[1:], "()"); s[end] == ')' {
			v.key, v.named, s = s[1:end], true, s[end+1:]
		}
	}
	skipNumber := func() {
		if strings.HasPrefix(s, "*") {
			s, v.stars = s[1:], v.stars+1
		} else {
			s = strings.TrimLeft(s, "0123456789")
		}
	}
	s = strings.TrimLeft(s, "#0+ -")
	if skipNumber(); strings.HasPrefix(s, ".") {
		s = s[1:]
		skipNumber()
	}
	if s != "" && strings.IndexByte("hlL", s[0]) >= 0 {
		s = s[1:]
	}
	if s == "" {
		return v, ""
	}
	v.letter = s[0]
	return v, s[1:]
}

// conversionsOf appends those conversions of a format that take a value.
func conversionsOf(format string, all []conversion) (_ []conversion, complete bool) {
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return all, true
		}
		var v conversion
		v, format = cutConversion(rest)
		if v.letter == 0 {
			return nil, false
		} else if v.letter != '%' {
			all = append(all, v)
		}
	}
}

func (c *checker) checkPercentFormat(n *syntax.Node) {
	format := n.Kids[0].Unwrapped()
	if n.Text != "%" || format.Kind != syntax.String {
		return
	}
	all, complete := conversionsOf(format.Text, make([]conversion, 0, 8))
	if !complete {
		c.reportFlake8("F501", n, "the format ends in the middle of a '%%' conversion; write '%%%%' for a percent sign")
		return
	}
	positional, needed := len(all) > 0 && !all[0].named, 0
	for _, v := range all {
		if strings.IndexByte("diouxXeEfFgGcrsa", v.letter) < 0 {
			c.reportFlake8("F509", n, "%s is not a conversion; write '%%%%' for a percent sign", quote("%"+string(rune(v.letter))))
		}
		if v.stars > 0 && !positional {
			c.reportFlake8("F508", n, "a '*' in a format needs a tuple of values, not names")
		}
		if v.named == positional {
			c.reportFlake8("F506", n, "the format mixes '%%s' with '%%(name)s'; write '%%%%(name)s' to keep a template")
			return
		}
		needed += 1 + v.stars
	}
	switch values := n.Kids[1].Unwrapped(); {
	case values.Kind == syntax.Dict:
		c.checkFormatKeys(n, all, positional, needed)
	case values.Kind != syntax.Tuple && values.Kind != syntax.List, slices.ContainsFunc(values.Kids, isStar):
	case !positional:
		c.reportFlake8("F502", n, "the format has no '%%s' for the values in this sequence; add one, or give a dict for '%%(name)s'")
	case needed != len(values.Kids):
		c.reportFlake8("F507", n, "the format takes %d values but is given %d; make them agree", needed, len(values.Kids))
	}
}

// checkFormatKeys compares the dict after a '%' with the conversions.
func (c *checker) checkFormatKeys(n *syntax.Node, all []conversion, positional bool, needed int) {
	given, used := map[string]bool{}, map[string]bool{}
	for entry := range slices.Chunk(n.Kids[1].Unwrapped().Kids, 2) {
		key := entry[0].Unwrapped()
		if key.Kind != syntax.String {
			return
		}
		given[key.Text] = true
	}
	if positional {
		if needed > 1 {
			c.reportFlake8("F503", n, "the format takes %d values but is given a dict; give a tuple", needed)
		}
		return
	}
	for _, v := range all {
		used[v.key] = true
	}
	c.reportMissing("F504", n, given, used, "the format does not use %s; remove what it does not need")
	c.reportMissing("F505", n, used, given, "the format has no value for %s; add one, or write '%%%%(name)s' to keep a template")
}

// reportMissing reports the names of want that have lacks.
func (c *checker) reportMissing(code string, n *syntax.Node, want, have map[string]bool, format string) {
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(name string) bool { return have[name] })
	if len(missing) > 0 {
		c.reportFlake8(code, n, format, quote(strings.Join(missing, ", ")))
	}
}

// fieldSet gathers the arguments that the fields of a str.format template ask for.
type fieldSet struct {
	names     map[string]bool // positions too, as numbers
	automatic int
	numbered  bool
}

// read adds the fields of a template, and reports whether it is well formed.
func (f *fieldSet) read(template string, nesting int) bool {
	for {
		at := strings.IndexAny(template, "{}")
		if at < 0 {
			return true
		}
		if at+1 < len(template) && template[at+1] == template[at] {
			template = template[at+2:]
			continue
		}
		size := fieldLength(template[at:])
		if size == 0 || nesting > 1 {
			return false
		}
		name, spec, _ := strings.Cut(template[at+1:at+size-1], ":")
		name, letter, converted := strings.Cut(name, "!")
		if f.add(name); converted && len(letter) != 1 || strings.Contains(name, "{") || !f.read(spec, nesting+1) {
			return false
		}
		template = template[at+size:]
	}
}

// fieldLength measures the field at the start of s with its braces; 0 if there is none.
func fieldLength(s string) int {
	depth := 0
	for i := range len(s) {
		if s[i] == '{' {
			depth++
		} else if s[i] == '}' {
			depth--
			if depth == 0 {
				return i + 1
			} else if depth < 0 {
				break
			}
		}
	}
	return 0
}

func (f *fieldSet) add(name string) {
	if end := strings.IndexAny(name, ".["); end >= 0 {
		name = name[:end]
	}
	if position, err := strconv.Atoi(name); err == nil {
		name, f.numbered = strconv.Itoa(position), true
	} else if name == "" {
		name = strconv.Itoa(f.automatic)
		f.automatic++
	}
	f.names[name] = true
}

func (c *checker) checkFormatCall(call *syntax.Node) {
	method := call.Kids[0]
	if method.Kind != syntax.Attribute || method.Text != "format" || method.Kids[0].Unwrapped().Kind != syntax.String {
		return
	}
	fields := fieldSet{names: map[string]bool{}}
	switch {
	case !fields.read(method.Kids[0].Unwrapped().Text, 0):
		c.reportFlake8("F521", call, "the braces of the format do not make fields; write '{{' and '}}' to keep one")
		return
	case fields.numbered && fields.automatic > 0:
		c.reportFlake8("F525", call, "the format mixes '{}' with '{0}'; use one kind")
		return
	case slices.ContainsFunc(call.Kids[1:], isStar):
		return
	}
	positions, keywords := map[string]bool{}, map[string]bool{}
	for i, argument := range call.Kids[1:] {
		if argument.Kind == syntax.Keyword {
			keywords[argument.Text] = true
		} else {
			positions[strconv.Itoa(i)] = true
		}
	}
	c.reportMissing("F522", call, keywords, fields.names, "the format does not use the argument %s; remove it")
	c.reportMissing("F523", call, positions, fields.names, "the format does not use the argument at position %s; remove it")
	maps.Copy(keywords, positions)
	c.reportMissing("F524", call, fields.names, keywords, "the format has no argument for %s; add one, or double the braces")
}
