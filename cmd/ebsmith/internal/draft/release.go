package draft

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// maxFetched bounds the archives that are fetched for one draft's needs. Others count once they are on disk.
const maxFetched = 20

// folders returns where the files of the draft, or of its base, may lie besides the usual places.
func (p *pipeline) folders(d *Draft, file *easyconfig.File) []string {
	folders := append([]string{filepath.Dir(file.Path())}, d.sourceFolders()...)
	for _, root := range p.TreeRoots {
		if !slices.Contains(p.Roots, root.Path) {
			folders = append(folders, root.Path)
		}
	}
	return slices.Compact(folders)
}

// read returns the readings of the draft's archives that are on disk.
func (p *pipeline) read(d *Draft) []release.Reading {
	return p.judge.Read(d.File, p.folders(d, d.File))
}

// readBase leaves out an archive whose name now stands for the new release.
func (p *pipeline) readBase(d *Draft) []release.Reading {
	taken := map[string]bool{}
	for _, source := range d.changedArchives() {
		taken[source.Name] = true
	}
	return slices.DeleteFunc(p.judge.Read(d.Base, p.folders(d, d.Base)), func(r release.Reading) bool { return taken[r.Source.Name] })
}

// A part is the top level, a component or an extension, in the draft and in its base alike.
type part struct {
	scope easyconfig.Scope
	name  string
}

func partOf(source easyconfig.Source) part { return part{source.List.Scope, source.List.Owner.Name} }

// changedArchives returns those that the base does not have.
func (d *Draft) changedArchives() (changed []easyconfig.Source) {
	former := map[part][2]string{}
	for _, list := range d.Base.SourceLists() {
		if old, found := release.ArchiveOf(d.Base, list); found {
			former[partOf(old)] = [2]string{old.Name, cmp.Or(list.Owner.Version, d.Base.Version())}
		}
	}
	for _, list := range d.File.SourceLists() {
		source, found := release.ArchiveOf(d.File, list)
		if found && former[partOf(source)] != [2]string{source.Name, cmp.Or(list.Owner.Version, d.File.Version())} {
			changed = append(changed, source)
		}
	}
	return changed
}
