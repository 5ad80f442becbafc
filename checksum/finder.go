package checksum

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
)

// A Finder gets the files of easyconfigs. It looks beside the easyconfig, in the trees and in the sourcepaths, and
// only then downloads. It is safe for concurrent use, and fetches and hashes each file once.
type Finder struct {
	Client *fetch.Client
	// Trees are folders of easyconfigs, which hold patches.
	Trees []string
	// Sourcepaths hold downloads, and the first receives new ones. There must be one.
	Sourcepaths []string
	// DataSourcepaths, if set, take their place for an easyconfig that has data_sources.
	DataSourcepaths []string
	// Mirror is tried after a file's own addresses. It is usually [fetch.Mirror]; "" is none.
	Mirror string
	// Refetch downloads files again although a sourcepath has them.
	Refetch bool

	copies     cache.Fallible[string, Copy] // by a query's key
	superseded sync.Map                     // the paths of files whose name now stands for other content
}

// A Copy is a file that was found or downloaded.
type Copy struct {
	// Path is empty for a download that was not kept, and for a sum that was known beforehand.
	Path   string
	SHA256 string
	// URL is where the file came from if it was downloaded, and Mirrored tells that this is the mirror.
	URL      string
	Mirrored bool
	// Dead is what the addresses before that one answered.
	Dead []*fetch.Failure
	// Shadowed is the path of a stored file of the same name with other content, which EasyBuild would use instead.
	Shadowed string
}

// Obtain returns a file on disk, and downloads it first if need be.
func (f *Finder) Obtain(ctx context.Context, file *easyconfig.File, source easyconfig.Source) (Copy, error) {
	q := f.query(file, source, []string{filepath.Dir(file.Path())})
	found, err := f.answer(ctx, q)
	if _, superseded := f.superseded.Load(found.Path); err == nil && (superseded || found.Path == "") {
		return Copy{}, fmt.Errorf("the stored %s is that of another version", source.Name)
	}
	return found, err
}

// Stored returns the path of a file that is on disk already, in some folders or in the usual places, or else "".
func (f *Finder) Stored(file *easyconfig.File, source easyconfig.Source, folders []string) string {
	q := f.query(file, source, folders)
	path := q.place.Find(slices.Concat(q.folders, q.sourcepaths)...)
	if _, superseded := f.superseded.Load(path); superseded || q.invalid != nil {
		return ""
	}
	return path
}

// query is all that it takes to get one file.
type query struct {
	place       fetch.Place
	folders     []string // hold files that belong to the easyconfig, and are never downloaded again
	sourcepaths []string
	urls        []string
	mirror      string // the file's address there
	git         *fetch.Git
	// invalid says why there is no such file, and refusal why it can only be found, not fetched.
	invalid, refusal error

	diskOnly   bool // leave the network alone
	fresh      bool // do not trust the sourcepaths
	neverStore bool // never store the download
	// keepsStored, if set, tells whether a stored file stays in place of a fresh download that differs.
	keepsStored func(stored, download Copy) bool
}

// errNotSought is the answer for a file that is not on disk and not worth a download.
var errNotSought = errors.New("not on disk")

func (f *Finder) query(file *easyconfig.File, source easyconfig.Source, folders []string) query {
	location, alternative := source.Location()
	q := query{
		place:       fetch.Place{Location: location, Name: source.Name, Extension: source.List.Scope == easyconfig.InExtension},
		sourcepaths: f.Sourcepaths,
		urls:        downloadURLs(source),
		invalid:     source.Err(),
		fresh:       f.Refetch,
	}
	if len(f.DataSourcepaths) > 0 && file.Param("data_sources").Truth() {
		q.sourcepaths = f.DataSourcepaths
	}
	switch {
	case source.IsURL():
		return q
	case alternative:
		q.folders = f.Trees
	default:
		q.folders = slices.Concat(folders, f.Trees)
	}
	if config := source.Git(); config != nil {
		q.git, q.refusal = gitOf(config)
	} else if f.Mirror != "" && !file.Reveals(fmt.Sprint(q.urls, source.DownloadName())) {
		q.mirror = q.place.MirrorURL(f.Mirror, source.DownloadName())
	}
	return q
}

// downloadURLs goes straight to where the API of crates.io would lead. That API allows one request a second,
// and blocks a client that makes 600 in ten minutes.
func downloadURLs(source easyconfig.Source) []string {
	urls := source.URLs()
	for i, address := range urls {
		rest, isAPI := strings.CutPrefix(address, "https://crates.io/api/v1/crates/")
		if parts := strings.Split(rest, "/"); isAPI && len(parts) == 3 && parts[2] == "download" {
			urls[i] = fmt.Sprintf("https://static.crates.io/crates/%s/%[1]s-%s.crate", parts[0], strings.ReplaceAll(parts[1], "+", "%2B"))
		}
	}
	return urls
}

func gitOf(config *easyconfig.GitConfig) (*fetch.Git, error) {
	switch {
	case config.KeepGitDir:
		return nil, errors.New("with keep_git_dir no two archives of a repository are alike; its checksum should be None")
	case len(config.ExtraConfig) > 0:
		return nil, errors.New("extra_config_params can run programs, so the repository is not cloned; run eb --fetch first")
	}
	return &fetch.Git{
		URL: config.URL, RepoName: config.RepoName, Tag: config.Tag, Commit: config.Commit,
		CloneInto: config.CloneInto, Recursive: config.Recursive, Submodules: config.Submodules,
	}, nil
}

// renamed returns the query for a file that lies beside this one, at the same addresses.
func (q query) renamed(name string) query {
	beside := func(url string) string {
		if folder, ok := strings.CutSuffix(url, q.place.Name); ok {
			return folder + name
		}
		return ""
	}
	var urls []string
	for _, url := range q.urls {
		if url = beside(url); url != "" {
			urls = append(urls, url)
		}
	}
	q.urls, q.mirror, q.git = urls, beside(q.mirror), nil
	q.place.Name = name
	return q
}

func (f *Finder) answer(ctx context.Context, q query) (Copy, error) {
	if q.invalid != nil {
		return Copy{}, q.invalid
	}
	if len(q.sourcepaths) == 0 {
		return Copy{}, errors.New("there is no folder for downloads; name one with --sourcepath")
	}
	target, err := q.place.Path(q.sourcepaths[0])
	if err != nil {
		return Copy{}, err
	}
	if own := q.place.Find(q.folders...); own != "" && !q.neverStore {
		return f.hashed(ctx, own)
	}
	key := fmt.Sprint(target, q.urls, q.git, q.diskOnly, q.fresh, q.neverStore)
	return f.copies.Get(key, func() (Copy, error) { return f.storedOrFetched(ctx, q, target) })
}

func (f *Finder) storedOrFetched(ctx context.Context, q query, target string) (Copy, error) {
	stored := ""
	if !q.neverStore {
		stored = q.place.Find(q.sourcepaths...)
	}
	fetchable := q.refusal == nil && (len(q.urls) > 0 || q.git != nil)
	switch {
	case stored != "" && (!q.fresh || q.diskOnly || !fetchable):
		return f.hashed(ctx, stored)
	case q.diskOnly:
		return Copy{}, errNotSought
	case q.refusal != nil:
		return Copy{}, q.refusal
	}
	// A fresh download takes the place of the copy that EasyBuild would find first.
	if strings.HasPrefix(stored, filepath.Clean(q.sourcepaths[0])+"/") {
		target = stored
	}
	found, err := f.download(ctx, q, target, stored)
	if stored != "" && errors.Is(err, fetch.ErrNotPackable) {
		return f.hashed(ctx, stored)
	}
	return found, err
}

func (f *Finder) hashed(ctx context.Context, path string) (Copy, error) {
	return f.copies.Get(path, func() (Copy, error) {
		sum, err := digest(ctx, path, kindSHA256)
		return Copy{Path: path, SHA256: sum}, err
	})
}

func (f *Finder) download(ctx context.Context, q query, target, stored string) (Copy, error) {
	request := fetch.Request{Path: target, URLs: q.urls, Mirror: q.mirror, Git: q.git}
	found := Copy{Path: target}
	request.Keep = func(staged, sum string) bool {
		if q.neverStore {
			found.Path = ""
		} else if stored != "" && q.keepsStored != nil {
			old, err := digest(ctx, stored, kindSHA256)
			if err == nil && old != sum && q.keepsStored(Copy{Path: stored, SHA256: old}, Copy{Path: staged, SHA256: sum}) {
				found.Path, found.Shadowed = "", stored
			}
		}
		return found.Path != ""
	}
	result, err := f.Client.Download(ctx, request)
	if err != nil {
		return Copy{}, err
	}
	found.SHA256, found.URL, found.Mirrored = result.SHA256, result.URL, result.Mirrored
	// Another spelling of the name in the same folder is a guess that failed, not an address that died.
	found.Dead = slices.DeleteFunc(result.Dead, func(dead *fetch.Failure) bool {
		return strings.ReplaceAll(dead.URL, "-", "_") == strings.ReplaceAll(result.URL, "-", "_")
	})
	return found, nil
}
