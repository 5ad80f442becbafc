package patch

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/archive"
)

var (
	rounds = flag.Int("rounds", 150, "random cases to compare with GNU patch")
	corpus = flag.String("corpus", "", "a folder of real patches to compare with GNU patch")
)

func needGNU(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if out, err := exec.Command(program, "--version").Output(); err != nil || !bytes.Contains(out, []byte("GNU")) {
			t.Skipf("GNU %s is not installed", program)
		}
	}
}

// compareWithGNU requires the same verdict as GNU patch at level 1 and, where it applies, the same files.
func compareWithGNU(t *testing.T, files map[string]string, text string, diffs []fileDiff) (applies bool) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	// With --batch and --forward, each question gets the answer that it gets when nobody is there to ask.
	cmd := exec.Command("patch", "--batch", "--forward", "-p1")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(text)
	said, err := cmd.CombinedOutput()
	ours := attemptOn(t, files, diffs, 1, false)
	if (err == nil) != (len(ours.problems) == 0) {
		t.Errorf("GNU patch: %v\n%.600s\nours: %+.200v\n%.900s\non %.900q", err, said, ours.problems, text, files)
		return false
	}
	for name, n := range ours.pending {
		got, readErr := os.ReadFile(filepath.Join(dir, name))
		if err == nil && (n == nil && readErr == nil || n != nil && string(got) != n.Text) {
			t.Errorf("%s differs: GNU patch wrote %.900q\n%.600s\nours %+.900v\n%.900s", name, got, said, n, text)
		}
	}
	return err == nil
}

// mutate edits a few lines. Few distinct lines make for hunks that fit in several places.
func mutate(r *rand.Rand, lines []string, edits, distinct int) []string {
	lines = slices.Clone(lines)
	for range edits {
		at := r.IntN(len(lines) + 1)
		if at < len(lines) && r.IntN(2) == 0 {
			lines = slices.Delete(lines, at, at+1)
		} else {
			lines = slices.Insert(lines, at, fmt.Sprintf("w%d\n", r.IntN(distinct)))
		}
	}
	return lines
}

func TestRandomEditsAgreeWithGNUPatch(t *testing.T) {
	needGNU(t, "patch", "diff")
	dir, applied := t.TempDir(), 0
	for seed := range *rounds {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		distinct := []int{3, 8, 1000}[r.IntN(3)]
		before := append(mutate(r, nil, 60, distinct), mutate(r, []string{"x\n"}, r.IntN(200), distinct)...)
		after := mutate(r, before, 1+r.IntN(5), distinct)
		join := func(lines []string) string {
			if r.IntN(12) == 0 {
				return strings.TrimSuffix(strings.Join(lines, ""), "\n")
			}
			return strings.Join(lines, "")
		}
		must(t, os.WriteFile(filepath.Join(dir, "old"), []byte(join(before)), 0o644))
		must(t, os.WriteFile(filepath.Join(dir, "new"), []byte(join(after)), 0o644))
		format := []string{"-U3", "-U3", "-U3", "-U1", "-U2", "-U5", "-C3", "-C2"}[r.IntN(8)]
		cmd := exec.Command("diff", format, "--label=a/f", "--label=b/f", "old", "new")
		cmd.Dir = dir
		text, _ := cmd.Output() // the status is 1 for files that differ
		if len(text) == 0 {
			continue
		}
		diffs, err := parse(string(text), false)
		must(t, err)
		target := mutate(r, [][]string{before, before, before, after}[r.IntN(4)], r.IntN(6), distinct)
		if compareWithGNU(t, map[string]string{"f": join(target)}, string(text), diffs) {
			applied++
		}
	}
	t.Logf("%d of %d apply", applied, *rounds)
	if applied < *rounds/5 || applied > *rounds*4/5 {
		t.Errorf("%d of %d apply: the cases are too one-sided to tell much", applied, *rounds)
	}
}

// standIns makes up the files that a patch was made for: its old lines in their places, shift lines lower.
func standIns(diffs []fileDiff, shift int) map[string]string {
	files := map[string]string{}
	for _, d := range diffs {
		stated := d.new.name
		if stated == "" || d.renames {
			stated = d.old.name
		}
		name, ok := archive.StripFolders(stated, 1)
		if _, seen := files[filepath.Clean(name)]; !ok || seen || archive.LeadsUp(name) || d.startsEmpty() {
			continue
		}
		var lines []string
		for _, h := range d.hunks {
			for h.oldLine > 1 && len(lines) < h.oldLine-1+shift {
				lines = append(lines, fmt.Sprintf("filler %d\n", len(lines)))
			}
			lines = append(lines, h.texts(" -")...)
		}
		files[filepath.Clean(name)] = strings.Join(lines, "")
	}
	return files
}

func TestRealPatchesAgreeWithGNUPatch(t *testing.T) {
	if *corpus == "" {
		t.Skip("give -corpus DIR")
	}
	needGNU(t, "patch")
	var read, applied int
	must(t, fs.WalkDir(os.DirFS(*corpus), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".patch") {
			return err
		}
		text, err := archive.ReadText(filepath.Join(*corpus, name))
		diffs, parseErr := parse(text, false)
		if err := errors.Join(err, parseErr); err != nil {
			t.Logf("unreadable: %s: %v", name, err)
			return nil
		}
		read++
		t.Run(name, func(t *testing.T) {
			if compareWithGNU(t, standIns(diffs, 7), text, diffs) {
				applied++
			}
		})
		return nil
	}))
	t.Logf("%d patches read; %d apply to stand-ins for their files", read, applied)
}
