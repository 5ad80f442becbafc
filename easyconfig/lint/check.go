package lint

import (
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
)

func (l *Linter) newPass(u *unit) *pass {
	p := &pass{
		Linter: l, name: u.name(), path: u.Path, src: u.head, proposed: u.Proposed,
	}
	p.enabled, p.site = l.opts.rulesFor(u.Path, u.Proposed, l.tree != nil)
	if u.file != nil {
		p.setFile(u.file, u.loadErr)
	}
	return p
}

func (p *pass) setFile(file *easyconfig.File, err error) {
	p.src, p.module = file.Source(), eval.ModuleOf(file)
	p.file, p.loadErr, p.syntaxErr, p.knownClaims = file, err, nil, nil
	if err == nil {
		return
	}
	p.file = nil
	if p.module.Body == nil {
		p.syntaxErr = err
	}
}

// with returns a fresh pass over the same file with another place or text.
func (p *pass) with(path, src string) *pass {
	next := *p
	next.path, next.findings, next.self, next.stopped, next.offers = path, nil, nil, false, 0
	next.setFile(easyconfig.Parse(p.name, src, p.opts.Parse))
	return &next
}

// check runs the rules that are on and have what they need.
func (p *pass) check() {
	rules, done := catalogue().rules, ""
	for i := range rules {
		r := &rules[i]
		if p.enabled[i] && r.check != nil && (r.family == "" || r.family != done) && p.meets(r.needs) {
			p.rule, done = r, r.family
			r.check(p)
		}
	}
	if p.module != nil {
		p.suppress()
	}
}

func (p *pass) meets(n need) bool {
	switch {
	case p.module == nil || n == needsPatch:
		return p.module == nil && n == needsPatch
	case n == needsText:
		return true
	case n == needsSyntax:
		return p.syntaxErr == nil
	}
	return p.file != nil && !p.stopped
}
