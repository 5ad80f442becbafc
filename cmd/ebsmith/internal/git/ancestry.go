package git

import (
	"context"
	"strings"
)

// Shared returns the latest commits of HEAD's history that one of some others has too. After a merge there can be several.
func (r *Repo) Shared(ctx context.Context, others ...string) []string {
	commits, _ := r.output(ctx, append([]string{"merge-base", "--all", "HEAD"}, others...)...) // without any, git fails
	return strings.Fields(commits)
}

// Contains reports whether a commit is tip or lies in its history.
func (r *Repo) Contains(ctx context.Context, tip, commit string) bool {
	_, err := r.output(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// Tips returns the commits of the refs that have one of some full names, or lie below one.
func (r *Repo) Tips(ctx context.Context, names ...string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := r.output(ctx, append([]string{"for-each-ref", "--format=%(objectname)"}, names...)...)
	return strings.Fields(out), err
}

// Versions returns the contents that a file has had in a range of commits, the newest first.
func (r *Repo) Versions(ctx context.Context, commits, path string) ([]string, error) {
	listed, err := r.output(ctx, "rev-list", "--topo-order", commits, "--", path)
	var versions []string
	for commit := range strings.FieldsSeq(listed) {
		if content, err := r.output(ctx, "cat-file", "blob", commit+":"+path); err == nil { // else the commit deletes it
			versions = append(versions, content)
		}
	}
	return versions, err
}

// Mentioning returns the paths of the files in a commit that hold a text.
func (r *Repo) Mentioning(ctx context.Context, commit, text string) []string {
	paths, _ := r.records(ctx, "grep", "-z", "-l", "--no-color", "-F", "-e", text, commit) // without a match, git fails
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, commit+":")
	}
	return paths
}

// UsualBase returns the branch that work is most likely merged into, or "" if none has a usual name.
func (r *Repo) UsualBase(ctx context.Context) string {
	for _, name := range []string{"upstream/develop", "origin/develop", "develop", "origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if _, err := r.Commit(ctx, name); err == nil {
			return name
		}
	}
	return ""
}
