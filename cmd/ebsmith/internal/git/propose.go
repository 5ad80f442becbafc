package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A File is a content at a path from the top of the checkout.
type File struct{ Path, Content string }

// CommitOnto makes a commit of some files on top of another, through an index of its own. No branch points to it.
func (r *Repo) CommitOnto(ctx context.Context, parent, message string, files []File) (commit string, err error) {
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
	run("", "read-tree", parent)
	var entries strings.Builder
	for _, file := range files {
		fmt.Fprintf(&entries, "100644 %s\t%s\x00", run(file.Content, "hash-object", "-w", "--stdin", "--path="+file.Path), file.Path)
	}
	run(entries.String(), "update-index", "-z", "--index-info")
	args := []string{"commit-tree", "-p", parent, run("", "write-tree")}
	if signs, _ := r.output(ctx, "config", "--bool", "commit.gpgSign"); signs == "true\n" { // commit-tree does not look itself
		args = append(args, "-S")
	}
	commit = run(message+"\n", args...)
	return commit, err
}

// Remotes returns the address of each remote by its name.
func (r *Repo) Remotes(ctx context.Context) map[string]string {
	remotes := map[string]string{}
	records, _ := r.records(ctx, "config", "-z", "--get-regexp", `^remote\..*\.url$`) // without any, git fails
	for _, record := range records {
		key, address, _ := strings.Cut(record, "\n")
		remotes[strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")] = address
	}
	return remotes
}

// Fetch brings a remote's branch up to date under refs/remotes, and returns that ref.
func (r *Repo) Fetch(ctx context.Context, remote, branch string) (ref string, err error) {
	ref = "refs/remotes/" + remote + "/" + branch
	return ref, r.exchange(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", remote, "+refs/heads/"+branch+":"+ref)
}

// Push makes a remote's branch, or moves it forward to a commit. It never forces.
func (r *Repo) Push(ctx context.Context, remote, commit, branch string) error {
	return r.exchange(ctx, "push", "--quiet", "--no-follow-tags", "--", remote, commit+":refs/heads/"+branch)
}

// exchange keeps the token in the environment, where a helper for credentials may look for it.
func (r *Repo) exchange(ctx context.Context, args ...string) error {
	cmd := r.command(ctx, args...)
	if token, isSet := os.LookupEnv("GITHUB_TOKEN"); isSet {
		cmd.Env = append(cmd.Env, "GITHUB_TOKEN="+token)
	}
	_, err := outputOf(cmd, args[0])
	return err
}
