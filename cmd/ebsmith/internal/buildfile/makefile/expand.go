package makefile

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

// doubt marks a word that may not be there. It is a character for private use.
const doubt = "\ue002"

// root stands for the archive's top folder in absolute paths.
const root = "/source"

// bytesPerWord is what a word of a list counts for in the limit on steps.
const bytesPerWord = 16

func plain(word string) string { return strings.ReplaceAll(word, doubt, "") }

func sureness(word string) survey.Truth {
	if strings.Contains(word, doubt) || !survey.IsKnown(word) {
		return survey.Maybe
	}
	return survey.Yes
}

// doubted marks each word of a text.
func doubted(text string) string {
	lines := strings.Split(plain(text), "\n")
	for i, line := range lines {
		words := strings.Fields(line)
		for j := range words {
			words[j] += doubt
		}
		lines[i] = strings.Join(words, " ")
	}
	return strings.Join(lines, "\n")
}

func (m *makefile) isEmpty(text string) survey.Truth {
	empty := survey.Yes
	for word := range strings.FieldsSeq(m.tested(text)) {
		empty = min(empty, sureness(word).Not())
	}
	return empty
}

// resolve returns the path in the archive of a file that is named in this folder.
func (m *makefile) resolve(name string) string { return resolve(m.folder, name) }

func resolve(folder, name string) string {
	if rest, inside := strings.CutPrefix(name+"/", root+"/"); inside {
		return path.Join(".", rest) // it may start with a further slash
	}
	if path.IsAbs(name) {
		return name
	}
	return path.Join(folder, name)
}

func (m *makefile) expand(text string) string {
	if !strings.Contains(text, "$") {
		m.Spend(len(text))
		return text
	}
	m.Enter()
	defer m.Leave()
	m.Spend(len(text))
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		end, value := 1, "$"
		switch rest[0] {
		case '$':
		case '(', '{':
			end = closing(rest)
			value = m.reference(rest[1:end])
			end = min(end+1, len(rest))
		default:
			value = m.value(rest[:1])
		}
		m.Spend(len(value))
		out.WriteString(value)
		text = rest[end:]
	}
}

// closing returns the position of the bracket that closes the first byte, or the end.
func closing(text string) int {
	depth, closer := 0, byte(')')
	if text[0] == '{' {
		closer = '}'
	}
	for i := range len(text) {
		switch text[i] {
		case text[0]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

func (m *makefile) reference(inner string) string {
	if end := strings.IndexAny(inner, " \t"); end > 0 && !strings.ContainsAny(inner[:end], "$:") {
		return m.function(inner[:end], strings.TrimLeft(inner[end:], " \t"))
	}
	name, change, _ := strings.Cut(m.expand(inner), ":")
	from, to, changes := strings.Cut(change, "=")
	if !changes {
		return m.value(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return m.substitute(from, to, m.value(name))
}

func (m *makefile) value(name string) string {
	v := m.variables[name]
	switch {
	case name == "@D" || name == "<D" || name == "*D":
		return path.Dir(m.value(name[:1]))
	case name == "@F" || name == "<F" || name == "*F":
		return path.Base(m.value(name[:1]))
	case v == nil && m.automake != nil:
		return m.automake.Value(name)
	case v == nil && (m.incomplete || sureness(name) != survey.Yes || strings.HasPrefix(name, "EB")), v != nil && v.busy:
		return survey.Hole
	case v == nil:
		return ""
	}
	v.busy = true
	texts := make([]string, 0, len(v.pieces))
	for _, p := range v.pieces {
		if m.Spend(len(p.text)); !v.simple {
			p.text = m.expand(p.text)
		}
		if p.doubtful {
			m.Spend(4 * len(p.text))
			p.text = doubted(p.text)
		}
		if p.text != "" {
			texts = append(texts, p.text)
		}
	}
	v.busy = false
	return strings.Join(texts, " ")
}

// with reads something while some variables have simple values.
func (m *makefile) with(values map[string]string, read func()) {
	outer := map[string]*variable{}
	for name, value := range values {
		outer[name], m.variables[name] = m.variables[name], &variable{pieces: []piece{{text: value}}, simple: true}
	}
	read()
	m.restore(outer)
}

func (m *makefile) restore(outer map[string]*variable) {
	for name, v := range outer {
		if m.variables[name] = v; v == nil {
			delete(m.variables, name)
		}
	}
}

// stem matches a word with a pattern that may have a "%".
func stem(pattern, word string) (string, bool) {
	before, after, open := strings.Cut(pattern, "%")
	rest, starts := strings.CutPrefix(word, before)
	rest, ends := strings.CutSuffix(rest, after)
	return rest, starts && ends && (open || rest == "")
}

// each changes the words of a text, and keeps their doubts.
func (m *makefile) each(text string, change func(word string) string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		changed := change(plain(word))
		m.Spend(len(changed) + bytesPerWord)
		if strings.Contains(word, doubt) {
			changed = doubted(changed)
		}
		if changed != "" {
			words = append(words, changed)
		}
	}
	return strings.Join(words, " ")
}

func (m *makefile) substitute(from, to, text string) string {
	return m.each(text, func(word string) string {
		if middle, fits := stem(from, word); fits {
			return strings.Replace(to, "%", middle, 1)
		}
		return word
	})
}

func splitArguments(text string, most int) (arguments []string) {
	for len(arguments) < most-1 {
		comma := outside(text, ",")
		if comma < 0 {
			break
		}
		arguments, text = append(arguments, text[:comma]), text[comma+1:]
	}
	arguments = append(arguments, text)
	return append(arguments, make([]string, most-len(arguments))...)
}

// under expands a text that counts only if a condition holds.
func (m *makefile) under(condition survey.Truth, text string) string {
	if condition == survey.No {
		return ""
	}
	outer := m.reach
	m.reach = min(outer, condition)
	text = m.expand(text)
	if m.reach = outer; condition == survey.Maybe {
		return doubted(text)
	}
	return text
}

func (m *makefile) function(name, text string) string {
	switch name {
	case "if":
		a := splitArguments(text, 3)
		empty := m.isEmpty(m.expand(a[0]))
		then, otherwise := m.under(empty.Not(), a[1]), m.under(empty, a[2])
		if then != "" && otherwise != "" {
			then += " "
		}
		return then + otherwise
	case "or", "and":
		return m.logic(name == "or", text)
	case "foreach":
		a := splitArguments(text, 3)
		name := strings.TrimSpace(m.expand(a[0]))
		var results []string
		for word := range strings.FieldsSeq(m.expand(a[1])) {
			m.with(map[string]string{name: plain(word)}, func() { results = append(results, m.under(sureness(word), a[2])) })
		}
		return strings.Join(results, " ")
	case "call":
		values := map[string]string{}
		for i, argument := range splitArguments(text, 10) {
			values[strconv.Itoa(i)] = m.expand(argument)
		}
		m.with(values, func() { text = m.value(strings.TrimSpace(values["0"])) })
		return text
	case "eval":
		m.read(m.expand(text), false)
		return ""
	case "value":
		if v := m.variables[strings.TrimSpace(m.expand(text))]; v != nil && len(v.pieces) == 1 && !v.pieces[0].doubtful {
			return v.pieces[0].text
		}
		return survey.Hole
	case "shell":
		return m.shell(m.expand(text))
	case "info", "warning", "error":
		return ""
	case "origin":
		if v := m.variables[m.expand(text)]; v != nil {
			return []string{"file", "default", "environment", "command line", "override"}[v.origin]
		} else if !m.incomplete {
			return "undefined"
		}
		return survey.Hole
	case "subst", "patsubst":
		a := splitArguments(text, 3)
		from, to, text := m.expand(a[0]), m.expand(a[1]), m.expand(a[2])
		if name == "patsubst" {
			return m.substitute(strings.TrimSpace(from), strings.TrimSpace(to), text)
		}
		m.Spend(strings.Count(text, cmp.Or(from, "\x00")) * len(to))
		return strings.ReplaceAll(text, cmp.Or(from, "\x00"), to)
	case "wordlist":
		a := splitArguments(text, 3)
		from, _ := strconv.Atoi(strings.TrimSpace(m.expand(a[0])))
		to, err := strconv.Atoi(strings.TrimSpace(m.expand(a[1])))
		list := m.expand(a[2])
		if from < 1 || err != nil || sureness(list) != survey.Yes {
			return survey.Hole
		}
		words := strings.Fields(list)
		to = max(0, min(to, len(words)))
		return strings.Join(words[min(from-1, to):to], " ")
	case "findstring", "filter", "filter-out", "addprefix", "addsuffix", "word":
		a := splitArguments(text, 2)
		return m.ofTwo(name, m.expand(a[0]), m.expand(a[1]))
	}
	return m.ofOne(name, m.expand(text))
}

func (m *makefile) logic(isOr bool, text string) string {
	for sure := survey.Yes; ; {
		a := splitArguments(text, 2)
		value := m.under(sure, strings.TrimSpace(a[0]))
		empty := m.isEmpty(value)
		if a[1] == "" || empty == survey.Is(!isOr) {
			return value
		}
		if text = a[1]; empty == survey.Maybe {
			if sure = survey.Maybe; isOr {
				return survey.Hole
			}
		}
	}
}

// keep returns a word as surely as a condition holds.
func keep(word string, condition survey.Truth) string {
	return [...]string{survey.No: "", survey.Maybe: word + doubt, survey.Yes: word}[condition]
}

func (m *makefile) ofTwo(name, first, text string) string {
	switch name {
	case "findstring":
		if sureness(first+text) != survey.Yes {
			return doubted(first)
		}
		return keep(first, survey.OnAnyMachine(text, func(text string) survey.Truth { return survey.Is(strings.Contains(text, first)) }))
	case "addprefix":
		return m.each(text, func(word string) string { return strings.TrimSpace(first) + word })
	case "addsuffix":
		return m.each(text, func(word string) string { return word + strings.TrimSpace(first) })
	case "word":
		n, _ := strconv.Atoi(strings.TrimSpace(first))
		words := strings.Fields(text)
		if n < 1 || sureness(strings.Join(words[:min(n, len(words))], "")) != survey.Yes {
			return survey.Hole
		}
		return strings.Join(words[min(n-1, len(words)):min(n, len(words))], "")
	}
	patterns := strings.Fields(first)
	return m.each(text, func(word string) string {
		fits := survey.No
		m.Spend(len(first))
		for _, pattern := range patterns {
			fits = max(fits, min(sureness(pattern), survey.OnAnyMachine(word, func(word string) survey.Truth {
				_, ok := stem(plain(pattern), word)
				if !ok && (!survey.IsKnown(pattern+word) || strings.Contains(pattern, survey.Machine)) {
					return survey.Maybe
				}
				return survey.Is(ok)
			})))
		}
		if name == "filter-out" {
			fits = fits.Not()
		}
		return keep(word, fits)
	})
}

func (m *makefile) ofOne(name, text string) string {
	m.Spend(4 * len(text))
	words := strings.Fields(text)
	switch name {
	case "strip":
		return strings.Join(words, " ")
	case "sort":
		slices.Sort(words)
		return strings.Join(slices.Compact(words), " ")
	case "words":
		if sureness(text) == survey.Yes {
			return strconv.Itoa(len(words))
		}
	case "firstword":
		return m.ofTwo("word", "1", text)
	case "lastword":
		return strings.Join(words[max(0, len(words)-1):], "")
	case "wildcard":
		return strings.Join(m.glob(words, false), " ")
	case "dir":
		return m.each(text, func(word string) string { return cmp.Or(word[:strings.LastIndex(word, "/")+1], "./") })
	case "notdir":
		return m.each(text, func(word string) string { return word[strings.LastIndex(word, "/")+1:] })
	case "suffix":
		return m.each(text, path.Ext)
	case "basename":
		return m.each(text, func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "abspath", "realpath":
		return m.each(text, func(word string) string {
			if file := m.resolve(word); !path.IsAbs(file) && survey.IsKnown(word) {
				return path.Join(root, file)
			}
			return word
		})
	}
	return survey.Hole
}

// glob returns the files and folders of the archive that match some patterns, and perhaps the names that are no patterns.
func (m *makefile) glob(patterns []string, keepsNames bool) (found []string) {
	for _, written := range patterns {
		pattern := m.resolve(plain(written))
		open := strings.IndexAny(pattern, "*?[")
		switch {
		case open < 0 && (keepsNames || m.Has(pattern) || len(m.Below(pattern+"/")) > 0):
			found = append(found, written)
		case path.IsAbs(pattern) || !survey.IsKnown(pattern) || strings.HasPrefix(pattern, ".."):
			found = append(found, survey.Hole+strings.Trim(path.Ext(pattern), "*?[]")) // the ending may show a list of headers
		case open >= 0:
			depth, last := strings.Count(pattern, "/")+1, ""
			fixed := strings.LastIndex(pattern[:open], "/") + 1
			lead := written[:strings.LastIndex(written[:max(0, strings.IndexAny(written, "*?["))], "/")+1]
			for _, file := range m.Below(pattern[:open]) {
				m.Spend(len(file) * (1 + len(pattern)/bytesPerWord))
				parts := strings.SplitN(file, "/", depth+1)
				file = strings.Join(parts[:min(depth, len(parts))], "/")
				if fits, _ := path.Match(pattern, file); fits && file != last {
					found, last = append(found, keep(lead+file[fixed:], sureness(written))), file
				}
			}
		}
	}
	return found
}
