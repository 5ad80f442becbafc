package propose

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// A merger makes the user's own change to a file in the parent commit's version of it. The change is what sets the
// user's file apart from its ancestor: the version that the user began with, or last sent.
type merger struct {
	repo *git.Repo
	// parent is the commit to build on, and name what messages call it.
	parent, name string
	// start is where the user's work begins in the checkout's history. It is "" if that has nothing in common with the base.
	start string
	// foreign are the latest commits in that history which come from other branches, and foreignFiles tells which has changed a file.
	foreign      []string
	foreignFiles map[string]string
	// For a pull request: the range of its commits, the last of them that the checkout has, and the record of what was sent since.
	commits, pulled, sent string
	// record gathers the user's files, to be the next sent.
	record git.NewCommit
	// remedy tells how to settle a conflict.
	remedy    string
	snapshots map[string]*git.Snapshot
}

// A version is a file at some time.
type version struct {
	text   string
	exists bool
}

func (p *Proposal) newMerger(ctx context.Context, parent string) (*merger, error) {
	m := &merger{repo: p.repo, parent: parent, name: p.Base, start: cmp.Or(p.repo.Shared(ctx, p.BaseCommit)...), snapshots: map[string]*git.Snapshot{}}
	m.remedy = "bring the checkout up to date with " + ownRef("fetched", p.Repository, p.Base) + ", and settle it there"
	if remote := p.named(p.baseSource(p.Client.Host())).Name; remote != "" {
		m.remedy = fmt.Sprintf("run `git pull %s %s`, and settle it there", remote, p.Base)
	}
	if m.start == "" && p.repo.Shallow(ctx) {
		m.remedy = "this checkout is too shallow to tell your change; run `git fetch --unshallow`"
	}
	if len(p.Paths) == 0 {
		if err := p.findForeign(ctx, m); err != nil {
			return nil, err
		}
	}
	if p.Number != 0 {
		m.name, m.commits = fmt.Sprintf("pull request %d", p.Number), p.BaseCommit+".."+parent
		m.remedy = fmt.Sprintf("check out the latest %s of %s, and make your change there", p.Branch, p.Remote)
		m.pulled = cmp.Or(p.beyondBase(ctx, parent)...)
		// The record's parent is the commit that was pushed. Once the checkout has that, the record is out of date.
		sent, err := p.repo.Commit(ctx, ownRef("sent", p.Fork, p.Branch))
		if err == nil && (m.pulled == "" || p.repo.Contains(ctx, sent+"~2", m.pulled)) {
			m.sent = sent
		}
	}
	m.record = git.NewCommit{Over: m.sent, Message: "The files as they were when sent", Private: true}
	for _, commit := range append([]string{m.parent, m.start, m.pulled, m.sent}, m.foreign...) {
		if err := m.load(ctx, commit); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// load makes the files of a commit readable.
func (m *merger) load(ctx context.Context, commit string) error {
	if commit == "" || m.snapshots[commit] != nil {
		return nil
	}
	snapshot, err := m.repo.Snapshot(ctx, commit) // it starts no process before a file is read
	if err == nil {
		m.snapshots[commit] = snapshot
	}
	return err
}

// beyondBase returns the latest commits that HEAD shares with some others, if the base lacks them.
func (p *Proposal) beyondBase(ctx context.Context, others ...string) []string {
	return slices.DeleteFunc(p.repo.Shared(ctx, others...), func(commit string) bool { return p.repo.Contains(ctx, p.BaseCommit, commit) })
}

// findForeign sets apart what is not the user's work, though the checkout has it: a site's commits, for one.
func (p *Proposal) findForeign(ctx context.Context, m *merger) error {
	others := p.foreignRefs(p.Client.Host())
	if branch := p.repo.CurrentBranch(ctx); branch != "" && branch != p.Base {
		others = append(others, "refs/heads/"+p.Base)
	}
	tips, err := p.repo.Tips(ctx, others...)
	if err != nil {
		return err
	}
	m.foreign, m.foreignFiles = p.beyondBase(ctx, append(tips, p.BaseCommit)...), map[string]string{}
	m.start = cmp.Or(m.start, cmp.Or(m.foreign...))
	for _, commit := range m.foreign {
		changes, _ := p.repo.Changes(ctx, p.BaseCommit, commit) // they may have nothing in common
		for _, change := range changes {
			m.foreignFiles[change.Path] = cmp.Or(m.foreignFiles[change.Path], commit)
		}
	}
	return nil
}

func (m *merger) close() {
	for _, snapshot := range m.snapshots {
		snapshot.Close()
	}
}

func (m *merger) has(commit, place string) bool {
	return commit != "" && m.snapshots[commit].Has(place)
}

func (m *merger) read(commit, place string) (version, error) {
	if !m.has(commit, place) {
		return version{}, nil
	}
	text, err := m.snapshots[commit].ReadFile(place)
	return version{string(text), true}, err
}

// merge returns what a place holds in the parent, and with the user's change. inPlace tells that the user's file
// is the checkout's own, and no copy from elsewhere.
func (m *merger) merge(ctx context.Context, place, text string, inPlace bool) (theirs, merged version, err error) {
	if theirs, err = m.read(m.parent, place); err != nil {
		return theirs, merged, err
	}
	// Like git, this leaves the line ends alone in a file that is stored with carriage returns.
	if text != theirs.text && !strings.Contains(theirs.text, "\r\n") {
		if text, err = m.repo.Stored(ctx, place, text); err != nil {
			return theirs, merged, err
		}
		if theirs.exists && !isPatch(place) { // an editor's line ends are no change of the user's, and would touch every line
			text = strings.ReplaceAll(text, "\r\n", "\n")
		}
	}
	ours := version{text, true}
	if m.commits != "" || ours != theirs {
		m.record.Files = append(m.record.Files, git.File{Path: place, Content: text})
	}
	if ours == theirs {
		return theirs, theirs, nil
	}
	ancestor, err := m.ancestor(ctx, place, text, inPlace)
	switch {
	case err != nil || ours == ancestor:
		return theirs, theirs, err
	case theirs == ancestor:
		return theirs, ours, nil
	case !theirs.exists && m.foreignFiles[place] != "":
		return theirs, merged, fmt.Errorf("you have changed %s, which comes from another branch than %s; name the files to send", place, m.name)
	case !theirs.exists:
		return theirs, merged, fmt.Errorf("you have changed %s, which %s has lost or does not have yet; %s", place, m.name, m.remedy)
	case !ancestor.exists:
		return theirs, merged, fmt.Errorf("%s has got another %s than yours; %s", m.name, place, m.remedy)
	}
	text, clean, err := m.repo.Merge(ctx, ancestor.text, text, theirs.text)
	if err == nil && !clean {
		err = fmt.Errorf("your change to %s conflicts with one that %s has gained; %s", place, m.name, m.remedy)
	}
	return theirs, version{text, true}, err
}

func (m *merger) ancestor(ctx context.Context, place, text string, inPlace bool) (version, error) {
	if m.has(m.sent, place) {
		return m.read(m.sent, place)
	}
	begun, err := m.read(cmp.Or(m.foreignFiles[place], m.start), place)
	if err != nil {
		return begun, err
	}
	if m.commits != "" {
		switch versions, err := m.repo.Versions(ctx, m.commits, place); {
		case err != nil:
			return begun, err
		case versions != nil && m.pulled != "" && inPlace:
			return m.read(m.pulled, place)
		case versions != nil && m.sent == "": // it was sent from elsewhere
			if begun.exists {
				versions = append(versions, begun.text)
			}
			return nearest(versions, text), nil
		}
	}
	if begun.exists && inPlace || !m.has(m.parent, place) && (!begun.exists || inPlace) {
		return begun, nil
	}
	// A copy may stem from any version. A file that the checkout never had is an old version only if it is just that.
	versions, err := m.repo.Versions(ctx, m.parent, place)
	if begun.exists {
		return nearest(append(versions, begun.text), text), err
	}
	if slices.Contains(versions, text) {
		return version{text, true}, err
	}
	return begun, err
}

// nearest gives a tie to the oldest version, which is the last: that undoes nothing.
func nearest(versions []string, text string) version {
	slices.Reverse(versions)
	return version{slices.MinFunc(versions, func(a, b string) int {
		return cmp.Compare(textdiff.Distance(a, text), textdiff.Distance(b, text))
	}), true}
}

// isExecutable tells of a file in the parent, which keeps its mode.
func (m *merger) isExecutable(place string) bool {
	info, err := fs.Stat(m.snapshots[m.parent], place)
	return err == nil && info.Mode()&0o100 != 0
}
