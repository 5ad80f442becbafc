package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
)

func sourceRules() []lint.Rule {
	readme := map[string]string{"README": "A demo.\n"}
	return []lint.Rule{{
		ID: "source-unavailable", Severity: lint.Error,
		Finds: "A source that is not on disk and cannot be downloaded, or an archive that is cut short. It is a warning where only EasyBuild can fetch it, as with `keep_git_dir`.",
		Why:   "The build stops at its first step, and no other rule can look into the release.",
		Bad:   lint.Example{Text: "sources = ['Demo-1.0-src.tar.gz']\n", Release: readme},
		Good:  lint.Example{Text: demoSource},
	}, {
		ID: "source-checksum", Severity: lint.Error,
		Finds: "A source whose checksum is not the recorded one. That of a crate is taken from `Cargo.lock`. No rule makes a fix from such an archive.",
		Why:   "EasyBuild refuses the file. Either the sum is that of another release, or the download has changed.",
		Bad:   lint.Example{Text: demoSource + "checksums = ['" + strings.Repeat("5e", 32) + "']\n", Release: readme},
		Good:  lint.Example{Text: demoSource},
	}}
}

// isFetched tells the files that are worth a download. The lock speaks for crates, and plain lint for the patches in a tree.
func (h *hearing) isFetched(source easyconfig.Source) bool {
	switch source.Kind {
	case easyconfig.KindSource:
		return true
	case easyconfig.KindCrate:
		return IsOwnCrate(h.File, source)
	}
	return source.IsURL() || !strings.HasSuffix(source.Name, ".patch")
}

// verify compares the files with their sums. It leaves those of other CPU families, which may have gigabytes, to the disk.
func (h *hearing) verify(known map[string]string, fetches bool) []checksum.Outcome {
	wanted := map[*easyconfig.SourceList]bool{}
	for _, list := range h.File.SourceLists() {
		wanted[list] = fetches
	}
	options := checksum.Options{Mode: checksum.Check, Known: known, Folders: h.folders, OnDisk: func(source easyconfig.Source) bool {
		return !wanted[source.List] || !h.isFetched(source)
	}}
	_, outcomes, err := checksum.Update(h.judge.Ctx, h.File, h.judge.Finder, options)
	if err != nil && fetches {
		h.ReportAs("source-unavailable", h.File.ParamKey("sources").Site(), "the sources cannot be verified: %s", h.judge.Short(err.Error()))
	}
	return outcomes
}

// fetch downloads what is not on disk, and reports what cannot be had.
func (h *hearing) fetch() {
	failures := map[string]error{}
	h.fetched = h.verify(nil, true)
	for _, outcome := range h.fetched {
		if outcome.Arch == "" && outcome.Status != checksum.Skipped {
			failures[outcome.Name] = outcome.Err
		}
	}
	sources := slices.DeleteFunc(h.File.Sources(), func(source easyconfig.Source) bool { return !h.isFetched(source) })
	causes := make([]error, len(sources))
	const filesAtOnce = 16
	parallel.Within(len(sources), filesAtOnce, func(i int) {
		var sought bool
		if causes[i], sought = failures[sources[i].Name]; !sought && h.judge.Finder.Stored(h.File, sources[i], h.folders) == "" {
			_, causes[i] = h.judge.Finder.Obtain(h.judge.Ctx, h.File, sources[i]) // its sum is None
		}
	})
	for i, source := range sources {
		if causes[i] == nil {
			continue
		}
		f := h.ReportAs("source-unavailable", placeOf(source), "%s %s", source.Name, WhyUnavailable(h.judge.Short, causes[i])).StandsFor(source.Name)
		if source.Instructions() != "" {
			f.Message += "; download_instructions tell how to get it"
		}
		if git := source.Git(); git != nil && (git.KeepGitDir || len(git.ExtraConfig) > 0) || errors.Is(causes[i], fetch.ErrNotPackable) {
			f.Soften()
		}
	}
}

func (h *hearing) checkSums() {
	if !h.judge.Fetches && !slices.ContainsFunc(h.readings, func(r Reading) bool { return r.Path != "" }) {
		return
	}
	byName := map[string]easyconfig.Source{}
	for _, source := range h.File.Sources() {
		byName[source.Name] = source
	}
	// A stored file can match its sum and yet be another release than the address has.
	for _, o := range append(h.verify(LockedBy(h.readings).Sums(), false), h.fetched...) {
		source, listed := byName[o.Name]
		if o.Status != checksum.Differs || !listed || o.Arch != "" || source.IsPatch() && !h.isFetched(source) {
			continue
		}
		h.mistrusts = h.mistrusts || slices.ContainsFunc(h.readings, func(r Reading) bool { return r.Source.Name == o.Name })
		delete(byName, o.Name)
		holder := cmp.Or(h.judge.Short(o.Path), o.URL, "Cargo.lock")
		place := placeOf(source)
		if source.Checksum.Exists() {
			place = source.Checksum.Site()
		}
		h.ReportAs("source-checksum", place, "%s differs: recorded is %s, but %s has %s; find out why, and then `ebsmith checksum --force` replaces the sum",
			o.Name, o.Recorded, holder, o.SHA256).StandsFor(o.Name, o.Recorded).Subject = o.Name
	}
}

// WhyUnavailable ends a sentence about a source that could not be had. short words the paths in it.
func WhyUnavailable(short func(string) string, err error) string {
	var dead *fetch.UnavailableError
	var doubt *checksum.DoubtError
	switch {
	case errors.As(err, &doubt):
		return fmt.Sprintf("is in doubt: %s may be another release of the same name, and the address was not to be had (%v); give the source a 'filename' with the version",
			short(doubt.Path), doubt.Err)
	case errors.Is(err, fetch.ErrOffline):
		return "is not on disk, and --offline forbids a download"
	case errors.As(err, &dead) && len(dead.Failures) == 0:
		return "is not on disk, and the easyconfig has no address for it"
	case errors.As(err, &dead):
		return "could not be downloaded: " + err.Error()
	}
	return "could not be hashed: " + short(err.Error())
}
