package draft

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// place gives each draft its canonical name and its destination.
func (p *pipeline) place() error {
	paths, failures := make([]string, len(p.drafts)), make([]error, len(p.drafts))
	tree.Overlap(len(p.drafts), func(i int) {
		d := p.drafts[i]
		paths[i], failures[i] = p.destination(d)
		if entry := p.Tree.Find(d.File.Spec()); entry != nil && d.Donor == nil && !workspace.SameFile(entry.Path(), paths[i]) {
			d.Remarks.Note(remark.Present, "a file of this name exists already: %s", p.Short(entry.Path()))
		}
	})
	taken, made := map[string]bool{}, map[*easyconfig.File]*Draft{}
	for _, d := range p.drafts {
		made[d.File] = d
	}
	for i, d := range p.drafts {
		d.isOfDraft = made[d.Base] != nil && made[d.Base] != d
		path, err := paths[i], failures[i]
		if err != nil {
			return err
		}
		if taken[path] {
			return fmt.Errorf("two of the inputs would both become %s", p.Short(path))
		}
		taken[path] = true
		if d.File, err = easyconfig.Parse(path, d.File.Source(), p.Parse); err != nil {
			return err
		}
	}
	if err := write.Check(p.Dir, p.plan.ownChanges()); err != nil && !p.plan.Preview {
		return err
	}
	for _, stack := range p.plan.Easystacks {
		if workspace.IsFile(stack.After.Path) && !stack.Removes && !p.plan.Force && !p.plan.Preview {
			return fmt.Errorf("%s exists; give --force to replace it", p.Short(stack.After.Path))
		}
	}
	return nil
}

// destination returns the path for a draft, unless it may not be written.
func (p *pipeline) destination(d *Draft) (string, error) {
	name, path := d.File.FileName(), p.Destination(d.File)
	if err := port.CheckFileName(d.File); err != nil {
		return "", err
	}
	if d.Base != nil && d.Base.Reveals(name) && !d.Base.Reveals(filepath.Base(d.Base.Path())) {
		return "", fmt.Errorf("%s: the name of the result would hold a value from --env; if that is no secret, set it under env in the settings", p.Short(d.Base.Path()))
	}
	if d.ReplacesBase {
		path = filepath.Join(filepath.Dir(d.Base.Path()), name)
	}
	_, absent := os.Lstat(path)
	switch isBase := d.Base != nil && write.LeadsTo(d.Base.Path(), path); {
	case isBase && !d.ReplacesBase && !p.plan.Preview:
		return "", fmt.Errorf("the result would replace its base %s; give --in-place for that, or --out DIR", p.Short(path))
	case absent != nil || isBase || p.plan.Force:
	case p.plan.Preview:
		d.Remarks.Note(remark.Present, "%s exists; replacing it would take --force", p.Short(path))
	default:
		return "", fmt.Errorf("%s exists; give --force to replace it", p.Short(path))
	}
	return path, nil
}
