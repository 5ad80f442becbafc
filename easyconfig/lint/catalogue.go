package lint

import (
	"cmp"
	"fmt"
	"slices"
)

// A Catalogue is the rules that a [Linter] knows. Their order is that of lists, and of findings at one place.
type Catalogue struct {
	rules  []Rule
	index  map[string]int
	checks [][]int // for each check, the positions of the rules that share it
}

// NewCatalogue gathers rules, wherever they were declared. Each needs an id of its own.
func NewCatalogue(rules ...Rule) *Catalogue {
	c := &Catalogue{rules: slices.Clone(rules), index: make(map[string]int, len(rules))}
	shared := map[string]int{}
	for i, r := range rules {
		if _, taken := c.index[r.ID]; taken {
			panic("lint: a second rule " + r.ID)
		}
		c.index[r.ID] = i
		key := cmp.Or(r.checkedWith, r.ID)
		if at, known := shared[key]; known {
			c.checks[at] = append(c.checks[at], i)
		} else if r.Check != nil {
			shared[key], c.checks = len(c.checks), append(c.checks, []int{i})
		}
	}
	return c
}

// Rules returns every rule.
func (c *Catalogue) Rules() []Rule { return slices.Clone(c.rules) }

// Lookup returns the rule with the given id, or an error that suggests the nearest one.
func (c *Catalogue) Lookup(id string) (Rule, error) {
	if i, ok := c.index[id]; ok {
		return c.rules[i], nil
	}
	ids := make([]string, len(c.rules))
	for i, r := range c.rules {
		ids[i] = r.ID
	}
	return Rule{}, fmt.Errorf("unknown rule %q%s", id, DidYouMean(id, ids))
}

func (c *Catalogue) position(id string) int {
	i, ok := c.index[id]
	if !ok {
		panic("lint: undeclared rule " + id)
	}
	return i
}
