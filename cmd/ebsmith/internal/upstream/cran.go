package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// An RTarget is the R that packages are wanted for.
type RTarget struct {
	Version      string // such as 4.4.2; empty if unknown
	Bioconductor string // the release to search before CRAN, such as 3.20; empty for none
}

// R returns the catalog of CRAN, and of the target's Bioconductor release.
func (c *Client) R(target RTarget) Catalog { return c.newCRAN(target) }

func (c *Client) newCRAN(target RTarget) *cran {
	var folders []string
	if target.Bioconductor != "" {
		for _, part := range []string{"bioc", "data/annotation", "data/experiment", "workflows"} {
			folders = append(folders, c.indexes.Bioconductor+"/packages/"+target.Bioconductor+"/"+part+"/src/contrib")
		}
	}
	return &cran{client: c, version: target.Version, folders: append(folders, c.indexes.CRAN+"/src/contrib")}
}

type cran struct {
	client   *Client
	version  string   // of R
	folders  []string // each has a PACKAGES file; CRAN's is the last
	archives cache.Fallible[string, []Release]
}

func (r *cran) Key(name string) string  { return name }
func (r *cran) Compare(a, b string) int { return compareR(a, b) }

// Releases downloads each archived release that it gets to, to see which R it needs.
func (r *cran) Releases(ctx context.Context, name string) iter.Seq2[Release, error] {
	return func(yield func(Release, error) bool) {
		for release, err := range r.listed(ctx, name) {
			if err == nil && release.Unfit == "" && r.version != "" {
				var requirements []requirement.Requirement
				requirements, err = r.Requirements(ctx, name, release.Version, "")
				if i := slices.IndexFunc(requirements, func(n requirement.Requirement) bool { return n.Name == facts.RItself && !n.Allows(r.version) }); i >= 0 {
					release.Files, release.Unfit = nil, "needs R "+requirements[i].Bounds.String()
				}
			}
			if !yield(release, err) || err != nil {
				return
			}
		}
	}
}

func (r *cran) Release(ctx context.Context, name, version string) (Release, error) {
	for release, err := range r.listed(ctx, name) {
		if err != nil || compareR(release.Version, version) == 0 {
			return release, err
		}
	}
	// Past releases of Bioconductor serve their archived files, but list none.
	if folder, _, _ := r.current(ctx, name); folder != r.folders[len(r.folders)-1] && isRVersion(version) {
		release := rRelease(folder+"/Archive/"+name, name, version)
		if _, err := r.client.download(ctx, release.Files[0]); !errors.As(err, new(*fetch.UnavailableError)) {
			return release, err
		}
	}
	return Release{}, fmt.Errorf("release %s of %s: %w", version, name, ErrNotFound)
}

// listed yields the current release, and only on demand those in the repository's archive.
func (r *cran) listed(ctx context.Context, name string) iter.Seq2[Release, error] {
	return func(yield func(Release, error) bool) {
		folder, current, err := r.current(ctx, name)
		if err != nil && !errors.Is(err, ErrNotFound) {
			yield(Release{}, err)
			return
		}
		if current != nil && !yield(currentRelease(folder, current), nil) {
			return
		}
		older, err := r.archived(ctx, folder, name)
		if err != nil && (current == nil || !errors.Is(err, ErrNotFound)) {
			yield(Release{}, err)
		}
		for _, release := range older {
			if (current == nil || compareR(release.Version, current["Version"]) < 0) && !yield(release, nil) {
				return
			}
		}
	}
}

// IsWithdrawn reports whether a catalog of R has a package only in CRAN's archive. A failed look-up says no.
func IsWithdrawn(ctx context.Context, catalog Catalog, name string) bool {
	r, isR := catalog.(*cran)
	if !isR {
		return false
	}
	folder, _, err := r.current(ctx, name)
	if !errors.Is(err, ErrNotFound) {
		return false
	}
	older, _ := r.archived(ctx, folder, name)
	return len(older) > 0
}

// current returns a package's entry and the folder that has it. A package that no
// repository lists may have been retired, so the folder is then CRAN's. A repository that is
// out of reach matters only to packages that no other has.
func (r *cran) current(ctx context.Context, name string) (folder string, entry record, failure error) {
	for i := range r.folders {
		folder = r.folders[i]
		index, err := r.client.packageLists.Get(folder, func() (map[string]record, error) { return r.client.packageList(ctx, folder) })
		if entry = index[name]; entry != nil {
			return folder, entry, nil
		}
		// Mirrors of Bioconductor often leave out the data and the workflows.
		if optional := i > 0 && i < len(r.folders)-1; !errors.Is(err, ErrNotFound) {
			failure = cmp.Or(failure, err)
		} else if !optional {
			failure = cmp.Or(failure, fmt.Errorf("%s has no PACKAGES file", folder))
		}
	}
	return folder, nil, cmp.Or(failure, ErrNotFound)
}

func (c *Client) packageList(ctx context.Context, folder string) (map[string]record, error) {
	list, err := c.get(ctx, folder+"/PACKAGES.gz", nil)
	if err == nil {
		list, err = gunzip(folder+"/PACKAGES.gz", list)
	} else if errors.Is(err, ErrNotFound) {
		list, err = c.get(ctx, folder+"/PACKAGES", nil)
	}
	if err != nil {
		return nil, err
	}
	index := map[string]record{}
	for _, entry := range records(string(list)) {
		// An entry with a Path is a copy kept for some other version of R.
		name := entry["Package"]
		if entry["Path"] == "" && requirement.IsSafeName(name) && isRVersion(entry["Version"]) &&
			compareR(entry["Version"], index[name]["Version"]) >= 0 {
			index[name] = entry
		}
	}
	return index, nil
}

func currentRelease(folder string, entry record) Release {
	release := rRelease(folder, entry["Package"], entry["Version"])
	release.Files[0].SHA256, release.Files[0].md5 = asSHA256(cmp.Or(entry["SHA256sum"], entry["SHA256"])), entry["MD5sum"]
	if entry["OS_type"] == "windows" {
		release.Files, release.Unfit = nil, "is for Windows only"
	}
	return release
}

func rRelease(folder, name, version string) Release {
	file := name + "_" + version + ".tar.gz"
	return Release{Name: name, Version: version, Files: []File{{Name: file, URL: folder + "/" + file}}}
}

func (r *cran) archived(ctx context.Context, folder, name string) ([]Release, error) {
	if !requirement.IsSafeName(name) {
		return nil, ErrNotFound
	}
	folder += "/Archive/" + name
	return r.archives.Get(folder, func() ([]Release, error) {
		entries, err := r.client.list(ctx, folder+"/")
		var releases []Release
		for _, entry := range entries {
			if version, ok := between(entry, name+"_", ".tar.gz"); ok && isRVersion(version) {
				releases = append(releases, rRelease(folder, name, version))
			}
		}
		slices.SortFunc(releases, func(a, b Release) int { return compareR(b.Version, a.Version) })
		return releases, err
	})
}

func (r *cran) Requirements(ctx context.Context, name, version, _ string) ([]requirement.Requirement, error) {
	if _, entry, _ := r.current(ctx, name); entry != nil && compareR(entry["Version"], version) == 0 {
		return entry.requirements()
	}
	// The archive has no index: only the package itself says what it needs.
	release, err := usable(r.Release(ctx, name, version))
	if err != nil {
		return nil, err
	}
	description, _, err := r.client.description(ctx, release)
	if err != nil {
		return nil, err
	}
	return description.requirements()
}
