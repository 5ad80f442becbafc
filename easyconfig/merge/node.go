package merge

import (
	"cmp"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// merge returns the code of t with the change from o to n made in it. If o does not exist, both n and t are new.
// If n does not exist, the result is what remains of t, or "".
func (m *merger) merge(at place, o, n, t node) string {
	switch {
	case o.code() == n.code() || n.code() == t.code():
		return t.code()
	case o.code() == t.code() && (len(at) > 0 || len(m.left)+len(m.lent) == 0):
		return carried(n, t)
	case !n.exists() && same(o, t):
		return ""
	}
	if code, ok := m.mergeParts(at, o, n, t); ok {
		return code
	}
	if at.holdsOptions() && t.is(syntax.List) && !o.is(syntax.List) && !n.is(syntax.List) && len(t.Kids) > 0 {
		return m.mergeRounds(at, o, n, t)
	}
	switch {
	case same(n, t):
		if o.exists() && o.shape() == t.shape() && o.shape() != n.shape() {
			return carried(n, t)
		}
		return t.code()
	case same(o, t):
		return carried(n, t)
	case same(o, n):
		return t.code()
	}
	if code, ok := m.mergeWords(at, o, n, t); ok {
		return code
	}
	if o.exists() && n.exists() {
		if code, ok := m.mergeWithin(at, o, n, t); ok {
			return code
		}
	}
	m.conflict(at, o.code(), n.code(), t.code())
	return t.code()
}

// mergeRounds makes the change of a string of options in each item of a list, as EasyBuild builds once with each.
func (m *merger) mergeRounds(at place, o, n, t node) string {
	var out strings.Builder
	done, count := t.Span.Start, len(m.conflicts)
	for i, kid := range t.Kids {
		out.WriteString(t.src[done:kid.Span.Start] + cmp.Or(m.merge(at, o, n, t.kid(i)), "''"))
		if done = kid.Span.End; len(m.conflicts) > count {
			return t.code()
		}
	}
	return out.String() + t.src[done:t.Span.End]
}

// carried returns the code of n for the place of t.
func carried(n, t node) string {
	if !n.exists() {
		return ""
	}
	return shifted(n.code(), n.indent(), t.indent())
}

// shifted moves the lines after the first from one indentation to another, unless they may be part of a string.
func shifted(code, from, to string) string {
	if from == to || strings.Contains(code, `"""`) || strings.Contains(code, "'''") {
		return code
	}
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		if rest, ok := strings.CutPrefix(line, from); ok && i > 0 && line != "" {
			lines[i] = to + rest
		}
	}
	return strings.Join(lines, "\n")
}

// mergeParts merges nodes that are made alike, part by part.
func (m *merger) mergeParts(at place, o, n, t node) (string, bool) {
	whole := o.exists() && n.exists()
	for _, other := range []node{o, n} {
		if other.exists() && other.Kind != t.Kind && (!isAssignment(other) || !isAssignment(t)) {
			return "", false
		}
	}
	switch t.Kind {
	case syntax.List, syntax.Dict, syntax.Set:
		// Half of these would be no value that anybody wrote.
		if !whole && (at.last() == "sources" || at.last() == "toolchain" || at.last() == "sanity_check_paths" && !n.exists()) {
			return "", false
		}
		return m.mergeSequence(at, o, n, t)
	case syntax.Tuple, syntax.Block:
		if !whole || at.last() == "osdependencies" {
			return "", false
		}
		return m.mergeSequence(at, o, n, t)
	case syntax.Assign, syntax.AugAssign:
		return m.mergeAssignment(at, o, n, t)
	case syntax.String, syntax.FString, syntax.Name, syntax.Number:
		return "", false
	case syntax.If:
		// A branch goes if nothing is left in it.
		if !n.exists() && len(o.Kids) == 2 && len(t.Kids) == 2 && same(o.kid(0), t.kid(0)) {
			rest, ok := m.mergeSequence(at, o.kid(1), n, t.kid(1))
			if rest != "" {
				rest = t.src[t.Span.Start:t.kid(1).extent().Start] + rest
			}
			return rest, ok
		}
	}
	if !whole || o.Text != t.Text || n.Text != t.Text || len(t.Kids) == 0 {
		return "", false
	}
	count := min(len(o.Kids), len(n.Kids), len(t.Kids))
	if t.Kind != syntax.If && count != max(len(o.Kids), len(n.Kids), len(t.Kids)) {
		return "", false
	}
	return m.mergeKids(at, o, n, t, count)
}

// mergeKids merges the first kids of three nodes, and the text around them.
func (m *merger) mergeKids(at place, o, n, t node, count int) (string, bool) {
	var around [3][]string
	for i, parent := range [...]node{o, n, t} {
		done := parent.Span.Start
		for k := range count {
			kid := parent.kid(k)
			if !kid.exists() || kid.extent().Start < done {
				return "", false
			}
			around[i] = append(around[i], parent.src[done:kid.extent().Start])
			done = kid.extent().End
		}
		around[i] = append(around[i], parent.src[done:parent.Span.End])
	}
	var out strings.Builder
	for k := range count {
		out.WriteString(pick(around[0][k], around[1][k], around[2][k]))
		out.WriteString(m.merge(at, o.kid(k), n.kid(k), t.kid(k)))
	}
	// A comment at the end of a branch is no part of the branches that follow.
	var trails, rests [3]string
	for i := range around {
		rest := around[i][count]
		end := 0
		if t.Kind == syntax.If {
			end = max(strings.IndexByte(rest, '\n'), 0)
		}
		trails[i], rests[i] = rest[:end], rest[end:]
	}
	was, now, has := rests[0], rests[1], rests[2]
	if t.Kind == syntax.If && was != now && has != was && has != now {
		m.conflict(at, was, now, has)
	}
	rest := pick(was, now, has)
	if strings.HasPrefix(rest, "\n") {
		rest = pick(trails[0], trails[1], trails[2]) + rest
	}
	return out.String() + rest, true
}

func isAssignment(n node) bool { return n.is(syntax.Assign) || n.is(syntax.AugAssign) }

// value returns the right side of an assignment.
func (n node) value() node {
	if !n.exists() {
		return n
	}
	return node{n.side, n.Last()}
}

// head returns an assignment without its right side.
func (n node) head() string { return n.src[n.Span.Start:n.Last().Span.Start] }

func (m *merger) mergeAssignment(at place, o, n, t node) (string, bool) {
	head := t.head()
	if o.exists() && n.exists() {
		head = pick(o.head(), n.head(), head)
	}
	value := m.merge(at, o.value(), n.value(), t.value())
	if value == "" {
		return "", true
	}
	return head + value, true
}

// mergeWithin serves where one file has put more around a value, as in [...] + local_more or '...' % local_name.
func (m *merger) mergeWithin(at place, o, n, t node) (string, bool) {
	around := func(outer, inner node, code string) string {
		return outer.src[outer.Span.Start:inner.Span.Start] + code + outer.src[inner.Span.End:outer.Span.End]
	}
	if inner, ok := t.within(o); ok && (n.Kind != t.Kind || n.Kind == o.Kind) {
		return around(t, inner, m.merge(at, o, n, inner)), true
	}
	if inner, ok := n.within(o); ok {
		if own, ok := t.within(o); ok {
			// The target has as much around it already.
			return around(t, own, m.merge(at, o, inner, own)), around(t, own, "") == around(n, inner, "")
		}
		return around(n, inner, m.merge(at, o, inner, t)), true
	}
	if inner, ok := o.within(n); ok {
		own, ok := t.within(n)
		if !ok {
			return m.merge(at, inner, n, t), true
		}
		return m.merge(at, inner, n, own), around(t, own, "") == around(o, inner, "")
	}
	return "", false
}

// within finds the operand that corresponds to another file's value.
func (n node) within(like node) (node, bool) {
	if n.Kind == like.Kind && n.Text == like.Text && n.Kind != syntax.Binary || n.Kind != syntax.Paren && n.Kind != syntax.Binary {
		return node{}, false
	}
	var best node
	score := -1.0
	for i := range n.Kids {
		kid := n.kid(i)
		if kid.Kind != like.Kind {
			var ok bool
			if kid, ok = kid.within(like); !ok {
				continue
			}
		}
		if alike := similarity(termsOf(kid.code()), termsOf(like.code())); alike > score {
			best, score = kid, alike
		}
	}
	return best, best.exists()
}

// inner returns the span between the brackets of a display, and false for a tuple without any.
func (n node) inner() (text.Span, bool) {
	if n.Kind == syntax.Block {
		return n.extent(), true
	}
	return text.Span{Start: n.Span.Start + 1, End: n.Span.End - 1}, len(n.Kids) == 0 || n.Kids[0].Span.Start > n.Span.Start
}
