// Package cmake tells what a CMake project needs and installs, by following its commands as they would run on Linux with
// GCC. Nothing is executed: what only a real run could tell is unknown, and both sides of such a condition are followed.
//
// The commands are followed several times. First all that they look for is there. Then things are taken away, and
// what the build stops without is required. A last run with every option unknown shows what the options turn off.
package cmake

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// Lists is the name of the file that CMake reads in each folder.
const Lists = "CMakeLists.txt"

const (
	maxSteps         = 12_000_000 // of all runs together
	bytesPerStep     = 32
	maxDepth         = 200 // of blocks, calls and files
	maxFileBytes     = 4 << 20
	maxValueBytes    = 1 << 20
	maxFollowedBytes = 4 << 10 // what is added to a longer value, or replaced in it by a regular expression, is unknown
	maxNameBytes     = 100
	maxSigns         = 20

	// Conditions on older versions than these are decided.
	oldestCMake, oldestGCC = "3.18.4", "10.2"
)

// A Source is a project, and how it is configured.
type Source struct {
	// Files are sorted, and Text returns the content of one.
	Files []string
	Text  func(file string) string
	// Start is the folder of the first file, and Options are the words of the command line.
	Start   string
	Options []string
}

// A Result is what a project's files say.
type Result struct {
	Requires []requirement.Requirement
	Extras   []requirement.Extra
	// Installed are the paths of what is surely installed. That of a folder ends in a slash.
	Installed []string
	// Bypassed are the folders that the archive lacks and that an option keeps the build out of.
	Bypassed []string
	// Switches are the options that are off.
	Switches []string
	// Unheeded are the variables of the command line that nothing reads.
	Unheeded              []string
	Homepage, Description string
	Flaws                 []*Flaw
}

// A project is what all runs share.
type project struct {
	Source
	defines  map[string]string
	unread   map[string]bool // of those
	shipped  map[string]bool // libraries that are in the archive, ready made
	ownNames map[string]bool // of targets, in any run
	absent   map[string]bool // folders that the archive lacks, and whether the options as they are lead there
	scripts  map[string]script
	patterns map[string]*regexp.Regexp
	matched  map[match]bool
	flaws    map[string]*Flaw
	// hasHiddenOptions tells that the command line may set any option, as through a preset.
	hasHiddenOptions bool
	steps            int
	current          *run
	overrun          *Flaw
}

// A world is the machine of one run.
type world struct {
	// present tells what can be found. Nil means everything. Of what it does not list, only the tools of a build are there.
	present map[key]bool
	// excused are the stops that do not end the run. Nil means all.
	excused        map[*command]bool
	ignoresOptions bool
}

func (w world) has(l *lookup) bool {
	isPresent, isListed := w.present[l.key]
	return isPresent || w.present == nil || !isListed && l.Build
}

// findings are what one run has seen.
type findings struct {
	lookups, linked, disabled []*lookup
	extras                    []requirement.Extra
	seen                      map[key]*lookup
	stops                     map[*command]bool
	demands                   []demand
	topProject                *command
	namesVersion              bool
	contents                  map[string]content
	built                     []string
	links                     []link
	installations             []installation
	homepage, description     string
	// isPartial tells that some code could not be followed, such as that of a project which is fetched.
	isPartial bool
}

// Read follows a project's commands.
func Read(source Source) Result { return newProject(source).read() }

func (p *project) read() (result Result) {
	rich := p.run(world{})
	poor := p.weigh(rich)
	if bound := cmakeBound(rich, poor); !bound.Bounds.IsZero() {
		result.Requires = append(result.Requires, bound)
	}
	result.Installed = slices.DeleteFunc(rich.installed(), not(setOf(poor.installed())))
	result.Requires = append(result.Requires, p.requirements(rich, poor)...)
	result.Bypassed = slices.DeleteFunc(slices.Sorted(maps.Keys(p.absent)), func(folder string) bool { return p.absent[folder] })
	result.Switches = slices.DeleteFunc(slices.Sorted(maps.Keys(rich.options)), func(name string) bool {
		return !rich.options[name] || rich.stored(name) == "" || isOn(rich.stored(name)) != no
	})
	result.Extras = rich.extras
	for _, l := range rich.lookups {
		if l.off != "" && (l.insists || l.Necessity == requirement.Required) {
			result.Extras = append(result.Extras, requirement.Extra{Requirement: l.Requirement, Off: l.off})
		}
	}
	if !rich.isPartial && !poor.isPartial {
		result.Unheeded = p.unheeded()
	}
	if isKnown(rich.homepage + rich.description) {
		result.Homepage, result.Description = rich.homepage, rich.description
	}
	for _, file := range slices.Sorted(maps.Keys(p.flaws)) {
		result.Flaws = append(result.Flaws, p.flaws[file])
	}
	if p.overrun != nil {
		result.Flaws = append(result.Flaws, p.overrun)
	}
	return result
}

func not(test func(string) bool) func(string) bool { return func(s string) bool { return !test(s) } }

func newProject(source Source) *project {
	p := &project{
		Source: source, defines: map[string]string{}, unread: map[string]bool{}, shipped: map[string]bool{}, scripts: map[string]script{},
		patterns: map[string]*regexp.Regexp{}, matched: map[match]bool{}, flaws: map[string]*Flaw{}, ownNames: map[string]bool{},
		absent: map[string]bool{},
	}
	for i, word := range source.Options {
		definition, isOne := strings.CutPrefix(word, "-D")
		if name, value, found := strings.Cut(definition, "="); found && (isOne || i > 0 && source.Options[i-1] == "-D") {
			name, _, _ = strings.Cut(name, ":")
			switch {
			case strings.Contains(value, "EBROOT"), strings.Contains(value, "$") && strings.Contains(value, "/"):
				value = something
			case strings.Contains(value, "$"), !isKnown(value):
				value = unknown
			}
			if _, isRead := presets[name]; !isRead || name == "CMAKE_BUILD_TYPE" || name == "CMAKE_INSTALL_LIBDIR" {
				p.defines[name], p.unread[name] = value, true
			}
		}
		p.hasHiddenOptions = p.hasHiddenOptions || strings.HasPrefix(word, "-C") || strings.HasPrefix(word, "--preset") || strings.HasPrefix(word, "$")
	}
	for _, file := range source.Files {
		if name := path.Base(file); strings.HasPrefix(name, "lib") {
			p.shipped[libraryName(name)] = true
		}
	}
	return p
}

// presets are what CMake and EasyBuild set before the first command.
var presets = map[string]string{
	"UNIX": "1", "LINUX": "1", "CMAKE_HOST_UNIX": "1", "CMAKE_HOST_LINUX": "1", "CMAKE_HOST_WIN32": "", "CMAKE_HOST_APPLE": "", "CMAKE_HOST_SOLARIS": "",
	"CMAKE_SYSTEM_NAME": "Linux", "CMAKE_HOST_SYSTEM_NAME": "Linux", "CMAKE_SYSTEM": "Linux", "CMAKE_SIZEOF_VOID_P": "8", "CMAKE_CROSSCOMPILING": "FALSE",
	"CMAKE_COMPILER_IS_GNUCC": "1", "CMAKE_COMPILER_IS_GNUCXX": "1", "CMAKE_GENERATOR": "Unix Makefiles", "CMAKE_DL_LIBS": "dl",
	"CMAKE_C_SIMULATE_ID": "", "CMAKE_CXX_SIMULATE_ID": "", "CMAKE_C_COMPILER_FRONTEND_VARIANT": "GNU", "CMAKE_CXX_COMPILER_FRONTEND_VARIANT": "GNU",
	"CMAKE_SHARED_LIBRARY_PREFIX": "lib", "CMAKE_SHARED_LIBRARY_SUFFIX": ".so", "CMAKE_STATIC_LIBRARY_PREFIX": "lib", "CMAKE_STATIC_LIBRARY_SUFFIX": ".a",
	"CMAKE_VERSION": oldestCMake + orLater, "CMAKE_PREFIX_PATH": unknown, "CMAKE_BUILD_TYPE": "Release", "CMAKE_VERBOSE_MAKEFILE": "ON",
	"CMAKE_INSTALL_PREFIX": installRoot, "CMAKE_INSTALL_LIBDIR": "lib",
}

func (p *project) run(w world) *run {
	r := &run{
		project: p, world: w, scope: newScope(nil), cache: newScope(nil), packages: newScope(nil), targets: newScope(nil), notes: newScope(nil),
		routines: map[string]*routine{}, options: map[string]bool{}, at: &command{file: path.Join(p.Start, Lists), line: 1},
		findings: findings{seen: map[key]*lookup{}, stops: map[*command]bool{}, contents: map[string]content{}},
	}
	p.current = r
	p.spend(len(presets) + len(p.defines) + len(w.present))
	maps.Copy(r.cache.values, presets)
	maps.Copy(r.cache.values, p.defines)
	r.isBlind = p.hasHiddenOptions
	r.set("CMAKE_SOURCE_DIR", path.Join(sourceRoot, p.Start))
	r.set("CMAKE_BINARY_DIR", path.Join(buildRoot, p.Start))
	if r.runFolder(p.Start); w.excused == nil {
		r.recordLinks()
	}
	return r
}

// spend counts work, and reports whether more may be done.
func (p *project) spend(steps int) bool {
	if p.steps += steps; p.steps > maxSteps && p.overrun == nil {
		p.giveUp(fmt.Sprintf("following the project takes more than %d million steps", maxSteps/1_000_000))
	}
	return p.overrun == nil
}

func (p *project) giveUp(cause string) {
	p.overrun = cmp.Or(p.overrun, &Flaw{p.current.at.file, p.current.at.line, cause})
}
