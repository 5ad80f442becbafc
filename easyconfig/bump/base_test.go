package bump_test

import (
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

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
