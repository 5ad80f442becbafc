package needs

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Gap is a requirement that a file's dependencies do not meet.
type Gap struct {
	requirement.Requirement
	// Have is the dependency that brings the package in another version, if there is one.
	Have requirement.Provider
	// Offer is an easyconfig that the file could depend on for it, or nil, and Fits tells that its version would do.
	Offer *easyconfig.File
	Fits  bool
}

// Gaps returns what a file lacks of the packages of a language, which is Python or R.
func Gaps(file *easyconfig.File, trees *tree.Tree, l Language, packages []requirement.Requirement) []Gap {
	interpreter := l.Version(file, trees)
	node := graph.New(trees).NodeOf(file)
	loaded, _ := LoadedWith(node) // those that are missing have been reported
	atRun := l.Provided(file, loaded, interpreter)
	tools := buildDependencies(node)
	atBuild := l.Provided(file, slices.Concat(tools, loaded), interpreter)
	own := map[string]requirement.Provider{}
	l.addExtensions(own, file)
	maps.Copy(atRun, own)
	maps.Copy(atBuild, own)
	for _, tool := range tools {
		l.add(atBuild, tool.Name(), tool.Name(), tool.Version())
	}
	finder := l.NewFinder(file, trees)
	var gaps []Gap
	for _, need := range packages {
		gap := Gap{Requirement: need, Have: atRun[l.Key(need.Name)]}
		if need.Build {
			gap.Have = atBuild[l.Key(need.Name)]
		}
		if gap.Have.Meets(need) {
			continue
		}
		var offered requirement.Provider
		gap.Offer, offered = finder.supplier(need)
		gap.Fits = offered.Meets(need)
		gaps = append(gaps, gap)
	}
	return gaps
}

// WouldCycle reports whether the offer is built on a file's software, so that the file cannot depend on it.
func (g Gap) WouldCycle(file *easyconfig.File, trees *tree.Tree) bool {
	isOwn := func(spec easyconfig.Spec) bool { return spec.Name == file.Name() && !spec.Toolchain.IsSystem() }
	return slices.ContainsFunc(graph.Closure(graph.All, graph.New(trees).NodeOf(g.Offer)), func(node *graph.Node) bool {
		// The trees may not have the software yet, and then only an edge names it.
		return isOwn(node.Spec()) || slices.ContainsFunc(node.Edges(), func(e graph.Edge) bool { return e.To == nil && isOwn(e.Spec()) })
	})
}

// buildDependencies returns the files of the build dependencies, and of what is loaded with them.
func buildDependencies(n *graph.Node) (tools []*easyconfig.File) {
	var theirs []*easyconfig.File
	for _, e := range n.Edges() {
		if tool := fileOf(e.To); e.Kind == graph.Build && tool != nil {
			loaded, _ := LoadedWith(e.To)
			tools, theirs = append(tools, tool), append(theirs, loaded...)
		}
	}
	return append(tools, theirs...)
}

// supplier is find, but for a build it also knows two more kinds: a backend that comes with its front end, as
// poetry-core does with poetry, and a program that PyPI merely wraps, as it does CMake.
func (s *Finder) supplier(need requirement.Requirement) (*easyconfig.File, requirement.Provider) {
	key := s.lang.Key(need.Name)
	if found := s.Find(need.Name); found != nil {
		return found, s.offer(found.Name()).packages[key]
	}
	if !need.Build {
		return nil, requirement.Provider{}
	}
	family, _, _ := strings.Cut(key, "-")
	for _, software := range slices.Concat(s.byKey[key], s.byKey[family]) {
		switch offer := s.offer(software); {
		case offer.packages[key].By != "":
			return offer.file, offer.packages[key]
		case offer.file != nil && s.lang.Key(software) == key:
			return offer.file, requirement.Provider{By: software, Version: offer.file.Version()}
		}
	}
	return nil, requirement.Provider{}
}

// NewestRelease returns the newest release of a needed package that a file could have as an extension.
func NewestRelease(ctx context.Context, client *upstream.Client, need requirement.Requirement, file *easyconfig.File, interpreter string) (upstream.Release, error) {
	catalog := client.Python(pep.Environment{Python: interpreter, Arch: file.Options().Arch})
	if lists := file.SourceLists(); need.Kind == requirement.RPackage {
		catalog = client.R(upstream.RTarget{Version: interpreter, Bioconductor: BioconductorOf(lists[len(lists)-1])})
	}
	for release, err := range catalog.Releases(ctx, need.Name) {
		if err != nil || release.Unfit == "" && need.Allows(release.Version) {
			return release, err
		}
	}
	return upstream.Release{}, errors.New("none of its releases will do")
}
