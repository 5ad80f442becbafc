package needs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Provided returns the packages that are there besides a file's extensions. Of several
// providers the nearest counts, since its module is loaded last.
func (l Language) Provided(file *easyconfig.File, dependencies []*easyconfig.File, interpreter string) map[string]requirement.Provider {
	packages := map[string]requirement.Provider{}
	if l == R {
		for _, name := range facts.PartsOfR() {
			l.add(packages, name, string(l), interpreter)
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

func (l Language) add(packages map[string]requirement.Provider, name, by, version string) {
	if _, found := packages[l.Key(name)]; !found {
		packages[l.Key(name)] = requirement.Provider{By: by, Version: version}
	}
}

func (l Language) addExtensions(packages map[string]requirement.Provider, file *easyconfig.File) {
	for _, ext := range file.Extensions() {
		if LanguageOfExtension(file, ext) == l {
			l.add(packages, ext.Name, file.Name()+"/"+file.Version(), ext.Version)
		}
	}
}

// addOwn adds what a file installs from its own sources and components.
func (l Language) addOwn(packages map[string]requirement.Provider, file *easyconfig.File) {
	if !l.isUsedBy(file) {
		return
	}
	for _, component := range file.Components() {
		l.add(packages, component.Name, file.Name()+"/"+file.Version(), component.Version)
	}
	// A bundle's name is that of a package only if it has one of the same version.
	_, isPackage := Archive(file.SourceLists()[0])
	if isPackage || slices.ContainsFunc(file.Extensions(), func(ext easyconfig.Extension) bool { return IsTied(file, ext) }) {
		for _, name := range l.namesOf(file) {
			l.add(packages, name, file.Name(), file.Version())
		}
	}
}

// isUsedBy tells a software that may install a package from one that only has its name,
// as the library protobuf has that of the Python package.
func (l Language) isUsedBy(file *easyconfig.File) bool {
	return languageOfClass(file.Easyblock()) == l || slices.ContainsFunc(file.Dependencies(), func(dep easyconfig.Dependency) bool {
		return dep.Name == string(l) && dep.Role != easyconfig.Build
	})
}

// namesOf returns the names that the package of a file's own software may have.
func (l Language) namesOf(file *easyconfig.File) []string {
	names := []string{file.Name(), strings.TrimSuffix(file.Name(), "-R")}
	if l == Python {
		names = facts.PyPINames(file.Name())
	}
	projects, _ := Locate(file.SourceLists()[0], file.Version())
	if project := l.ProjectIn(projects); project != "" {
		names = append(names, project)
	}
	return names
}

// A Finder finds the easyconfigs that a file could depend on for a package.
type Finder struct {
	lang   Language
	file   *easyconfig.File
	trees  *tree.Tree
	byKey  map[string][]string // the names of software
	offers map[string]offer
}

// NewFinder returns a finder for the packages of the language that a file asks for.
func (l Language) NewFinder(file *easyconfig.File, trees *tree.Tree) *Finder {
	s := &Finder{lang: l, file: file, trees: trees, byKey: map[string][]string{}, offers: map[string]offer{}}
	for _, name := range trees.Names() {
		keys := []string{strings.TrimSuffix(name, "-R")}
		if l == Python {
			keys = facts.PyPINames(name)
		}
		for _, key := range keys {
			s.byKey[key] = append(s.byKey[key], name)
		}
	}
	return s
}

// Find returns an easyconfig in the file's toolchain hierarchy that brings a package, or
// nil. It looks at software of that name, in the bundles that each generation has, and at names such as PyTables for tables.
func (s *Finder) Find(name string) *easyconfig.File {
	key := s.lang.Key(name)
	for _, software := range slices.Concat(s.byKey[key], facts.UsualBundles(string(s.lang)), s.byKey["py"+key], s.byKey["python-"+key]) {
		if offer := s.offer(software); offer.packages[key].By != "" {
			return offer.file
		}
	}
	return nil
}

type offer struct {
	file     *easyconfig.File
	packages map[string]requirement.Provider
}

// offer returns the newest easyconfig of a software that the file could depend on.
func (s *Finder) offer(software string) offer {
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
		found.packages = map[string]requirement.Provider{}
		s.lang.addExtensions(found.packages, found.file)
		s.lang.addOwn(found.packages, found.file)
	}
	s.offers[software] = found
	return found
}
