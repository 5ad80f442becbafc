package draft

import (
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// updateExtensions moves the extensions to their newest releases, if the draft asks for that.
func (p *pipeline) updateExtensions(d *Draft) error {
	if !d.UpdatesExtensions {
		return nil
	}
	return p.askIndexes(d, func(request extension.Request) (extension.Result, error) { return extension.Update(p.ctx, request) })
}

// followIndexes mends the names of the sources that a new version has, where an index spells them otherwise.
func (p *pipeline) followIndexes(d *Draft) error {
	if d.Base == nil || !slices.ContainsFunc(easyconfig.Changed(d.Base, d.File), func(name string) bool {
		return name == "version" || name == "exts_list" || name == "components"
	}) {
		return nil
	}
	isAtHand := func(file *easyconfig.File, source easyconfig.Source) bool {
		if d.KnownSums[source.Name] != "" {
			return true
		}
		_, err := p.obtain(d, file, source)
		return err == nil
	}
	return p.askIndexes(d, func(request extension.Request) (extension.Result, error) {
		return extension.FollowIndexes(p.ctx, extension.Renaming{Request: request, IsAtHand: isAtHand})
	})
}

// obtain gets a source from wherever the step for checksums would.
func (p *pipeline) obtain(d *Draft, file *easyconfig.File, source easyconfig.Source) (path string, err error) {
	place := fetch.Place{Location: file.Name(), Name: source.Name}
	if path = place.Find(d.sourceFolders()...); path != "" {
		return path, nil
	}
	found, err := p.Finder().Obtain(p.ctx, file, source)
	return found.Path, err
}

func (p *pipeline) askIndexes(d *Draft, ask func(extension.Request) (extension.Result, error)) error {
	client, err := p.Releases(fetch.Place{Location: d.File.Name(), Extension: true})
	if err != nil {
		return err
	}
	result, err := ask(extension.Request{
		File: d.File, Base: d.Base, Trees: p.Tree, Client: client, Pinned: d.PinnedExtensions, Progress: p.Progress.Of(workspace.LookingUp),
	})
	if err != nil && p.plan.GoesOn && p.ctx.Err() == nil {
		d.Remarks.Open(remark.Extension, "its extensions stay as they are: %s", p.Short(err.Error()))
		return nil
	}
	if err != nil {
		return err
	}
	maps.Copy(result.Sums, d.KnownSums)
	d.File, d.KnownSums = result.File, result.Sums
	d.Remarks.Add(result.Remarks...)
	return nil
}
