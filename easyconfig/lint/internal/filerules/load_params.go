package filerules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// MissingMandatoryRule is about the parameters that must be set.
func MissingMandatoryRule() lint.Rule {
	return lint.Rule{
		ID: "missing-mandatory", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A file without `name`, `version`, `homepage`, `description` or `toolchain`, " +
			"or without a parameter that its easyblock demands.",
		Why:   "EasyBuild cannot load the file.",
		Bad:   lint.Example{Text: "easyblock = 'MakeCp'\n"},
		Good:  lint.Example{Text: "easyblock = 'MakeCp'\nfiles_to_copy = ['bin']\n"},
		Needs: lint.NeedsEvaluation, Check: checkMandatory,
	}
}

func checkMandatory(p *lint.Pass) {
	isComplete := true
	// A missing one is reported at the nearest that should stand above it.
	above := []string{"toolchain", "description", "homepage", "version", "name", "easyblock"}
	for i, name := range slices.Backward(above[:len(above)-1]) {
		if !p.File.Param(name).Exists() {
			isComplete = false
			p.Report(inspect.ParamSpan(p, above[i:]...), "%s is not set; every easyconfig needs it", name)
		}
	}
	for _, name := range p.File.Easyblock().Mandatory() {
		if !p.File.Param(name).Exists() {
			isComplete = false
			p.Report(inspect.ParamSpan(p, "easyblock", "name"), "%s is not set; the easyblock %s needs it", name, p.File.EasyblockName())
		}
	}
	isUnusable := p.File.Name() == "" || p.File.Version() == "" || p.File.Toolchain().IsZero()
	if isComplete && isUnusable && len(p.FindingsOf("wrong-type")) == 0 {
		p.Report(inspect.ParamSpan(p, "name"), "name, version and the toolchain's name cannot be empty")
	}
}

// UnknownParamRule is about names that are no parameters.
func UnknownParamRule() lint.Rule {
	return lint.Rule{
		ID: "unknown-param", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A top-level name that is neither a parameter for this easyblock nor a local variable. " +
			"Locals start with `local_` or `_`, or are one letter. " +
			"The site preset reports only removed parameters and near misses, which EasyBuild itself refuses. " + laterNames,
		Why:   "A misspelt parameter has no effect, and a variable may collide with a parameter of a later release.",
		Fix:   "Puts `local_` before a name that the file reads again and that resembles no parameter.",
		Bad:   lint.Example{Text: "backend = 'fftw'\nconfigopts = '--with-' + backend\n"},
		Good:  lint.Example{Text: "local_backend = 'fftw'\nconfigopts = '--with-' + local_backend\n"},
		Needs: lint.NeedsEvaluation, Check: checkParamNames,
	}
}

func checkParamNames(p *lint.Pass) {
	block := p.File.Easyblock()
	var known []string
	for name := range p.File.Params() {
		if inspect.IsParameter(p, name, block) {
			continue
		}
		if successor, removed := p.Facts().RemovedParameter(name); removed {
			p.Report(inspect.ParamSpan(p, name), "%s is no longer a parameter; use %s", name, successor)
			continue
		}
		// EasyBuild drops what is assigned to a constant. An unknown easyblock may have any parameter.
		if _, constant := p.Facts().Constant(name); !constant && !inspect.Listed(hostConstants, name) && block != nil {
			if known == nil {
				known = slices.Concat(p.Facts().ParameterNames(), block.ParameterNames())
			}
			reportUnknownParam(p, name, block, known)
		}
	}
}

func reportUnknownParam(p *lint.Pass, name string, block *facts.Easyblock, known []string) {
	span, meant := inspect.ParamSpan(p, name), closeMatch(strings.ToLower(name), known)
	if p.Site && meant == "" {
		return
	}
	isInUse, isRead := isInUse(p, usedName{parameterName, name}), false
	if p.CanAffordMore() {
		_, isRead = inspect.Mentions(p, name)
	}
	switch {
	case isInUse && (!isRead || meant != ""):
	case meant != "":
		p.Report(span, "%s is not a parameter of %s; did you mean %s?", name, block.Name, meant)
	case !p.CanAffordMore():
		inspect.UnlessLater(p, p.Report(span, "%s is not a parameter of %s; a variable must start with local_", name, block.Name))
	case isRead:
		finding := p.Report(span, "%s is not a parameter of %s; as a variable, it must be named local_%[1]s", name, block.Name).
			WithFix("rename it to local_"+name, inspect.Renaming(p, name, "local_"+name)...).Changing(name)
		if inspect.UnlessLater(p, finding); isInUse {
			finding.Soften()
		}
	default:
		finding := p.Report(span, "%s is not a parameter of %s and has no effect", name, block.Name)
		if owners := ownersOf(p, name); owners != "" {
			finding.Message += owners
		} else {
			finding.Suggest(name, known, "; remove it, or name it local_"+name+" if it is a variable")
		}
		inspect.UnlessLater(p, finding)
	}
}

// ownersOf ends a message with the easyblocks, generic or of this software, that bring in a parameter.
func ownersOf(p *lint.Pass, name string) string {
	var owners []*facts.Easyblock
	for _, class := range inspect.EasyblockNames(p) {
		if block, _ := p.Facts().Easyblock(class); block.Generic || class == p.Facts().EasyblockFor(p.File.Name()) {
			if _, ok := block.Parameter(name); ok {
				owners = append(owners, block)
			}
		}
	}
	var roots []string
	for _, block := range owners {
		if !slices.ContainsFunc(owners, func(other *facts.Easyblock) bool { return other != block && block.Is(other.Name) }) {
			roots = append(roots, block.Name)
		}
	}
	if len(roots) == 0 {
		return ""
	}
	return fmt.Sprintf("; remove it, or use an easyblock that has it (%s)", strings.Join(roots[:min(len(roots), 4)], ", "))
}

// closeMatch returns the candidate that EasyBuild would take word for a typo of, if any: the one that has
// most characters in common with it, when those make up 85% of both.
func closeMatch(word string, candidates []string) string {
	best, bestShare := "", 0.85-1e-9
	for _, candidate := range candidates {
		total := float64(len(word) + len(candidate))
		if 2*float64(min(len(word), len(candidate)))/total < bestShare {
			continue
		}
		if share := 2 * float64(charactersInCommon(candidate, word)) / total; share > bestShare {
			best, bestShare = candidate, share
		}
	}
	return best
}

// charactersInCommon counts the longest run that a and b share, and likewise what lies to its left and right.
func charactersInCommon(a, b string) int {
	var inA, inB, longest int
	for i := range len(a) {
		for j := range len(b) {
			n := 0
			for i+n < len(a) && j+n < len(b) && a[i+n] == b[j+n] {
				n++
			}
			if n > longest {
				inA, inB, longest = i, j, n
			}
		}
	}
	if longest == 0 {
		return 0
	}
	return longest + charactersInCommon(a[:inA], b[:inB]) + charactersInCommon(a[inA+longest:], b[inB+longest:])
}

// DeprecatedRule is about what EasyBuild is going to drop.
func DeprecatedRule() lint.Rule {
	return lint.Rule{
		ID: "deprecated", Severity: lint.Error, Scope: lint.ScopeTree,
		Finds: "A parameter, toolchain version or easyblock that EasyBuild has deprecated, and a file that is marked `deprecated`.",
		Why:   "EasyBuild warns now and will refuse it in its next major release. Upstream's CI refuses it already.",
		Fix:   "Renames `parallel` to `maxparallel` and `usepolly` to `use_polly`, which mean the same.",
		Bad:   lint.Example{Text: "parallel = 1\n"},
		Good:  lint.Example{Text: "maxparallel = 1\n"},
		Needs: lint.NeedsEvaluation, Check: checkDeprecated,
	}
}

func checkDeprecated(p *lint.Pass) {
	for name, value := range p.File.Params() {
		successor := inspect.SuccessorOf(p, name)
		if successor == "" {
			continue
		}
		finding := p.Report(inspect.ParamSpan(p, name), "%s is deprecated; use %s", name, successor)
		replaced, _ := p.File.Easyblock().Replaced(name)
		sameMeaning := replaced.SameMeaning || name == "parallel" && (value.Kind() == easyconfig.Int || !value.Truth())
		if sameMeaning && !p.File.Param(successor).Exists() {
			finding.WithFix("rename it to "+successor, inspect.Renaming(p, name, successor)...).Changing(name, successor)
		}
	}
	if reason := p.File.Param("deprecated"); reason.Text() != "" {
		p.Report(inspect.ParamSpan(p, "deprecated"), "the file is marked as deprecated (%s); move it to the archive, or remove the mark", inspect.Abridged(reason))
	}
	if p.File.Easyblock().Is("JAR") {
		p.Report(inspect.ParamSpan(p, "easyblock", "name"), "the easyblock JAR is deprecated; use Binary")
	}
	checkDeprecatedToolchain(p)
}

func checkDeprecatedToolchain(p *lint.Pass) {
	toolchain := p.File.Toolchain()
	known, _ := p.Facts().Toolchain(toolchain.Name)
	span := p.File.Param("toolchain").Site()
	switch oldest, always := known.DeprecatedBelow(); {
	case always:
		p.Report(span, "the toolchain %s is deprecated in every version; move to another", toolchain.Name)
	case oldest != "" && startsBelow(toolchain.Version, oldest):
		p.Report(span, "the toolchain %s is deprecated; move to version %s or later", toolchain, oldest)
	}
}

// startsBelow reports whether a version starts with a number that is lower than major.
func startsBelow(version, major string) bool {
	number, err := strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	limit, _ := strconv.Atoi(major)
	return err == nil && number < limit
}
