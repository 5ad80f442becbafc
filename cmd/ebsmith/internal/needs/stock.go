package needs

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// This file reads from an easyconfig what its installation holds.

// A thing is something that an installation holds, under the form of its name in which all spellings are equal.
// A component is of the kind Software, and a folder of headers ends in "/".
type thing struct {
	kind requirement.Kind
	name string
}

func thingOf(kind requirement.Kind, name string) thing {
	switch kind {
	case requirement.Header, requirement.Program, requirement.RPackage, requirement.PerlModule:
		return thing{kind, name}
	case requirement.PythonPackage:
		return thing{kind, facts.PythonName(name)}
	}
	return thing{kind, fold(name)}
}

// fold keeps of a name the letters, in lower case, and the digits.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, strings.ReplaceAll(name, "++", "pp"))
}

// stem is fold without a "lib" at either end, so that z, libz and zlib are one.
func stem(name string) string {
	name = fold(name)
	if bare := strings.TrimSuffix(strings.TrimPrefix(name, "lib"), "lib"); bare != "" {
		return bare
	}
	return name
}

// A claim is why a file is taken to hold a thing.
type claim struct {
	why string
	// version is the thing's own, if that is known.
	version string
	// isAside marks a package that a file installs only for the sake of its own software.
	isAside bool
}

// A stock is what one easyconfig installs. It holds nothing of the syntax tree.
type stock struct {
	software, version string
	claims            map[thing]claim
	// isPackage tells that the software is a package of Python, R or Perl, and so no namesake of a library.
	isPackage bool
	// hasHeaders and hasCode tell what the sanity check shows.
	hasHeaders, hasCode bool
}

func stockOf(file *easyconfig.File) *stock {
	s := &stock{software: file.Name(), version: file.Version(), claims: map[thing]claim{}}
	s.addChecks(file.Param("sanity_check_paths"), file.Templates())
	for _, part := range file.Components() {
		s.hasCode = true // a bundle's check is only a sample
		s.addChecks(part.Options.Get("sanity_check_paths"), file.Templates().For(part.Name, part.Version))
		s.add(requirement.Software, stem(part.Name), claim{why: "it has the component " + part.Name, version: part.Version})
	}
	if other, isOwnClass := strings.CutPrefix(file.EasyblockName(), "EB_"); isOwnClass && other != s.software {
		s.add(requirement.Software, stem(other), claim{why: "it is built as " + other + " is", version: s.version, isAside: true})
	}
	for _, name := range facts.UnnamedFiles(s.software) {
		s.addPath(name, false, "it is known to")
	}
	s.addPackages(file)
	return s
}

func (s *stock) add(kind requirement.Kind, name string, c claim) {
	if _, known := s.claims[thingOf(kind, name)]; !known && name != "" {
		s.claims[thingOf(kind, name)] = c
	}
}

func (s *stock) addChecks(checks easyconfig.Value, templates easyconfig.Templates) {
	for _, key := range []string{"files", "dirs"} {
		for value := range checks.Get(key).Strings() {
			name, _ := templates.Resolve(value.Text())
			s.addPath(path.Clean(name), key == "dirs", "its sanity check has "+name)
		}
	}
}

func (s *stock) addPath(name string, isFolder bool, why string) {
	folder, base := path.Split(name)
	top, below, _ := strings.Cut(name, "/")
	_, config, isCMake := strings.Cut("/"+name, "/cmake/")
	c := claim{why: why}
	switch library := libraryIn(base); {
	case strings.HasSuffix(base, ".pc"):
		s.add(requirement.PkgConfig, strings.TrimSuffix(base, ".pc"), c)
	case strings.HasSuffix(base, "Config.cmake") || strings.HasSuffix(base, "-config.cmake"):
		s.add(requirement.CMakePackage, base[:len(base)-len("config.cmake")], c)
	case isCMake:
		s.add(requirement.CMakePackage, strings.Split(config, "/")[0], c)
	case top == "include":
		s.hasHeaders = true
		if first, _, isDeep := strings.Cut(below, "/"); isDeep || isFolder && below != "" {
			s.add(requirement.Header, first+"/", c)
		}
		s.add(requirement.Header, below, c)
	case isFolder:
		s.hasCode = s.hasCode || slices.Contains([]string{"bin", "lib", "lib64"}, name)
	case folder == "bin/" || folder == "sbin/":
		s.hasCode = true
		s.add(requirement.Program, base, c)
	case library != "":
		s.hasCode = true
		if folder == "lib/" || folder == "lib64/" { // the linker looks nowhere else
			s.add(requirement.Library, library, c)
		}
	}
}

// libraryIn returns the name by which the linker knows a file, or "".
func libraryIn(file string) string {
	name, isLibrary := strings.CutPrefix(file, "lib")
	if bare, _, isShared := strings.Cut(name+".", ".so."); isLibrary && isShared {
		return bare
	}
	if bare, isStatic := strings.CutSuffix(name, ".a"); isLibrary && isStatic {
		return bare
	}
	return ""
}

func (s *stock) addPackages(file *easyconfig.File) {
	isCollection := facts.IsCollectionOfPackages(s.software)
	for _, ext := range file.Extensions() {
		if kind, known := kindOfExtension(file, ext); known {
			isOwn := IsTied(file, ext) || IsNamesake(file, ext)
			c := claim{why: "it has the extension " + ext.Name, version: ext.Version, isAside: !isCollection && !isOwn}
			s.isPackage = s.isPackage || isOwn
			s.add(kind, ext.Name, c)
			s.add(kind, ext.Option("modulename").Text(), c)
		}
	}
	own := claim{why: "it has that name", version: s.version}
	for _, l := range []Language{Python, R} {
		packages := map[string]requirement.Provider{}
		l.addOwn(packages, file)
		for name, by := range packages {
			s.add(l.kind(), name, claim{why: own.why, version: by.Version})
		}
	}
	if kind, known := kindOfClass(file.Easyblock()); known {
		s.isPackage = file.Easyblock().Generic // a library's own easyblock may derive from that of its bindings
		s.add(kind, file.Resolve(file.Param("options").Get("modulename").Text()), claim{why: "that is its modulename", version: s.version})
		if kind == requirement.PerlModule {
			s.add(kind, strings.ReplaceAll(s.software, "-", "::"), own)
		}
	}
	if s.software == string(R) {
		for _, name := range facts.PartsOfR() {
			s.add(requirement.RPackage, name, claim{why: "it is part of R", version: s.version})
		}
	}
}

func (l Language) kind() requirement.Kind {
	if l == R {
		return requirement.RPackage
	}
	return requirement.PythonPackage
}

func kindOfClass(class *facts.Easyblock) (kind requirement.Kind, known bool) {
	if l := languageOfClass(class); l != NoLanguage {
		return l.kind(), true
	}
	return requirement.PerlModule, class.Is("PerlModule")
}

func kindOfExtension(file *easyconfig.File, ext easyconfig.Extension) (kind requirement.Kind, known bool) {
	if l := LanguageOfExtension(file, ext); l != NoLanguage {
		return l.kind(), true
	}
	class, _ := file.Options().Facts.Easyblock(ext.Option("easyblock").Or(file.Param("exts_defaultclass")).Text())
	return requirement.PerlModule, class.Is("PerlModule") || file.Easyblock().HasExtensionsOf(facts.Perl)
}

// servesOnlyBuilds reports whether nothing of the software is needed once its user is built.
func (s *stock) servesOnlyBuilds() bool {
	return facts.IsBuildTool(s.software) || facts.IsOnlyHeaders(s.software) || s.hasHeaders && !s.hasCode
}
