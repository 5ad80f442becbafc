package upstream

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// BioconductorIn returns the Bioconductor release that an address names, or "".
func BioconductorIn(address string) string {
	_, path, _ := strings.Cut(address, "/packages/")
	release, rest, _ := strings.Cut(path, "/")
	part, _, found := strings.Cut(rest, "/src/contrib")
	if found && (part == "bioc" || part == "workflows" || strings.HasPrefix(part, "data/")) && requirement.IsSafeName(release) {
		return release
	}
	return ""
}

// BioconductorFor returns the Bioconductor releases that were made for a version of R,
// oldest first. Each release works with one minor version of R only.
func (c *Client) BioconductorFor(ctx context.Context, rVersion string) ([]string, error) {
	address := c.indexes.Bioconductor + "/config.yaml"
	body, err := c.get(ctx, address, nil)
	if err != nil {
		return nil, err
	}
	var config struct {
		Released string            `yaml:"release_version"`
		RFor     map[string]string `yaml:"r_ver_for_bioc_ver"`
	}
	if err := yaml.Unmarshal(body, &config); err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	var releases []string
	for release, series := range config.RFor {
		if isRVersion(release) && strings.HasPrefix(rVersion+".", series+".") && compareR(release, config.Released) <= 0 {
			releases = append(releases, release)
		}
	}
	slices.SortFunc(releases, compareR)
	if len(releases) == 0 {
		return nil, fmt.Errorf("there is no release of Bioconductor for R %s", rVersion)
	}
	return releases, nil
}
