package build

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// A Step is one of EasyBuild's, by its own name.
type Step string

// The steps that matter to a diagnosis.
const (
	configureStep  Step = "configure"
	buildStep      Step = "build"
	testStep       Step = "test"
	installStep    Step = "install"
	extensionsStep Step = "extensions"
	sanityStep     Step = "sanitycheck"
	moduleStep     Step = "module"
	testCasesStep  Step = "testcases"
)

// steps are in their order, each with the words that eb prints for it.
var steps = []struct {
	name Step
	says string
}{
	{"fetch", "fetching files"}, {"ready", "creating build dir"}, {"extract", "unpacking"}, {"patch", "patching"}, {"prepare", "preparing"},
	{configureStep, "configuring"}, {buildStep, "building..."}, {testStep, "testing"}, {installStep, "installing..."},
	{extensionsStep, "taking care of extensions"}, {"postiter", "restore after iterating"}, {"postproc", "postprocessing"},
	{sanityStep, "sanity checking"}, {"cleanup", "cleaning up"}, {moduleStep, "creating module"}, {"permissions", "permissions"},
	{"package", "packaging"}, {testCasesStep, "running test cases"},
}

// rank is -1 before the first step.
func (s Step) rank() int {
	for i, step := range steps {
		if step.name == s {
			return i
		}
	}
	return -1
}

// A Kind is a sort of cause. Its value appears in JSON.
type Kind string

// The kinds of Problem.
const (
	Missing          Kind = "missing"
	PipCheck         Kind = "pip-check"
	Downloaded       Kind = "downloaded"
	CMakePolicy      Kind = "cmake-policy"
	StrictC          Kind = "strict-c"
	NewerC           Kind = "c23"
	LinkedAsC        Kind = "linked-as-c"
	CommonSymbol     Kind = "common-symbol"
	ArgumentMismatch Kind = "fortran-argument-mismatch"
	NoGitVersion     Kind = "setuptools-scm"
	ByteOrderMark    Kind = "byte-order-mark"
	FailedPatch      Kind = "patch"
	FailedChecksum   Kind = "checksum"
	NoSource         Kind = "source"
	NotInstalled     Kind = "not-installed"
	NoEasyconfig     Kind = "no-easyconfig"
	NoOSPackage      Kind = "os-dependency"
	NothingToCopy    Kind = "files-to-copy"
	FailedTests      Kind = "tests"
	SanityPath       Kind = "sanity-path"
	SanityCommand    Kind = "sanity-command"
	NoMemory         Kind = "memory"
	NoDisk           Kind = "disk"
	NoNetwork        Kind = "network"
	Unproven         Kind = "unproven" // nothing has failed, but not all was done
	Unknown          Kind = "unknown"
)

// wordings holds each kind's cause, in which * stands for the subject, and what a person can do where no edit is known.
var wordings = map[Kind]struct{ cause, advice string }{
	PipCheck:         {"pip check finds no version of * that will do", ""},
	Downloaded:       {"the installation has fetched packages by itself", "make each a dependency or an extension"},
	CMakePolicy:      {"CMake 4 refuses a project that is written for versions before 3.5", "pass -DCMAKE_POLICY_VERSION_MINIMUM=3.5"},
	StrictC:          {"since GCC 14, -W* is an error", "patch the source, or compile with -Wno-error=*"},
	NewerC:           {"the source is older than C23, which is the default since GCC 15", "compile with -std=gnu17"},
	LinkedAsC:        {"C++ objects are linked without the C++ library", "have the C++ compiler link them"},
	CommonSymbol:     {"a variable is defined in several files, which is an error since GCC 10", "compile with -fcommon"},
	ArgumentMismatch: {"Fortran arguments do not match, which is an error since GCC 10", "compile with -fallow-argument-mismatch"},
	NoGitVersion:     {"setuptools_scm cannot tell the version without git", "set SETUPTOOLS_SCM_PRETEND_VERSION"},
	ByteOrderMark:    {"the file begins with a byte order mark, which eb cannot read", "save it as UTF-8 without one"},
	FailedPatch:      {"the patch * does not apply", "renew it, or drop it if this release has the change"},
	FailedChecksum:   {"the checksum of * is wrong or absent", "find out why; ebsmith checksum fills in a sum, and with --force replaces one"},
	NoSource:         {"* can be neither found nor downloaded", "check its address, or put it into the sourcepath"},
	NotInstalled:     {"these are not installed: *", "install them, or end the call with -- --robot to build them in the trial"},
	NoEasyconfig:     {"no easyconfig provides *", "name its tree with --robot DIR before any --, or write it; ebsmith bump --recursive ports one"},
	NoOSPackage:      {"the system lacks the packages *", "have them installed"},
	NothingToCopy:    {"the build has not made *", "name what it makes in files_to_copy"},
	FailedTests:      {"tests have failed", "find out why; tests are never turned off for you"},
	SanityPath:       {"the installation lacks *", "find out why it is no longer built or installed"},
	SanityCommand:    {"the sanity check's command fails: *", "find out why"},
	NoMemory:         {"the build has run out of memory", "ask for more, or end the call with -- --parallel=2"},
	NoDisk:           {"a disk or a quota is full", "make room, or point TMPDIR at a larger disk"},
	NoNetwork:        {"the build wants a network that it cannot reach", "make what it downloads a source or a dependency"},
	Unproven:         {"*", ""},
	Unknown:          {"none that is known; this is the first error", ""},
}

var nouns = map[requirement.Kind]string{
	requirement.Header: "the header", requirement.Library: "the library", requirement.PkgConfig: "the pkg-config file",
	requirement.CMakePackage: "the CMake package", requirement.Program: "the program", requirement.PythonPackage: "the Python package",
	requirement.RPackage: "the R package", requirement.PerlModule: "the Perl module", requirement.Software: "the software",
}

// A Problem is one cause of a failure.
type Problem struct {
	Kind Kind `json:"kind"`
	// Subject is the thing that is missing, the path, the command or the warning.
	Subject string `json:"subject"`
	Cause   string `json:"cause"`
	// Lines are those of the log that show it.
	Lines []string `json:"lines"`
	Cure  string   `json:"cure"`
	// Fixable tells that --fix would try the cure.
	Fixable bool `json:"fixable"`
	// Open tells that a check could be made to pass, but only a person can say whether it should.
	Open bool `json:"open,omitempty"`

	// need is what is asked for, with the kinds Missing and PipCheck.
	need requirement.Requirement
	// namesProject tells that a Python package is named as its index has it, and not as it is imported.
	namesProject bool
	// askedBy and askedByVersion name the package for which pip check complains.
	askedBy, askedByVersion string
	// swallowedIn is the step that went on after this error, if one did.
	swallowedIn Step
	// status is the exit status of a sanity check's command, if the log has it.
	status int
}

func newProblem(kind Kind, subject string) *Problem {
	fill := func(s string) string { return strings.ReplaceAll(s, "*", subject) }
	return &Problem{Kind: kind, Subject: subject, Cause: fill(wordings[kind].cause), Cure: fill(wordings[kind].advice), Lines: []string{}}
}

func lack(kind Kind, need requirement.Requirement) *Problem {
	p := newProblem(kind, need.String())
	if p.need = need; kind == Missing {
		p.Cause = nouns[need.Kind] + " " + p.Subject + " is missing"
	}
	return p
}

func (p *Problem) isLike(other *Problem) bool {
	return p.Kind == other.Kind && p.Subject == other.Subject && p.need.Kind == other.need.Kind && p.askedBy == other.askedBy
}

// isOfMachine reports whether the machine is at fault, so that other errors may only be its consequences.
func (p *Problem) isOfMachine() bool { return p.Kind == NoMemory || p.Kind == NoDisk }

// A Failure is what a log says of a build that has not passed.
type Failure struct {
	// Of names what was being built, if that is not the file itself but, say, a dependency.
	Of        string `json:"of,omitempty"`
	Step      Step   `json:"step"`
	Extension string `json:"extension,omitempty"`
	// Problems has at least one, and the weightiest first.
	Problems []*Problem `json:"problems"`
	Log      string     `json:"log,omitempty"`
}

func unproven(why string) *Failure { return &Failure{Problems: []*Problem{newProblem(Unproven, why)}} }

func (f *Failure) has(p *Problem) bool { return slices.ContainsFunc(f.Problems, p.isLike) }

// lacksFile reports whether something that the easyconfig names was not made or not installed.
func (f *Failure) lacksFile() bool {
	return slices.ContainsFunc(f.Problems, func(p *Problem) bool {
		return p.Kind == SanityPath || p.Kind == NothingToCopy || p.Kind == SanityCommand && p.status == notFound
	})
}

// swallowed returns the errors after which the build went on. While there is one, what is missing was no wrong guess.
func (f *Failure) swallowed() []*Problem {
	return slices.DeleteFunc(slices.Clone(f.Problems), func(p *Problem) bool { return p.swallowedIn == "" })
}

func (f *Failure) ofKind(kinds ...Kind) []*Problem {
	return slices.DeleteFunc(slices.Clone(f.Problems), func(p *Problem) bool { return !slices.Contains(kinds, p.Kind) })
}
