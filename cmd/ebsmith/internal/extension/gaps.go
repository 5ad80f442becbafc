package extension

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/templates"
)

// A Need is a package that a software requires.
type Need struct {
	upstream.Requirement
	Build bool   // only to be built
	File  string // the build file that says so, if known
}

// ReadNeeds parses the requirements of a package of Python or R, and keeps those that hold in an environment with some extras.
func ReadNeeds(lang string, lines []templates.Requirement, env pep.Environment, extras []string) (needs []Need, unread remark.List) {
	for _, line := range lines {
		requirements, err := upstream.RRequirements(line.Text)
		if language(lang) == python {
			requirements, err = upstream.PythonRequirement(line.Text, env, extras)
		}
		if err != nil {
			unread.Note(remark.Requirement, "the requirement %q is left out: %v", line.Text, err)
			continue
		}
		for _, r := range requirements {
			if r.Name == "oldest-supported-numpy" { // only pins numpy, for the sake of portable wheels
				r = upstream.Requirement{Name: "numpy"}
			}
			if r.Name != lang {
				needs = append(needs, Need{r, line.Build, line.File})
			}
		}
	}
	return needs, unread
}

// LanguageOf returns Python or R if a list's source is installed as a package of that language, and else "".
// The version is that of the interpreter, if the file has one.
func LanguageOf(file *easyconfig.File, list *easyconfig.SourceList, trees *tree.Tree) (lang, version string) {
	l := languageOfList(file, list)
	if l == other {
		return "", ""
	}
	return string(l), l.version(file, trees)
}

// A Gap is a need that a file's dependencies do not meet.
type Gap struct {
	Need
	// Have is the dependency that brings the package in another version, if there is one.
	Have resolve.Provider
	// Offer is an easyconfig that the file could depend on for it, or nil, and Fits tells that its version would do.
	Offer *easyconfig.File
	Fits  bool
}

// Gaps returns what a file lacks of the packages of a language, which is Python or R.
func Gaps(file *easyconfig.File, trees *tree.Tree, lang string, needs []Need) []Gap {
	l := language(lang)
	interpreter := l.version(file, trees)
	node := graph.New(trees).NodeOf(file)
	loaded, _ := loadedWith(node) // those that are missing have been reported
	atRun := l.provided(file, loaded, interpreter)
	tools := buildDependencies(node)
	atBuild := l.provided(file, slices.Concat(tools, loaded), interpreter)
	own := map[string]resolve.Provider{}
	l.addExtensions(own, file)
	maps.Copy(atRun, own)
	maps.Copy(atBuild, own)
	for _, tool := range tools {
		l.add(atBuild, tool.Name(), tool.Name(), tool.Version())
	}
	finder := l.newFinder(file, trees)
	var gaps []Gap
	for _, need := range needs {
		meets := func(p resolve.Provider) bool { return p.By != "" && (p.Version == "" || need.Allows(p.Version)) }
		gap := Gap{Need: need, Have: atRun[l.key(need.Name)]}
		if need.Build {
			gap.Have = atBuild[l.key(need.Name)]
		}
		if meets(gap.Have) {
			continue
		}
		var offered resolve.Provider
		gap.Offer, offered = finder.supplier(need)
		gap.Fits = meets(offered)
		gaps = append(gaps, gap)
	}
	return gaps
}

// buildDependencies returns the files of the build dependencies, and of what is loaded with them.
func buildDependencies(n *graph.Node) (tools []*easyconfig.File) {
	var theirs []*easyconfig.File
	for _, e := range n.Edges() {
		if tool := fileOf(e.To); e.Kind == graph.Build && tool != nil {
			loaded, _ := loadedWith(e.To)
			tools, theirs = append(tools, tool), append(theirs, loaded...)
		}
	}
	return append(tools, theirs...)
}

// supplier is find, but for a build it also knows two more kinds: a backend that comes with its front end, as
// poetry-core does with poetry, and a program that PyPI merely wraps, as it does CMake.
func (s *packageFinder) supplier(need Need) (*easyconfig.File, resolve.Provider) {
	key := s.lang.key(need.Name)
	if found := s.find(need.Name); found != nil {
		return found, s.offer(found.Name()).packages[key]
	}
	if !need.Build {
		return nil, resolve.Provider{}
	}
	family, _, _ := strings.Cut(key, "-")
	for _, software := range slices.Concat(s.byKey[key], s.byKey[family]) {
		switch offer := s.offer(software); {
		case offer.packages[key].By != "":
			return offer.file, offer.packages[key]
		case offer.file != nil && s.lang.key(software) == key:
			return offer.file, resolve.Provider{By: software, Version: offer.file.Version()}
		}
	}
	return nil, resolve.Provider{}
}

// Newest returns the newest release of a needed package that a file could have as an extension.
func (n Need) Newest(ctx context.Context, client *upstream.Client, file *easyconfig.File, lang, interpreter string) (upstream.Release, error) {
	catalog := client.Python(pep.Environment{Python: interpreter, Arch: file.Options().Arch})
	if lists := file.SourceLists(); language(lang) == rLang {
		catalog = client.R(upstream.RTarget{Version: interpreter, Bioconductor: bioconductorOf(lists[len(lists)-1])})
	}
	for release, err := range catalog.Releases(ctx, n.Name) {
		if err != nil || release.Unfit == "" && n.Allows(release.Version) {
			return release, err
		}
	}
	return upstream.Release{}, errors.New("none of its releases will do")
}
