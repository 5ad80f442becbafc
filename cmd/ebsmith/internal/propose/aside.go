package propose

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// A checkout may hold the work of several pull requests, and some that is meant for none. This file keeps them apart.

// asideList is the file in a record that lists the changed files which were not sent, with a NUL after each.
const asideList = ".set-aside"

// forPull takes from the changed files those that the user has kept out of the pull request or has sent to another.
// It adds those whose change the user has taken back on the pull request's own branch.
func (p *Proposal) forPull(ctx context.Context, m *merger, changed []string) ([]string, error) {
	changes, err := p.repo.Changes(ctx, p.BaseCommit, m.parent)
	if err != nil {
		return nil, err
	}
	isOwn := map[string]bool{}
	for _, change := range changes {
		full := filepath.Join(p.repo.Root, change.Path)
		isOwn[change.Path] = true
		wasHere := m.has(m.sent, change.Path) || m.has(m.pulled, change.Path)
		switch name := path.Base(change.Path); {
		case change.Deleted || !wasHere || !isSendable(full) || slices.Contains(changed, full):
		case !workspace.IsFile(full):
			p.Unsent = append(p.Unsent, fmt.Sprintf("%s stays in %s, though the checkout lacks it; to delete it, use git on %s", name, m.name, p.Branch))
		case m.pulled != "" && !m.has(m.sent, change.Path):
			changed = append(changed, full)
		default: // the user may only have tidied the checkout, or have sent a copy
			p.Unsent = append(p.Unsent, fmt.Sprintf("%s keeps its change to %s, though the checkout lacks that; name the file to take it back", m.name, name))
		}
	}
	reasons, err := p.setAside(ctx, m, changed)
	return slices.DeleteFunc(changed, func(full string) bool {
		name, _ := p.repo.Name(full)
		if isOwn[name] || reasons[name] == "" {
			return false
		}
		if !isPatch(name) { // it comes along with an easyconfig that uses it
			p.Note(fmt.Sprintf("%s is left out: %s; name it to send it", path.Base(name), reasons[name]))
		}
		return true
	}), err
}

// setAside reads the records of all pull requests, and tells by their places why files are not meant for this one.
func (p *Proposal) setAside(ctx context.Context, m *merger, changed []string) (map[string]string, error) {
	records, err := p.repo.Tips(ctx, ownRefs+"sent")
	if err != nil {
		return nil, err
	}
	own, _ := p.repo.Commit(ctx, ownRef("sent", p.Fork, p.Branch)) // it may have been opened from elsewhere
	reasons := map[string]string{}
	for _, record := range records {
		if err := m.load(ctx, record); err != nil {
			return nil, err
		}
		if record == own {
			list, err := m.read(own, asideList)
			if err != nil {
				return nil, err
			}
			for name := range strings.SplitSeq(list.text, "\x00") {
				reasons[name] = "you have kept it out of " + m.name + " before"
			}
			continue
		}
		for _, full := range changed {
			if name, _ := p.repo.Name(full); m.has(record, name) && !p.hasMovedOn(ctx, record, name) {
				reasons[name] = "you have sent it to another pull request"
			}
		}
	}
	return reasons, nil
}

// hasMovedOn reports whether the base has the commit that a record tells of, or has changed the file since, as a squash does.
func (p *Proposal) hasMovedOn(ctx context.Context, record, place string) bool {
	versions, _ := p.repo.Versions(ctx, record+".."+p.BaseCommit, place) // in doubt, the file is not published
	return versions != nil || p.repo.Contains(ctx, p.BaseCommit, record+"~1")
}

// recordAside notes the changed files that the commit does not take.
func (c *contribution) recordAside(ctx context.Context) error {
	if c.start == "" {
		return nil
	}
	changed, err := c.repo.ChangedSince(ctx, c.start)
	var list strings.Builder
	for _, full := range changed {
		name, _ := c.repo.Name(full)
		if _, taken := c.taken[name]; !taken && isSendable(full) {
			list.WriteString(name + "\x00")
		}
	}
	c.record.Files = append(c.record.Files, git.File{Path: asideList, Content: list.String()})
	return err
}
