package buildfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// files is an archive in memory.
type files map[string]string

func (f files) Files() []string { return slices.Sorted(maps.Keys(f)) }

func (f files) Text(name string) string {
	if !IsBuildFile(name) {
		return ""
	}
	return f[name]
}

func TestRequires(t *testing.T) {
	release := Read(files{"CMakeLists.txt": "find_package(HDF5 REQUIRED)\nfind_package(ZLIB)\nfind_package(Threads)\nfind_package(BISON)"}, Options{})
	want := []requirement.Requirement{
		{Kind: requirement.CMakePackage, Name: "HDF5", File: "CMakeLists.txt", Line: 1},
		{Kind: requirement.CMakePackage, Name: "ZLIB", Necessity: requirement.Optional, File: "CMakeLists.txt", Line: 2},
		{Kind: requirement.Software, Name: "Bison", Necessity: requirement.Optional, Build: true, File: "CMakeLists.txt", Line: 4},
	}
	if got := release.Of(CMake).Requires; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestRead(t *testing.T) {
	lock := func(name string) string {
		return "[[package]]\nname = '" + name + "'\nversion = '1.0.0'\nsource = 'registry+https://github.com/rust-lang/crates.io-index'\n"
	}
	for name, c := range map[string]struct {
		files   files
		folders []string
		want    string
	}{
		"old CMake":      {files{"CMakeLists.txt": "# cmake_minimum_required(VERSION 3.20)\nCMAKE_MINIMUM_REQUIRED (VERSION 2.8.12)"}, nil, "[CMake>=2.8.12,<4]"},
		"CMake's range":  {files{"CMakeLists.txt": "cmake_minimum_required(VERSION 3.1...3.28)"}, nil, "[CMake>=3.1]"},
		"a start_dir":    {files{"meson.build": "", "lib/meson.build": "project('a', meson_version : '>= 1.4')"}, []string{"lib"}, "[Meson>=1.4]"},
		"Rust's edition": {files{"Cargo.toml": "[package]\nedition = '2024'\nrust-version = '1.70'"}, nil, "[Rust>=1.85]"},
		"a workspace":    {files{"Cargo.lock": lock("top"), "py/Cargo.toml": "", "tools/Cargo.lock": lock("other")}, []string{"py"}, "Used:[Cargo.lock] Others:[tools/Cargo.lock]"},
		"maturin's manifest": {
			files{"pyproject.toml": "[tool.maturin]\nmanifest-path = 'py/Cargo.toml'", "Cargo.lock": lock("top"), "py/Cargo.lock": lock("own")}, nil, "Crates:[{Name:own ",
		},
		"a lock below":     {files{"src/a/Cargo.lock": lock("a"), "tests/Cargo.lock": lock("test")}, nil, "Used:[src/a/Cargo.lock] Others:[]"},
		"no crate":         {files{"Cargo.lock": lock("../a")}, nil, "is no crate"},
		"setup.cfg":        {files{"setup.cfg": "[options]\ninstall_requires =\n    knot>=2; python_version > '3'\n"}, nil, "[knot>=2]"},
		"dynamic":          {files{"pyproject.toml": "[project]\nname = 'a'\ndynamic = ['dependencies']"}, nil, "no file lists"},
		"known to be none": {files{"PKG-INFO": "Metadata-Version: 2.4\nName: a\n"}, nil, `[] ""`},
	} {
		release := Read(c.files, Options{Folders: c.folders})
		if got := fmt.Sprintf("%v %+v %v %q %v", bounded(release), release.Of(Cargo).Locks, release.Of(Python).Packages(), release.Of(Python).Unlisted, release.Damaged); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// bounded returns what any of the builds asks of the version of a tool or an interpreter.
func bounded(r Release) (all []requirement.Requirement) {
	for _, b := range r.Builds {
		all = append(all, requirement.OfKind(b.Requires, requirement.Software, requirement.Interpreter)...)
	}
	return slices.DeleteFunc(all, func(asked requirement.Requirement) bool { return asked.Bounds.IsZero() })
}
