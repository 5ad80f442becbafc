package patches

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

const head = "easyblock = 'ConfigureMake'\nname = 'p'\nversion = '%s'\ntoolchain = SYSTEM\nsources = [SOURCE_ZIP]\n"

// update reads a body under the versions 1.0 and 2.0. "@" in it stands for the version.
func update(t *testing.T, body string) (base, file *easyconfig.File) {
	t.Helper()
	read := func(version string) *easyconfig.File {
		f, err := easyconfig.Parse("p.eb", fmt.Sprintf(head, version)+strings.ReplaceAll(body, "@", version), easyconfig.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	return read("1.0"), read("2.0")
}

func bodyOf(f *easyconfig.File) string { return f.Source()[len(fmt.Sprintf(head, "2.0")):] }

func TestKeepNames(t *testing.T) {
	folder := []string{"p-2.0_fresh.patch", "p-1.0.cfg"}
	exists := func(_ easyconfig.Source, name string) bool { return slices.Contains(folder, name) }
	for body, want := range map[string]string{
		`patches = ["%(name)s-%(version)s_a.patch"]  # why`:                 `patches = ["%(name)s-1.0_a.patch"]  # why`,
		`patches = [('p-%(version_major)s_a.patch', 'p-%(version)s')]`:      `patches = [('p-1_a.patch', 'p-%(version)s')]`,
		`patches = [{'name': f'{name}-{version}_a.patch', 'level': 1}]`:     `patches = [{'name': 'p-1.0_a.patch', 'level': 1}]`,
		"local_p = 'p-%s_a.patch' % version\npatches = [local_p]":           "local_p = 'p-1.0_a.patch'\npatches = [local_p]",
		`postinstallpatches = [('p-%(version)s.cfg', 'etc')]`:               `postinstallpatches = [('p-1.0.cfg', 'etc')]`,
		`exts_list = [('e', '@', {'patches': ['e-%(version)s_a.patch']})]`:  `exts_list = [('e', '2.0', {'patches': ['e-1.0_a.patch']})]`,
		`components = [('c', '@', {'patches': ['c-%(version)s_a.patch']})]`: `components = [('c', '2.0', {'patches': ['c-1.0_a.patch']})]`,
		`patches = ['p-1.0_fresh.patch']`:                                   `patches = ['p-2.0_fresh.patch']`,
		`patches = ['%(name)s-0.9_fresh.patch']`:                            `patches = ['%(name)s-2.0_fresh.patch']`,

		"patches = ['%(version)s.patch']\nchecksums = ['', {'%(version)s.patch': ''}]": "patches = ['1.0.patch']\nchecksums = ['', {'1.0.patch': ''}]",

		`patches = ['p-%(version)s_fresh.patch']`:                          "",
		`patches = ['p-1.0_fresh.patch', 'p-2.0_fresh.patch']`:             "",
		`patches = ['https://example.org/p-%(version)s.patch']`:            "",
		`patches = ['downloaded-%(version)s.patch.gz']`:                    "",
		`exts_list = [('e', '3', {'patches': ['e-%(version)s_a.patch']})]`: "",
	} {
		base, file := update(t, body)
		got, notes := KeepNames(base, file, exists)
		if want == "" {
			want = body
		}
		if bodyOf(got) != want || notes.HasOpen() {
			t.Errorf("%s\n got %s\nwant %s\n%v", body, bodyOf(got), want, notes)
		}
	}
}

func TestNamesThatCannotBeEdited(t *testing.T) {
	base, file := update(t, "patches = ['p-%s_%s.patch' % (version, x) for x in 'ab']")
	got, notes := KeepNames(base, file, func(easyconfig.Source, string) bool { return false })
	if got != file || len(notes) != 2 || !notes[1].Open || !strings.Contains(notes[1].Text, "write p-1.0_b.patch") {
		t.Errorf("got %s, %v", bodyOf(got), notes)
	}
}

// stock writes an archive whose src/f holds "new", and patches for that file.
func stock(t *testing.T) func(base, file *easyconfig.File) (*easyconfig.File, remark.List) {
	t.Helper()
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for _, name := range []string{"p-2.0/README", "p-2.0/src/f"} {
		if w, err := archive.Create(name); err == nil {
			fmt.Fprintln(w, "new")
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	change := func(name, from, to string) string {
		return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -1 +1 @@\n-%s\n+%s\n", name, from, to)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{
		"p-2.0.zip": packed.String(), "merged.patch": change("src/f", "old", "new"), "good.patch": change("README", "new", "x"),
		"bad.patch": change("src/f", "a", "b"), "inner.patch": change("f", "new", "x"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	judge := &release.Judge{Ctx: t.Context(), Finder: &checksum.Finder{Sourcepaths: []string{dir}}, Short: strings.Clone}
	return func(base, file *easyconfig.File) (*easyconfig.File, remark.List) {
		return Try(base, file, func(lists []*easyconfig.SourceList) []release.Reading { return judge.ReadLists(file, lists, nil) })
	}
}

func TestTry(t *testing.T) {
	try := stock(t)
	const ext = "exts_list = [('p', '@', {\n    'source_tmpl': SOURCE_ZIP,\n%s    'checksums': ['s'%s],\n})]\n"
	for _, c := range []struct{ body, want, said string }{
		{"patches = ['merged.patch', 'good.patch']\nchecksums = ['s', 'm', 'g']\n", "patches = ['good.patch']\nchecksums = ['s', 'g']\n",
			"good.patch still applies|merged.patch is dropped"},
		{"patches = ['merged.patch']\nchecksums = [\n    's',\n    {'merged.patch': 'm'},\n]\n", "checksums = [\n    's',\n]\n", "dropped"},
		{fmt.Sprintf(ext, "    'patches': ['merged.patch'],\n", ", 'm'"), fmt.Sprintf(ext, "", ""), "dropped"},
		{"patches = [x + '.patch' for x in ['merged', 'good']]\n", "", "merged.patch cannot be dropped"},
		{"patches = ['bad.patch']\n", "", "to mend a patch"},
		{"patches = [('inner.patch', 'src'), ('good.patch', 1)]\n", "", "inner.patch still applies|good.patch still applies"},
		{"patches = [{'name': 'good.patch', 'level': 0}]\n", "", "to mend a patch"},
		{"patches = ['absent.patch']\npostinstallpatches = ['good.patch']\n", "", "installed files"},
		{"sources = [SOURCE_TGZ]\npatches = ['bad.patch']\n", "", "not tried, as p-2.0.tgz is not there: bad.patch"},
		{"components = [('p', '@', {'sources': [SOURCE_ZIP], 'start_dir': '%(name)s-%(version)s/src', 'patches': ['inner.patch']})]\n", "",
			"inner.patch still applies"},
	} {
		base, file := update(t, c.body)
		got, notes := try(base, file)
		var said string
		for _, note := range notes {
			said += note.Text + "\n"
		}
		if c.want == "" {
			c.want = c.body
		}
		if bodyOf(got) != strings.ReplaceAll(c.want, "@", "2.0") {
			t.Errorf("%s\nbecame\n%s\n%s", c.body, bodyOf(got), said)
		}
		for part := range strings.SplitSeq(c.said, "|") {
			if !strings.Contains(said, part) {
				t.Errorf("%s\nsaid %s\nwant %s", c.body, said, part)
			}
		}
	}
}

func TestSameSourceIsNotTried(t *testing.T) {
	_, file := update(t, "patches = ['bad.patch']\n")
	if _, notes := stock(t)(file, file); len(notes) > 0 {
		t.Errorf("got %v", notes)
	}
}
