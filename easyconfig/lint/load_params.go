package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

func missingMandatoryRule() Rule {
	return Rule{
		ID: "missing-mandatory", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "A file without `name`, `version`, `homepage`, `description` or `toolchain`, " +
			"or without a parameter that its easyblock demands.",
		Why:   "EasyBuild cannot load the file.",
		Bad:   Example{Text: "easyblock = 'MakeCp'\n"},
		Good:  Example{Text: "easyblock = 'MakeCp'\nfiles_to_copy = ['bin']\n"},
		needs: needsValues, check: checkMandatory,
	}
}

func checkMandatory(p *pass) {
	// A missing one is reported at the nearest that should stand above it.
	above := []string{"toolchain", "description", "homepage", "version", "name", "easyblock"}
	for i, name := range slices.Backward(above[:len(above)-1]) {
		if !p.file.Param(name).Exists() {
			p.report(p.paramSpan(above[i:]...), "%s is not set; every easyconfig needs it", name)
		}
	}
	for _, name := range p.file.Easyblock().Mandatory() {
		if !p.file.Param(name).Exists() {
			p.report(p.paramSpan("easyblock", "name"), "%s is not set; the easyblock %s needs it", name, p.file.EasyblockName())
		}
	}
	if p.file.Name() == "" || p.file.Version() == "" || p.file.Toolchain().IsZero() {
		if !p.found("missing-mandatory", "wrong-type") {
			p.report(p.paramSpan("name"), "name, version and the toolchain's name cannot be empty")
		}
		p.stop()
	}
}

func unknownParamRule() Rule {
	return Rule{
		ID: "unknown-param", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "A top-level name that is neither a parameter for this easyblock nor a local variable. " +
			"Locals start with `local_` or `_`, or are one letter. " +
			"The site preset reports only removed parameters and near misses, which EasyBuild itself refuses. " + laterNames,
		Why:   "A misspelt parameter has no effect, and a variable may collide with a parameter of a later release.",
		Fix:   "Puts `local_` before a name that the file reads again and that resembles no parameter.",
		Bad:   Example{Text: "backend = 'fftw'\nconfigopts = '--with-' + backend\n"},
		Good:  Example{Text: "local_backend = 'fftw'\nconfigopts = '--with-' + local_backend\n"},
		needs: needsValues, check: checkParamNames,
	}
}

func checkParamNames(p *pass) {
	block := p.file.Easyblock()
	var known []string
	for name := range p.file.Params() {
		if p.isParameter(name, block) {
			continue
		}
		if successor, removed := p.facts().RemovedParameter(name); removed {
			p.report(p.paramSpan(name), "%s is no longer a parameter; use %s", name, successor)
			continue
		}
		// EasyBuild drops what is assigned to a constant. An unknown easyblock may have any parameter.
		if _, constant := p.facts().Constant(name); !constant && !listed(hostConstants, name) && block != nil {
			if known == nil {
				known = slices.Concat(p.facts().ParameterNames(), block.ParameterNames())
			}
			p.reportUnknownParam(name, block, known)
		}
	}
}

func (p *pass) reportUnknownParam(name string, block *facts.Easyblock, known []string) {
	span, meant := p.paramSpan(name), closeMatch(strings.ToLower(name), known)
	if p.site && meant == "" {
		return
	}
	isInUse, isRead := p.isInUse(usedName{p.rule.ID, name}), false
	if p.canAffordMore() {
		_, isRead = p.mentions(name)
	}
	switch {
	case isInUse && (!isRead || meant != ""):
	case meant != "":
		p.report(span, "%s is not a parameter of %s; did you mean %s?", name, block.Name, meant)
	case !p.canAffordMore():
		p.unlessLater(p.report(span, "%s is not a parameter of %s; a variable must start with local_", name, block.Name))
	case isRead:
		finding := p.report(span, "%s is not a parameter of %s; as a variable, it must be named local_%[1]s", name, block.Name).
			fix("rename it to local_"+name, p.renaming(name, "local_"+name)...).changing(name)
		if p.unlessLater(finding); isInUse {
			finding.soften()
		}
	default:
		advice := cmp.Or(p.ownersOf(name), didYouMean(name, known), "; remove it, or name it local_"+name+" if it is a variable")
		p.unlessLater(p.report(span, "%s is not a parameter of %s and has no effect%s", name, block.Name, advice))
	}
}

// ownersOf ends a message with the easyblocks, generic or of this software, that bring in a parameter.
func (p *pass) ownersOf(name string) string {
	var owners []*facts.Easyblock
	for _, class := range p.easyblockNames() {
		if block, _ := p.facts().Easyblock(class); block.Generic || class == p.facts().EasyblockFor(p.file.Name()) {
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

func deprecatedRule() Rule {
	return Rule{
		ID: "deprecated", Severity: Error, Scope: ScopeTree,
		Finds: "A parameter, toolchain version or easyblock that EasyBuild has deprecated, and a file that is marked `deprecated`.",
		Why:   "EasyBuild warns now and will refuse it in its next major release. Upstream's CI refuses it already.",
		Fix:   "Renames `parallel` to `maxparallel` and `usepolly` to `use_polly`, which mean the same.",
		Bad:   Example{Text: "parallel = 1\n"},
		Good:  Example{Text: "maxparallel = 1\n"},
		needs: needsValues, check: checkDeprecated,
	}
}

// successorOf returns what supersedes a deprecated parameter, or "" for any other name.
func (p *pass) successorOf(name string) string {
	if name == "parallel" {
		return "maxparallel"
	}
	for _, row := range deprecatedOptions {
		if name == row.option && p.file.Easyblock().Is(row.class) && !p.file.Param(row.unlessSet).Exists() {
			return row.successor
		}
	}
	successor, _ := p.facts().DeprecatedParameter(name)
	return successor
}

func checkDeprecated(p *pass) {
	for name, value := range p.file.Params() {
		successor := p.successorOf(name)
		if successor == "" {
			continue
		}
		finding := p.report(p.paramSpan(name), "%s is deprecated; use %s", name, successor)
		sameMeaning := name == "usepolly" || name == "parallel" && (value.Kind() == easyconfig.Int || !value.Truth())
		if sameMeaning && !p.file.Param(successor).Exists() {
			finding.fix("rename it to "+successor, p.renaming(name, successor)...).changing(name, successor)
		}
	}
	if reason := p.file.Param("deprecated"); reason.Text() != "" {
		p.report(p.paramSpan("deprecated"), "the file is marked as deprecated (%s); move it to the archive, or remove the mark", abridged(reason))
	}
	if p.file.Easyblock().Is("JAR") {
		p.report(p.paramSpan("easyblock", "name"), "the easyblock JAR is deprecated; use Binary")
	}
	checkDeprecatedToolchain(p)
}

func checkDeprecatedToolchain(p *pass) {
	toolchain := p.file.Toolchain()
	family, _ := p.facts().Toolchain(toolchain.Name)
	span := p.file.Param("toolchain").Site()
	switch oldest, always := family.DeprecatedBelow(); {
	case always:
		p.report(span, "the toolchain %s is deprecated in every version; move to another", toolchain.Name)
	case oldest != "" && startsBelow(toolchain.Version, oldest):
		p.report(span, "the toolchain %s is deprecated; move to version %s or later", toolchain, oldest)
	}
}

// startsBelow reports whether a version starts with a number that is lower than major.
func startsBelow(version, major string) bool {
	number, err := strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	limit, _ := strconv.Atoi(major)
	return err == nil && number < limit
}
