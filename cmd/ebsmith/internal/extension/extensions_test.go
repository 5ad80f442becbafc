package extension

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/indextest"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

func source(easyblock, name, version, body string) string {
	return fmt.Sprintf("easyblock = '%s'\nname = '%s'\nversion = '%s'\ntoolchain = {'name': 'GCCcore', 'version': '13.3.0'}\n%s",
		easyblock, name, version, body)
}

const onPython = "dependencies = [('Python', '3.12.3'), ('Shore', '1')]\n"

func shore() *tree.Tree {
	files := fstest.MapFS{"GCCcore-13.3.0.eb": {Data: []byte("name = 'GCCcore'\nversion = '13.3.0'\ntoolchain = SYSTEM\n")}}
	for _, f := range [][4]string{
		{"EB_Python", "Python", "3.12.3", "exts_list = [('setuptools', '70.0.0')]"},
		{"PythonBundle", "Shore", "1", "dependencies = [('PyTorch', '2.1'), ('protobuf', '28')]\nexts_list = [('NumPy', '1.26.4')]"},
		{"PythonPackage", "PyTorch", "2.1", "sources = ['pytorch-v2.1.tar.gz']"},
		{"CMakeMake", "protobuf", "28", "sources = ['v28.tar.gz']"},
		{"PythonPackage", "protobuf-python", "5.28", "sources = ['protobuf-5.28.tar.gz']"},
		{"EB_R", "R", "4.4.2", "exts_list = ['base', ('Rcpp', '1.0.13-1')]"},
		{"EB_R", "R", "4.5.1", ""},
	} {
		files[f[1]+"-"+f[2]+"-GCCcore-13.3.0.eb"] = &fstest.MapFile{Data: []byte(source(f[0], f[1], f[2], f[3]))}
	}
	return tree.New(easyconfig.Options{}, tree.Root{FS: files, Path: "tree"})
}

func parse(t testing.TB, src string) *easyconfig.File {
	t.Helper()
	file, err := easyconfig.Parse("plover.eb", src, easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func serve(t testing.TB) *indextest.Server {
	s := indextest.New()
	t.Cleanup(s.Close)
	return s
}

func client(t testing.TB, s *indextest.Server) *upstream.Client {
	return upstream.New(fetch.New(fetch.Options{}), upstream.Options{
		Indexes: upstream.Indexes{PyPI: s.URL, CRAN: s.URL, Bioconductor: s.URL, CPAN: s.URL, Crates: s.URL, GitHub: s.URL, GitLab: s.URL},
		Cache:   t.TempDir(), Packages: t.TempDir(),
	})
}

func updated(t testing.TB, s *indextest.Server, base, draft string, pinned ...string) Result {
	t.Helper()
	result, err := Update(t.Context(), Request{
		File: parse(t, draft), Base: parse(t, base), Trees: shore(), Client: client(t, s), Pinned: pinned,
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// checkList compares the text from a marker on, with each known sum replaced by its file's name.
func checkList(t *testing.T, result Result, marker, want string) {
	t.Helper()
	_, got, _ := strings.Cut(result.File.Source(), marker)
	for name, sum := range result.Sums {
		got = strings.ReplaceAll(got, sum, "sum of "+name)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func checkSaid(t *testing.T, said []string, want ...string) {
	t.Helper()
	for _, line := range want {
		if !slices.ContainsFunc(said, func(s string) bool { return strings.Contains(s, line) }) {
			t.Errorf("%q is missing from:\n%s", line, strings.Join(said, "\n"))
		}
	}
}

func TestNewRequirementsGoFirst(t *testing.T) {
	s := serve(t)
	s.PyPI("dunlin", "1.0|ruff", `1.1|ruff|stint|Red-Knot|numpy<2|torch|setuptools|protobuf|colorama; os_name == "nt"`, "1.2|numpy>=2")
	s.PyPI("Red-Knot", "2.0|file red_knot-2.0.tar.gz|auk", "2.1|file red_knot-2.1-py3-none-any.whl")
	s.PyPI("auk", "1|file auk-1-py3-none-any.whl")
	s.PyPI("protobuf", "6.0")
	s.PyPI("ruff", "1")
	s.PyPI("stint", "1")
	s.PyPI("plover", "1.0|dunlin", "2.0")
	src := source("PythonBundle", "plover", "1.0", onPython+`exts_list = [
    # about dunlin
    ('dunlin', "1.0", {
        'modulename': False,  # keep
    }),
    ('ruff', '1'),
    # about stint
    ('stint', '1'),  # small
    (name, version),
]
`)
	for _, newline := range []string{"\n", "\r\n"} {
		saved := strings.ReplaceAll(src, "\n", newline)
		result := updated(t, s, saved, saved)
		checkList(t, result, "exts_list = ", strings.ReplaceAll(`[
    # about stint
    ('stint', '1'),  # small
    ('auk', '1', {
        'source_tmpl': '%(name)s-%(version)s-py3-none-any.whl',
        'checksums': ['sum of auk-1-py3-none-any.whl'],
    }),
    ('Red-Knot', '2.0', {
        'source_tmpl': 'red_knot-%(version)s.tar.gz',
        'checksums': ['sum of red_knot-2.0.tar.gz'],
    }),
    ('protobuf', '6.0', {
        'checksums': ['sum of protobuf-6.0.tar.gz'],
    }),
    # about dunlin
    ('dunlin', "1.1", {
        'modulename': False,  # keep
    }),
    ('ruff', '1'),
    (name, version),
]
`, "\n", newline))
		checkSaid(t, notesOf(result), "dunlin: 1.1 is the newest that fits: 1.2 requires numpy>=2, but Shore/1 provides 1.26.4",
			"protobuf-python-5.28-GCCcore-13.3.0.eb has it too: consider --dep protobuf-python", "stint: moved before dunlin",
			"Python extensions: 1 of 4 updated, 3 added")
		if openOf(result) != nil {
			t.Error(openOf(result))
		}
	}
}

func TestFileNamesFollowTheIndex(t *testing.T) {
	const linux = "-manylinux_2_28_%(arch)s.whl"
	for _, c := range []struct{ before, files, after string }{
		{"", "a_b-2.tar.gz", ", {\n    'source_tmpl': 'a_b-%(version)s.tar.gz',\n}"},
		{", {'source_tmpl': 'A-b-%(version)s.zip'}", "a-b-2.tar.gz", ", {'source_tmpl': '%(namelower)s-%(version)s.tar.gz'}"},
		{", {'source_tmpl': 'a_b-%(version)s.tar.gz', 'x': 1}", "A-b-2.tar.gz", ", {'x': 1}"},
		{", {'sources': ['A-b-1.tar.gz']}", "a_b-2.tar.gz", ", {'sources': ['a_b-%(version)s.tar.gz']}"},
		{
			", {'sources': [{'download_filename': 'a.b-%(version)s.tar.gz', 'filename': SOURCE_TAR_GZ}]}", "a_b-2.tar.gz",
			", {'sources': [{'download_filename': 'a_b-%(version)s.tar.gz', 'filename': SOURCE_TAR_GZ}]}",
		},
		{", {'source_tmpl': SOURCE_WHL}", "a_b-2.tar.gz a_b-2-py3-none-any.whl", ", {'source_tmpl': 'a_b-%(version)s-py3-none-any.whl'}"},
		{", {'source_tmpl': SOURCE_WHL}", "A-b-2.tar.gz a_b-2-py2.py3-none-any.whl", ", {'source_tmpl': 'a_b-%(version)s-py2.py3-none-any.whl'}"},
		{
			", {'x': 1, 'checksums': ['']}", "a_b-2.zip",
			", {\n    'x': 1,\n    'source_tmpl': 'a_b-%(version)s.zip',\n    'checksums': [''],\n}",
		},
		{
			", {'source_tmpl': 'a_b-%(version)s-cp311-cp311" + linux + "'}",
			"a_b-2-cp311-cp311-manylinux_2_28_x86_64.whl a_b-2-cp312-cp312-manylinux_2_28_aarch64.whl a_b-2-cp312-cp312-manylinux_2_28_x86_64.whl",
			", {'source_tmpl': 'a_b-%(version)s-cp312-cp312" + linux + "'}",
		},
		{", {'source_urls': ['https://files.pythonhosted.org/packages/ab/cd/ef']}", "A-b-2.tar.gz", ", {'source_urls': [PYPI_SOURCE]}"},
	} {
		s := serve(t)
		s.PyPI("A-b", "2|file "+strings.ReplaceAll(c.files, " ", "|file "), "3|file a_b-3-py2-none-any.whl")
		src := source("PythonBundle", "plover", "1.0", onPython+"exts_list = [('A-b', '1'"+c.before+")]")
		result := updated(t, s, src, src)
		checkList(t, result, "exts_list = ", "[('A-b', '2'"+c.after+")]")
		if stored := result.File.Sources()[0]; result.Sums[stored.Name] != indextest.Sum(stored.DownloadName()) {
			t.Errorf("%s: the sums are %v", stored.Name, result.Sums)
		}
	}
}

func TestWhatStays(t *testing.T) {
	s := serve(t)
	for _, name := range strings.Fields("pinned tied shared1 shared2 alone commit tagged twice cuda") {
		s.PyPI(name, "1.0", "2.0")
	}
	s.PyPI("pinned", "1.0", "1.5|file Pinned-1.5.zip|numpy>=2", "2.0")
	list := func(pinned, moved string) string {
		return `[
    ('pinned', ` + pinned + `),
    ('tied', version),
    ('shared1', local_shared),
    ('shared2', local_shared),
    ('alone', local_alone),
    ('commit', '1.0', {'source_urls': [local_hub], 'sources': [{'download_filename': 'abcdef0.tar.gz', 'filename': SOURCE_TAR_GZ}]}),
    ('tagged', '` + moved + `', {'source_urls': [local_hub], 'source_tmpl': 'v%(version)s.tar.gz'}),
    ('private', '1.0', {'source_urls': [local_hub], 'source_tmpl': 'v%(version)s.tar.gz'}),
    ('cuda', '1.0', {'source_tmpl': 'cuda_cu12-%(version)s-py3-none-any.whl'}),
    ('twice', '1.0'),
    ('twice', '1.0'),
    ('lost', '1.0'),
    ('Perl::Module', '1.0', {'easyblock': 'PerlModule'}),
]
`
	}
	head := source("PythonBundle", "plover", "1.0", onPython+"local_hub = 'https://github.com/o/k/archive'\nlocal_shared = '1.0'\nlocal_alone = ")
	result := updated(t, s, head+"'1.0'\nexts_list = "+list("'1.0'", "1.0"), head+"'1.0'\nexts_list = "+list("'1.5'", "1.0"), "Pinned")
	checkList(t, result, "local_alone = ", "'2.0'\nexts_list = "+list("'1.5', {\n        'source_tmpl': 'Pinned-%(version)s.zip',\n    }", "2.0"))
	checkSaid(t, notesOf(result), "pinned: stays at 1.5, as it is pinned", "shared1: stays", "commit: stays", "private: stays", "twice: stays",
		"cuda: stays at 1.0, as it installs a project of another name, cuda_cu12")
	checkSaid(t, openOf(result), "pinned 1.5 requires numpy>=2, but Shore/1 provides 1.26.4", "could not look up lost", "the 1 extensions")
	if result.Sums["Pinned-1.5.zip"] == "" || result.Sums["tagged-2.0.tar.gz"] != "" {
		t.Errorf("the sums are %v", result.Sums)
	}
}

func TestWheelsFollowPythonWithoutANewRelease(t *testing.T) {
	s := serve(t)
	s.PyPI("knot", "1|file knot-1-cp311-cp311-linux_x86_64.whl|file knot-1-cp312-cp312-linux_x86_64.whl")
	s.PyPI("ruff", "1|file ruff-1-cp311-cp311-linux_x86_64.whl")
	const old = "'1', {'source_tmpl': '%(name)s-%(version)s-cp311-cp311-linux_x86_64.whl'})"
	src := source("PythonBundle", "plover", "1.0", onPython+"exts_list = [('knot', "+old+", ('ruff', "+old+"]")
	result := updated(t, s, src, src)
	checkList(t, result, "exts_list = ", "[('knot', "+strings.ReplaceAll(old, "311", "312")+", ('ruff', "+old+"]")
	checkSaid(t, openOf(result), "ruff 1 has no wheel for Python 3.12.3 on x86_64")
}

func TestVariableThatNamesTheFileStays(t *testing.T) {
	s := serve(t)
	s.PyPI("knot", "1.0", "2.0")
	src := source("PythonBundle", "plover", "1.0", onPython+"_knot = '1.0'\nversionsuffix = '-knot-' + _knot\nexts_list = [('knot', _knot)]")
	if result := updated(t, s, src, src); result.File.Source() != src {
		t.Error(result.File.Source())
	}
}

func rBundle(r, bioconductor, list string) string {
	return source("Bundle", "plover", "1.0", "dependencies = [('R', '"+r+`')]
exts_defaultclass = 'RPackage'
exts_default_options = {
    'sources': ['%(name)s_%(version)s.tar.gz'],
    'source_urls': ['https://bioconductor.org/packages/`+bioconductor+`/bioc/src/contrib', 'https://cran.r-project.org/src/contrib'],
}
exts_list = [
`+list+"]\n")
}

func TestR(t *testing.T) {
	s := serve(t)
	sums := s.R("", "knot", "1.0", "1.1|Imports: Rcpp (>= 1.0.13), stats, ruff (>= 2)", "1.2|Imports: Rcpp (>= 1.1)", "2.0|Depends: R (>= 4.5)")
	s.R("", "ruff", "1", "2-1")
	s.R("/packages/3.20/bioc", "limma", "3.62.1|Depends: R (>= 4.4), GO.db|Suggests: auk")
	s.R("/packages/3.20/data/annotation", "GO.db", "3.20.0")
	src := "# packages updated on Monday\n" + rBundle("4.4.2", "3.20", "    ('knot', '1.0'),\n    ('ruff', '1'),\n    ('limma', '3.62.0'),\n")
	result := updated(t, s, src, src)
	checkList(t, result, "exts_list = ", `[
    ('ruff', '2-1'),
    ('knot', '1.1'),
    ('GO.db', '3.20.0', {
        'source_urls': [
            'https://bioconductor.org/packages/3.20/data/annotation/src/contrib/',
            'https://bioconductor.org/packages/3.20/data/annotation/src/contrib/Archive/%(name)s',
        ],
        'checksums': ['sum of GO.db_3.20.0.tar.gz'],
    }),
    ('limma', '3.62.1'),
]
`)
	checkSaid(t, notesOf(result), "1.2 requires Rcpp>=1.1, but R/4.4.2 provides 1.0.13-1", "out of date: # packages updated on Monday")
	if result.Sums["knot_1.1.tar.gz"] != sums["1.1"] || openOf(result) != nil {
		t.Errorf("got %v and %v", result.Sums, openOf(result))
	}
}

func TestBioconductorFollowsR(t *testing.T) {
	s := serve(t)
	s.Page("/config.yaml", "release_version: \"3.22\"\nr_ver_for_bioc_ver:\n  \"3.20\": \"4.4\"\n  \"3.21\": \"4.5\"\n  \"3.22\": \"4.5\"\n")
	s.R("/packages/3.22/bioc", "limma", "3.66.0")
	const list = "    ('limma', '3.62.0'),\n"
	result := updated(t, s, rBundle("4.4.2", "3.20", list), rBundle("4.5.1", "3.20", list))
	if diff := cmp.Diff(rBundle("4.5.1", "3.22", "    ('limma', '3.66.0'),\n"), result.File.Source()); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkThousandExtensions updates a bundle with an empty cache and an index that takes
// 50 ms to answer. A fifth of the extensions are held back by another, a tenth by a
// dependency, and a tenth bring a new requirement.
func BenchmarkThousandExtensions(b *testing.B) {
	s := serve(b)
	s.Latency = 50 * time.Millisecond
	var list strings.Builder
	for i := range 1000 {
		newest := fmt.Sprintf("3.0|p%d>=2|p%d", i/2, i/3)
		switch i % 10 {
		case 2, 7:
			newest += fmt.Sprintf("|p%d<3", i-1)
		case 4:
			newest += "|numpy>=2"
		case 9:
			newest += fmt.Sprint("|new", i)
			s.PyPI(fmt.Sprint("new", i), "1.0")
		}
		s.PyPI(fmt.Sprint("p", i), "1.0", "2.0", newest)
		fmt.Fprintf(&list, "    ('p%d', '1.0', {\n        'checksums': ['%s'],\n    }),\n", i, indextest.Sum(""))
	}
	src := source("PythonBundle", "plover", "1.0", onPython+"exts_list = [\n"+list.String()+"]\n")
	for b.Loop() {
		if result := updated(b, s, src, src); len(result.Sums) != 1100 || openOf(result) != nil {
			b.Fatalf("got %d sums and %v", len(result.Sums), openOf(result))
		}
	}
	b.ReportMetric(float64(len(s.Requests()))/float64(b.N), "requests/op")
}

func notesOf(result Result) []string {
	notes, _ := result.Remarks.Texts()
	return notes
}

func openOf(result Result) []string {
	_, open := result.Remarks.Texts()
	return open
}
