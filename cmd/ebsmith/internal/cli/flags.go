package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

// outputFlags say where bump and new put their results.
type outputFlags struct {
	Out     string `short:"o" unless:"in-place" placeholder:"DIR" help:"Folder for the result. Default: its proper folder in the site's own tree or an easyconfigs checkout, else the current one."`
	Force   bool   `short:"f" help:"Replace a file at the destination."`
	DryRun  bool   `short:"n" help:"Print the result, but write no easyconfig."`
	Verbose bool   `short:"v" help:"For several files too, tell what stays as it is and what lint advises."`
	Format  string `enum:"text,json" default:"text" help:"Output format: text, or json with files, choices and open points."`
}

// fetchFlags are those of every command that downloads.
type fetchFlags struct {
	Sourcepath []string        `sep:":" placeholder:"DIR" help:"Folder of downloads, in EasyBuild's layout; repeatable or colon-separated, new ones go to the first. Default: EasyBuild's, else your cache folder."`
	Offline    *bool           `help:"Open no connection."`
	NoMirror   *bool           `help:"Do not fall back on EasyBuild's mirror of sources."`
	Timeout    config.Duration `placeholder:"DURATION" help:"Give up on a server after this much silence. Default: 30s."`
	Refetch    bool            `help:"Download again what the sourcepath has already."`
}

// indexFlags name the release indexes.
type indexFlags struct {
	PyPI         string `name:"pypi-url" placeholder:"URL" help:"Python packages, at URL/pypi/NAME/json. Default: https://pypi.org."`
	CRAN         string `name:"cran-url" placeholder:"URL" help:"R packages, at URL/src/contrib. Default: https://cran.r-project.org."`
	Bioconductor string `name:"bioconductor-url" placeholder:"URL" help:"Bioconductor packages, at URL/packages. Default: https://bioconductor.org."`
	CPAN         string `name:"cpan-url" placeholder:"URL" help:"MetaCPAN's API. Default: https://fastapi.metacpan.org."`
	Crates       string `name:"crates-url" placeholder:"URL" help:"Cargo's sparse index. Default: https://index.crates.io."`
	GitHub       string `name:"github-url" placeholder:"URL" help:"API for sources on github.com. Default: https://api.github.com. Gets GITHUB_TOKEN."`
	GitLab       string `name:"gitlab-url" placeholder:"URL" help:"Server for sources on gitlab.com. Default: https://gitlab.com. Gets GITLAB_TOKEN."`
}

// useNetwork lays the flags of a command that may use the network over the settings.
func (s *session) useNetwork(fetch fetchFlags, indexes indexFlags) {
	s.Fetch, s.Indexes = workspace.Fetch(fetch), config.Indexes(indexes)
}

// wantedDeps reads the values of --dep and --build-dep.
func wantedDeps(runtime, build []string) []bump.Dep {
	var deps []bump.Dep
	for i, spec := range slices.Concat(runtime, build) {
		name, version, _ := strings.Cut(spec, "=")
		deps = append(deps, bump.Dep{Name: name, Version: version, Build: i >= len(runtime)})
	}
	return deps
}

const pinUsage = "--pin needs NAME=VERSION"

// pairs reads the values of a flag that takes KEY=VALUE.
func pairs(usage string, values []string) (map[string]string, error) {
	read := map[string]string{}
	for _, pair := range values {
		key, value, _ := strings.Cut(pair, "=")
		if key == "" || value == "" {
			return nil, fmt.Errorf("%s, not %q", usage, pair)
		}
		read[key] = value
	}
	return read, nil
}
