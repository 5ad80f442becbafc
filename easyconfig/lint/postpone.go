package lint

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// postpone moves the rules that go by summaries to a pass without the file, so that no other file is evaluated for
// their sake before its own turn. It returns nil if there are none, or if a comment may silence their findings.
func (p *Pass) postpone() (rest *Pass) {
	if p.node == nil || p.atHand() < NeedsTree || text.Contains(p.Source, directiveMark) {
		return nil
	}
	for i, state := range p.rules {
		if state != on || !p.Options.Catalogue.rules[i].BySummaries {
			continue
		}
		if rest == nil {
			rest = new(Pass)
			*rest = *p
			rest.File, rest.batch, rest.rules = nil, nil, make(ruleSet, len(p.rules))
		}
		rest.rules[i], p.rules[i] = on, unselected
	}
	return rest
}

// Evaluated returns File for a rule that goes by summaries, whose pass may lack it until then.
func (p *Pass) Evaluated() *easyconfig.File {
	if p.File == nil {
		p.File, _ = p.node.Entry().Peek() // the same text has been evaluated before
	}
	return p.File
}

// finish runs the postponed checks, and puts their findings where they would have been otherwise.
func (v *outcome) finish() {
	p := v.rest
	if p == nil {
		return
	}
	v.rest = nil
	if p.runChecks(); len(p.findings) == 0 {
		return
	}
	turn := func(f Finding) int { return p.Options.Catalogue.position(cmp.Or(f.rule.checkedWith, f.Rule)) }
	v.findings = append(v.findings, p.located()...)
	slices.SortStableFunc(v.findings, func(a, b Finding) int { return cmp.Or(a.Span.Start-b.Span.Start, turn(a)-turn(b)) })
}
