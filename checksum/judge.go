package checksum

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// filesAtOnce is well above the client's limit for one host, so that files which wait for a retry or for a busy
// host do not hold up the others.
const filesAtOnce = 64

// obtain gets the files that are needed and have not been sought yet.
func (j *job) obtain(ctx context.Context, tables []*table) error {
	var group errgroup.Group
	group.SetLimit(filesAtOnce)
	var panicked atomic.Value // a panic is handed to the caller's goroutine, where it can be recovered
	defer func() {
		if cause := panicked.Load(); cause != nil {
			panic(cause)
		}
	}()
	for _, t := range tables {
		for _, r := range t.allRows() {
			if r.ignored || r.sought || r.sum.Kind() == easyconfig.None && len(j.listed[r.key]) == 0 {
				continue
			}
			r.sought = true
			group.Go(func() error {
				defer func() {
					if cause := recover(); cause != nil {
						panicked.Store(fmt.Sprint(cause))
					}
				}()
				r.Copy, r.Err = j.obtainOne(ctx, t, r)
				if errors.As(r.Err, new(*fetch.StoreError)) {
					return r.Err
				}
				return ctx.Err()
			})
		}
	}
	return group.Wait()
}

func (j *job) obtainOne(ctx context.Context, t *table, r *row) (Copy, error) {
	if j.renewal != nil && j.renewal.unmoved[fileOf(r.source)] {
		return Copy{}, errUnmoved
	}
	if sum := j.Known[r.Name]; sum != "" && !r.clashesWithOwn {
		return Copy{SHA256: sum}, nil
	}
	q := j.finder.query(t.file, r.source, j.Folders)
	if r.Name != r.source.Name {
		q = q.renamed(r.Name)
	}
	q.neverStore = r.clashesWithOwn
	if hidesVersion(r.source, r.source.DownloadName()) && (!r.sum.Truth() || j.Mode >= Force || !hasOwnVersion(r.source)) || j.renewal.reusesDownloadName(r.source) {
		q.mirror = "" // it has one file of a name, which may be any release
	}
	q.diskOnly = j.OnDisk != nil && j.OnDisk(r.source)
	if j.Mode != Force {
		// If upstream has replaced a file, the stored copy may be the last one that the easyconfig can be built from.
		q.keepsStored = func(stored, download Copy) bool {
			return j.agrees(ctx, t, r, stored) && !j.agrees(ctx, t, r, download)
		}
	}
	if j.renewal != nil && !r.clashesWithOwn && j.renewal.reusesName(r.source) {
		return j.renewal.obtainUnderOldName(ctx, j.finder, q)
	}
	found, err := j.finder.answer(ctx, q)
	if err == nil && found.URL == "" {
		found, err = j.confirm(ctx, t, r, q, found)
	}
	if old, known := j.renewal.formerSource(found.SHA256); known && err == nil && ownerOf(old) == ownerOf(r.source) && isNextVersion(r.source, old) {
		return Copy{}, errUnmoved
	}
	if err == nil && found.URL == "" && !r.sum.Truth() && !r.source.IsPatch() {
		// EasyBuild stores whatever a server sent, and a sum of that would make the damage permanent.
		err = fetch.Inspect(found.Path)
	}
	return found, err
}

// lacksOwnAlternative reports whether the row's value has fewer sums than there are families' files for it to hold.
func (r *row) lacksOwnAlternative() bool {
	return r.sharesSum && (!isAlternatives(r.sum) || r.sum.Len() < r.sharers)
}

// agrees reports whether a file matches what the easyconfig, or else checksums.json, has recorded for a row.
func (j *job) agrees(ctx context.Context, t *table, r *row, file Copy) bool {
	v := verifier{file, t.list, r.key}
	if r.sum.Truth() {
		return v.matches(ctx, r.sum)
	}
	listed := j.listed[r.key]
	return len(listed) > 0 && !slices.ContainsFunc(listed, func(sum string) bool { return !v.matchesText(ctx, sum) })
}

// judge decides what is to become of each row and of each surplus entry.
func (j *job) judge(ctx context.Context, t *table) {
	for _, r := range t.allRows() {
		r.listed = r.listed || len(j.listed[r.key]) > 0 && (!r.entry.Exists() || r.entry.Kind() == easyconfig.None)
		if r.ignored {
			continue
		}
		switch {
		case r.listed:
			r.Recorded = strings.Join(j.listed[r.key], ", ") + " in checksums.json"
		case r.sum.Kind() == easyconfig.String:
			r.Recorded = r.sum.Text()
		case r.sum.Exists() || t.isForAnotherFile(r):
			r.Recorded = r.sum.Or(r.entry).String()
		}
		r.Status = j.status(ctx, t, r)
		if r.Status == Unavailable {
			r.Instructions = r.source.Instructions()
		}
		r.Weak = r.Status == Verified && !r.listed && !mentions(r.sum, r.SHA256)
	}
	switch {
	case j.renewal != nil:
		t.surplus = nil
	case j.Mode == Force && len(j.arches.named) == 1 && !t.isInherited():
		for i := range t.surplus {
			t.surplus[i].status = Removed
		}
	}
}

func (j *job) status(ctx context.Context, t *table, r *row) Status {
	switch {
	case r.sum.Kind() == easyconfig.None && !r.listed, errors.Is(r.Err, errNotSought):
		r.Err = nil
		return Skipped
	case r.Err != nil:
		return Unavailable
	case (r.listed || r.sum.Truth()) && j.agrees(ctx, t, r, r.Copy):
		return Verified
	}
	// A key with another name is only mended unasked if no sum is lost by it.
	conflict := r.listed || r.sum.Truth() && !r.lacksOwnAlternative()
	if t.isForAnotherFile(r) {
		_, sum := firstEntry(r.entry)
		conflict = !isBlank(bare(sum)) && !mentions(sum, r.SHA256)
	}
	switch {
	case !conflict && j.Mode == Check:
		return Missing
	case !conflict:
		return Added
	case j.Mode == Force && !r.sharesSum && r.sum.Kind() != easyconfig.None:
		return Replaced
	case j.Mode >= Force && r.sum.Truth():
		return Alternative
	}
	return Differs
}

// isForAnotherFile reports whether the row's entry is a dict with one key, which is not for another CPU's sake.
func (t *table) isForAnotherFile(r *row) bool {
	return r.entry.Kind() == easyconfig.Dict && r.entry.Len() == 1 && !r.sum.Exists() && !r.varies &&
		t.list.Checksums.Kind() != easyconfig.Dict
}

// isInherited reports whether the list of checksums is a default that other extensions or components have too.
func (t *table) isInherited() bool {
	return t.list.Scope != easyconfig.TopLevel && t.list.Checksums.Exists() && !t.list.Owner.Options.Get("checksums").Exists()
}

func firstEntry(dict easyconfig.Value) (key, value easyconfig.Value) {
	for key, value = range dict.Entries() {
		break
	}
	return key, value
}
