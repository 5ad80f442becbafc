package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/diff"
)

func ExampleCompare() {
	before, _ := easyconfig.Parse("old.eb", "version = '1.0'\ndependencies = [('zlib', '1.2')]", easyconfig.Options{})
	after, _ := easyconfig.Parse("new.eb", "version = '1.1'\ndependencies = [('zlib', '1.3')]", easyconfig.Options{})
	for _, c := range diff.Compare(before, after) {
		fmt.Printf("%s %q %s from %s to %s\n", c.Param, c.Item, c.Kind, c.From, c.To)
	}
	// Output:
	// version "" changed from 1.0 to 1.1
	// dependencies "zlib" changed from 1.2 to 1.3
}

func TestCompare(t *testing.T) {
	tests := []struct{ name, before, after, want string }{
		{"spelling does not count",
			"dependencies = [('a', '1')]\nhomepage = 'h'", "local_v = \"1\"  # note\ndeps = [['a', local_v]]\nhomepage = \"h\"", ""},
		{"what is built comes first",
			"moduleclass = 'lib'\nversionsuffix = '-x'",
			"moduleclass = 'bio'\ntoolchain = {'name': 'GCC', 'version': '13.2.0'}\neasyblock = 'Binary'",
			"versionsuffix||removed|-x| toolchain||changed|system|GCC/13.2.0 easyblock||added||Binary " +
				"moduleclass||changed|'lib'|'bio'"},
		{"templates in versions are resolved",
			"dependencies = [('a', '%(version)s')]\nsources = ['%(version)s.tgz']",
			"version = '2'\ndependencies = [('a', '%(version)s')]\nsources = ['%(version)s.tgz']",
			"version||changed|1|2 dependencies|a|changed|1|2"},
		{"dependencies",
			"dependencies = [('a', '1'), ('b', '1'), ('c', '1')]",
			"builddependencies = [('c', '1')]\ndependencies = [('a', '1', '-x', SYSTEM), ('d/2', EXTERNAL_MODULE), ('b', '1')]",
			"dependencies|a|changed|1|1-x (system) dependencies|d|added||2 (external) dependencies|c|removed|1| " +
				"builddependencies|c|added||1"},
		{"another architecture",
			"dependencies = [('a', {'arch=POWER': '1'})]", "dependencies = [('a', {'arch=POWER': '2'})]",
			"dependencies|a|changed|{'arch=POWER': '1'}|{'arch=POWER': '2'}|ppc64le"},
		{"a family that only a dict knows",
			"dependencies = [('a', {'arch=AArch32': '1'})]", "dependencies = [('a', {'arch=AArch32': '2'})]",
			"dependencies||changed||"},
		{"a patch for one family",
			"patches = []\nmoduleclass = 'lib'", "patches = []\nmoduleclass = 'bio'\nif ARCH == 'aarch64':\n    patches += ['arm.patch']",
			"patches|arm.patch|added|||aarch64 moduleclass||changed|'lib'|'bio'"},
		{"families that the file does not name",
			"configopts = ''", "configopts = '' if ARCH.startswith('x86') else '--plain'",
			"configopts||changed|''|'--plain'|aarch64|ppc64le|riscv64"},
		{"a table by family",
			"runtest = {'x86_64': 'a', 'riscv64': 'b'}[ARCH]", "runtest = {'x86_64': 'a', 'riscv64': 'c'}[ARCH]",
			"runtest||changed|'b'|'c'|riscv64"},
		{"a family on which one file fails",
			"runtest = {'x86_64': 'a', 'ppc64le': 'a'}[ARCH]", "runtest = {'x86_64': 'a', 'aarch64': 'a'}[ARCH]",
			"ARCH|error|removed|||aarch64 ARCH|error|added|||ppc64le"},
		{"a branch that changes nothing",
			"runtest = 'a'", "runtest = 'a'\nif ARCH == 'aarch64':\n    runtest = 'a'", ""},
		{"patches",
			"patches = ['a.patch', 'b.patch', 'c.patch']", "patches = [('b.patch', 1), 'a.patch', '%(name)s.patch']",
			"patches|b.patch|changed||1 patches|Wren.patch|added|| patches|c.patch|removed|| patches||reordered||"},
		{"a checksum counts only if the version stays",
			"exts_list = [('a', '1', {'checksums': ['x']}), ('b', '1', {'checksums': ['x'], 'nosource': True})]",
			"exts_list = [('a', '2', {'checksums': ['y']}), ('b', '1', {'checksums': ['y']}), 'c']",
			"exts_list|a|changed|1|2 exts_list|b|changed|1|1|checksums|nosource exts_list|c|added||"},
		{"a crate in two versions",
			"crates = [('a', '1'), ('a', '2')]", "crates = [('a', '2'), ('a', '3')]",
			"crates|a|changed|1|3"},
		{"a list in a dict",
			"sanity_check_paths = {'files': ['a', 'b'], 'dirs': []}", "sanity_check_paths = {'files': ['a'], 'dirs': ['d']}",
			"sanity_check_paths|dirs: 'd'|added|| sanity_check_paths|files: 'b'|removed||"},
		{"other parameters",
			"toolchainopts = {'pic': True}\nsource_urls = ['u', 'v']\nchecksums = ['x']\nruntest = 'check'",
			"toolchainopts = {'pic': False, 'opt': 1}\nsource_urls = ['v']\nchecksums = ['y']",
			"toolchainopts|pic|changed|True|False toolchainopts|opt|added||1 source_urls|'u'|removed|| " +
				"checksums||changed|| runtest||removed|'check'|"},
	}
	for _, test := range tests {
		var got []string
		for _, c := range diff.Compare(parse(t, test.before), parse(t, test.after)) {
			got = append(got, strings.Join(slices.Concat([]string{c.Param, c.Item, string(c.Kind), c.From, c.To}, c.Options, c.Arches), "|"))
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}

func parse(t *testing.T, src string) *easyconfig.File {
	t.Helper()
	f, err := easyconfig.Parse("f.eb", "name = 'Wren'\nversion = '1'\ntoolchain = SYSTEM\n"+src, easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}
