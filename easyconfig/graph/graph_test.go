package graph_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"weak"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// parse makes a file of "name version [toolchain version]: dependency version, +build-dependency version; more text".
func parse(short string) *easyconfig.File {
	short, more, _ := strings.Cut(short, "; ")
	head, list, _ := strings.Cut(short, ": ")
	words := append(strings.Fields(head), "system", "system")
	spec := easyconfig.Spec{Name: words[0], Version: words[1], Toolchain: easyconfig.Toolchain{Name: words[2], Version: words[3]}}
	lists := map[bool]string{}
	for dep := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		dep, build := strings.CutPrefix(strings.TrimSpace(dep), "+")
		name, version, _ := strings.Cut(dep, " ")
		lists[build] += fmt.Sprintf("(%q, %q),", name, version)
	}
	src := fmt.Sprintf("name = %q\nversion = %q\ntoolchain = {'name': %q, 'version': %q}\nbuilddependencies = [%s]\ndependencies = [%s]\n%s\n",
		words[0], words[1], words[2], words[3], lists[true], lists[false], more)
	file, _ := easyconfig.Parse(easyconfig.Folder(spec.Name)+"/"+spec.FileName(), src, easyconfig.Options{})
	return file
}

type fixture struct {
	*graph.Graph
	tree *tree.Tree
}

func open(files ...string) fixture {
	fsys := fstest.MapFS{}
	for _, short := range files {
		file := parse(short)
		fsys[file.Path()] = &fstest.MapFile{Data: []byte(file.Source())}
	}
	t := tree.New(easyconfig.Options{}, tree.Root{FS: fsys})
	return fixture{graph.New(t), t}
}

func (f fixture) node(software string) *graph.Node { return f.Node(f.tree.Entries(software)[0]) }

func expect[T any](t *testing.T, got T, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func diamond() fixture {
	return open("App 1: +Make 1, Left 1, Right 1, Far 1", "Left 1: Base 1", "Right 1: Base 1", "Far 1: Left 1", "Base 1", "Make 1: Base 1")
}

func TestEdges(t *testing.T) {
	f := open("GCC 9", "Z 1 GCC 9", "Bad 1 GCC 9; )",
		"A 1 GCC 9: +Z 1, Z 1, Gone 2, Bad 1; dependencies += [('x/1', EXTERNAL_MODULE)]\nmulti_deps = {'Z': ['1']}")
	var got []string
	for _, e := range f.node("A").Edges() {
		got = append(got, fmt.Sprint(e.Index, e.Kind, e.AlsoBuild, e.Spec(), e.To))
	}
	expect(t, strings.Join(got, "|"), "-1 1 false GCC/9 GCC/9|0 2 false Z/1 Z/1-GCC-9|1 4 true Z/1 Z/1-GCC-9|"+
		"2 4 false Gone/2 <nil>|3 4 false Bad/1 Bad-1-GCC-9.eb|5 8 false Z/1 Z/1-GCC-9")
	if bad := f.node("Bad"); bad.Err() == nil || len(bad.Edges()) > 0 {
		t.Errorf("a broken file has the error %v and the edges %v", bad.Err(), bad.Edges())
	}
}

func TestClosureAndChains(t *testing.T) {
	f := diamond()
	app, base := f.node("App"), f.node("Base")
	expect(t, graph.Closure(graph.All, app), "[Base/1 Make/1 Left/1 Right/1 Far/1 App/1]")
	expect(t, graph.Closure(graph.Loaded, app, base), "[Base/1 Left/1 Right/1 Far/1 App/1]")
	expect(t, graph.Chains(graph.Loaded, app, base), "[[App/1 Left/1 Base/1] [App/1 Right/1 Base/1]]")
	expect(t, graph.Chains(graph.All, app, f.node("Left")), "[[App/1 Left/1]]")
	expect(t, graph.Chains(graph.All, base, app), "[]")
}

func TestCyclesFromManyGoroutines(t *testing.T) {
	f := open("A 1: B 1", "B 1: +C 1, D 1", "C 1: B 1", "D 1")
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			expect(t, []bool{f.node("A").LeadsToCycle(), f.node("D").LeadsToCycle()}, "[true false]")
			expect(t, graph.Closure(graph.All, f.node("A")), "[C/1 D/1 B/1 A/1]")
			expect(t, graph.Chains(graph.All, f.node("B"), f.node("B")), "[[B/1 C/1 B/1]]")
			expect(t, graph.NewUsage(graph.All, f.All()).AllUsers(f.node("C")), "[A/1 B/1 C/1]")
		})
	}
	all.Wait()
}

func TestWalkServesAgain(t *testing.T) {
	f := open("A 1: Z 1, B 1", "B 1: Z 2", "Z 1", "Z 2")
	var w graph.Walk
	w.From(f.node("A"), graph.All.Includes)
	expect(t, w.Chain(2), "[B/1 Z/2]")
	expect(t, []int{w.FirstOfSoftware(2), w.Steps[2].First.Index}, "[0 1]")
	w.Truncate(0)
	w.From(f.node("B"), graph.All.Includes)
	expect(t, []bool{w.Has(f.node("B")), w.FirstOfSoftware(0) == 0, len(w.Steps) == 1}, "[false true true]")
}

func TestUsage(t *testing.T) {
	f := diamond()
	all, loaded := graph.NewUsage(graph.All, f.All()), graph.NewUsage(graph.Loaded, f.All())
	expect(t, all.Users(f.node("Base"), f.node("Far")), "[App/1 Left/1 Make/1 Right/1]")
	expect(t, all.AllUsers(f.node("Base")), "[App/1 Far/1 Left/1 Make/1 Right/1]")
	expect(t, loaded.Users(f.node("Make")), "[]")
	expect(t, graph.NewUsage(graph.All, []*graph.Node{f.node("Far")}).Builds(), "[Base/1 Left/1]")

	f = open("A 1: +Z 1, Z 1", "B 1: Z 1", "C 1: Z 2", "Z 1", "Z 3: +Z 1")
	expect(t, graph.NewUsage(graph.All, f.All()).Count("Z"), "map[Z/1:2 Z/2:1]")
}

func TestGenerations(t *testing.T) {
	f := open("GCCcore 21.1.0", "GCC 21.1.0: GCCcore 21.1.0", "gompi 2031.1: GCC 21.1.0", "Z 1 GCCcore 21.1.0", "Top 1 gompi 2031.1",
		"Java 17", "Old 1 GCCcore 13.3.0", "GCCcore 22.1.0", "GCC 22.1.0: GCCcore 22.1.0", "gompi 2031.11: GCC 22.1.0")
	expect(t, f.Members("2031.1"), "[GCC/21.1.0 GCCcore/21.1.0 gompi/2031.1 Top/1-gompi-2031.1 Z/1-GCCcore-21.1.0]")
	expect(t, f.Members("2031.11"), "[GCC/22.1.0 GCCcore/22.1.0 gompi/2031.11]")
	expect(t, f.Members("2024a"), "[Old/1-GCCcore-13.3.0]")
	expect(t, f.node("Java").Generation(), "")
}

func TestFilesOutsideTheTree(t *testing.T) {
	f := open("A 1: New 1", "Z 1")
	draft := parse("New 1: Z 1")
	expect(t, graph.Closure(graph.All, f.NodeOf(draft)), "[Z/1 New/1]")
	expect(t, graph.Closure(graph.All, f.node("A")), "[A/1]")

	wider := graph.New(f.tree.With(draft))
	expect(t, graph.Closure(graph.All, wider.Node(f.node("A").Entry())), "[Z/1 New/1 A/1]")
	if wider.NodeOf(draft).Entry() == nil {
		t.Error("an overlay does not have the tree's node")
	}
}

func TestNoSyntaxTreeIsKept(t *testing.T) {
	f := diamond()
	file, _ := f.node("App").Entry().Peek()
	held := weak.Make(file)
	graph.Closure(graph.All, f.node("App"))
	runtime.GC()
	if held.Value() != nil {
		t.Error("the file is still in memory")
	}
	expect(t, f.node("App"), "App/1")
}

func TestGraphsShareWhatTheyRead(t *testing.T) {
	file := parse("A 1")
	fsys := fstest.MapFS{file.Path(): {Data: []byte(file.Source())}}
	first := tree.New(easyconfig.Options{}, tree.Root{FS: fsys})
	expect(t, graph.New(first).All(), "[A/1]")
	clear(fsys)
	runtime.GC()
	expect(t, graph.New(first.With(parse("B 1"))).All(), "[B/1 A/1]")
}
