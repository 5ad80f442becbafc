package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A sketch is an easyconfig in short: "name version [toolchain/version] [-suffix]", then after a colon its
// dependencies in the same form, separated by commas. One that starts with + is for building. Any text
// after a semicolon is added as it is.
type sketch = string

func sketchedSpec(written string) (spec easyconfig.Spec) {
	words := strings.Fields(written)
	spec.Name, spec.Version = words[0], words[1]
	for _, word := range words[2:] {
		if word[0] == '-' {
			spec.Suffix = word
		} else {
			spec.Toolchain.Name, spec.Toolchain.Version, _ = strings.Cut(word, "/")
		}
	}
	return spec
}

func sketchedFile(s sketch) (place, src string) {
	s, more, _ := strings.Cut(s, "; ")
	head, list, _ := strings.Cut(s, ": ")
	spec := sketchedSpec(head)
	src = fmt.Sprintf("easyblock = 'Bundle'\nhomepage = description = 'x'\nmoduleclass = 'lib'\ntoolchain = SYSTEM\n"+
		"name = %q\nversion = %q\nversionsuffix = %q\n", spec.Name, spec.Version, spec.Suffix)
	if !spec.Toolchain.IsZero() {
		src += fmt.Sprintf("toolchain = {'name': %q, 'version': %q}\n", spec.Toolchain.Name, spec.Toolchain.Version)
	}
	lists := map[bool]string{}
	for written := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		written, build := strings.CutPrefix(strings.TrimSpace(written), "+")
		dep, toolchain := sketchedSpec(written), ""
		if dep.Toolchain.Name == "SYSTEM" {
			toolchain = ", SYSTEM"
		} else if !dep.Toolchain.IsZero() {
			toolchain = fmt.Sprintf(", (%q, %q)", dep.Toolchain.Name, dep.Toolchain.Version)
		}
		lists[build] += fmt.Sprintf("(%q, %q, %q%s),\n", dep.Name, dep.Version, dep.Suffix, toolchain)
	}
	src += fmt.Sprintf("builddependencies = [%s]\ndependencies = [%s]\n%s", lists[true], lists[false], more)
	return easyconfig.Folder(spec.Name) + "/" + spec.FileName(), src
}

// A graphCase lints drafts against a tree, or the whole tree if there are none.
type graphCase struct {
	tree, drafts []sketch
	variants     []variants.Exception
	want         []string // for each finding, its file's name up to the first hyphen, ": " and a part of its message
}

func (c graphCase) linter(rules string) *lint.Linter {
	fsys, merged := fstest.MapFS{}, fstest.MapFS{}
	var targets []lint.Target
	for _, s := range c.tree {
		place, src := sketchedFile(s)
		merged[place] = &fstest.MapFile{Data: []byte(src), Mode: 0o644}
		if fsys["tree/"+place] = merged[place]; len(c.drafts) == 0 {
			targets = append(targets, lint.Target{Path: "tree/" + place})
		}
	}
	for _, s := range c.drafts {
		place, src := sketchedFile(s)
		fsys["drafts/"+place] = &fstest.MapFile{Data: []byte(src), Mode: 0o644}
		targets = append(targets, lint.Target{Path: "drafts/" + place, Proposed: true})
	}
	return lint.New(lint.Options{
		Catalogue: Catalogue(),
		FS:        fsys, Tree: tree.New(easyconfig.Options{}, tree.Root{FS: merged, Path: "tree"}), Variants: c.variants,
		Rules: func(string) []lint.Selection { return []lint.Selection{{Select: strings.Fields(rules)}} },
	}, targets...)
}

func runGraphCases(t *testing.T, rule string, cases map[string]graphCase) {
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			c := cases[name]
			findings, err := c.linter(rule).Check()
			matches := slices.EqualFunc(findings, c.want, func(f lint.Finding, want string) bool {
				file, part, _ := strings.Cut(want, ": ")
				return strings.HasPrefix(path.Base(f.File), file+"-") && strings.Contains(f.Message, part)
			})
			if err != nil || !matches {
				t.Errorf("error %v; want %q, got:", err, c.want)
				for _, f := range findings {
					t.Errorf("%s: %s", f.File, f.Message)
				}
			}
		})
	}
}

// onGeneration returns the toolchains of a generation, and more files.
func onGeneration(generation, gcc string, more ...sketch) []sketch {
	return append([]sketch{
		"GCCcore " + gcc, "GCC " + gcc + ": GCCcore " + gcc,
		"gompi " + generation + ": GCC " + gcc, "foss " + generation + ": GCC " + gcc,
	}, more...)
}

func TestMissingDependencies(t *testing.T) {
	merged := onGeneration("2024a", "13.3.0", "zlib 1.3.1 GCCcore/13.3.0", "zlib 1.10 GCC/13.3.0", "Java 17", "lz4 1.9 GCCcore/12.3.0")
	draft := func(s sketch, want ...string) graphCase {
		return graphCase{tree: merged, drafts: []sketch{s}, want: want}
	}
	runGraphCases(t, "dep-missing", map[string]graphCase{
		"subtoolchain":    draft("A 1 foss/2024a: zlib 1.3.1, Java 17 SYSTEM"),
		"other version":   draft("A 1 foss/2024a: +zlib 1.2", "A: zlib 1.2 for foss 2024a; available: 1.10, 1.3.1"),
		"never upwards":   draft("A 1 GCCcore/13.3.0: zlib 1.10", "A: available: 1.3.1"),
		"not system":      draft("A 1 foss/2024a: Java 17", "A: write ('Java', '17', '', SYSTEM)"),
		"other toolchain": draft("A 1 foss/2024a: lz4 1.9", "A: bump one of these first: 1.9-GCCcore-12.3.0"),
		"misspelt":        draft("A 1 foss/2024a: Zlib 1.3.1", "A: did you mean zlib?"),
		"toolchain alone": draft("A 1 foss/2025a: zlib 1.3.1", "A: the toolchain foss 2025a; available: 2024a"),
		"multi_deps":      draft("A 1 foss/2024a; multi_deps = {'zlib': ['1.3.1', '9']}", "A: zlib 9 for"),
		"external":        draft("A 1; dependencies += [('fftw/3', EXTERNAL_MODULE)]"),
		"another draft":   {tree: merged, drafts: []sketch{"A 1: B 1", "B 1"}},
	})
}

func TestConflicts(t *testing.T) {
	merged := []sketch{
		"Z 1", "Z 2", "Y 1: Z 1", "Y 2: Z 2", "Uses 1: Y 1", "Builds 1: +Z 1", "Both 1: +Z 1, Z 1",
		"Java 17.0.6", "Java 17: Java 17.0.6; easyblock = 'ModuleRC'", "Java 21.0.2",
		"GCCcore 13.3.0: Z 1",
	}
	draft := func(s sketch, want ...string) graphCase {
		return graphCase{tree: merged, drafts: []sketch{s}, want: want}
	}
	runGraphCases(t, "dep-conflict", map[string]graphCase{
		"both chains":           draft("A 1: Uses 1, +Z 2", "A: Z/2, and Uses/1 -> Y/1 -> Z/1;"),
		"one for a whole chain": draft("A 1: Y 2, Uses 1", "A: Y/2, and Uses/1 -> Y/1; choose versions that agree (likewise Z)"),
		"toolchain":             draft("A 1 GCCcore/13.3.0: Y 2 SYSTEM", "A: Y/2 -> Z/2, and GCCcore/13.3.0 -> Z/1;"),
		"others' build tools":   draft("A 1: Builds 1, Both 1, Z 2"),
		"own older version":     draft("Z 3: +Z 1"),
		"wrapper":               draft("A 1: Java 17, Java 17.0.6"),
		"wrapper of another":    draft("A 1: Java 17, Java 21.0.2", "A: Java/21.0.2, and Java/17 -> Java/17.0.6;"),
		"choices alone":         draft("A 1; multi_deps = {'Z': ['1', '2']}"),
		"choice and the rest":   draft("A 1: Y 1; multi_deps = {'Z': ['1', '2']}", "A: Z/2, and Y/1 -> Z/1;"),
		"replaced file":         {tree: merged, drafts: []sketch{"A 1: Y 1, Z 2", "Y 1: Z 2"}},
	})
}

func TestCycles(t *testing.T) {
	runGraphCases(t, "dep-cycle", map[string]graphCase{
		"itself":  {drafts: []sketch{"A 1: A 1"}, want: []string{"A: A/1 -> A/1;"}},
		"diamond": {tree: []sketch{"A 1: B 1, C 1", "B 1: D 1", "C 1: D 1", "D 1"}},
		"only its members": {
			tree: []sketch{"A 1: B 1", "B 1: +C 1", "C 1: B 1"},
			want: []string{"B: B/1 -> C/1 -> B/1;", "C: C/1 -> B/1 -> C/1;"},
		},
	})
}

func TestNamesAcrossFiles(t *testing.T) {
	runGraphCases(t, "name-clash", map[string]graphCase{
		"draft":      {tree: []sketch{"DLPack 1"}, drafts: []sketch{"dlpack 1"}, want: []string{"dlpack: already has DLPack"}},
		"folder":     {tree: []sketch{"Ab 1"}, drafts: []sketch{"ab 1; name = 'Ab'"}, want: []string{"ab: differs from ab"}},
		"unreadable": {tree: []sketch{"Ab 1"}, drafts: []sketch{"ab 1; )"}, want: []string{"ab: already has Ab"}},
		"tree":       {tree: []sketch{"Ab 1", "aB 1"}, want: []string{"Ab: aB", "aB: Ab"}},
	})
	runGraphCases(t, "duplicate-module", map[string]graphCase{
		"replaced": {tree: []sketch{"A 1"}, drafts: []sketch{"A 1"}},
		"copied":   {tree: []sketch{"A 1", "A 2; version = '1'"}, want: []string{"A: A/A-1.eb gives the module A/1 too"}},
		"renamed":  {tree: []sketch{"A 1", "B 1; modaltsoftname = 'A'"}, want: []string{"B: the module A/1"}},
	})
}

// filler returns files that have nothing to do with each other.
func filler(count int) (files []sketch) {
	for i := range count {
		files = append(files, fmt.Sprintf("filler%d 1", i))
	}
	return files
}

func TestCompatibilityOfStacks(t *testing.T) {
	merged := onGeneration("2025b", "14.3.0")
	draft := func(s sketch, want ...string) graphCase {
		return graphCase{tree: merged, drafts: []sketch{s}, want: want}
	}
	runGraphCases(t, "incompatible-compiler", map[string]graphCase{
		"under the toolchain": draft("A 1 foss/2025b: CUDA 12.4.0 SYSTEM", "A: CUDA 12.4.0 needs GCC < 14, not 14.3.0"),
		"lifted":              draft("A 1 foss/2025b: CUDA 12.4.0 SYSTEM; buildopts = 'NVCCFLAGS=-allow-unsupported-compiler'"),
		"a compiler":          draft("A 1 foss/2025b: CUDA 12.4.0 SYSTEM; moduleclass = 'compiler'"),
	})
	const extension = "A 1: PyTorch 2.8.0; exts_list = [('xformers', '0.0.29.post2')]\nexts_defaultclass = "
	runGraphCases(t, "incompatible-unqualified", map[string]graphCase{
		"Python extension": draft(extension+"'PythonPackage'", "A: xformers 0.0.29.post2 is qualified with PyTorch 2.6.0, not 2.8.0"),
		"R extension":      draft(extension + "'RPackage'"),
	})
	runGraphCases(t, "incompatible-end-of-life", map[string]graphCase{"merged": {tree: []sketch{"Python 3.9.6"}}})
}

func BenchmarkGraphRules(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		files := onGeneration("2024a", "13.3.0", "lib0 1 foss/2024a")
		for i := 1; i < size; i++ {
			files = append(files, fmt.Sprintf("lib%d 1 foss/2024a: lib%d 1, +lib%d 1", i, i/2, i/3))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				l := graphCase{tree: files}.linter("dep-missing dep-conflict dep-variants dep-cycle")
				b.StartTimer()
				if findings, _ := l.Check(); len(findings) > 0 {
					b.Fatal(findings[0].Message)
				}
			}
		})
	}
}
