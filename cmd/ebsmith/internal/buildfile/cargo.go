package buildfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A Crate is a package of Cargo.lock that a build has to fetch.
type Crate struct {
	Name, Version string
	// SHA256 is that of a crate from crates.io. One from git has a Repository and a Revision instead.
	SHA256, Repository, Revision string
}

// Items returns those of the crate's tuple in an easyconfig.
func (c Crate) Items() []string {
	if c.Repository == "" {
		return []string{c.Name, c.Version}
	}
	return []string{c.Name, c.Version, c.Repository, c.Revision}
}

// FileName returns the name under which EasyBuild stores the crate.
func (c Crate) FileName() string {
	if c.Repository != "" {
		return fmt.Sprintf("%s-%s-%.8s.tar.xz", c.Name, c.Version, c.Revision)
	}
	return c.Name + "-" + c.Version + ".tar.gz"
}

// SortCrates puts crates into the order in which EasyBuild's own tool lists them, each once.
func SortCrates(crates []Crate) []Crate {
	slices.SortStableFunc(crates, func(a, b Crate) int { return slices.Compare(a.Items(), b.Items()) })
	return slices.CompactFunc(crates, func(a, b Crate) bool { return a.FileName() == b.FileName() })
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

// Locks are the Cargo.lock files of a release.
type Locks struct {
	// Crates are those of the Used locks. Others are the locks that a build is not thought to use.
	Crates       []Crate
	Used, Others []string
	// HasManifest tells that there is a Cargo.toml, and Foreign has an open point for each crate that EasyBuild cannot fetch.
	HasManifest bool
	Foreign     []string
}

func (r *reader) cargo(b *Build) {
	manifest := decode[cargoManifest](r, path.Join(r.start, "Cargo.toml"))
	b.Homepage, b.Description = cmp.Or(manifest.field("homepage"), manifest.field("repository")), manifest.field("description")
	b.Installs.Evidence = "Cargo.toml"
	if r.has(path.Join(r.start, "Cargo.toml")) {
		b.File = "Cargo.toml"
	}
	for _, bin := range manifest.Bin {
		add(&b.Installs.Programs, bin.Name)
	}
	if len(manifest.Bin) == 0 && r.has(path.Join(r.start, "src/main.rs")) {
		add(&b.Installs.Programs, manifest.field("name"))
	}
	locks := &b.Locks
	locks.Used, locks.Others = r.locks()
	b.bound(r.rustBound(locks.Used))
	for _, lock := range locks.Used {
		crates, foreign := r.crates(lock)
		locks.Crates, locks.Foreign = append(locks.Crates, crates...), append(locks.Foreign, foreign...)
	}
	for file := range r.ownFiles() {
		locks.HasManifest = locks.HasManifest || path.Base(file) == "Cargo.toml"
	}
}

// locks returns those that Cargo would use if it ran in the start folder, in some others, and for the manifests
// that pyproject.toml names. If that gives none, it takes those nearest to the top.
func (r *reader) locks() (used, others []string) {
	tools := r.pyproject().Tool
	folders := slices.Clone(r.folders)
	for _, module := range append(tools.SetuptoolsRust.Modules, struct{ Path string }{tools.Maturin.Manifest}) {
		if module.Path != "" {
			folders = append(folders, path.Join(r.start, path.Dir(module.Path)))
		}
	}
	if tools.Maturin.Manifest == "" {
		folders = append(folders, r.start)
	}
	for _, folder := range folders {
		if lock := r.lockAbove(path.Clean(folder)); lock != "" && !slices.Contains(used, lock) {
			used = append(used, lock)
		}
	}
	for file := range r.ownFiles() {
		if path.Base(file) == "Cargo.lock" && !slices.Contains(used, file) {
			others = append(others, file)
		}
	}
	if used != nil || others == nil {
		return used, others
	}
	depth := func(file string) int { return strings.Count(file, "/") }
	slices.SortStableFunc(others, func(a, b string) int { return depth(a) - depth(b) })
	count := sort.Search(len(others), func(i int) bool { return depth(others[i]) > depth(others[0]) })
	return others[:count], others[count:]
}

// lockAbove finds the lock of a folder, which for the member of a workspace lies further up.
func (r *reader) lockAbove(folder string) string {
	for ; filepath.IsLocal(folder); folder = path.Dir(folder) {
		if lock := path.Join(folder, "Cargo.lock"); r.has(lock) {
			return lock
		}
		if folder == "." {
			break
		}
	}
	return ""
}

// crates returns those of a lock, and says what to do about the ones that EasyBuild cannot fetch.
func (r *reader) crates(file string) (crates []Crate, foreign []string) {
	if r.archive.Text(file) == "" {
		r.damage(file, "it is empty or too large")
	}
	lock := decode[struct {
		Package  []struct{ Name, Version, Source, Checksum string }
		Metadata map[string]string // the first format of the file has the sums here
	}](r, file)
	for _, p := range lock.Package {
		kind, address, _ := strings.Cut(p.Source, "+")
		crate := Crate{Name: p.Name, Version: p.Version}
		switch u, err := url.Parse(address); {
		case p.Source == "": // part of the archive
			continue
		case !IsPlainName(p.Name) || !IsPlainName(p.Version):
			r.damage(file, fmt.Sprintf("%.40q %.40q is no crate", p.Name, p.Version))
			continue
		case address == "https://github.com/rust-lang/crates.io-index" || address == "https://index.crates.io/":
			sum := cmp.Or(p.Checksum, lock.Metadata[fmt.Sprintf("checksum %s %s (%s)", p.Name, p.Version, p.Source)])
			if len(sum) == 2*sha256.Size && strings.Trim(sum, "0123456789abcdef") == "" {
				crate.SHA256 = sum
			}
		case kind == "git" && err == nil && IsPlainName(u.Fragment):
			// Cargo looks a vendored crate up by the revision as Cargo.toml spells it, which may be shortened.
			crate.Repository, crate.Revision = address[:strings.IndexAny(address, "?#")], u.Fragment
			if stated := u.Query().Get("rev"); stated != "" && strings.HasPrefix(u.Fragment, stated) {
				crate.Revision = stated
			} else if stated != "" || u.Query().Has("tag") {
				// EasyBuild redirects Cargo to a vendored copy only by a commit or a branch.
				foreign = append(foreign, fmt.Sprintf("patch Cargo.toml and Cargo.lock to ask for the crate %s by its commit, %s: EasyBuild cannot redirect %s",
					p.Name, u.Fragment, u.RawQuery))
			}
		default:
			foreign = append(foreign, fmt.Sprintf("add the crate %s %s by hand: EasyBuild cannot fetch it from %s", p.Name, p.Version, p.Source))
			continue
		}
		crates = append(crates, crate)
	}
	return crates, foreign
}

// rustBound takes the highest of what the manifests state, what their edition takes, and what it takes to read the locks.
func (r *reader) rustBound(locks []string) (bound requirement.Requirement) {
	raise := func(to, what, file string) {
		if version.Compare(to, bound.Bounds.Min) > 0 {
			bound = atLeast(requirement.Software, "Rust", to, file)
			bound.Reason = what + bound.Reason
		}
	}
	manifests := []string{path.Join(r.start, "Cargo.toml"), path.Join(r.start, r.pyproject().Tool.Maturin.Manifest)}
	for _, lock := range locks {
		manifests = append(manifests, path.Join(path.Dir(lock), "Cargo.toml"))
	}
	for _, file := range manifests {
		manifest := decode[cargoManifest](r, file)
		raise(firstMatch(`^`+dotted+`$`, manifest.field("rust-version")), "", file)
		raise(map[string]string{"2021": "1.56", "2024": "1.85"}[manifest.field("edition")], "the edition in ", file)
	}
	for _, lock := range locks {
		if firstMatch(`(?m)^version = (\d+)\s*$`, r.archive.Text(lock)) == "4" {
			raise("1.78", "the format of ", lock)
		}
	}
	return bound
}
