package build

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func wren(t testing.TB, more string) *easyconfig.File {
	t.Helper()
	file, err := easyconfig.Parse("wren-1.0.eb", "easyblock = 'ConfigureMake'\nname = 'wren'\nversion = '1.0'\ntoolchain = SYSTEM\n"+more, easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func failureIn(t testing.TB, log string) *Failure {
	t.Helper()
	path := filepath.Join(t.TempDir(), "job.log")
	if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	failure, err := ReadLog(t.Context(), path, wren(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	return failure
}

func (f *Failure) summary() string {
	var parts []string
	for _, p := range f.Problems {
		part := string(p.Kind)
		if p.Kind == Missing {
			part += strings.TrimPrefix(nouns[p.need.Kind], "the")
		}
		parts = append(parts, strings.TrimSpace(part+" "+p.Subject))
	}
	return strings.Join(parts, "; ")
}

const entry = "== 2026-01-02 03:04:05,678 run.py:1 "

func failedCommandIn(step Step, output string) string {
	return entry + "INFO Starting " + string(step) + " step\n" + entry + "WARNING 'make ...' shell command FAILED (exit code 2)\n" +
		entry + "INFO Output of 'make ...' shell command (stdout + stderr):\n" + output +
		entry + "ERROR EasyBuild encountered an error: shell command 'make ...' failed with exit code 2 in " + string(step) + " step for wren-1.0.eb\n"
}

func TestTheWordingOfRealTools(t *testing.T) {
	cases, err := txtar.ParseFile("testdata/causes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases.Files {
		step := buildStep
		if c.Name == string(FailedTests) {
			step = testStep
		}
		f := failureIn(t, failedCommandIn(step, string(c.Data)))
		if f.summary() != c.Name || len(f.Problems[0].Lines) == 0 {
			t.Errorf("got %s with %q, want %s, from\n%s", f.summary(), f.Problems[0].Lines, c.Name, c.Data)
		}
	}
}

func TestEachWordingHasARealLine(t *testing.T) {
	fixtures, err := os.ReadFile("testdata/causes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(fixtures), "\n")
	for _, c := range causes() {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, c.clue) && c.pattern.MatchString(line) }) {
			t.Errorf("no line has %q and matches %s", c.clue, c.pattern)
		}
	}
}

func TestWhatIsNoLogIsRefused(t *testing.T) {
	for data, want := range map[string]string{"": "it is empty", "\x28\xb5\x2f\xfd\x04\x58": "no UTF-8 text", "\xff\xfe=\x00=\x00": "no UTF-8 text"} {
		path := filepath.Join(t.TempDir(), "job.log")
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadLog(t.Context(), path, wren(t, "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", data, err)
		}
	}
}

func TestEachFormOfALog(t *testing.T) {
	for _, name := range []string{"eb4.log", "eb5.log"} {
		log, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(log)
		_ = w.Close()
		whole := string(log)
		_, excerpt, _ := strings.Cut(whole, "gcc -o wren")
		for form, text := range map[string]string{
			"plain": whole, "gzip": packed.String(), "gzip cut short": packed.String()[:packed.Len()-6], "CRLF": strings.ReplaceAll(whole, "\n", "\r\n"),
			"excerpt":    excerpt,
			"long lines": strings.Replace(whole, "gcc -o wren", strings.Repeat("x", 1<<20), 1),
		} {
			if f := failureIn(t, text); f.summary() != "missing header reed.h" || f.Of != "" || f.Step != buildStep && form != "excerpt" {
				t.Errorf("%s, %s: got %s in %+v", name, form, f.summary(), f)
			}
		}
	}
}

func TestAJobsOutputLeadsOnlyToALogOfEasyBuilds(t *testing.T) {
	output := func(log string) string {
		path, _ := filepath.Abs(log)
		return "== processing EasyBuild easyconfig /x/wren-1.0.eb\n== building...\n" +
			"== FAILED: Installation ended unsuccessfully: shell command 'make ...' failed with exit code 2 in build step for wren-1.0.eb (took 0 secs)\n" +
			"== Results of the build can be found in the log file(s) " + path + "\n"
	}
	if f := failureIn(t, output("testdata/eb5.log")); f.summary() != "missing header reed.h" {
		t.Errorf("got %s", f.summary())
	}
	if f := failureIn(t, output("testdata/causes.txtar")); f.summary() != "unknown" || !strings.Contains(f.Problems[0].Cure, "--log") {
		t.Errorf("got %+v", f.Problems[0])
	}
}

func TestOnlyTheFailureCounts(t *testing.T) {
	const header = "a.c:1:10: fatal error: reed.h: No such file or directory\n"
	passed := entry + "INFO Starting sanitycheck step\n" + entry + "INFO Starting module step\n"
	printed := func(steps string) string {
		return "== processing EasyBuild easyconfig wren-1.0.eb\n" + steps + "== sanity checking...\n== COMPLETED: Installation ended successfully\n"
	}
	builtIn := func(folder string) string {
		return entry + "INFO Build dir set to /b/wren/1.0/" + folder + "\n" + passed + entry + "INFO Closing log for application name wren version 1.0\n"
	}
	swallowing := func(eb, output string) string {
		says := map[string]string{"4": `cmd "make" exited with exit code 0 and output:`, "5": "Output of 'make ...' shell command (stdout + stderr):"}
		return entry + "INFO Starting build step\n" + entry + "INFO " + says[eb] + "\n" + output +
			entry + "ERROR Sanity check failed: no file found at 'bin/wren' in /apps\n"
	}
	for _, c := range []struct{ name, log, want, shows string }{
		{"a command that passed", entry + "INFO Output of 'x' shell command:\n" + header + failedCommandIn(buildStep, "b.c:2: error: odd\n"), "unknown", "odd"},
		{"the first error", failedCommandIn(buildStep, "cc -Werror b.c\nb.c:1: warning: error: no\nb.c:2: error: odd\n"+strings.Repeat("cc c.c\n", 50)+"make: *** [all] Error 1\n"), "unknown", "odd"},
		{"a program that was not needed", failedCommandIn(buildStep, "sh: 1: git: not found\n"+strings.Repeat("cc c.c\n", 20)+"b.c:2: error: odd\n"), "unknown", "odd"},
		{"configure's earlier checks", failedCommandIn(configureStep, "checking for a.h... no\nchecking b... yes\nchecking c... yes\nconfigure: error: odd\n"), "unknown", "odd"},
		{"a package that CMake can do without", failedCommandIn(configureStep, "-- Could NOT find Doxygen\nCMake Error at a.txt:2 (message):\n  odd\n"), "unknown", "odd"},
		{"one that it cannot", failedCommandIn(configureStep, "-- Could NOT find GSL\nCMake Error at a.txt:2 (message):\n  gsl is needed\n"), "missing CMake package GSL", ""},
		{"an interpreter that a program lacks", entry + "ERROR Sanity check failed: sanity check command wren -h failed with exit code 127 (output: env: 'perl': No such file or directory\n", "sanity-command wren -h; missing program perl", "perl"},
		{"memory before its consequences", failedCommandIn(buildStep, header+"cc1: out of memory allocating 9 bytes\n"), "memory", "allocating"},
		{"a job that was killed", "== building...\nslurmstepd: error: Detected 1 oom_kill event in StepId=1.batch.\n", "memory", "oom"},
		{"a failed test far from the end", failedCommandIn(testStep, "FAIL: tide\n"+strings.Repeat("PASS: ebb\n", 99)), "tests", "tide"},
		{"pip's error", failedCommandIn(installStep, "ERROR: Package 'wren' requires a different Python: 3.13.16 not in '<3'\n"), "unknown", "different"},
		{"R's error", failedCommandIn(extensionsStep, "a.c:1: error: odd\nERROR: compilation failed for package 'wren'\n"), "unknown", "odd"},
		{"Ninja's error", failedCommandIn(extensionsStep, "FAILED: [code=1] m.o\ngcc -c m.c\nm.c:1:9: error: odd\n"), "unknown", "odd"},
		{"an extension's test", failedCommandIn(extensionsStep, "FAILED test_w.py::test_tide - assert 1 == 2\n"), "tests", "tide"},
		{"gfortran's place", failedCommandIn(buildStep, "m.f90:5:9:\n\n    5 | call s(1)\n      |         1\nError: odd at (1)\n"), "unknown", "m.f90:5"},
		{"a function that configure can do without", failedCommandIn(configureStep, "checking for strlcpy... no\nconfigure: error: odd\n"), "unknown", "odd"},
		{"the end of a job's output", "== sanity checking...\n== COMPLETED: Installation ended successfully\n", "unproven", ""},
		{"the end of a log", passed + entry + "INFO Closing log for application name wren version 1.0\n", "unproven", ""},
		{"a log without its end", entry + "INFO Build dir set to /b/wren/1.0/system-system\n" + passed, "unproven", ""},
		{"a skipped test step", entry + "INFO Skipping test step as requested via skip-test-step\n" + passed, "unproven", ""},
		{"a step that a job's output shows as skipped", printed("== testing [skipped]\n"), "unproven", ""},
		{"only a module", printed("== building [skipped]\n== installing [skipped]\n"), "unproven", ""},
		{"an ignored test failure", printed("== testing...\n\nWARNING: Test failure ignored: make check\n"), "unproven", ""},
		{"an ignored checksum", printed("\nWARNING: Ignoring failing checksum verification for wren-1.0.tar.gz\n"), "unproven eb has ignored a wrong checksum", ""},
		{"the option for that", builtIn("system-system") + entry + "INFO Build stats: [('command_line', ['--ignore-checksums'])]\n", "unproven eb was told", ""},
		{"ignored commands", builtIn("system-system") + entry + "INFO Build stats: [('command_line', [\"--strict='ignore'\"])]\n", "unproven eb was told", ""},
		{"nothing to build", "== wren/1.0 is already installed (module found), skipping\n== No easyconfigs left to be built.\n", "unproven eb has built nothing", ""},
		{"a log that is cut short", entry + "INFO Starting test step\n", "unproven the log ends", ""},
		{"an error that make has swallowed", swallowing("5", header), "missing header reed.h; sanity-path bin/wren", "reed"},
		{"the same with EasyBuild 4", swallowing("4", "b.c:2: error: odd\n"), "unknown; sanity-path bin/wren", "odd"},
		{"one that makes the install step fail", entry + "INFO Starting build step\n" + entry + "INFO Output of 'make ...':\n" + header +
			failedCommandIn(installStep, "make: *** [Makefile:4: install] Error 1\n"), "missing header reed.h; unknown", "reed"},
		{"what only looks like one", swallowing("5", "make: git: No such file or directory\na.cc: In constructor 'Error::Error()':\n"), "sanity-path bin/wren", ""},
		{"another toolchain", builtIn("GCC-13.2.0"), "unproven", ""},
		{"another suffix", builtIn("system-system-mpi"), "unproven", ""},
		{"another software", passed + entry + "INFO Closing log for application name heron version 2\n", "unproven", ""},
		{"a later build", "== processing EasyBuild easyconfig wren-1.0.eb\n" + failedCommandIn(buildStep, header) + "== processing EasyBuild easyconfig heron-2.eb\n" + passed, "missing header reed.h", "reed"},
	} {
		f := failureIn(t, c.log)
		if f == nil || !strings.HasPrefix(f.summary(), c.want) || c.shows != "" && !slices.ContainsFunc(f.Problems[0].Lines, func(line string) bool { return strings.Contains(line, c.shows) }) {
			t.Errorf("%s: got %+v", c.name, f)
		}
	}
	for _, log := range []string{printed("== testing...\n"), builtIn("system-system"), builtIn("system-system.0")} {
		if f := failureIn(t, log); f != nil {
			t.Errorf("a build that passed has %s:\n%s", f.summary(), log)
		}
	}
}

func TestAJobsOutputMustShowAllChecks(t *testing.T) {
	dir := t.TempDir()
	const job = "== processing EasyBuild easyconfig wren-1.0.eb\n== sanity checking...\n%s== COMPLETED: Installation ended successfully\n" +
		"== Results of the build can be found in the log file(s) /gone/own.log\n"
	for _, c := range []struct {
		has, step, own string
		passes         bool
	}{
		{has: "tests = ['tide.sh']\n"},
		{has: "tests = ['tide.sh']\n", step: "== running test cases...\n", passes: true},
		{own: "WARNING Test failure ignored: make check"},
	} {
		for name, text := range map[string]string{"job.out": fmt.Sprintf(job, c.step), "own.log": entry + "INFO Starting test step\n" + entry + c.own} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if f, err := ReadLog(t.Context(), filepath.Join(dir, "job.out"), wren(t, c.has)); err != nil || (f == nil) != c.passes {
			t.Errorf("%+v: got %+v, %v", c, f, err)
		}
	}
}

func BenchmarkLongOutput(b *testing.B) {
	log := failedCommandIn(buildStep, strings.Repeat("gcc -O2 -ftree-vectorize -march=native -fno-math-errno -Iinclude -c src/tide.c -o build/tide.o\n", 100_000))
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		failureIn(b, log)
	}
}
