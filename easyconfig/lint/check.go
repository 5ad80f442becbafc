package lint

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

func (l *Linter) newPass(u *unit, b batch) *Pass {
	p := &Pass{
		Options: &l.opts, Tree: l.tree, Graph: l.graph,
		Path: u.Path, Source: u.head, Proposed: u.Proposed, Site: u.site, File: u.file, Err: u.loadErr,
		linter: l, batch: b, name: u.name(), rules: u.rules,
	}
	if u.file != nil {
		p.Source = u.file.Source()
	}
	if u.lazy && l.tree != nil && u.evaluates() && !u.unevaluated && l.tree.Find(u.file.Spec()) == u.entry {
		p.node = l.graph.Node(u.entry)
	}
	return p
}

// with returns a fresh pass over the same file with another place or text.
func (p *Pass) with(path, src string) *Pass {
	next := *p
	next.Path, next.Source, next.findings, next.node, next.asked, next.partial = path, src, nil, nil, nil, nil
	next.File, next.Err = easyconfig.Parse(p.name, src, p.Options.Parse)
	return &next
}

// module has the tokens as far as they go, and nodes only if the file parses.
func (p *Pass) module() *syntax.Module { return eval.ModuleOf(p.File) }

// check finds the faults that no comment silences.
func (p *Pass) check() {
	p.runChecks()
	if p.File != nil {
		p.suppress()
	}
}

// runChecks runs the rules that are on and have what they need.
func (p *Pass) runChecks() {
	c, have := p.Options.Catalogue, p.atHand()
	for _, sharing := range c.checks {
		i := slices.IndexFunc(sharing, func(rule int) bool { return p.rules[rule] == on })
		if i >= 0 && have.meets(c.rules[sharing[i]].Needs) {
			p.current = progress{rule: &c.rules[sharing[i]]}
			p.current.rule.Check(p)
		}
	}
}

// atHand returns the most that a check of this file can ask for.
func (p *Pass) atHand() Need {
	switch {
	case p.File == nil && p.node != nil: // see postpone
		return NeedsTree
	case p.File == nil:
		return NeedsPatch
	case p.Err != nil && p.module().Body == nil:
		return NeedsText
	case p.Err != nil:
		return NeedsSyntax
	case p.File.Name() == "" || p.File.Version() == "" || p.File.Toolchain().IsZero():
		return NeedsEvaluation
	}
	return NeedsSources // the selection has dropped the rules that lack their tree or sources
}

func (have Need) meets(need Need) bool { return need == have || need < have && have != NeedsPatch }
