package propose

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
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

	remotes []git.Remote
}

// source is where a remote is fetched from. What the user wrote comes first, as git may be sent to a mirror.
func source(remote git.Remote) github.Address {
	return cmp.Or(github.ParseAddress(remote.Fetch.Written), github.ParseAddress(remote.Fetch.Used))
}

// target is where a push to a remote ends up.
func target(remote git.Remote) github.Address {
	return cmp.Or(github.ParseAddress(remote.Push.Used), github.ParseAddress(remote.Push.Written))
}

func (r *Route) named(name string) git.Remote {
	return r.first(func(remote git.Remote) bool { return remote.Name == name })
}

func (r *Route) first(fits func(git.Remote) bool) git.Remote {
	if at := slices.IndexFunc(r.remotes, fits); at >= 0 {
		return r.remotes[at]
	}
	return git.Remote{}
}

// complete fills in what the caller has left out, except for Base. git's settings have chosen the remote preferred, if any.
func (r *Route) complete(remotes []git.Remote, preferred string) error {
	r.remotes = remotes
	r.Repository = cmp.Or(r.Repository, source(r.named("upstream")).Repository, source(r.named("origin")).Repository)
	if r.Repository == "" {
		return errors.New("name the repository with --repo OWNER/NAME")
	}
	isForks := func(remote git.Remote) bool { return r.Fork != "" && strings.EqualFold(target(remote).Owner(), r.Fork) }
	// A fork comes before the repository itself, to which few may push.
	isUsual := func(remote git.Remote) bool {
		return (remote.Name == "fork" || remote.Name == "origin") && !strings.EqualFold(target(remote).Repository, r.Repository)
	}
	if !isForks(r.named(preferred)) {
		preferred = cmp.Or(r.first(isForks).Name, preferred)
	}
	if r.Remote = cmp.Or(r.Remote, preferred, r.first(isUsual).Name, "origin"); r.named(r.Remote).Name == "" {
		var names []string
		for _, remote := range remotes {
			names = append(names, remote.Name)
		}
		return fmt.Errorf("name the remote to push to with --remote; the checkout has %s", cmp.Or(strings.Join(names, ", "), "none"))
	}
	if r.Fork = cmp.Or(r.Fork, target(r.named(r.Remote)).Owner()); r.Fork == "" {
		return fmt.Errorf("the address of the remote %s names no owner; give it with --fork", r.Remote)
	}
	return nil
}

// isRepository tells a remote of the repository from a site's copy that has the same name on another server.
func (r *Route) isRepository(remote git.Remote, server string) bool {
	at, fork := source(remote), target(r.named(r.Remote))
	return strings.EqualFold(at.Repository, r.Repository) && (fork.Host == "" || at.Host == fork.Host || at.Host == server)
}

// baseSource returns the remote of the repository, or else its address, which is beside that of the fork. It may be "".
func (r *Route) baseSource(server string) string {
	remote := r.first(func(remote git.Remote) bool { return r.isRepository(remote, server) })
	if fork := target(r.named(r.Remote)); remote.Name == "" && fork.Host != "" {
		return fork.Sibling(r.Repository)
	}
	return remote.Name
}

// forkSource returns what to fetch from to see what was pushed.
func (r *Route) forkSource() string {
	if remote := r.named(r.Remote); remote.Push.Used != remote.Fetch.Used {
		return remote.Push.Used
	}
	return r.Remote
}

// foreignRefs names the branches of the remotes other than the fork, such as a site's own.
func (r *Route) foreignRefs(server string) (refs []string) {
	for _, remote := range r.remotes {
		if remote.Name != r.Remote || remote.Push.Used != remote.Fetch.Used && !r.isRepository(remote, server) {
			refs = append(refs, "refs/remotes/"+remote.Name)
		}
	}
	return refs
}

const ownRefs = "refs/ebsmith/"

// ownRef names a ref in which ebsmith keeps something about a branch on GitHub.
func ownRef(kind, owner, branch string) string {
	return ownRefs + kind + "/" + url.QueryEscape(strings.ToLower(owner)+":"+branch)
}
