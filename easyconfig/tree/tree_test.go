package tree_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

func toolchain(s string) easyconfig.Toolchain {
	name, version, _ := strings.Cut(s, "/")
	return easyconfig.Toolchain{Name: name, Version: version}
}

func put(files fstest.MapFS, dir, name, version, tc, deps string) {
	spec := easyconfig.Spec{Name: name, Version: version, Toolchain: toolchain(tc)}
	src := fmt.Sprintf("name = %q\nversion = %q\ntoolchain = {'name': %q, 'version': %q}\ndependencies = [%s]\n",
		name, version, spec.Toolchain.Name, spec.Toolchain.Version, deps)
	files[strings.ReplaceAll(dir, "*", easyconfig.Folder(name)+"/")+spec.FileName()] = &fstest.MapFile{Data: []byte(src)}
}

// future has a generation that no table could know, with a trial run and a site's own toolchain.
func future() fstest.MapFS {
	files := fstest.MapFS{}
	for _, f := range [][4]string{
		{"GCCcore", "21.1.0", "system", ""},
		{"GCC", "21.1.0", "system", "('GCCcore', version)"},
		{"gompi", "2031.1", "system", "('GCC', '21.1.0')"},
		{"gfbf", "2031.1", "system", "('GCC', '21.1.0')"},
		{"foss", "2031.1", "system", "('GCC', '21.1.0')"},
		{"foss", "2030.11", "system", "('GCC', '21.1.0')"},
		{"intel-compilers", "2031.0.4", "system", "('GCCcore', '21.1.0')"},
		{"ourmpi", "3", "system", "('GCC', '21.1.0')"},
		{"zlib", "2", "GCCcore/21.1.0", ""},
		{"zlib", "3", "system", ""},
		{"FFTW", "4", "GCC/21.1.0", ""},
		{"FFTW", "4", "gompi/2031.1", ""},
	} {
		put(files, "*", f[0], f[1], f[2], f[3])
	}
	return files
}

func open(files fs.FS) *tree.Tree {
	return tree.New(easyconfig.Options{}, tree.Root{FS: files, Path: "/t"})
}

func Example() {
	t := open(future())
	foss := easyconfig.Toolchain{Name: "foss", Version: "2031.1"}
	fmt.Println(t.Hierarchy(foss))
	fmt.Println(t.Resolve(foss, easyconfig.Spec{Name: "zlib", Version: "2"}).Path())
	// Output:
	// [foss/2031.1 gompi/2031.1 gfbf/2031.1 GCC/21.1.0 GCCcore/21.1.0] <nil>
	// /t/z/zlib/zlib-2-GCCcore-21.1.0.eb
}

func TestResolve(t *testing.T) {
	trees := open(future())
	for _, c := range []struct{ from, name, version, named, want string }{
		{"foss/2031.1", "FFTW", "4", "", "FFTW-4-gompi-2031.1.eb"},
		{"gfbf/2031.1", "FFTW", "4", "", "FFTW-4-GCC-21.1.0.eb"},
		{"foss/2031.1", "FFTW", "4", "GCC/21.1.0", "FFTW-4-GCC-21.1.0.eb"},
		{"ourmpi/3", "zlib", "2", "", "zlib-2-GCCcore-21.1.0.eb"},
		{"system", "zlib", "3", "", "zlib-3.eb"},
		{"foss/2031.1", "zlib", "3", "", ""},
		{"GCCcore/21.1.0", "FFTW", "4", "", ""},
		{"system", "../z/zlib", "3", "", ""},
	} {
		got := ""
		if entry := trees.Resolve(toolchain(c.from), easyconfig.Spec{Name: c.name, Version: c.version, Toolchain: toolchain(c.named)}); entry != nil {
			got = entry.FileName
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if levels, err := trees.Hierarchy(toolchain("foss/1999a")); err == nil || len(levels) != 1 {
		t.Errorf("a missing toolchain gives %v, %v", levels, err)
	}
}

func TestGenerationsComeFromTheTree(t *testing.T) {
	trees := open(future())
	if got := trees.Generations(); !slices.Equal(got, []string{"2030.11", "2031.1"}) {
		t.Errorf("generations %v", got)
	}
	for _, want := range []string{"GCCcore/21.1.0", "gfbf/2031.1", "intel-compilers/2031.0.4", "ourmpi/3"} {
		got, _ := trees.InGeneration(toolchain(want).Name, "2031.1")
		if generation := trees.GenerationOf(got); got.String() != want || generation != "2031.1" {
			t.Errorf("got %s of generation %q, want %s", got, generation, want)
		}
	}
	if got, ok := trees.InGeneration("intel", "2031.1"); ok {
		t.Errorf("found %s", got)
	}
}

func TestTheNewestOverlayWinsHoweverTheyArrive(t *testing.T) {
	trees := open(fstest.MapFS{})
	for i := range 100 {
		draft, _ := easyconfig.Parse(fmt.Sprintf("/%d/Wren-%d.eb", i, i%30), "name = 'Wren'", easyconfig.Options{})
		trees = trees.With(draft)
		found := trees.Find(easyconfig.Spec{Name: "Wren", Version: fmt.Sprint(i % 30)})
		if entries := trees.Entries("Wren"); found.Path() != draft.Path() || !slices.Contains(entries, found) || len(entries) != min(i+1, 30) {
			t.Fatalf("after %d files, found %s among %d", i+1, found.Path(), len(entries))
		}
	}
}

func TestLayoutsAndPrecedence(t *testing.T) {
	site := fstest.MapFS{"UCX-2-broken.eb": {Data: []byte("[")}, "u/UCX/fix.patch": {}}
	put(site, "", "zlib", "3", "system", "")
	put(site, "", "UCX", "1", "system", "")
	put(site, "", "UCX-CUDA", "1", "system", "")
	put(site, "UCX/", "UCX", "0", "system", "")
	put(site, "__archive__/*", "UCX", "9", "system", "")
	trees := tree.New(easyconfig.Options{}, tree.Root{FS: site, Path: "/site"}, tree.Root{FS: future(), Path: "/t"})
	draft, _ := easyconfig.Parse("/drafts/UCX-1.eb", "name = 'UCX'", easyconfig.Options{})
	paths := func(entries []*tree.Entry) (list []string) {
		for _, entry := range entries {
			list = append(list, entry.Path())
		}
		return list
	}
	for _, c := range [][2][]string{
		{paths(trees.Entries("UCX")), {"/site/UCX/UCX-0.eb", "/site/UCX-1.eb", "/site/UCX-2-broken.eb"}},
		{paths(trees.With(draft).Entries("UCX")), {"/site/UCX/UCX-0.eb", "/drafts/UCX-1.eb", "/site/UCX-2-broken.eb"}},
		{paths(trees.Entries("zlib")), {"/t/z/zlib/zlib-2-GCCcore-21.1.0.eb", "/site/zlib-3.eb"}},
		{trees.Spellings("fftw"), {"FFTW"}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	if got := len(trees.With(draft).All()); got != len(future())+4 {
		t.Errorf("%d files in all", got)
	}
	if path, _ := trees.Holds("UCX", "fix.patch"); path != "/site/u/UCX/fix.patch" {
		t.Errorf("the patch is at %q", path)
	}
	if trees.At("/site/zlib-3.eb") != trees.Find(easyconfig.Spec{Name: "zlib", Version: "3"}) {
		t.Error("one file has two entries")
	}
}

type watched struct {
	fs.FS
	mutex  sync.Mutex
	opened []string
}

func (w *watched) Open(name string) (fs.File, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.opened = append(w.opened, name)
	return w.FS.Open(name)
}

func TestOnlyWhatIsAskedForIsOpenedAndOnce(t *testing.T) {
	files := &watched{FS: future()}
	trees := open(files)
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			entry := trees.Find(easyconfig.Spec{Name: "zlib", Version: "3"})
			if src, err := entry.Source(); !strings.Contains(src, "zlib") {
				t.Errorf("got %q, %v", src, err)
			}
			if _, err := entry.Load(); err != nil {
				t.Error(err)
			}
		})
	}
	users.Wait()
	if want := []string{".", "z/zlib", "z/zlib/zlib-3.eb"}; !slices.Equal(files.opened, want) {
		t.Errorf("opened %v, want %v", files.opened, want)
	}
}

func TestBuildsForAToolchain(t *testing.T) {
	trees := open(future())
	for on, want := range map[string]string{
		"foss/2031.1":    "FFTW/4-GCC-21.1.0 FFTW/4-gompi-2031.1 zlib/2-GCCcore-21.1.0",
		"GCCcore/21.1.0": "zlib/2-GCCcore-21.1.0",
		"system/system":  "zlib/3",
	} {
		var got []string
		for _, file := range slices.Concat(trees.Builds("FFTW", toolchain(on)), trees.Builds("zlib", toolchain(on))) {
			got = append(got, file.Spec().String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has %q, want %s", on, got, want)
		}
	}
}
