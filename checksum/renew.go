package checksum

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// Renew gives new sums to the files of result that base does not have under the same name and address. Their keys
// are renamed and their old sums dropped; one that cannot be computed becomes an empty string, and None stays.
// All other entries keep their bytes, and their files are not touched. Without a base, the files that
// have no sum yet get one. The mode of the options is ignored.
func Renew(ctx context.Context, base, result *easyconfig.File, finder *Finder, options Options) (*easyconfig.File, []Outcome, error) {
	options.Mode = Fill
	after := everyFile(result)
	r := newRenewal(base, after)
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
	// oldOrigins holds the origins of the base's files by name, and oldSums the files by all strings of their entries.
	oldOrigins map[string][]string
	oldSums    map[string]easyconfig.Source
	// changed holds the names of the files that need new sums, and touched the owners of their lists.
	changed map[string]bool
	touched map[slot]bool
}

func newRenewal(base *easyconfig.File, after filesByArch) *renewal {
	r := &renewal{
		oldOrigins: map[string][]string{},
		oldSums:    map[string]easyconfig.Source{},
		changed:    map[string]bool{},
		touched:    map[slot]bool{},
	}
	if base != nil {
		r.before = everyFile(base)
	}
	for _, files := range r.before {
		for _, source := range files {
			r.oldOrigins[source.Name] = append(r.oldOrigins[source.Name], origin(source))
			for sum := range sumIn(source.Checksum, source.List, source.Key()).Strings() {
				r.oldSums[sum.Text()] = source
			}
		}
	}
	for _, files := range after {
		for _, source := range files {
			if r.isNew(source) {
				r.changed[source.Name], r.touched[ownerOf(source)] = true, true
			}
		}
	}
	return r
}

func ownerOf(source easyconfig.Source) slot {
	return slot{scope: source.List.Scope, owner: source.List.Owner.Name}
}

func (r *renewal) isNew(source easyconfig.Source) bool {
	if r.before == nil {
		return !sumIn(source.Checksum, source.List, source.Key()).Truth()
	}
	origins, known := r.oldOrigins[source.Name]
	if known && source.List.Scope == easyconfig.InExtension && source.Git() == nil && strings.Contains(source.Name, source.List.Owner.Version) {
		return false // the same release of an extension, although the bundle now looks for it in a newer repository
	}
	return !slices.Contains(origins, origin(source))
}

// concerns reports whether a file needs a new sum: it has changed, or it has no sum and shares a list with a changed
// file, since a list of checksums allows no gaps.
func (r *renewal) concerns(source easyconfig.Source) bool {
	return r.changed[source.Name] || !source.Checksum.Exists() && r.touched[ownerOf(source)]
}

// reusesName reports whether a changed file is stored under the name of one of the base's.
func (r *renewal) reusesName(source easyconfig.Source) bool {
	return r.changed[source.Name] && r.oldOrigins[source.Name] != nil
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
