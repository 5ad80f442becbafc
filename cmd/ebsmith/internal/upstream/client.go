// Package upstream finds the releases of software where its authors publish them: PyPI,
// CRAN, Bioconductor, CPAN, crates.io, GitHub, GitLab and plain directory listings.
//
// [Locate] works out whom to ask from a source's addresses, and [Client.Latest] asks. For
// Python and R, a [Catalog] also knows each release's files and requirements.
package upstream

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
)

// ErrNotFound says that a service does not know what it was asked for.
var ErrNotFound = errors.New("not found")

// Cause says why a look-up failed, in the same words for all that failed alike at one host.
func Cause(err error) string {
	if failure := (*fetch.Failure)(nil); errors.As(err, &failure) {
		if address, invalid := url.Parse(failure.URL); invalid == nil {
			return address.Host + ": " + failure.Err.Error()
		}
	}
	return err.Error()
}

// Indexes are the addresses of the services. An empty one means the public service.
type Indexes struct {
	PyPI, CRAN, Bioconductor, CPAN, Crates, GitHub, GitLab string
}

func (i Indexes) withDefaults() Indexes {
	or := func(given, public string) string { return strings.TrimRight(cmp.Or(given, public), "/") }
	return Indexes{
		PyPI:         or(i.PyPI, "https://pypi.org"),
		CRAN:         or(i.CRAN, "https://cran.r-project.org"),
		Bioconductor: or(i.Bioconductor, "https://bioconductor.org"),
		CPAN:         or(i.CPAN, "https://fastapi.metacpan.org"),
		Crates:       or(i.Crates, "https://index.crates.io"),
		GitHub:       or(i.GitHub, "https://api.github.com"),
		GitLab:       or(i.GitLab, "https://gitlab.com"),
	}
}

// Options configure a [Client].
type Options struct {
	Indexes Indexes
	// Cache is the folder for replies. Without one, nothing is kept between runs.
	Cache string
	// Revalidate asks the service even about replies that it declared fresh, and downloads
	// packages again.
	Revalidate bool
	// Packages is the folder for R packages that had to be downloaded.
	Packages string
	// The tokens are sent to the GitHub and the GitLab of Indexes, and to no other.
	GitHubToken, GitLabToken string
}

// A Client asks the services. It is safe for concurrent use.
type Client struct {
	fetch   *fetch.Client
	options Options
	indexes Indexes
	started time.Time
	pending singleflight.Group // by address, so that one reply serves all who wait for it

	packageLists cache.Fallible[string, map[string]record]
	downloads    cache.Fallible[string, download]
}

// New returns a client. The fetcher brings the retries and the limits of each host; if it
// is offline, the client answers from its cache.
func New(fetcher *fetch.Client, options Options) *Client {
	return &Client{fetch: fetcher, options: options, indexes: options.Indexes.withDefaults(), started: time.Now()}
}
