package cmake

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A term is a word of a condition, or what a part of it came to.
type term struct {
	text     string
	isQuoted bool
}

func termOf(t truth) term { return term{t.String(), true} }

func (t term) is(keyword string) bool { return !t.isQuoted && t.text == keyword }

// condition decides that of an if() or a while().
func (r *run) condition(c *command) truth {
	if r.tested = r.tested[:0]; c.name == "else" {
		return yes
	}
	r.at, r.isTesting = c, true
	defer func() { r.isTesting = false }()
	texts, quoted := r.arguments(c)
	var terms []term
	var open []int
	for i, text := range texts {
		switch t := (term{text, quoted[i]}); {
		case t.is("("):
			open = append(open, len(terms))
		case t.is(")") && len(open) > 0:
			start := open[len(open)-1]
			open, terms = open[:len(open)-1], append(terms[:start], termOf(r.reduce(terms[start:])))
		default:
			terms = append(terms, t)
		}
	}
	return r.reduce(terms)
}

var (
	isUnary  = oneOf("EXISTS IS_DIRECTORY IS_SYMLINK IS_ABSOLUTE IS_READABLE IS_WRITABLE IS_EXECUTABLE COMMAND POLICY TARGET TEST DEFINED")
	isBinary = oneOf(`MATCHES IN_LIST IS_NEWER_THAN PATH_EQUAL EQUAL LESS GREATER LESS_EQUAL GREATER_EQUAL STREQUAL STRLESS STRGREATER STRLESS_EQUAL
		STRGREATER_EQUAL VERSION_EQUAL VERSION_LESS VERSION_GREATER VERSION_LESS_EQUAL VERSION_GREATER_EQUAL`)
)

// reduce decides a condition without parentheses. AND does not bind tighter than OR in CMake.
func (r *run) reduce(terms []term) truth {
	if len(terms) == 0 {
		return no
	}
	var tested []term
	for i := 0; i < len(terms); i++ {
		switch t, hasNext := terms[i], i+1 < len(terms); {
		case hasNext && !t.isQuoted && isUnary(t.text):
			i++
			tested = append(tested, termOf(r.unary(t.text, terms[i].text)))
		case hasNext && len(tested) == 0 && t.is("MATCHES"): // what stood before it was empty
			i++
			tested = append(tested, termOf(no))
		case hasNext && len(tested) > 0 && !t.isQuoted && isBinary(t.text):
			i++
			tested[len(tested)-1] = termOf(r.binary(tested[len(tested)-1], t.text, terms[i]))
		default:
			tested = append(tested, t)
		}
	}
	var negated []term
	for i := 0; i < len(tested); i++ {
		if tested[i].is("NOT") && i+1 < len(tested) {
			i++
			negated = append(negated, termOf(-r.truth(tested[i])))
		} else {
			negated = append(negated, tested[i])
		}
	}
	// Each pass joins neighbours in pairs.
	for len(negated) > 1 {
		var joined []term
		for i := 0; i < len(negated); i++ {
			switch t, hasTwoMore := negated[i], i+2 < len(negated); {
			case hasTwoMore && negated[i+1].is("AND"):
				joined, i = append(joined, termOf(min(r.truth(t), r.truth(negated[i+2])))), i+2
			case hasTwoMore && negated[i+1].is("OR"):
				joined, i = append(joined, termOf(max(r.truth(t), r.truth(negated[i+2])))), i+2
			default:
				joined = append(joined, t)
			}
		}
		if len(joined) == len(negated) || !r.spend(len(joined)) {
			return maybe
		}
		negated = joined
	}
	return r.truth(negated[0])
}

func (r *run) truth(t term) truth {
	if result, isConstant := constant(t.text); isConstant || t.isQuoted {
		return result
	}
	return isOn(r.variable(t.text))
}

func (r *run) operand(t term) string {
	if !t.isQuoted && isKnown(t.text) {
		if value := r.variable(t.text); value != undefined {
			return value
		}
	}
	return t.text
}

func (r *run) unary(test, word string) truth {
	switch {
	case test == "EXISTS" && word == something, test == "POLICY":
		return yes
	case !isKnown(word):
		return maybe
	}
	switch test {
	case "DEFINED":
		value := r.variable(word)
		if name, found := strings.CutPrefix(word, "CACHE{"); found {
			value = r.cache.get(strings.TrimSuffix(name, "}"))
		}
		if value == unknown || value == nothing || strings.HasPrefix(word, "ENV{") {
			return maybe
		}
		return truthOf(value != undefined)
	case "TARGET":
		return r.isTarget(word)
	case "COMMAND":
		if name := strings.ToLower(word); r.routines[name] != nil || builtins[name] != nil || isIdle(name) {
			return yes
		}
	case "IS_ABSOLUTE":
		return truthOf(path.IsAbs(word))
	case "EXISTS", "IS_DIRECTORY":
		if file, isOwn := inSource(word); isOwn {
			return truthOf(r.hasFolder(file) || test == "EXISTS" && r.hasFile(file))
		}
		if isOn(word) == no {
			return no
		}
	}
	return maybe
}

func (r *run) binary(left term, test string, right term) truth {
	a := r.operand(left)
	switch test {
	case "MATCHES":
		return r.matches(a, right.text)
	case "IN_LIST":
		return contains(r.itemsOf(right.text), a)
	case "IS_NEWER_THAN", "PATH_EQUAL":
		return maybe
	}
	b, order := r.operand(right), 0
	switch oldest, isOpen := strings.CutSuffix(a, orLater); {
	case isOpen && isKnown(oldest+b) && compareVersions(oldest, b) > 0:
		order = 1
	case test == "STREQUAL" && !isKnown(a+b) && (isOn(a)*isOn(b) == no && (isKnown(a) || isKnown(b)) && a != nothing && b != nothing):
		return no
	case !isKnown(a) || !isKnown(b):
		return maybe
	case strings.HasPrefix(test, "STR"):
		order = strings.Compare(a, b)
	case strings.HasPrefix(test, "VERSION_"):
		order = compareVersions(a, b)
	default:
		x, errX := strconv.ParseFloat(leadingNumber().FindString(a), 64)
		y, errY := strconv.ParseFloat(leadingNumber().FindString(b), 64)
		if errX != nil || errY != nil {
			return no
		}
		order = cmp.Compare(x, y)
	}
	return truthOf(strings.Contains(test, [...]string{"LESS", "EQUAL", "GREATER"}[order+1]))
}

var leadingNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?\d+(\.\d+)?`) })

func contains(list []string, item string) truth {
	switch {
	case isKnown(item) && slices.Contains(list, item):
		return yes
	case len(list) == 0 || isKnown(item) && areKnown(list):
		return no
	}
	return maybe
}

// compareVersions orders as CMake does: by numbers, up to the first thing that is none.
func compareVersions(a, b string) int {
	next := func(s string) (number int, rest string) {
		rest = strings.TrimLeft(s, "0123456789")
		number, _ = strconv.Atoi(s[:len(s)-len(rest)]) // none is 0
		if after, found := strings.CutPrefix(rest, "."); found {
			return number, after
		}
		return number, ""
	}
	for a != "" || b != "" {
		var x, y int
		x, a = next(a)
		if y, b = next(b); x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

// regexp compiles an expression of CMake for a text. It returns nil if the result cannot be told.
func (r *run) regexp(pattern, text string) *regexp.Regexp {
	if !isKnown(pattern) || !isKnown(text) || !r.spend(1+len(pattern)*len(text)/bytesPerStep) {
		return nil
	}
	compiled, isCompiled := r.patterns[pattern]
	if !isCompiled && r.spend(10+len(pattern)) {
		compiled, _ = regexp.Compile("(?s)" + inGoSyntax(pattern)) // one that Go refuses decides nothing
		r.patterns[pattern] = compiled
	}
	return compiled
}

// inGoSyntax knows that CMake has no counted repetition, no classes such as \d, and no escapes in brackets.
func inGoSyntax(pattern string) string {
	var out strings.Builder
	for i, set := 0, -1; i < len(pattern); i++ {
		switch c := pattern[i : i+1]; {
		case set >= 0 && c == "]" && i > set+1 && pattern[set:i] != "[^":
			set = -1
			out.WriteString(c)
		case set >= 0 && (c == `\` || c == "["), c == "{":
			out.WriteString(`\` + c)
		case set < 0 && c == `\` && i+1 < len(pattern):
			i++
			out.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		case set < 0 && c == "[":
			set = i
			fallthrough
		default:
			out.WriteString(c)
		}
	}
	return out.String()
}

// matches searches a text, and sets the variables for the groups.
func (r *run) matches(text, pattern string) truth {
	compiled := r.regexp(pattern, text)
	if compiled == nil {
		for i := range min(strings.Count(pattern, "(")+1, 10) {
			r.set("CMAKE_MATCH_"+strconv.Itoa(i), unknown)
		}
		return maybe
	}
	groups := words(compiled.FindStringSubmatch(text))
	for i := range min(compiled.NumSubexp()+1, 10) {
		r.set("CMAKE_MATCH_"+strconv.Itoa(i), groups.at(i))
	}
	return truthOf(groups != nil)
}
