package merge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// identify gives the elements of a sequence their names and looks.
func (q *sequence) identify(at place, kind syntax.Kind) {
	position := 0
	for _, e := range q.elements {
		if e.isComment() {
			e.looks = [2]string{e.text, strings.Join(strings.Fields(e.text), "")}
			continue
		}
		core := e.node
		switch {
		case kind == syntax.Block && isAssignment(core):
			// So that = and += are alike.
			e.name, core = e.variable(), e.value()
			if !e.kid(0).is(syntax.Name) {
				e.name = e.kid(0).code()
			}
		case kind == syntax.Block && (e.Kind == syntax.If || e.Kind == syntax.For):
			e.name = e.kid(0).shape()
		case kind == syntax.Block:
		case kind == syntax.Dict:
			e.name = cmp.Or(e.key.label(), e.key.code())
		case kind == syntax.Tuple:
			e.name = strconv.Itoa(position)
		case at.holdsSums():
			e.name = e.summedFile()
		case at.holdsNamed():
			e.name = e.file.Resolve(e.label())
			if at.holdsParts() {
				e.name = e.merger.partName(e.name)
			}
			if at.holdsPatches() && strings.Contains(e.label(), "%(") {
				e.name = e.label()
			}
		}
		e.looks = [2]string{e.name + core.shape(), e.name + core.meaning()}
		if kind == syntax.List && at.holdsPatches() {
			e.looks = [2]string{core.shape(), e.file.Resolve(e.label()) + core.meaning()}
		}
		position++
	}
}

// PartKey is the same for all spellings of the name of an extension or a component, such as Foo_Bar and foo-bar.
func PartKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", "-"), ".", "-"))
}

// partName returns the one spelling by which a merge knows a part: the first that it meets.
func (m *merger) partName(name string) string {
	key := PartKey(name)
	m.parts[key] = cmp.Or(m.parts[key], name)
	return m.parts[key]
}

// pairs tells for each element of a sequence which of another it is.
type pairs map[*element]*element

// maxComparisons bounds the search for similar elements, which compares each with each.
const maxComparisons = 100_000

// match pairs the elements that are alike, and then those that the likeness function takes for edits of each other.
func match(from, to []*element, likeness func(a, b *element, alike float64) bool) pairs {
	paired, taken := pairs{}, map[*element]bool{}
	drop := func() {
		from = slices.DeleteFunc(slices.Clone(from), func(e *element) bool { return paired[e] != nil })
		to = slices.DeleteFunc(slices.Clone(to), func(e *element) bool { return taken[e] })
	}
	// Equal elements, such as empty comments, pair up in order.
	for i, j := range textdiff.Match(looksOf(from), looksOf(to)) {
		if j >= 0 {
			paired[from[i]], taken[to[j]] = to[j], true
		}
	}
	for look := range 2 {
		drop()
		waiting := map[string][]*element{}
		for _, e := range to {
			waiting[e.looks[look]] = append(waiting[e.looks[look]], e)
		}
		for _, e := range from {
			if equal := waiting[e.looks[look]]; len(equal) > 0 && strings.Trim(e.text, "# ") != "" {
				paired[e], taken[equal[0]], waiting[e.looks[look]] = equal[0], true, equal[1:]
			}
		}
	}
	drop()
	type candidate struct {
		a, b  *element
		alike float64
	}
	var candidates []candidate
	namesakes, terms := map[string][]*element{}, map[*element]map[string]bool{}
	for _, e := range slices.Concat(from, to) {
		terms[e] = termsOf(e.text)
	}
	for _, e := range to {
		if !e.isComment() {
			namesakes[e.name] = append(namesakes[e.name], e)
		}
	}
	budget := maxComparisons + len(from)
	for _, a := range from {
		for _, b := range namesakes[a.name] {
			if budget--; budget < 0 || a.isComment() {
				break
			}
			if alike := similarity(terms[a], terms[b]); likeness(a, b, alike) {
				candidates = append(candidates, candidate{a, b, alike})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.alike, x.alike) })
	for _, c := range candidates {
		if paired[c.a] == nil && !taken[c.b] {
			paired[c.a], taken[c.b] = c.b, true
		}
	}
	return paired
}

func looksOf(elements []*element) []string {
	looks := make([]string, len(elements))
	for i, e := range elements {
		looks[i] = e.looks[0]
	}
	return looks
}

// isNamesake reports whether two elements of one name are the same thing. A parameter can have many statements with +=.
func isNamesake(a, b *element) bool {
	return a.name != "" && !a.is(syntax.AugAssign) && !b.is(syntax.AugAssign)
}

// isEdit reports whether one element is what became of another.
func (p place) isEdit(a, b *element, alike float64) bool {
	switch {
	case isNamesake(a, b):
		return true
	case a.name != "":
		return alike >= 0.5
	case p.last() == "source_urls" || p.last() == "sources":
		return true
	case p.last() == "crates":
		return a.label() == b.label()
	}
	return alike >= 0.6
}

func termsOf(code string) map[string]bool {
	terms := map[string]bool{}
	for term := range strings.FieldsFuncSeq(code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		terms[term] = true
	}
	return terms
}

// similarity is the share of terms that two texts have in common, from 0 to 1.
func similarity(a, b map[string]bool) float64 {
	common := 0
	for term := range a {
		if b[term] {
			common++
		}
	}
	return 2 * float64(common) / float64(max(len(a)+len(b), 1))
}

func (p pairs) reversed() pairs {
	back := make(pairs, len(p))
	for a, b := range p {
		back[b] = a
	}
	return back
}

// moved returns the elements of to that have left the order which they had in from.
func (p pairs) moved(from, to []*element) map[*element]bool {
	numbers, after := map[*element]string{}, make([]string, len(to))
	for i, e := range to {
		after[i] = strconv.Itoa(i)
		numbers[e] = after[i]
	}
	before, moved := make([]string, len(from)), map[*element]bool{}
	for i, e := range from {
		before[i] = numbers[p[e]]
	}
	for i, j := range textdiff.Match(before, after) {
		if j < 0 && p[from[i]] != nil {
			moved[p[from[i]]] = true
		}
	}
	return moved
}
