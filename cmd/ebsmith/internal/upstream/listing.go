package upstream

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
)

// foldersTried bounds the search among versioned folders. The newest are often empty, or
// hold only pre-releases.
const foldersTried = 4

// list returns the last part of each address that a page links to, sorted.
func (c *Client) list(ctx context.Context, address string) ([]string, error) {
	page, err := c.get(ctx, address, nil)
	var names []string
	for _, link := range fetch.Links(page) {
		names = append(names, path.Base(link.Path))
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// latestListed finds the newest sibling of a source file. Where its folders are named after
// the version, as in 6.9/6.9.3/single/, it finds the newest of those first.
func (c *Client) latestListed(ctx context.Context, p Project) (string, error) {
	source, err := url.Parse(p.address)
	if err != nil {
		return "", err
	}
	parts := strings.Split(strings.TrimPrefix(source.Path, "/"), "/")
	source.Path, source.RawPath, source.RawQuery = "/", "", ""
	return c.descend(ctx, source, parts, p.Current)
}

func (c *Client) descend(ctx context.Context, folder *url.URL, parts []string, current string) (string, error) {
	isFile := len(parts) == 1
	series, versioned := folderPatternOf(parts[0], current)
	if !versioned && !isFile {
		return c.descend(ctx, folder.JoinPath(parts[0]+"/"), parts[1:], current)
	}
	names, err := c.list(ctx, folder.String())
	if err != nil {
		return "", err
	}
	versions := series.matches(names)
	if isFile && len(versions) > 0 {
		return versions[0], nil
	}
	err = fmt.Errorf("%w: %s lists nothing like %s", ErrNotFound, folder.Redacted(), parts[0])
	for _, found := range versions[:min(len(versions), foldersTried)] {
		name := names[slices.IndexFunc(names, func(name string) bool { v, ok := series.match(name); return ok && v == found })]
		var latest string
		latest, err = c.descend(ctx, folder.JoinPath(name+"/"), parts[1:], current)
		if !errors.Is(err, ErrNotFound) {
			return latest, err
		}
	}
	return "", err
}

// folderPatternOf is patternOf for a name that may hold only the start of the version, as "v5.0" does.
func folderPatternOf(name, current string) (pattern, bool) {
	if p, found := patternOf(name, current); found {
		return p, true
	}
	numbers := strings.Split(current, ".")
	for n := min(len(numbers)-1, 3); n > 0; n-- {
		p, found := patternOf(name, strings.Join(numbers[:n], "."))
		// One number is too easily a part of the project's name, as in hdf5.
		if found && (n > 1 || p.prefix == "" || p.prefix == "v" || strings.HasSuffix(p.prefix, "-")) {
			return p, true
		}
	}
	return pattern{}, false
}

// resolve returns the address that a link on a page leads to. Mirrors write relative ones.
func resolve(page, link string) string {
	if strings.Contains(link, "://") {
		return link
	}
	base, err := url.Parse(page)
	if err == nil {
		base, err = base.Parse(link)
	}
	if err != nil {
		return link
	}
	return base.String()
}
