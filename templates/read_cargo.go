package templates

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// A crate is a package of Cargo.lock.
type crate struct {
	Name, Version, Source, Checksum string

	repository, revision string // if it comes from git
}

func (c crate) python() string {
	parts := []string{c.Name, c.Version}
	if c.repository != "" {
		parts = append(parts, c.repository, c.revision)
	}
	return tuple(each(parts, literal)...)
}

func (c crate) fileName() string {
	if c.repository != "" {
		return fmt.Sprintf("%s-%s-%.8s.tar.xz", c.Name, c.Version, c.revision)
	}
	return c.Name + "-" + c.Version + ".tar.gz"
}

type cargoManifest struct {
	// A workspace's member inherits a value with a table, so these need not be strings.
	Package   map[string]any
	Workspace struct{ Package map[string]any }
	Bin       []struct{ Name string }
}

func (m cargoManifest) field(key string) string {
	own, _ := m.Package[key].(string)
	shared, _ := m.Workspace.Package[key].(string)
	return cmp.Or(own, shared)
}

func (d *Draft) readCargo() {
	manifest := decode[cargoManifest](d, "Cargo.toml")
	d.about(cmp.Or(manifest.field("homepage"), manifest.field("repository")), manifest.field("description"))
	d.atLeast("Rust", true, firstMatch(`^(\d+(?:\.\d+)*)$`, manifest.field("rust-version")), "Cargo.toml")
	if !d.found.ownChecks {
		for _, bin := range manifest.Bin {
			d.program(bin.Name)
		}
		if len(manifest.Bin) == 0 && d.has("src/main.rs") {
			d.program(manifest.field("name"))
		}
		d.found.evidence = "Cargo.toml"
	}
	lock := ""
	for file := range d.ownFiles() {
		if path.Base(file) == "Cargo.lock" && (lock == "" || len(file) < len(lock)) {
			lock = file
		}
	}
	if lock == "" {
		d.guess("crates", "none are listed, as there is no Cargo.lock; if the build needs any, "+
			"make one with 'cargo generate-lockfile' and add it as a patch")
		return
	}
	if d.archive.Text(lock) == "" {
		d.Open = append(d.Open, "list the crates by hand, as "+lock+" is empty or too large to read")
	}
	d.readCrates(lock)
}

func (d *Draft) readCrates(file string) {
	lock := decode[struct {
		Package  []crate
		Metadata map[string]string // the first format of the file has the sums here
	}](d, file)
	for _, c := range lock.Package {
		kind, address, _ := strings.Cut(c.Source, "+")
		u, err := url.Parse(address)
		switch {
		case c.Source == "": // part of the archive
			continue
		case address == "https://github.com/rust-lang/crates.io-index" || address == "https://index.crates.io/":
			c.Checksum = cmp.Or(c.Checksum, lock.Metadata[fmt.Sprintf("checksum %s %s (%s)", c.Name, c.Version, c.Source)])
		case kind == "git" && err == nil && u.Fragment != "":
			// Cargo looks a vendored crate up by the revision as Cargo.toml spells it, which may be shortened.
			c.revision, c.Checksum = u.Fragment, ""
			if stated := u.Query().Get("rev"); stated != "" && strings.HasPrefix(u.Fragment, stated) {
				c.revision = stated
			}
			c.repository = address[:strings.IndexAny(address, "?#")]
		default:
			d.Open = append(d.Open, fmt.Sprintf("add the crate %s %s by hand: EasyBuild cannot fetch it from %s", c.Name, c.Version, c.Source))
			continue
		}
		d.found.crates = append(d.found.crates, c)
	}
	slices.SortStableFunc(d.found.crates, func(a, b crate) int { return cmp.Compare(a.Name, b.Name) })
}
