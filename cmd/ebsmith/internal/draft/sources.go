package draft

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// checkOwnSource keeps the old release from being installed under the new number.
func (p *pipeline) checkOwnSource(d *Draft) error {
	if d.Base == nil || d.Base.Version() == d.File.Version() || d.Remarks.HasOpenOf(remark.Source) {
		return nil
	}
	for _, arch := range d.File.Arches() {
		base, baseErr := d.Base.ForArch(arch)
		file, err := d.File.ForArch(arch)
		if baseErr != nil || err != nil {
			continue // a file may refuse a CPU that it does not know
		}
		if stale, found := staleSource(base, file); found {
			d.Remarks.Open(remark.Source, "line %d: %s is still fetched as it was for %s; make it the source of %s",
				file.Lines().Position(stale.Spec.Site().Start).Line, stale.Name, base.Version(), file.Version())
			break
		}
	}
	return nil
}

// staleSource returns an own source of the software that comes from where it did before: one that is only stored under a
// new name, or the first if none has moved.
func staleSource(base, file *easyconfig.File) (stale easyconfig.Source, found bool) {
	names := map[string][]string{}
	for _, source := range base.Sources() {
		names[originOf(source)] = append(names[originOf(source)], source.Name)
	}
	own := ownSources(base, file)
	moved := false
	for _, source := range own {
		switch before, known := names[originOf(source)]; {
		case !known:
			moved = true
		case !slices.Contains(before, source.Name):
			return source, true
		case source.List.Scope != easyconfig.TopLevel && source.Position == 0 && source.List.Owner.Version == file.Version():
			return source, true
		}
	}
	if moved || len(own) == 0 {
		return stale, false
	}
	return own[0], true
}

// ownSources returns those of the top level, and of the parts that have the software's name or had its version.
func ownSources(base, file *easyconfig.File) (own []easyconfig.Source) {
	isOwn := map[string]bool{}
	for _, list := range base.SourceLists() {
		part := list.Owner
		if list.Scope == easyconfig.TopLevel || part.Version == base.Version() || facts.PythonName(part.Name) == facts.PythonName(base.Name()) {
			isOwn[part.Name] = true
		}
	}
	for _, source := range file.Sources() {
		if source.Kind == easyconfig.KindSource && isOwn[source.List.Owner.Name] || release.IsOwnCrate(base, source) {
			own = append(own, source)
		}
	}
	return own
}

// originOf goes by the name of a file that people must fetch themselves.
func originOf(source easyconfig.Source) string { return cmp.Or(source.Origin(), source.Name) }
