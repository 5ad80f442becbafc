package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shell runs a command line in a scratch folder, with none of this machine's settings. TestMain has put ebsmith on PATH.
func shell(t *testing.T, dir, command string) (string, error) {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "EBSMITH_OFFLINE=true", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// withDemo returns a scratch folder that has the demo tree at a path, and the README's code blocks of a kind.
func withDemo(t *testing.T, path, kind string) (dir string, blocks []string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, path), os.DirFS("../../golden/testdata/demo")); err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```"+kind+"\n(.*?)^```").FindAllStringSubmatch(string(readme), -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("the README has no %s block", kind)
	}
	return dir, blocks
}

func TestTheFirstCommandOfTheREADME(t *testing.T) {
	dir, blocks := withDemo(t, "golden/testdata/demo", "sh")
	command, _, _ := strings.Cut(blocks[0], "\n")
	if out, err := shell(t, dir, strings.Replace(command, "go run ./cmd/ebsmith", "ebsmith", 1)); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	made, err := os.ReadFile(filepath.Join(dir, "out/UCC-CUDA-1.2.0-GCCcore-13.2.0-CUDA-12.4.0.eb"))
	if err != nil || !strings.Contains(string(made), "('NCCL', '2.20.5', versionsuffix)") {
		t.Errorf("got %s, %v", made, err)
	}
}

// In the README's sessions, a line of three dots stands for any lines.
func TestTheSessionsOfTheREADME(t *testing.T) {
	dir, blocks := withDemo(t, "easybuild/easyconfigs", "console")
	if out, err := shell(t, dir, "git init -q -b develop && git add . && git commit -q -m tree"); err != nil {
		t.Skipf("needs git: %v %s", err, out)
	}
	for _, step := range strings.Split("\n"+strings.Join(blocks, ""), "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), `\.\.\.`, `(?s:.*)`)
		out, _ := shell(t, dir, command) // the output shows any failure
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimSpace(out)) {
			t.Errorf("$ %s\n%s\nbut the README shows\n%s", command, out, shown)
		}
	}
}
