package draft

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// renewCrates makes the crates those of the locks in the draft's archives, if one of these has changed.
func (p *pipeline) renewCrates(d *Draft) error {
	letsCargoFetch := d.File.Param("offline").Exists() && !d.File.Param("offline").Truth()
	if d.Base == nil || !takesCrates(d.File) || letsCargoFetch {
		return nil
	}
	var archives []easyconfig.Source
	changed := false
	for _, list := range d.File.SourceLists() {
		if source, found := archiveOf(d.Base, list); found && !pep.IsWheel(source.Name) {
			_, differs := d.former(source)
			archives, changed = append(archives, source), changed || differs
		}
	}
	if !changed {
		return nil
	}
	crates, locks, complete := p.lockedCrates(d, archives)
	if locks == nil {
		return p.ctx.Err()
	}
	edit := newCrateEdit(d, crates, complete)
	file, err := edit.apply()
	if err != nil {
		d.Remarks.Open(remark.Requirement, "renew the crates by hand from %s: %v", strings.Join(locks, ", "), err)
		return nil
	}
	sums := map[string]string{}
	for _, crate := range crates {
		sums[crate.FileName()] = crate.SHA256
	}
	maps.Copy(sums, d.KnownSums)
	d.File, d.KnownSums = file, sums
	d.Remarks.Note(remark.Requirement, "crates: %d added and %d dropped, as %s has them", len(edit.added), len(edit.stale), words.Some(locks, 3))
	return nil
}

func takesCrates(file *easyconfig.File) bool {
	return file.Param("crates").Exists() || file.Easyblock().Is("Cargo")
}

// lockedCrates gathers the crates of all archives. They are complete if every lock is known.
func (p *pipeline) lockedCrates(d *Draft, archives []easyconfig.Source) (crates []buildfile.Crate, locks []string, complete bool) {
	complete = true
	for _, source := range archives {
		_, differs := d.former(source)
		r := p.read(d, d.File, source, true)
		own := r.Of(buildfile.Cargo).Locks
		if doubt := cmp.Or(p.lockEditor(d, source.List), r.absent, damagedLock(r)); doubt != "" || own.HasManifest && own.Used == nil {
			if doubt = cmp.Or(doubt, source.Name+" has no Cargo.lock"); differs {
				d.Remarks.Open(remark.Requirement, "renew the crates for %s by hand, as %s", versionOf(d.File, source.List), doubt)
			} else if complete {
				d.Remarks.Note(remark.Requirement, "no crate is dropped, as %s", doubt)
			}
			complete = false
			continue
		}
		crates = append(crates, own.Crates...)
		for _, lock := range own.Used {
			locks = append(locks, path.Join(source.List.Owner.Name, lock))
		}
		for _, foreign := range own.Foreign {
			d.Remarks.Open(remark.Requirement, "%s", foreign)
		}
		if own.Others != nil && differs {
			d.Remarks.Note(remark.Requirement, "the crates of %s are left out, as the build does not seem to go there", words.Some(own.Others, 3))
		}
	}
	if locks == nil && complete && d.File.Param("crates").Truth() {
		d.Remarks.Open(remark.Requirement, "renew the crates by hand, as no source has a Cargo.lock")
	}
	return buildfile.SortCrates(crates), locks, complete
}

func damagedLock(r release) string {
	if at := slices.IndexFunc(r.Damaged, func(fault buildfile.Damage) bool { return path.Base(fault.File) == "Cargo.lock" }); at >= 0 {
		return r.Damaged[at].String()
	}
	return ""
}

// lockEditor names what changes the lock of a list before the build, or is "".
func (p *pipeline) lockEditor(d *Draft, list *easyconfig.SourceList) string {
	for _, source := range list.Sources {
		for line := range strings.Lines(p.patchText(d, source)) {
			if strings.HasPrefix(line, "+++ ") && strings.Contains(line, "Cargo.lock") {
				return source.Name + " changes Cargo.lock"
			}
		}
		if source.Position > 0 && strings.Contains(source.Name, "Cargo.lock") {
			return source.Name + " takes the place of the lock"
		}
	}
	if commands := commandsOf(d.File, list); strings.Contains(commands, "Cargo.lock") || strings.Contains(commands, "cargo update") {
		return "a command of the file changes Cargo.lock"
	}
	return ""
}
