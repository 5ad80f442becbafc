package merge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
)

const head = "name = 'wren'\nversion = '1.0'\ntoolchain = SYSTEM\n\n"

// sums turns <a> into a sum of that letter.
var sums = strings.NewReplacer("<a>", strings.Repeat("a", 64), "<b>", strings.Repeat("b", 64), "<c>", strings.Repeat("c", 64), "<d>", strings.Repeat("d", 64))

func parse(t *testing.T, src string) *easyconfig.File {
	t.Helper()
	file, err := easyconfig.Parse("wren.eb", src, easyconfig.Options{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	return file
}

// whole completes a case. One that begins with 2.0 is of that version.
func whole(body string) string {
	if rest, later := strings.CutPrefix(body, "2.0\n"); later {
		return strings.Replace(head, "1.0", "2.0", 1) + sums.Replace(rest) + "\n"
	}
	return head + sums.Replace(body) + "\n"
}

func TestChangesThatFit(t *testing.T) {
	for _, c := range []struct{ name, old, now, target, want string }{
		{"flags", "configopts = '--a=1 --b'", "configopts = '--c --a=2'", `configopts = "--b --own --a=1"`, `configopts = "--own --c --a=2"`},
		{"flags new on both sides", "a = 1", "a = 1\nconfigopts = '--x'", "a = 1\nconfigopts = '--y'", "a = 1\nconfigopts = '--y --x'"},
		{"flags of a removed parameter", "a = 1\nbuildopts = 'V=1'", "a = 1", "a = 1\nbuildopts = 'V=1 X=2'", "a = 1\nbuildopts = 'X=2'"},
		{"flags put together otherwise", "configopts = '--a --b'", "configopts = '--a --c'", "configopts = ' '.join(['--a', '--b --own'])", "configopts = ' '.join(['--a', '--c --own'])"},
		{"a further statement", "configopts = '--a '", "configopts = '--a '\nconfigopts += '--b'", "configopts = '--own'", "configopts = '--own '\nconfigopts += '--b'"},
		{"a first statement", "configopts = '--a '", "configopts = '--a '\nconfigopts += '--b'", "a = 1", "a = 1\nconfigopts = '--b'"},
		{"a command", "prebuildopts = 'cd src && '", "prebuildopts = 'cd src && make clean && '", "prebuildopts = 'unset CC && cd src && '", "prebuildopts = 'unset CC && cd src && make clean && '"},
		{"quotes in a word", "configopts = '--a'", `configopts = '--a --cc="$CC"'`, `configopts = "--a --b"`, `configopts = '--a --b --cc="$CC"'`},
		{
			"dependencies", "dependencies = [\n    ('a', '1'),\n    ('b', '1'),\n]", "dependencies = [\n    ('b', '1'),\n    # for reports\n    ('c', '1'),  # new\n]",
			"2.0\ndependencies = [\n    ('a', '2'),\n    ('own', '2'),\n    ('b', '2'),  # ours\n]",
			"2.0\ndependencies = [\n    ('own', '2'),\n    ('b', '2'),  # ours\n    # for reports\n    ('c', '1'),  # new\n]",
		},
		{
			"a dependency that moves", "builddependencies = [('a', '1'), ('b', '1')]", "builddependencies = [('a', '1')]\ndependencies = [('b', '1')]",
			"builddependencies = [('a', '2'), ('b', '2')]", "builddependencies = [('a', '2')]\ndependencies = [('b', '2')]",
		},
		{
			"an extension's option", "exts_list = [('a', '1', {'x': 1})]", "exts_list = [('a', '1', {'x': 1, 'y': 2})]",
			"exts_list = [('z', '1'), ('a', '2', {'x': 3})]", "exts_list = [('z', '1'), ('a', '2', {'x': 3, 'y': 2})]",
		},
		{"a list with more around it", "f = ['a']", "f = ['a', 'b']", "f = ['a'] + ['own']", "f = ['a', 'b'] + ['own']"},
		{"a constant", "source_urls = ['https://a/']\nb = 1", "source_urls = [GNU_SOURCE]\nb = 1", "source_urls = [\n    'https://a/',\n]", "source_urls = [\n    GNU_SOURCE,\n]"},
		{"two comments behind one line", "a = 1", "a = 1  # why", "a = 2  # ours", "a = 2  # ours  # why"},
		{"a comment alone", "a = 1\nb = 1", "a = 1\n# why\nb = 1  # so", "a = 2\nb = 2", "a = 2\n# why\nb = 2  # so"},
		{"a variable that the target lacks", "local_x = 'x'\na = 1", "local_x = 'x'\na = 1\nstart_dir = local_x", "a = 2", "local_x = 'x'\na = 2\nstart_dir = local_x"},
		{"a variable that the target still reads", "local_x = 'x'\nstart_dir = local_x", "start_dir = 'x'", "local_x = 'x'\nstart_dir = local_x\nruntest = local_x", "local_x = 'x'\nstart_dir = 'x'\nruntest = local_x"},
		{
			"a branch", "configopts = '--a '", "configopts = '--a '\nif ARCH == 'aarch64':\n    # no AVX\n    configopts += '--neon'",
			"configopts = '--a '\nconfigopts += '--own '", "configopts = '--a '\nconfigopts += '--own '\nif ARCH == 'aarch64':\n    # no AVX\n    configopts += '--neon'",
		},
		{
			"within a branch", "if ARCH == 'ppc64le':\n    buildopts = 'A=1'", "if ARCH == 'ppc64le':\n    buildopts = 'A=2'\n    runtest = False",
			"if ARCH == 'ppc64le':\n  buildopts = 'A=1 B=1'", "if ARCH == 'ppc64le':\n  buildopts = 'A=2 B=1'\n  runtest = False",
		},
		{
			"a patch and its sum, in the target's style", "sources = [SOURCE_ZIP]\nchecksums = ['<a>']",
			"sources = [SOURCE_ZIP]\npatches = ['%(name)s-%(version)s_x.patch']\nchecksums = [\n    '<a>',\n    '<b>',\n]",
			"2.0\nsources = [SOURCE_ZIP]\npatches = ['own.patch']\nchecksums = [\n    {'wren-2.0.zip': '<c>'},\n    {'own.patch': '<d>'},\n]",
			"2.0\nsources = [SOURCE_ZIP]\npatches = ['own.patch', '%(name)s-1.0_x.patch']\nchecksums = [\n    {'wren-2.0.zip': '<c>'},\n    {'own.patch': '<d>'},\n    {'wren-1.0_x.patch': '<b>'},\n]",
		},
		{
			"a dropped patch", "sources = [SOURCE_ZIP]\npatches = ['x.patch']\nchecksums = ['<a>', '<b>']", "sources = [SOURCE_ZIP]\nchecksums = ['<a>']",
			"2.0\nsources = [SOURCE_ZIP]\npatches = ['x.patch', 'own.patch']\nchecksums = ['<c>', '<b>', '<d>']", "2.0\nsources = [SOURCE_ZIP]\npatches = ['own.patch']\nchecksums = ['<c>', '<d>']",
		},
		{
			"the sum of another release", "sources = [SOURCE_ZIP]\nchecksums = ['<a>']", "sources = [SOURCE_ZIP]\nchecksums = ['<b>']",
			"2.0\nsources = [SOURCE_ZIP]\nchecksums = ['<c>']", "2.0\nsources = [SOURCE_ZIP]\nchecksums = ['<c>']",
		},
		{"each round of options", "configopts = '--a'", "configopts = '--a --b'", "configopts = ['--a --s --b', '--d --a']", "configopts = ['--a --s --b', '--d --a --b']"},
		{"first options, for each round", "a = 1", "a = 1\nconfigopts = '--b'", "a = 1\nconfigopts = ['--s', '--d']", "a = 1\nconfigopts = ['--s --b', '--d --b']"},
		{"a flag for other quotes", `buildopts = 'C="-O2 -g"'`, `buildopts = 'C="-O2 -w -g"'`, `buildopts = 'C="-O2 -g" F="-O1 -w -p"'`, `buildopts = 'C="-O2 -w -g" F="-O1 -w -p"'`},
		{
			"its own comment at the end of a branch", "if ARCH == 'x86_64':\n    a = 1", "if ARCH == 'x86_64':\n    a = 1\nelse:\n    a = 2",
			"if ARCH == 'x86_64':\n    a = 1  # ours", "if ARCH == 'x86_64':\n    a = 1  # ours\nelse:\n    a = 2",
		},
		{"an order that it has", "f = [1, 2, 3]", "f = [2, 3, 1]", "f = [2, 3, 0, 1, 9]", "f = [2, 3, 0, 1, 9]"},
		{"the order of libraries", "buildopts = '-la -lb'", "buildopts = '-lb -la'", "buildopts = '--own -la -lb'", "buildopts = '--own -lb -la'"},
		{"an extension in another spelling", "exts_list = [('a_b', '1'), ('c', '1')]", "exts_list = [('c', '1')]", "2.0\nexts_list = [('A-b', '2'), ('c', '2')]", "2.0\nexts_list = [('c', '2')]"},
		{
			"a patch for such an extension", "exts_list = [('a_b', '1', {'checksums': ['<a>']})]", "exts_list = [('a_b', '1', {'patches': ['x.patch'], 'checksums': ['<a>', '<b>']})]",
			"exts_list = [('a-b', '2', {'checksums': ['<c>']})]", "exts_list = [('a-b', '2', {'patches': ['x.patch'], 'checksums': [\n    '<c>',\n    '<b>',\n]})]",
		},
		{"its own comment on what goes", "a = 1\n\nb = 1  # why\nc = 1", "a = 1\n\nc = 1", "a = 1\n\nb = 1  # ours\nc = 2", "a = 1\n\n# ours\n\nc = 2"},
		{"the old comment on what goes", "a = 1\nb = 1  # why", "a = 1", "a = 2\nb = 1 # why", "a = 2"},
		{"its own comments in what goes", "a = 1\nf = [\n    1,\n    2,\n]", "a = 1", "a = 1\nf = [\n    # one\n    1,\n    2,  # two\n]", "a = 1\n# one\n# two"},
		{
			"the comment of a dependency that moves", "builddependencies = [\n    ('a', '1'),\n    ('b', '1'),\n]", "builddependencies = [\n    ('a', '1'),\n]\ndependencies = [\n    ('b', '1'),\n]",
			"builddependencies = [\n    ('a', '2'),\n    ('b', '2'),  # ours\n]", "builddependencies = [\n    ('a', '2'),\n]\ndependencies = [\n    ('b', '2'),  # ours\n]",
		},
		{"statements that become one", "configopts = '--a '\nconfigopts += '--b --c'", "configopts = '--c --b'", "configopts = '--a '\nconfigopts += '--b --c'\nf = 1", "configopts = '--c --b'\nf = 1"},
		{"one statement that becomes two", "runtest = 'a'", "runtest = 'b '\nruntest += 'c'", "f = 1\nruntest = 'a'", "f = 1\nruntest = 'b '\nruntest += 'c'"},
		{"a command that it has", "buildopts = 'b && '", "buildopts = 'a && b && '", "buildopts = 'a && '\nbuildopts += 'b && '", "buildopts = 'a && '\nbuildopts += 'b && '"},
		{"a statement that reads another no more", "a = 'x'\nb = 1\nc = a + 'y'", "c = 'z'\na = 'x'\nb = 1", "a = 'x'\nb = 2\nc = a + 'y'", "c = 'z'\na = 'x'\nb = 2"},
		{
			"the label of a sum that goes", "sources = ['x.zip']\npatches = ['x.patch']\nchecksums = ['<a>', '<b>']", "sources = ['x.zip']\nchecksums = ['<a>']",
			"sources = ['x.zip']\npatches = ['x.patch']\nchecksums = [\n    '<a>',\n    '<b>',  # x.patch\n]", "sources = ['x.zip']\nchecksums = [\n    '<a>',\n]",
		},
		{"an address with another scheme", "homepage = 'https://a/'", "homepage = 'https://b/'", "homepage = 'http://a/'", "homepage = 'https://b/'"},
		{"the scheme itself", "homepage = 'http://a/wren'", "homepage = 'https://a/wren'", "homepage = 'http://a/' + name", "homepage = 'https://a/wren'"},
		{
			"statements in other quotes", "buildopts = 'a && '\nbuildopts += 'b && '", "buildopts = '''c && '''\nbuildopts += '''d && '''",
			"f = 1\nbuildopts = 'a && '\nbuildopts += 'b && '", "f = 1\nbuildopts = '''c && '''\nbuildopts += '''d && '''",
		},
		{"a first sum, of another release", "sources = [SOURCE_ZIP]", "sources = [SOURCE_ZIP]\nchecksums = ['<a>']", "2.0\nsources = [SOURCE_ZIP]", "2.0\nsources = [SOURCE_ZIP]\nchecksums = ['']"},
	} {
		t.Run(c.name, func(t *testing.T) {
			change, want := merge.Change{Old: parse(t, whole(c.old)), New: parse(t, whole(c.now))}, whole(c.want)
			for _, target := range []string{whole(c.target), want} {
				if got := change.Onto(parse(t, target)); got.File.Source() != want || len(got.Conflicts) > 0 {
					t.Errorf("onto\n%s\ngot %v and\n%s\nwant\n%s", target, got.Conflicts, got.File.Source(), want)
				}
			}
		})
	}
}

func TestConflicts(t *testing.T) {
	for _, c := range []struct {
		old, now, target string
		kind             merge.Kind
		says             string
	}{
		{"configopts = '-j=2'", "configopts = '-j=4'", "configopts = '-j=8'", merge.Differs, "configopts: the change turns '-j=2' into '-j=4', but this file has '-j=8'"},
		{"configopts = '--a'", "configopts = '--a --with-x'", "configopts = '--without-x --a'", merge.Differs, "--without-x"},
		{"configopts = '--a '", "configopts = '--a '\nconfigopts += '-DX=1'", "configopts = '-DX:BOOL=0 --a '", merge.Unfit, "-DX:BOOL=0"},
		{"dependencies = [('a', '1')]", "dependencies = [('a', '2')]", "dependencies = [('a', '3')]", merge.Differs, "dependencies > a: the change turns '1' into '2', but this file has '3'"},
		{"source_urls = ['http://a']", "source_urls = ['http://b']", "source_urls = ['ftp://c']", merge.Differs, "'ftp://c'"},
		{"start_dir = 'a'", "start_dir = 'b'", "a = 1", merge.Missing, "lacks that"},
		{"maxparallel = 1", "", "maxparallel = 4", merge.Differs, "removes 1, but this file has 4"},
		{"sources = ['x.zip']\nchecksums = ['<a>']", "sources = ['x.zip']\nchecksums = ['<b>']", "sources = ['x.zip']\nchecksums = ['<c>']", merge.Differs, "checksums > x.zip"},
		{"exts_list = [('a', '1'), ('b', '1')]", "exts_list = [('b', '1')]", "exts_list = [('a', '1', {'buildopts': 'OWN=1'}), ('b', '1')]", merge.Differs, "OWN=1"},
		{"configopts = '-j=2'", "configopts = '-j=4'", "configopts = ['--s -j=2', '--d -j=8']", merge.Differs, "-j=8"},
		{"configopts = '--a --b'", "configopts = '--a'", "configopts = '--a --b own'", merge.Differs, "--b own"},
		{"dependencies = [('a', '1'), ('b', '1')]", "dependencies = [('b', '1')]", "dependencies = [('a', '2'), ('b', '1')]", merge.Differs, "removes ('a', '1'), but this file has ('a', '2')"},
		{"exts_list = [('a', '1'), ('b', '1')]", "exts_list = [('b', '1')]", "exts_list = [('a', '2'), ('b', '1')]", merge.Differs, "has ('a', '2')"},
		// The text merges, but the values tell.
		{"configopts = '--a --b'", "configopts = '--a'", "configopts = '--a --b --o --b'", merge.Unfit, "--o --b"},
		{"buildopts = '-k'", "buildopts = '-k -s'", `buildopts = '-k LD="ld -s -x"'`, merge.Unfit, "ld -s"},
		{"local_d = 'a'\nstart_dir = local_d", "local_e = 'a'\nstart_dir = local_e", "local_d = 'own'\nstart_dir = local_d", merge.Unfit, "would not keep this file's 'own'"},
		{"local_d = 'a'\nstart_dir = local_d", "start_dir = 'a'", "local_d = 'own'\nstart_dir = local_d", merge.Unfit, "would not keep this file's 'own'"},
		{"local_d = 'a'\nstart_dir = local_d", "local_d = 'b'\nstart_dir = local_d", "local_d = 'a'\nstart_dir = 'c'", merge.Unfit, "start_dir"},
		{
			"local_c = 'sed -e a '\nlocal_c += 'f'\nruntest = local_c", "local_c = 'sed '\nlocal_c += '-e a '\nlocal_c += 'f'\nruntest = local_c",
			"local_c = 'sed '\nlocal_c += 'f'\nruntest = local_c", merge.Unfit, "local_c",
		},
		{"runtest = 'a'", "runtest = 'b'", "runtest = 'a'\nif ARCH == 'aarch64':\n    runtest = 'c'", merge.Unfit, "runtest"},
	} {
		got := merge.Change{Old: parse(t, whole(c.old)), New: parse(t, whole(c.now+"\n\nmoduleclass = 'bio'"))}.Onto(parse(t, whole(c.target)))
		if len(got.Conflicts) != 1 || got.Conflicts[0].Kind != c.kind || !strings.Contains(got.Conflicts[0].String(), c.says) {
			t.Errorf("%s onto %s: got %#v, want %q", c.now, c.target, got.Conflicts, c.says)
		}
		if !slices.Equal(got.Carried, []string{"moduleclass"}) {
			t.Errorf("%s onto %s: carried %v in\n%s", c.now, c.target, got.Carried, got.File.Source())
		}
	}
}

func TestAnotherGenerationHasItsOwnVersions(t *testing.T) {
	for _, added := range []string{
		"local_b = '<v>'\ndependencies = [('b', local_b)]\nconfigopts = '--b=' + local_b",
		"dependencies = []\nif ARCH == 'aarch64':\n    dependencies += [('b', '<v>', '-c<v>')]",
	} {
		change := merge.Change{Old: parse(t, head), New: parse(t, whole(strings.ReplaceAll(added, "<v>", "1")))}
		target := parse(t, strings.NewReplacer("<v>", "2", "SYSTEM", "{'name': 'GCC', 'version': '9'}").Replace(whole(added)))
		if got := change.Onto(target); got.File != target || len(got.Conflicts) > 0 {
			t.Errorf("got %v and\n%s", got.Conflicts, got.File.Source())
		}
	}
}

func TestAChangeOfToolchainBringsItsOwnVersions(t *testing.T) {
	old, added := whole("dependencies = []"), whole("dependencies = [('b', '1')]")
	change := merge.Change{Old: parse(t, old), New: parse(t, strings.Replace(added, "SYSTEM", "{'name': 'GCC', 'version': '9'}", 1))}
	if got := change.Onto(parse(t, whole("dependencies = [('b', '2')]"))); len(got.Conflicts) != 1 || !got.Conflicts[0].IsOfDependency() {
		t.Errorf("got %v and\n%s", got.Conflicts, got.File.Source())
	}
}

func TestAPatchWithOtherContentsDoesNotGo(t *testing.T) {
	old := "sources = ['x.zip']\npatches = ['x.patch']\nchecksums = ['<a>', '<b>']"
	change := merge.Change{Old: parse(t, whole(old)), New: parse(t, whole("sources = ['x.zip']\nchecksums = ['<a>']"))}
	target := parse(t, whole(strings.Replace(old, "<b>", "<c>", 1)))
	if got := change.Onto(target); got.File != target || len(got.Conflicts) != 1 || !strings.Contains(got.Conflicts[0].String(), "x.patch") {
		t.Errorf("got %v and\n%s", got.Conflicts, got.File.Source())
	}
}

func TestTheFirstLineKeepsItsPlace(t *testing.T) {
	change := merge.Change{Old: parse(t, "# Old.\n"+head), New: parse(t, "\n"+head)}
	once := change.Onto(parse(t, "# Old.\n"+head+"a = 1\n")).File
	if twice := change.Onto(once).File; twice != once {
		t.Errorf("got %q, and then %q", once.Source(), twice.Source())
	}
}

func TestExceptedParametersStayBehind(t *testing.T) {
	old := "local_v = '1.0'\nversion = local_v\nname = 'wren'\n"
	change := merge.Change{Old: parse(t, old), New: parse(t, strings.Replace(old, "1.0", "1.1", 1)+"runtest = 'check'\n"), Except: []string{"version"}}
	if got := change.Onto(change.Old); got.File.Source() != old+"runtest = 'check'\n" || len(got.Conflicts) > 0 {
		t.Errorf("got %v and\n%s", got.Conflicts, got.File.Source())
	}
}

func TestTheTargetKeepsItsForm(t *testing.T) {
	forms := []func(string) string{
		func(src string) string { return src },
		func(src string) string { return strings.ReplaceAll(src, "\n", "\r\n") },
		func(src string) string { return "\ufeff" + strings.TrimSuffix(src, "\n") },
		func(src string) string { return strings.Replace(src, "SYSTEM\n", "SYSTEM\r\n", 1) },
	}
	for _, theirs := range forms {
		for _, own := range forms {
			change := merge.Change{Old: parse(t, theirs(whole("f = [\n    1,\n]"))), New: parse(t, theirs(whole("f = [\n    1,\n    2,\n]\ng = 1")))}
			got, want := change.Onto(parse(t, own(whole("f = [\n    0,\n    1,\n]")))), own(whole("f = [\n    0,\n    1,\n    2,\n]\ng = 1"))
			if got.File.Source() != want {
				t.Errorf("got %q, want %q", got.File.Source(), want)
			}
		}
	}
}

func TestPastTheLimitThereIsAConflict(t *testing.T) {
	long := strings.Repeat("a = 1\n", 6000)
	got := merge.Change{Old: parse(t, long), New: parse(t, long+"b = 1\n")}.Onto(parse(t, long+"c = 1\n"))
	if len(got.Conflicts) != 1 || got.File.Source() != long+"c = 1\n" {
		t.Errorf("got %v", got.Conflicts)
	}
}
