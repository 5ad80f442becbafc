package extension

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// provided returns the packages that are there besides a file's extensions. Of several
// providers the nearest counts, since its module is loaded last.
func (l language) provided(file *easyconfig.File, dependencies []*easyconfig.File, interpreter string) map[string]resolve.Provider {
	packages := map[string]resolve.Provider{}
	if l == rLang {
		for _, name := range upstream.PartsOfR() {
			l.add(packages, name, "R", interpreter)
		}
	}
	l.addOwn(packages, file)
	for _, dependency := range dependencies {
		l.addExtensions(packages, dependency)
		l.addOwn(packages, dependency)
	}
	for _, ext := range file.Extensions() {
		if ext.Version == "" { // a bare name only checks that something else has installed it
			l.add(packages, ext.Name, file.Name(), "")
		}
	}
	// A dependency that the tree lacks still has a name and a version.
	for _, dep := range file.Dependencies() {
		isLoaded := func(f *easyconfig.File) bool { return f.Name() == dep.Name }
		if dep.Role != easyconfig.Build && !slices.ContainsFunc(dependencies, isLoaded) {
			l.add(packages, dep.Name, dep.Name, dep.Version)
		}
	}
	return packages
}

func (l language) add(packages map[string]resolve.Provider, name, by, version string) {
	if _, found := packages[l.key(name)]; !found {
		packages[l.key(name)] = resolve.Provider{By: by, Version: version}
	}
}

func (l language) addExtensions(packages map[string]resolve.Provider, file *easyconfig.File) {
	for _, ext := range file.Extensions() {
		if languageOf(file, ext) == l {
			l.add(packages, ext.Name, file.Name()+"/"+file.Version(), ext.Version)
		}
	}
}

// addOwn adds what a file installs from its own sources and components.
func (l language) addOwn(packages map[string]resolve.Provider, file *easyconfig.File) {
	if !l.isUsedBy(file) {
		return
	}
	for _, component := range file.Components() {
		l.add(packages, component.Name, file.Name()+"/"+file.Version(), component.Version)
	}
	// A bundle's name is that of a package only if it has one of the same version.
	_, isPackage := archive(file.SourceLists()[0])
	if isPackage || slices.ContainsFunc(file.Extensions(), func(ext easyconfig.Extension) bool { return isTied(file, ext) }) {
		for _, name := range l.namesOf(file) {
			l.add(packages, name, file.Name(), file.Version())
		}
	}
}

// isUsedBy tells a software that may install a package from one that only has its name,
// as the library protobuf has that of the Python package.
func (l language) isUsedBy(file *easyconfig.File) bool {
	return languageOfClass(file.Easyblock()) == l || slices.ContainsFunc(file.Dependencies(), func(dep easyconfig.Dependency) bool {
		return dep.Name == string(l) && dep.Role != easyconfig.Build
	})
}

// namesOf returns the names that the package of a file's own software may have.
func (l language) namesOf(file *easyconfig.File) []string {
	names := []string{file.Name(), strings.TrimSuffix(file.Name(), "-R")}
	if l == python {
		names = pythonNames(file.Name())
	}
	projects, _ := locate(file.SourceLists()[0], file.Version())
	if project := l.projectIn(projects); project != "" {
		names = append(names, project)
	}
	return names
}

// A packageFinder finds the easyconfigs that a file could depend on for a package.
type packageFinder struct {
	lang   language
	file   *easyconfig.File
	trees  *tree.Tree
	byKey  map[string][]string // the names of software
	offers map[string]offer
}

func (l language) newFinder(file *easyconfig.File, trees *tree.Tree) *packageFinder {
	s := &packageFinder{lang: l, file: file, trees: trees, byKey: map[string][]string{}, offers: map[string]offer{}}
	for _, name := range trees.Names() {
		keys := []string{strings.TrimSuffix(name, "-R")}
		if l == python {
			keys = pythonNames(name)
		}
		for _, key := range keys {
			s.byKey[key] = append(s.byKey[key], name)
		}
	}
	return s
}

// find returns an easyconfig in the file's toolchain hierarchy that brings a package, or
// nil. It looks at software of that name, and in the bundles that each generation has.
func (s *packageFinder) find(name string) *easyconfig.File {
	key := s.lang.key(name)
	for _, software := range slices.Concat(s.byKey[key], facts.UsualBundles(string(s.lang))) {
		if offer := s.offer(software); offer.packages[key].By != "" {
			return offer.file
		}
	}
	return nil
}

type offer struct {
	file     *easyconfig.File
	packages map[string]resolve.Provider
}

// offer returns the newest easyconfig of a software that the file could depend on.
func (s *packageFinder) offer(software string) offer {
	found, known := s.offers[software]
	if known || software == s.file.Name() {
		return found
	}
	for _, f := range s.trees.Builds(software, s.file.Toolchain()) {
		if found.file == nil || cmp.Or(version.Compare(f.Version(), found.file.Version()), len(found.file.Suffix())-len(f.Suffix())) > 0 {
			found.file = f
		}
	}
	if found.file != nil {
		found.packages = map[string]resolve.Provider{}
		s.lang.addExtensions(found.packages, found.file)
		s.lang.addOwn(found.packages, found.file)
	}
	s.offers[software] = found
	return found
}
