package checksum

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// Renew gives new sums to the files of result that base does not have under the same name and address, or whose sum is empty.
// Their keys are renamed and their old sums dropped; one that cannot be computed becomes an empty string, and None stays.
// All other entries keep their bytes, and their files are not touched. Without a base, the files that
// have no sum yet get one. The mode of the options is ignored.
func Renew(ctx context.Context, base, result *easyconfig.File, finder *Finder, options Options) (*easyconfig.File, []Outcome, error) {
	options.Mode = Fill
	after := everyFile(result)
	r := newRenewal(base, after, options.Keeps)
	r.addMovedPatches(after, func(patch easyconfig.Source) bool {
		q := finder.query(result, patch, append([]string{filepath.Dir(result.Path())}, options.Folders...))
		return q.place.Find(q.folders...) == "" && (options.Keeps == nil || !options.Keeps(patch))
	})
	if len(r.changed) == 0 {
		return result, nil, nil
	}
	blanked, err := r.dropStale(result, after)
	if err != nil {
		line := result.Lines().Position(result.Param("checksums").Site().Start).Line
		return result, []Outcome{{Status: Unwritten, Line: line, Err: err}}, nil
	}
	j := newJob(blanked, finder, options)
	j.renewal = r
	return j.run(ctx, blanked)
}

// filesByArch holds an easyconfig's sources for each CPU family that they may differ for.
type filesByArch map[string]map[slot]easyconfig.Source

func everyFile(file *easyconfig.File) filesByArch {
	if files := archesOf(file).files; files != nil {
		return files
	}
	return filesByArch{file.Options().Arch: sourcesBySlot(file)}
}

// renewal knows what a new version of an easyconfig changed.
type renewal struct {
	before filesByArch
	// oldFiles holds the base's files by name, and oldSums by all strings of their entries.
	oldFiles map[string][]easyconfig.Source
	oldSums  map[string]easyconfig.Source
	// oldDownloads holds their origins by the names that servers know them by.
	oldDownloads map[string][]string
	// changed holds the files that need new sums, and touched the owners of their lists.
	changed map[ownedFile]bool
	touched map[slot]bool
	// unmoved holds the changed files of new versions that come from where the old ones did.
	unmoved map[ownedFile]bool
}

func newRenewal(base *easyconfig.File, after filesByArch, keeps func(easyconfig.Source) bool) *renewal {
	r := &renewal{
		oldFiles:     map[string][]easyconfig.Source{},
		oldDownloads: map[string][]string{},
		oldSums:      map[string]easyconfig.Source{},
		changed:      map[ownedFile]bool{},
		unmoved:      map[ownedFile]bool{},
		touched:      map[slot]bool{},
	}
	if base != nil {
		r.before = everyFile(base)
	}
	for _, files := range r.before {
		for _, source := range files {
			r.oldFiles[source.Name] = append(r.oldFiles[source.Name], source)
			r.oldDownloads[source.DownloadName()] = append(r.oldDownloads[source.DownloadName()], origin(source))
			for sum := range sumIn(source.Checksum, source.List, source.Key()).Strings() {
				r.oldSums[sum.Text()] = source
			}
		}
	}
	for arch, files := range after {
		for place, source := range files {
			old := r.before[arch][place]
			if isNextVersion(source, old) && source.Name == old.Name && origin(source) == origin(old) {
				r.unmoved[fileOf(source)] = true
			}
			if r.isNew(source, old) && (keeps == nil || !keeps(source)) {
				r.changed[fileOf(source)], r.touched[ownerOf(source)] = true, true
			}
		}
	}
	return r
}

// addMovedPatches counts as changed the bare patches that are downloaded, from an address that follows the version.
func (r *renewal) addMovedPatches(after filesByArch, isDownloaded func(easyconfig.Source) bool) {
	for _, files := range after {
		for _, patch := range files {
			hasMoved := func(old easyconfig.Source) bool {
				return ownerOf(old) == ownerOf(patch) && old.Origin() != patch.Origin()
			}
			if isBarePatch(patch) && hidesVersion(patch, patch.Name) && slices.ContainsFunc(r.oldFiles[patch.Name], hasMoved) && isDownloaded(patch) {
				r.changed[fileOf(patch)], r.touched[ownerOf(patch)] = true, true
			}
		}
	}
}

func ownerOf(source easyconfig.Source) slot {
	return slot{scope: source.List.Scope, owner: source.List.Owner.Name}
}

// ownedFile tells apart the files of one name that several extensions or components have.
type ownedFile struct {
	owner         slot
	version, name string
}

func fileOf(source easyconfig.Source) ownedFile {
	return ownedFile{ownerOf(source), source.List.Owner.Version, source.Name}
}

// isNew reports whether a source needs a new sum. The old one is what the base has in its slot, if anything.
func (r *renewal) isNew(source, old easyconfig.Source) bool {
	if r.before == nil {
		return !sumIn(source.Checksum, source.List, source.Key()).Truth()
	}
	if source.HasEmptySum() { // no file matches it, whatever the base has
		return true
	}
	if old.List != nil && source.Kind == easyconfig.KindSource && source.List.Checksums.Kind() != easyconfig.Dict && source.Checksum.Equal(old.Checksum) &&
		source.Name != old.Name || isNextVersion(source, old) {
		return true // its entry was made for another file, even if the base has this one elsewhere
	}
	return !slices.ContainsFunc(r.oldFiles[source.Name], func(known easyconfig.Source) bool {
		// A release of an extension is the same, although the bundle now looks for it in a newer repository.
		return origin(known) == origin(source) || source.List.Scope == easyconfig.InExtension && source.Git() == nil &&
			releaseOf(known) == releaseOf(source) && strings.Contains(source.Name, source.List.Owner.Version)
	})
}

// isNextVersion reports whether two sources are the archives of one extension or component at different versions.
func isNextVersion(source, old easyconfig.Source) bool {
	return old.List != nil && source.Kind == easyconfig.KindSource && source.Position == 0 && source.List.Owner.Version != old.List.Owner.Version
}

// concerns reports whether a file needs a new sum: it has changed, or it has no sum and shares a list with a changed
// file, since a list of checksums allows no gaps.
func (r *renewal) concerns(source easyconfig.Source) bool {
	return r.changed[fileOf(source)] || !source.Checksum.Exists() && r.touched[ownerOf(source)]
}

// reusesName reports whether a changed file is stored under the name of one of the base's.
func (r *renewal) reusesName(source easyconfig.Source) bool {
	return r.changed[fileOf(source)] && slices.ContainsFunc(r.oldFiles[source.Name], func(old easyconfig.Source) bool { return origin(old) != origin(source) })
}

// reusesDownloadName reports whether a mirror knows one of the base's files by the name of a source that comes from elsewhere.
func (r *renewal) reusesDownloadName(source easyconfig.Source) bool {
	return r != nil && slices.ContainsFunc(r.oldDownloads[source.DownloadName()], func(old string) bool { return old != origin(source) })
}

// obtainUnderOldName gets a file whose stored copy may well be the old version's. That copy stays, but is not trusted.
func (r *renewal) obtainUnderOldName(ctx context.Context, finder *Finder, q query) (Copy, error) {
	onDisk := q
	onDisk.diskOnly = true
	stored, err := finder.answer(ctx, onDisk)
	if err != nil {
		return finder.answer(ctx, q)
	}
	q.folders, q.fresh = nil, true
	q.keepsStored = func(Copy, Copy) bool { return true }
	found, err := finder.answer(ctx, q)
	switch _, isOld := r.oldSums[stored.SHA256]; {
	case errors.Is(err, fetch.ErrOffline) && !isOld:
		return stored, nil
	case err == nil && found.URL == "" && isOld:
		found, err = Copy{Shadowed: stored.Path}, errors.New("the file on disk is the old version's, which has the same name")
	case err != nil:
		found.Shadowed = stored.Path
	}
	if found.SHA256 != stored.SHA256 {
		finder.superseded.Store(stored.Path, true)
	}
	return found, err
}
