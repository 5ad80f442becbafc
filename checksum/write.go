package checksum

import (
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

var errShared = errors.New("its place in the easyconfig is computed or shared with other files")

// write makes the edits that the rows ask for. It evaluates the result, and takes back the edits of a list that
// does not come out as it should, so that their rows are Unwritten. With nothing to write it returns file itself.
func write(file *easyconfig.File, tables []*table) *easyconfig.File {
	if !slices.ContainsFunc(tables, (*table).isEdited) {
		return file
	}
	plans := plan(file, tables)
	cause := errShared
	for range 2 {
		edited, err := file.Apply(merge(tables, plans)...)
		if errors.Is(err, easyconfig.ErrPrivate) {
			cause = err
		}
		if err != nil || !onlySumsChanged(file, edited) {
			break
		}
		wrong := slices.DeleteFunc(slices.Clone(tables), func(t *table) bool { return t.holdsIn(edited) })
		if len(wrong) == 0 {
			return fitLines(edited, linesOf(file.Source()))
		}
		for _, t := range wrong {
			t.giveUp(errShared)
			delete(plans, t)
		}
	}
	for _, t := range tables {
		t.giveUp(cause)
	}
	return file
}

// plan returns the edits of each table. Tables that want different things of the same bytes get none.
func plan(file *easyconfig.File, tables []*table) map[*table][]text.Edit {
	type claim struct {
		table *table
		edit  text.Edit
	}
	plans, claims := map[*table][]text.Edit{}, map[text.Span]claim{}
	var conflicting []*table
	style, joined := styleOf(file), needFullLists(tables)
	shared := sharedHolders(tables)
	for _, t := range tables {
		full := joined && t.list.Scope == easyconfig.InComponent
		edits, err := editor{table: t, style: style, full: full, shared: shared[t.holder()]}.edits()
		if err != nil {
			t.giveUp(err)
			continue
		}
		plans[t] = edits
		for _, edit := range edits {
			if first, claimed := claims[edit.Span]; !claimed {
				claims[edit.Span] = claim{t, edit}
			} else if first.table != t && first.edit != edit {
				conflicting = append(conflicting, first.table, t)
			}
		}
	}
	for _, t := range conflicting {
		t.giveUp(errShared)
		delete(plans, t)
	}
	return plans
}

// needFullLists reports whether a component gets a sum. EasyBuild joins the lists of all components, so that a
// short one would hand its file the next component's sum.
func needFullLists(tables []*table) bool {
	return slices.ContainsFunc(tables, func(t *table) bool { return t.list.Scope == easyconfig.InComponent && t.isEdited() })
}

// holder returns where a table's list is written, or else what a new list would be put into.
func (t *table) holder() text.Span {
	owner := t.list.Owner
	return t.list.Checksums.Or(owner.Options).Or(owner.Entry).Span()
}

// sharedHolders returns the places of lists that tables with different files have in common, through a default, a variable or a loop.
func sharedHolders(tables []*table) map[text.Span]bool {
	shared, first := map[text.Span]bool{}, map[text.Span]*table{}
	for _, t := range tables {
		if other := first[t.holder()]; other == nil {
			first[t.holder()] = t
		} else if !slices.EqualFunc(t.rows, other.rows, func(a, b *row) bool { return a.SHA256 == b.SHA256 }) {
			shared[t.holder()] = true
		}
	}
	return shared
}

// merge joins the edits of all tables. Tables that share a value may ask for the same edit, which then counts once.
func merge(tables []*table, plans map[*table][]text.Edit) []text.Edit {
	var edits []text.Edit
	for _, t := range tables {
		edits = append(edits, plans[t]...)
	}
	return text.Distinct(edits)
}

func onlySumsChanged(before, after *easyconfig.File) bool {
	holders := []string{"checksums", "exts_list", "exts_default_options", "components", "default_component_specs"}
	isOther := func(name string) bool { return !slices.Contains(holders, name) }
	return len(before.SourceLists()) == len(after.SourceLists()) && !slices.ContainsFunc(easyconfig.Changed(before, after), isOther)
}

// holdsIn reports whether an edited file has the new sums of a table, and all the other entries as they were.
func (t *table) holdsIn(edited *easyconfig.File) bool {
	after := &table{list: edited.SourceLists()[t.index]}
	if !slices.EqualFunc(t.list.Sources, after.list.Sources, func(a, b easyconfig.Source) bool { return a.Name == b.Name }) {
		return false
	}
	for _, r := range t.rows {
		after.rows = append(after.rows, &row{key: r.key, Outcome: Outcome{Copy: r.Copy}})
	}
	after.align()
	for i, r := range t.rows {
		switch now := after.rows[i].sum; {
		case r.isEdited():
			if !mentions(now, r.SHA256) {
				return false
			}
		case r.sum.Exists():
			if !now.Equal(r.sum) {
				return false
			}
		case now.Truth() && !mentions(now, r.SHA256):
			return false
		}
	}
	return true
}

func (t *table) isEdited() bool {
	return slices.ContainsFunc(t.allRows(), (*row).isEdited) || len(t.removed()) > 0
}

func (t *table) removed() []easyconfig.Value {
	var entries []easyconfig.Value
	for _, extra := range t.surplus {
		if extra.status == Removed {
			entries = append(entries, extra.entry)
		}
	}
	return entries
}

func (t *table) giveUp(cause error) {
	for _, r := range t.allRows() {
		if r.isEdited() {
			r.Status, r.Err = Unwritten, cause
		}
	}
	for i, extra := range t.surplus {
		if extra.status == Removed {
			t.surplus[i].status = Surplus
		}
	}
}
