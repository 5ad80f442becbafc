package filerules

import (
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// exempt reports whether upstream's list or the site's spares this file from a rule.
func exempt(p *lint.Pass, id string) bool {
	covers := func(e facts.Exemption) bool { return e.Covers(inspect.NamedEasyblock(p), p.File.Name(), p.FileName()) }
	always, later := facts.Exempt(id)
	return covers(always) || covers(p.Options.Exempt[id]) || covers(later) && inspect.HasLaterRules(p)
}
