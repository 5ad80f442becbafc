package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
)

// maxGitLabPages bounds the search for the tag in use. The newest tags come first.
const maxGitLabPages = 10

// latestOnGitHub trusts releases to say what is a pre-release, and also reads the tags
// where any tag has a source archive, since many projects announce only some releases.
func (c *Client) latestOnGitHub(ctx context.Context, p Project) (string, error) {
	forge, err := github.NewReader(c.indexes.GitHub, c.options.GitHubToken, transport{c})
	if err != nil {
		return "", err
	}
	final, err := forge.Releases(ctx, p.Name, p.tag)
	if err != nil {
		return "", err
	}
	var tags []string
	if !p.attached {
		tags, err = forge.Tags(ctx, p.Name, p.tag)
		if err != nil && (len(final) == 0 || !errors.Is(err, ErrNotFound)) {
			return "", err
		}
	}
	for _, tag := range tags {
		if _, announced := final[tag]; !announced {
			final[tag] = true
		}
	}
	tags = tags[:0]
	for tag, isFinal := range final {
		if isFinal || tag == p.tag {
			tags = append(tags, tag)
		}
	}
	return p.newestTag(tags)
}

func (c *Client) latestOnGitLab(ctx context.Context, p Project) (string, error) {
	instance, header := cmp.Or(p.address, c.indexes.GitLab), http.Header{}
	if instance == c.indexes.GitLab && c.options.GitLabToken != "" {
		header.Set("Authorization", "Bearer "+c.options.GitLabToken)
	}
	var tags []string
	for n, page := 0, "1"; page != "" && n < maxGitLabPages; n++ {
		address := instance + "/api/v4/projects/" + url.PathEscape(p.Name) + "/repository/tags?per_page=100&page=" + url.QueryEscape(page)
		body, replied, err := c.getWithHeader(ctx, address, header)
		var entries []struct {
			Name string `json:"name"`
		}
		if err == nil {
			err = decodeJSON(address, body, &entries)
		}
		if err != nil {
			return "", err
		}
		// GitLab may name a next page after the last one.
		page = replied.Get("X-Next-Page")
		if len(entries) == 0 {
			break
		}
		for _, entry := range entries {
			tags = append(tags, entry.Name)
			if entry.Name == p.tag {
				page = ""
			}
		}
	}
	return p.newestTag(tags)
}

func (p Project) newestTag(tags []string) (string, error) {
	series, _ := patternOf(p.tag, p.Current) // Locate has checked that there is one
	if versions := series.matches(tags); len(versions) > 0 {
		return versions[0], nil
	}
	return "", fmt.Errorf("%s has no tag like %s", strings.TrimPrefix(p.address+"/"+p.Name, "/"), p.tag)
}
