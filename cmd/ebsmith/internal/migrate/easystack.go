package migrate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// A move is an old easystack with what its entries become.
type move struct {
	*survey
	old     *origin.Easystack
	results map[*easyconfig.File]*easyconfig.File // by base
	update  origin.Update
}

// updateEasystacks gives each easystack the names of the results.
func (s *survey) updateEasystacks(plan *draft.Plan, ported *port.Plan) error {
	for at, stack := range s.easystacks {
		if slices.ContainsFunc(s.easystacks[:at], func(other *origin.Easystack) bool { return other.Path() == stack.Path() }) {
			continue
		}
		m := &move{survey: s, old: stack, results: map[*easyconfig.File]*easyconfig.File{}}
		m.update = origin.Update{DropsOrigins: true, ResultOf: func(base *easyconfig.File) *easyconfig.File { return m.results[base] }}
		for i, base := range stack.Bases {
			if base == nil {
				continue
			}
			switch item := ported.ByBase[s.nodeOf(base)]; {
			case item.State == port.Blocked:
				plan.Remarks.Note(remark.Value, "%s is blocked, so its entry stays as it is", stack.Entries[i].FileName)
			case item.Result != nil:
				m.results[base] = item.Result.File
			default:
				m.results[base], _ = s.w.Load(item.Path) // it has been read for the graph
			}
		}
		if err := m.addTo(plan); err != nil {
			return err
		}
	}
	return nil
}

func (m *move) addTo(plan *draft.Plan) error {
	present, err := m.findResult(plan)
	if err != nil {
		return err
	}
	if present == nil {
		err = m.old.AddTo(plan, m.update)
	} else {
		err = m.catchUp(plan, present)
	}
	if err == nil {
		result := &plan.Easystacks[len(plan.Easystacks)-1].After
		result.Text = withSource(*result, m.old.Path())
	}
	return err
}

// catchUp edits a new easystack that exists, and that a person may have edited since. It gains the entries that it lacks,
// and follows the pins. All else stays.
func (m *move) catchUp(plan *draft.Plan, present *origin.Easystack) error {
	wanted := m.old.Changes(m.update)
	_, fresh, err := m.old.Edit(wanted)
	if err != nil {
		return err
	}
	places, changes := m.placesIn(present), make([]easystack.Change, len(present.Entries))
	for i, at := range places {
		if at >= 0 && m.isOvertaken(present, at, i) {
			changes[at] = easystack.Change{FileName: fresh.Entries[i].FileName, Drop: wanted[i].Drop}
		}
	}
	edited, file, err := present.Edit(changes)
	if err != nil {
		return err
	}
	shown := m.w.Short(present.Path())
	for at, entry := range present.Entries {
		if present.Bases[at] != nil && changes[at].FileName == "" {
			m.listed = append(m.listed, present.Bases[at])
		}
		if present.Bases[at] == nil && !slices.Contains(places, at) && !entry.IsFetched() &&
			!slices.ContainsFunc(plan.Drafts, func(d *draft.Draft) bool { return d.File.FileName() == entry.FileName }) {
			plan.Remarks.Open(remark.Missing, "%s:%d: no tree has a readable %s", shown, entry.Line, entry.FileName)
		}
	}
	after := 0
	for i, entry := range fresh.Entries {
		if places[i] < 0 && !file.HasCommentedOut(entry.FileName) && !file.HasCommentedOut(m.old.Entries[i].FileName) {
			longer, grown, err := file.Insert(after, fresh, entry)
			if err != nil {
				plan.Remarks.Open(remark.Value, "add %s to %s by hand: %v", entry.FileName, shown, err)
				continue
			}
			for j := range places {
				if places[j] >= after {
					places[j]++
				}
			}
			edited, file, places[i] = longer, grown, after
			plan.Remarks.Note(remark.Value, "%s gains %s", shown, entry.FileName)
		}
		if places[i] >= 0 {
			after = places[i] + 1
			said := m.old.Explain(i, file.Entries[places[i]], wanted[i])
			plan.Remarks.Add(said.OpenPoints()...)
		}
	}
	before := write.File{Path: present.Path(), Text: present.Source()}
	plan.Easystacks = append(plan.Easystacks, write.Change{Before: before, After: write.File{Path: before.Path, Text: edited}, Removes: true})
	return nil
}

// placesIn returns for each old entry the index of the one that stands for it in a new easystack, or -1. The surest matches go first.
func (m *move) placesIn(present *origin.Easystack) []int {
	places, taken := slices.Repeat([]int{-1}, len(m.old.Entries)), make([]bool, len(present.Entries))
	resultOf := func(i int) *easyconfig.File { return m.results[m.old.Bases[i]] }
	isKin := func(i, at int) bool { return resultOf(i) != nil && m.isBuildLike(resultOf(i), present, at) }
	isNamed := func(i, at int) bool {
		return resultOf(i) != nil && filepath.Base(present.Entries[at].FileName) == resultOf(i).FileName()
	}
	for _, matches := range []func(i, at int) bool{
		isNamed,
		func(i, at int) bool { return present.Entries[at].FileName == m.old.Entries[i].FileName },
		func(i, at int) bool {
			return isKin(i, at) && present.Bases[at] != nil && present.Bases[at].Version() == m.old.Bases[i].Version()
		},
		isKin,
	} {
		for i := range places {
			for at := 0; at < len(taken) && places[i] < 0; at++ {
				if !taken[at] && matches(i, at) {
					places[i], taken[at] = at, true
				}
			}
		}
	}
	for i := range places { // two old entries may have one result, which a person has listed once
		for at := 0; at < len(taken) && places[i] < 0; at++ {
			if isNamed(i, at) {
				places[i] = at
			}
		}
	}
	return places
}

// isBuildLike reports whether an entry is another version of a result. One whose file is gone is known by its name.
func (m *move) isBuildLike(result *easyconfig.File, stack *origin.Easystack, at int) bool {
	spec := result.Spec()
	if other := stack.Bases[at]; other != nil {
		return other.Name() == spec.Name && other.Toolchain() == spec.Toolchain && m.solver.Alike(other.Spec(), spec)
	}
	before, after, _ := strings.Cut(result.FileName()[len(spec.Name):], spec.Version)
	rest, starts := strings.CutPrefix(stack.Entries[at].FileName, spec.Name+before)
	version, ends := strings.CutSuffix(rest, after)
	return starts && ends && !strings.Contains(version, "-")
}

// isOvertaken reports whether an entry must become the result of an old one. Another version is a person's choice,
// unless its file is gone or a pin says otherwise.
func (m *move) isOvertaken(present *origin.Easystack, at, i int) bool {
	entry, file, result := present.Entries[at], present.Bases[at], m.results[m.old.Bases[i]]
	switch {
	case result == nil || filepath.Base(entry.FileName) == result.FileName():
		return false
	case entry.FileName == m.old.Entries[i].FileName:
		return true
	case file == nil:
		return !entry.IsFetched()
	}
	for name, pin := range m.asked.Pins {
		if isOwn := name == result.Name() || name == m.solver.Leader(result.Name()); isOwn && result.Version() == pin && file.Version() != pin {
			return true
		}
		if label := "-" + name + "-" + pin; strings.Contains(result.Suffix(), label) && !strings.Contains(file.Suffix(), label) {
			return true
		}
	}
	return false
}
