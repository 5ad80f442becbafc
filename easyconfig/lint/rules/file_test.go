package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/filerules"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// singleFileRules are the ids under test here, less those that a bare example always breaks.
func singleFileRules() []string {
	var ids []string
	for _, r := range slices.Concat(loading(), policy()) {
		if !inspect.Listed("sanity-paths-missing no-download-source gcccore-no-sources", r.ID) {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// withSums fills in SUM and PATCHSUM, and lays the example's patch beside the file.
func withSums(snippet string) lint.Example {
	snippet = strings.NewReplacer("PATCHSUM", "'"+filerules.ExamplePatchSum+"'", "SUM", "'"+filerules.ExampleSum+"'").Replace(snippet)
	return lint.Example{Text: snippet, Files: map[string]string{"d/Demo/zlib.patch": filerules.ExamplePatch, "o/Other/far.patch": filerules.ExamplePatch}}
}

// verdict lists findings as "rule at text", where text is what the finding points to.
func verdict(t *testing.T, e lint.Example, selection lint.Selection) string {
	t.Helper()
	findings, err := exampleLinter(e, selection).Check()
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range findings {
		if slices.Contains(singleFileRules(), f.Rule) {
			src := e.Text
			if !e.Whole {
				src = completeExample(src)
			}
			lines = append(lines, fmt.Sprintf("%s at %.24s", f.Rule, f.Span.Of(src)))
		}
	}
	return strings.Join(lines, "; ")
}

const (
	aBundle    = "easyblock = 'Bundle'\n"
	onGCC      = "toolchain = {'name': 'GCC', 'version': '13.3.0'}\n"
	onePatched = "sources = [SOURCE_ZIP]\npatches = ['zlib.patch']\n"
)

func TestSingleFileVerdicts(t *testing.T) {
	for snippet, want := range map[string]string{
		// Names.
		"if ARCH == 'sparc':\n    configopts = local_typo":                      "undefined-name at local_typo",
		"if ARCH == 'sparc':\n    configopts = local_typo  # noqa: F821":        "",
		"configopts = local_typo  # noqa":                                       "undefined-name at local_typo",
		"if ARCH == 'sparc':\n    local_a = ''\nconfigopts = local_a":           "undefined-name at local_a",
		"local_a = [x for x in 'ab']\nif ARCH == 'sparc':\n    local_b = x":     "undefined-name at x",
		"import os.path\nstart_dir = os.path.join(HOME, str(1))":                "",
		"software_license = GPLv3":                                              "undefined-name at GPLv3",
		"# once shared_lib_ext":                                                 "eval-error at shared_lib_ext",
		"for lib in ['a']:\n    configopts = lib":                               "unknown-param at lib",
		"build_deps = []\nx = 1\n_y = 2":                                        "",
		"makeopts = ''":                                                         "unknown-param at makeopts",
		"easyblock = 'OurMake'\nours = 1":                                       "unknown-easyblock at 'OurMake'",
		"local_class = 'Binary'\neasyblock = local_class":                       "unknown-easyblock at local_class",
		"toolchain = {'name': 'cpe', 'version': '1'}\ntoolchainopts = {'a': 1}": "unknown-toolchain at 'cpe'",
		"local_n = 'Demo'\nname = local_n":                                      "file-location at local_n",

		// Types and choices.
		"toolchain = {'name': 'GCC'}":                                   "wrong-type at {'name': 'GCC'}",
		"dependencies = [('a', 1.2), ('b',), ('c', '1', '', 'system')]": "wrong-type at 1.2; wrong-type at ('b',); wrong-type at 'system'",
		"dependencies = [('a', {'arch=POWER': '1'})]":                   "wrong-type at {'arch=POWER': '1'}",
		"dependencies = [['a', '1'], ('b/1', EXTERNAL_MODULE)]":         "",
		"description = 'a stray comma is harmless here',":               "",
		"sanity_check_paths = {'files': 'bin/a', 'dirs': ('lib',)}":     "wrong-type at 'bin/a'",
		"toolchainopts = {'pic': True}":                                 "invalid-value at 'pic'",
		onGCC + "toolchainopts = {'pic': True, 'usempi': True}":         "invalid-value at 'usempi'",
		"configopts = ['a', 'b']\nbuildopts = ['a']":                    "",
		"configopts = ['a', 'b']\nbuildopts = ['a', 'b', 'c']":          "invalid-value at buildopts",
		"hiddendependencies = [('a', '1')]":                             "invalid-value at ('a', '1')",
		"toolchain = {'name': 'foss', 'version': '2018b'}":              "deprecated at {'name': 'foss', 'versio",
		"toolchain = {'name': 'foss', 'version': '2019a'}":              "",

		"easyblock = 'PythonPackage'\noptions = None": "wrong-type at None",
		"easyblock = 'PythonBundle'\noptions = None":  "",
		"group = 3": "wrong-type at 3",

		// Templates.
		"install_cmd = 'echo ${a%Demo}'":                                                     "dump-mismatch at %Demo",
		"install_cmd = 'echo ${a%Demos} 50% Demo'":                                           "",
		"modextrapaths = {'A': '%(installdir)s/%(pyver)s'}":                                  "unresolved-template at %(pyver)s",
		"configopts = '%(pyver)s'\nmodextrapaths = {'A': '%%(pyver)s'}":                      "",
		"exts_list = [('a', '1', {'source_tmpl': '%(version_minor)s', 'checksums': [SUM]})]": "",
		"exts_list = [('a', '1', {'source_tmpl': '%(version_patch)s', 'checksums': [SUM]})]": "unresolved-template at %(version_patch)s",
		"install_cmd = 'cp %(start_dir)s/libdemo.a %(start_dir)s/%(name)s.h .'":              "",
		"install_cmd = 'cp %(start_dir)s/demo.h .'":                                          "dump-mismatch at demo",
		"dependencies = [('a', False)]":                                                      "dump-mismatch at False",

		// Easyblocks.
		aBundle + "default_easyblock = 'Binary'\ncomponents = [('hdf5', '1', {'sources': ['a'], 'checksums': [SUM]})]": "easyblock-refuses at 'hdf5'",
		aBundle + "components = [('hdf5', '1', {'easyblock': 'Binary', 'sources': ['a'], 'checksums': [SUM]})]":        "",

		aBundle + "components = [('a', '1', {'easyblock': 'Binary'})]":                                    "easyblock-refuses at 'a'",
		aBundle + "components = [('a', '1', {'sources': ['a'], 'checksums': [SUM]})]":                     "easyblock-refuses at 'a'",
		aBundle + "components = [('Boost', '1', {'sources': ['a'], 'checksums': [SUM], 'buildops': ''})]": "easyblock-refuses at 'buildops'",
		"easyblock = 'CargoPythonBundle'\nsources = ['a']\ncrates = [('b', '1')]\nchecksums = [SUM, SUM]": "",
		"easyblock = 'EB_Clang'\nversion = '18.1.6'":                                                      "easyblock-refuses at '18.1.6'",
		"easyblock = 'EB_Clang'\nversion = '18.1.5'":                                                      "",
		"easyblock = 'EB_LLVM'\nfull_llvm = True\nbuild_lld = True":                                       "easyblock-refuses at full_llvm",

		// Checksums and patches.
		"sources = ['a']\nchecksums = [SUM, None]":                                            "checksum-count at None",
		"sources = ['a', 'b']\nchecksums = [{'a': (SUM, PATCHSUM)}, ('sha256', SUM)]":         "",
		"sources = ['a', 'b']\nchecksums = [('md5', 'ab'), [SUM]]":                            "checksum-not-sha256 at ('md5', 'ab'); checksum-not-sha256 at ['9f86d081884c7d659a2fea",
		"exts_list = ['bare', ('a', '1', {'nosource': True}), ('b', '1')]":                    "checksum-count at 'b'",
		"exts_default_options = {'checksums': [SUM]}\nexts_list = [('a', '1')]":               "checksum-count at 'a'",
		onePatched + "checksums = [SUM, {'old.patch': PATCHSUM}]":                             "patch-checksum at 'old.patch'",
		onePatched + "checksums = [SUM, (SUM, PATCHSUM)]":                                     "",
		"patches = [{'name': 'far.patch', 'alt_location': 'Other'}]\nchecksums = [PATCHSUM]":  "",
		"patches = [('far.patch', 1), ('data.txt', '.')]\nchecksums = [PATCHSUM, SUM]":        "patch-missing at 'far.patch'",
		"exts_list = [('a', '1', {'patches': ['zlib.patch'], 'checksums': [PATCHSUM, SUM]})]": "patch-checksum at '9f86d081884c7d659a2feaa",
		"exts_list = [('a', '1', {'patches': ['a.diff'], 'checksums': [SUM, SUM]})]":          "ext-format at 'a.diff'",

		// Policy.
		"local_a = 1\nlocal_a += 1\nlocal_a = 2":                          "param-redefined at local_a",
		"dependencies = [('a', '1', '', True)]":                           "",
		onGCC + "dependencies = [('a', '1', '', ('system', ''))]":         "dep-toolchain-form at ('system', '')",
		"runtest = 'python3 -m x && python -s -m x'  # python -m x y":     "",
		"description = 'Run python demo.py first.'":                       "python-no-s at python demo.py",
		"dependencies = [('Python', '2.7.18')]":                           "python-suffix at ('Python', '2.7.18')",
		"modextrapaths = {'PYTHONPATH': 'lib64/python3.9/site-packages'}": "",
		"configopts = ['', '-DCMAKE_INSTALL_LIBDIR:PATH=lib']":            "cmake-libdir at -DCMAKE_INSTALL_LIBDIR",
	} {
		if got := verdict(t, withSums(snippet), lint.Selection{}); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", snippet, got, want)
		}
	}
}

func TestEveryMissingParameterIsNamed(t *testing.T) {
	e := lint.Example{Whole: true, Text: "easyblock = 'Binary'\nname = 'Demo'\nversionn = '1'\nhomepage = ''\n"}
	const want = "missing-mandatory at name; unknown-param at versionn; missing-mandatory at homepage; missing-mandatory at homepage"
	if got := verdict(t, e, lint.Selection{}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSitePresetKeepsOnlyWhatBreaksABuild(t *testing.T) {
	for snippet, want := range map[string]string{
		"pyver = '3'\nsource_urls = [GNU_FTP_SOURCE]\nmoduleclass = 'base'\nconfigopts = ('a', 'b')": "",
		"modextrapaths = {'A': '%(start_dir)s', 'B': '%(stat_dir)s'}":                                "unresolved-template at %(stat_dir)s",
		"enhance_sanity_check = True\nsanity_check_paths = {'files': ['a']}":                         "",
		"configopt = ''\nmoduleclass = 'ours'":                                                       "unknown-param at configopt; moduleclass at 'ours'",
	} {
		if got := verdict(t, withSums(snippet), lint.Selection{Preset: "site"}); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", snippet, got, want)
		}
	}
}

func TestChecksumsJSONCounts(t *testing.T) {
	e := lint.Example{Text: "sources = ['a.zip']", Files: map[string]string{"d/Demo/checksums.json": `{"a.zip": "` + filerules.ExampleSum + `"}`}}
	if got := verdict(t, e, lint.Selection{}); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestSingleFileFixes(t *testing.T) {
	const cmake, python = "easyblock = 'CMakeMake'\n", "easyblock = 'PythonBundle'\n"
	const unchanged = ""
	for before, after := range map[string]string{
		"lib = 'z'\nconfigopts = f'-l{lib} ' + lib":                                      "local_lib = 'z'\nconfigopts = f'-l{local_lib} ' + local_lib",
		"lib = 'z'\nlocal_lib = 'y'\nconfigopts = lib + local_lib":                       unchanged,
		"configopt = '-a'\nbuildopts = configopt":                                        unchanged,
		"source_urls = [GNU_FTP_SOURCE]":                                                 "source_urls = ['https://ftp.gnu.org/gnu/%(namelower)s']",
		"configopts = '-a',  # why\ndocurls = 'x'\nskipsteps = 'test'":                   "configopts = '-a'  # why\ndocurls = 'x'\nskipsteps = ['test']",
		"sanity_check_paths = {'files': ['a'], 'dirs': ''}":                              unchanged,
		"sanity_check_paths = {\n    'dirs': ['a'],\n}":                                  "sanity_check_paths = {\n    'files': [],\n    'dirs': ['a'],\n}",
		"parallel = 1\nmaxparallel = 2":                                                  unchanged,
		"modextrapaths = {'PYTHONPATH': 'lib/python3.9/site-packages'}\nstart_dir = 'a'": "start_dir = 'a'",
		"exts_list = ['a', 'b', 'a']":                                                    "exts_list = ['a', 'b']",

		onePatched + "checksums = [SUM]":                      onePatched + "checksums = [\n    SUM,\n    PATCHSUM,\n]",
		onePatched + "checksums = [\n    {'a': SUM},  # a\n]": onePatched + "checksums = [\n    {'a': SUM},  # a\n    {'zlib.patch': PATCHSUM},\n]",
		onePatched + "checksums = [PATCHSUM]":                 unchanged,

		cmake + "configopts = '-DA=1 -DCMAKE_BUILD_TYPE=Debug -DB=1'":                          cmake + "build_type = 'Debug'\nconfigopts = '-DA=1 -DB=1'",
		cmake + "configopts = '-DA=1 '\nconfigopts += '-DCMAKE_BUILD_TYPE=Release '":           cmake + "configopts = '-DA=1 '",
		cmake + "configopts = ' '.join([\n    '-DCMAKE_INSTALL_LIBDIR=lib',\n    '-DA=1',\n])": cmake + "configopts = ' '.join([\n    '-DA=1',\n])",
		cmake + "configopts = '-DCMAKE_BUILD_TYPE=Debug '\nconfigopts += '-DA=1'":              cmake + "build_type = 'Debug'\nconfigopts = '-DA=1'",
		cmake + "configopts = (\n    '-DCMAKE_BUILD_TYPE=Release '\n    '-DA=1'\n)":            cmake + "configopts = (\n    '-DA=1'\n)",
		cmake + "configopts = '-DCMAKE_INSTALL_LIBDIR=lib' + '64'":                             unchanged,
		cmake + "configopts = '-DCMAKE_BUILD_TYPE=$TYPE'":                                      unchanged,
		"configopts = '-DCMAKE_BUILD_TYPE=Release'":                                            unchanged,

		"runtest = 'cd t && A=1 python -m a && python b.py x'": "runtest = 'cd t && A=1 python -s -m a && python -s b.py x'",
		`prebuildopts = "sed -i 's/python -c /x/' a && "`:      unchanged,
		"description = 'python -m demo starts it'":             unchanged,

		python + "exts_default_options = {'use_pip': True}\nstart_dir = 'a'":                      python + "start_dir = 'a'",
		python + "use_pip = False\nexts_list = [('a', '1', {'nosource': True, 'use_pip': True})]": unchanged,
		python + "exts_list = [('a', '1', {'nosource': True, 'use_pip': True})]":                  python + "exts_list = [('a', '1', {'nosource': True})]",
	} {
		fixed, changed := exampleFixed(withSums(before), singleFileRules()...)
		if want := completeExample(withSums(after).Text); changed != (after != unchanged) || changed && fixed.Text != want {
			t.Errorf("%s\nbecame (changed: %t)\n%s", before, changed, fixed.Text)
		}
	}
}

func TestANameCannotMoveAFileElsewhere(t *testing.T) {
	e := lint.Example{Text: "name = '../../x'", Path: "d/Demo/Demo-1.0.eb"}
	if fixed, changed := exampleFixed(e, "file-name", "file-location"); changed {
		t.Errorf("the file was moved to %s", fixed.Path)
	}
}
