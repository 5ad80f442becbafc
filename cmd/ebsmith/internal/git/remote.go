package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A Remote is another repository that a checkout knows by name.
type Remote struct {
	Name        string
	Fetch, Push Address
}

// An Address is given as the settings have it, and as git uses it after their insteadOf and pushInsteadOf.
type Address struct{ Written, Used string }

// Remotes returns those of the checkout, sorted by name.
func (r *Repo) Remotes(ctx context.Context) []Remote {
	firstLine := func(args ...string) string {
		out, _ := r.output(ctx, args...) // git fails for a setting that is absent
		line, _, _ := strings.Cut(out, "\n")
		return line
	}
	var remotes []Remote
	names, _ := r.output(ctx, "remote")
	for _, name := range slices.Sorted(strings.FieldsSeq(names)) {
		written := firstLine("config", "--get-all", "remote."+name+".url")
		remotes = append(remotes, Remote{
			Name:  name,
			Fetch: Address{written, firstLine("remote", "get-url", "--", name)},
			Push: Address{
				cmp.Or(firstLine("config", "--get-all", "remote."+name+".pushurl"), written),
				firstLine("remote", "get-url", "--push", "--", name),
			},
		})
	}
	return remotes
}

// CurrentBranch returns the branch that is checked out, or "".
func (r *Repo) CurrentBranch(ctx context.Context) string {
	ref, _ := r.output(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(strings.TrimSpace(ref), "refs/heads/")
}

// PushRemote returns the remote that the settings choose for a push from the current branch, or "".
func (r *Repo) PushRemote(ctx context.Context) string {
	return cmp.Or(r.setting(ctx, "branch."+r.CurrentBranch(ctx)+".pushRemote"), r.setting(ctx, "remote.pushDefault"))
}

func (r *Repo) setting(ctx context.Context, args ...string) string {
	value, _ := r.output(ctx, append([]string{"config", "--get"}, args...)...) // git fails for one that is absent
	return strings.TrimSpace(value)
}

// Fetch points a ref to the branch of a remote or an address, and returns its commit.
func (r *Repo) Fetch(ctx context.Context, from, branch, ref string) (commit string, err error) {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if r.Require(ctx, 2, 29) == nil {
		args = append(args, "--no-write-fetch-head")
	}
	if err := r.exchange(ctx, append(args, "--", from, "+refs/heads/"+branch+":"+ref)...); err != nil {
		return "", err
	}
	return r.Commit(ctx, ref)
}

// Push makes a remote's branch, or moves it forward to a commit. It never forces.
func (r *Repo) Push(ctx context.Context, remote, commit, branch string) error {
	return r.exchange(ctx, "push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", remote, commit+":refs/heads/"+branch)
}

// exchange keeps the token in the environment, where a helper for credentials may look for it. Its error has all that
// was said: the reason comes from a hook, a server or ssh, and git's own line only tells that it failed.
func (r *Repo) exchange(ctx context.Context, args ...string) error {
	cmd := r.command(ctx, args...)
	if token, isSet := os.LookupEnv("GITHUB_TOKEN"); isSet {
		cmd.Env = append(cmd.Env, "GITHUB_TOKEN="+token)
	}
	said, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	var lines []string
	for line := range strings.Lines(string(said)) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && line != "remote:" && !strings.HasPrefix(line, "hint:") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	const most = 40
	if len(lines) > most {
		lines = slices.Replace(lines, most/2, len(lines)-most/2, "…")
	}
	return fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.Join(lines, "; "), err.Error()))
}

// Require fails, naming both versions, if the git program is older than the one given.
func (r *Repo) Require(ctx context.Context, major, minor int) error {
	said, err := r.output(ctx, "version")
	if err != nil {
		return err
	}
	has := make([]int, 2)
	if _, err := fmt.Sscanf(said, "git version %d.%d", &has[0], &has[1]); err == nil && slices.Compare(has, []int{major, minor}) < 0 {
		return fmt.Errorf("this needs git %d.%d or later, and the one on PATH is %d.%d", major, minor, has[0], has[1])
	}
	return nil
}
