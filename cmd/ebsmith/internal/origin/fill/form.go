// Package fill fills a template in, from what is known of a software and what its archive says. [New] gives a [Form],
// which names the dependencies that it needs, and [Form.Text] the text, to which the package bump can add those.
package fill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/templates"
)

// Software is what is known before the archive is read. Only Name and Version are required.
type Software struct {
	Name, Version string
	Homepage      string
	Description   string
	ModuleClass   string
	URL           string // of the source; a local path if it cannot be downloaded
	SHA256        string
	Peers         Peers // to guess the module class from; may be nil
	// Facts are those of the EasyBuild that must read the result. Nil means the built-in ones.
	Facts *facts.Set

	project string // the name on PyPI, if that is no spelling of Name
}

// A Form is a template together with what an archive says about the software.
type Form struct {
	// Needs are the easyconfigs that the build calls for.
	Needs []requirement.Requirement
	// Asks is what else it looks for, by names that are not those of easyconfigs.
	Asks []requirement.Requirement
	// Extras is what tests and examples need that no option leaves out.
	Extras []requirement.Requirement
	// StartDir is the folder that has the build, unless that is the top.
	StartDir string
	// IsFortran tells that much of what is compiled is Fortran.
	IsFortran bool
	// Language is set for a package of Python or R, and Packages are those that it asks for.
	Language needs.Language
	Packages []requirement.Requirement
	// Guesses are what a person should check.
	Guesses []Guess
	// Open is what a person must still do before the software can be built.
	Open []string

	software Software
	set      *templates.Set
	template *templates.Template
	archive  Archive
	files    []string
	found    findings
}

// A Guess is a parameter whose value was not given and is not certain.
type Guess struct {
	Parameter string
	Reason    string
}

// findings are what has been taken from the archive.
type findings struct {
	homepage, description string
	topics                string   // further words that hint at the module class
	programs              []string // paths below the installation
	libraries             []string // names, without "lib" and the ending
	files, dirs           []string // further sanity paths, which may hold templates
	evidence              string   // the file that the paths were taken from
	command               string   // a call that is known to succeed
	isRead                bool     // a build file was read
	ownChecks             bool     // the easyblock checks the installation well enough
	module                string   // the name to import, if it is not the default
	crates                []buildfile.Crate
	component             *templates.Template
	python                map[string]string // further placeholders, as Python
}

// An Archive is the content of a source file, with the text of the files that [Reads] accepts.
type Archive interface {
	buildfile.Archive
	// Folder is the one that EasyBuild starts in, as the archive names it.
	Folder() string
	Executable(name string) bool
}

type noArchive struct{}

func (noArchive) Folder() string         { return "" }
func (noArchive) Files() []string        { return nil }
func (noArchive) Text(string) string     { return "" }
func (noArchive) Executable(string) bool { return false }

// Check reports whether a name and a version can be those of an easyconfig.
func (s Software) Check() error {
	for _, field := range [][2]string{{"name", s.Name}, {"version", s.Version}} {
		if !buildfile.IsPlainName(field[1]) {
			return fmt.Errorf("%q cannot be a %s: use up to 80 letters, digits and _ . + -, the first a letter or digit",
				field[1], field[0])
		}
	}
	return nil
}

// New fills in a template of a set from an archive, which may be nil. The error is that of [Software.Check].
func New(set *templates.Set, t *templates.Template, software Software, archive Archive) (*Form, error) {
	if err := software.Check(); err != nil {
		return nil, err
	}
	if archive == nil {
		archive = noArchive{}
	}
	d := &Form{software: software, set: set, template: t, archive: archive, files: archive.Files()}
	d.found.python = map[string]string{}
	var folders []string
	if isCompiled(t) || slices.Contains(t.Inspect, string(buildfile.R)) {
		if d.StartDir = startFolder(set, software, archive); d.StartDir != "" {
			folders = []string{d.StartDir}
		}
	}
	d.follow(t, folders...)
	d.guessPaths()
	d.guessAbout()
	d.IsFortran = isMostlyFortran(d.files)
	return d, nil
}

// follow takes the dependencies of a template, and inspects what it says.
func (d *Form) follow(t *templates.Template, folders ...string) {
	for i, name := range slices.Concat(t.BuildDependencies, t.Dependencies) {
		d.need(requirement.Requirement{Name: name, Build: i < len(t.BuildDependencies), Reason: "the template asks for it"})
	}
	systems := make([]buildfile.System, len(t.Inspect))
	for i, name := range t.Inspect {
		systems[i] = buildfile.System(name)
	}
	release := buildfile.Read(d.archive, buildfile.Options{Systems: systems, Folders: folders})
	for _, system := range systems {
		switch system {
		case "files":
			d.takeFiles()
		case "binary":
			d.takeBinary()
		case "component":
			d.takeComponent()
		default:
			d.take(d.configured(release.Of(system), folders))
			d.takeInner(release.Of(system), folders)
		}
	}
	for _, fault := range release.Damaged {
		d.Open = append(d.Open, "add by hand what the build asks for, as "+fault.String())
	}
}

// need adds a dependency, or bounds to one that is there.
func (d *Form) need(r requirement.Requirement) {
	switch i := slices.IndexFunc(d.Needs, func(have requirement.Requirement) bool { return have.Name == r.Name }); {
	case r.Name == d.software.Name:
	case i < 0:
		d.Needs = append(d.Needs, r)
	case !r.Bounds.IsZero():
		d.Needs[i].Bounds, d.Needs[i].Reason = r.Bounds, r.Why()
	}
}

func (d *Form) guess(parameter, format string, args ...any) {
	d.Guesses = append(d.Guesses, Guess{parameter, fmt.Sprintf(format, args...)})
}

// about keeps the first homepage and description that a build file gives.
func (d *Form) about(homepage, description string) {
	if strings.HasPrefix(homepage, "http://") || strings.HasPrefix(homepage, "https://") {
		d.found.homepage = cmp.Or(d.found.homepage, strings.Fields(homepage)[0])
	}
	d.found.description = cmp.Or(d.found.description, strings.Join(strings.Fields(description), " "))
}

// maxPaths keeps sanity checks to a sample, as people write them.
const maxPaths = 6

// collect adds a name from a build file to a list, unless it holds a variable or anything else that is not plain.
func collect(list *[]string, folder, name string) {
	if len(*list) < maxPaths && buildfile.IsPlainName(name) && !slices.Contains(*list, folder+name) {
		*list = append(*list, folder+name)
	}
}

func (d *Form) program(name string) { collect(&d.found.programs, "bin/", name) }
