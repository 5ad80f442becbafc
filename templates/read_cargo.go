package templates

import (
	"cmp"
)

func (c Crate) python() string { return tuple(each(c.Items(), literal)...) }

func (d *Draft) readCargo() {
	manifest := decode[cargoManifest](&d.reader, "Cargo.toml")
	d.about(cmp.Or(manifest.field("homepage"), manifest.field("repository")), manifest.field("description"))
	locks, _ := d.locks(nil)
	d.bound(d.rustBound(locks), true)
	if !d.found.ownChecks {
		for _, bin := range manifest.Bin {
			d.program(bin.Name)
		}
		if len(manifest.Bin) == 0 && d.has("src/main.rs") {
			d.program(manifest.field("name"))
		}
		d.found.evidence = "Cargo.toml"
	}
	if locks == nil {
		d.guess("crates", "none are listed, as there is no Cargo.lock; if the build needs any, "+
			"make one with 'cargo generate-lockfile' and add it as a patch")
	}
	for _, lock := range locks {
		crates, foreign := d.crates(lock)
		d.found.crates, d.Open = append(d.found.crates, crates...), append(d.Open, foreign...)
	}
	d.found.crates = SortCrates(d.found.crates)
}
