package history

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// rulesOfLoss are those that a file breaks when another has gone, or needs something else. A later tree may have another patch of the same name.
var rulesOfLoss = []string{"dep-missing", "dep-conflict", "patch-missing", "patch-checksum", "checksum-count"}

// OnlyLosses narrows the rules down to those for a file that has not changed itself.
func OnlyLosses(options lint.Options) func(string) []lint.Selection {
	return func(path string) []lint.Selection {
		off := slices.DeleteFunc(slices.Clone(rulesOfLoss), func(rule string) bool { return options.Runs(rule, path) })
		return append(slices.Clip(options.Rules(path)), lint.Selection{Select: rulesOfLoss, Ignore: off})
	}
}
