// Package git asks the git program what changed in a checkout, and reads files
// as a commit holds them. It never changes a branch, the index or the working tree.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A Repo is a git checkout.
type Repo struct {
	// Root is the absolute path of its top folder, with symbolic links resolved.
	Root string
}

// Open returns the checkout that holds the folder dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	root, err := (&Repo{Root: dir}).output(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as a git checkout: %w", dir, err)
	}
	return &Repo{Root: strings.TrimSuffix(root, "\n")}, nil
}

// Commit returns the hash of the commit named by ref. If there is none, it
// tries the branch of that name on origin, which is all that a CI job has.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	for _, name := range spellings(ref) {
		hash, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
		if err == nil {
			return strings.TrimSpace(hash), nil
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return "", fmt.Errorf("%s has no branch or commit %q; check the name, or fetch it first", r.Root, ref)
}

// Branch returns the name that the branch ref has on the server, or "" if ref is no branch.
func (r *Repo) Branch(ctx context.Context, ref string) string {
	for _, name := range spellings(ref) {
		full, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name)
		full = strings.TrimSpace(full)
		if err != nil {
			continue
		}
		if branch, local := strings.CutPrefix(full, "refs/heads/"); local {
			return branch
		}
		if remote, tracked := strings.CutPrefix(full, "refs/remotes/"); tracked {
			_, branch, _ := strings.Cut(remote, "/")
			return branch
		}
	}
	return ""
}

func spellings(ref string) []string { return []string{ref, "refs/remotes/origin/" + ref} }

// Shallow reports whether the checkout lacks part of its history.
func (r *Repo) Shallow(ctx context.Context) bool {
	answer, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	return err == nil && answer == "true\n"
}

// mergeBase returns the commit at which head left base, and that of head.
func (r *Repo) mergeBase(ctx context.Context, base, head string) (fork, tip string, err error) {
	onto, err := r.Commit(ctx, base)
	if err != nil {
		return "", "", err
	}
	if tip, err = r.Commit(ctx, head); err != nil {
		return "", "", err
	}
	fork, err = r.output(ctx, "merge-base", onto, tip)
	switch {
	case err == nil:
		return strings.TrimSpace(fork), tip, nil
	case r.Shallow(ctx):
		return "", "", fmt.Errorf(
			"this checkout is too shallow to show where %s left %s; run `git fetch --unshallow`", head, base)
	}
	return "", "", fmt.Errorf("%s and %s have no commit in common: %w", base, head, err)
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "--no-optional-locks"}, args...)...)
	cmd.Dir = r.Root
	// A hook inherits GIT_DIR, with which git takes any folder for the top one.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GITHUB_TOKEN"
	})
	return cmd
}

func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	return outputOf(r.command(ctx, args...), args[0])
}

func outputOf(cmd *exec.Cmd, verb string) (string, error) {
	out, err := cmd.Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", verb, reasonIn(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", verb, err)
	}
	return string(out), nil
}

// reasonIn picks the line that says why git failed.
func reasonIn(said string) string {
	lines := strings.Split(strings.TrimSpace(said), "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "fatal: ") || strings.HasPrefix(line, "error: ") || strings.HasPrefix(line, " ! ")
	})
	return strings.TrimSpace(strings.TrimPrefix(lines[max(at, 0)], "fatal: "))
}

// records runs a command that was given -z, and splits its output.
func (r *Repo) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
