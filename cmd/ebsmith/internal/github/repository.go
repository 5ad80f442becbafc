package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

// A Repository is the pull requests of one repository.
type Repository struct {
	client      *Client
	owner, repo string
}

// Repository returns the one named OWNER/NAME.
func (c *Client) Repository(name string) (*Repository, error) {
	if !regexp.MustCompile(`^[\w-][\w.-]*/[\w.-]+$`).MatchString(name) {
		return nil, fmt.Errorf("the repository must be given as OWNER/NAME, not %q", name)
	}
	owner, repo, _ := strings.Cut(name, "/")
	return &Repository{c, owner, repo}, nil
}

// A Pull is what a list says of a pull request.
type Pull struct {
	Number             int
	Title, URL, Author string
	Open               bool
	Base               string
	Head               Head
}

// A Head is the branch that a pull request proposes.
type Head struct{ Repository, Branch, Commit string }

// Owner returns the account that has the branch.
func (h Head) Owner() string {
	owner, _, _ := strings.Cut(h.Repository, "/")
	return owner
}

func pullOf(p *gh.PullRequest) Pull {
	return Pull{
		Number: p.GetNumber(), Title: p.GetTitle(), URL: p.GetHTMLURL(), Author: p.GetUser().GetLogin(), Open: p.GetState() == "open",
		Base: p.GetBase().GetRef(), Head: Head{p.GetHead().GetRepo().GetFullName(), p.GetHead().GetRef(), p.GetHead().GetSHA()},
	}
}

// Pull returns the one with a number.
func (r *Repository) Pull(ctx context.Context, number int) (Pull, error) {
	p, _, err := r.client.api.PullRequests.Get(ctx, r.owner, r.repo, number)
	return pullOf(p), r.client.explain("reading "+r.Conversation(number).String(), err)
}

// OpenPulls lists those from a branch, given as OWNER:BRANCH, or all for "". Unlike GitHub's search, the list does not lag.
func (r *Repository) OpenPulls(ctx context.Context, head string) ([]Pull, error) {
	listed, err := allPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return r.client.api.PullRequests.List(ctx, r.owner, r.repo, &gh.PullRequestListOptions{State: "open", Head: head, ListOptions: page})
	})
	var pulls []Pull
	for _, p := range listed {
		pulls = append(pulls, pullOf(p))
	}
	return pulls, r.client.explain("listing the pull requests of "+r.owner+"/"+r.repo, err)
}

// PullAt returns the open pull request whose branch is at a commit. There is none once the branch has moved on.
func (r *Repository) PullAt(ctx context.Context, head Head) (pull Pull, found bool, err error) {
	if head.Repository == "" { // the fork is gone
		return pull, false, nil
	}
	pulls, err := r.OpenPulls(ctx, head.Owner()+":"+head.Branch)
	for _, p := range pulls {
		if p.Head == head {
			return p, true, nil
		}
	}
	return pull, false, err
}

// AddedFiles returns the paths that a pull request adds, among the 3,000 that GitHub lists.
func (r *Repository) AddedFiles(ctx context.Context, number int) ([]string, error) {
	files, err := allPages(func(page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
		return r.client.api.PullRequests.ListFiles(ctx, r.owner, r.repo, number, &page)
	})
	var added []string
	for _, file := range files {
		if slices.Contains([]string{"added", "renamed", "copied"}, file.GetStatus()) {
			added = append(added, file.GetFilename())
		}
	}
	return added, r.client.explain("listing the files of "+r.Conversation(number).String(), err)
}

// NewPull is a pull request to open. Its Head is OWNER:BRANCH.
type NewPull struct{ Title, Body, Head, Base string }

// Open opens a pull request. If a reply is lost, it looks before it asks again.
func (r *Repository) Open(ctx context.Context, asked NewPull) (Pull, error) {
	title, body := r.client.Redact(asked.Title), r.client.Redact(asked.Body)
	var pull Pull
	err := r.client.post(ctx, func() error {
		made, _, err := r.client.api.PullRequests.Create(ctx, r.owner, r.repo, &gh.NewPullRequest{Title: &title, Body: &body, Head: &asked.Head, Base: &asked.Base})
		pull = pullOf(made)
		return r.client.explain("opening the pull request", err)
	}, func() (bool, error) {
		pulls, err := r.OpenPulls(ctx, asked.Head)
		if len(pulls) == 0 {
			return false, err
		}
		pull = pulls[0]
		return true, nil
	})
	return pull, err
}

// IsOwn reports whether the token's user has opened a pull request. A token that is no person's may act on any.
func (r *Repository) IsOwn(ctx context.Context, pull Pull) (bool, error) {
	login, err := r.client.login(ctx)
	return login == workflowBot || strings.EqualFold(login, pull.Author), err
}
