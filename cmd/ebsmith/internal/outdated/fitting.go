package outdated

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// maxStepsBack bounds the releases of one software whose requirements are fetched.
const maxStepsBack = 10

// A Fit is the release that goes with a file's dependencies.
type Fit struct {
	// Version is "" if none after the present one does.
	Version string
	// Clash tells why the newest does not.
	Clash string
}

// NewestFitting returns the newest release of a file's software, up to a version, that asks for no other version of a package
// than the file's dependencies bring. Only PyPI and R's indexes tell; any other release, and one of which they cannot tell, fits.
func NewestFitting(ctx context.Context, client *upstream.Client, trees *tree.Tree, file *easyconfig.File, status Status, newest string) Fit {
	var catalog upstream.Catalog
	var lang needs.Language
	switch project := status.Projects[0]; {
	case project.Service == upstream.PyPI && status.Service == upstream.PyPI:
		catalog, lang = client.Python(project.Python), needs.Python
	case project.R.Version != "" && (status.Service == upstream.CRAN || status.Service == upstream.Bioconductor):
		catalog, lang = client.R(project.R), needs.R
	default:
		return Fit{Version: newest}
	}
	name, first, steps := status.Projects[0].Name, "", 0
	for release, err := range catalog.Releases(ctx, name) {
		if err != nil || steps == maxStepsBack || catalog.Compare(release.Version, status.Version) <= 0 {
			break
		}
		if release.Unfit != "" || release.Pre && release.Version != newest || catalog.Compare(release.Version, newest) > 0 {
			continue
		}
		requirements, _ := catalog.Requirements(ctx, name, release.Version, "")
		clash := firstClash(file, trees, lang, requirements)
		if clash == "" {
			return Fit{release.Version, first}
		}
		first, steps = cmp.Or(first, release.Version+" "+clash), steps+1
	}
	if first == "" {
		return Fit{Version: newest}
	}
	return Fit{Clash: first}
}

// firstClash passes over the file's own extensions, which can follow the release.
func firstClash(file *easyconfig.File, trees *tree.Tree, lang needs.Language, requirements []requirement.Requirement) string {
	var bounded []requirement.Requirement
	for _, asked := range requirements {
		isOwn := func(ext easyconfig.Extension) bool { return lang.Key(ext.Name) == lang.Key(asked.Name) }
		if !asked.Bounds.IsZero() && !slices.ContainsFunc(file.Extensions(), isOwn) {
			bounded = append(bounded, asked)
		}
	}
	if bounded == nil {
		return ""
	}
	for _, gap := range needs.Gaps(file, trees, lang, bounded) {
		if gap.Have.By != "" && !gap.Fits {
			return fmt.Sprintf("asks for %s, and %s has %s", gap.Requirement, gap.Have.By, gap.Have.Version)
		}
	}
	return ""
}
