package port

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// ask records that an item needs another, whose blockers so become its own.
func (i *Item) ask(other *Item) {
	if slices.Contains(i.asked, other) {
		return
	}
	i.asked = append(i.asked, other)
	for _, blocker := range other.Blockers {
		if !slices.Contains(i.Blockers, blocker) {
			i.State, i.Blockers = Blocked, append(i.Blockers, blocker)
			i.remarks.Open(remark.Refused, "it needs %s, which is blocked: %s", other.Name, blocker.Text)
		}
	}
}

// block gives an item a cause of its own. The first text about a subject stands for all.
func (m *migrator) block(item *Item, subject, text string) *Item {
	if m.blockers[subject] == nil {
		m.blockers[subject] = &Blocker{text}
	}
	if !slices.Contains(item.Blockers, m.blockers[subject]) {
		item.State, item.Blockers = Blocked, append(item.Blockers, m.blockers[subject])
	}
	item.remarks.Open(remark.Refused, "%s", text)
	return item
}

func (m *migrator) blockOnFailure(item, tried *Item) {
	for _, said := range tried.Remarks() {
		if said.Open && (said.Kind == remark.Refused || said.Kind == remark.Missing) {
			m.block(item, cmp.Or(said.Subject, tried.Base), strings.Replace(said.Text, tried.Base, filepath.Base(tried.Base), 1))
		}
	}
	if tried.Result != nil {
		if err := CheckFileName(tried.Result.File); err != nil {
			m.block(item, tried.Base, err.Error())
		}
	}
}

// unreadableItem returns the one blocked item of a file that exists but cannot be read.
func (m *migrator) unreadableItem(software string, file *graph.Node) *Item {
	if m.unread[file.Path()] == nil {
		m.unread[file.Path()] = m.block(&Item{Name: software, Base: file.Path()}, file.Path(), m.Short(file.Err().Error()))
	}
	return m.unread[file.Path()]
}
