package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
)

// Python returns the catalog of PyPI for the given interpreter. Without a Python version
// no release is excluded for the one that it requires.
func (c *Client) Python(env pep.Environment) Catalog { return &pypi{client: c, env: env} }

type pypi struct {
	client   *Client
	env      pep.Environment
	projects cache.Fallible[string, pypiProject]
	details  cache.Fallible[string, pypiInfo]
}

type pypiProject struct {
	folder   string   // the address below which its pages are
	info     pypiInfo // of the release that PyPI shows first
	releases []Release
	// overtaken counts the releases whose numbers are above the one that the index calls its latest.
	overtaken int
}

type pypiInfo struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Summary      string            `json:"summary"`
	HomePage     string            `json:"home_page"`
	ProjectURLs  map[string]string `json:"project_urls"`
	RequiresDist []string          `json:"requires_dist"`
}

type pypiFile struct {
	Filename       string `json:"filename"`
	URL            string `json:"url"`
	RequiresPython string `json:"requires_python"`
	Yanked         bool   `json:"yanked"`
	Digests        struct {
		SHA256 string `json:"sha256"`
	} `json:"digests"`
}

func (p *pypi) Key(name string) string { return pep.Normalize(name) }

func (p *pypi) Compare(a, b string) int {
	v, errA := pep.ParseVersion(a)
	w, errB := pep.ParseVersion(b)
	if errA != nil || errB != nil {
		return compareLoosely(a, b)
	}
	return v.Compare(w)
}

func (p *pypi) Releases(ctx context.Context, name string) iter.Seq2[Release, error] {
	return func(yield func(Release, error) bool) {
		project, err := p.project(ctx, name)
		if err != nil {
			yield(Release{}, err)
		}
		for _, release := range project.releases[project.overtaken:] {
			if !yield(release, nil) {
				return
			}
		}
	}
}

func (p *pypi) Release(ctx context.Context, name, version string) (Release, error) {
	project, err := p.project(ctx, name)
	if i := slices.IndexFunc(project.releases, func(r Release) bool { return p.Compare(r.Version, version) == 0 }); i >= 0 {
		return project.releases[i], nil
	}
	return Release{}, cmp.Or(err, fmt.Errorf("release %s of %s: %w", version, name, ErrNotFound))
}

func (p *pypi) project(ctx context.Context, name string) (pypiProject, error) {
	key := p.Key(name)
	return p.projects.Get(key, func() (pypiProject, error) {
		var page struct {
			Info     pypiInfo              `json:"info"`
			Releases map[string][]pypiFile `json:"releases"`
		}
		folder := p.client.indexes.PyPI + "/pypi/" + key
		err := p.client.getJSON(ctx, folder+"/json", &page)
		// PyPI takes any spelling, but a mirror of plain files may have only the project's own.
		if errors.Is(err, ErrNotFound) && name != key && requirement.IsSafeName(name) {
			folder = p.client.indexes.PyPI + "/pypi/" + name
			err = p.client.getJSON(ctx, folder+"/json", &page)
		}
		if errors.Is(err, ErrNotFound) || err == nil && page.Releases == nil {
			var simpleErr error
			if page.Releases, simpleErr = p.simpleIndex(ctx, key); err == nil || !errors.Is(simpleErr, ErrNotFound) {
				err = simpleErr
			}
		}
		if err != nil {
			return pypiProject{}, err
		}
		// The name may be written into an easyconfig, so it must be the one that was asked for.
		if p.Key(page.Info.Name) != key || !requirement.IsSafeName(page.Info.Name) {
			page.Info.Name = key
		}
		project := pypiProject{folder: folder, info: page.Info, releases: p.releasesOf(page.Info.Name, folder+"/json", page.Releases)}
		latest := slices.IndexFunc(project.releases, func(r Release) bool { return r.Version == page.Info.Version && !r.Pre })
		if latest > 0 && slices.ContainsFunc(project.releases[:latest], func(r Release) bool { return r.Unfit == "" }) {
			project.overtaken = latest
		}
		return project, nil
	})
}

func (p *pypi) releasesOf(name, address string, files map[string][]pypiFile) []Release {
	parsed := map[string]pep.Version{}
	for version := range files {
		if v, err := pep.ParseVersion(version); err == nil && len(files[version]) > 0 {
			parsed[version] = v
		}
	}
	newestFirst := func(a, b string) int { return cmp.Or(parsed[b].Compare(parsed[a]), strings.Compare(a, b)) }
	var releases, early []Release
	for _, version := range slices.SortedFunc(maps.Keys(parsed), newestFirst) {
		release := Release{Name: name, Version: version, Unfit: "is yanked", Pre: parsed[version].IsPrerelease()}
		for _, f := range files[version] {
			switch {
			case f.Yanked:
			case !p.supports(f.RequiresPython):
				release.Unfit = "needs Python " + f.RequiresPython
			default:
				release.Files = append(release.Files, File{Name: f.Filename, URL: resolve(address, f.URL), SHA256: asSHA256(f.Digests.SHA256)})
			}
		}
		if release.Files != nil {
			release.Unfit = ""
		}
		if release.Pre {
			early = append(early, release)
		} else {
			releases = append(releases, release)
		}
	}
	return append(releases, early...)
}

// supports reports whether the interpreter meets a Requires-Python. As in pip, an
// unreadable one excludes nothing.
func (p *pypi) supports(requiresPython string) bool {
	spec, err := pep.ParseSpecifier(requiresPython)
	return p.env.Python == "" || err != nil || spec.Allows(p.env.Python)
}

func (p *pypi) info(ctx context.Context, name, version string) (pypiInfo, error) {
	project, err := p.project(ctx, name)
	if err != nil || project.info.Version == version {
		return project.info, err
	}
	address := project.folder + "/" + url.PathEscape(version) + "/json"
	return p.details.Get(address, func() (pypiInfo, error) {
		var page struct {
			Info pypiInfo `json:"info"`
		}
		err := p.client.getJSON(ctx, address, &page)
		if errors.Is(err, ErrNotFound) {
			return p.metadata(ctx, name, version)
		}
		return page.Info, err
	})
}

func (p *pypi) Requirements(ctx context.Context, name, version, extra string) ([]requirement.Requirement, error) {
	info, err := p.info(ctx, name, version)
	if err != nil {
		return nil, err
	}
	var requirements []requirement.Requirement
	for _, line := range info.RequiresDist {
		r := requirement.Python(line)
		added, err := r.AddedBy(p.env, extra)
		if err != nil {
			return nil, fmt.Errorf("the metadata of %s %s: %w", name, version, err)
		}
		if added {
			requirements = append(requirements, r)
		}
	}
	return requirements, nil
}
