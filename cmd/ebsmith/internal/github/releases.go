package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

// Releases come newest first, but GitHub promises no order of tags. So the first pages of
// tags are always read, and further ones while the tag in use has not turned up.
const (
	tagPagesAlways  = 5
	maxTagPages     = 30
	maxReleasePages = 10 // GitHub lists only the first 1,000
)

// A Reader lists releases and tags. Unlike a [Client] it leaves retries and rate limits to
// its transport, which can then answer from a cache.
type Reader struct{ api *gh.Client }

// NewReader returns a reader for the API at an address. An empty token is anonymous.
func NewReader(address, token string, transport http.RoundTripper) (*Reader, error) {
	base, err := url.Parse(address + "/")
	if err != nil {
		return nil, errors.New("the address of GitHub's API is not a valid URL")
	}
	api := gh.NewClient(&http.Client{Transport: transport})
	if token = strings.TrimSpace(token); token != "" {
		api = api.WithAuthToken(token)
	}
	api.BaseURL = base
	return &Reader{api}, nil
}

// A Release is a tag that the project has announced.
type Release struct {
	Tag       string
	Final     bool
	Published time.Time
}

func releaseOf(r *gh.RepositoryRelease) Release {
	return Release{r.GetTagName(), !r.GetDraft() && !r.GetPrerelease(), r.GetPublishedAt().Time}
}

// Releases returns the newest first, going back as far as the given tag. The repository is written OWNER/NAME.
func (r *Reader) Releases(ctx context.Context, repository, until string) ([]Release, error) {
	owner, name := splitRepository(repository)
	var all []Release
	found := false
	_, err := allPages(func(page gh.ListOptions) ([]*gh.RepositoryRelease, *gh.Response, error) {
		releases, response, err := r.api.Repositories.ListReleases(ctx, owner, name, &page)
		for _, release := range releases {
			all, found = append(all, releaseOf(release)), found || release.GetTagName() == until
		}
		if err == nil && (found || page.Page == maxReleasePages) {
			response.NextPage = 0
		}
		return releases, response, err
	})
	return all, fetch.WithoutURL(err)
}

// Latest returns the release that the project marks so.
func (r *Reader) Latest(ctx context.Context, repository string) (Release, error) {
	owner, name := splitRepository(repository)
	release, _, err := r.api.Repositories.GetLatestRelease(ctx, owner, name)
	return releaseOf(release), fetch.WithoutURL(err)
}

// Tags returns the names of a repository's tags, going back at least as far as the given one.
func (r *Reader) Tags(ctx context.Context, repository, until string) ([]string, error) {
	owner, name := splitRepository(repository)
	var names []string
	found := false
	_, err := allPages(func(page gh.ListOptions) ([]*gh.RepositoryTag, *gh.Response, error) {
		tags, response, err := r.api.Repositories.ListTags(ctx, owner, name, &page)
		for _, tag := range tags {
			names, found = append(names, tag.GetName()), found || tag.GetName() == until
		}
		if err == nil && (found && page.Page >= tagPagesAlways || page.Page == maxTagPages) {
			response.NextPage = 0
		}
		return tags, response, err
	})
	return names, fetch.WithoutURL(err)
}

// splitRepository escapes both parts, which come from an easyconfig and go into a path.
func splitRepository(repository string) (owner, name string) {
	owner, name, _ = strings.Cut(repository, "/")
	return url.PathEscape(owner), url.PathEscape(name)
}
