package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

func TestAdviceLeavesAlone(t *testing.T) {
	const bundle = "easyblock = 'PythonBundle'\n"
	for rule, snippets := range map[string][]string{
		"duplicate-dep": {"builddependencies = [[('Python', '2.7')], [('Python', '3.12')]]\n"},
		"build-tool-at-runtime": {
			"dependencies = [\n    ('Ninja', '1.12'),  # compiles kernels\n]\n",
			"dependencies = [\n    # compiles kernels\n    ('Ninja', '1.12'),\n]\n",
			"name = 'pkgconfig'\ndependencies = [('pkg-config', '0.29')]\n",
			"easyblock = 'Bundle'\ndependencies = [('CMake', '3.29')]\n",
		},
		"shell-syntax": {
			"postinstallcmds = ['cat > a <<EOF\\nb\\nEOF', 'cd %(installdir)s']\n", "prebuildopts = 'sh -c \"cd src &&'\nbuildopts = 'all\"'\n",
			"configopts = ['-a', '-b && (cd c)']\n",
		},
		"swallowed-command": {
			"prebuildopts = 'export A=1 B && C=2 '\n", "pretestopts = 'env A=1 xvfb-run '\n", "preconfigopts = 'cd src;'\n",
			"postinstallcmds = ['export PATH http_proxy']\n",
		},
		"bad-template": {
			"configopts = '%%(kept)s $(name)suffix %(python)s %(start_dir)s'\n", "exts_filter = ('%(ext_name)s', '')\n",
			"exts_list = [('a', '1.2.3', {'preinstallopts': 'V=%(version_major_minor_patch)s '})]\n",
		},
		"missing-f-prefix": {"configopts = '${version} {print} {0}' + '{name}'.format(name=name)\n"},
		"missing-comma": {
			"source_urls = ['https://example.org/very' 'long']\n", "postinstallcmds = ['cp a ' 'b', 'cp a' ' b', ('cp a' 'b c')]\n",
		},
		"pkg-config": {"builddependencies = [('pkg-config', '0.29.2')]\n"},
		"suffix-missing": {
			"dependencies = [('CUDA', '12.6.0')]\n",
			"toolchain = {'name': 'NVHPC', 'version': '25.3-CUDA-12.8.0'}\ndependencies = [('CUDA', '12.8.0', '', SYSTEM)]\n",
		},
		"ebroot-without-dep": {
			"configopts = '$EBROOTDEMO'  # not $EBROOTZLIB\n",
			"configopts = '${EBROOTZLIB:-/usr} $EBROOT%s' % 'XZ'\n",
			"dependencies = [('GTK+', '3'), ('a-b.c', '1')]\nconfigopts = '$EBROOTGTKPLUS $EBROOTAMINBC'\n",
			"dependencies = [('Unknown', '1')]\nconfigopts = '$EBROOTZLIB'\n",
		},
		"stale-checksum-key": {"sources = ['a-%(version)s.zip']\nchecksums = [{'b.zip': None, 'a-%(version)s.zip': None}]\n"},
		"hardcoded-version":  {"sources = ['a-11.0.zip', 'a-1.0.2.zip', 'a-2.1.0.zip']\n", "version = local_v = '1.0'\nsources = [local_v]\n"},
		"hardcoded-so":       {"sanity_check_paths = {'files': ['a.so.1', 'a.cpython-312.so'], 'dirs': []}  # a.so\n"},
		"unknown-ext-option": {
			bundle + "exts_list = [('TensorFlow', '2', {'with_xla': True, 'install_opts': ''})]\n",
			bundle + "exts_list = [('a', '2', {'easyblock': 'SiteBlock', 'own': True})]\n",
		},
		"ext-default-restated": {bundle + "source_urls = ['https://example.org']\nexts_list = [('a', '2', {'source_urls': [PYPI_SOURCE]})]\n"},
		"default-restated": {
			"configopts = ''\nconfigopts += ''\n", "versionsuffix = ''\ndependencies = [('a', '1', versionsuffix)]\n",
			"if ARCH == 'x86_64':\n    configopts = ''\n", "easyblock = 'SiteBlock'\nconfigopts = ''\n",
		},
		"unused-local":       {"local_a = 'x'\nconfigopts = f'{local_a}'\n", "local_a, local_b = 'ab'\nconfigopts = local_a\n"},
		"commented-out-code": {"# version = what the vendor says\n", "# Author = 'Kim'\n", "# ('zlib', '1.3'),  # optional\n"},
		"glued-options": {
			"configopts = '--flags=\"-a'\nconfigopts += '-b\"'\n", "configopts = 'CFLAGS='\nconfigopts += '-O2'\n",
			"configopts = '--a=%s' % 'b '\nconfigopts += '-c'\n", "configopts = '-a \\\\'\nconfigopts += '-c'\n",
		},
	} {
		for _, snippet := range snippets {
			for _, f := range exampleFindings(t, lint.Example{Text: snippet}, rule, "syntax", "eval-error") {
				t.Errorf("%q: %s [%s]", snippet, f.Message, f.Rule)
			}
		}
	}
}

func TestAdviceFixes(t *testing.T) {
	paths := func(files string) string { return "sanity_check_paths = {'files': [" + files + "], 'dirs': []}\n" }
	for _, c := range []struct{ rule, before, after string }{
		{"hardcoded-so", paths(`'a.so', '%(name)s.so', f'{name}.so'`), paths(`'a.%s' % SHLIB_EXT, f'%(name)s.{SHLIB_EXT}', f'{name}.{SHLIB_EXT}'`)},
		{"hardcoded-so", paths(`'a.so', f'b.{SHLIB_EXT}'`), paths(`f'a.{SHLIB_EXT}', f'b.{SHLIB_EXT}'`)},
		{"hardcoded-so", paths("'" + strings.Repeat("a", 60) + ".so'"), paths("'" + strings.Repeat("a", 60) + ".so'")},
		{"hardcoded-version", "source_urls = ['https://a/v1.0/1.0']\n", "source_urls = ['https://a/v%(version)s/%(version)s']\n"},
		{"glued-options", "buildopts = f'-{name}x'\nbuildopts += '-b'\n", "buildopts = f'-{name}x '\nbuildopts += '-b'\n"},
		{
			"duplicate-dep",
			"dependencies = [\n    ('a', '1'),  # first\n    ('b', '1'),\n    ('a', '1'),\n]\n",
			"dependencies = [\n    ('a', '1'),  # first\n    ('b', '1'),\n]\n",
		},
		{
			"param-order",
			"\ndependencies = []\n\n# for the tests\nbuilddependencies = []\nbuilddependencies += []\n\n",
			"\n# for the tests\nbuilddependencies = []\nbuilddependencies += []\n\ndependencies = []\n\n",
		},
		{
			"param-order",
			"\nsource_urls = []\n\ndependencies = []\n\nsources = []\nchecksums = []\nconfigopts = ''\n",
			"\nsource_urls = []\nsources = []\nchecksums = []\n\ndependencies = []\n\nconfigopts = ''\n",
		},
		{"param-order", "sources = ['a']\nsource_urls = sources\n", "sources = ['a']\nsource_urls = sources\n"},
	} {
		fixed, _ := exampleFixed(lint.Example{Text: completeExample(c.before), Whole: true}, c.rule)
		if fixed.Text != completeExample(c.after) {
			t.Errorf("%s turns\n%sinto\n%s", c.rule, c.before, fixed.Text)
		}
	}
}

func TestAdviceLooksInsideCommands(t *testing.T) {
	for snippet, want := range map[string]string{
		"configopts = '--flags=\"-O2'":                           "shell-syntax",
		"prebuildopts = 'cd src && && '":                         "shell-syntax",
		"buildopts = ['a', 'b &&']":                              "shell-syntax",
		"exts_list = [('a', '1', {'preinstallopts': 'cd src'})]": "swallowed-command",
		"postinstallcmds = ['export A=1 make check']":            "swallowed-command",
		"configopts = '--prefix=$(installdir)s'":                 "bad-template",
		"configopts = '--cuda=%(cudaver)s'":                      "bad-template",
		"local_dir = 'a'\nconfigopts = '--dir={local_dir}'":      "missing-f-prefix",
		"configopts = ('-DA=ON' '-DB=ON')":                       "missing-comma",
		"sanity_check_commands = ['a -h'  # first\n './b -h']":   "missing-comma",
	} {
		var rules []string
		for _, f := range exampleFindings(t, lint.Example{Text: snippet + "\n"}, "shell-syntax", "swallowed-command", "bad-template", "missing-f-prefix", "missing-comma") {
			rules = append(rules, f.Rule)
		}
		if got := strings.Join(rules, " "); got != want {
			t.Errorf("%s: got %q, want %q", snippet, got, want)
		}
	}
}

func TestDownloadsAreComparedAcrossFiles(t *testing.T) {
	extension := func(version, address, digit string) string {
		return "exts_list = [('reed', '" + version + "', {'source_urls': ['https://example.org/" + address + "'], 'sources': ['%(name)s.zip']," +
			" 'checksums': ['" + strings.Repeat(digit, 64) + "']})]\n"
	}
	older := map[string]string{"d/Demo/Demo-0.9.eb": "version = '0.9'\n" + extension("1", "%(version)s", "a")}
	for snippet, want := range map[string]string{
		extension("2", "%(version)s", "a"): "checksum-of-other-version",
		extension("2", "%(version)s", "b"): "same-file-name",
		extension("1", "mirror", "a"):      "",
	} {
		got := ""
		for _, f := range exampleFindings(t, lint.Example{Text: snippet, Files: older}, "checksum-of-other-version", "same-file-name") {
			got += f.Rule
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", snippet, got, want)
		}
	}
}

func TestNoFixChangesTheBuild(t *testing.T) {
	const cmake = "easyblock = 'CMakeMake'\n"
	for rule, snippets := range map[string][]string{
		"cmake-build-type": {
			cmake + "toolchainopts = {'debug': True}\nconfigopts = '-DCMAKE_BUILD_TYPE=Release -DA=1'\n",
			cmake + "toolchainopts = {'noopt': ARCH == 'aarch64'}\nbuild_type = 'Release'\n",
			cmake + "configopts = '-DSUB=\"-DA=1 -DCMAKE_BUILD_TYPE=Debug -DB=2\"'\n",
			cmake + "configopts = '.. && cmake -DCMAKE_BUILD_TYPE=Debug ../other'\n",
			cmake + "configure_cmd = './setup'\nconfigopts = '-DCMAKE_BUILD_TYPE=Debug -DA=1'\n",
		},
		"cmake-libdir":        {"easyblock = 'EB_LAMMPS'\nconfigopts = '-DCMAKE_INSTALL_LIBDIR=lib64 -DA=1'\n"},
		"python-default-true": {"easyblock = 'EB_PyTorch'\nuse_pip = True\n"},
		"python-no-s":         {"postinstallcmds = ['python -m pip install --user a']\n"},
		"pythonpath-standard": {"easyblock = 'Conda'\nmodextrapaths = {'PYTHONPATH': 'lib/python3.12/site-packages'}\n"},
		"ext-duplicate":       {"exts_list = [('a', '1'), ('a', '2'), ('a', '1')]\n"},
		"file-name":           {"import os\nversion = os.getenv('VERSION', 'dev')\n", "versionsuffix = '-' + ARCH\n"},
	} {
		for _, snippet := range snippets {
			findings := exampleFindings(t, lint.Example{Text: snippet, Path: "d/Demo/Demo-1.0.eb"}, rule)
			if len(findings) == 0 || slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Fix != nil }) {
				t.Errorf("%s: want a finding of %s without a fix, got %+v", snippet, rule, findings)
			}
		}
	}
}
