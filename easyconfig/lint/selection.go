package lint

import (
	"cmp"
	"fmt"
)

// StyleGroup stands in a selection for the rules of pycodestyle and flake8.
const StyleGroup = "style"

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
func (s Selection) Validate(known *Catalogue) error {
	if s.Preset != "" && s.Preset != "upstream" && s.Preset != "site" {
		return fmt.Errorf("unknown preset %q; use upstream or site", s.Preset)
	}
	for _, ids := range [][]string{s.Select, s.Enable, s.Ignore} {
		for _, id := range ids {
			if _, err := known.Lookup(id); err != nil && id != StyleGroup {
				return err
			}
		}
	}
	return nil
}

// A state tells whether a rule runs.
type state uint8

const (
	off        state = iota
	unselected       // it would be on but for Selection.Select; see Pass.FindingsOf
	on
)

// ruleSet holds the states by position in the catalogue.
type ruleSet []state

// rulesFor applies a path's selections in turn. The last preset named is the starting point.
func (o *Options) rulesFor(path string, proposed bool) (states ruleSet, site bool) {
	var layers []Selection
	if o.Rules != nil {
		layers = o.Rules(path)
	}
	c, preset, hints := o.Catalogue, "", false
	for _, s := range layers {
		preset, hints = cmp.Or(s.Preset, preset), hints || s.Hints
	}
	states, site = make(ruleSet, len(c.rules)), preset == "site"
	for i := range c.rules {
		if r := &c.rules[i]; (r.Site || !site) && (hints || r.Severity != Hint) {
			states[i] = on
		}
	}
	for _, s := range layers {
		if len(s.Select) > 0 {
			for i := range states {
				states[i] = min(states[i], unselected)
			}
		}
		states.set(c, s.Select, on)
		states.set(c, s.Enable, on)
		states.set(c, s.Ignore, off)
	}
	for i := range c.rules {
		if r := &c.rules[i]; !proposed && r.Scope == ScopePR || o.Tree == nil && r.Needs == NeedsTree || !o.Sources && r.Needs == NeedsSources {
			states[i] = off
		}
	}
	return states, site
}

func (states ruleSet) set(c *Catalogue, ids []string, to state) {
	for _, id := range ids {
		if i, ok := c.index[id]; ok {
			states[i] = to
		} else if id == StyleGroup {
			for i := range states {
				if c.rules[i].Style {
					states[i] = to
				}
			}
		}
	}
}

// need reports whether a rule is on whose need lies in a range.
func (states ruleSet) need(c *Catalogue, least, most Need) bool {
	for i, s := range states {
		if s == on && least <= c.rules[i].Needs && c.rules[i].Needs <= most {
			return true
		}
	}
	return false
}

// IsSite reports whether the site preset holds for a path in FS.
func (o *Options) IsSite(path string) bool {
	_, site := o.rulesFor(path, false)
	return site
}

// Runs reports whether a rule is on for a path in FS.
func (o *Options) Runs(rule, path string) bool {
	states, _ := o.rulesFor(path, true)
	i, known := o.Catalogue.index[rule]
	return known && states[i] == on
}
