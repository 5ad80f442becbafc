package bump_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// source writes an easyconfig from "name version toolchain" and a body.
func source(head, body string) string {
	words := strings.Fields(head)
	toolchain := "SYSTEM"
	if name, number, ok := strings.Cut(words[2], "/"); ok {
		toolchain = fmt.Sprintf("{'name': '%s', 'version': '%s'}", name, number)
	}
	return fmt.Sprintf("name = '%s'\nversion = '%s'\n\ntoolchain = %s\n\n%s\n", words[0], words[1], toolchain, body)
}

func parse(src string) *easyconfig.File {
	file, err := easyconfig.Parse("base.eb", src, easyconfig.Options{})
	if err != nil {
		panic(err)
	}
	return file
}

// solver has the generations 2040a and 2040b, and more files given as "name version toolchain: body".
func solver(more ...string) *solve.Solver {
	files := fstest.MapFS{}
	for _, line := range append([]string{
		"GCCcore 20.1 system:", "GCC 20.1 system: dependencies = [('GCCcore', version), ('binutils', '3.0', '', ('GCCcore', version))]",
		"GCCcore 21.1 system:", "GCC 21.1 system: dependencies = [('GCCcore', version), ('binutils', '3.1', '', ('GCCcore', version))]",
		"gompi 2040a system: dependencies = [('GCC', '20.1')]", "gompi 2040b system: dependencies = [('GCC', '21.1')]",
		"binutils 3.0 GCCcore/20.1:", "binutils 3.1 GCCcore/21.1:", "binutils 3.2 GCCcore/21.1:",
		"zlib 1.0 GCCcore/20.1:", "zlib 1.1 GCCcore/21.1:", "zlib 0.9 system:",
		"Python 3.20.1 GCCcore/20.1:", "Python 3.21.2 GCCcore/21.1:", "Python 2.7.18 GCCcore/20.1:",
		"CUDA 20.0 system:", "CUDA 21.0 system:", "Java 40 system:",
		"NCCL 5.1 GCCcore/21.1: versionsuffix = '-CUDA-21.0'", "NCCL 5.0 GCCcore/20.1: versionsuffix = '-CUDA-20.0'",
	}, more...) {
		head, body, _ := strings.Cut(line, ":")
		file := parse(source(head, strings.TrimSpace(body)))
		files[easyconfig.Folder(file.Name())+"/"+file.FileName()] = &fstest.MapFile{Data: []byte(file.Source())}
	}
	return solve.New(tree.New(easyconfig.Options{}, tree.Root{FS: files}), solve.Policy{})
}

func ExampleFile() {
	base := parse(source("wren 1.0 GCC/20.1", "dependencies = [('zlib', '1.0')]"))
	result, _ := bump.File(solver(), base, bump.Request{Toolchain: "2040b"})
	fmt.Println(result.File.Path())
	for _, choice := range result.Choices {
		fmt.Println(choice)
	}
	// Output:
	// wren-1.0-GCC-21.1.eb
	// toolchain GCC/20.1 -> GCC/21.1: the GCC of generation 2040b
	// zlib 1.0 -> 1.1: the only one for GCC/21.1
}

// Each text has «old→new» where the update is to change it.
func TestEdits(t *testing.T) {
	next := bump.Request{Toolchain: "2040b"}
	const moving = "wren 1.0 GCC/«20.1→21.1»"
	for name, c := range map[string]struct {
		head, body string
		request    bump.Request
		tree       []string
		says       string
	}{
		"variable and f-string": {moving, "local_z = '«1.0→1.1»'\nlocal_minor = «20→21»\ndependencies = [('zlib', local_z), ('Python', f'3.{local_minor}.«1→2»')]\nconfigopts = '--z=' + local_z", next, nil, "changed too: configopts"},
		"appended lists":        {moving, "dependencies = [('zlib', \"«1.0→1.1»\")]\ndependencies += [('Python', '«3.20.1→3.21.2»')]", next, nil, ""},
		"named toolchain":       {"wren 1.0 gompi/«2040a→2040b»", "dependencies = [('zlib', '«1.0→1.1»', '', ('GCCcore', '«20.1→21.1»'))]", next, nil, ""},
		"branch not taken":      {moving, "if ARCH == 'x86_64':\n    dependencies = [('zlib', '«1.0→1.1»')]\nelse:\n    dependencies = [('Python', '«3.20.1→3.21.2»')]", next, nil, ""},
		"version by CPU":        {moving, "dependencies = [('zlib', {'arch=x86_64': '«1.0→1.1»', 'arch=POWER': False, 'arch=*': '«1.0→1.1»'})]", next, nil, ""},
		"built for one CPU only": {moving, "dependencies = [('Julia', '2', '-%s' % ARCH, SYSTEM)]", next,
			[]string{"Julia 2 system: versionsuffix = '-x86_64'", "Julia 1 system: versionsuffix = '-aarch64'"}, ""},
		"multi_deps":          {moving, "multi_deps = {'Python': ['«3.20.1→3.21.2»', '2.7.18']}", next, []string{"Python 2.7.18 GCCcore/21.1:"}, ""},
		"multi_deps collapse": {moving, "multi_deps = {'Python': ['«3.20.1', '2.7.18→3.21.2»']}", next, nil, "twice"},
		"template as version": {moving, "dependencies = [('Python', '«3.20.1→3.21.2»'), ('Tk', '%(pyver)s')]", next, []string{"Tk 3.21.2 GCCcore/21.1:"}, ""},
		"variable parts ways": {"wren 1.0 gompi/«2040a→2040b»", "local_set = '«2040a→2040b»'\ndependencies = [('base', «local_set→'2040a'»), ('mpi', '1', '', ('gompi', local_set))]", next,
			[]string{"base 2040a GCC/21.1:", "mpi 1 gompi/2040b:"}, "written out"},
		"suffix lost": {moving, "dependencies = [('git', '«1', '-nodocs→2»')]", next, []string{"git 2 GCCcore/21.1:"}, ""},
		"suffix gained": {moving, "dependencies = [('Python', '«3.20.1→3.21.2»'), ('Z3', '«1→2', '-Python-%(pyver)s»')]", next,
			[]string{"Z3 2 GCCcore/21.1: versionsuffix = '-Python-3.21.2'"}, ""},
		"successor":            {moving, "builddependencies = [('«pkg-config', '0.29→pkgconf', '2.0»')]", next, []string{"pkgconf 2.0 GCCcore/21.1:"}, "its successor"},
		"spelt-out own suffix": {moving, "versionsuffix = '-CUDA-«20.0→21.0»'\ndependencies = [('CUDA', '«20.0→21.0»', '', SYSTEM), ('NCCL', '«5.0→5.1»', versionsuffix)]", next, nil, ""},
		"to GCCcore": {"wren 1.0 «GCC/20.1→GCCcore/21.1»", "sources = ['a.tar']\n\n«→builddependencies = [\n    ('binutils', '3.1'),\n]\n\n»dependencies = [('zlib', '«1.0→1.1»')]",
			bump.Request{Toolchain: "GCCcore-21.1"}, nil, "the one that GCC 21.1 uses"},
		"to system": {"wren 1.0 «GCCcore/20.1→system»", "«builddependencies = [('binutils', '3.0')]\n\n→»dependencies = [('Java', '40'«, '', SYSTEM→»), ('zlib', '«1.0→0.9»')]",
			bump.Request{Toolchain: "system"}, nil, ""},
		"from system": {"wren 1.0 «system→GCC/21.1»", "dependencies = [('Java', '40'«→, '', SYSTEM»), ('zlib', '«0.9→1.1»')]", bump.Request{Toolchain: "GCC,21.1"}, nil, ""},
		"add CUDA": {"wren 1.0 GCC/21.1", "«→versionsuffix = '-CUDA-%(cudaver)s'\n»dependencies = [\n    ('zlib', '1.1'),\n«→    ('CUDA', '21.0', '', SYSTEM),\n    ('NCCL', '5.1', versionsuffix),\n»]",
			bump.Request{Deps: []bump.Dep{{Name: "CUDA"}, {Name: "NCCL"}}}, nil, ""},
		"GPU build follows CUDA": {"wren 1.0 GCC/21.1", "«→versionsuffix = '-CUDA-%(cudaver)s'\n»dependencies = [('NCCL', '5.1'«→, versionsuffix), ('CUDA', '21.0', '', SYSTEM»)]",
			bump.Request{Deps: []bump.Dep{{Name: "CUDA"}}}, []string{"NCCL 5.1 GCCcore/21.1:"}, "the GPU build"},
		"drop CUDA": {"wren 1.0 GCC/21.1", "versionsuffix = '-mpi«-CUDA-%(cudaver)s→»'\ndependencies = [«('CUDA', '21.0', '', SYSTEM), →»('zlib', '1.1')]", bump.Request{Drop: []string{"CUDA"}}, nil, ""},
		"pin leaves a GPU build missing": {moving, "dependencies = [('CUDA', '20.0', '', SYSTEM), ('NCCL', '«5.0→5.1»', '-CUDA-%(cudaver)s')]",
			bump.Request{Toolchain: "2040b", Deps: []bump.Dep{{Name: "CUDA", Version: "20.0"}}}, nil, "no easyconfig provides NCCL 5.1-CUDA-20.0"},
		"tied to the version": {"wren «1.0→2.0» GCC/21.1", "dependencies = [('egg', version), ('zlib', '1.1')]", bump.Request{Version: "2.0"},
			[]string{"egg 1.0 GCC/21.1:"}, "no easyconfig provides egg 2.0 for GCC/21.1; it has egg 1.0"},
		"pin unties": {"wren 1.0 GCC/21.1", "dependencies = [('zlib', «version→'1.1'»)]", bump.Request{Deps: []bump.Dep{{Name: "zlib", Version: "1.1"}}}, nil, ""},
		"own extension": {"wren «1.0→2.0» system", "exts_list = [('egg', '1.0'), ('Wren', '«1.0→2.0»'), ('nest', '«3→4»')]", bump.Request{Version: "2.0", Exts: map[string]string{"nest": "4"}},
			nil, "line 6: exts_list still holds the old version 1.0"},
		"old commit":          {"wren «1.0→2.0» system", "local_commit = 'ab12cd3'\nsources = ['%s.tar.gz' % local_commit]", bump.Request{Version: "2.0"}, nil, "line 6: sources still holds the old commit ab12cd3"},
		"old Python":          {moving, "dependencies = [('Python', '«3.20.1→3.21.2»')]\nconfigopts = 'lib/python3.20'", next, nil, "still holds the old version of Python python3.20"},
		"series in an option": {moving, "dependencies = [('Python', '«3.20.1→3.21.2»')]\nconfigopts = '--with-python=3.20'", next, nil, "[] [line 7: configopts still holds the old version of Python 3.20]"},
		"series in paths":     {moving, "dependencies = [('Python', '«3.20.1→3.21.2»')]\nmodextrapaths = {'PATH': 'lib/python«3.20→3.21»/v3.200'}\nsources = ['w-«cp320-cp320→cp321-cp321».whl']", next, nil, ""},
		"respelt source": {"wren «2.3.1→2.4.0» system", "local_v = '«2_3_1→2_4_0»'\nsource_urls = ['https://example.org/v«2.3→2.4»/«231→240»']\nsources = ['wren_%s.tgz' % local_v, 'data-2_3_1_7.tgz']\nstart_dir = 'wren_' + local_v",
			bump.Request{Version: "2.4.0"}, nil, ""},
		"dashed date":     {"wren «20400131→20410202» system", "sources = ['wren-«2040-01-31→2041-02-02».tgz']", bump.Request{Version: "20410202"}, nil, ""},
		"longer version":  {"wren «1.2.3→1.2.3a» system", "sources = ['wren-%s.tgz' % version, 'doc-«1.2.3→1.2.3a».tgz']", bump.Request{Version: "1.2.3a"}, nil, ""},
		"short by chance": {"wren «1.0→1.1» system", "sources = [SOURCE_TGZ, 'egg-1.0.tgz']", bump.Request{Version: "1.1"}, nil, "[] [line 6: sources still holds the old version 1.0]"},
		"own wheel":       {"wren «1.4→2.0» system", "exts_list = [(name, version, {'source_tmpl': 'wren-«1.4→2.0»-py3-none-any.whl'})]", bump.Request{Version: "2.0"}, nil, ""},
		"no Python 2":     {moving, "dependencies = [('Python', '«2.7.18→3.21.2»')]", next, nil, "has no Python 2"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := bump.File(solver(c.tree...), parse(source(side(c.head, 0), side(c.body, 0))), c.request)
			if err != nil || result.File == nil {
				t.Fatal(err, result)
			}
			// Blank lines and order aside, which other tests cover, the lines must be exactly these.
			if want := source(side(c.head, 1), side(c.body, 1)); !slices.Equal(sortedLines(result.File.Source()), sortedLines(want)) {
				t.Errorf("got\n%s\nwant\n%s", result.File.Source(), want)
			}
			notes, open := result.Remarks.Texts()
			if said := fmt.Sprint(result.Choices, notes, open); !strings.Contains(said, c.says) || c.says == "" && result.Remarks.HasOpen() {
				t.Errorf("it says %s, want %q", said, c.says)
			}
		})
	}
}

func sortedLines(src string) []string { return slices.Sorted(strings.Lines(src)) }

// side picks the old (0) or the new (1) form of a text.
func side(text string, which int) string {
	for {
		before, rest, found := strings.Cut(text, "«")
		if !found {
			return text
		}
		both, after, _ := strings.Cut(rest, "»")
		text = before + strings.Split(both, "→")[which] + after
	}
}

func TestComputedVersions(t *testing.T) {
	for src, want := range map[string]string{
		"local_a = '«1→2»'\nlocal_b = '«0→5»'\nversion = '%s.%s' % (local_a, local_b)\n": "",
		"version = «'1_0'.replace('_', '.')→'2.5'»\n":                                    "version was computed as",
	} {
		const rest = "name = 'wren'\ntoolchain = SYSTEM\n"
		result, err := bump.File(solver(), parse(side(src, 0)+rest), bump.Request{Version: "2.5"})
		if err != nil || result.File.Source() != side(src, 1)+rest || !strings.Contains(fmt.Sprint(result.Remarks), want) {
			t.Errorf("%s: got %+v, %v", src, result, err)
		}
	}
}

func TestAnEditThatReachesTooFarIsRefused(t *testing.T) {
	body := "local_z = '1.0'\ndependencies = [('zlib', local_z)]\nif local_z != '1.0':\n    dependencies += [('Java', '40')]"
	result, err := bump.File(solver(), parse(source("wren 1.0 GCC/20.1", body)), bump.Request{Toolchain: "2040b"})
	if err != nil || result.File != nil || !result.Remarks.HasOpenOf(remark.Refused) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnExternalModuleDoesNotFollowACompiler(t *testing.T) {
	base := parse(source("wren 1.0 GCC/20.1", "dependencies = [('site/20.1', EXTERNAL_MODULE)]"))
	result, err := bump.File(solver(), base, bump.Request{Toolchain: "2040b"})
	if err != nil || !strings.Contains(result.File.Source(), "'site/20.1'") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestThereAndBackRestoresEveryByte(t *testing.T) {
	r, s := rand.New(rand.NewPCG(9, 10)), solver()
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 200 {
		entries := []string{
			pick("('zlib', '1.0')", `("zlib",  "1.0")`, "('zlib', local_z)", "('zlib', '1.0', '', ('GCCcore', '20.1'))"),
			pick("('Python', '3.20.1')", "('Python', '3.%s' % '20.1')", "('site/20.1', EXTERNAL_MODULE)"),
			"('CUDA', '20.0', '', SYSTEM)", pick("('NCCL', '5.0', versionsuffix)", "('NCCL', '5.0', '-CUDA-20.0')"),
		}
		r.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		body := "versionsuffix = '-CUDA-" + pick("%(cudaver)s", "20.0") + "'\nlocal_z = '1.0'  # 1.0, café\ndependencies = [" +
			strings.Join(entries, pick(", ", ",\n    ", ",  # 20.1\n\t", "]\ndependencies += [")) + "]"
		src := pick("", "\ufeff") + strings.ReplaceAll(source("wren 1.0 "+pick("GCC/20.1", "gompi/2040a"), body), "\n", pick("\n", "\r\n"))
		file := parse(src)
		for _, request := range []bump.Request{{Toolchain: "2040a", Version: "1.0"}, {Toolchain: "2040b", Version: "2.0"}, {Toolchain: "2040a", Version: "1.0"}} {
			result, err := bump.File(s, file, request)
			if err != nil || result.Remarks.HasOpen() {
				t.Fatalf("%s\n%v, %+v", src, err, result)
			}
			if file = result.File; (file.Source() == src) != (request.Version == "1.0") {
				t.Fatalf("%s\nwith %+v became\n%s", src, request, file.Source())
			}
		}
	}
}
