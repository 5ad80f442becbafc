package build

import (
	"strings"
	"testing"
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
