package templates

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A Release is what the build files of one release ask for. They are only searched, and never run.
type Release struct {
	// Bounds are on the build tools and the interpreter.
	Bounds []Bound
	// Python and R are the packages that it requires, if it is built as a package of that language.
	Python, R Packages
	// Crates are those of its Locks. Others are the locks that a build is not thought to use.
	Crates        []Crate
	Locks, Others []string
	// UsesRust tells that it has a Cargo.toml, and Foreign has an open point for each crate that EasyBuild cannot fetch.
	UsesRust bool
	Foreign  []string
	// Damaged names each build file that cannot be read, with the cause.
	Damaged []string
}

// A Bound is a range of versions that a build file asks of a software.
type Bound struct {
	Software string
	// Range is as in ">= 3.1, < 4"; for Python, a specifier of PEP 440.
	Range  string
	Reason string
}

// Packages are the requirements of a package.
type Packages struct {
	Requirements []Requirement
	// Unknown says why those for run time cannot be told, if so.
	Unknown string
}

// IsBuildFile reports whether [ReadRelease] needs the text of a file.
func IsBuildFile(file string) bool { return isBuildFile(path.Base(file)) }

// ReadRelease reads an archive whose build starts in the first of some folders, and may enter the others.
func ReadRelease(archive Archive, folders ...string) Release {
	r := newReader(archive)
	if len(folders) > 0 && slices.ContainsFunc(r.files, func(file string) bool { return strings.HasPrefix(file, path.Clean(folders[0])+"/") }) {
		r.start = path.Clean(folders[0])
	}
	release := Release{Python: r.pythonPackages(), R: r.rPackages()}
	release.Locks, release.Others = r.locks(folders)
	for _, lock := range release.Locks {
		crates, foreign := r.crates(lock)
		release.Crates, release.Foreign = append(release.Crates, crates...), append(release.Foreign, foreign...)
	}
	for file := range r.ownFiles() {
		release.UsesRust = release.UsesRust || path.Base(file) == "Cargo.toml"
	}
	release.Bounds = slices.DeleteFunc([]Bound{r.cmakeBound(), r.mesonBound(), r.rustBound(release.Locks), r.goBound(), r.pythonBound(), r.rBound()},
		func(b Bound) bool { return b.Range == "" })
	release.Damaged = r.damaged
	return release
}

const dotted = `(\d+(?:\.\d+)*)`

// atLeast makes no bound of an empty version.
func atLeast(software, version, file string) Bound {
	if version == "" {
		return Bound{Software: software}
	}
	return Bound{software, ">= " + version, file + " asks for " + version + " or later"}
}

// cmakeBound knows that CMake 4 refuses a project whose policies are those of a version below 3.5.
func (r *reader) cmakeBound() Bound {
	script := withoutComments(r.text("CMakeLists.txt"))
	required := regexp.MustCompile(`(?i)\bcmake_minimum_required\s*\(\s*VERSION\s+"?` + dotted + `(?:\.\.\.` + dotted + `)?`).FindStringSubmatch(script)
	if required == nil {
		return Bound{}
	}
	bound := atLeast("CMake", required[1], "CMakeLists.txt")
	if policies := cmp.Or(required[2], required[1]); version.Compare(policies, "3.5") < 0 {
		bound.Range, bound.Reason = bound.Range+", < 4", "CMakeLists.txt is written for CMake "+policies+", which CMake 4 refuses"
	}
	return bound
}

func (r *reader) mesonBound() Bound {
	return atLeast("Meson", firstMatch(`meson_version\s*:\s*'\s*>=?\s*`+dotted, withoutComments(r.text("meson.build"))), "meson.build")
}

func (r *reader) goBound() Bound {
	return atLeast("Go", firstMatch(`(?m)^go[ \t]+`+dotted, r.text("go.mod")), "go.mod")
}

func (r *reader) rBound() Bound {
	depends := strings.Join(firstParagraph(r.text("DESCRIPTION"))["Depends"], " ")
	return atLeast("R", firstMatch(`\bR\s*\(\s*>=?\s*`+dotted, depends), "DESCRIPTION")
}

func (r *reader) rPackages() (packages Packages) {
	description := firstParagraph(r.text("DESCRIPTION"))
	if description["Package"] == nil {
		packages.Unknown = "it has no DESCRIPTION"
	}
	packages.add(false, "DESCRIPTION", strings.Split(strings.Join(slices.Concat(description["Depends"], description["Imports"], description["LinkingTo"]), ","), ","))
	return packages
}

func (p *Packages) add(build bool, file string, lines []string) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			p.Requirements = append(p.Requirements, Requirement{Text: line, Build: build, File: file})
		}
	}
}
