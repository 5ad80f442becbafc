package draft

import (
	"slices"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// compareWithBase finds, in a file that exists, the open points that the steps tell of a draft and that lint cannot see.
// The steps that would edit it work on a copy.
func (p *pipeline) compareWithBase(d *Draft) error {
	if d.Donor != nil { // a site's copy has steps of its own
		trial := &Draft{Base: d.Base, Donor: d.Donor, File: d.File}
		err := p.tryCarried(trial, false)
		d.Remarks.Add(trial.Remarks.OpenPoints()...)
		return err
	}
	if d.UpdatesExtensions {
		trial := &Draft{Base: d.Base, File: d.File, UpdatesExtensions: true, PinnedExtensions: d.PinnedExtensions}
		if err := p.updateExtensions(trial); err != nil {
			return err
		}
		d.Remarks.Add(trial.Remarks.OpenPoints()...)
		if slices.Contains(easyconfig.Changed(d.File, trial.File), "exts_list") {
			d.Remarks.Open(remark.Extension, "some extensions have newer releases; take them with: ebsmith bump --update-exts --in-place %s", p.Short(d.File.Path()))
		}
	}
	if d.Base == nil {
		return nil
	}
	d.Remarks.Add(p.stillOpen(d)...)
	_, renamings := checksum.Rename(d.Base, d.File, otherBuilds(p.Tree, d.File))
	d.explainRenamings(p.Dir, slices.DeleteFunc(renamings, func(r checksum.Renaming) bool { return r.Err == nil }))
	d.explainRenamings(p.Dir, renamedSince(d.Base, d.File))
	p.checkPatchVariables(d)
	changed := d.changedArchives()
	lacking, err := checksum.WithoutSums(d.File, changed, p.Finder())
	if err != nil {
		return err
	}
	if len(lacking) > 0 {
		p.askForSums(d, len(lacking))
	}
	changed = slices.DeleteFunc(changed, func(source easyconfig.Source) bool { return pep.IsWheel(source.Name) })
	if release.TakesCrates(d.File) && len(changed) > 0 && d.File.Param("crates").Equal(d.Base.Param("crates")) {
		readings := p.read(d)
		d.explainLocks(release.LockedBy(readings), readings, changed)
	}
	return p.checkOwnSource(d)
}

func (p *pipeline) stillOpen(d *Draft) remark.List {
	p.solving.Lock()
	defer p.solving.Unlock()
	return bump.StillOpen(p.solver, d.Base, d.File)
}

// renamedSince returns the sources that are downloaded under the name of one of the base, and stored under another.
func renamedSince(base, file *easyconfig.File) (renamings []checksum.Renaming) {
	plain := map[string]bool{}
	for _, source := range base.Sources() {
		plain[source.Name] = source.Name == source.DownloadName()
	}
	for _, source := range file.Sources() {
		if old := source.DownloadName(); plain[old] && source.Name != old {
			renamings = append(renamings, checksum.Renaming{Source: source, Old: old})
		}
	}
	return renamings
}
