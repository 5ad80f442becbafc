package port_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// parse reads "name version toolchain: body".
func parse(line string) *easyconfig.File {
	head, body, _ := strings.Cut(line, ":")
	words, toolchain := strings.Fields(head), "SYSTEM"
	if name, number, ok := strings.Cut(words[2], "/"); ok {
		toolchain = fmt.Sprintf("{'name': '%s', 'version': '%s'}", name, number)
	}
	src := fmt.Sprintf("name = '%s'\nversion = '%s'\ntoolchain = %s\n%s\n", words[0], words[1], toolchain, strings.TrimSpace(body))
	file, err := easyconfig.Parse(words[0]+".eb", src, easyconfig.Options{})
	if err != nil {
		panic(err)
	}
	return file
}

// solver has the generations 2040a and 2040b, and more files.
func solver(more ...string) *solve.Solver {
	files := fstest.MapFS{}
	for _, line := range append([]string{
		"GCCcore 20.1 system:", "GCC 20.1 system: dependencies = [('GCCcore', version)]",
		"GCCcore 21.1 system:", "GCC 21.1 system: dependencies = [('GCCcore', version)]",
		"gompi 2040a system: easyblock = 'Toolchain'\ndependencies = [('GCC', '20.1')]",
		"gompi 2040b system: easyblock = 'Toolchain'\ndependencies = [('GCC', '21.1')]",
		"zlib 1.0 GCCcore/20.1:", "zlib 1.1 GCCcore/21.1:",
		"leaf 1 GCCcore/20.1: dependencies = [('zlib', '1.0')]", "twig 2 GCC/20.1: dependencies = [('leaf', '1')]",
		"hen 1 GCC/20.1: dependencies = [('egg', '1')]", "egg 1 GCC/20.1: dependencies = [('hen', '1')]",
	}, more...) {
		file := parse(line)
		files[easyconfig.Folder(file.Name())+"/"+file.FileName()] = &fstest.MapFile{Data: []byte(file.Source())}
	}
	return solve.New(tree.New(easyconfig.Options{}, tree.Root{FS: files, Path: "/tree"}), solve.Policy{})
}

// outline gives each item as its state and its file, or its software if it has none.
func outline(items []*port.Item) (states, said string) {
	var list []string
	for _, item := range items {
		name := item.Name
		if item.Result != nil {
			name = item.Result.File.FileName()
		} else if item.State == port.Present {
			name = item.Path[strings.LastIndexByte(item.Path, '/')+1:]
		}
		list = append(list, fmt.Sprint(item.State, " ", strings.TrimSuffix(name, ".eb")))
		_, open := item.Remarks().Texts()
		said += strings.Join(open, "\n")
	}
	return strings.Join(list, ", "), said
}

func TestFiles(t *testing.T) {
	input := func(head, deps string) port.Input {
		return port.Input{Base: parse(head + ": dependencies = [" + deps + "]"), Request: bump.Request{Toolchain: "2040b"}}
	}
	top := input("top 3 gompi/2040a", "('twig', '2'), ('leaf', '1')")
	reused := input("zlib 1.0 GCCcore/20.1", "")
	reused.Reuse = true
	early := port.Input{Base: parse("top 3 system: dependencies = [('twig', '2', '', ('GCC', version))]"), Request: bump.Request{Version: "4"}}
	const alone, all = "ready top-3-gompi-2040b", "ready leaf-1-GCCcore-21.1, ready twig-2-GCC-21.1, ready top-3-gompi-2040b"
	for name, c := range map[string]struct {
		inputs              []port.Input
		recursive           bool
		want, missing, open string
	}{
		"missing in build order":  {[]port.Input{input("top 3 gompi/2040a", "('twig', '2')")}, false, alone, "leaf-1-GCCcore-21.1.eb twig-2-GCC-21.1.eb", "provides twig 2"},
		"each at its own level":   {[]port.Input{top}, true, all, "", ""},
		"each sees the others":    {[]port.Input{top, input("twig 2 GCC/20.1", "('leaf', '1')"), input("leaf 1 GCCcore/20.1", "")}, false, all, "", ""},
		"a port needs an input":   {[]port.Input{input("top 3 gompi/2040a", "('twig', '2')"), input("leaf 1 GCCcore/20.1", "")}, true, all, "", ""},
		"nothing to start from":   {[]port.Input{input("top 3 gompi/2040a", "('ghost', '7')")}, true, alone, "ghost-7-gompi-2040b.eb", "provides ghost 7"},
		"toolchain not there yet": {[]port.Input{early}, true, "ready top-4", "twig-2-GCC-4.eb", "provides twig 2"},
		"cycle":                   {[]port.Input{input("hen 1 GCC/20.1", "('egg', '1')")}, true, "ready egg-1-GCC-21.1, ready hen-1-GCC-21.1", "", "hen -> egg -> hen"},
		"it needs MPI":            {[]port.Input{input("top 3 GCC/20.1", "('flock', '1')")}, true, "ready top-3-GCC-21.1", "flock-1-GCC-21.1.eb", "provides flock 1"},
		"the target has it":       {[]port.Input{reused}, false, "present zlib-1.1-GCCcore-21.1", "", ""},
	} {
		s := solver("flock 1 gompi/2040a:")
		plan, err := port.Files(s, c.inputs, c.recursive)
		if err != nil {
			t.Fatal(name, err)
		}
		if got, open := outline(plan.Items); got != c.want || strings.Join(plan.Missing, " ") != c.missing || !strings.Contains(open, c.open) || c.open == "" && open != "" {
			t.Errorf("%s: got %s; missing %v; open %q", name, got, plan.Missing, open)
		}
		if slices.ContainsFunc(s.Tree().All(), (*tree.Entry).IsOverlay) {
			t.Errorf("%s: the caller's tree has changed", name)
		}
	}
}

// migration moves the first file of each software to 2040b.
func migration(s *solve.Solver, software ...string) port.Migration {
	m := port.Migration{
		Old: graph.New(s.Tree()), To: "2040b", Core: easyconfig.Toolchain{Name: "GCCcore", Version: "21.1"}, Pins: map[string]string{},
		Short: func(text string) string { return text },
	}
	for _, name := range software {
		m.Roots = append(m.Roots, m.Old.Node(s.Tree().Entries(name)[0]))
	}
	return m
}

func TestMigrate(t *testing.T) {
	const core, gcc, zlib = "present GCCcore-21.1, ", "present GCC-21.1, ", "present zlib-1.1-GCCcore-21.1, "
	for name, c := range map[string]struct {
		tree       []string
		root       string
		adjust     func(*port.Migration)
		want, open string
	}{
		"what it needs comes along": {root: "twig", want: core + gcc + zlib + "ready leaf-1-GCCcore-21.1, waiting twig-2-GCC-21.1"},
		"the target's build serves": {tree: []string{"leaf 5 GCCcore/21.1:"}, root: "twig", want: core + gcc + "present leaf-5-GCCcore-21.1, ready twig-2-GCC-21.1"},
		"a pin beats it": {
			tree: []string{"leaf 5 GCCcore/21.1:"}, root: "twig", adjust: func(m *port.Migration) { m.Pins["leaf"] = "7" },
			want: core + gcc + zlib + "ready leaf-7-GCCcore-21.1, waiting twig-2-GCC-21.1",
		},
		"the newest release": {
			root: "leaf", adjust: func(m *port.Migration) { m.Latest = map[*graph.Node]port.Release{m.Roots[0]: {Version: "9"}} },
			want: core + zlib + "ready leaf-9-GCCcore-21.1",
		},
		"a present file gets what it lacks": {
			tree: []string{"twig 3 GCC/21.1: dependencies = [('leaf', '4')]"}, root: "twig",
			want: core + gcc + zlib + "ready leaf-4-GCCcore-21.1, present twig-3-GCC-21.1",
		},
		"a blocker holds up the users": {
			tree: []string{"low 1 GCCcore/20.1: dependencies = [('ghost', '1')]", "top 1 GCCcore/20.1: dependencies = [('low', '1')]"}, root: "top",
			want: core + "blocked low, blocked top", open: "it needs low, which is blocked: no easyconfig provides ghost 1",
		},
		"a new generation": {
			root: "gompi", adjust: func(m *port.Migration) { m.To, m.Core.Version, m.Pins["GCCcore"] = "2041a", "22.1", "22.1" },
			want: "ready GCCcore-22.1, waiting GCC-22.1, waiting gompi-2041a",
		},
	} {
		s := solver(c.tree...)
		m := migration(s, c.root)
		if c.adjust != nil {
			c.adjust(&m)
		}
		plan, err := port.Migrate(t.Context(), s, m, func() {})
		if err != nil {
			t.Fatal(name, err)
		}
		if got, open := outline(plan.Ordered()); got != c.want || !strings.Contains(open, c.open) || c.open == "" && open != "" {
			t.Errorf("%s: got %s; open %q", name, got, open)
		}
	}
}

func TestMigrateEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := solver()
	if _, err := port.Migrate(ctx, s, migration(s, "twig"), func() {}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// layered returns files of which each needs some of those before it.
func layered(random *rand.Rand, count int) (names, lines []string) {
	for i := range count {
		deps := ""
		for _, below := range random.Perm(i)[:min(i, 3)] {
			deps += fmt.Sprintf("('s%d', '1'), ", below)
		}
		names, lines = append(names, fmt.Sprint("s", i)), append(lines, fmt.Sprintf("s%d 1 GCC/20.1: dependencies = [%s]", i, deps))
	}
	return names, lines
}

func TestBothPlansMakeTheSameFilesInBuildOrder(t *testing.T) {
	texts := func(items []*port.Item) (all []string) {
		made := map[string]bool{}
		for _, item := range items {
			if item.Result == nil {
				continue
			}
			for _, dep := range item.Result.File.Dependencies() {
				if !made[dep.Name] {
					t.Errorf("%s comes before %s", item.Name, dep.Name)
				}
			}
			made[item.Name], all = true, append(all, item.Result.File.Source())
		}
		return slices.Sorted(slices.Values(all))
	}
	for seed := range uint64(10) {
		names, lines := layered(rand.New(rand.NewPCG(seed, 2)), 20)
		s := solver(lines...)
		recursive, err := port.Files(s, []port.Input{{Base: parse(lines[19]), Request: bump.Request{Toolchain: "2040b"}}}, true)
		migrated, otherErr := port.Migrate(t.Context(), s, migration(s, names[19]), func() {})
		if err != nil || otherErr != nil {
			t.Fatal(err, otherErr)
		}
		if a, b := texts(recursive.Items), texts(migrated.Ordered()); len(a) < 4 || !slices.Equal(a, b) {
			t.Errorf("seed %d: %v and %v", seed, a, b)
		}
	}
}

func BenchmarkMigrate(b *testing.B) {
	for _, count := range []int{100, 800} {
		names, lines := layered(rand.New(rand.NewPCG(1, 2)), count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			t := solver(lines...).Tree()
			for b.Loop() {
				s := solve.New(t, solve.Policy{})
				if _, err := port.Migrate(b.Context(), s, migration(s, names...), func() {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
