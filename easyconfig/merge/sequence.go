package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A weave merges three sequences of statements, items or entries.
type weave struct {
	*merger
	at      place
	kind    syntax.Kind
	o, n, t *sequence
	// was leads from the new elements to the old, and has from the old to the target's.
	was, has pairs
	// made leads from the target's elements and from the new ones to those of the result.
	made   pairs
	result *sequence
}

// file returns the merged text of the whole file.
func (m *merger) file() string {
	w := &weave{merger: m, kind: syntax.Block}
	for q, s := range map[**sequence]*side{&w.o: m.old, &w.n: m.new, &w.t: m.target} {
		var ok bool
		if *q, ok = s.sequenceOf(text.Span{End: len(s.src)}, syntax.Block, s.module.Body); !ok {
			m.conflicts = []Conflict{{Kind: Unfit, Param: wholeFile}}
			return m.target.src
		}
	}
	// What the target borrows is new to it.
	w.o.elements = slices.DeleteFunc(w.o.elements, func(e *element) bool {
		return !e.isComment() && slices.ContainsFunc(e.sets(), func(name string) bool { return m.lent[name] })
	})
	w.run()
	w.joinStatements()
	return strings.TrimPrefix(w.result.write(syntax.Block, ""), "\n")
}

func (m *merger) mergeSequence(at place, o, n, t node) (string, bool) {
	w := &weave{merger: m, at: at, kind: t.Kind}
	for q, from := range map[**sequence]node{&w.o: o, &w.n: n, &w.t: t} {
		if *q = (&sequence{}); !from.exists() {
			continue
		}
		region, ok := from.inner()
		if ok {
			*q, ok = from.sequenceOf(region, from.Kind, from.Kids)
		}
		if !ok {
			return "", false
		}
	}
	// The items of a tuple mean what they do by their position.
	if t.Kind == syntax.Tuple && len(o.Kids) != len(t.Kids) && len(n.Kids) != len(o.Kids) && len(n.Kids) != len(t.Kids) {
		return "", false
	}
	w.run()
	switch {
	case len(w.result.items()) == 0 && !n.exists():
		return "", true
	case t.Kind != syntax.Block:
		return w.result.layOut(t, w.t, w.n.closer.ownLine && w.adds()), true
	}
	for _, e := range w.result.elements {
		if e.added {
			e.move(true, t.indent())
		}
	}
	return w.result.write(syntax.Block, t.indent()), true
}

func (w *weave) adds() bool {
	return slices.ContainsFunc(w.result.elements, func(e *element) bool { return e.added })
}

func (w *weave) run() {
	for _, q := range []*sequence{w.o, w.n, w.t} {
		q.identify(w.at, w.kind)
	}
	became := match(w.o.elements, w.n.elements, w.at.isEdit)
	w.was = became.reversed()
	// What the target shares with the new file alone is no edit of something old.
	fresh := slices.DeleteFunc(slices.Clone(w.n.elements), func(e *element) bool {
		return w.was[e] != nil && (w.was[e].looks == e.looks || e.name != "")
	})
	exact := match(w.o.elements, w.t.elements, func(a, b *element, _ float64) bool { return isNamesake(a, b) })
	shared := match(fresh, unpaired(w.t.elements, exact), func(a, b *element, _ float64) bool { return isNamesake(a, b) })
	w.has = match(slices.DeleteFunc(slices.Clone(w.o.elements), func(e *element) bool {
		return exact[e] != nil || shared[became[e]] != nil || became[e] != nil && became[e].looks == e.looks
	}), unpaired(unpaired(w.t.elements, exact), shared), w.at.isEdit)
	for o, t := range exact {
		w.has[o] = t
	}

	w.made, w.result = pairs{}, &sequence{opener: w.t.opener, closer: w.t.closer}
	w.result.opener.trail = pick(w.o.opener.trail, w.n.opener.trail, w.t.opener.trail)
	from, twin := w.has.reversed(), shared.reversed()
	moved, asNew := became.moved(w.o.elements, w.n.elements), maps.Clone(twin)
	for t, o := range from {
		asNew[t] = became[o]
	}
	if len(moved) > 0 && len(asNew.moved(w.t.elements, w.n.elements)) == 0 {
		moved = nil // the target has the new order already
	}
	oldAbove, newAbove := w.o.predecessors(), w.n.predecessors()
	// gap stands for the elements that have just been taken out.
	var gap *element
	for _, t := range w.t.elements {
		o, n := from[t], twin[t]
		if o != nil {
			n = became[o]
		}
		e := w.mergeElement(o, n, t)
		if e != nil && n != nil && w.made[n] != nil {
			e = nil // the target has both the old form and the new
		}
		if e != nil && n != nil {
			w.made[n] = e
		}
		if kept := w.orphans(o, t, e); kept != nil {
			kept[0].blank, t.blank = t.blank, ""
			if w.result.elements = append(w.result.elements, kept...); e != nil {
				e.blank = ""
			}
		}
		if e == nil || moved[n] && !w.isLeft(n) {
			if gap == nil || len(t.blank) > len(gap.blank) {
				gap = t
			}
			continue
		}
		// Empty lines that the change has edited for the sake of a neighbour follow what becomes of that.
		if o != nil && n != nil && (gap != nil || became[oldAbove[o]] == newAbove[n] && (oldAbove[o] == nil) == (newAbove[n] == nil)) {
			e.blank = pick(o.blank, n.blank, t.blank)
		}
		if gap != nil && len(gap.blank) > len(t.blank) && e.ownLine && (n == nil || from[gap] == nil || n.blank != "") {
			e.blank = gap.blank
		}
		if gap != nil && len(w.result.elements) == 0 {
			e.blank = w.t.elements[0].blank
		}
		w.result.elements, gap = append(w.result.elements, e), nil
	}
	w.addNew()
	if w.kind == syntax.List && w.at.holdsSums() && w.order != nil {
		w.sortSums(w.result)
	}
}

func unpaired(elements []*element, paired pairs) []*element {
	taken := paired.reversed()
	return slices.DeleteFunc(slices.Clone(elements), func(e *element) bool { return taken[e] != nil })
}

// placeOf returns the place of an element's value.
func (w *weave) placeOf(e *element) place {
	switch {
	case w.kind == syntax.Block:
		if names := e.sets(); len(names) > 0 && names[0] != "" {
			return place{names[0]}
		}
	case w.kind == syntax.Dict || w.kind == syntax.List && w.at.holdsNamed():
		return w.at.with(e.name)
	}
	return w.at
}

// isLeft reports whether the change of an element stays behind.
func (w *weave) isLeft(e *element) bool {
	switch {
	case e == nil || e.isComment():
		return false
	case w.kind == syntax.Block:
		return slices.ContainsFunc(e.sets(), func(name string) bool { return w.left[name] })
	}
	return w.left[w.placeOf(e).key()]
}

// mergeElement returns what becomes of the target's element, or nil if it goes.
func (w *weave) mergeElement(o, n, t *element) *element {
	e := *t
	if o == nil && n == nil || w.isLeft(t) {
		return &e
	}
	if o == nil {
		o = &element{head: n.head}
	}
	if n == nil && !t.isComment() && w.kind == syntax.List && w.isOwn(o, t) {
		w.conflict(w.placeOf(t), o.code(), "", t.code())
		return &e
	}
	if n == nil && (t.isComment() || w.goesByName(t)) {
		return nil
	}
	if n == nil {
		n = &element{head: o.head, trail: o.trail}
	}
	e.head, e.trail = pick(o.head, n.head, t.head), pick(o.trail, n.trail, t.trail)
	// Where each side has put a comment of its own behind a line, both stay.
	if added := strings.TrimSpace(n.trail); o.exists() && o.trail == "" && !w.at.holdsSums() && !strings.Contains(e.trail, added) {
		e.trail += "  " + added
	}
	switch {
	case t.isComment():
		e.text = pick(o.text, n.text, t.text)
	case w.kind == syntax.List && w.at.holdsSums() && t.name != "":
		e.text = w.mergeSum(o.node, n.node, t.node)
	case w.kind == syntax.List && w.at.holdsDependencies() && !o.exists() && w.isElsewhere:
		// Each has the version of its own generation.
	default:
		e.text = w.merge(w.placeOf(t), o.node, n.node, t.node)
	}
	if e.text == "" {
		return nil
	}
	if t.is(syntax.If) && t.trail != o.trail {
		// The comment after a branch is that of its last line, which may be the last no more.
		last := t.text[strings.LastIndexByte(t.text, '\n')+1:]
		if at := strings.LastIndex(e.text, last+"\n"); at >= 0 && !strings.HasSuffix(e.text, last) {
			e.text, e.trail = e.text[:at]+last+t.trail+e.text[at+len(last):], n.trail
		}
	}
	return &e
}

// goesByName reports whether removing an element removes the target's too, whatever version or value that has.
// A local variable that is still read comes back in the next round.
func (w *weave) goesByName(t *element) bool {
	if w.kind == syntax.Block {
		return t.is(syntax.Assign) && easyconfig.IsLocal(t.name) && !slices.ContainsFunc(w.n.elements, func(n *element) bool { return n.name == t.name })
	}
	return w.kind == syntax.List && (w.at.holdsNamed() || w.at.holdsSums()) && t.name != ""
}

// newElement returns the result's form of an element that the target lacks, or nil if it is not to have it.
func (w *weave) newElement(n *element) *element {
	e, o := *n, w.was[n]
	e.added = true
	switch {
	case w.isLeft(n):
		return nil
	case o != nil:
		if !n.isComment() && !same(o.node, n.node) && !w.placeOf(n).holdsSums() && !w.onlyTakesAway(o, n) {
			return w.lacking(o, &e)
		}
		return nil
	case n.isComment():
	case w.kind == syntax.List && w.at.holdsSums():
		e.text = w.newSum(n.node, w.result)
	}
	return &e
}

// onlyTakesAway reports whether an edit just shortens a list or options, so that a target without them needs none of it.
func (w *weave) onlyTakesAway(o, n *element) bool {
	value := n.node
	if isAssignment(value) {
		value = value.value()
	}
	if !value.is(syntax.List) && !value.is(syntax.Dict) && !w.placeOf(n).holdsOptions() {
		return false
	}
	return hasAll(termsOf(o.text), termsOf(n.text)) && len(n.text) < len(o.text)
}

// lacking deals with the edit of an element that the target lacks. What is added to a list or to options can stand alone.
func (w *weave) lacking(o, e *element) *element {
	at, was, now := w.placeOf(e), o.node, e.node
	if isAssignment(was) && isAssignment(now) {
		was, now = was.value(), now.value()
		e.head = e.node.head()
	}
	if code, ok := w.additions(at, was, now); ok && len(at) > 0 && (w.kind == syntax.Block || w.kind == syntax.Dict) {
		if e.text, e.head = e.head+code, ""; code == "" {
			return nil
		}
		return e
	}
	w.conflict(at, was.code(), now.code(), "")
	return nil
}

// additions returns a list, a dict or options with only what the change adds to them, if that is all that it does.
func (m *merger) additions(at place, o, n node) (string, bool) {
	if o.Kind != n.Kind || at.last() == "sanity_check_paths" || at.last() == "sources" || at.holdsParts() {
		return "", false
	}
	if n.Kind != syntax.List && n.Kind != syntax.Dict && !at.holdsOptions() {
		return "", false
	}
	// Taking the old value out of the new one leaves them.
	count := len(m.conflicts)
	code := m.merge(at, o, node{}, n)
	ok := len(m.conflicts) == count
	if words := strings.Fields(strings.Trim(code, `'"`)); n.Kind != syntax.List && n.Kind != syntax.Dict && len(words) > 0 {
		ok = ok && isWhole(words) && !endsCommand(words[0])
	}
	m.conflicts = m.conflicts[:count]
	return code, ok
}

// addNew puts the elements that are new or have moved into the result, each run of them beside its neighbours.
func (w *weave) addNew() {
	placed := map[*element]bool{}
	for _, e := range w.result.elements {
		placed[e] = true
	}
	// A comment comes only with the code beneath it.
	wanted := true
	for _, n := range slices.Backward(w.n.elements) {
		if w.made[n] == nil && (wanted || !n.isComment()) {
			w.made[n] = w.newElement(n)
		}
		if !n.isComment() {
			wanted = w.made[n] != nil
		}
		wanted = wanted || n.blank != ""
	}
	before := map[*element][]*element{}
	positions := map[*element]int{}
	for i, e := range w.result.elements {
		positions[e] = i
	}
	var run []*element
	var previous *element
	flush := func(next, source *element) {
		if len(run) > 0 {
			anchor := w.anchor(run, previous, next, source, positions)
			before[anchor], run = append(before[anchor], run...), nil
		}
	}
	for _, n := range w.n.elements {
		switch e := w.made[n]; {
		case e == nil:
		case placed[e]:
			flush(e, n)
			previous = e
		default:
			e.blank = n.blank
			if !e.added {
				e.separator = n.separator
			}
			run = append(run, e)
		}
	}
	flush(nil, nil)
	var all []*element
	for _, e := range w.result.elements {
		all = append(append(all, before[e]...), e)
	}
	w.result.elements = slices.Concat(all, before[nil])
}

// anchor returns the element before which a run goes, or nil for the end. Previous and next are the run's neighbours, as far as
// the target has them, and source is next as the change writes it.
func (w *weave) anchor(run []*element, previous, next, source *element, positions map[*element]int) *element {
	elements := w.result.elements
	at := 0
	switch last := run[len(run)-1]; {
	case next == nil:
		return nil
	case source.blank == "" && last.isComment():
		at = positions[next]
	case previous == nil || source.blank == "" && run[0].blank != "":
		at = positions[next]
		for at > 0 && elements[at-1].isComment() && elements[at].blank == "" && (previous != nil || at > 1 || w.kind != syntax.Block) {
			at--
		}
	default:
		at = positions[previous] + 1
		// A paragraph of its own begins where the neighbour's ends.
		for w.kind == syntax.Block && run[0].blank != "" && at < len(elements) && elements[at].blank == "" && elements[at] != next {
			at++
		}
	}
	if w.kind == syntax.Block {
		at = max(at, w.earliest(run, next))
	}
	if at == len(elements) {
		return nil
	}
	if follower := elements[at]; follower == next && follower.ownLine || w.kind == syntax.Block && follower.blank == "" && (run[0].blank != "" || at == 0) {
		follower.blank = source.blank
	}
	return elements[at]
}

// earliest returns the first position at which statements find all that they read or add to.
func (w *weave) earliest(run []*element, next *element) int {
	needs := map[string]bool{}
	for _, e := range slices.Backward(run) {
		if e.isComment() {
			continue
		}
		read := e.Node
		if e.is(syntax.Assign) && e.kid(0).is(syntax.Name) {
			read = e.Last()
			delete(needs, e.kid(0).Text)
		}
		syntax.Walk([]*syntax.Node{read}, func(n *syntax.Node) bool {
			needs[n.Text] = needs[n.Text] || n.Kind == syntax.Name && strings.Contains(e.text, n.Text) // the merge may have taken it out
			return true
		})
	}
	at, passed := 0, false
	for i, e := range w.result.elements {
		passed = passed || e == next
		if e.isComment() {
			continue
		}
		for _, name := range e.sets() {
			if needs[name] && (!passed || e.is(syntax.Assign)) {
				at = i + 1
			}
		}
	}
	return at
}

// joinStatements mends the statements that put one parameter together, where some have come or gone.
func (w *weave) joinStatements() {
	last := map[string]*element{}
	for _, e := range w.result.items() {
		if earlier := last[e.name]; isAssignment(e.node) && e.kid(0).is(syntax.Name) {
			head, value, _ := strings.Cut(e.text, "=")
			switch adds := strings.HasSuffix(head, "+"); {
			case earlier == nil && adds:
				e.text = strings.TrimSuffix(head, "+") + "=" + value
			case earlier != nil && !adds && e.is(syntax.AugAssign) && e.Text == "+":
				e.text = head + "+=" + value
			}
			if earlier != nil && e.added != earlier.added && (place{e.name}).holdsOptions() && !w.gluesOptions(e.name) {
				separate(earlier, value)
			}
		}
		for _, name := range e.sets() {
			last[name] = e
		}
	}
}

// gluesOptions reports whether the new file lets a word run on from one statement into the next.
func (w *weave) gluesOptions(name string) bool {
	ended := true
	for _, e := range w.n.items() {
		if e.name == name && isAssignment(e.node) && e.value().is(syntax.String) {
			piece := e.value().Text
			if !ended && !strings.HasPrefix(piece, " ") {
				return true
			}
			ended = piece == "" || strings.HasSuffix(piece, " ")
		}
	}
	return false
}

// separate ends a statement's options with a blank, unless the next ones begin with one.
func separate(earlier *element, next string) {
	if !isAssignment(earlier.node) || !earlier.value().is(syntax.String) || earlier.value().Text == "" {
		return
	}
	_, value, _ := strings.Cut(earlier.text, "=") // as merged, so it may have other quotes than the node
	body := strings.TrimSuffix(earlier.text, syntax.QuoteOf(strings.TrimLeft(value, " rRuUf")))
	next = strings.TrimLeft(strings.TrimLeft(next, " (rf"), `'"`)
	if body != earlier.text && !strings.HasSuffix(body, " ") && !strings.HasPrefix(next, " ") {
		earlier.text = body + " " + earlier.text[len(body):]
	}
}
