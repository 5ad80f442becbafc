package draft

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft/patches"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// keepPatches runs before the releases are read and the sums refreshed: patches keep their file names, and those to be copied are listed.
func (p *pipeline) keepPatches(d *Draft) error {
	if d.Base == nil {
		return nil
	}
	file, remarks := patches.KeepNames(d.Base, d.File, func(patch easyconfig.Source, name string) bool {
		patch.Name = name
		path, _ := p.findPatch(d, patch)
		return path != ""
	})
	d.File = file
	// The step runs again after the extensions have moved.
	d.Remarks.Add(slices.DeleteFunc(remarks, func(r remark.Remark) bool { return slices.Contains(d.Remarks, r) })...)
	p.listCopies(d)
	return nil
}

// tryPatches runs after the new sources are fetched.
func (p *pipeline) tryPatches(d *Draft) error {
	if d.Base == nil {
		return nil
	}
	file, remarks := patches.Try(d.Base, d.File, func(lists []*easyconfig.SourceList) []release.Reading {
		for _, list := range lists {
			for _, source := range list.Sources {
				if source.Kind == easyconfig.KindSource || source.IsPatch() && p.judge.Finder.Stored(d.File, source, p.folders(d, d.File)) == "" {
					_, _ = p.obtain(d, d.File, source) // the step for checksums says why it cannot be had
				}
			}
		}
		return p.judge.ReadLists(d.File, lists, p.folders(d, d.File))
	})
	d.File = file
	d.Remarks.Add(remarks...)
	p.listCopies(d)
	p.checkPatchVariables(d)
	return nil
}

func (p *pipeline) checkPatchVariables(d *Draft) {
	for _, source := range d.File.Sources() {
		if !source.IsPatch() {
			continue
		}
		added := sync.OnceValue(func() string {
			return strings.Join(regexp.MustCompile(`(?m)^[+!].*\n`).FindAllString(p.patchText(d, source), -1), "")
		})
		for _, variable := range bump.EmptiedIn(added, p.Tree, d.Base, d.File) {
			d.Remarks.Open(remark.Patch, "%s uses $%s, which no dependency sets any more", source.Name, variable)
		}
	}
}

// findPatch looks where EasyBuild would from the result's folder, and then beside the base or the donor and in EasyBuild's
// installation. From these it must be copied, so that the result does not hang on one machine.
func (p *pipeline) findPatch(d *Draft, patch easyconfig.Source) (path string, onlyAtBase bool) {
	software, elsewhere := patch.Location()
	if !filepath.IsLocal(patch.Name) || patch.IsURL() {
		return "", false
	}
	if path := workspace.FindPatch(p.Tree, d.File.Path(), patch); path != "" {
		return path, false
	}
	for _, file := range []*easyconfig.File{d.Base, cmp.Or(d.Donor, d.Base)} {
		if path := filepath.Join(filepath.Dir(file.Path()), patch.Name); !elsewhere && workspace.IsFile(path) {
			return path, true
		}
	}
	return p.Installed(software, patch.Name)
}

func (p *pipeline) listCopies(d *Draft) {
	d.copies = map[string]string{}
	for _, source := range d.File.Sources() {
		if !source.IsPatch() {
			continue
		}
		path, needed := p.findPatch(d, source)
		byHand := remark.Remark{Kind: remark.Patch, Open: true, Text: "copy " + p.Short(path) + " to " + source.Name + " beside the result"}
		switch {
		case !needed:
		case source.Name == filepath.Base(path): // copies go directly beside the result
			d.copies[source.Name] = path
		case !slices.Contains(d.Remarks, byHand):
			d.Remarks.Add(byHand)
		}
	}
}

// patchText returns the content of a source that is a patch and can be found, and else "".
func (p *pipeline) patchText(d *Draft, source easyconfig.Source) string {
	if !source.IsPatch() {
		return ""
	}
	path, _ := p.findPatch(d, source)
	text, _ := workspace.ReadText(path) // lint tells of a patch that is missing
	return text
}
