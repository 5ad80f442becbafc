package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	directiveMark     = "ebsmith:"
	unusedSuppression = "unused-suppression"
)

// UnusedSuppression declares the one rule that the engine checks itself.
func UnusedSuppression() Rule {
	return Rule{
		ID: unusedSuppression, Severity: Warning, Scope: ScopeTree, Site: true, Needs: NeedsLayout,
		Finds: "An `# ebsmith: ignore[RULE]` comment that silences nothing. That includes one that is malformed or " +
			"names an unknown rule, but not one for a rule that did not run.",
		Why:  "It would hide the next real fault in that place.",
		Bad:  Example{Text: "local_vendor = 'acme'  # ebsmith: ignore[line-length]\n"},
		Good: Example{Text: "local_vendor = 'acme'  # ebsmith: ignore[unused-local] read by our scripts\n"},
	}
}

// A suppression is one rule named in a comment.
type suppression struct {
	rule   string
	named  text.Span
	covers text.Span // findings that start here, both ends included
	used   bool
}

// suppress drops the findings that comments silence, and reports the comments that silence none.
func (p *Pass) suppress() {
	if !text.Contains(p.Source, directiveMark) {
		return
	}
	all := p.suppressions()
	slices.SortStableFunc(all, func(a, b suppression) int { return cmp.Compare(a.covers.Start, b.covers.Start) })
	slices.SortStableFunc(p.findings, func(a, b *Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })

	// One sweep through both lists; open has the suppressions begun so far, by rule, the innermost last.
	open, next := map[string][]*suppression{}, 0
	p.findings = slices.DeleteFunc(p.findings, func(f *Finding) bool {
		for ; next < len(all) && all[next].covers.Start <= f.Span.Start; next++ {
			open[all[next].rule] = append(open[all[next].rule], &all[next])
		}
		stack := open[f.Rule]
		for len(stack) > 0 && stack[len(stack)-1].covers.End < f.Span.Start {
			stack = stack[:len(stack)-1]
		}
		open[f.Rule] = stack
		if len(stack) == 0 {
			return false
		}
		stack[len(stack)-1].used = true
		return true
	})
	for _, s := range all {
		if !s.used && p.wasChecked(s.rule) {
			p.reportUnused(s.named, "nothing here breaks %s; remove the suppression", s.rule)
		}
	}
}

// wasChecked reports whether the lack of a finding shows that the rule holds.
func (p *Pass) wasChecked(id string) bool {
	i, have := p.Options.Catalogue.position(id), p.atHand()
	r := &p.Options.Catalogue.rules[i]
	isTooBroken := have == NeedsEvaluation && r.Needs == have
	isPartial := slices.Contains(p.partial, r.checkedWith)
	return p.rules[i] == on && have.meets(r.Needs) && !isTooBroken && !isPartial && id != unusedSuppression && (p.Proposed || !r.StricterInPR)
}

func (p *Pass) reportUnused(span text.Span, format string, args ...any) {
	if _, known := p.Options.Catalogue.index[unusedSuppression]; known {
		p.ReportAs(unusedSuppression, span, format, args...)
	}
}

func (p *Pass) suppressions() []suppression {
	var all []suppression
	var reach []text.Span
	for i, token := range p.module().Tokens {
		if token.Kind != syntax.TokComment {
			continue
		}
		directive, found := directiveIn(p.Source, token.Span())
		if !found {
			continue
		}
		if reach == nil {
			reach = commentReach(p.module().Tokens, p.Source)
		}
		all = append(all, p.parseDirective(directive, reach[i])...)
	}
	return all
}

// directiveIn returns what follows "# ebsmith:" in a comment. Prose such as "# ebsmith: 1.0" is none.
func directiveIn(src string, comment text.Span) (text.Span, bool) {
	before, after, found := strings.Cut(comment.Of(src), directiveMark)
	after = strings.TrimLeft(after, " \t")
	found = found && strings.HasSuffix(strings.TrimRight(before, " \t"), "#") && strings.HasPrefix(after, "ignore")
	return text.Span{Start: comment.End - len(after), End: comment.End}, found
}

// parseDirective reads "ignore[a, b]" or "ignore-file[a, b]"; a reason may follow.
func (p *Pass) parseDirective(directive, covers text.Span) []suppression {
	verb, rest, _ := strings.Cut(directive.Of(p.Source), "[")
	list, _, closed := strings.Cut(rest, "]")
	if !closed || verb != "ignore" && verb != "ignore-file" {
		p.reportUnused(directive, "this silences nothing; write ignore[RULE] or ignore-file[RULE]")
		return nil
	}
	if verb == "ignore-file" {
		covers = text.Span{End: len(p.Source)}
	}
	var parsed []suppression
	at := directive.Start + len(verb) + 1
	for field := range strings.SplitSeq(list, ",") {
		id := strings.TrimSpace(field)
		start := at + strings.Index(field, id)
		named := text.Span{Start: start, End: start + len(id)}
		at += len(field) + 1
		if _, err := p.Options.Catalogue.Lookup(id); err != nil {
			p.reportUnused(named, "%v", err)
			continue
		}
		parsed = append(parsed, suppression{rule: id, named: named, covers: covers})
	}
	return parsed
}

// commentReach gives, at the index of each comment token, the bytes that a suppression there covers.
// After code that is its line, with every line of a string that ends there. Alone in its line it is the
// next line of code, up to where the brackets opened in that line close.
func commentReach(tokens []syntax.Token, src string) []text.Span {
	type waiter struct{ comment, depth int }
	var waiting []waiter // comments alone in their line; inner ones last
	reach := make([]text.Span, len(tokens))
	lineStart, depth, hasCode := 0, 0, false
	for i, token := range tokens {
		switch token.Kind {
		case syntax.TokComment:
			reach[i] = text.Span{Start: lineStart, End: int(token.End)}
			if !hasCode {
				reach[i].End = len(src)
				waiting = append(waiting, waiter{i, depth})
			}
		case syntax.TokNewline, syntax.TokNL:
			for n := len(waiting); hasCode && n > 0 && waiting[n-1].depth >= depth; n-- {
				reach[waiting[n-1].comment].End = int(token.Start)
				waiting = waiting[:n-1]
			}
			lineStart, hasCode = int(token.End), false
		case syntax.TokOp:
			depth += bracketStep(src[token.Start])
			hasCode = true
		default:
			hasCode = true
		}
	}
	return reach
}

func bracketStep(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}
