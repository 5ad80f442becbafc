package main

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/cli"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// BenchmarkReplay has bump redo the updates that were merged upstream. docs/figures.md gives the method.
func BenchmarkReplay(b *testing.B) {
	clone, tag := os.Getenv("EBSMITH_REPLAY_CLONE"), os.Getenv("EBSMITH_REPLAY_TAG")
	from, until, _ := strings.Cut(os.Getenv("EBSMITH_REPLAY_DATES"), "..")
	if clone == "" || tag == "" || until == "" {
		b.Skip("set EBSMITH_REPLAY_CLONE, EBSMITH_REPLAY_TAG and EBSMITH_REPLAY_DATES, as in 2025-01-01..2025-07-01")
	}
	for b.Loop() {
		s := replay(b, clone, tag, day(b, from), day(b, until))
		b.ReportMetric(float64(s.updates), "updates")
		b.ReportMetric(100*float64(s.rightDependencies)/float64(s.dependencies), "%dependencies")
		b.ReportMetric(100*float64(s.rightFiles)/float64(s.updates), "%files")
		b.ReportMetric(100*float64(s.identical)/float64(s.updates), "%identical")
	}
}

func TestReplayScoresWhatWasMerged(t *testing.T) {
	clone := inDemoCheckout(t)
	// The first update is what bump writes. The second takes a CUDA that it would not.
	if out, err := shell(t, clone, `
		merge() { git add . && git commit -q -m add && git switch -q develop && git merge -q --no-ff -m 'Merge pull request #1' -; }
		git switch -q -c halo && ebsmith bump halo -t 2023b && merge &&
		git switch -q -c ucc && ebsmith bump UCC-CUDA -t 2023b && cd easybuild/easyconfigs/u/UCC-CUDA &&
		sed s/12.4.0/12.5.0/ *12.4.0.eb > UCC-CUDA-1.2.0-GCCcore-13.2.0-CUDA-12.5.0.eb && rm *12.4.0.eb && cd "$HOME" && merge`); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	now := time.Now()
	got := replay(t, clone, "develop", now.Add(-time.Hour), now.Add(time.Hour))
	if got.updates != 2 || got.rightFiles != 1 || got.identical != 1 || got.dependencies-got.rightDependencies != 1 {
		t.Errorf("got %+v", got)
	}
	if got := replay(t, clone, "develop", now.Add(-2*time.Hour), now.Add(-time.Hour)); got.updates != 0 {
		t.Errorf("got %+v before the merges", got)
	}
}

type score struct{ updates, rightFiles, identical, dependencies, rightDependencies int }

const treeInClone = "easybuild/easyconfigs"

// replay takes the tree as it is at a tag, takes out what was merged since from, and puts that back merge by merge.
func replay(t testing.TB, clone, tag string, from, until time.Time) (s score) {
	dir := t.TempDir()
	run(t, "sh", "-c", `git -C "$1" archive "$2" "$3" | tar -x -C "$4"`, "sh", clone, tag, treeInClone, dir)
	merges, texts := mergesSince(t, clone, tag, from), map[string]string{}
	for i, m := range merges {
		merges[i].added = slices.DeleteFunc(m.added, func(name string) bool {
			src, err := os.ReadFile(filepath.Join(dir, name))
			texts[name] = string(src)
			return err != nil || os.Remove(filepath.Join(dir, name)) != nil // it was renamed or retired later
		})
	}
	put := func(names []string) {
		for _, name := range names {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(texts[name]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, m := range merges {
		if !m.date.Before(until) {
			break
		}
		// What came in the same merge is there, but for the software's own builds.
		put(m.added)
		for _, name := range m.added {
			own := slices.DeleteFunc(slices.Clone(m.added), func(other string) bool { return path.Dir(other) != path.Dir(name) })
			for _, other := range own {
				_ = os.Remove(filepath.Join(dir, other))
			}
			s.redo(t, dir, name, run(t, "git", "-C", clone, "cat-file", "blob", m.commit+":"+name))
			put(own)
		}
	}
	return s
}

type merge struct {
	commit string
	date   time.Time
	added  []string
}

// mergesSince returns the merged pull requests, oldest first. A file belongs to the first that added it, since
// the merge of a release adds it again. Looking back a year more finds that one.
func mergesSince(t testing.TB, clone, tag string, from time.Time) (merges []merge) {
	log := run(t, "git", "-C", clone, "log", "--merges", "--grep=^Merge pull request", "--reverse", "--date-order",
		"--since="+from.AddDate(-1, 0, 0).Format(time.RFC3339), "--diff-merges=first-parent", "--no-renames", "--diff-filter=A",
		"--name-only", "--format=%x00%ct %H", tag, "--")
	seen := map[string]bool{}
	for _, commit := range strings.Split(log, "\x00")[1:] {
		fields := strings.Fields(commit)
		seconds, err := strconv.ParseInt(fields[0], 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		m := merge{commit: fields[1], date: time.Unix(seconds, 0)}
		for _, name := range fields[2:] {
			if isFiled, _ := path.Match(treeInClone+"/?/*/*.eb", name); isFiled && !seen[name] {
				seen[name], m.added = true, append(m.added, name)
			}
		}
		if !m.date.Before(from) {
			merges = append(merges, m)
		}
	}
	return merges
}

// redo scores one file, if it is an update. bump gets the base, the toolchain and the version.
func (s *score) redo(t testing.TB, dir, name, src string) {
	merged, err := easyconfig.Parse(name, src, easyconfig.Options{})
	if err != nil {
		return
	}
	base := baseOf(merged, filepath.Join(dir, path.Dir(name)))
	if base == nil {
		return
	}
	out, toolchain := filepath.Join(dir, "out"), merged.Toolchain()
	defer func() { _ = os.RemoveAll(out) }()
	args := []string{"bump", base.Path(), "--version", merged.Version(), "--toolchain", toolchain.Name + "/" + toolchain.Version,
		"--robot", filepath.Join(dir, treeInClone), "--out", out, "--offline"}
	cli.Run(t.Context(), args, io.Discard, io.Discard) // sums stay open, so the status tells nothing
	made := cmp.Or(filesIn(out)...)

	s.updates++
	isRight, before, got := made != nil, versionsIn(base), versionsIn(made)
	for dependency, version := range versionsIn(merged) {
		if before[dependency] == "" {
			continue
		}
		if s.dependencies++; got[dependency] == version {
			s.rightDependencies++
		} else {
			isRight = false
			t.Logf("%s has %s %s, but bump took %s", path.Base(name), dependency, version, cmp.Or(got[dependency], "none"))
		}
	}
	if isRight {
		s.rightFiles++
	}
	if made != nil && withoutSums(made) == withoutSums(merged) {
		s.identical++
	}
}

// baseOf returns the file that an update was most likely copied from: the one with the fewest other lines. It is nil
// for new software, and for a new variant, which has another suffix or only that.
func baseOf(merged *easyconfig.File, folder string) *easyconfig.File {
	files := filesIn(folder)
	if len(files) == 0 {
		return nil
	}
	distance := func(f *easyconfig.File) int { return textdiff.Distance(f.Source(), merged.Source()) }
	base := slices.MinFunc(files, func(a, b *easyconfig.File) int { return distance(a) - distance(b) })
	if base.Param("versionsuffix").Text() != merged.Param("versionsuffix").Text() ||
		base.Version() == merged.Version() && base.Toolchain() == merged.Toolchain() {
		return nil
	}
	return base
}

// filesIn returns the easyconfigs of a folder that evaluate, in falling order of their names.
func filesIn(folder string) (files []*easyconfig.File) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) {
		name := filepath.Join(folder, entry.Name())
		if src, err := os.ReadFile(name); err == nil && filepath.Ext(name) == ".eb" {
			if file, err := easyconfig.Parse(name, string(src), easyconfig.Options{}); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

func versionsIn(file *easyconfig.File) map[string]string {
	versions := map[string]string{}
	if file != nil {
		for _, dep := range file.Dependencies() {
			versions[dep.Name] = dep.Version
		}
	}
	return versions
}

var sums = regexp.MustCompile(`(?ms)^checksums = \[.*?\]$|\b[0-9a-f]{64}\b`)

func withoutSums(file *easyconfig.File) string { return sums.ReplaceAllString(file.Source(), "") }

func day(t testing.TB, text string) time.Time {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		t.Fatal(err)
	}
	return date
}

func run(t testing.TB, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	var messages strings.Builder
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &messages)
	}
	return string(out)
}
