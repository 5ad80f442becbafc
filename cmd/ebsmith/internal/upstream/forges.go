package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// maxGitLabPages bounds the search for the tag in use. The newest tags come first.
const maxGitLabPages = 10

// A tag has no date if the service gives none.
type tag struct {
	name string
	date time.Time
}

// latestOnGitHub trusts releases to say what is a pre-release, and also reads the tags
// where any tag has a source archive, since many projects announce only some releases.
func (c *Client) latestOnGitHub(ctx context.Context, p Project) (string, error) {
	forge, err := github.NewReader(c.indexes.GitHub, c.options.GitHubToken, transport{c})
	if err != nil {
		return "", err
	}
	releases, err := forge.Releases(ctx, p.Name, p.tag)
	if err != nil {
		return "", err
	}
	var tags []tag
	announced := map[string]bool{}
	for _, release := range releases {
		announced[release.Tag] = true
		if release.Final || release.Tag == p.tag {
			tags = append(tags, tag{release.Tag, release.Published})
		}
	}
	latest := p.firstOfSeries(tags)
	if !p.attached {
		names, err := forge.Tags(ctx, p.Name, p.tag)
		if err != nil && (len(releases) == 0 || !errors.Is(err, ErrNotFound)) {
			return "", err
		}
		for _, name := range names {
			if !announced[name] {
				tags = append(tags, tag{name: name})
			}
		}
	}
	// The project's own mark costs a request, so it is asked for only where numbers and time disagree.
	if slices.ContainsFunc(tags, func(t tag) bool { return p.isOfOlderScheme(t, latest) }) {
		if marked, err := forge.Latest(ctx, p.Name); err == nil {
			latest = cmp.Or(p.firstOfSeries([]tag{{marked.Tag, marked.Published}}), latest)
		} else if !errors.Is(err, ErrNotFound) {
			return "", err
		}
	}
	return p.newestTag(tags, latest)
}

func (c *Client) latestOnGitLab(ctx context.Context, p Project) (string, error) {
	instance, header := cmp.Or(p.address, c.indexes.GitLab), http.Header{}
	if instance == c.indexes.GitLab && c.options.GitLabToken != "" {
		header.Set("Authorization", "Bearer "+c.options.GitLabToken)
	}
	var tags []tag
	for n, page := 0, "1"; page != "" && n < maxGitLabPages; n++ {
		address := instance + "/api/v4/projects/" + url.PathEscape(p.Name) + "/repository/tags?per_page=100&page=" + url.QueryEscape(page)
		body, replied, err := c.getWithHeader(ctx, address, header)
		var entries []struct {
			Name   string `json:"name"`
			Commit struct {
				Date time.Time `json:"committed_date"`
			} `json:"commit"`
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
			tags = append(tags, tag{entry.Name, entry.Commit.Date})
			if entry.Name == p.tag {
				page = ""
			}
		}
	}
	latest := p.firstOfSeries(tags)
	if latest.date.IsZero() {
		latest = tag{} // the order of the list is no mark of the project's
	}
	return p.newestTag(tags, latest)
}

func (p Project) versionIn(t tag) (string, bool) {
	series, _ := patternOf(p.tag, p.Current) // Locate has checked that there is one
	return series.match(t.name)
}

func (p Project) firstOfSeries(tags []tag) tag {
	for _, t := range tags {
		if _, ok := p.versionIn(t); ok {
			return t
		}
	}
	return tag{}
}

// isOfOlderScheme tells a higher number from before the project began to count anew. The latest release may also be
// a fix for an old series, so it takes years between the two or, without a date, a leap in the first number.
func (p Project) isOfOlderScheme(t, latest tag) bool {
	const years = 2
	own, isVersion := p.versionIn(t)
	theirs, hasLatest := p.versionIn(latest)
	if !isVersion || !hasLatest || version.Compare(own, theirs) <= 0 {
		return false
	}
	if !t.date.IsZero() {
		return t.date.AddDate(years, 0, 0).Before(latest.date)
	}
	first := func(v string) int {
		number, _ := strconv.Atoi(strings.Split(v, ".")[0])
		return number
	}
	// Dates and serial numbers leap all the time.
	return first(own) > first(theirs)+1 && first(theirs) < 100 && strings.Contains(theirs, ".")
}

func (p Project) newestTag(tags []tag, latest tag) (string, error) {
	var versions []string
	for _, t := range tags {
		if found, ok := p.versionIn(t); ok && !p.isOfOlderScheme(t, latest) {
			versions = append(versions, found)
		}
	}
	if versions == nil {
		return "", fmt.Errorf("%s has no tag like %s", strings.TrimPrefix(p.address+"/"+p.Name, "/"), p.tag)
	}
	newest := slices.MaxFunc(versions, version.Compare)
	if later, found := p.laterInOtherSpelling(tags); found && newest == p.Current {
		return "", fmt.Errorf("%s has the later tag %s, which is not spelt like %s", strings.TrimPrefix(p.address+"/"+p.Name, "/"), later.name, p.tag)
	}
	return newest, nil
}

// laterInOtherSpelling finds a release that time and number both put after the one in use, but that is not taken for a
// version, as with a code name in it. The software cannot be called current then.
func (p Project) laterInOtherSpelling(tags []tag) (tag, bool) {
	own := slices.IndexFunc(tags, func(t tag) bool { return t.name == p.tag && !t.date.IsZero() })
	if own < 0 {
		return tag{}, false
	}
	series, _ := patternOf(p.tag, p.Current)
	for _, t := range tags {
		spelt, fits := between(t.name, series.prefix, series.suffix)
		spelt = strings.ReplaceAll(spelt, series.dot, ".")
		if _, isVersion := series.match(t.name); fits && !isVersion && t.date.After(tags[own].date) && text.IsDigit(spelt[0]) &&
			!strings.HasPrefix(spelt, p.Current) && !version.IsPrerelease(spelt) && version.Compare(spelt, p.Current) > 0 {
			return t, true
		}
	}
	return tag{}, false
}
