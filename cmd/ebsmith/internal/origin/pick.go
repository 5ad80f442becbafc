package origin

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Pick asks for the change of one file to be made in other builds.
type Pick struct {
	File string
	// Was is the file before the change. Without it, that is File at the commit Since.
	Was, Since string
	// Onto names the targets. Without any, they are the other builds of File's version.
	Onto []string
}

// Picked tells what came of a Pick, besides the edits in the plan.
type Picked struct {
	// Targets holds a draft for each, edited or not. Others holds one for each remaining build, which is never written.
	Targets, Others []*draft.Draft
}

// AddTo adds the edits to a plan.
func (p Pick) AddTo(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) (picked Picked, err error) {
	change, err := p.change(ctx, plan, w)
	if err != nil {
		return picked, err
	}
	w.Tree = w.Tree.With(change.New)
	var paths []string
	for _, name := range p.Onto {
		path, err := w.Locate(name)
		if err != nil {
			return picked, err
		}
		paths = append(paths, w.Full(path))
	}
	if len(p.Onto) == 0 {
		for _, entry := range w.Tree.ReadEntries(change.New.Name()) {
			path := filepath.Join(filepath.Dir(change.New.Path()), entry.FileName)
			if !workspace.IsFile(path) { // one beside the changed file counts even if a tree hides it
				path = entry.Path()
			}
			paths = append(paths, path)
		}
	}
	seen := []string{change.New.Path()}
	if len(p.Onto) == 0 {
		seen = append(seen, change.Old.Path()) // a copy kept for --was is no build
	}
	for _, path := range paths {
		if slices.ContainsFunc(seen, func(other string) bool { return workspace.SameFile(other, path) }) {
			continue
		}
		seen = append(seen, path)
		switch target, err := w.Load(path); {
		case workspace.IsUnreadable(err):
			// One whose name has another version does not matter.
			if len(p.Onto) > 0 || strings.HasPrefix(filepath.Base(path), change.New.Name()+"-"+change.New.Version()) {
				plan.Unread = append(plan.Unread, err)
			}
		case err != nil:
			return picked, err
		case len(p.Onto) > 0 || target.Version() == change.New.Version() && isOwn(w, change.New.Path(), path):
			picked.Targets = append(picked.Targets, pickOnto(change, target, true))
		default:
			picked.Others = append(picked.Others, pickOnto(change, target, false))
		}
	}
	if err := plan.AddEdits(ctx, w, picked.Targets); err != nil {
		return picked, err
	}
	for _, d := range picked.Targets {
		if !d.IsRefused() && !d.Edits() {
			plan.Kept = append(plan.Kept, write.File{Path: d.Base.Path(), Text: d.Base.Source()})
		}
	}
	return picked, draft.TryEdits(ctx, w, picked.Others)
}

// change reads both sides. What gives a build its name stays behind.
func (p Pick) change(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) (change merge.Change, err error) {
	if change.New, err = w.LoadNamed(p.File); err != nil {
		return change, err
	}
	was := p.Was
	if was != "" {
		change.Old, err = w.LoadNamed(was)
	} else {
		was = "its text at " + p.Since
		change.Old, err = atCommit(ctx, w, change.New.Path(), p.Since)
	}
	switch old, now := change.Old, change.New; {
	case err != nil:
		return change, err
	case old.Source() == now.Source():
		return change, fmt.Errorf("%s does not differ from %s; name the state before the change with --since REF or --was FILE", p.File, was)
	case old.Name() != now.Name() || old.Version() != now.Version():
		return change, fmt.Errorf("%s is %s %s, but %s is %s %s; for a new version, use bump", p.File, now.Name(), now.Version(), was, old.Name(), old.Version())
	case old.Toolchain() != now.Toolchain():
		change.Except = append(change.Except, "toolchain")
	}
	if change.Old.Suffix() != change.New.Suffix() {
		change.Except = append(change.Except, "versionsuffix")
	}
	for _, name := range change.Except {
		plan.Remarks.Note(remark.Value, "the change of %s stays behind, as it would rename the other builds", name)
	}
	return change, nil
}

func atCommit(ctx context.Context, w *workspace.Workspace, path, ref string) (*easyconfig.File, error) {
	const advice = "give the file as it was with --was FILE"
	repo, err := git.Open(ctx, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, advice)
	}
	files, err := repo.Snapshot(ctx, ref)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	name, inside := repo.Name(path)
	if !inside || !files.Has(name) {
		return nil, fmt.Errorf("%s is not in %s; %s", w.Short(path), ref, advice)
	}
	src, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return easyconfig.Parse(ref+":"+name, string(src), w.Parse)
}

// isOwn reports whether a build lies where the changed file does. Another tree, such as EasyBuild's installation, is edited only on request.
func isOwn(w *workspace.Workspace, changed, build string) bool {
	root, known := w.RootOf(changed), map[string]string{}
	top := workspace.NearestWith(".git", filepath.Dir(changed), known)
	return workspace.SameFile(filepath.Dir(changed), filepath.Dir(build)) ||
		root != "" && (root == w.RootOf(build) || top != "" && top == workspace.NearestWith(".git", filepath.Dir(build), known))
}

// pickOnto merges the change into a build, which takes all of it or none. In a target, the parts that it has already are judged too.
func pickOnto(change merge.Change, build *easyconfig.File, isTarget bool) *draft.Draft {
	change, remarks := withPatchesFor(change, build)
	result := change.Onto(build)
	d := &draft.Draft{Base: build, Without: build, File: result.File, Donor: change.New, Remarks: remarks, ReplacesBase: true}
	if isTarget {
		d.Without = merge.Change{Old: change.New, New: change.Old, Except: change.Except}.Onto(build).File
	}
	for _, conflict := range result.Conflicts {
		d.Remarks.Open(remark.Refused, "%s", conflict)
	}
	if name := d.File.FileName(); name != build.FileName() {
		d.Remarks.Open(remark.Refused, "the change would turn it into %s", name)
	}
	for _, param := range easyconfig.Changed(d.Without, d.File) {
		checkForeign(d, param)
	}
	return d
}

// checkForeign leaves an open point where a parameter has gained what holds only for the donor's version or generation.
func checkForeign(d *draft.Draft, param string) {
	gained := func(spelled string) bool {
		return mentions(d.File, param, spelled) > mentions(d.Without, param, spelled)
	}
	switch theirs := d.Donor.Version(); {
	case theirs == d.File.Version():
	case param == "crates":
		d.Remarks.Open(remark.Value, "check crates: the change is for those of version %s", theirs)
	case param == "exts_list" && ofRelease(d) != nil:
		d.Remarks.Open(remark.Extension, "check the version of %s: the change has it from an address for %s", text.Some(ofRelease(d), 3), theirs)
	case strings.Contains(theirs, ".") && gained(theirs):
		d.Remarks.Open(remark.Value, "check %s: it now mentions %s, the version that the change was made for", param, theirs)
	}
	for _, spelled := range foreignVersions(d.Donor, d.File) {
		if isOfBuild(param) && gained(spelled) {
			d.Remarks.Open(remark.Value, "check %s: it now mentions %s, which is of the generation that the change was made for", param, spelled)
		}
	}
}

// ofRelease names the added extensions that the donor gets from a folder of its own version, as with Bioconductor.
func ofRelease(d *draft.Draft) (names []string) {
	for _, source := range d.Donor.Sources() {
		isIt := func(other easyconfig.Source) bool { return other.Name == source.Name }
		if slices.ContainsFunc(source.URLs(), func(url string) bool { return strings.Contains(url, "/"+d.Donor.Version()+"/") }) &&
			!source.IsPatch() && slices.ContainsFunc(d.File.Sources(), isIt) && !slices.ContainsFunc(d.Without.Sources(), isIt) {
			names = append(names, source.List.Owner.Name)
		}
	}
	return names
}

// foreignVersions returns how paths and options may spell the donor's toolchain and dependencies, where a file has other versions of them.
func foreignVersions(donor, file *easyconfig.File) (spellings []string) {
	if theirs := donor.Toolchain(); !theirs.IsSystem() && theirs.Version != file.Toolchain().Version {
		spellings = append(spellings, theirs.Version)
	}
	short := func(dep easyconfig.Dependency) string { // as in lib/python3.12
		parts := strings.Split(dep.Version, ".")
		return strings.ToLower(dep.Name) + strings.Join(parts[:min(2, len(parts))], ".")
	}
	for _, theirs := range donor.Dependencies() {
		own, ok := file.Dependency(theirs.Name)
		if ok && !strings.HasPrefix(own.Version, theirs.Version) && !strings.Contains(file.Version(), theirs.Version) && strings.Contains(theirs.Version, ".") {
			spellings = append(spellings, theirs.Version)
		}
		if ok && short(own) != short(theirs) {
			spellings = append(spellings, short(theirs))
		}
	}
	return text.Distinct(spellings)
}

// isOfBuild reports whether a parameter holds options, commands or paths. The others have versions of their own.
func isOfBuild(param string) bool {
	return strings.HasSuffix(param, "opts") || strings.HasSuffix(param, "cmds") || strings.HasPrefix(param, "sanity_check_") || strings.HasPrefix(param, "modextra")
}

// mentions counts the strings of a parameter that spell out a version. Names of patches and versions of other software do not count.
func mentions(file *easyconfig.File, param, version string) (count int) {
	for value := range file.Param(param).Strings() {
		if s := value.Text(); s != version && strings.Contains(s, version) && !strings.HasSuffix(s, ".patch") {
			count++
		}
	}
	return count
}
