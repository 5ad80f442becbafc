package filerules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// This file accepts the names that the facts lack, but that the tree uses.

// usedName is a name that the facts lack.
type usedName struct {
	kind nameKind
	name string
}

type nameKind uint8

const (
	easyblockName nameKind = iota
	toolchainName
	parameterName
)

type usedNamesKey struct{}

// isInUse reports whether another file of the tree, which is not under review, uses a name that the facts lack.
func isInUse(p *lint.Pass, used usedName) bool {
	if p.Tree == nil {
		return false
	}
	vouches := func(entry *tree.Entry) bool {
		if !entry.IsSettled() || entry.FileName == p.FileName() {
			return false
		}
		other, err := p.Peek(entry)
		return err == nil && sharesName(p, other, used)
	}
	// The files of the same software mostly spare a search of the whole tree.
	near := slices.Concat(p.Tree.Entries(p.File.Name()), p.Tree.Entries(used.name))
	index := func() map[usedName][]*tree.Entry { return indexNames(p.Tree) }
	return p.CanAffordMore() && slices.ContainsFunc(near, vouches) || slices.ContainsFunc(lint.Shared(p, usedNamesKey{}, index)[used], vouches)
}

func sharesName(p *lint.Pass, other *easyconfig.File, used usedName) bool {
	switch used.kind {
	case easyblockName:
		return className(other.EasyblockName()) == used.name
	case toolchainName:
		return other.Toolchain().Name == used.name || other.Name() == used.name && other.DefinesToolchain()
	}
	block := other.Easyblock()
	if _, known := block.Parameter(used.name); known || block == nil || !other.Param(used.name).Exists() {
		return false
	}
	// A parameter that some easyblock is known to have is not one that all have got since.
	return p.File.Easyblock().Is(block.Name) || !slices.ContainsFunc(inspect.EasyblockNames(p), func(class string) bool {
		owner, _ := p.Facts().Easyblock(class)
		_, owns := owner.Parameter(used.name)
		return owns
	})
}

// indexNames finds the files that may use unknown names, by their text alone.
func indexNames(t *tree.Tree) map[usedName][]*tree.Entry {
	entries := t.All()
	found := make([][]usedName, len(entries))
	tree.Overlap(len(entries), func(i int) {
		src, _ := entries[i].Source() // a file that cannot be read uses nothing
		found[i] = unknownNames(src, t.Options().Facts)
	})
	index := map[usedName][]*tree.Entry{}
	for i, names := range found {
		for _, name := range names {
			index[name] = append(index[name], entries[i])
		}
	}
	return index
}

var writtenToolchain = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`name['"] *: *['"]([^'"]+)`) })

func unknownNames(src string, known *facts.Set) (names []usedName) {
	written, _, _ := lint.TextualParam(src, "easyblock")
	software, _, _ := lint.TextualParam(src, "name")
	block, isKnown := known.Easyblock(cmp.Or(className(written), known.EasyblockFor(software)))
	if !isKnown && written != "" {
		names = append(names, usedName{easyblockName, strings.Clone(className(written))})
	}
	for at := 0; at < len(src); at = text.NextLine(src, at) {
		name := src[at : at+inspect.WordLength(src[at:])]
		if name == "" || strings.HasPrefix(name, "local_") || !strings.HasPrefix(strings.TrimLeft(src[at+len(name):], " "), "=") {
			continue
		}
		_, isGeneral := known.Parameter(known.CanonicalParameter(name))
		if _, isOwn := block.Parameter(name); isKnown && !isGeneral && !isOwn {
			names = append(names, usedName{parameterName, strings.Clone(name)})
		}
		if name != "toolchain" {
			continue
		}
		if match := writtenToolchain().FindStringSubmatch(src[at:min(at+200, len(src))]); match != nil {
			if _, isToolchain := known.Toolchain(match[1]); !isToolchain {
				names = append(names, usedName{toolchainName, strings.Clone(match[1])})
			}
		}
	}
	return names
}
