package build

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func TestCuresThatAreOptions(t *testing.T) {
	const gcc = "toolchain = {'name': 'GCC', 'version': '15.2.0'}\n"
	for _, c := range []struct {
		has     string
		step    Step
		problem *Problem
		want    string // empty if there is no cure
	}{
		{"easyblock = 'CMakeMake'\nconfigopts = '-DA=1'  # why\n", configureStep, newProblem(CMakePolicy, ""), "'-DA=1 -DCMAKE_POLICY_VERSION_MINIMUM=3.5'  # why"},
		{"easyblock = 'CMakeMake'\nconfigopts = ['-DA=1', '']\n", configureStep, newProblem(CMakePolicy, ""), "=3.5', '-DCMAKE_POLICY_VERSION_MINIMUM=3.5']"},
		{"easyblock = 'CMakeMake'\nconfigopts = '-DCMAKE_POLICY_VERSION_MINIMUM=3.5'\n", configureStep, newProblem(CMakePolicy, ""), ""},
		{"prebuildopts = 'A=1 '\n", buildStep, newProblem(CMakePolicy, ""), "'export CMAKE_POLICY_VERSION_MINIMUM=3.5 && A=1 '"},
		{"", installStep, newProblem(NoGitVersion, ""), "preinstallopts = 'export SETUPTOOLS_SCM_PRETEND_VERSION=%(version)s && '"},
		{"exts_list = [('tern', '2', {'checksums': []})]\n", extensionsStep, newProblem(NoGitVersion, ""), "[], 'preinstallopts': 'export SETUPTOOLS_SCM"},
		{gcc, buildStep, newProblem(NewerC, ""), "toolchainopts = {'extra_cflags': '-std=gnu17'}"},
		{gcc + "toolchainopts = {'extra_cflags': '-g'}\n", buildStep, newProblem(StrictC, "implicit-int"), "'-g -Wno-error=implicit-int'"},
		{gcc, buildStep, newProblem(ArgumentMismatch, ""), "'extra_fcflags': '-fallow-argument-mismatch'"},
		{gcc + "easyblock = 'MakeCp'\n", buildStep, newProblem(CommonSymbol, ""), `buildopts = 'CC="$CC -fcommon"'`},
		{gcc + "skipsteps = ['configure']\nbuildopts = 'CC=\"$CC\" all'\n", buildStep, newProblem(NewerC, ""), `'CC="$CC -std=gnu17" all'`},
		{"", buildStep, newProblem(NewerC, ""), `preconfigopts = 'export CFLAGS="${CFLAGS:--O2} -std=gnu17" && '`},
		{`buildopts = 'MPICC="$CC" CC="$CC" CXX="$CXX"'`, buildStep, newProblem(LinkedAsC, ""), `'MPICC="$CC" CC="$CXX" CXX="$CXX"'`},
		{"", buildStep, newProblem(LinkedAsC, ""), ""},
		{gcc + "easyblock = 'MakeCp'\n", sanityStep, &Problem{Kind: NewerC, swallowedIn: buildStep}, `buildopts = 'CC="$CC -std=gnu17"'`},
		{`preconfigopts = 'export CFLAGS="${CFLAGS:--O2} -g" && '`, buildStep, newProblem(NewerC, ""), `= 'export CFLAGS="${CFLAGS:--O2} -std=gnu17 -g" && '`},
		{"easyblock = 'MakeCp'\n", buildStep, newProblem(ArgumentMismatch, ""), `'FC="${FC:-gfortran} -fallow-argument-mismatch"'`},
		{"runtest = 'check'\n", testStep, newProblem(FailedTests, ""), ""},
		{"", "fetch", newProblem(FailedChecksum, "a.tar"), ""},
	} {
		file, got := wren(t, c.has), ""
		if edited, _ := new(doctor).treat(file, &Failure{Step: c.step, Extension: "tern"}, c.problem); edited != nil && edited.Source() != file.Source() {
			got = edited.Source()
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s in\n%s\ngave\n%s\nwithout %s", c.problem.Kind, c.has, got, c.want)
		}
	}
}

func TestACompilersFaultsAreCuredInOneRoundAndWithinTheWidth(t *testing.T) {
	strict := []*Problem{newProblem(StrictC, "implicit-function-declaration"), newProblem(StrictC, "incompatible-pointer-types"),
		newProblem(StrictC, "int-conversion"), newProblem(NewerC, ""), newProblem(ArgumentMismatch, "")}
	for _, more := range []string{"", "easyblock = 'MakeCp'\n", "toolchainopts = {'pic': True}  # why\n"} {
		file := wren(t, "toolchain = {'name': 'GCC', 'version': '15.2.0'}\n"+more)
		c := (&doctor{fix: true}).prescribe(file, attempt{failure: &Failure{Step: buildStep, Problems: strict}})
		if len(c.reasons) != len(strict) {
			t.Errorf("got %q", c.reasons)
		}
		folded := fold(file, c.file)
		if changed := easyconfig.Changed(c.file, folded); len(changed) > 0 || strings.Contains(more, "#") != strings.Contains(folded.Source(), "# why") {
			t.Errorf("%v changed in\n%s", changed, folded.Source())
		}
		for line := range strings.SplitSeq(folded.Source(), "\n") {
			if len(line) > maxWidth {
				t.Errorf("too long: %s", line)
			}
		}
	}
}

func TestAByteOrderMarkIsRemoved(t *testing.T) {
	plain := wren(t, "")
	marked, err := easyconfig.Parse(plain.Path(), text.BOM+plain.Source(), easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if edited, _ := new(doctor).treat(marked, &Failure{}, newProblem(ByteOrderMark, "")); edited == nil || edited.Source() != plain.Source() {
		t.Errorf("got %v", edited)
	}
}

func TestWhatStandsForAnInstallation(t *testing.T) {
	for _, c := range []struct{ has, files, programs string }{
		{"bin/aid bin/wren", "bin/wren bin/aid", "wren"},
		{"bin/aid bin/wrend", "bin/wrend bin/aid", "wrend aid"},
		{"share/wren/tides.dat share/man/man1/wren.1", "share/wren/tides.dat", ""},
		{"lib/x86_64/libwren.a include/wren/gnu/12/wren.mod lib/tide.mod share/demo/a.h", "lib/x86_64/libwren.a include/wren/gnu/12/wren.mod lib/tide.mod", ""},
		{"README.md share/doc/wren/guide.txt lib/pkgconfig/wren.pc", "", ""},
	} {
		in := survey(install(t, c.has), "wren")
		if files, dirs := in.sample(); strings.Join(files, " ") != c.files || dirs != nil || strings.Join(in.mainPrograms(), " ") != c.programs {
			t.Errorf("%s: got %v, %v and %v", c.has, files, dirs, in.mainPrograms())
		}
	}
}

func install(t *testing.T, names string) string {
	t.Helper()
	dir := t.TempDir()
	for name := range strings.FieldsSeq(names) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAWholeSortOfFileLeavesOnlyACheckThatIsMadeUp(t *testing.T) {
	for _, c := range []struct {
		files, more, has, lacks string
		isOpen                  bool
	}{
		{files: "'bin/wren', 'lib/libwren.so'", has: "bin/wren", lacks: "lib/libwren.so", isOpen: true},
		{files: "'bin/wren', 'include/wren.h'", has: "bin/wren", lacks: "include/wren.h", isOpen: true},
		{files: "'bin/wren', 'lib/libwren.so'", has: "lib/libwren.so", lacks: "bin/wren", isOpen: true},
		{files: "'bin/wren'", has: "share/wren/wren.conf", lacks: "bin/wren", isOpen: true},
		{files: "'bin/wren'", more: "sanity_check_commands = ['wren -h']", has: "lib/libwren.a", lacks: "bin/wren", isOpen: true},
		{files: "'bin/wren'", has: "lib/libwren.a", lacks: "bin/wren"},
		{files: "'bin/example'", has: "bin/wren", lacks: "bin/example"},
		{files: "'lib/libwren.so'", has: "lib/libwren.a", lacks: "lib/libwren.so"},
	} {
		file := wren(t, "sanity_check_paths = {'files': ["+c.files+"], 'dirs': []}\n"+c.more)
		mended := &checks{cure: cure{file: file}, in: survey(install(t, c.has), "wren")}
		if mended.keepsOpen(newProblem(SanityPath, c.lacks)) != c.isOpen {
			t.Errorf("%+v", c)
		}
	}
}

func TestPythonPackagesOfAnInstallation(t *testing.T) {
	const site = "lib/python3.13/site-packages/"
	dir := install(t, site+"pywren.cpython-313-x86_64-linux-gnu.so "+site+"py_wren-0.9.dist-info/RECORD")
	if got := survey(dir, "wren").pythonModules(); len(got) != 1 || got[0] != "pywren" {
		t.Errorf("got the modules %q", got)
	}
	for name, want := range map[string]bool{"Wren": true, "py-wren": true, "heron": false} {
		if installsPackage(wren(t, ""), dir, &Problem{askedBy: name, askedByVersion: "1.0"}) != want {
			t.Errorf("%s is its own: want %v", name, want)
		}
	}
}
