package assist_test

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/assist"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const head = `easyblock = 'CMakeMake'

name = 'wren'
version = '1.0'
versionsuffix = '-CUDA-12.4.0'

homepage = 'https://example.org/wren'
description = "A small bird."

toolchain = {'name': 'GCCcore', 'version': '13.2.0'}

local_flag = '-DWREN=%(version_major)s'
`

// open returns a buffer beside the demo tree, and the offset of the bar that it takes out of the text.
func open(t *testing.T, name, src string) (*assist.Buffer, int) {
	t.Helper()
	demo, _ := filepath.Abs("../../../../golden/testdata/demo")
	path := filepath.Join(t.TempDir(), name)
	space, err := assist.OpenSpace(workspace.Call{Dir: workspace.Dir(filepath.Dir(path)), Robot: []string{demo}, Note: func(string) {}}, path, nil)
	if err != nil {
		t.Fatal(err)
	}
	return assist.NewDocument(t.Context(), space, path).Buffer(strings.Replace(src, "|", "", 1)), strings.Index(src, "|")
}

const fileName = "wren-1.0-GCCcore-13.2.0-CUDA-12.4.0.eb"

func TestTheFirstOffer(t *testing.T) {
	for typed, want := range map[string]string{
		"dependencies = [\n    ('UCX-|":                               "dependencies = [\n    ('UCX-CUDA",
		"dependencies = [\n    ('UCX', '|\n]\n":                       "dependencies = [\n    ('UCX', '1.15.0'),\n]\n",
		"dependencies = [('UCX', |)]":                                 "dependencies = [('UCX', '1.15.0')]",
		`builddependencies += [("NCCL", "2|.1", "-old")]`:             `builddependencies += [("NCCL", "2.20.5", versionsuffix)]`,
		"deps = [('NCCL', '2.20.5', versionsuffix),\n ('CUDA', '|')]": "deps = [('NCCL', '2.20.5', versionsuffix),\n ('CUDA', '12.4.0', '', SYSTEM)]",
		"patches = ['é',\nbuild_t|":                                   "",
		"build_t|":                                                    "build_type",
		"configopts = local_|":                                        "configopts = local_flag",
		"sources = [SOURCE_TAR_G|]":                                   "sources = [SOURCE_TAR_GZ]",
		"configopts = '%(namel|)'":                                    "configopts = '%(nameletter)s'",
		"moduleclass = 'ch|":                                          "moduleclass = 'chem",
		"easyblock = \"MesonN|\"":                                     "easyblock = \"MesonNinja\"",
		"toolchain = {'name': 'gomp|'}":                               "toolchain = {'name': 'gompi'}",
		"toolchain = {'name': 'gompi', 'version': '|'}":               "toolchain = {'name': 'gompi', 'version': '2023b'}",
		"toolchainopts = {'pi|":                                       "toolchainopts = {'pic",
		"# build_t|":                                                  "",
	} {
		buffer, offset := open(t, fileName, head+typed)
		got := ""
		if offers := buffer.Complete(offset); len(offers) > 0 {
			got, _ = text.Apply(buffer.Text, []text.Edit{offers[0].Edit})
		}
		if got = strings.TrimPrefix(got, head); got != want {
			t.Errorf("%q becomes %q, not %q", typed, got, want)
		}
	}
}

func TestWhatFollowsTheCursorIsNeverDoubled(t *testing.T) {
	for typed, want := range map[string][2]string{ // if that is replaced, and if it stays
		`('NCCL', '|', versionsuffix)`:    {`('NCCL', '2.20.5', versionsuffix)`},
		`('NCCL', |, versionsuffix)`:      {`('NCCL', '2.20.5', versionsuffix)`},
		`('NCCL', '|)`:                    {`('NCCL', '2.20.5', versionsuffix)`},
		`('NCCL', '|', "-CUDA-12.4.0")`:   {`('NCCL', '2.20.5', versionsuffix)`, `('NCCL', '2.20.5', "-CUDA-12.4.0")`},
		"('NCCL', '|',\n versionsuffix)":  {"('NCCL', '2.20.5',\n versionsuffix)"},
		`('NCCL', '|', '-%s' % ('CUDA'))`: {`('NCCL', '2.20.5', '-%s' % ('CUDA'))`},
		"('UCX', '|'\n)":                  {"('UCX', '1.15.0'\n)"},
		`('CUDA', '|', '', SYSTEM)`:       {`('CUDA', '12.4.0', '', SYSTEM)`},
		`('CUDA', '|')`:                   {`('CUDA', '12.4.0', '', SYSTEM)`, `('CUDA', '12.4.0')`},
		`('UCX', '%(version_maj|)s')`:     {`('UCX', '%(version_major)s')`},
	} {
		const start = head + "dependencies = ["
		buffer, offset := open(t, fileName, start+typed+"]")
		offer := buffer.Complete(offset)[0]
		before := buffer.Text[len(start):offer.Edit.Start]
		got := [2]string{before + offer.Edit.New + buffer.Text[offer.Edit.End:], before + offer.Insert + buffer.Text[offset:]}
		if got != [2]string{want[0] + "]", cmp.Or(want[1], want[0]) + "]"} {
			t.Errorf("%q becomes %q", typed, got)
		}
	}
}

func TestHoverAndDefinition(t *testing.T) {
	for typed, want := range map[string][2]string{
		"dependencies = [('U|CX', '1.15.0')]":               {"UCX-1.15.0-GCCcore-13.2.0.eb\n\n", "UCX-1.15.0-GCCcore-13.2.0.eb"},
		"dependencies = [('CUDA', '|9', '', SYSTEM)]":       {"other versions: 12.4.0 (SYSTEM), 12.5.0", ""},
		"configopts = local_f|lag\nbroken = (":              {"which is '-DWREN=1'", fileName},
		"install_l|ibdir = 'x'":                             {"a parameter of CMakeMake; default: 'lib'", ""},
		"exts_list = [('six', '2', {'x': '%(na|me)s'})]":    {"%(name)s = six", ""},
		"toolchain = {'name': 'GC|C', 'version': '13.2.0'}": {"GCC-13.2.0.eb", "GCC-13.2.0.eb"},
	} {
		buffer, offset := open(t, fileName, head+typed+"\n")
		about, _ := buffer.Hover(offset)
		defined := ""
		for _, location := range buffer.Definition(offset) {
			defined = filepath.Base(location.Path)
		}
		if !strings.Contains(about, want[0]) || defined != want[1] {
			t.Errorf("%q: %q, defined in %q", typed, about, defined)
		}
	}
}

func TestDefinitionOfAPatch(t *testing.T) {
	buffer, offset := open(t, fileName, head+"patches = ['%(name)s_f|ix.patch']\n")
	patch := filepath.Join(filepath.Dir(buffer.Path), "wren_fix.patch")
	if err := os.WriteFile(patch, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if found := buffer.Definition(offset); len(found) != 1 || found[0].Path != patch {
		t.Errorf("got %v", found)
	}
}

func TestReferences(t *testing.T) {
	buffer, _ := open(t, "halo-0.8-GCCcore-12.3.0.eb", "name = 'halo'\nversion = '0.8'\ntoolchain = {'name': 'GCCcore', 'version': '12.3.0'}\n")
	found := buffer.References(t.Context())
	if len(found) != 1 || filepath.Base(found[0].Path) != "meshkit-2.3-GCC-12.3.0.eb" || found[0].Span.Of(found[0].Text) != "('halo', '0.8')" {
		t.Errorf("got %v", found)
	}
}

func TestEachActionEndsItsProblem(t *testing.T) {
	buffer, _ := open(t, fileName, head+"modloadmsg = \"\"\"one \ntwo\"\"\" \ndependencies = [\n    ('UCX', '9'),\n    ('CUDA', '12.4.0'),\n]\n")
	count := func(b *assist.Buffer, rule string) int {
		return len(slices.DeleteFunc(slices.Clone(b.Problems()), func(p assist.Problem) bool { return p.Rule != rule }))
	}
	var titles []string
	for _, action := range buffer.Actions(text.Span{End: len(buffer.Text)}) {
		titles = append(titles, action.Title)
		if rule := action.Mends.Rule; count(buffer.Buffer(action.Result), rule) >= count(buffer, rule) {
			t.Errorf("%s leaves %s in\n%s", action.Title, rule, action.Result)
		}
	}
	for _, want := range []string{"Use UCX 1.15.0", "Use CUDA 12.4.0 (SYSTEM)", "Ignore dep-missing in this line", "Ignore trailing-whitespace in this file"} {
		if !slices.Contains(titles, want) {
			t.Errorf("%q is not among %q", want, titles)
		}
	}
	if fixed := buffer.FixAll(); !strings.Contains(fixed, "two\"\"\"\n") {
		t.Errorf("all fixes give\n%s", fixed)
	}
}

func TestAnyTextAtAnyOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"'", `"""`, "(", ")", "[", "{", ":", ",", "\n", "\r\n", "#", "%(", "\\", "é", " ", "dependencies = [('UCX', ", "toolchain = {", "x ="}
	whole, _ := open(t, fileName, "")
	for range 500 {
		src := []string{"", text.BOM, head}[random.IntN(3)]
		for range random.IntN(8) {
			src += pieces[random.IntN(len(pieces))]
		}
		buffer, from := whole.Buffer(src), text.LineStart(src, 0)
		offset := max(from, len(src)-random.IntN(12))
		buffer.Hover(offset)
		buffer.Definition(offset)
		buffer.Actions(text.At(offset))
		for _, offer := range buffer.Complete(offset) {
			if !offer.Edit.Contains(text.At(offset)) || offer.Edit.End > len(src) || strings.Contains(offer.Edit.Of(src), "\n") {
				t.Fatalf("in %q at %d, %s replaces %v", src, offset, offer.Label, offer.Edit.Span)
			}
		}
	}
}
