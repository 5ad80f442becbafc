package lint

import (
	"fmt"
	"slices"
	"sync"
)

// Rules returns every rule, in the order in which they are checked.
func Rules() []Rule { return slices.Clone(catalogue().rules) }

type ruleTable struct {
	rules []Rule
	index map[string]int
}

var (
	tableOnce sync.Once
	table     ruleTable
)

// catalogue gathers the declarations on first use. It is no sync.OnceValue, because checks refer back
// to it and Go would see an initialisation cycle.
func catalogue() *ruleTable {
	tableOnce.Do(func() {
		table.rules = slices.Concat(
			loadRules(), styleRules(), fileRules(), graphRules(), adviceRules(), suppressionRules())
		table.index = make(map[string]int, len(table.rules))
		for i, r := range table.rules {
			table.index[r.ID] = i
		}
	})
	return &table
}

// Lookup returns the rule with the given id, or an error that suggests the nearest one.
func Lookup(id string) (Rule, error) {
	c := catalogue()
	if i, ok := c.index[id]; ok {
		return c.rules[i], nil
	}
	ids := make([]string, len(c.rules))
	for i, r := range c.rules {
		ids[i] = r.ID
	}
	return Rule{}, fmt.Errorf("unknown rule %q%s", id, didYouMean(id, ids))
}

// loadRules declares the faults that keep EasyBuild from loading a file. Those that need no name,
// version or toolchain come before missing-mandatory, which stops the checks if one is unusable.
func loadRules() []Rule {
	return slices.Concat(
		[]Rule{undefinedNameRule()},
		unreadableRules(),
		classRules(),
		[]Rule{
			unknownParamRule(), wrongTypeRule(), invalidValueRule(),
			deprecatedRule(), missingMandatoryRule(), unresolvedTemplateRule(),
		},
	)
}

// fileRules declares what upstream asks of each file by itself.
func fileRules() []Rule {
	return slices.Concat(
		placeRules(), rawTextRules(), []Rule{easyblockRefusesRule()}, sourceRules(), checksumRules(), patchRules(),
		extensionRules(), sanityRules(), dependencyRules(), []Rule{dumpMismatchRule()}, moduleRules(),
		buildOptionRules(), pythonRules(),
	)
}

// graphRules are the rules that look beyond one file: at the tree, or at what is known to work together.
func graphRules() []Rule {
	return slices.Concat(missingRules(), conflictRules(), variantRules(), nameRules(), compatRules())
}

// adviceRules are what reviewers ask for. None of them fails upstream's CI.
func adviceRules() []Rule {
	return slices.Concat(dependencyAdvice(), closureAdvice(), sourceAdvice(), downloadAdvice(), extensionAdvice(),
		commandAdvice(), stringAdvice(),
		pathAdvice(), leftoverAdvice(), conventionAdvice(), orderAdvice(), constantAdvice(), bundleAdvice(), buildAdvice(), wordingAdvice())
}
