package treerules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// MissingRules are about what no easyconfig provides.
func MissingRules() []lint.Rule {
	tree := map[string]string{"z/zlib/zlib-1.3.1.eb": "name = 'zlib'\nversion = '1.3.1'\n"}
	return []lint.Rule{{
		ID: "dep-missing", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A toolchain, a dependency or an easystack's entry that no easyconfig provides. A dependency without a fourth item is looked " +
			"for under the file's toolchain and then its subtoolchains, but not under `SYSTEM`. External modules are " +
			"skipped, and `__archive__` does not count. Versions for other CPU families count too. A toolchain that is " +
			"declared under `[site.toolchains]` needs no easyconfig.",
		Why:   "EasyBuild cannot install the software without it.",
		Bad:   lint.Example{Text: "dependencies = [('zlib', '1.3.0')]\n", Files: tree},
		Good:  lint.Example{Text: "dependencies = [('zlib', '1.3.1')]\n", Files: tree},
		Needs: lint.NeedsTree, Check: checkMissing,
	}}
}

const (
	maxNamed   = 5  // alternatives in one message
	maxAdvised = 50 // missing dependencies of one file for which alternatives are looked up
)

func checkMissing(p *lint.Pass) {
	toolchain := p.File.Toolchain()
	toolchainFound, missing := !toolchain.IsZero(), 0
	for _, e := range p.Node().Edges() {
		if e.To != nil {
			continue
		}
		if e.Kind == graph.Toolchain {
			toolchainFound = false
			reportMissingToolchain(p, toolchain)
			continue
		}
		wanted, inherited := e.Spec(), e.Spec().Toolchain.IsZero()
		if inherited {
			wanted.Toolchain = toolchain
		}
		// Without the toolchain there is no telling where to look, and unresolved-template has its own say.
		if inherited && !toolchainFound || strings.Contains(wanted.FileName(), "%(") {
			continue
		}
		advice := "add one first"
		missing++
		if missing <= maxAdvised {
			advice = indexOf(p).insteadOf(wanted, inherited)
		}
		p.Report(spanOf(p, &e), "no easyconfig provides %s %s for %s; %s",
			wanted.Name, describeVersion(wanted), describeToolchain(wanted.Toolchain), advice)
	}
	if toolchainFound {
		checkMissingForOtherArches(p)
	}
}

// checkMissingForOtherArches looks at the versions that a dependency lists by CPU family, of which upstream's CI takes any.
func checkMissingForOtherArches(p *lint.Pass) {
	if !text.Contains(p.Source, "arch=") {
		return // Without such a key, evaluating the file again would be in vain.
	}
	for _, arch := range p.File.Arches()[1:] {
		file, err := p.File.ForArch(arch)
		if err != nil {
			continue // the file refuses that family
		}
		for _, dep := range file.Dependencies() {
			isOwn := func(own easyconfig.Dependency) bool { return own.Spec == dep.Spec }
			if dep.Entry.Index(1).Kind() == easyconfig.Dict && p.CanAffordMore() &&
				!slices.ContainsFunc(p.File.Dependencies(), isOwn) && p.Tree.Resolve(file.Toolchain(), dep.Spec) == nil {
				p.Report(dep.VersionValue.Site(), "no easyconfig provides %s %s, which is the version for %s; add one first", dep.Name, describeVersion(dep.Spec), arch)
			}
		}
	}
}

func reportMissingToolchain(p *lint.Pass, toolchain easyconfig.Toolchain) {
	if len(p.FindingsOf("unknown-toolchain")) == 0 {
		wanted := easyconfig.Spec{Name: toolchain.Name, Version: toolchain.Version, Toolchain: easyconfig.System()}
		p.Report(p.File.Param("toolchain").Site(), "no easyconfig provides the toolchain %s; %s",
			describeToolchain(toolchain), indexOf(p).insteadOf(wanted, false))
	}
}

func describeVersion(s easyconfig.Spec) string {
	if s.Suffix == "" {
		return s.Version
	}
	return fmt.Sprintf("%s with suffix '%s'", s.Version, s.Suffix)
}

func describeToolchain(t easyconfig.Toolchain) string {
	if t.IsSystem() {
		return "SYSTEM"
	}
	return t.Name + " " + t.Version
}

// insteadOf says what the tree has in place of a missing build. With inherited, subtoolchains would do too.
func (g *treeIndex) insteadOf(wanted easyconfig.Spec, inherited bool) string {
	builds := g.specsOf(wanted.Name)
	if len(builds) == 0 {
		return g.insteadOfName(wanted.Name)
	}
	levels := []easyconfig.Toolchain{wanted.Toolchain}
	if inherited {
		levels, _ = g.tree.Hierarchy(wanted.Toolchain)
	}
	var usable, sameVersion, elsewhere []string
	underSystem := false
	for _, build := range builds {
		switch {
		case slices.Contains(levels, build.Toolchain) || build.Toolchain.IsSystem() && wanted.Toolchain.IsSystem():
			usable = append(usable, describeVersion(build))
		case build.Version == wanted.Version && build.Suffix == wanted.Suffix:
			sameVersion = append(sameVersion, build.FullVersion())
			underSystem = underSystem || build.Toolchain.IsSystem()
		default:
			elsewhere = append(elsewhere, build.FullVersion())
		}
	}
	switch {
	case len(usable) > 0 && underSystem:
		return fmt.Sprintf("available: %s; or give SYSTEM as the fourth item", text.Some(slices.Compact(usable), maxNamed))
	case len(usable) > 0:
		return "available: " + text.Some(slices.Compact(usable), maxNamed)
	case underSystem:
		return fmt.Sprintf("it is built for SYSTEM, so write ('%s', '%s', '%s', SYSTEM)", wanted.Name, wanted.Version, wanted.Suffix)
	}
	return "only other toolchains have it, so bump one of these first: " + text.Some(append(sameVersion, elsewhere...), 3)
}

// specsOf returns the builds of some software, newest first.
func (g *treeIndex) specsOf(name string) []easyconfig.Spec {
	return g.specs.Get(name, func() (specs []easyconfig.Spec) {
		for _, entry := range slices.Backward(g.tree.Entries(name)) {
			if node := g.Node(entry); node.Err() == nil {
				specs = append(specs, node.Spec())
			}
		}
		slices.SortStableFunc(specs, func(a, b easyconfig.Spec) int { return version.Compare(b.Version, a.Version) })
		return specs
	})
}

func (g *treeIndex) insteadOfName(name string) string {
	return g.respellings.Get(name, func() string {
		if entries := g.tree.Entries(name); len(entries) > 0 {
			return "the tree has only files that cannot be read, such as " + entries[0].FileName
		}
		if suggestion := lint.DidYouMean(name, g.names()); suggestion != "" {
			return "the tree has no software of that name" + suggestion
		}
		return "the tree has no software of that name, so add an easyconfig for it first"
	})
}
