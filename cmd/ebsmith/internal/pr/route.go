package pr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
)

// A Route is the way from a checkout to a pull request.
type Route struct {
	// Repository, as OWNER/NAME, gets the pull request for its branch Base.
	Repository, Base string
	// Remote gets the push, and belongs to the account Fork.
	Remote, Fork string
}

// Complete fills in, from the addresses of a checkout's remotes, what the caller has left out. It leaves Base alone.
func (r *Route) Complete(remotes map[string]string) error {
	at := func(remote string) string { return github.RepositoryAt(remotes[remote]) }
	if r.Repository = cmp.Or(r.Repository, at("upstream"), at("origin")); r.Repository == "" {
		return errors.New("name the repository with --repo OWNER/NAME")
	}
	ownerOf := func(remote string) string { return github.Head{Repository: at(remote)}.Owner() }
	// A fork comes before the repository itself, to which few may push.
	for _, isFit := range []func(string) bool{
		func(remote string) bool { return r.Fork != "" && strings.EqualFold(ownerOf(remote), r.Fork) },
		func(remote string) bool {
			return (remote == "fork" || remote == "origin") && !strings.EqualFold(at(remote), r.Repository)
		},
		func(remote string) bool { return remote == "origin" },
	} {
		for _, remote := range slices.Sorted(maps.Keys(remotes)) {
			if r.Remote == "" && isFit(remote) {
				r.Remote = remote
			}
		}
	}
	if remotes[r.Remote] == "" {
		return fmt.Errorf("name the remote to push to with --remote; the checkout has %s", cmp.Or(strings.Join(slices.Sorted(maps.Keys(remotes)), ", "), "none"))
	}
	if r.Fork = cmp.Or(r.Fork, ownerOf(r.Remote)); r.Fork == "" {
		return fmt.Errorf("the address of the remote %s names no owner; give it with --fork", r.Remote)
	}
	return nil
}

// BaseRef returns the freshest form of the base. A local branch comes last, as it may have commits that nobody else has seen.
// If a remote of the repository cannot be asked, stale tells why.
func (r *Route) BaseRef(ctx context.Context, repo *git.Repo, offline bool) (ref string, stale error) {
	remotes, names := repo.Remotes(ctx), []string{"upstream", "origin"}
	for _, remote := range slices.Sorted(maps.Keys(remotes)) {
		if strings.EqualFold(github.RepositoryAt(remotes[remote]), r.Repository) {
			if !offline {
				_, stale = repo.Fetch(ctx, remote, r.Base)
			}
			names = slices.Insert(names, 0, remote)
			break
		}
	}
	for _, remote := range names {
		if _, err := repo.Commit(ctx, "refs/remotes/"+remote+"/"+r.Base); err == nil {
			return remote + "/" + r.Base, stale
		}
	}
	return r.Base, stale
}
