package needs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// This file chooses among the software of the tree that holds a thing.

// A candidate is a software that holds a thing, with the build that the generation has of it, if any.
type candidate struct {
	match
	offer *easyconfig.File
	level easyconfig.Toolchain
}

func (c candidate) isAtHand() bool { return c.offer != nil || !c.level.IsZero() }

// fromTree looks by name, and only if that gives nothing that the generation has, at every software.
func (s *Suppliers) fromTree(w wish) Supply {
	if (w.Kind == requirement.Library || w.Kind == requirement.Header) && facts.IsAnyProjectsName(strings.TrimSuffix(w.Name, ".h")) {
		return Supply{}
	}
	namesakes := s.namesakes(w)
	var all []candidate
	consider := func(software string, known *stock) {
		if software == s.file.Name() || slices.ContainsFunc(all, func(c candidate) bool { return c.software == software }) {
			return
		}
		if c, ok := s.candidate(w, software, known, namesakes); ok {
			all = append(all, c)
		}
	}
	for _, software := range slices.Concat(namesakes, w.collections()) {
		if consider(software, nil); len(all) > 0 && all[len(all)-1].isAtHand() {
			return s.offered(w, all[len(all)-1])
		}
	}
	survey := s.survey()
	for _, t := range w.things {
		for _, holder := range survey.holders[t] {
			consider(holder.software, holder)
		}
	}
	if family := w.family(); len(all) == 0 && family != "" {
		w.spellings = []string{family}
		namesakes = s.namesakes(w)
		for _, software := range namesakes {
			consider(software, nil)
		}
		// Only of a library that many use is it likely that the name is a part's.
		all = slices.DeleteFunc(all, func(c candidate) bool { return survey.users[c.software] < manyUsers })
	}
	if len(all) == 0 {
		return Supply{}
	}
	// A copy that some software ships for itself must not stand in for a namesake that more files use.
	namesake := 0
	for _, c := range all {
		if c.isNamesake {
			namesake = max(namesake, 1+survey.users[c.software])
		}
	}
	all = slices.DeleteFunc(all, func(c candidate) bool { return !c.isNamesake && survey.users[c.software] < namesake })
	return s.offered(w, slices.MinFunc(all, func(a, b candidate) int {
		return cmp.Or(text.TrueFirst(a.isAtHand(), b.isAtHand()), text.TrueFirst(a.isNamesake, b.isNamesake), text.TrueFirst(survey.users[a.software] > 0, survey.users[b.software] > 0),
			text.TrueFirst(a.rank == 0, b.rank == 0), survey.users[b.software]-survey.users[a.software], len(a.claims)-len(b.claims))
	}))
}

// manyUsers is how many other software must depend on one for it to count as widely used.
const manyUsers = 5

// collections returns the software that holds many packages of the wish's language.
func (w wish) collections() []string {
	language := map[requirement.Kind]string{requirement.PythonPackage: string(Python), requirement.RPackage: string(R), requirement.PerlModule: facts.Perl}[w.Kind]
	if language == "" {
		return nil
	}
	return append([]string{language}, facts.UsualBundles(language)...)
}

func (s *Suppliers) offered(w wish, c candidate) Supply {
	supply := w.supply(c.match)
	if supply.Offer, supply.Level = c.offer, c.level; !c.isAtHand() {
		supply.Version = ""
	}
	return supply
}

// candidate judges a software by the build that the generation has, or else by its newest, which may be known.
func (s *Suppliers) candidate(w wish, software string, newest *stock, namesakes []string) (c candidate, ok bool) {
	build := s.buildOf(w, software, s.file.Toolchain())
	c.offer = build
	if build == nil {
		for _, level := range s.levelsAbove() {
			if build = s.buildOf(w, software, level); build != nil {
				c.level = level
				break
			}
		}
	}
	if build == nil && s.isMostlySystem(software) {
		build = s.buildOf(w, software, easyconfig.System())
		c.offer = build
	}
	if build != nil {
		// Builds differ in their packages, but hardly in their other files.
		if c.match, ok = w.match(stockOf(build), namesakes); ok || w.isPackage() {
			return c, ok && !c.isAside
		}
	}
	if newest = cmp.Or(newest, s.newestStock(software)); newest == nil {
		return c, false
	}
	c.match, ok = w.match(newest, namesakes)
	c.claim.version = ""
	return c, ok && !c.isAside
}

// buildOf returns the newest and plainest build of a software for a toolchain, within the bounds if there is one.
func (s *Suppliers) buildOf(w wish, software string, toolchain easyconfig.Toolchain) *easyconfig.File {
	builds := slices.DeleteFunc(s.trees.Builds(software, toolchain), func(build *easyconfig.File) bool {
		return usesPython2(build) && !usesPython2(s.file)
	})
	if len(builds) == 0 {
		return nil
	}
	return slices.MinFunc(builds, func(a, b *easyconfig.File) int {
		return cmp.Or(text.TrueFirst(w.Allows(a.Version()), w.Allows(b.Version())), version.Compare(b.Version(), a.Version()), len(a.Suffix())-len(b.Suffix()))
	})
}

func usesPython2(file *easyconfig.File) bool {
	dep, _ := file.Dependency(facts.Python)
	return dep.Role != easyconfig.Build && strings.HasPrefix(dep.Version, "2.")
}

// isMostlySystem reports whether a software is one that all generations share, as the solver sees it.
func (s *Suppliers) isMostlySystem(software string) bool {
	entries := s.trees.Entries(software)
	tree.SummariseAll(entries)
	balance := 0
	for _, entry := range entries {
		if balance--; entry.Summary().Spec.Toolchain.IsSystem() {
			balance += 2
		}
	}
	return balance >= 0
}
