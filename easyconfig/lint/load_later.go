package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// This file keeps the rules from refusing what an EasyBuild has that the facts do not describe.

// LaterRelease returns the version of a tree's newest easyconfig of EasyBuild, if that is later than the tree's facts, or else "".
func LaterRelease(t *tree.Tree) string {
	if newest := newestEasyBuild(t); newest != "" && version.Compare(newest, t.Options().Facts.Release()) > 0 {
		return newest
	}
	return ""
}

// hasLaterRules reports whether upstream's CI would judge a tree by the exemptions that came after 5.2.1.
// The tree of a release has the easyconfig of the release before.
func hasLaterRules(t *tree.Tree) bool {
	newest := newestEasyBuild(t)
	return newest == "" || version.Compare(newest, "5.2.1") >= 0
}

func newestEasyBuild(t *tree.Tree) (newest string) {
	for _, entry := range t.Entries("EasyBuild") {
		release := strings.TrimSuffix(strings.TrimPrefix(entry.FileName, "EasyBuild-"), ".eb")
		if entry.IsSettled() && strings.Trim(release, "0123456789.") == "" && (newest == "" || version.Compare(release, newest) > 0) {
			newest = release
		}
	}
	return newest
}

// unlessLater makes a finding a warning in a tree of a later EasyBuild, in which it may be no fault.
func (p *pass) unlessLater(f *Finding) {
	if f.rule == nil || p.graph == nil || p.graph.laterRelease() == "" {
		return
	}
	if !strings.HasSuffix(f.Message, "?") {
		f.Message += "."
	}
	f.Message += fmt.Sprintf(" The tree has EasyBuild %s and the facts are those of %s; `ebsmith facts sync` takes the installed one's",
		p.graph.laterRelease(), p.facts().Release())
	f.soften()
}

// soften makes a finding a warning, whose fix is a decision.
func (f *Finding) soften() {
	if f.Severity = Warning; f.Fix != nil {
		f.Fix.OnRequest = true
	}
}

// unlessNew is unlessLater for a name, except that a near miss of a known one stays an error.
func (p *pass) unlessNew(f *Finding, name string, known []string) {
	if name != "" && p.canAffordMore() && len(text.Nearest(name, known, 1)) == 0 {
		p.unlessLater(f)
	}
}

// usedName is a name that the facts lack, with the rule that would report it.
type usedName struct{ rule, name string }

// isInUse reports whether another file of the tree, which is not under review, uses a name that the facts lack.
func (p *pass) isInUse(used usedName) bool {
	if p.graph == nil || !p.wants(used.rule) {
		return false
	}
	vouches := func(entry *tree.Entry) bool {
		if !entry.IsSettled() || entry.FileName == p.fileName() {
			return false
		}
		other, err := entry.Peek()
		return err == nil && p.sharesName(other, used)
	}
	// The files of the same software mostly spare a search of the whole tree.
	near := slices.Concat(p.tree.Entries(p.file.Name()), p.tree.Entries(used.name))
	return p.canAffordMore() && slices.ContainsFunc(near, vouches) || slices.ContainsFunc(p.graph.usedNames()[used], vouches)
}

func (p *pass) sharesName(other *easyconfig.File, used usedName) bool {
	switch used.rule {
	case "unknown-easyblock":
		return className(other.EasyblockName()) == used.name
	case "unknown-toolchain":
		return other.Toolchain().Name == used.name || other.Name() == used.name && other.DefinesToolchain()
	}
	block := other.Easyblock()
	if _, known := block.Parameter(used.name); known || block == nil || !other.Param(used.name).Exists() {
		return false
	}
	// A parameter that some easyblock is known to have is not one that all have got since.
	return p.file.Easyblock().Is(block.Name) || !slices.ContainsFunc(p.easyblockNames(), func(class string) bool {
		owner, _ := p.facts().Easyblock(class)
		_, owns := owner.Parameter(used.name)
		return owns
	})
}

// indexNames finds the files that may use unknown names, by their text alone.
func (g *treeGraph) indexNames() map[usedName][]*tree.Entry {
	entries := g.tree.All()
	found := make([][]usedName, len(entries))
	parallel.Each(len(entries), func(i int) {
		src, _ := entries[i].Source() // a file that cannot be read uses nothing
		found[i] = unknownNames(src, g.tree.Options().Facts)
	})
	index := map[usedName][]*tree.Entry{}
	for i, names := range found {
		for _, name := range names {
			index[name] = append(index[name], entries[i])
		}
	}
	return index
}

var toolchainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`name['"] *: *['"]([^'"]+)`) })

func unknownNames(src string, known *facts.Set) (names []usedName) {
	written, _, _ := textualParam(src, "easyblock")
	software, _, _ := textualParam(src, "name")
	block, isKnown := known.Easyblock(cmp.Or(className(written), known.EasyblockFor(software)))
	if !isKnown && written != "" {
		names = append(names, usedName{"unknown-easyblock", strings.Clone(className(written))})
	}
	for at := 0; at < len(src); at = text.NextLine(src, at) {
		name := src[at : at+wordLength(src[at:])]
		if name == "" || strings.HasPrefix(name, "local_") || !strings.HasPrefix(strings.TrimLeft(src[at+len(name):], " "), "=") {
			continue
		}
		_, isGeneral := known.Parameter(known.CanonicalParameter(name))
		if _, isOwn := block.Parameter(name); isKnown && !isGeneral && !isOwn {
			names = append(names, usedName{"unknown-param", strings.Clone(name)})
		}
		if name != "toolchain" {
			continue
		}
		if match := toolchainName().FindStringSubmatch(src[at:min(at+200, len(src))]); match != nil {
			if _, isToolchain := known.Toolchain(match[1]); !isToolchain {
				names = append(names, usedName{"unknown-toolchain", strings.Clone(match[1])})
			}
		}
	}
	return names
}
