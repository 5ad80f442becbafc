package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
)

// indexOptions lays the call over the settings. The settings may have come with somebody else's
// checkout, so an address that only they name is sent no token.
func (w *Workspace) indexOptions() (upstream.Options, error) {
	flags, settings := w.Indexes, w.Settings.Indexes
	var invalid error
	address := func(name, flag, setting string) string {
		chosen := cmp.Or(flag, setting)
		if u, err := url.Parse(chosen); chosen != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
			invalid = fmt.Errorf("the address of %s must be an http or https URL, not %q", name, chosen)
		}
		return chosen
	}
	token := func(variable, flag, setting string) string {
		if flag == "" && setting != "" {
			return ""
		}
		return os.Getenv(variable)
	}
	gitHub := flags.GitHub
	if !github.OnEnterprise() {
		gitHub = cmp.Or(gitHub, os.Getenv("GITHUB_API_URL"))
	}
	options := upstream.Options{
		Indexes: upstream.Indexes{
			PyPI:         address("PyPI", flags.PyPI, settings.PyPI),
			CRAN:         address("CRAN", flags.CRAN, settings.CRAN),
			Bioconductor: address("Bioconductor", flags.Bioconductor, settings.Bioconductor),
			CPAN:         address("CPAN", flags.CPAN, settings.CPAN),
			Crates:       address("crates.io", flags.Crates, settings.Crates),
			GitHub:       address("GitHub", gitHub, settings.GitHub),
			GitLab:       address("GitLab", flags.GitLab, settings.GitLab),
		},
		GitLabToken: token("GITLAB_TOKEN", flags.GitLab, settings.GitLab),
		GitHubToken: token("GITHUB_TOKEN", gitHub, settings.GitHub),
	}
	if github.OnEnterprise() && flags.GitHub == "" {
		options.GitHubToken = "" // it is the enterprise's
	}
	if cache, err := os.UserCacheDir(); err == nil {
		options.Cache = filepath.Join(cache, "ebsmith", "indexes")
		options.Packages = filepath.Join(options.Cache, "packages")
	}
	return options, invalid
}

// Releases returns a client of the release indexes. R packages that it has to download go
// to a software's place in the sourcepath, where later steps and EasyBuild find them; without
// a place, to the cache.
func (w *Workspace) Releases(place fetch.Place) (*upstream.Client, error) {
	options, err := w.indexOptions()
	if err != nil {
		return nil, err
	}
	finder := w.Finder()
	options.Revalidate = finder.Refetch
	if place.Name = "package"; len(finder.Sourcepaths) > 0 {
		if path, err := place.Path(finder.Sourcepaths[0]); err == nil {
			options.Packages = filepath.Dir(path)
		}
	}
	return upstream.New(finder.Client, options), nil
}

// RateAdvice ends the message of a look-up that a rate limit stopped, and is "" for any other error.
func RateAdvice(err error) string {
	if errors.Is(err, fetch.ErrRateLimit) {
		return " (GITHUB_TOKEN and GITLAB_TOKEN raise the limits of those services)"
	}
	return ""
}
