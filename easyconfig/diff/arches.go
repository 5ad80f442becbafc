package diff

import (
	"slices"
	"strings"
)

// A merger joins the changes of several CPU families, so that what they share is told once.
type merger struct {
	changes, failures []Change
	places            map[changeKey]int
	compared          int // the number of families
}

// A changeKey counts repeats, since a list may gain the same item twice.
type changeKey struct {
	param, item, from, to, options string
	kind                           Kind
	repeat                         int
}

func (m *merger) add(arch string, changes []Change) {
	if m.compared++; m.places == nil {
		m.places = map[changeKey]int{}
	}
	repeats := map[changeKey]int{}
	for _, c := range changes {
		key := changeKey{c.Param, c.Item, c.From, c.To, strings.Join(c.Options, "\x00"), c.Kind, 0}
		repeats[key]++
		key.repeat = repeats[key]
		place, known := m.places[key]
		if !known {
			place = len(m.changes)
			m.places[key], m.changes = place, append(m.changes, c)
		}
		m.changes[place].Arches = append(m.changes[place].Arches, arch)
	}
}

// addFailure notes a family on which only one of the files evaluates.
func (m *merger) addFailure(arch string, kind Kind) {
	m.failures = append(m.failures, Change{Param: "ARCH", Item: "error", Kind: kind, Arches: []string{arch}})
}

// result has the order that [Compare] promises.
func (m *merger) result() []Change {
	ranks, hasItems := map[string]int{}, map[string]bool{}
	for _, param := range slices.Concat(identity(), namedLists()) {
		ranks[param] = len(ranks)
	}
	for i, c := range m.changes {
		if _, known := ranks[c.Param]; !known {
			ranks[c.Param] = len(ranks)
		}
		if len(c.Arches) == m.compared {
			m.changes[i].Arches = nil
		}
		hasItems[c.Param] = hasItems[c.Param] || c.Item != ""
	}
	// That a list differs in entries for other families is no news beside the changes of those.
	changes := slices.DeleteFunc(m.changes, func(c Change) bool {
		return c.Item == "" && c.Kind == Changed && hasItems[c.Param] && slices.Contains(namedLists(), c.Param)
	})
	slices.SortStableFunc(changes, func(a, b Change) int { return ranks[a.Param] - ranks[b.Param] })
	return append(changes, m.failures...)
}
