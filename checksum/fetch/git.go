package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// parallelClones is small because xz takes about 100 MiB for each archive.
const parallelClones = 4

// ErrNotPackable is wrapped by the error for a git source whose archive cannot be reproduced on this machine.
var ErrNotPackable = errors.New("the git source cannot be packed")

// A Git is a source that EasyBuild clones and packs instead of downloading: the git_config of an easyconfig.
type Git struct {
	URL         string // of the account or group; the repository is URL/RepoName.git
	RepoName    string
	Tag, Commit string   // exactly one is set
	CloneInto   string   // the archive's top folder, if it is not RepoName
	Recursive   bool     // with all submodules, nested ones too
	Submodules  []string // with these submodules only
}

// Repository returns the address that is cloned.
func (g *Git) Repository() string {
	return strings.TrimRight(g.URL, "/") + "/" + g.RepoName + ".git"
}

func (g *Git) isLocal() bool {
	return strings.HasPrefix(g.URL, "/") || strings.HasPrefix(g.URL, "file:///")
}

// remoteAddress matches the usual URLs and ssh's user@host:path, but no transport::address, which names a program.
var remoteAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((https?|git|ssh)://[\w\[]|(\w[\w.-]*@)?\w[\w.-]*:($|[\w~]|/[^/]))`)
})

// validate makes sure that git reads each value as what it is meant to be, and never as an option.
func (g *Git) validate() error {
	switch {
	case g.URL == "" || g.RepoName == "":
		return errors.New("git_config needs url and repo_name")
	case (g.Tag == "") == (g.Commit == ""):
		return errors.New("git_config needs either tag or commit")
	case !g.isLocal() && !remoteAddress().MatchString(g.URL):
		return fmt.Errorf("git_config: %q is not an https, http, git, ssh or file address", text.Redact(g.URL))
	case !filepath.IsLocal(g.topFolder()) || g.topFolder() == ".":
		return fmt.Errorf("git_config: %q cannot be the archive's folder", g.topFolder())
	}
	unusual := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	for _, value := range append([]string{g.URL, g.RepoName, g.Tag, g.Commit, g.CloneInto}, g.Submodules...) {
		if strings.HasPrefix(value, "-") || strings.ContainsFunc(value, unusual) {
			return fmt.Errorf("git_config: %q begins with a dash or holds white space", text.Redact(value))
		}
	}
	return nil
}

func (g *Git) topFolder() string { return path.Base(cmp.Or(g.CloneInto, g.RepoName)) }

// protocols returns what git may speak. A remote repository must not reach local ones through its submodules.
func (g *Git) protocols(offline bool) string {
	const remote = "https:http:git:ssh"
	switch {
	case offline:
		return "file"
	case g.isLocal():
		return remote + ":file"
	}
	return remote
}

// pack clones a repository and stores the archive that EasyBuild would make of it, byte for byte.
func (c *Client) pack(ctx context.Context, request Request) (Result, error) {
	g := request.Git
	compress, err := checkPackable(g, request.Path)
	if err != nil {
		return Result{}, err
	}
	if c.options.Offline && !g.isLocal() {
		return Result{}, ErrOffline
	}
	select {
	case c.clones <- struct{}{}:
		defer func() { <-c.clones }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	progress := &meter{Progress{Path: request.Path, Size: -1}, c.options.Progress}
	c.options.Progress(progress.Progress)

	staged, err := stage(request.Path)
	if err != nil {
		return Result{}, err
	}
	defer staged.discard()
	clone, err := os.MkdirTemp(filepath.Dir(request.Path), ".clone-")
	if err != nil {
		return Result{}, staged.failed(err)
	}
	defer func() { _ = os.RemoveAll(clone) }()

	address := text.Redact(g.Repository())
	if err := c.checkOut(ctx, g, clone); err != nil {
		return Result{}, cmp.Or[error](ctx.Err(), &UnavailableError{Failures: []*Failure{{URL: address, Err: err}}})
	}
	write := func(w io.Writer) error { return writeTar(w, clone, g.topFolder()) }
	if out := io.MultiWriter(staged, progress); compress {
		err = throughXZ(ctx, out, write)
	} else {
		err = write(out)
	}
	if err != nil {
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	return Result{SHA256: staged.sum(), URL: address}, staged.commit(request.Keep)
}

// checkPackable says why an archive cannot be made here, or else whether it is to be compressed.
func checkPackable(g *Git, name string) (compress bool, err error) {
	if err := g.validate(); err != nil {
		return false, err
	}
	programs := []string{"git"}
	if compress = strings.HasSuffix(name, ".tar.xz") || strings.HasSuffix(name, ".txz"); compress {
		programs = append(programs, "xz")
	} else if !strings.HasSuffix(name, ".tar") {
		return false, fmt.Errorf("%w: EasyBuild's archive is reproducible only as .tar.xz, .txz or .tar; rename it", ErrNotPackable)
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return false, fmt.Errorf("%w: that needs the %s program, which is not on PATH", ErrNotPackable, program)
		}
	}
	return compress, nil
}

func (c *Client) checkOut(ctx context.Context, g *Git, clone string) error {
	steps := [][]string{
		{"clone", "--progress", "--no-checkout", "--", g.Repository(), "."},
		{"checkout", "--progress", cmp.Or(g.Commit, "refs/tags/"+g.Tag), "--"},
	}
	if g.Recursive || len(g.Submodules) > 0 {
		update := []string{"submodule", "update", "--progress", "--init"}
		if g.Recursive {
			update = append(update, "--recursive")
		}
		update = append(update, "--")
		for _, submodule := range g.Submodules {
			update = append(update, ":"+submodule)
		}
		steps = append(steps, update)
	}
	// The user's settings still serve for logins and proxies, but not to change the bytes that are checked out.
	settings := []string{
		"-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.symlinks=true",
		"-c", "core.attributesFile=" + os.DevNull, "-c", "core.hooksPath=" + os.DevNull, "-c", "submodule.recurse=false",
	}
	// Inside a git hook, these point at the repository of the commit.
	environment := append(environmentWithout("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"),
		"GIT_ALLOW_PROTOCOL="+g.protocols(c.options.Offline), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	for _, step := range steps {
		if err := runGit(ctx, clone, environment, c.options.Timeout, slices.Concat(settings, step)); err != nil {
			return fmt.Errorf("git %s: %w", step[0], err)
		}
	}
	return nil
}
