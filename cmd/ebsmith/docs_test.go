package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// shell runs a command line in a scratch folder, with none of this machine's settings. TestMain has put ebsmith on PATH.
func shell(t *testing.T, dir, command string) (string, error) {
	t.Helper()
	cmd, tools := exec.Command("sh", "-c", command), withScriptedEB(t)
	cmd.Dir, cmd.Env = dir, []string{
		"PATH=" + tools + ":" + os.Getenv("PATH"), "HOME=" + dir, "WORK=" + tools, "TMPDIR=" + tools, "EBSMITH_OFFLINE=true", "GIT_CONFIG_NOSYSTEM=1",
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"), // without it, a program built for coverage warns
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// withScriptedEB returns a folder with the eb of build's own test, so that a page compiles nothing.
func withScriptedEB(t *testing.T) string {
	t.Helper()
	script, err := txtar.ParseFile("../../golden/testdata/script/build.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir, eb := t.TempDir(), script.Files[slices.IndexFunc(script.Files, func(f txtar.File) bool { return f.Name == "bin/eb" })]
	if err := os.WriteFile(filepath.Join(dir, "eb"), eb.Data, 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

// withDemo returns a scratch folder that has the demo tree at a path.
func withDemo(t *testing.T, path string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, path), os.DirFS("../../golden/testdata/demo")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// inDemoCheckout returns a repository that is laid out like upstream's.
func inDemoCheckout(t *testing.T) string {
	t.Helper()
	dir := withDemo(t, treeInClone)
	if out, err := shell(t, dir, "git init -q -b develop && git add . && git commit -q -m tree"); err != nil {
		t.Skipf("needs git: %v %s", err, out)
	}
	return dir
}

// codeBlocks returns the kind and the text of each fenced block of a page.
func codeBlocks(t *testing.T, page string) (blocks [][2]string) {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, [2]string{match[1], match[2]})
	}
	return blocks
}

func TestTheFirstCommandOfTheREADME(t *testing.T) {
	dir := withDemo(t, "golden/testdata/demo")
	command, _, _ := strings.Cut(codeBlocks(t, "../../README.md")[0][1], "\n")
	if out, err := shell(t, dir, strings.Replace(command, "go run ./cmd/ebsmith", "ebsmith", 1)); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	made, err := os.ReadFile(filepath.Join(dir, "out/UCC-CUDA-1.2.0-GCCcore-13.2.0-CUDA-12.4.0.eb"))
	if err != nil || !strings.Contains(string(made), "('NCCL', '2.20.5', versionsuffix)") {
		t.Errorf("got %s, %v", made, err)
	}
}

// Each page runs in a checkout of its own. A block that starts with a file's name in a comment is written to that file.
func TestTheSessionsOfTheREADMEAndTheGuides(t *testing.T) {
	guides, _ := filepath.Glob("../../docs/guides/*.md")
	if len(guides) == 0 {
		t.Fatal("there are no guides")
	}
	fileName := regexp.MustCompile(`\A# ([\w.-]+\.\w+)\n`)
	for _, page := range append(guides, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir, sessions := inDemoCheckout(t), 0
			for _, block := range codeBlocks(t, page) {
				if block[0] == "console" {
					sessions++
					checkSession(t, dir, block[1])
				} else if name := fileName.FindStringSubmatch(block[1]); name != nil {
					if err := os.WriteFile(filepath.Join(dir, name[1]), []byte(block[1]), 0o600); err != nil {
						t.Fatal(err)
					}
				}
			}
			if sessions == 0 {
				t.Error("the page shows no session")
			}
		})
	}
}

// In a session, three dots stand for any text.
func checkSession(t *testing.T, dir, session string) {
	t.Helper()
	for _, step := range strings.Split("\n"+session, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), `\.\.\.`, `(?s:.*)`)
		out, _ := shell(t, dir, command) // the output shows any failure
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimSpace(out)) {
			t.Errorf("$ %s\n%s\nbut the page shows\n%s", command, out, shown)
		}
	}
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	top, _ := filepath.Glob("../../docs/*.md")
	nested, _ := filepath.Glob("../../docs/*/*.md")
	link, heading := regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	dropped := regexp.MustCompile(`[^\w -]`)
	for _, page := range slices.Concat(top, nested, []string{"../../README.md"}) {
		text, _ := os.ReadFile(page)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page))))
			if err != nil || match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(target), -1), func(h []string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			}) {
				t.Errorf("%s has the dead link %s", page, match[0])
			}
		}
	}
}
