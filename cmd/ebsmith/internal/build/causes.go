package build

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// A cause is a wording in a log. It is only tried on a line that has its clue, which keeps a long log quick.
type cause struct {
	clue    string
	pattern *regexp.Regexp
	read    reading
	// isWeak tells that builds which pass say this too. It counts only shortly before an error.
	isWeak bool
}

// A reading makes problems of a pattern's groups.
type reading func(groups []string) []*Problem

// causes are tried in turn, and the first that fits a line is taken. testdata/causes.txtar has the real lines.
var causes = sync.OnceValue(func() []cause {
	const (
		name   = `([\w+@][\w+.:/@-]*)`
		quoted = "['\"‘`]" + name + `['"’]`
		saysNo = `\.\.\. (?:\(cached\) )?no$`
	)
	is := func(clue, pattern string, read reading) cause {
		return cause{clue: clue, pattern: regexp.MustCompile(pattern), read: read}
	}
	weak := func(clue, pattern string, read reading) cause {
		return cause{clue, regexp.MustCompile(pattern), read, true}
	}
	says := func(clue string, kind Kind) cause { return is(clue, ``, about(kind)) }
	header, library, program := missing(requirement.Header), missing(requirement.Library), missing(requirement.Program)
	pkgConfig, cmakePackage := missing(requirement.PkgConfig), missing(requirement.CMakePackage)
	return []cause{
		says("Killed signal terminated program", NoMemory), says("Cannot allocate memory", NoMemory), says("out of memory allocating", NoMemory),
		is("MemoryError", `^\s*MemoryError`, about(NoMemory)), is("kill event", `error: Detected \d+ oom[-_]kill event`, about(NoMemory)),
		says("No space left on device", NoDisk), says("Disk quota exceeded", NoDisk),

		// EasyBuild
		says("invalid non-printable character U+FEFF", ByteOrderMark),
		is("Missing modules for", `Missing modules for dependencies[^:]*: (.+?)(?: \(|'|$)`, about(NotInstalled)),
		is("found for toolchain", `No module found for toolchain: `+name, about(NotInstalled)),
		is("Missing dependencies: ", `Missing dependencies: (.+?)(?: \(|$)`, about(NoEasyconfig)),
		is("OS dependencies were", `were not found: (\[.*\])`, about(NoOSPackage)),
		is("Checksum verification for", `for (?:extension \w+ )?(\S+) (?:using .*)?failed`, aboutFile(FailedChecksum)),
		is("Missing checksum for", `Missing checksum for (\S+)`, aboutFile(FailedChecksum)),
		is("apply patch file", `Couldn't apply patch file (\S+?)\.(?: |$)`, aboutFile(FailedPatch)),
		is("determine patch level", `Can't determine patch level for patch (\S+)`, aboutFile(FailedPatch)),
		is("Couldn't find file", `Couldn't find file '?([^\s']+)'? anywhere`, about(NoSource)),
		is("No files matching", `No files matching '(.+)' found anywhere`, about(NothingToCopy)),
		is(" found at '", `no (?:file|\(non-empty\) directory) found at '([^']+)'`, about(SanityPath)),
		is(" not found for ", `Library lib([\w+.-]+?)\.so[\d.]* not found for /`, library),
		is("downloaded dependencies", `found one or more downloaded dependencies: (.+)`, about(Downloaded)),
		is("sanity check command", `sanity check command (.+?) (?:failed with exit|exited with) code (-?\d+)`, failedCommand),

		// Compilers and linkers
		is("fatal error", `fatal error: `+name+`: No such file`, header),
		is("fatal error", `fatal error: `+quoted+` file not found`, header),
		is("Cannot open ", `Error: Cannot open (?:module|included) file `+quoted, header),
		is("cannot find -l", `cannot find -l([\w+.-]+)`, library),
		is("cannot open shared object", `\blib([\w+.-]+?)\.so[\d.]*: cannot open shared object file`, library),
		is("error: ", `error: .*incompatible pointer type.*\(\*\)\(void\)|error: .*\(\*\)\(void\).* from incompatible pointer`, about(NewerC)),
		is("error: ", `\.[chly]:[\d:]+ error: (?:.bool. cannot be defined via|cannot use keyword .(?:false|true).|too many arguments to function .*; expected 0,)`, about(NewerC)),
		is("(void)", `error: conflicting types for .*; have .*\(void\)['’]|note: previous declaration of .* with type .*\(void\)['’]`, about(NewerC)),
		is("-std=c23", `is a keyword with .-std=c23. onwards`, about(NewerC)),
		is("error: ", `error: .*\[-W(implicit-function-declaration|implicit-int|int-conversion|incompatible-pointer-types|return-mismatch|declaration-missing-parameter-type)\]`, about(StrictC)),
		is("multiple definition of", `\(\.bss[^)]*\): multiple definition of`, about(CommonSymbol)),
		is("undefined reference", "undefined reference to [`'‘](?:operator (?:new|delete)|std::|__gxx_personality)", about(LinkedAsC)),
		is(" mismatch ", `Error: (?:Type|Rank) mismatch (?:between actual argument|in argument)`, about(ArgumentMismatch)),

		// CMake
		says("Compatibility with CMake < 3.5 has been removed", CMakePolicy),
		is("or higher is required", `(CMake) (\d[\d.]*\d) or higher is required`, buildTool),
		is("Could NOT find", `^\s+Could NOT find ([\w+.-]+)(?:.*required is at least "([\d.]+)")?`, cmakePackage),
		is("Could not find a", `Could not find a (?:package configuration file provided by|configuration file for package) `+quoted, cmakePackage),
		is("using the following files", `Could not find \S+ using the following files: `+name, header),
		is("using the following names", `Could not find \S*(?i:lib)\S* using the following names: `+name, library),
		is("using the following names", `Could not find \S+ using the following names: `+name, program),
		is("CMake was unable to find a build program", `corresponding to "(Ninja)"`, buildTool),
		weak("Could NOT find", `-- Could NOT find ([\w+.-]+)`, cmakePackage),

		// Meson, pkg-config and Autoconf
		is("but project requires", `ERROR: (Meson) version is \S+ but project requires >= ?(\d[\d.]*\d)`, buildTool),
		is("Pkg-config for machine", `failed: Pkg-config for machine .* not found`, func([]string) []*Problem {
			return program([]string{"", "pkg-config"})
		}),
		is("ERROR: Dependency", `ERROR: Dependency (?:lookup for )?"?([\w+.-]+)"? .*(?:not found|failed)`, pkgConfig),
		is("ERROR: Program", `ERROR: Program `+quoted+` not found`, program),
		is(" library '", `ERROR: \S+ (?:shared or )?(?:static )?library `+quoted+` not found`, library),
		is(" header '", `ERROR: \S+ header `+quoted+` not (?:found|usable)`, header),
		weak(" found: NO", `^Program `+name+` found: NO`, program),
		weak("Package '", `Package `+quoted+`,(?: required by .*,)? not found`, pkgConfig),
		weak("No package '", `No package `+quoted+` found`, pkgConfig),
		weak("checking for ", `^checking for ([\w+./-]+\.h(?:pp)?)`+saysNo, header),
		weak("checking for ", `^checking for .* in -l([\w+.-]+)`+saysNo, library),
		weak("checking for ", `^checking for ([\w+-]+)`+saysNo, missing(requirement.Software)),

		// Python, R and Perl
		says("setuptools-scm was unable to detect version", NoGitVersion),
		is("which is not installed", `(\S+) (\S+) requires (\S+), which is not installed`, pythonRequirement(Missing)),
		is("has requirement", `(\S+) (\S+) has requirement (.+), but you have`, pythonRequirement(PipCheck)),
		is("No module named", `(?:Error|python[\d.]*): No module named '?(\w+)`, missing(requirement.PythonPackage)),
		is("BackendUnavailable", `Cannot import '(\w+)`, missing(requirement.PythonPackage)),
		is("not available for package", `ERROR: dependenc(?:y|ies) (.+) (?:is|are) not available for package`, rPackages),
		is("there is no package called", `there is no package called `+quoted, missing(requirement.RPackage)),
		is("you may need to install the", `you may need to install the `+name+` module`, missing(requirement.PerlModule)),
		weak("Warning: prerequisite", `Warning: prerequisite `+name+` \S+ not found`, missing(requirement.PerlModule)),

		// Shells and make
		is("make", `make(?:\[\d+\])?: ([\w+.-]+): (?:No such file or directory|Command not found)`, program),
		weak("not found", `: (?:line )?\d+: ([\w+.-]+): (?:command )?not found|sh: ([\w+.-]+): command not found`, program),
		weak("env: ", `env: ['‘]?([\w+.-]+)['’]?: No such file`, program),
		weak("Can't exec", `Can't exec `+quoted, program),

		says("Could not resolve host", NoNetwork), says("unable to resolve host address", NoNetwork),
		says("Temporary failure in name resolution", NoNetwork), says("Network is unreachable", NoNetwork),
		is("dial tcp", `dial tcp.*(?:lookup|unreachable|timeout)`, about(NoNetwork)),
	}
})

// first returns the first group that has matched, and the one after it.
func first(groups []string) (subject, next string) {
	for i := 1; i < len(groups); i++ {
		if groups[i] != "" {
			return groups[i], append(groups, "")[i+1]
		}
	}
	return "", ""
}

func about(kind Kind) reading {
	return func(groups []string) []*Problem {
		subject, _ := first(groups)
		return []*Problem{newProblem(kind, subject)}
	}
}

func aboutFile(kind Kind) reading {
	return func(groups []string) []*Problem { return []*Problem{newProblem(kind, path.Base(groups[1]))} }
}

// missing reads a name, and the oldest version that will do if a group for that follows.
func missing(kind requirement.Kind) reading {
	return func(groups []string) []*Problem {
		name, oldest := first(groups)
		return []*Problem{lack(Missing, requirement.Requirement{Kind: kind, Name: name, Bounds: requirement.Bounds{Min: oldest}})}
	}
}

// buildTool is like missing, for software that only the build needs.
func buildTool(groups []string) []*Problem {
	problems := missing(requirement.Software)(groups)
	problems[0].need.Build = true
	return problems
}

func pythonRequirement(kind Kind) reading {
	return func(groups []string) []*Problem {
		p := lack(kind, requirement.Python(groups[3]))
		p.namesProject, p.askedBy, p.askedByVersion = true, groups[1], groups[2]
		return []*Problem{p}
	}
}

func rPackages(groups []string) (problems []*Problem) {
	for _, name := range strings.FieldsFunc(groups[1], func(r rune) bool { return strings.ContainsRune("'‘’, ", r) }) {
		problems = append(problems, lack(Missing, requirement.Requirement{Kind: requirement.RPackage, Name: name}))
	}
	return problems
}

func failedCommand(groups []string) []*Problem {
	p := newProblem(SanityCommand, groups[1])
	p.status, _ = strconv.Atoi(groups[2]) // the pattern admits only digits
	return []*Problem{p}
}

var (
	errorLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:\b(?:error|fatal)(?:\[\w+\])?:(?:[^:]|$))|\wError: |\b(?:CMake Error|Error in |ERROR )|undefined reference|: \*\*\* |Segmentation fault`)
	})
	// noError matches lines that only pass an error on, or quote source code.
	noError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:\d+ )?\| |\(ignored\)|(?i:warning:)|subprocess-exited-with-error|Waiting for unfinished jobs|^\s*raise `)
	})
	// failedTest matches the verdicts of Automake, CTest, Meson, TAP, pytest, unittest, Go and Cargo.
	// Ninja's FAILED: is about a compiler, and the ERROR: of pip, R and eb begins a sentence.
	failedTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:--- )?(?:FAIL:?|FAILED|XPASS:?) +[^\s(]|^\s*ERROR:? +\S+(?: \(\S+\)| - .*)?$|^not ok |\*\*\*(?:Failed|Exception|Timeout)|^\s*\d+/\d+ .* (?:FAIL|TIMEOUT) |\.\.\. FAILED$|^#\s+Failed test`)
	})
)

func isError(line string) bool {
	return hasAny(line, "rror", "RROR", "atal", "ATAL", "undefined", "***", "fault") && errorLine().MatchString(line) && !noError().MatchString(line)
}

func isFailedTest(line string) bool {
	return hasAny(line, "FAIL", "ERROR", "XPASS", "not ok", "***", "TIMEOUT", "Failed") && failedTest().MatchString(line)
}

func hasAny(line string, clues ...string) bool {
	for _, clue := range clues {
		if strings.Contains(line, clue) {
			return true
		}
	}
	return false
}
