package upstream

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Catalog is the packages of one language, as seen from one version of its interpreter.
// It asks each question once, and is safe for concurrent use.
type Catalog interface {
	// Key returns the form of a package's name under which all its spellings are equal.
	Key(name string) string
	// Compare orders two versions as the language does.
	Compare(a, b string) int
	// Releases yields the final releases of a package, newest first, and then its pre-releases. An error ends them.
	Releases(ctx context.Context, name string) iter.Seq2[Release, error]
	// Release returns one of them.
	Release(ctx context.Context, name, version string) (Release, error)
	// Requirements returns what a release needs at run time, or what one of its extras adds.
	Requirements(ctx context.Context, name, version, extra string) ([]requirement.Requirement, error)
}

// A Release is one version of a package.
type Release struct {
	Name    string // as the index spells it
	Version string
	Files   []File // those that are not yanked and support the interpreter
	Unfit   string // why there are none, as in "is yanked"
	Pre     bool   // it is a pre-release
}

// A File is a source archive or a wheel.
type File struct {
	Name   string
	URL    string
	SHA256 string // empty where the index has none
	md5    string
}

// usable turns an unfit release into an error.
func usable(release Release, err error) (Release, error) {
	if err == nil && release.Unfit != "" {
		err = fmt.Errorf("%s %s %s", release.Name, release.Version, release.Unfit)
	}
	return release, err
}

// newestFit returns the newest release that can be used. It looks no further back than
// floor, if there is one. Where nothing is fit, the release is empty. A pre-release counts only if there is no other.
func newestFit(ctx context.Context, catalog Catalog, name, floor string) (Release, error) {
	hasFinal := false
	for release, err := range catalog.Releases(ctx, name) {
		if hasFinal = hasFinal || !release.Pre; release.Pre && hasFinal {
			break
		}
		if err != nil || release.Unfit == "" || floor != "" && catalog.Compare(release.Version, floor) <= 0 {
			return release, err
		}
	}
	return Release{}, nil
}

// SourceArchive returns the release's source archive; of several, the .tar.gz.
func (r Release) SourceArchive() (File, bool) {
	if f, found := r.File(func(name string) bool { return strings.HasSuffix(name, ".tar.gz") }); found {
		return f, true
	}
	return r.File(func(name string) bool { return pep.ArchiveSuffix(name) != "" })
}

// PureWheel returns the release's wheel for every platform.
func (r Release) PureWheel(env pep.Environment) (File, bool) {
	return r.File(func(name string) bool { return pep.IsPureWheel(name) && (env.Python == "" || env.Installs(name)) })
}

// File returns the first file of the release whose name is wanted.
func (r Release) File(wanted func(name string) bool) (File, bool) {
	for _, f := range r.Files {
		if wanted(f.Name) && requirement.IsSafeName(f.Name) {
			return f, true
		}
	}
	return File{}, false
}

// asSHA256 returns a digest as easyconfigs write it, or "" if it is none.
func asSHA256(digest string) string {
	if digest = strings.ToLower(digest); len(digest) == 64 && text.IsHex(digest) {
		return digest
	}
	return ""
}
