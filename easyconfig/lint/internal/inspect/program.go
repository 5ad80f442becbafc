package inspect

import (
	"iter"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// TokenAround returns the token in which a span starts.
func TokenAround(p *lint.Pass, span text.Span) syntax.Token {
	return Module(p).Tokens[max(Module(p).TokenAt(span.Start+1)-1, 0)]
}

// InStringLiterals yields the offset of each occurrence of part in a string literal.
func InStringLiterals(p *lint.Pass, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for found := range Occurrences(p.Source, part) {
			if TokenAround(p, found).Kind == syntax.TokString && !yield(found.Start) {
				return
			}
		}
	}
}

// AssignedAt returns the name that the innermost statement around an offset assigns to, or "".
func AssignedAt(p *lint.Pass, offset int) string {
	for _, node := range slices.Backward(Module(p).Path(text.Span{Start: offset, End: offset + 1})) {
		if name := AssignedName(node); name != "" {
			return name
		}
	}
	return ""
}

// AssignedName returns x for the statements x = ... and x += ..., and "" for all other nodes.
func AssignedName(node *syntax.Node) string {
	if (node.Kind == syntax.Assign || node.Kind == syntax.AugAssign) && len(node.Kids) == 2 && node.Kids[0].Kind == syntax.Name {
		return node.Kids[0].Text
	}
	return ""
}

// Explained reports whether a comment ends the line of a value or stands right above it. Advice that has
// good exceptions takes that for the author's reason.
func Explained(p *lint.Pass, v easyconfig.Value) bool {
	tokens, site := Module(p).Tokens, v.Site()
	after := Module(p).TokenAt(site.End)
	if after < len(tokens) && tokens[after].Text(p.Source) == "," {
		after++
	}
	if after < len(tokens) && tokens[after].Kind == syntax.TokComment {
		return true
	}
	above := Module(p).TokenAt(site.Start) - 2 // past the line end
	return above >= 0 && tokens[above].Kind == syntax.TokComment && StartsItsLine(tokens, above)
}

// StartsItsLine reports whether no other token comes before token i in its line.
func StartsItsLine(tokens []syntax.Token, i int) bool {
	return i == 0 || tokens[i-1].Kind == syntax.TokNL || tokens[i-1].Kind == syntax.TokNewline
}

// Mentions returns every place that has a name, be it assigned or read there.
func Mentions(p *lint.Pass, name string) (spans []text.Span, isRead bool) {
	targets := 0
	syntax.Walk(Module(p).Body, func(n *syntax.Node) bool {
		if n.Kind == syntax.Name && n.Text == name {
			spans = append(spans, n.Span)
		} else if AssignedName(n) == name {
			targets++
		}
		return true
	})
	return spans, len(spans) > targets
}

// Module returns the tokens as far as they go, and the nodes if the file parses.
func Module(p *lint.Pass) *syntax.Module { return eval.ModuleOf(p.File) }
