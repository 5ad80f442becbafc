package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A File is a content, as git stores it, at a path from the top of the checkout.
type File struct {
	Path, Content string
	Executable    bool
}

// A NewCommit is a commit to make.
type NewCommit struct {
	Parent, Message string
	// Files are laid over those of the commit Over, or stand alone if that is "".
	Over  string
	Files []File
	// Private keeps it from being signed, which may ask for a passphrase.
	Private bool
}

// MakeCommit works through an index of its own. No branch points to the result.
func (r *Repo) MakeCommit(ctx context.Context, c NewCommit) (commit string, err error) {
	scratch, err := os.MkdirTemp("", "ebsmith-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// After a failure, the later commands are skipped.
	run := func(input string, args ...string) (out string) {
		if err == nil {
			cmd := r.command(ctx, args...)
			cmd.Env, cmd.Stdin = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(scratch, "index")), strings.NewReader(input)
			out, err = outputOf(cmd, args[0])
		}
		return strings.TrimSpace(out)
	}
	if c.Over != "" {
		run("", "read-tree", c.Over)
	}
	var entries strings.Builder
	for _, file := range c.Files {
		mode := "100644"
		if file.Executable {
			mode = "100755"
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", mode, run(file.Content, "hash-object", "-w", "--stdin", "--no-filters"), file.Path)
	}
	run(entries.String(), "update-index", "-z", "--index-info")
	args := []string{"commit-tree", "-p", c.Parent, run("", "write-tree")}
	if !c.Private && r.setting(ctx, "--bool", "commit.gpgSign") == "true" { // commit-tree does not look itself
		args = append(args, "-S")
	}
	commit = run(c.Message+"\n", args...)
	return commit, err
}

// SetRef points a ref to a commit.
func (r *Repo) SetRef(ctx context.Context, ref, commit string) error {
	_, err := r.output(ctx, "update-ref", ref, commit)
	return err
}

// Stored returns a working file's content as git would store it at a path: with the line ends that core.autocrlf
// and the attributes ask for.
func (r *Repo) Stored(ctx context.Context, path, content string) (string, error) {
	cmd := r.command(ctx, "-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", "--path="+path)
	cmd.Stdin = strings.NewReader(content)
	object, err := outputOf(cmd, "hash-object")
	if err != nil {
		return "", err
	}
	return r.output(ctx, "cat-file", "blob", strings.TrimSpace(object))
}

// Merge joins two texts that were made from one. It is not clean if they change the same lines in different ways.
func (r *Repo) Merge(ctx context.Context, ancestor, ours, theirs string) (merged string, clean bool, err error) {
	scratch, err := os.MkdirTemp("", "ebsmith-")
	if err != nil {
		return "", false, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	args := []string{"merge-file", "--stdout", "--quiet"}
	for i, text := range []string{ours, ancestor, theirs} {
		name := filepath.Join(scratch, fmt.Sprint(i))
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			return "", false, err
		}
		args = append(args, name)
	}
	merged, err = r.output(ctx, args...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.Exited() { // the status counts the conflicts
		return "", false, nil
	}
	return merged, err == nil, err
}
