package lint

import (
	"iter"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// tokenAround returns the token in which a span starts.
func (p *pass) tokenAround(span text.Span) syntax.Token {
	return p.module.Tokens[max(p.module.TokenAt(span.Start+1)-1, 0)]
}

// inStringLiterals yields the offset of each occurrence of part in a string literal.
func (p *pass) inStringLiterals(part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for found := range occurrences(p.src, part) {
			if p.tokenAround(found).Kind == syntax.TokString && !yield(found.Start) {
				return
			}
		}
	}
}

// assignedAt returns the name that the innermost statement around an offset assigns to, or "".
func (p *pass) assignedAt(offset int) string {
	for _, node := range slices.Backward(p.module.Path(text.Span{Start: offset, End: offset + 1})) {
		if name := assignedName(node); name != "" {
			return name
		}
	}
	return ""
}

// assignedName returns x for the statements x = ... and x += ..., and "" for all other nodes.
func assignedName(node *syntax.Node) string {
	if (node.Kind == syntax.Assign || node.Kind == syntax.AugAssign) && len(node.Kids) == 2 && node.Kids[0].Kind == syntax.Name {
		return node.Kids[0].Text
	}
	return ""
}

// explained reports whether a comment ends the line of a value or stands right above it. Advice that has
// good exceptions takes that for the author's reason.
func (p *pass) explained(v easyconfig.Value) bool {
	tokens, site := p.module.Tokens, v.Site()
	after := p.module.TokenAt(site.End)
	if after < len(tokens) && tokens[after].Text(p.src) == "," {
		after++
	}
	if after < len(tokens) && tokens[after].Kind == syntax.TokComment {
		return true
	}
	above := p.module.TokenAt(site.Start) - 2 // past the line end
	return above >= 0 && tokens[above].Kind == syntax.TokComment && startsItsLine(tokens, above)
}

func startsItsLine(tokens []syntax.Token, i int) bool {
	return i == 0 || tokens[i-1].Kind == syntax.TokNL || tokens[i-1].Kind == syntax.TokNewline
}

// mentions returns every place that has a name, be it assigned or read there.
func (p *pass) mentions(name string) (spans []text.Span, isRead bool) {
	targets := 0
	syntax.Walk(p.module.Body, func(n *syntax.Node) bool {
		if n.Kind == syntax.Name && n.Text == name {
			spans = append(spans, n.Span)
		} else if assignedName(n) == name {
			targets++
		}
		return true
	})
	return spans, len(spans) > targets
}

// readsHost reports whether the file asks for something that differs from one machine or user to the next, besides the CPU.
func (p *pass) readsHost() bool {
	return slices.ContainsFunc(p.module.Tokens, func(t syntax.Token) bool {
		return t.Kind == syntax.TokName && listed("environ getenv expandvars expanduser HOME USER OS_NAME OS_TYPE OS_VERSION SYS_PYTHON_VERSION", t.Text(p.src))
	})
}
