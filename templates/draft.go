package templates

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Software is what is known before the archive is read. Only Name and Version are required.
type Software struct {
	Name, Version string
	Homepage      string
	Description   string
	ModuleClass   string
	URL           string // of the source; a local path if it cannot be downloaded
	SHA256        string

	project string // the name on PyPI, if that is no spelling of Name
}

// A Draft is a template together with what an archive says about the software.
type Draft struct {
	// Needs are the easyconfigs that the build calls for.
	Needs []Need
	// Language is "Python" or "R" for a package of one of these, and Requirements are the packages that it asks for.
	Language     string
	Requirements []Requirement
	// Guesses are what a person should check.
	Guesses []Guess
	// Open is what a person must still do before the software can be built.
	Open []string

	software Software
	template *Template
	reader
	found findings
}

// A Need is a dependency without a version.
type Need struct {
	Name    string
	Build   bool
	AtLeast string // the oldest version that will do, if the source says so
	Range   string // all that the source says of the version, as in [Bound]
	Reason  string
}

// A Requirement is a package that some easyconfig may provide, by itself or as an extension.
type Requirement struct {
	Text  string // as the source writes it, as in `numpy>=2; python_version > "3.9"`
	Build bool
	File  string // that asks for it
}

// A Guess is a parameter whose value was not given and is not certain.
type Guess struct {
	Parameter string
	Reason    string
}

// findings are what the readers of build files have learnt.
type findings struct {
	homepage, description string
	topics                string   // further words that hint at the module class
	programs              []string // paths below the installation
	libraries             []string // names, without "lib" and the ending
	files, dirs           []string // further sanity paths, which may hold templates
	evidence              string   // the file that the paths were taken from
	ownChecks             bool     // the easyblock checks the installation well enough
	module                string   // the name to import, if it is not the default
	crates                []Crate
	component             *Template
	asked                 []string          // libraries that the build looks for
	python                map[string]string // further placeholders, as Python
}

// readers are the values of a template's "inspect" setting.
func readers() map[string]func(*Draft) {
	return map[string]func(*Draft){
		"autotools": (*Draft).readAutotools, "cmake": (*Draft).readCMake, "meson": (*Draft).readMeson,
		"make": (*Draft).readMake, "python": (*Draft).readPython, "cargo": (*Draft).readCargo, "go": (*Draft).readGo,
		"r": (*Draft).readR, "perl": (*Draft).readPerl, "files": (*Draft).readFiles, "binary": (*Draft).readBinary,
		"component": (*Draft).readComponent,
	}
}

func isBuildFile(base string) bool {
	switch base {
	case "configure.ac", "configure.in", "Makefile.am", "CMakeLists.txt", "meson.build", "Makefile", "makefile",
		"GNUmakefile", "pyproject.toml", "setup.cfg", "PKG-INFO", "METADATA", "entry_points.txt", "requires.txt",
		"Cargo.toml", "Cargo.lock", "go.mod", "main.go", "DESCRIPTION", "Makefile.PL", "Build.PL", "META.json",
		"README", "README.md", "README.rst", "README.txt":
		return true
	}
	return false
}

type noArchive struct{}

func (noArchive) Folder() string         { return "" }
func (noArchive) Files() []string        { return nil }
func (noArchive) Text(string) string     { return "" }
func (noArchive) Executable(string) bool { return false }

// plainName matches what is safe as a file name and, unquoted, in a shell command.
var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.+-]{0,79}$`) })

// Check reports whether a name and a version can be those of an easyconfig.
func (s Software) Check() error {
	for _, field := range [][2]string{{"name", s.Name}, {"version", s.Version}} {
		if !plainName().MatchString(field[1]) {
			return fmt.Errorf("%q cannot be a %s: use up to 80 letters, digits and _ . + -, the first a letter or digit",
				field[1], field[0])
		}
	}
	return nil
}

// Inspect starts a draft from the build files of an archive, which may be nil. The error is that of [Software.Check].
func (t *Template) Inspect(software Software, archive Archive) (*Draft, error) {
	if err := software.Check(); err != nil {
		return nil, err
	}
	if archive == nil {
		archive = noArchive{}
	}
	d := &Draft{software: software, template: t, reader: newReader(archive)}
	d.found.python = map[string]string{}
	d.follow(t)
	for _, fault := range d.damaged {
		d.Open = append(d.Open, "add by hand what the build asks for, as "+fault)
	}
	d.guessPaths()
	d.guessAbout()
	if asked := d.found.asked; len(asked) > 0 {
		d.guess("dependencies", "the build also looks for %s; add what it needs with --dep", strings.Join(asked, ", "))
	}
	return d, nil
}

// follow takes the dependencies of a template and runs its readers.
func (d *Draft) follow(t *Template) {
	const reason = "the template asks for it"
	for _, name := range t.header.BuildDependencies {
		d.need(Need{Name: name, Build: true, Reason: reason})
	}
	for _, name := range t.header.Dependencies {
		d.need(Need{Name: name, Reason: reason})
	}
	for _, name := range t.header.Readers {
		readers()[name](d)
	}
}

// need adds a dependency, or a lower bound to one that is there.
func (d *Draft) need(n Need) {
	switch i := slices.IndexFunc(d.Needs, func(have Need) bool { return have.Name == n.Name }); {
	case n.Name == d.software.Name:
	case i < 0:
		d.Needs = append(d.Needs, n)
	case n.Range != "":
		d.Needs[i].AtLeast, d.Needs[i].Range, d.Needs[i].Reason = n.AtLeast, n.Range, n.Reason
	}
}

// bound takes what a build file asks of a tool or an interpreter, if anything.
func (d *Draft) bound(b Bound, build bool) {
	if b.Range != "" {
		d.need(Need{Name: b.Software, Build: build, AtLeast: firstMatch(`>=\s*`+dotted, b.Range), Range: b.Range, Reason: b.Reason})
	}
}

func (d *Draft) guess(parameter, format string, args ...any) {
	d.Guesses = append(d.Guesses, Guess{parameter, fmt.Sprintf(format, args...)})
}

// about keeps the first homepage and description that a build file gives.
func (d *Draft) about(homepage, description string) {
	if strings.HasPrefix(homepage, "http://") || strings.HasPrefix(homepage, "https://") {
		d.found.homepage = cmp.Or(d.found.homepage, strings.Fields(homepage)[0])
	}
	d.found.description = cmp.Or(d.found.description, strings.Join(strings.Fields(description), " "))
}

// maxPaths keeps sanity checks to a sample, as people write them.
const maxPaths = 6

// collect adds a name from a build file to a list, unless it holds a variable or anything else that is not plain.
func collect(list *[]string, folder, name string) {
	if len(*list) < maxPaths && plainName().MatchString(name) && !slices.Contains(*list, folder+name) {
		*list = append(*list, folder+name)
	}
}

func (d *Draft) program(name string) { collect(&d.found.programs, "bin/", name) }
func (d *Draft) library(name string) { collect(&d.found.libraries, "", name) }
