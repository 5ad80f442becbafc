package upstream

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// An Answer is what a service says about a project.
type Answer struct {
	Service Service
	Latest  string
	Newer   bool // than the current version
}

// Latest returns the newest final release that is not yanked and supports the project's
// Python or R. The projects are places to look for the same software, of which there must
// be one: the first answer counts, and of the errors, the first that is more than "not found".
func (c *Client) Latest(ctx context.Context, projects []Project) (Answer, error) {
	var first error
	for _, p := range projects {
		answer, err := c.latest(ctx, p)
		if err == nil {
			return answer, nil
		}
		if first == nil || errors.Is(first, ErrNotFound) && !errors.Is(err, ErrNotFound) {
			first = err
		}
		// An index that is merely out of reach is not replaced by a lesser source.
		if p.Service != Listing && !errors.Is(err, ErrNotFound) {
			break
		}
	}
	return Answer{}, first
}

func (c *Client) latest(ctx context.Context, p Project) (answer Answer, err error) {
	compare := compareLoosely
	answer.Service = p.Service
	switch p.Service {
	case PyPI:
		catalog := c.Python(p.Python)
		compare = catalog.Compare
		var release Release
		release, err = newestFit(ctx, catalog, p.Name, "")
		answer.Latest = release.Version
	case CRAN, Bioconductor:
		compare = compareR
		answer.Service, answer.Latest, err = c.latestForR(ctx, p)
	case CPAN:
		compare = comparePerl
		answer.Latest, err = c.latestPerl(ctx, p)
	case Crates:
		answer.Latest, err = c.latestCrate(ctx, p.Name)
	case GitHub:
		answer.Latest, err = c.latestOnGitHub(ctx, p)
	case GitLab:
		answer.Latest, err = c.latestOnGitLab(ctx, p)
	case Listing:
		answer.Latest, err = c.latestListed(ctx, p)
	}
	if err != nil {
		return Answer{}, err
	}
	if !requirement.IsSafeName(answer.Latest) {
		return Answer{}, fmt.Errorf("%s has no final release of %s that can be used", p.Service, p.Name)
	}
	order := compare(answer.Latest, p.Current)
	// A service that lacks the version in use may lack newer ones too.
	if order < 0 && (p.Guessed || p.tag != "" || p.Service == Listing) {
		return Answer{}, fmt.Errorf("version %s of %s: %w; the newest is %s", p.Current, p.Name, ErrNotFound, answer.Latest)
	}
	answer.Newer = order > 0
	return answer, nil
}

// compareLoosely is EasyBuild's order, in which 5.1 and 5.1.0 are the same release.
func compareLoosely(a, b string) int {
	if isRVersion(a) && isRVersion(b) {
		return compareR(a, b)
	}
	return version.Compare(a, b)
}

// latestForR searches the newest Bioconductor that suits the project's R. Where the index
// cannot say which that is, it searches the one that the sources name.
func (c *Client) latestForR(ctx context.Context, p Project) (Service, string, error) {
	if p.R.Bioconductor != "" && p.R.Version != "" {
		suited, err := c.BioconductorFor(ctx, p.R.Version)
		if err == nil && isRVersion(p.R.Bioconductor) {
			p.R.Bioconductor = slices.MaxFunc(append(suited, p.R.Bioconductor), compareR)
		}
	}
	catalog, service := c.newCRAN(p.R), Bioconductor
	if folder, _, _ := catalog.current(ctx, p.Name); folder == catalog.folders[len(catalog.folders)-1] {
		service = CRAN
	}
	release, err := newestFit(ctx, catalog, p.Name, p.Current)
	return service, release.Version, err
}
