package upstream

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// latestPerl asks MetaCPAN for the latest release of a distribution.
func (c *Client) latestPerl(ctx context.Context, p Project) (string, error) {
	var release struct {
		Archive  string `json:"archive"`
		Maturity string `json:"maturity"`
	}
	if err := c.getJSON(ctx, c.indexes.CPAN+"/v1/release/"+p.Name, &release); err != nil || release.Maturity == "developer" {
		return "", err
	}
	// The archive's name has the version as easyconfigs write it; the API's field may be a number.
	_, latest, _ := splitDistribution(release.Archive)
	if !strings.HasPrefix(p.Current, "v") {
		latest = strings.TrimPrefix(latest, "v")
	}
	return latest, nil
}

// splitDistribution splits a name such as XML-Parser-2.47.tar.gz.
func splitDistribution(file string) (name, version string, ok bool) {
	stem := trimArchiveSuffix(file)
	at := strings.LastIndexByte(stem, '-')
	if at <= 0 {
		return "", "", false
	}
	return stem[:at], stem[at+1:], true
}

// comparePerl orders Perl's versions, in which 1.10 is a decimal and so older than 1.9.
func comparePerl(a, b string) int { return version.Compare(dottedPerl(a), dottedPerl(b)) }

func dottedPerl(v string) string {
	v = strings.ReplaceAll(v, "_", "")
	whole, fraction, _ := strings.Cut(v, ".")
	if strings.HasPrefix(v, "v") || strings.Contains(fraction, ".") {
		return strings.TrimPrefix(v, "v")
	}
	dotted := cmp.Or(whole, "0")
	for fraction += "00"; len(fraction) >= 3; fraction = fraction[3:] {
		dotted += "." + fraction[:3]
	}
	return dotted
}

// PerlFile returns the archive of a release. Its address holds the folder of whoever uploaded it, which changes with the maintainer.
func (c *Client) PerlFile(ctx context.Context, distribution, version string) (File, error) {
	type release struct {
		URL    string `json:"download_url"`
		SHA256 string `json:"checksum_sha256"`
	}
	isWanted := func(r release) bool {
		_, spelt, _ := splitDistribution(path.Base(r.URL))
		return strings.TrimPrefix(spelt, "v") == strings.TrimPrefix(version, "v") && requirement.IsSafeName(path.Base(r.URL))
	}
	var latest release
	var all struct {
		Releases []release `json:"releases"`
	}
	err := c.getJSON(ctx, c.indexes.CPAN+"/v1/release/"+distribution, &latest)
	if err == nil && !isWanted(latest) {
		err = c.getJSON(ctx, c.indexes.CPAN+"/v1/release/versions/"+distribution, &all)
	}
	for _, r := range append(all.Releases, latest) {
		if isWanted(r) {
			return File{Name: path.Base(r.URL), URL: r.URL, SHA256: asSHA256(r.SHA256)}, nil
		}
	}
	return File{}, cmp.Or(err, fmt.Errorf("release %s of %s: %w", version, distribution, ErrNotFound))
}
