package lint

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// InPublicWords returns findings that can be posted. They are those of a run that knew the private variables, in the
// words of a run under [easyconfig.Options.Public]. One that only the first run has gets the words of its rule.
func (c *Catalogue) InPublicWords(findings, public []Finding) []Finding {
	type place struct {
		file, rule string
		start      text.Position
	}
	said := map[place][]Finding{}
	for _, f := range public {
		at := place{f.File, f.Rule, f.Start}
		said[at] = append(said[at], f)
	}
	findings = slices.Clone(findings)
	for i := range findings {
		f := &findings[i]
		if at := (place{f.File, f.Rule, f.Start}); len(said[at]) > 0 {
			f.Message, f.Fix, said[at] = said[at][0].Message, said[at][0].Fix, said[at][1:]
		} else {
			rule, _ := c.Lookup(f.Rule) // a finding's rule is declared
			f.Message, f.Fix = "with the values of --env: "+rule.Finds, nil
		}
	}
	return findings
}
