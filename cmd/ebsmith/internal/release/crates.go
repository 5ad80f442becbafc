package release

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func crateRules() []lint.Rule {
	withKnot := func(crates, source string) lint.Example {
		return lint.Example{Text: "easyblock = 'Cargo'\n" + demoSource + "crates = [" + crates + "]\n", Release: map[string]string{
			"Cargo.toml": "[package]\nname = \"demo\"\n",
			"Cargo.lock": "[[package]]\nname = \"knot\"\nversion = \"1.5.0\"\nsource = \"" + source + "\"\n",
		}}
	}
	const registry, git, commit = "registry+https://github.com/rust-lang/crates.io-index", "https://example.org/knot", "3512a9f3"
	const fromGit = "('knot', '1.5.0', '" + git + "', '" + commit + "')"
	return []lint.Rule{{
		ID: "crates-stale", Severity: lint.Error,
		Finds: "A list of `crates` that lacks some of `Cargo.lock`, as the patches leave that. No crate is fetched for this.",
		Why:   "Cargo runs offline, and stops at the first crate that it does not find.",
		Fix:   "Makes the crates and their checksums those of the lock. The sum of a crate from git is left to `ebsmith checksum`.",
		Bad:   withKnot("('knot', '1.4.0')", registry), Good: withKnot("('knot', '1.5.0')", registry),
	}, {
		ID: "crate-unusable", Severity: lint.Error,
		Finds: "A crate of `Cargo.lock` that EasyBuild cannot hand to Cargo: one from another registry, or one from git that is asked for by a tag.",
		Why:   "EasyBuild redirects a git source by its commit or its branch only, so Cargo finds no copy and stops.",
		Bad:   withKnot(fromGit, "git+"+git+"?tag=v1.5#"+commit), Good: withKnot(fromGit, "git+"+git+"?rev="+commit+"#"+commit),
	}}
}

// TakesCrates reports whether a file must list the crates of its sources.
func TakesCrates(file *easyconfig.File) bool {
	letsCargoFetch := file.Param("offline").Exists() && !file.Param("offline").Truth()
	return (file.Param("crates").Exists() || file.Easyblock().Is("Cargo")) && !letsCargoFetch
}

// Locked is what the locks in a file's archives ask for.
type Locked struct {
	Crates []buildfile.Crate
	// Locks names the locks, and Doubts holds the archives whose lock is not known.
	Locks  []string
	Doubts []LockDoubt
}

// A LockDoubt says why the crates of an archive cannot be told.
type LockDoubt struct {
	Source easyconfig.Source
	Why    string
}

// LockedBy gathers the crates of some archives.
func LockedBy(readings []Reading) (locked Locked) {
	for _, r := range readings {
		if isWheel(r.Source) {
			continue
		}
		if doubt := r.lockDoubt(); doubt != "" {
			locked.Doubts = append(locked.Doubts, LockDoubt{r.Source, doubt})
			continue
		}
		own := r.Of(buildfile.Cargo).Locks
		locked.Crates = append(locked.Crates, own.Crates...)
		for _, lock := range own.Used {
			locked.Locks = append(locked.Locks, path.Join(r.Source.List.Owner.Name, lock))
		}
	}
	locked.Crates = buildfile.SortCrates(locked.Crates)
	return locked
}

func (r *Reading) lockDoubt() string {
	const lock = "Cargo.lock"
	for i, result := range r.Tried {
		isKnown := result.Verdict == patch.Applies || result.Verdict == patch.Merged
		if !isKnown && (strings.Contains(r.patchText(i), lock) || strings.Contains(r.Patches[i].Name, lock)) {
			return r.Patches[i].Name + " changes " + lock
		}
	}
	for _, source := range r.Source.List.Sources[1:] {
		if strings.Contains(source.Name, lock) && (!source.IsPatch() || !IsDiff(source)) {
			return source.Name + " takes the place of the lock"
		}
	}
	for _, command := range r.recipe.commands {
		if line := strings.Join(command, " "); strings.Contains(line, lock) || strings.Contains(line, "cargo update") {
			return "a command of the file changes " + lock
		}
	}
	if at := slices.IndexFunc(r.Damaged, func(fault buildfile.Damage) bool { return path.Base(fault.File) == lock }); at >= 0 {
		return r.Damaged[at].String()
	}
	if own := r.Of(buildfile.Cargo).Locks; own.HasManifest && own.Used == nil {
		return r.Source.Name + " has no " + lock
	}
	return r.Absent
}

// Renew makes the crates of a file those of the locks, and leaves the new sums blank. It drops none while a lock is not known.
func (l Locked) Renew(file *easyconfig.File) (renewed *easyconfig.File, added, dropped int, err error) {
	edit := newCrateEdit(file, l.Crates, l.Doubts == nil)
	renewed, err = edit.apply()
	return renewed, len(edit.added), len(edit.stale), err
}

// Sums returns those that the locks record, by the name of the file.
func (l Locked) Sums() map[string]string {
	sums := map[string]string{}
	for _, crate := range l.Crates {
		sums[crate.FileName()] = crate.SHA256
	}
	return sums
}

// runsCargo reports whether the build is certain to run Cargo.
func (r *Reading) runsCargo() bool {
	return r.recipe.first() == buildfile.Cargo || slices.ContainsFunc(r.Of(buildfile.Python).Requires, func(need requirement.Requirement) bool {
		return need.Build && facts.BuildsWithCargo(need.Name)
	})
}

func (h *hearing) checkCrates() {
	if !TakesCrates(h.File) {
		return
	}
	listed := map[string]bool{}
	for _, crate := range CratesOf(h.File) {
		listed[crate.Name] = true
	}
	for _, r := range h.readings {
		if isWheel(r.Source) || r.vendors || r.lockDoubt() != "" {
			continue
		}
		locks, place := r.Of(buildfile.Cargo).Locks, cmp.Or(h.File.ParamKey("crates").Site(), placeOf(r.Source))
		var found []*lint.Finding
		for _, foreign := range locks.Foreign {
			found = append(found, h.ReportAs("crate-unusable", place, "%s%s", r.owner(), foreign).StandsFor(r.Source.Name, foreign))
		}
		var lacking []string
		for _, crate := range locks.Crates {
			if !listed[crate.FileName()] {
				lacking = append(lacking, crate.Name+" "+crate.Version)
			}
		}
		if lacking != nil {
			f := h.ReportAs("crates-stale", place, "%scrates lacks %s, which %s asks for", r.owner(), text.Some(lacking, 5), text.Some(locks.Used, 3))
			h.offer(f.StandsFor(lacking...), "renew the crates", h.withRenewedCrates, "crates", "checksums")
			found = append(found, f)
		}
		for _, f := range found {
			if !r.runsCargo() {
				f.Soften()
			}
		}
	}
}

func (h *hearing) withRenewedCrates() (*easyconfig.File, error) {
	locked := LockedBy(h.readings)
	file, _, _, err := locked.Renew(h.File)
	if err != nil {
		return nil, err
	}
	options := checksum.Options{Known: locked.Sums(), Folders: h.folders, OnDisk: func(easyconfig.Source) bool { return true }}
	file, _, err = checksum.Update(h.judge.Ctx, file, h.judge.Finder, options)
	return file, err
}
