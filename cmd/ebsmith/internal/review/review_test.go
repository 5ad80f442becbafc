package review

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

func parsed(t *testing.T, name, src string) Document {
	t.Helper()
	document, err := NewDocument(easyconfig.Parse(name, src, easyconfig.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestNearestOrder(t *testing.T) {
	text := func(version, name, of string) string {
		return "name = 'W'\nversion = '" + version + "' \ntoolchain = {'name': '" + name + "', 'version': '" + of + "'}\n"
	}
	files := fstest.MapFS{}
	var want []string
	for _, f := range [][3]string{
		{"9", "GCC", "13"}, // one line less
		{"1.9", "GCC", "12"}, {"1.9", "GCC", "9"}, {"1.9", "GCC", "14"}, {"1.2", "GCC", "12"},
		{"1.11", "GCC", "12"}, {"2", "GCC", "12"}, {"1.9", "foss", "2023a"},
	} {
		name := "w/W/W-" + f[0] + "-" + f[1] + "-" + f[2] + ".eb"
		files[name], want = &fstest.MapFile{Data: []byte(text(f[0], f[1], f[2]))}, append(want, name)
	}
	var got []string
	for _, c := range NewNeighbours(tree.New(easyconfig.Options{}, tree.Root{FS: files})).Nearest(parsed(t, "W.eb", text("1.10", "GCC", "13"))) {
		got = append(got, c.Old.Path())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestNeighboursOfManyBuildsAreTheClosestInVersion(t *testing.T) {
	text := func(i int) string { return fmt.Sprintf("name = 'W'\nversion = '1.%d'\ntoolchain = SYSTEM\n", i) }
	files := fstest.MapFS{}
	for i := range 3 * mostNeighbours {
		files[fmt.Sprintf("W-1.%d.eb", i)] = &fstest.MapFile{Data: []byte(text(i))}
	}
	neighbours := NewNeighbours(tree.New(easyconfig.Options{}, tree.Root{FS: files}))
	for own, want := range map[int]string{0: "1.1", 150: "1.149", 299: "1.298"} {
		got := neighbours.Nearest(parsed(t, fmt.Sprintf("W-1.%d.eb", own), text(own)))
		if len(got) != mostNeighbours-1 || got[0].Old.Version() != want {
			t.Errorf("1.%d has %d neighbours, first %s; want %s", own, len(got), got[0].Old.Version(), want)
		}
	}
}

func TestSoftwareOfABrokenFile(t *testing.T) {
	for name, want := range map[string]string{
		"UCX-CUDA-1.0-GCC-13.eb": "UCX-CUDA", "l/LAMMPS/LAMMPS-stable.eb": "LAMMPS", "3to2-1.eb": "3to2", "draft.eb": "draft",
	} {
		if got := parsed(t, name, "(").Software(); got != want {
			t.Errorf("%s is of %q, want %q", name, got, want)
		}
	}
}

func TestRootAround(t *testing.T) {
	for name, want := range map[string]tree.Root{
		"easybuild/easyconfigs/u/UCX/UCX-1.eb": {Path: "easybuild/easyconfigs"},
		"0/3to2/3to2-1.eb":                     {Path: "."},
		"apps/UCX/UCX-1.eb":                    {Path: "apps"},
		"drafts/UCX-1.eb":                      {Path: "drafts", Flat: true},
		"UCX-1.eb":                             {Path: ".", Flat: true},
	} {
		if got := rootAround(name); got != want {
			t.Errorf("%s lies in %+v, want %+v", name, got, want)
		}
	}
}
