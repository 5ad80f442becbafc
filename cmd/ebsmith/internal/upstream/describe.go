package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// A Package describes a release to someone who writes its first easyconfig.
type Package struct {
	Name        string // as the index spells it
	Version     string
	Homepage    string
	Description string
	Source      File // the source archive, else a wheel for every platform
	Requires    []requirement.Requirement
}

// DescribePyPI returns what PyPI knows of a release. An empty version means the newest that
// the interpreter can use and that has a source archive, or failing that, a pure wheel.
func (c *Client) DescribePyPI(ctx context.Context, name, version string, env pep.Environment) (Package, error) {
	p := &pypi{client: c, env: env}
	release, err := p.toDescribe(ctx, name, version)
	if err != nil {
		return Package{}, err
	}
	source, found := release.SourceArchive()
	if !found {
		if source, found = release.PureWheel(env); !found {
			return Package{}, fmt.Errorf("%s %s has neither a source archive nor a pure wheel", name, release.Version)
		}
	}
	info, errInfo := p.info(ctx, name, release.Version)
	requirements, errRequirements := p.Requirements(ctx, name, release.Version, "")
	homepage := cmp.Or(info.homepage(), "https://pypi.org/project/"+release.Name)
	return Package{release.Name, release.Version, homepage, info.Summary, source, requirements}, cmp.Or(errInfo, errRequirements)
}

func (p *pypi) toDescribe(ctx context.Context, name, version string) (Release, error) {
	if version != "" {
		return usable(p.Release(ctx, name, version))
	}
	project, err := p.project(ctx, name)
	if err != nil {
		return Release{}, err
	}
	releases := project.releases[project.overtaken:]
	if final := slices.DeleteFunc(slices.Clone(releases), func(r Release) bool { return r.Pre }); len(final) > 0 {
		releases = final
	}
	for _, release := range releases {
		if _, found := release.SourceArchive(); found {
			return release, nil
		}
	}
	for _, release := range releases {
		if release.Unfit == "" {
			return release, nil
		}
	}
	return Release{}, errors.New("PyPI has no final release of " + name + " for Python " + p.env.Python)
}

func (i pypiInfo) homepage() string {
	byLabel := map[string]string{}
	for label, address := range i.ProjectURLs {
		byLabel[strings.ReplaceAll(pep.Normalize(label), "-", "")] = address
	}
	for _, address := range []string{
		byLabel["homepage"], i.HomePage, byLabel["home"], byLabel["repository"], byLabel["source"],
		byLabel["sourcecode"], byLabel["documentation"],
	} {
		if strings.HasPrefix(address, "http") {
			return address
		}
	}
	return ""
}

// DescribeCRAN returns what a package says of itself, for which it is downloaded. An empty
// version means the newest that the target's R can install. The requirements leave out
// what is part of R.
func (c *Client) DescribeCRAN(ctx context.Context, name, version string, target RTarget) (Package, error) {
	catalog := c.newCRAN(target)
	release, err := catalog.toDescribe(ctx, name, version)
	if err != nil {
		return Package{}, err
	}
	description, source, err := c.description(ctx, release)
	if err != nil {
		return Package{}, err
	}
	requirements, err := description.requirements()
	requirements = slices.DeleteFunc(requirements, func(n requirement.Requirement) bool { return slices.Contains(facts.PartsOfR(), n.Name) })
	summary := cmp.Or(description["Description"], description["Title"])
	homepage := "https://cran.r-project.org/package=" + name
	return Package{name, release.Version, homepage, strings.Join(strings.Fields(summary), " "), source, requirements}, err
}

func (r *cran) toDescribe(ctx context.Context, name, version string) (Release, error) {
	if version != "" {
		return usable(r.Release(ctx, name, version))
	}
	release, err := newestFit(ctx, r, name, "")
	if err == nil && release.Version == "" {
		err = fmt.Errorf("no release of %s supports R %s", name, r.version)
	}
	return release, err
}
