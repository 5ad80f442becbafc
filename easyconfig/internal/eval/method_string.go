package eval

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (m *machine) stringMethod(s string, args arguments) *Value {
	switch name := args.function; name {
	case "format":
		return m.str(m.formatMethod(s, args))
	case "join":
		items := m.iterate(m.only(args))
		m.reserve(len(items), len(s))
		parts := make([]string, len(items))
		for i, item := range items {
			parts[i] = m.text(item.Value)
		}
		return m.str(strings.Join(parts, s))
	case "replace":
		m.checkArguments(args, 2, 3)
		old, replacement := m.text(args.get(0, "")), m.text(args.get(1, ""))
		m.reserve(strings.Count(s, old), len(replacement))
		return m.str(strings.Replace(s, old, replacement, m.wholeOr(args.get(2, ""), -1)))
	case "split", "rsplit":
		return m.strings(List, m.split(s, args))
	case "splitlines":
		m.checkArguments(args, 0, 0)
		var lines []string
		for line := range strings.Lines(s) {
			m.step(1)
			line = strings.TrimSuffix(strings.TrimSuffix(line, "\r\n"), "\n")
			if strings.ContainsAny(line, "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029") {
				m.unsupported("splitlines() at a rare kind of line end")
			}
			lines = append(lines, line)
		}
		return m.strings(List, lines)
	case "partition", "rpartition":
		if m.text(m.only(args)) == "" {
			m.raise("the separator cannot be empty")
		}
		return m.strings(Tuple, partition(s, m.text(m.only(args)), name == "rpartition"))
	case "strip", "lstrip", "rstrip":
		m.checkArguments(args, 0, 1)
		return m.str(strip(s, m.textOr(args.get(0, ""), whitespace), name))
	case "removeprefix":
		return m.str(strings.TrimPrefix(s, m.text(m.only(args))))
	case "removesuffix":
		return m.str(strings.TrimSuffix(s, m.text(m.only(args))))
	case "lower", "casefold", "upper", "capitalize", "title", "swapcase":
		m.checkArguments(args, 0, 0)
		return m.str(recase(m.plainLetters(s, name), name))
	case "zfill", "ljust", "rjust":
		return m.str(m.justify(s, args))
	}
	return m.stringQuery(s, args)
}

func (m *machine) stringQuery(s string, args arguments) *Value {
	if strings.HasPrefix(args.function, "is") {
		m.plainLetters(s, args.function)
	}
	only := func(class func(rune) bool) *Value {
		m.checkArguments(args, 0, 0)
		return m.boolean(s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !class(r) }))
	}
	switch name := args.function; name {
	case "startswith", "endswith":
		has, affixes := strings.HasPrefix, args.positional
		if name == "endswith" {
			has = strings.HasSuffix
		}
		if affix := m.only(args); affix.Kind == Tuple {
			affixes = m.iterate(affix)
		}
		return m.boolean(slices.ContainsFunc(affixes, func(affix Slot) bool { return has(s, m.text(affix.Value)) }))
	case "count":
		return m.integer(int64(strings.Count(s, m.text(m.only(args)))))
	case "find", "rfind", "index", "rindex":
		return m.integer(int64(m.search(s, args)))
	case "isdigit", "isdecimal", "isnumeric":
		return only(unicode.IsDigit)
	case "isalpha":
		return only(unicode.IsLetter)
	case "isalnum":
		return only(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	case "isspace":
		return only(func(r rune) bool { return strings.ContainsRune(whitespace, r) })
	case "islower":
		return m.boolean(s == strings.ToLower(s) && s != strings.ToUpper(s))
	case "isupper":
		return m.boolean(s == strings.ToUpper(s) && s != strings.ToLower(s))
	}
	return nil
}

func (m *machine) search(s string, args arguments) int {
	m.checkArguments(args, 1, 3)
	runes, part := m.runes(s), m.text(args.get(0, ""))
	if part == "" {
		m.unsupported("searching for an empty text")
	}
	skipped := len(runes) - len(sliceOf(m, runes, [3]*Value{args.get(1, "")}))
	window := string(sliceOf(m, runes, [3]*Value{args.get(1, ""), args.get(2, "")}))
	at := strings.Index(window, part)
	if args.function[0] == 'r' {
		at = strings.LastIndex(window, part)
	}
	if at >= 0 {
		return skipped + utf8.RuneCountInString(window[:at])
	}
	if strings.HasSuffix(args.function, "index") {
		m.raise("%.80s is not in the string", Quote(part, '\''))
	}
	return -1
}

// whitespace is what Python takes for it.
const whitespace = " \t\n\r\v\f\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a" +
	"\u2028\u2029\u202f\u205f\u3000"

// plainLetters refuses the characters for which case and class follow rules of their own, as ß and ² do.
func (m *machine) plainLetters(s, method string) string {
	if strings.ContainsFunc(s, func(r rune) bool {
		return r >= '\u0130' && r < '\u2000' || r > '\u2064' || strings.ContainsRune("ßµªº²³¹¼½¾", r)
	}) {
		m.unsupported(method + "() of a text beyond the western alphabets")
	}
	return s
}

func (m *machine) split(s string, args arguments) []string {
	m.checkArguments(args, 0, 2, "sep", "maxsplit")
	separator, limit := m.textOr(args.get(0, "sep"), ""), m.wholeOr(args.get(1, "maxsplit"), -1)
	if separator == "" && given(args.get(0, "sep")) {
		m.raise("the separator cannot be empty")
	}
	// Splitting from the right is splitting the mirrored text from the left.
	mirror := func(s string) string { return s }
	if args.function == "rsplit" {
		mirror = func(s string) string {
			runes := m.runes(s)
			slices.Reverse(runes)
			return string(runes)
		}
	}
	var parts []string
	for s, separator := mirror(s), mirror(separator); ; limit-- {
		m.step(1)
		at := strings.Index(s, separator)
		if separator == "" {
			if s = strings.TrimLeft(s, whitespace); s == "" {
				break
			}
			at = strings.IndexAny(s, whitespace)
		}
		if at < 0 || limit == 0 {
			parts = append(parts, mirror(s))
			break
		}
		parts, s = append(parts, mirror(s[:at])), s[at+len(separator):]
	}
	if args.function == "rsplit" {
		slices.Reverse(parts)
	}
	return parts
}

func partition(s, separator string, fromRight bool) []string {
	at, missing := strings.Index(s, separator), []string{s, "", ""}
	if fromRight {
		at, missing = strings.LastIndex(s, separator), []string{"", "", s}
	}
	if at < 0 {
		return missing
	}
	return []string{s[:at], separator, s[at+len(separator):]}
}

func strip(s, characters, method string) string {
	set := map[rune]bool{}
	for _, r := range characters {
		set[r] = true
	}
	unwanted := func(r rune) bool { return set[r] }
	if method != "rstrip" {
		s = strings.TrimLeftFunc(s, unwanted)
	}
	if method != "lstrip" {
		s = strings.TrimRightFunc(s, unwanted)
	}
	return s
}

func recase(s, method string) string {
	first, inWord := true, false
	return strings.Map(func(r rune) rune {
		upper := method == "upper" || method == "capitalize" && first || method == "title" && !inWord ||
			method == "swapcase" && unicode.IsLower(r)
		first, inWord = false, unicode.IsLetter(r)
		if upper {
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, s)
}

func (m *machine) justify(s string, args arguments) string {
	m.checkArguments(args, 1, 2)
	style := layout{fill: m.textOr(args.get(1, ""), " "), width: max(m.whole(args.get(0, "")), 0)}
	if utf8.RuneCountInString(style.fill) != 1 || args.function == "zfill" && len(args.positional) > 1 {
		m.raise("%s() cannot fill with that", args.function)
	}
	m.reserve(style.width, max(len(style.fill), 1))
	switch args.function {
	case "ljust":
		return style.pad("", s, '<')
	case "rjust":
		return style.pad("", s, '>')
	}
	sign := ""
	if strings.HasPrefix(s, "-") || strings.HasPrefix(s, "+") {
		sign, s = s[:1], s[1:]
	}
	style.fill = "0"
	return style.pad(sign, s, '=')
}
