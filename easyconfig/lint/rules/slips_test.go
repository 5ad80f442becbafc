package rules

import (
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

func TestSlipsAreToldFromWhatWorks(t *testing.T) {
	const core = "toolchain = {'name': 'GCCcore', 'version': '14.3.0'}\n"
	for rule, texts := range map[string]map[string]bool{
		"sed-without-effect": {
			`exts_list = [('a', '1', {'preinstallopts': "sed -s 's/a/b/' Makefile.PL && "})]`: true,
			`postinstallcmds = ['for f in *; do sed -e s/a/b/ -e s/c/d/ $f; done']`:           true,
			`postinstallcmds = ['sed s/a/b/ in > out', 'sed s/a/b/ in | sh', 'sed -n 1p in']`: false,
			`postinstallcmds = ['sed s/a/b/ -i in', 'sed -Ei s/a/b/ in', 'x=$(sed 1d in)']`:   false,
			`postinstallcmds = ['(sed 1d a; sed 1d b) > c', 'cat a | sed -e 1d -e 2d']`:       false,
			`sanity_check_commands = ['sed s/a/b/ in']`:                                       false,
		},
		"path-in-single-quotes": {
			`prebuildopts = "PYTHONPATH='src:${PYTHONPATH}' "`:              true,
			`prebuildopts = "export CPATH='src':$CPATH && "`:                false,
			`prebuildopts = "export RPATH='$ORIGIN' PATH='$PATH_TO_X' && "`: false,
		},
		"toolchain-flags-dropped": {
			core + `configopts = 'CXXFLAGS="-std=c++11"'`:                  true,
			core + `buildopts = 'CFLAGS="-O3 -fcommon" LDFLAGS=-lm'`:       false,
			core + `prebuildopts = "sed -i s/CFLAGS=-g/X=1/ Makefile && "`: false,
			`buildopts = 'CFLAGS=-fPIC'`:                                   false,
		},
		"wrong-packer": {
			`sources = [{'filename': 'a.tgz', 'extract_cmd': 'mkdir a && tar -C a -xjf %s'}]`:              true,
			`sources = [{'filename': 'a.tar.xz', 'extract_cmd': 'tar xf %s && tar xzf inner.tgz'}]`:        false,
			`sources = [{'filename': 'a.tgz', 'download_filename': 'a.tbz', 'extract_cmd': 'tar xjf %s'}]`: false,
		},
		"patch-ending": {
			`patches = [{'name': 'a.diff', 'level': 1}]`:                                            true,
			`patches = [('a.diff', 1), ('a.mk', '.'), {'name': 'b.mk', 'copy': '.'}, 'a.patch.xz']`: false,
		},
		"options-never-read": {
			"easyblock = 'MakeCp'\nconfigopts = '-a'\nconfigopts += ' -b'":                   true,
			"easyblock = 'MakeCp'\nwith_configure = True\nconfigopts = '-a'":                 false,
			"easyblock = 'MakeCp'\ninstallopts = 'A=1'\nbuildopts = installopts":             false,
			"easyblock = 'PythonPackage'\nprebuildopts = 'A=1 '":                             true,
			"easyblock = 'PythonPackage'\nuse_pip = False\nprebuildopts = 'A=1 '":            false,
			"easyblock = 'Bundle'\npreinstallopts = 'A=1 '\nexts_list = [('six', '1.16.0')]": false,
		},
		"options-as-list": {
			`configopts = ['-DFLOAT=ON', '-DFLOAT:BOOL=OFF']`:                   false,
			`configopts = ['', '-DFLOAT=ON']`:                                   false,
			`configopts = ['-DBUILD_SHARED_LIBS=ON', '-DBUILD_STATIC_LIBS=ON']`: false,
		},
	} {
		for text, isSlip := range texts {
			if found := exampleFindings(t, lint.Example{Text: text + "\n"}, rule); len(found) > 0 != isSlip {
				t.Errorf("%s finds %d in %s", rule, len(found), text)
			}
		}
	}
}

func TestWhatStopsABuildIsAnErrorOnlyInANewFile(t *testing.T) {
	rule, _ := Catalogue().Lookup("checksum-of-other-version")
	if found := exampleFindings(t, rule.Bad, rule.ID); len(found) != 1 || found[0].Severity != lint.Error || rule.Severity != lint.Warning {
		t.Errorf("got %v", found)
	}
}
