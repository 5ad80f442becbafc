package draft

import (
	"maps"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
)

// updateExtensions moves the extensions to their newest releases, if the draft asks for that.
func (p *pipeline) updateExtensions(d *Draft) error {
	if !d.UpdatesExtensions {
		return nil
	}
	client, err := p.Releases(fetch.Place{Location: d.File.Name(), Extension: true})
	if err != nil {
		return err
	}
	result, err := extension.Update(p.ctx, extension.Request{
		File: d.File, Base: d.Base, Trees: p.Tree, Client: client, Pinned: d.PinnedExtensions, Progress: p.Progress.LookUps,
	})
	if err != nil {
		return err
	}
	maps.Copy(result.Sums, d.KnownSums)
	d.File, d.KnownSums = result.File, result.Sums
	d.Remarks.Add(result.Remarks...)
	return nil
}
