package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/copies"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// A Copy is what rebase tells of one file, and a row of its JSON. No list in it is ever null.
type Copy struct {
	File     string       `json:"file"`
	State    copies.State `json:"state"`
	Open     []string     `json:"open"`
	Hides    string       `json:"hides"`
	Original string       `json:"original"`
	Patches  []string     `json:"patches"`
	Params   []string     `json:"params"`

	isUnedited bool
}

// Copies are the rows of one run.
type Copies []Copy

// NewCopies names the files as seen from a folder.
func NewCopies(all []*copies.Rebased, dir workspace.Dir) Copies {
	rows := Copies{}
	for _, r := range all {
		rows = append(rows, Copy{
			File: dir.Short(r.Path), State: r.State, Open: append([]string{}, r.Open...), Hides: dir.Short(r.Hides), Original: r.Original,
			Patches: append([]string{}, r.Patches...), Params: append([]string{}, r.Params...), isUnedited: r.IsUnedited,
		})
	}
	return rows
}

// Lines has one for each copy that needs a look, those that lack a patch first, and then the tally.
func (c Copies) Lines() string {
	urgent := []copies.State{copies.Conflict, copies.Behind, copies.Unknown, copies.Edited}
	rows := slices.DeleteFunc(slices.Clone(c), func(row Copy) bool { return row.State != copies.Behind && len(row.Open) == 0 })
	slices.SortStableFunc(rows, func(a, b Copy) int {
		return cmp.Or(min(len(b.Patches), 1)-min(len(a.Patches), 1), slices.Index(urgent, a.State)-slices.Index(urgent, b.State))
	})
	var out strings.Builder
	for _, row := range rows {
		out.WriteString(text.Printable(fmt.Sprintf("%s: %s: %s", row.File, row.State, strings.Join(row.details(), "; "))) + "\n")
	}
	var counts []string
	for _, state := range []copies.State{copies.Same, copies.Edited, copies.Behind, copies.Conflict, copies.Unknown} {
		counts = append(counts, fmt.Sprintf("%d %s", c.Count(state), state))
	}
	return out.String() + words.Count(len(c), "copy") + ": " + strings.Join(counts, ", ") + "\n"
}

// Count returns how many are in a state.
func (c Copies) Count(state copies.State) (count int) {
	for _, row := range c {
		if row.State == state {
			count++
		}
	}
	return count
}

func (c Copy) details() (details []string) {
	params := c.Params
	if len(c.Patches) > 0 {
		details = append(details, "upstream added "+text.Some(c.Patches, 3))
		params = slices.DeleteFunc(slices.Clone(params), func(name string) bool { return name == "patches" || name == "checksums" })
	}
	switch {
	case len(params) > 0:
		details = append(details, "upstream changed "+text.Some(params, 5))
	case c.State == copies.Behind && details == nil:
		details = append(details, "upstream changed comments or layout")
	}
	if c.isUnedited {
		details = append(details, "it has no edits of the site")
	}
	for _, open := range atMost(3, c.Open) {
		first, _, _ := strings.Cut(open, "\n") // a hunk may follow
		details = append(details, first)
	}
	return details
}
