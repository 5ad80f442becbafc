package cmake

import (
	"slices"
	"strconv"
	"strings"
)

// Every value of CMake is a string. What cannot be told stands in it as a mark, which no file's text can hold.
const (
	unknown   = "\x01" // any text, or any list
	something = "\x02" // some text that counts as true, such as the path of what was found
	nothing   = "\x03" // some text that counts as false, or no value
	orLater   = "\x04" // follows the oldest version that a tool may have
	marks     = unknown + something + nothing + orLater
	undefined = "\x00" // the whole value of a variable that has none
)

func isKnown(s string) bool { return !strings.ContainsAny(s, marks) }

func areKnown(values []string) bool {
	return !slices.ContainsFunc(values, func(s string) bool { return !isKnown(s) })
}

// A truth is ordered so that min is "and", and max is "or".
type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) String() string { return [...]string{"FALSE", unknown, "TRUE"}[t+1] }

// isOn tells what a variable with that value counts as in a condition.
func isOn(value string) truth {
	switch {
	case strings.HasSuffix(value, "-NOTFOUND"):
		return no
	case len(value) <= len("NOTFOUND"):
		switch strings.ToUpper(value) {
		case "", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND", undefined, nothing:
			return no
		}
	}
	if strings.Contains(value, unknown) && !strings.ContainsAny(value, "/"+something) && len(strings.Trim(value, marks+";")) <= 1 {
		return maybe
	}
	return yes
}

// constant tells what a word counts as in a condition, if it is not taken for a variable's name.
func constant(word string) (t truth, isConstant bool) {
	if !isKnown(word) {
		return min(isOn(word), maybe), true
	}
	if isOn(word) == no {
		return no, true
	}
	if c := word[0]; c >= '+' && c <= '9' {
		number, err := strconv.ParseFloat(word, 64)
		return truthOf(err == nil && number != 0), err == nil
	}
	isTrue := slices.ContainsFunc([]string{"ON", "YES", "TRUE", "Y"}, func(s string) bool { return strings.EqualFold(s, word) })
	return truthOf(isTrue), isTrue
}

// either returns what can be said of a value that is one of two. Lists keep the items that both begin with.
func either(a, b string) string {
	if a == b {
		return a
	}
	first, second := items(a), items(b)
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] && first[shared] != unknown {
		shared++
	}
	switch on := isOn(a); {
	case shared > 0:
		return strings.Join(append(first[:shared], unknown), ";")
	case on == maybe || on != isOn(b):
		return unknown
	case on == yes:
		return something
	}
	return nothing
}

// items splits a list at each semicolon that is neither escaped nor in square brackets. Empty items stay.
func items(list string) (all []string) {
	if list == "" || list == undefined {
		return nil
	}
	start, open := 0, 0
	for i := 0; i <= len(list); i++ {
		switch {
		case i == len(list) || list[i] == ';' && open == 0:
			all = append(all, strings.ReplaceAll(list[start:i], `\;`, ";"))
			start = i + 1
		case strings.HasPrefix(list[i:], `\;`):
			i++
		case list[i] == '[':
			open++
		case list[i] == ']':
			open--
		}
	}
	return all
}

// words are the arguments of a command, expanded.
type words []string

// at returns a word, or "" if there are too few. A negative index counts from the end.
func (w words) at(i int) string {
	if i < 0 {
		i += len(w)
	}
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

func (w words) from(i int) words { return w[min(i, len(w)):] }

func (w words) has(word string) bool { return slices.Contains(w, word) }

// after returns the word that follows a keyword, or "".
func (w words) after(keyword string) string {
	if i := slices.Index(w, keyword); i >= 0 {
		return w.at(i + 1)
	}
	return ""
}

func (w words) list() string { return strings.Join(w, ";") }

// sections returns the words that follow each of some keywords, and under "" those before the first.
func (w words) sections(isKeyword func(string) bool) map[string]words {
	sections, current := map[string]words{}, ""
	for _, word := range w {
		if isKeyword(word) {
			current = word
			if sections[current] == nil {
				sections[current] = words{}
			}
		} else {
			sections[current] = append(sections[current], word)
		}
	}
	return sections
}

// oneOf returns a test for the words of a text.
func oneOf(text string) func(string) bool { return setOf(strings.Fields(text)) }

func setOf(all []string) func(string) bool {
	set := make(map[string]bool, len(all))
	for _, word := range all {
		set[word] = true
	}
	return func(word string) bool { return set[word] }
}
