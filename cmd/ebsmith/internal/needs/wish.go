package needs

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// A wish is a requirement as the things that would show it to be met.
type wish struct {
	requirement.Requirement
	// things come with the best evidence first. The first is the very thing.
	things []thing
	// spellings are the names that the software may have, likeliest first.
	spellings []string
}

func wishOf(r requirement.Requirement) wish {
	if r.Kind == requirement.Header && libraryIn(r.Name) != "" { // CMake's find_file looks for any file
		r.Kind = requirement.Library
	}
	w := wish{Requirement: r}
	if r.Kind == requirement.Library {
		if bare := libraryIn(r.Name); bare != "" {
			w.Name = bare
		}
	}
	w.things = []thing{thingOf(r.Kind, w.Name)}
	switch r.Kind {
	case requirement.PythonPackage, requirement.RPackage:
		w.spellings = []string{r.Name, r.Name + "-python", r.Name + "-R"}
	case requirement.PerlModule, requirement.Program:
		w.spellings = []string{r.Name}
	case requirement.Header:
		name := strings.TrimSuffix(r.Name, path.Ext(r.Name))
		if folder, below, isDeep := strings.Cut(r.Name, "/"); isDeep {
			name = folder
			w.things = append(w.things, thing{requirement.Header, folder + "/"})
			// Several projects may share the folder of their maker, each with its library's name below it.
			if inner, _, isDeeper := strings.Cut(below, "/"); isDeeper && !facts.IsAnyProjectsName(inner) {
				w.things = append(w.things, thing{requirement.Library, stem(inner)})
			}
		}
		w.spellings = withoutVersions(name)
		w.things = append(w.things, thing{requirement.Software, stem(name)}, thing{requirement.Library, stem(name)})
	case requirement.Software, requirement.Interpreter:
		w.spellings, w.things = []string{r.Name}, []thing{{requirement.Software, stem(r.Name)}}
	default:
		w.spellings = withoutVersions(w.Name)
		for _, name := range w.spellings[:min(2, len(w.spellings))] {
			w.things = append(w.things, thing{requirement.Software, stem(name)})
			if r.Kind != requirement.Library {
				w.things = append(w.things, thingOf(requirement.CMakePackage, name), thingOf(requirement.PkgConfig, name),
					thing{requirement.Library, strings.TrimPrefix(fold(name), "lib")}, thing{requirement.Header, strings.ToLower(name) + "/"})
			}
		}
		if r.Kind != requirement.Library { // the package of a code generator has the name of its program
			w.things = append(w.things, thing{requirement.Program, strings.ToLower(r.Name)})
		}
	}
	return w
}

// withoutVersions returns a name, and what is left as more and more of a version is cut off its end:
// gtk+-3.0, gtk+-3 and gtk+.
func withoutVersions(name string) []string {
	const numeral = "0123456789"
	names := []string{name}
	if bare := strings.TrimRight(name, numeral); strings.HasSuffix(bare, ".") {
		names = append(names, bare[:len(bare)-1])
	}
	unnumbered := strings.TrimRight(name, numeral+".")
	// Two letters and a digit, as in DB2, are a name of their own.
	if bare := strings.TrimRight(unnumbered, "-_"); len(bare) > 1 && len(name) > len("DB2") {
		names = append(names, bare, strings.TrimRight(bare, numeral))
	}
	return slices.Compact(names)
}

// family returns the software of which the thing may be one part, as boost_system and icu-uc are, or "".
func (w wish) family() string {
	if at := strings.IndexAny(w.Name, "_-"); at > 2 && (w.Kind == requirement.Library || w.Kind == requirement.PkgConfig) {
		return w.Name[:at]
	}
	return ""
}

func (w wish) isPackage() bool {
	return w.Kind == requirement.PythonPackage || w.Kind == requirement.RPackage || w.Kind == requirement.PerlModule
}

// sorts returns the ways in which the tables of facts may know the name.
func (w wish) sorts() []facts.Sort {
	return map[requirement.Kind][]facts.Sort{
		requirement.CMakePackage: {facts.PackageName}, requirement.PkgConfig: {facts.PackageName}, requirement.Software: {facts.PackageName},
		requirement.Library: {facts.LibraryName}, requirement.Header: {facts.HeaderName}, requirement.Program: {facts.ProgramName},
	}[w.Kind]
}

// A match is how a stock meets a wish.
type match struct {
	*stock
	claim
	// isNamesake tells that the software has the thing's name. rank is the place of the evidence among the wish's things.
	isNamesake bool
	rank       int
}

// match tells whether a stock meets the wish, given the software that has its name.
func (w wish) match(s *stock, namesakes []string) (m match, ok bool) {
	m = match{stock: s, isNamesake: slices.Contains(namesakes, s.software)}
	if m.rank = slices.IndexFunc(w.things, func(t thing) bool { return s.claims[t].why != "" }); m.rank >= 0 {
		m.claim, ok = s.claims[w.things[m.rank]], true
	} else {
		m.rank = len(w.things)
	}
	isCode := w.Kind == requirement.Library || w.Kind == requirement.Header || w.Kind == requirement.PkgConfig
	switch {
	case w.isPackage():
		if !ok && w.Kind == requirement.PerlModule && s.software == facts.Perl && facts.IsPartOfPerl(w.Name) {
			m.why, ok = "it is part of Perl", true
		} else if !ok && w.Kind == requirement.PerlModule && m.isNamesake && s.isPackage {
			m.why, ok = "it has that name", true
		}
	case m.isNamesake && (ok || !isCode || !s.isPackage):
		m.claim, ok = claim{why: "it has that name"}, true
		if !facts.HasOwnNumbering(w.Name) {
			m.claim.version = s.version
		}
	}
	return m, ok
}

// mayDropLib reports whether a software's name may have a "lib" that the thing's lacks, or the other way round.
func (w wish) mayDropLib() bool { return !w.isPackage() && w.Kind != requirement.Program }
