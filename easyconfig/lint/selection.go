package lint

import (
	"cmp"
	"fmt"
)

const styleGroup = "style"

// A Selection chooses rules. The zero value leaves the choice as it is: all errors and warnings.
type Selection struct {
	// Preset is "upstream" for all rules, or "site" for those about style and broken builds.
	Preset string `toml:"preset"`
	// Hints adds the preset's hints.
	Hints bool `toml:"hints"`
	// Select, unless empty, names the only rules to run. Enable then adds rules, and Ignore drops some.
	// In all three, "style" stands for the rules of pycodestyle and flake8.
	Select []string `toml:"select"`
	Enable []string `toml:"enable"`
	Ignore []string `toml:"ignore"`
}

// Validate reports an unknown preset or rule.
func (s Selection) Validate() error {
	if s.Preset != "" && s.Preset != "upstream" && s.Preset != "site" {
		return fmt.Errorf("unknown preset %q; use upstream or site", s.Preset)
	}
	for _, ids := range [][]string{s.Select, s.Enable, s.Ignore} {
		for _, id := range ids {
			if _, err := Lookup(id); err != nil && id != styleGroup {
				return err
			}
		}
	}
	return nil
}

// ruleSet tells, by position in the catalogue, which rules are on.
type ruleSet []bool

// selectRules applies the selections in turn. The last preset named is the starting point.
func selectRules(layers []Selection, proposed, haveTree bool) (on ruleSet, site bool) {
	c := catalogue()
	preset, hints := "", false
	for _, s := range layers {
		preset, hints = cmp.Or(s.Preset, preset), hints || s.Hints
	}
	on, site = make(ruleSet, len(c.rules)), preset == "site"
	for i := range c.rules {
		r := &c.rules[i]
		on[i] = (r.Site || !site) && (hints || r.Severity != Hint)
	}
	for _, s := range layers {
		if len(s.Select) > 0 {
			clear(on)
		}
		on.set(s.Select, true)
		on.set(s.Enable, true)
		on.set(s.Ignore, false)
	}
	for i := range c.rules {
		r := &c.rules[i]
		on[i] = on[i] && (proposed || r.Scope != ScopePR) && (haveTree || r.needs != needsTree)
	}
	return on, site
}

func (on ruleSet) set(ids []string, to bool) {
	for _, id := range ids {
		if i, ok := catalogue().index[id]; ok {
			on[i] = to
		} else if id == styleGroup {
			for i := range on {
				if catalogue().rules[i].IsStyle() {
					on[i] = to
				}
			}
		}
	}
}

// IsSite reports whether the site preset holds for a path in FS.
func (o Options) IsSite(path string) bool {
	_, site := o.rulesFor(path, false, false)
	return site
}

// Runs reports whether a rule is on for a path in FS.
func (o Options) Runs(rule, path string) bool {
	on, _ := o.rulesFor(path, true, o.Tree != nil)
	i, known := catalogue().index[rule]
	return known && on[i]
}

func (o Options) rulesFor(path string, proposed, haveTree bool) (on ruleSet, site bool) {
	if o.Rules == nil {
		return selectRules(nil, proposed, haveTree)
	}
	return selectRules(o.Rules(path), proposed, haveTree)
}
