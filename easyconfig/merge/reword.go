package merge

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// reword gives options a second try where the files put them together in different ways: it goes by their values, and edits
// the flags in the target's literals. It reports whether it has done so for a parameter, which the next round then leaves alone.
func (m *merger) reword(faults []fault) bool {
	failed := slices.Clone(m.conflicts)
	for _, f := range faults {
		failed = append(failed, f.Conflict)
	}
	for _, c := range failed {
		if name := c.Param; (place{name}).holdsOptions() && !m.left[name] {
			o, n, t := m.old.file.Param(name), m.new.file.Param(name), m.target.file.Param(name)
			if (place{name}).isRepeated(o, n, t) {
				continue
			}
			file, err := m.target.file.Apply(m.flagEdits(name, o, n)...)
			if err == nil && file != m.target.file && m.hasChange(o, n, t, file.Param(name)) && len(easyconfig.Changed(m.target.file, file)) == 1 {
				m.target, m.left[name] = m.sideOf(file), true
				return true
			}
		}
	}
	return false
}

func phraseOf(value easyconfig.Value) phrase {
	words := strings.Fields(value.Text())
	return phrase{words: words, gaps: slices.Repeat([]string{" "}, len(words)+1)}
}

// literalsOf returns the plain strings that the target puts a parameter together from, and their words in one row.
func (m *merger) literalsOf(name string) (literals []node, all phrase) {
	for _, statement := range m.target.statements()[name] {
		syntax.Walk([]*syntax.Node{statement.Node}, func(n *syntax.Node) bool {
			if p, ok := (node{m.target, n}).phrase(); ok && len(p.words) > 0 {
				literals, all.words = append(literals, node{m.target, n}), append(all.words, p.words...)
			}
			return n.Kind != syntax.FString && n.Kind != syntax.If && n.Kind != syntax.For
		})
	}
	return literals, all
}

// flagEdits returns the edits of the target's literals, or none unless the change is one of flags, the same on every CPU family.
func (m *merger) flagEdits(name string, o, n easyconfig.Value) []text.Edit {
	was, now := phraseOf(o), phraseOf(n)
	literals, has := m.literalsOf(name)
	all := slices.Concat(was.words, now.words, has.words)
	branches := slices.ContainsFunc(slices.Concat(m.old.statements()[name], m.new.statements()[name]), func(s node) bool { return s.is(syntax.If) })
	if n.Kind() != easyconfig.String || len(all) > maxItems || slices.ContainsFunc(all, endsCommand) || branches || reorders(was, now) {
		return nil
	}
	var hunks []hunk
	kept := textdiff.Match(was.words, has.words)
	for _, h := range hunksOf(was, now) {
		more, ok := h.asFlags(was, now, has, kept)
		// A word that the new file computes would be wrong as a literal.
		computed := slices.ContainsFunc(h.words, func(word string) bool { return !strings.Contains(m.new.src, word) })
		if !ok || computed || h.isQuoted(was, has) || slices.ContainsFunc(slices.Concat(was.words[h.start:h.end], h.words), isNoFlag) {
			return nil
		}
		hunks = append(hunks, more...)
	}
	slices.SortStableFunc(hunks, func(a, b hunk) int { return a.start - b.start })
	var edits []text.Edit
	first := 0
	for _, literal := range literals {
		p, _ := literal.phrase()
		var own []hunk
		for ; len(hunks) > 0 && hunks[0].end <= first+len(p.words); hunks = hunks[1:] {
			h := hunks[0]
			own = append(own, hunk{h.start - first, h.end - first, h.words, h.gaps})
		}
		first += len(p.words)
		if edited, ok := p.edited(own, `"""`); ok && len(own) > 0 {
			edits = append(edits, text.Edit{Span: literal.Span, New: edited.code(own, `"""`)})
		}
	}
	return edits
}
