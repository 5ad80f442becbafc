package patch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/checksum/archive/archivetest"
)

// change is a patch that turns line 10 of a numbered file from one text into another.
func change(name, from, to string) string {
	return fmt.Sprintf("Why.\n--- a/%s\n+++ b/%[1]s\n@@ -7,7 +7,7 @@\n line 7\n line 8\n line 9\n-%s\n+%s\n line 11\n line 12\n line 13\n",
		name, from, to)
}

func withLine10(text string) string { return numbered(1, 9) + text + "\n" + numbered(11, 20) }

func TestVerdicts(t *testing.T) {
	words := map[Verdict]string{Applies: "applies", Merged: "already in the source", Fails: "fails", Unknown: "cannot tell"}
	type files = map[string]string
	plain, mend, one := numbered(1, 20), change("f.c", "line 10", "mended"), 1
	const (
		create = "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+fresh\n"
		remove = "--- a/old.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-stale\n"
		rename = "diff --git a/f.c b/g.c\nsimilarity index 100%\nrename from f.c\nrename to g.c\n"
		cut    = "--- a/f.c\n+++ b/f.c\n@@ -1,7 +1,6 @@\n one\n two\n }\n-gone\n {\n five\n six\n"
		inCtx  = "*** a/f.c\n--- b/f.c\n***************\n*** 9,11 ****\n  line 9\n! line 10\n  line 11\n" +
			"--- 9,11 ----\n  line 9\n! mended\n  line 11\n"
	)
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	cases := []struct {
		name    string
		files   files // below "p-2/", beside a README
		patches []string
		like    Patch
		source  Source
		want    []string // the start of "verdict: reason"
	}{
		{name: "in place", files: files{"f.c": plain}, patches: []string{mend}, want: []string{"applies: "}},
		{name: "moved", files: files{"f.c": "a\nb\n" + plain}, patches: []string{mend}, want: []string{"applies: offset 2"}},
		{name: "fuzz", files: files{"f.c": strings.Replace(plain, "line 8", "x", 1)}, patches: []string{mend},
			want: []string{"applies: fuzz 2"}},
		{name: "too much fuzz", files: files{"f.c": strings.Replace(plain, "line 9", "x", 1)}, patches: []string{mend},
			want: []string{"fails: hunk 1 for f.c (line 4 of the patch) does not fit"}},
		{name: "merged", files: files{"f.c": withLine10("mended")}, patches: []string{mend}, want: []string{"already"}},
		{name: "merged, then edited nearby", files: files{"f.c": strings.Replace(withLine10("mended"), "line 7", "x", 1)},
			patches: []string{mend}, want: []string{"already"}},
		{name: "half merged", files: files{"f.c": withLine10("mended"), "g.c": plain},
			patches: []string{mend + change("g.c", "line 10", "x")},
			want:    []string{"fails: hunk 1 for f.c (line 4 of the patch) seems to be applied already"}},
		{name: "brackets prove no deletion", files: files{"f.c": "a\nb\n}\n{\nc\nd\n"}, patches: []string{cut}, want: []string{"fails"}},
		{name: "merged deletion", files: files{"f.c": "one\ntwo\n}\n{\nfive\nsix\n"}, patches: []string{cut}, want: []string{"already"}},
		{name: "file is gone", patches: []string{mend}, want: []string{"fails: none of its files is in the source"}},
		{name: "stacked", files: files{"f.c": plain}, patches: []string{mend, change("f.c", "mended", "better")},
			want: []string{"applies", "applies"}},
		{name: "stack half merged", files: files{"f.c": withLine10("mended")},
			patches: []string{mend, change("f.c", "mended", "better")}, want: []string{"already", "applies"}},
		{name: "stack merged", files: files{"f.c": withLine10("better")},
			patches: []string{mend, change("f.c", "mended", "better")}, want: []string{"already", "already"}},
		{name: "stack broken", files: files{"f.c": withLine10("else")},
			patches: []string{mend, change("f.c", "mended", "other")},
			want:    []string{"fails", "cannot tell: it builds on 0.patch"}},
		{name: "new file needs a level", patches: []string{create}, want: []string{"fails: none of its files"}},
		{name: "new file", patches: []string{create}, like: Patch{Level: &one}, want: []string{"applies"}},
		{name: "new file is there", files: files{"new.c": "fresh\n"}, patches: []string{create}, like: Patch{Level: &one},
			want: []string{"already"}},
		{name: "new file differs", files: files{"new.c": "fresh\nand more\n"}, patches: []string{create}, like: Patch{Level: &one},
			want: []string{"fails: new.c, which it creates, is in the source already"}},
		{name: "deleted file", files: files{"old.c": "stale\n"}, patches: []string{remove, remove}, like: Patch{Level: &one},
			want: []string{"applies", "already"}},
		{name: "rename", files: files{"f.c": plain}, patches: []string{rename, change("g.c", "line 10", "x")}, like: Patch{Level: &one},
			want: []string{"applies", "applies"}},
		{name: "mode is not merged", files: files{"f.c": withLine10("mended"), "run": "x"},
			patches: []string{mend + "diff --git a/run b/run\nold mode 100644\nnew mode 100755\n"}, want: []string{"fails"}},
		{name: "context diff", files: files{"f.c": plain}, patches: []string{inCtx}, like: Patch{Level: &one}, want: []string{"applies"}},
		{name: "context diff needs a level", files: files{"f.c": plain}, patches: []string{inCtx}, want: []string{`fails: it has no "+++"`}},
		{name: "folder", files: files{"src/f.c": plain}, patches: []string{mend}, like: Patch{Dir: "src"}, want: []string{"applies"}},
		{name: "folder overlaps", files: files{"src/f.c": plain}, patches: []string{mend}, like: Patch{Dir: "p-2/src"}, want: []string{"applies"}},
		{name: "folder is outside", files: files{"f.c": plain}, patches: []string{mend}, like: Patch{Dir: "../.."}, want: []string{"cannot tell"}},
		{name: "start folder", files: files{"src/f.c": plain}, patches: []string{mend}, source: Source{Dir: "p-2/src"}, want: []string{"applies"}},
		{name: "stripped", files: files{"src/f.c": plain}, patches: []string{mend}, source: Source{Strip: 1, Dir: "src"}, want: []string{"applies"}},
		{name: "linked folder", files: files{"lib": "->src", "src/f.c": plain}, patches: []string{change("lib/f.c", "line 10", "x")},
			want: []string{"applies"}},
		{name: "linked file", files: files{"f.c": "->g.c", "g.c": plain}, patches: []string{mend}, want: []string{"fails: f.c is not a regular file"}},
		{name: "saved with BOM and CRLF", files: files{"f.c": plain}, patches: []string{"\ufeff" + crlf(mend[5:])}, want: []string{"applies"}},
		{name: "file has CRLF", files: files{"f.c": crlf(plain)}, patches: []string{crlf(mend)},
			want: []string{"fails: hunk 1 for f.c (line 4 of the patch) has other line ends"}},
		{name: "binary option", files: files{"f.c": crlf(plain)}, patches: []string{crlf(mend)}, like: Patch{Options: "--binary"}, want: []string{"applies"}},
		{name: "other options", files: files{"f.c": plain}, patches: []string{mend}, like: Patch{Options: "-R"}, want: []string{"cannot tell"}},
		{name: "compressed", files: files{"f.c": plain}, patches: []string{string(archivetest.Gzip(t, []byte(mend)))}, want: []string{"applies"}},
		{name: "after an unreadable one", files: files{"f.c": "x\n"}, patches: []string{"words\n", mend},
			want: []string{"cannot tell: it cannot be read: it holds no", "cannot tell: hunk 1"}},
		{name: "cut off", files: files{"f.c": plain}, patches: []string{strings.Split(mend, "+mended")[0]},
			want: []string{"cannot tell: it cannot be read: line 8: the patch ends in the middle"}},
		{name: "binary change", files: files{"f.c": plain}, patches: []string{mend + "diff --git a/i b/i\nGIT binary patch\n"},
			want: []string{"cannot tell: i is a binary change"}},
		{name: "doubt", files: files{"f.c": "x\n"}, patches: []string{mend}, source: Source{Doubt: "so"}, want: []string{"cannot tell"}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			content := files{"p-2/README": "hello\n"}
			for name, text := range c.files {
				content["p-2/"+name] = text
			}
			c.source.Archives = []string{archivetest.Save(t, "p-2.tar", archivetest.Tar(t, content))}
			var patches []Patch
			for i, text := range c.patches {
				c.like.File = archivetest.Save(t, fmt.Sprintf("%d.patch", i), []byte(text))
				patches = append(patches, c.like)
			}
			_, results, _ := Apply(t.Context(), c.source, patches, keepNone) // the results tell of a failure
			for i, r := range results {
				if got := fmt.Sprintf("%s: %s", words[r.Verdict], r.Reason); !strings.HasPrefix(got, c.want[i]) {
					t.Errorf("patch %d: %s, want %s", i, got, c.want[i])
				}
			}
		})
	}
}

func TestSeveralArchivesAndCopiedFiles(t *testing.T) {
	first := archivetest.Save(t, "a.tar", archivetest.Tar(t, map[string]string{"a/README": "", "a/src/x": ""}))
	second := archivetest.Save(t, "b.tar", archivetest.Tar(t, map[string]string{"b/f.c": numbered(1, 20)}))
	mend := archivetest.Save(t, "f.patch", []byte(change("f.c", "line 10", "mended")))
	copied := archivetest.Save(t, "f.c", []byte(numbered(1, 20)))
	patches := []Patch{{File: mend, Dir: "../b"}, {File: copied, Copy: true, Dir: "src"}, {File: mend, Dir: "src"}}
	for archive, want := range map[string]Verdict{second: Applies, copied: Unknown} {
		_, results, _ := Apply(t.Context(), Source{Archives: []string{first, archive}}, patches, keepNone)
		if results[0].Verdict != want || results[1].Verdict != Applies || results[2].Verdict != Applies {
			t.Errorf("with %s: %+v", archive, results)
		}
	}
}

func TestLongSearchIsGivenUp(t *testing.T) {
	diffs, err := parse("--- a/f\n+++ b/f\n@@ -1,201 +0,0 @@\n"+strings.Repeat("-a\n", 200)+"-b\n", false)
	must(t, err)
	s := &series{buildFolder: *attemptOn(t, map[string]string{"f": strings.Repeat("a\n", 2000)}, nil, 1, false).buildFolder}
	s.budget = 50_000
	if got := s.try(step{diffs: diffs}); got.Verdict != Unknown || !strings.Contains(got.Reason, "given up") {
		t.Errorf("got %+v", got)
	}
}

func keepNone(string) bool { return false }

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	source := Source{Archives: []string{archivetest.Save(t, "a.tar", archivetest.Tar(t, map[string]string{"a": ""}))}}
	if _, _, err := Apply(ctx, source, nil, keepNone); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(change("f", "line 10", "mended"), numbered(1, 20))
	f.Add("*** a/f\n--- b/f\n***************\n*** 1,2 ****\n  a\n! b\n--- 1,2 ----\n  a\n! c\n\\ No newline\n", "a\nb\n")
	f.Add("diff --git \"a/f\" b/g\nrename from f\n--- a/f\t1970-01-01 00:00:00 +0000\n+++ b/g\n@@ -0,0 +1 @@\n+x\n", "")
	f.Fuzz(func(t *testing.T, text, content string) {
		diffs, err := parse(text, false)
		if err != nil {
			return
		}
		for _, backward := range []bool{false, true} {
			tried := attemptOn(t, map[string]string{"f": content}, diffs, 1, backward)
			for name := range tried.pending {
				if strings.HasPrefix(name, "/") || archive.LeadsUp(name) {
					t.Errorf("%q is outside the build folder", name)
				}
			}
			if tried.budget.spent() && len(text)+len(content) < 1000 {
				t.Error("a small patch used up the budget")
			}
		}
	})
}
