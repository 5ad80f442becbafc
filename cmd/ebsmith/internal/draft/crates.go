package draft

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// renewCrates makes the crates those of the locks in the draft's archives, if one of these has changed.
func (p *pipeline) renewCrates(d *Draft) error {
	if d.Base == nil || !release.TakesCrates(d.File) {
		return nil
	}
	changed := slices.DeleteFunc(d.changedArchives(), func(source easyconfig.Source) bool { return pep.IsWheel(source.Name) })
	if len(changed) == 0 {
		return nil
	}
	for _, list := range d.File.SourceLists() {
		if source, found := release.ArchiveOf(d.File, list); found && !pep.IsWheel(source.Name) {
			_, _ = p.obtain(d, d.File, source) // its lock is then in doubt
		}
	}
	readings := p.read(d)
	locked := release.LockedBy(readings)
	d.explainLocks(locked, readings, changed)
	if locked.Locks == nil {
		return p.ctx.Err()
	}
	file, added, dropped, err := locked.Renew(d.File)
	if err != nil {
		d.Remarks.Open(remark.Requirement, "renew the crates by hand from %s: %v", strings.Join(locked.Locks, ", "), err)
		return nil
	}
	sums := locked.Sums()
	maps.Copy(sums, d.KnownSums)
	d.File, d.KnownSums = file, sums
	d.Remarks.Note(remark.Requirement, "crates: %d added and %d dropped, as %s has them", added, dropped, text.Some(locked.Locks, 3))
	return nil
}

// explainLocks tells which crates cannot be renewed.
func (d *Draft) explainLocks(locked release.Locked, readings []release.Reading, changed []easyconfig.Source) {
	isNew := func(source easyconfig.Source) bool {
		return slices.ContainsFunc(changed, func(other easyconfig.Source) bool { return other.List == source.List })
	}
	for i, doubt := range locked.Doubts {
		if isNew(doubt.Source) {
			d.Remarks.Open(remark.Requirement, "renew the crates for %s by hand, as %s", cmp.Or(doubt.Source.List.Owner.Version, d.File.Version()), doubt.Why)
		} else if i == 0 {
			d.Remarks.Note(remark.Requirement, "no crate is dropped, as %s", doubt.Why)
		}
	}
	for _, r := range readings {
		if others := r.Of(buildfile.Cargo).Locks.Others; others != nil && isNew(r.Source) {
			d.Remarks.Note(remark.Requirement, "the crates of %s are left out, as the build does not seem to go there", text.Some(others, 3))
		}
	}
	if locked.Locks == nil && locked.Doubts == nil && d.File.Param("crates").Truth() {
		d.Remarks.Open(remark.Requirement, "renew the crates by hand, as no source has a Cargo.lock")
	}
}
