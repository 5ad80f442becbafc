package merge

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// comments returns those within an element and after it.
func (e *element) comments() (found []string) {
	if e == nil || e.isComment() {
		return nil
	}
	for _, token := range e.module.Tokens[e.module.TokenAt(e.Span.Start):e.module.TokenAt(e.Span.End)] {
		if token.Kind == syntax.TokComment {
			found = append(found, e.src[token.Start:token.End])
		}
	}
	if trail := strings.TrimLeft(e.trail, " \t\f"); trail != "" {
		found = append(found, trail)
	}
	return found
}

// orphans returns, as lines of their own, the target's comments that would go with the code that the change takes from t.
// One that says no more than the old file's comments, or than the name of a sum's file, may go.
func (w *weave) orphans(o, t, merged *element) (lines []*element) {
	var stays string
	if merged != nil {
		stays = merged.text + merged.trail
	}
	if o == nil || t.isComment() || stays == t.text+t.trail {
		return nil
	}
	own, margin := t.comments(), t.margin
	if !t.ownLine {
		margin = t.indent() + indentStep
	}
	said := o.comments()
	for span, source := range t.summed {
		if own != nil && t.Span.Contains(span) {
			said = append(said, source.Name)
		}
	}
	known := termsOf(strings.Join(said, " "))
	for _, comment := range own {
		if !hasAll(known, termsOf(comment)) && !strings.Contains(stays, comment) && !strings.Contains(w.new.src, comment+"\n") {
			lines = append(lines, &element{text: comment, ownLine: true, margin: margin})
		}
	}
	return lines
}

func hasAll(known, terms map[string]bool) bool {
	for term := range terms {
		if !known[term] {
			return false
		}
	}
	return true
}

// isOwn reports whether the target has put work of its own into an item that the change removes.
func (w *weave) isOwn(o, t *element) bool {
	switch {
	case w.at.holdsParts():
		return hasOwnOptions(o.node, t.node) || w.isCopy && versionOf(o.node) != versionOf(t.node)
	case w.at.holdsDependencies():
		_, moves := w.new.file.Dependency(t.name)
		return w.isCopy && !moves && versionOf(o.node) != versionOf(t.node)
	}
	return false
}

func versionOf(item node) string {
	if item = (node{item.side, item.Unwrapped()}); !item.is(syntax.Tuple) || len(item.Kids) < 2 {
		return ""
	}
	return item.kid(1).meaning()
}

// hasOwnOptions reports whether the target builds an extension or a component in a way that the old file does not know.
// Where it comes from does not count, as that goes with its version.
func hasOwnOptions(o, t node) bool {
	optionsOf := func(part node) (options []string) {
		if part = (node{part.side, part.Unwrapped()}); !part.is(syntax.Tuple) || len(part.Kids) < 3 || !part.kid(2).is(syntax.Dict) {
			return nil
		}
		for i, dict := 0, part.kid(2); i < len(dict.Kids); i += 2 {
			if key := dict.kid(i).label(); strings.HasSuffix(key, "opts") || strings.HasSuffix(key, "cmds") || key == "patches" {
				options = append(options, key+dict.kid(i+1).meaning())
			}
		}
		return options
	}
	old := optionsOf(o)
	return slices.ContainsFunc(optionsOf(t), func(option string) bool { return !slices.Contains(old, option) })
}

// losesOwnValue reports whether the target's statements read a variable which the result lacks, and which had another value than in the old file.
func (m *merger) losesOwnValue(statements []node, result *easyconfig.File) (loses bool) {
	for _, statement := range statements {
		syntax.Walk([]*syntax.Node{statement.Node}, func(n *syntax.Node) bool {
			if n.Kind == syntax.Name && easyconfig.IsLocal(n.Text) && !result.Param(n.Text).Exists() {
				loses = loses || m.spell(m.old.file.Param(n.Text)) != m.spell(m.target.file.Param(n.Text))
			}
			return true
		})
	}
	return loses
}
