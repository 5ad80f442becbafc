package draft

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft/patches"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// IsRefused reports whether the draft cannot be made. Its open points say why.
func (d *Draft) IsRefused() bool { return d.Remarks.HasOpenOf(remark.Refused) }

// Edits reports whether the draft would change its base, or put a patch beside it.
func (d *Draft) Edits() bool {
	return !d.IsRefused() && (d.File.Source() != d.Base.Source() || len(d.copies) > 0)
}

// before returns the file that has the faults which are not the draft's doing.
func (d *Draft) before() *easyconfig.File { return cmp.Or(d.Without, d.Base) }

// AddEdits takes drafts that a Donor's change was merged into through their steps. Each has the path of its base, and stays there.
// Those that fit and still change something join the plan.
func (p *Plan) AddEdits(ctx context.Context, w *workspace.Workspace, drafts []*Draft) error {
	run := &pipeline{Workspace: *w, ctx: ctx, plan: p}
	if err := run.fit(drafts, true); err != nil {
		return err
	}
	if err := run.forEach("renewing checksums", run.sumAdded); err != nil {
		return err
	}
	run.Tree = run.Tree.With(filesOf(run.drafts)...)
	err := run.lint()
	p.Drafts = append(p.Drafts, slices.DeleteFunc(run.drafts, func(d *Draft) bool { return !d.Edits() })...)
	return err
}

// TryEdits only tells which of such drafts fit. It downloads nothing, so patches are tried on the sources that are on disk.
func TryEdits(ctx context.Context, w *workspace.Workspace, drafts []*Draft) error {
	return (&pipeline{Workspace: *w, ctx: ctx}).fit(drafts, false)
}

// fit runs the steps that may refuse an edit or find it needless, and leaves the pipeline with the other drafts.
func (p *pipeline) fit(drafts []*Draft, fetches bool) (err error) {
	if p.solver, err = p.Solver(); err != nil {
		return err
	}
	p.judge = p.Judge(p.ctx)
	sift := func() {
		p.drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *Draft) bool { return d.IsRefused() || d.File.Source() == d.before().Source() })
	}
	sift()
	for _, d := range p.drafts {
		p.fitDependencies(d)
		for _, variable := range bump.EmptiedIn(d.File.Source, p.Tree, d.before(), d.File) {
			if !strings.Contains(d.Donor.Source(), variable) {
				d.Remarks.Open(remark.Refused, "the change removes the dependency that sets $%s, which this file uses", variable)
			}
		}
	}
	sift()
	err = p.forEach("trying patches", func(d *Draft) error { return p.tryAdded(d, fetches) })
	sift()
	return err
}

// fitDependencies gives the added dependencies the versions of the draft's generation, and refuses one that the generation lacks.
func (p *pipeline) fitDependencies(d *Draft) {
	own, theirs := d.File.Toolchain(), d.Donor.Toolchain()
	if own == theirs || !d.Edits() {
		return
	}
	// The donor's choice holds where it leads to the very same easyconfigs.
	isShared := func(dep easyconfig.Dependency) bool {
		entry := p.Tree.Resolve(own, dep.Spec)
		return entry != nil && entry == p.Tree.Resolve(theirs, dep.Spec)
	}
	added := addedDependencies(d.Base, d.File)
	if len(d.File.Arches()) > 1 || slices.ContainsFunc(added, func(dep easyconfig.Dependency) bool { return !isShared(dep) }) ||
		p.Tree.GenerationOf(own) != p.Tree.GenerationOf(theirs) {
		result := bump.Fit(p.solver, d.Base, d.Donor, d.File)
		d.Choices = append(d.Choices, result.Choices...)
		for _, said := range result.Remarks {
			if said.Kind == remark.Missing {
				if said.Kind = remark.Refused; !own.IsSystem() && !p.Tree.HasToolchain(own) {
					said.Text += "; no tree has that toolchain, so name one that does with --robot"
				}
			}
			d.Remarks.Add(said)
		}
		if d.IsRefused() {
			return
		}
		d.File = result.File
	}
	for _, dep := range addedDependencies(d.Base, d.File) {
		if p.Tree.Resolve(own, dep.Spec) == nil && p.Tree.Resolve(theirs, dep.Spec) != nil {
			d.Remarks.Open(remark.Refused, "no easyconfig provides %s %s%s for %s", dep.Name, dep.Version, dep.Suffix, own)
		}
	}
}

// addedDependencies returns those that are new or have another version.
func addedDependencies(base, file *easyconfig.File) []easyconfig.Dependency {
	return slices.DeleteFunc(slices.Clone(file.Dependencies()), func(dep easyconfig.Dependency) bool {
		return dep.External || slices.ContainsFunc(base.Dependencies(), func(old easyconfig.Dependency) bool { return old.Spec == dep.Spec })
	})
}

func (p *pipeline) tryAdded(d *Draft, fetches bool) error {
	d.Folders = append(d.Folders, filepath.Dir(d.Donor.Path()))
	file, remarks := patches.TryAdded(d.before(), d.File, func(lists []*easyconfig.SourceList) []release.Reading {
		for _, list := range lists {
			for _, source := range list.Sources {
				if fetches && source.Kind != easyconfig.KindCrate && p.judge.Finder.Stored(d.File, source, p.folders(d, d.File)) == "" {
					_, _ = p.obtain(d, d.File, source) // the trial says that it is not at hand
				}
			}
		}
		return p.judge.ReadLists(d.File, lists, p.folders(d, d.File))
	})
	// If the patches were all that the change brought, only the layout of the sums would remain of it.
	if file != d.File && len(file.Sources()) == len(d.Base.Sources()) && slices.Equal(sumsOf(file), sumsOf(d.Base)) &&
		!slices.ContainsFunc(easyconfig.Changed(d.Base, file), func(name string) bool { return name != "checksums" }) {
		file = d.Base
	}
	d.File = file
	d.Remarks.Add(remarks...)
	p.listCopies(d)
	return p.ctx.Err()
}

func sumsOf(file *easyconfig.File) (sums []string) {
	for _, source := range file.Sources() {
		for _, sum := range source.SHA256Sums() {
			sums = append(sums, sum.Text())
		}
	}
	return sums
}

// sumAdded computes the sums that neither the base nor the donor has. A file that only comes from another address keeps its own.
func (p *pipeline) sumAdded(d *Draft) error {
	vouched, addresses := map[string]bool{}, map[string][]string{}
	for _, source := range slices.Concat(d.Donor.Sources(), d.Base.Sources()) {
		vouched[source.Name], addresses[source.Name] = true, source.URLs()
	}
	for _, source := range d.Base.Sources() {
		for _, url := range source.URLs() {
			vouched[url] = true
		}
	}
	var moved []string
	for _, source := range d.File.Sources() {
		if urls, known := addresses[source.Name]; known && !source.IsPatch() && !slices.Equal(urls, source.URLs()) && !donorHas(d, source) {
			moved = append(moved, source.Name)
		}
	}
	if len(moved) > 0 {
		d.Remarks.Note(remark.Source, "%s has a new address, which was not asked; try it with: ebsmith checksum --check --refetch %s", moved[0], p.Short(d.File.Path()))
	}
	return p.renew(d, checksum.Options{Keeps: func(source easyconfig.Source) bool {
		if !source.List.Checksums.Exists() { // it has done without sums so far
			return vouched[source.Name]
		}
		isKnown := vouched[source.Name] || slices.ContainsFunc(source.URLs(), func(url string) bool { return vouched[url] })
		return isKnown && (len(source.SHA256Sums()) > 0 || source.Checksum.Kind() == easyconfig.None || !source.IsPatch() && source.Checksum.Truth())
	}})
}

// donorHas reports whether the donor gets the same file from the same addresses.
func donorHas(d *Draft, source easyconfig.Source) bool {
	return slices.ContainsFunc(d.Donor.Sources(), func(theirs easyconfig.Source) bool {
		return theirs.Name == source.Name && slices.Equal(theirs.URLs(), source.URLs())
	})
}

// finishCopy has the steps for a new file that is upstream's with a site's edits. It gets written whatever they find.
func (p *pipeline) finishCopy(d *Draft) error {
	if err := p.tryCarried(d, true); err != nil {
		return err
	}
	return p.sumAdded(d)
}

// tryCarried tries the patches that a copy has of the site's old file.
func (p *pipeline) tryCarried(d *Draft, fetches bool) error {
	isNewSource, said := d.Donor.Version() != d.File.Version(), d.Remarks
	d.Remarks = nil
	if err := p.tryAdded(d, fetches && isNewSource); err != nil {
		return err
	}
	for _, r := range d.Remarks {
		if r.Kind == remark.Refused {
			r.Kind = remark.Patch
		} else if r.Open && !isNewSource { // the site has used the patch with this source
			continue
		}
		said.Add(r)
	}
	d.Remarks = said
	return nil
}
