package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
)

// Fetch is what a call says about downloads. A nil or zero field leaves it to the settings.
type Fetch struct {
	Sourcepath        []string
	Offline, NoMirror *bool
	Timeout           config.Duration
	Refetch           bool
}

// Progress hears of work that takes a while. Either function may be nil.
type Progress struct {
	Download func(fetch.Progress)
	Count    func(work string, done, total int)
}

// LookingUp is the work of asking the indexes.
const LookingUp = "looking up releases"

// Of returns the progress of one kind of work.
func (p Progress) Of(work string) parallel.Progress {
	if p.Count == nil {
		return nil
	}
	return func(done, total int) { p.Count(work, done, total) }
}

// newFinder lays the call over the settings. It opens no connection and makes no folder.
func (w *Workspace) newFinder() *checksum.Finder {
	flags, settings := w.Fetch, w.Settings.Fetch
	offline := *cmp.Or(flags.Offline, &settings.Offline)
	finder := &checksum.Finder{
		Client: fetch.New(fetch.Options{
			Offline:  offline,
			Timeout:  time.Duration(cmp.Or(flags.Timeout, settings.Timeout)),
			Progress: w.Progress.Download,
		}),
		Trees:   slices.Concat(w.Roots, installedTrees()),
		Refetch: flags.Refetch,
	}
	if !*cmp.Or(flags.NoMirror, &settings.NoMirror) {
		finder.Mirror = cmp.Or(settings.Mirror, fetch.Mirror)
	}
	if finder.Sourcepaths = w.FullAll(flags.Sourcepath); finder.Sourcepaths == nil {
		finder.Sourcepaths = w.Settings.ResolveAll(settings.Sourcepath)
	}
	if finder.Sourcepaths == nil {
		finder.Sourcepaths, finder.DataSourcepaths = w.easyBuildSourcepaths()
	}
	return finder
}

// easyBuildSourcepaths returns where EasyBuild is set up to keep sources and data sets. The user's cache comes first
// if that is nowhere, or in a folder that only the site's administrators may write to.
func (c Call) easyBuildSourcepaths() (sources, data []string) {
	option := func(variable, name string) string { return cmp.Or(os.Getenv(variable), c.easyBuildOption(name)) }
	sources = c.FullAll(filepath.SplitList(option("EASYBUILD_SOURCEPATH", "sourcepath")))
	data = c.FullAll(filepath.SplitList(option("EASYBUILD_SOURCEPATH_DATA", "sourcepath-data")))
	if prefix := option("EASYBUILD_PREFIX", "prefix"); sources == nil && prefix != "" {
		sources = []string{c.Full(filepath.Join(prefix, "sources"))}
	}
	if sources != nil && mayWrite(sources[0]) {
		return sources, data
	}
	if home, err := os.UserHomeDir(); sources == nil && err == nil {
		sources = []string{filepath.Join(home, ".local", "easybuild", "sources")} // EasyBuild's default is only read
	}
	if cache, err := os.UserCacheDir(); err == nil {
		sources = slices.Insert(sources, 0, filepath.Join(cache, "ebsmith", "sources"))
	}
	return sources, data
}

// mayWrite reports whether a folder can be written to, or else made.
func mayWrite(dir string) bool {
	err := unix.Access(dir, unix.W_OK)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		return mayWrite(filepath.Dir(dir))
	}
	return err == nil
}
