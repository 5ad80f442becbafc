// Package gittest builds small git repositories for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Repo is a checkout in a temporary folder.
type Repo struct {
	Dir string

	t       testing.TB
	commits int
}

// New returns an empty checkout of the branch develop. It skips the test if
// git is not installed.
func New(t testing.TB) *Repo {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &Repo{Dir: dir, t: t}
	r.Git("init")
	r.Git("symbolic-ref", "HEAD", "refs/heads/develop") // git 2.27 has no init -b
	return r
}

// Git runs git, untouched by the user's settings, and returns its output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{
		"-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		fmt.Sprintf("GIT_COMMITTER_DATE=%d-01-01T00:00:00Z", 2000+r.commits),
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write makes a file, and the folders that it needs.
func (r *Repo) Write(name, text string) {
	r.t.Helper()
	if err := os.WriteFile(r.prepare(name), []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Link makes a symbolic link.
func (r *Repo) Link(name, target string) {
	r.t.Helper()
	if err := os.Symlink(target, r.prepare(name)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *Repo) prepare(name string) string {
	r.t.Helper()
	path := filepath.Join(r.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatal(err)
	}
	return path
}

// Commit commits everything. The first commit is dated 2001, the next 2002.
func (r *Repo) Commit() {
	r.t.Helper()
	r.commits++
	r.Git("add", "-A")
	r.Git("commit", "--allow-empty", "-m", "Change files")
}
