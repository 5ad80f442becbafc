// Package rules lists the rules of a file and of a tree, for [lint.Options].
package rules

import (
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/filerules"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/treerules"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Catalogue returns the rules that need no more than the file and its tree.
func Catalogue() *lint.Catalogue { return catalogue() }

var catalogue = sync.OnceValue(func() *lint.Catalogue {
	return lint.NewCatalogue(slices.Concat(loading(), filerules.StyleRules(), policy(), relations(), advice(), []lint.Rule{lint.UnusedSuppression()})...)
})

// loading is about the faults that keep EasyBuild from loading a file.
func loading() []lint.Rule {
	return slices.Concat(
		[]lint.Rule{filerules.UndefinedNameRule()}, filerules.UnreadableRules(), filerules.ClassRules(),
		[]lint.Rule{filerules.UnknownParamRule(), filerules.WrongTypeRule(), filerules.InvalidValueRule(), filerules.DeprecatedRule(), filerules.MissingMandatoryRule(), filerules.UnresolvedTemplateRule()},
	)
}

// policy is what upstream asks of each file by itself.
func policy() []lint.Rule {
	return slices.Concat(
		filerules.PlaceRules(), filerules.RawTextRules(), []lint.Rule{filerules.EasyblockRefusesRule()}, filerules.SourceRules(),
		filerules.ChecksumRules(), filerules.PatchRules(), filerules.ExtensionRules(), filerules.SanityRules(),
		filerules.DependencyRules(), []lint.Rule{filerules.DumpMismatchRule()}, filerules.ModuleRules(),
		filerules.BuildOptionRules(), filerules.PythonRules(),
	)
}

// relations is about the rest of the tree, and about what is known to work together.
func relations() []lint.Rule {
	return slices.Concat(treerules.MissingRules(), treerules.ConflictRules(), treerules.VariantRules(), treerules.NameRules(), treerules.CompatRules())
}

// advice is what reviewers ask for. None of it fails upstream's CI.
func advice() []lint.Rule {
	return slices.Concat(
		filerules.DependencyAdvice(), treerules.ToolchainAdvice(), filerules.SuffixAdvice(), treerules.ClosureAdvice(),
		filerules.ChecksumKeyAdvice(), treerules.CopiedChecksumAdvice(), filerules.SourceAdvice(), treerules.DownloadAdvice(),
		filerules.ExtensionAdvice(), filerules.CommandAdvice(), filerules.ShellAdvice(), filerules.StepAdvice(),
		filerules.StringAdvice(), filerules.PathAdvice(),
		filerules.LeftoverAdvice(), filerules.OptionAdvice(), treerules.ModuleClassAdvice(), filerules.OrderAdvice(),
		filerules.ConstantAdvice(), filerules.BundleAdvice(), filerules.CmakeAdvice(), treerules.BuildAdvice(), filerules.WordingAdvice(),
	)
}

// LaterRelease returns the version of a tree's newest easyconfig of EasyBuild, if that is later than the tree's facts, or else "".
func LaterRelease(t *tree.Tree) string { return inspect.LaterRelease(t) }
