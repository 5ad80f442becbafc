package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/migrate"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// Migration is a migration as it is shown, and as JSON. No list in it is ever null.
type Migration struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Written bool   `json:"written"`
	// Items are in build order.
	Items []MigrationItem `json:"items"`
	// Easystacks are the updated ones.
	Easystacks []string `json:"easystacks"`
	// Notes and Open belong to no item.
	Notes []string `json:"notes"`
	Open  []string `json:"open"`

	preview bool
	remarks remark.List
}

// MigrationItem is one file of the new generation.
type MigrationItem struct {
	Name  string     `json:"name"`
	File  string     `json:"file"`
	Base  string     `json:"base"`
	State port.State `json:"state"`
	Needs []string   `json:"needs"`
	// Unblocks counts the files that wait for a ready one.
	Unblocks int            `json:"unblocks"`
	Open     []string       `json:"open"`
	Notes    []string       `json:"notes"`
	Choices  []solve.Choice `json:"choices"`
	// Hides is upstream's file, for a new copy with the site's edits. Carried names the parameters that have its values.
	Hides   string   `json:"hides"`
	Carried []string `json:"carried"`

	remarks  remark.List
	blockers []*port.Blocker
}

// NewMigration names the files of a migration, whose plan has been through the steps, as seen from a folder.
func NewMigration(migration migrate.Moved, plan *draft.Plan, dir workspace.Dir) Migration {
	items := migration.Items
	shown := Migration{From: migration.From, To: migration.To, Items: []MigrationItem{}, Easystacks: []string{}, preview: plan.Preview, remarks: plan.Remarks}
	shown.Notes, shown.Open = textsOf(plan.Remarks)
	for _, err := range plan.Unread {
		shown.Open = append(shown.Open, dir.Short(err.Error()))
	}
	for _, change := range plan.Easystacks {
		if change.Before != change.After {
			shown.Easystacks = append(shown.Easystacks, dir.Short(change.After.Path))
		}
	}
	shown.Written = !plan.Preview && len(plan.Drafts)+len(shown.Easystacks) > 0
	unblocks := port.Unblocks(items)
	for _, item := range items {
		row := MigrationItem{
			Name: item.Name, File: dir.Short(item.Path), Base: dir.Short(item.Base), State: item.State, Needs: []string{}, Carried: []string{},
			Unblocks: unblocks[item], Choices: []solve.Choice{}, remarks: item.Remarks(), blockers: item.Blockers,
		}
		row.Notes, row.Open = textsOf(row.remarks)
		for _, need := range item.Needs {
			row.Needs = append(row.Needs, dir.Short(need.Path))
		}
		if item.Result != nil {
			row.Choices = append(row.Choices, item.Result.Choices...)
		}
		if item.Result != nil && item.Carry != nil {
			row.Hides, row.Carried = dir.Short(item.Carry.Onto.Path()), append(row.Carried, item.Carry.Params...)
		}
		shown.Items = append(shown.Items, row)
	}
	return shown
}

// textsOf returns lists that JSON shows as such when they are empty.
func textsOf(remarks remark.List) (notes, open []string) {
	notes, open = remarks.Texts()
	return append([]string{}, notes...), append([]string{}, open...)
}

// HasOpen reports whether anything is blocked or has an open point.
func (m Migration) HasOpen() bool {
	return len(m.Open) > 0 || slices.ContainsFunc(m.Items, func(item MigrationItem) bool { return len(item.Open) > 0 })
}

// label names an item by its file, or by its base if it has none.
func (i MigrationItem) label() string { return filepath.Base(cmp.Or(i.File, i.Base)) }

func (m Migration) title() string {
	if m.From == "" {
		return "To " + m.To
	}
	return m.From + " to " + m.To
}

func (m Migration) in(states ...port.State) []MigrationItem {
	return slices.DeleteFunc(slices.Clone(m.Items), func(item MigrationItem) bool { return !slices.Contains(states, item.State) })
}

func (m Migration) counts() string {
	var counts []string
	for _, state := range []port.State{port.Present, port.Ready, port.Waiting, port.Blocked} {
		counts = append(counts, fmt.Sprintf("%d %s", len(m.in(state)), state))
	}
	return strings.Join(counts, ", ")
}

// A cause is a blocker with the names of the software that waits on it.
type cause struct {
	text    string
	waiting []string
}

// causes returns each blocker once, those that hold up the most first.
func (m Migration) causes() (causes []cause) {
	places := map[*port.Blocker]int{}
	for _, item := range m.Items {
		for _, blocker := range item.blockers {
			if _, known := places[blocker]; !known {
				places[blocker], causes = len(causes), append(causes, cause{text: blocker.Text})
			}
			causes[places[blocker]].waiting = append(causes[places[blocker]].waiting, item.Name)
		}
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return len(b.waiting) - len(a.waiting) })
	return causes
}
