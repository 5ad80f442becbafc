package needs

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// textOf writes an easyconfig from "name version [toolchain version]" and further lines.
func textOf(spec string, lines ...string) string {
	parts, toolchain := strings.Fields(spec), "SYSTEM"
	if len(parts) > 2 {
		toolchain = fmt.Sprintf("{'name': %q, 'version': %q}", parts[2], parts[3])
	}
	return fmt.Sprintf("name = %q\nversion = %q\ntoolchain = %s\n%s\n", parts[0], parts[1], toolchain, strings.Join(lines, "\n"))
}

func checks(files string) string {
	return "sanity_check_paths = {'files': '" + files + "'.split(), 'dirs': []}"
}

const onCore = " GCCcore 13.2.0"

func birds() fstest.MapFS {
	files := fstest.MapFS{}
	for spec, rest := range map[string][]string{
		"GCCcore 13.2.0":              nil,
		"GCC 13.2.0":                  {"dependencies = [('GCCcore', '13.2.0')]"},
		"OpenMPI 4.1 GCC 13.2.0":      nil,
		"gompi 2023b":                 {"dependencies = [('GCC', '13.2.0'), ('OpenMPI', '4.1', '', ('GCC', '13.2.0'))]"},
		"plover 2.0" + onCore:         {checks("lib/libplv.so.2 include/wade/plv.h bin/plvtool lib/pkgconfig/shore-1.pc lib/cmake/Mud/MudConfig.cmake")},
		"libknot2 2.4" + onCore:       nil,
		"Flock 9" + onCore:            {checks("lib/libknot2.a lib/libplv.a lib/libcommon.a lib/private/libinner.so lib/libruff.a")},
		"ruff 1.0 GCCcore 8.3.0":      nil,
		"stint 1.0" + onCore:          {checks("include/stint.hpp")},
		"Heron 3 gompi 2023b":         nil,
		"Coast 1" + onCore:            {"easyblock = 'Bundle'", "components = [('libgull', '1.8')]"},
		"Tern 1" + onCore:             {"dependencies = [('plover', '2.0')]"},
		"Python 3.11" + onCore:        nil,
		"PyDunlin 5" + onCore:         {"easyblock = 'PythonPackage'", "sources = ['a.tar.gz']", "options = {'modulename': 'dunlin'}"},
		"Eggs 1" + onCore:             {"easyblock = 'PythonBundle'", "exts_list = [('shell', '0.3'), ('eggs', '1')]"},
		"Perl 5.38" + onCore:          nil,
		"Perl-bundle-CPAN 5" + onCore: {"easyblock = 'PerlBundle'", "exts_list = [('Bird::Call', '0.2')]"},
		"Bill 1" + onCore:             {checks("include/maker/bill.h")},
		"Wing 1" + onCore:             {checks("lib/libfeather.so")},
		"Kite 1" + onCore:             {"dependencies = [('Wing', '1')]"},
		"AU 1" + onCore:               nil,
		"XZ 5.4" + onCore:             nil,
	} {
		parts := strings.Fields(spec)
		files[easyconfig.Folder(parts[0])+"/"+strings.Join(parts, "-")+".eb"] = &fstest.MapFile{Data: []byte(textOf(spec, rest...))}
	}
	return files
}

func suppliersOf(t *testing.T, files fs.FS, spec string, lines ...string) *Suppliers {
	t.Helper()
	file, err := easyconfig.Parse("wren.eb", textOf(spec, lines...), easyconfig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewCatalogue(tree.New(easyconfig.Options{}, tree.Root{FS: files})).For(file)
}

func describe(s Supply) string {
	text := "has " + s.Software
	if !s.Has {
		text = s.Lack(requirement.Requirement{})
	}
	if s.Version != "" {
		text += " " + s.Version
	}
	if s.Build || s.Has && !s.Loaded {
		text += " to build"
	}
	return strings.TrimSpace(text)
}

func TestWhoProvides(t *testing.T) {
	const none = "no easyconfig provides it"
	s := suppliersOf(t, birds(), "wren 1"+onCore)
	for kind, cases := range map[requirement.Kind]map[string]string{
		requirement.Library: {
			"plv": "plover provides it", "libplv.so": "plover provides it", "knot2": "libknot2 provides it 2.4", "lzma": "XZ provides it",
			"gull": "Coast provides it 1.8", "m": "has", "wren": "has wren", "mpi": "it takes the toolchain gompi/2023b",
			"blas": "it takes a toolchain with BLAS", "ruff": "ruff provides it, but has no easyconfig for this toolchain",
			"common": none, "inner": none, "eggs": none,
		},
		requirement.Header:       {"wade/other.h": "plover provides it", "stint.hpp": "stint provides it 1.0 to build", "sys/mman.h": "has", "maker/feather/a.h": "Wing provides it"},
		requirement.PkgConfig:    {"shore-1": "plover provides it", "knot-2.0": "libknot2 provides it 2.4"},
		requirement.CMakePackage: {"Mud": "plover provides it", "HERON": "Heron provides it, which takes the toolchain gompi/2023b 3", "Threads": "has", "AU2": none, "AU-2": "AU provides it 1"},
		requirement.Program:      {"plvtool": "plover provides it to build", "sed": "has", "knot2": none},
		requirement.PythonPackage: {
			"dunlin": "PyDunlin provides it 5", "Eggs": "Eggs provides it 1", "shell": none, "plover": none,
		},
		requirement.PerlModule: {"Bird::Call": "Perl-bundle-CPAN provides it 0.2", "Carp": "Perl provides it"},
		requirement.Download:   {"plover": none},
	} {
		for name, want := range cases {
			if got := describe(s.Find(requirement.Requirement{Kind: kind, Name: name})); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	either := requirement.Requirement{Kind: requirement.Library, Name: "nothing", Others: []string{"ruff", "plv"}}
	if got := s.Find(either); got.Software != "plover" {
		t.Errorf("of several names, %q was taken and not the one at hand", got.Software)
	}
}

func TestWhatAFileHas(t *testing.T) {
	s := suppliersOf(t, birds(), "wren 1 gompi 2023b", "dependencies = [('Tern', '1'), ('Eggs', '1'), ('Unlisted', '7')]",
		"builddependencies = [('libknot2', '2.4'), ('PyDunlin', '5')]", "components = [('sand', '3')]", "osdependencies = [('reed-devel', 'libreed-dev')]")
	for kind, cases := range map[requirement.Kind]map[string]string{
		requirement.Library: {
			"plv": "has plover", "knot2": "has libknot2 2.4 to build", "mpi": "has MPI", "sand": "has wren 3", "reed": "has", "unlisted": "has Unlisted 7",
		},
		requirement.PythonPackage: {"shell": "has Eggs 0.3", "dunlin": "PyDunlin provides it 5"},
	} {
		for name, want := range cases {
			if got := describe(s.Find(requirement.Requirement{Kind: kind, Name: name})); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestAUserOfTheSoftwareWouldCycle(t *testing.T) {
	files := birds()
	delete(files, "p/plover/plover-2.0-GCCcore-13.2.0.eb")
	s := suppliersOf(t, files, "plover 2.0"+onCore)
	for name, want := range map[string]bool{"Tern": true, "Kite": false, "Heron": false} {
		if got := s.WouldCycle(s.Best(requirement.Requirement{Kind: requirement.CMakePackage, Name: name})); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

// watched notes the easyconfigs that are opened.
type watched struct {
	fs.FS
	opened *sync.Map
}

func (w watched) Open(name string) (fs.File, error) {
	w.opened.Store(name, true)
	return w.FS.Open(name)
}

func TestANamesakeSparesTheSurvey(t *testing.T) {
	files := watched{birds(), &sync.Map{}}
	found := suppliersOf(t, files, "wren 1"+onCore).Find(requirement.Requirement{Kind: requirement.CMakePackage, Name: "Plover"})
	if _, read := files.opened.Load("f/Flock/Flock-9-GCCcore-13.2.0.eb"); read || found.Offer == nil {
		t.Errorf("unrelated software was read: %t; offer: %v", read, found.Offer)
	}
}
