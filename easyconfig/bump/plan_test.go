package bump_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

func TestFiles(t *testing.T) {
	chain := []string{
		"leaf 1 GCCcore/20.1: dependencies = [('zlib', '1.0')]",
		"twig 2 GCC/20.1: dependencies = [('leaf', '1')]",
		"hen 1 GCC/20.1: dependencies = [('egg', '1')]",
		"egg 1 GCC/20.1: dependencies = [('hen', '1')]",
	}
	item := func(head, deps string) bump.Item {
		return bump.Item{Base: parse(source(head, "dependencies = ["+deps+"]")), Request: bump.Request{Toolchain: "2040b"}}
	}
	top := item("top 3 gompi/2040a", "('twig', '2'), ('leaf', '1')")
	const leaf, twig, made = "leaf-1-GCCcore-21.1.eb", "twig-2-GCC-21.1.eb", "top-3-gompi-2040b.eb"
	for name, c := range map[string]struct {
		items         []bump.Item
		recursive     bool
		made, missing []string
		says          string
	}{
		"missing in build order":  {[]bump.Item{item("top 3 gompi/2040a", "('twig', '2')")}, false, []string{made}, []string{leaf, twig}, "provides twig 2"},
		"each at its own level":   {[]bump.Item{top}, true, []string{leaf, twig, made}, nil, ""},
		"each sees the others":    {[]bump.Item{top, item("twig 2 GCC/20.1", "('leaf', '1')"), item("leaf 1 GCCcore/20.1", "")}, false, []string{leaf, twig, made}, nil, ""},
		"nothing to start from":   {[]bump.Item{item("top 3 gompi/2040a", "('ghost', '7')")}, true, []string{made}, []string{"ghost-7-gompi-2040b.eb"}, "provides ghost 7"},
		"toolchain not there yet": {[]bump.Item{{Base: parse(source("top 3 system", "dependencies = [('twig', '2', '', ('GCC', version))]")), Request: bump.Request{Version: "4"}}}, true, []string{"top-4.eb"}, []string{"twig-2-GCC-4.eb"}, "provides twig 2"},
		"cycle":                   {[]bump.Item{item("hen 1 GCC/20.1", "('egg', '1')")}, true, []string{"egg-1-GCC-21.1.eb", "hen-1-GCC-21.1.eb"}, nil, "hen -> egg -> hen"},
	} {
		plan, err := bump.Files(solver(chain...), c.items, c.recursive)
		var files, open []string
		for _, result := range plan.Results {
			files, open = append(files, result.File.Path()), append(open, result.Open...)
		}
		if err != nil || !slices.Equal(files, c.made) || !slices.Equal(plan.Missing, c.missing) || !strings.Contains(fmt.Sprint(open), c.says) || c.says == "" && open != nil {
			t.Errorf("%s: made %v, missing %v, open %v, %v", name, files, plan.Missing, open, err)
		}
	}
}

func TestChooseBase(t *testing.T) {
	s := solver(
		"wren 1 GCC/20.1:", "wren 1 gompi/2040a:", "wren 1 GCC/20.1: versionsuffix = '-static'",
		"wren 1 GCC/20.1: versionsuffix = '-CUDA-20.0'", "wren 2 GCC/20.1:", "wren 4rc1 GCC/20.1:",
		"wren 3 GCC/20.1: dependencies = [('ghost', '1')]",
	)
	for want, request := range map[string]bump.Request{
		"wren-2-GCC-20.1.eb":           {Toolchain: "2040b"},
		"wren-1-GCC-20.1.eb":           {Toolchain: "GCC/21.1", Version: "1"},
		"wren-3-GCC-20.1.eb":           {Toolchain: "gompi/2040b", Version: "3.1"},
		"wren-1-gompi-2040a.eb":        {Toolchain: "gompi/2040b", Version: "9"},
		"wren-1-GCC-20.1-CUDA-20.0.eb": {Toolchain: "2040b", Version: "2", Deps: []bump.Dep{{Name: "CUDA"}}},
	} {
		if base, _, err := bump.ChooseBase(s, "wren", request, false); err != nil || base.FileName() != want {
			t.Errorf("%+v: got %v, %v; want %s", request, base.FileName(), err, want)
		}
	}
}

func TestChooseBaseDoesNotFallBackToASpecialBuild(t *testing.T) {
	s := solver("leaf 1 GCC/20.1:", "wren 2 GCC/20.1: dependencies = [('leaf', '1')]", "wren 1 GCC/20.1: versionsuffix = '-fork'")
	for recursive, want := range map[bool]string{false: "none has all", true: "can all be met"} {
		if base, reason, err := bump.ChooseBase(s, "wren", bump.Request{Toolchain: "2040b"}, recursive); err != nil || base.Version() != "2" || !strings.Contains(reason, want) {
			t.Errorf("got %s: %s, %v", base.FileName(), reason, err)
		}
	}
}

func TestAGenerationStartsFromTheFossFamily(t *testing.T) {
	s := solver(
		"intel-compilers 2040.1 system: dependencies = [('GCCcore', '20.1')]", "intel-compilers 2040.2 system: dependencies = [('GCCcore', '21.1')]",
		"wren 1 GCC/20.1:", "wren 1 intel-compilers/2040.1:", "wren 2 intel-compilers/2040.1:", "wren 1 intel-compilers/2040.1: versionsuffix = '-mkl'",
		"lark 1 intel-compilers/2040.1:",
	)
	const twin = "for its twin wren-2-intel-compilers-2040.1.eb, give --toolchain intel-compilers/2040.2"
	mkl := "-mkl"
	for _, c := range []struct {
		software   string
		request    bump.Request
		want, says string
	}{
		{"wren", bump.Request{Toolchain: "2040b"}, "wren-1-GCC-20.1.eb", twin},
		{"wren", bump.Request{Toolchain: "2040b", Version: "2"}, "wren-1-GCC-20.1.eb", twin},
		{"wren", bump.Request{Version: "1"}, "wren-1-GCC-20.1.eb", ""},
		{"wren", bump.Request{Toolchain: "2040b", Version: "1", Suffix: &mkl}, "wren-1-intel-compilers-2040.1-mkl.eb", ""},
		{"wren", bump.Request{Toolchain: "intel-compilers/2040.2"}, "wren-2-intel-compilers-2040.1.eb", ""},
		{"lark", bump.Request{Toolchain: "2040b"}, "lark-1-intel-compilers-2040.1.eb", ""},
	} {
		if base, reason, err := bump.ChooseBase(s, c.software, c.request, false); err != nil || base.FileName() != c.want || !strings.Contains(reason, c.says) {
			t.Errorf("%+v: got %s, %s, %v", c.request, base.FileName(), reason, err)
		}
	}
}

func TestUnknownNamesGetTheNearest(t *testing.T) {
	for _, c := range [][3]string{
		{"zlb", "2040b", "nearest: zlib"},
		{"zlib", "2041a", "nearest: 2040a, 2040b"},
		{"zlib", "GCCcore/21.2", "nearest: GCCcore/20.1, GCCcore/21.1"},
		{"zlib", "gcccore/21.1", "nearest: GCCcore/21.1"},
		{"zlib", "gompi", "nearest: gompi/2040a, gompi/2040b"},
	} {
		if _, _, err := bump.ChooseBase(solver(), c[0], bump.Request{Toolchain: c[1]}, false); err == nil || !strings.HasSuffix(err.Error(), c[2]) {
			t.Errorf("%s for %s: got %v, want %s", c[0], c[1], err, c[2])
		}
	}
}
