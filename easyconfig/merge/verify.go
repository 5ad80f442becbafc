package merge

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A fault is a place where the merged text does not evaluate as it should.
type fault struct {
	Conflict
	// undefined is the variable that it reads in vain, if that is the fault.
	undefined string
}

// evaluate reads a merged text. Without faults, the file is as the change and the target together ask.
func (m *merger) evaluate(src string) (*easyconfig.File, []fault) {
	file, err := easyconfig.Parse(m.target.file.Path(), src, m.target.file.Options())
	var stop *easyconfig.Error
	if !errors.As(err, &stop) {
		return file, m.verify(m.sideOf(file))
	}
	// The text may not parse, so the statement is found by its first line.
	f := fault{Conflict: Conflict{Kind: Unfit, Param: wholeFile}}
	for line := range strings.Lines(src[:text.LineEnd(src, min(stop.Span.Start, len(src)))]) {
		if name, _, ok := strings.Cut(line, "="); ok && wordPattern.FindString(name) == strings.TrimRight(name, " +") {
			f.Param = strings.TrimRight(name, " +")
		}
	}
	if stop.Kind == easyconfig.Undefined {
		f.undefined = stop.Span.Of(src)
	}
	return nil, []fault{f}
}

// leaveOut arranges that the next round avoids a fault. It tells whether there is a way, and whether that costs a part of the change.
func (m *merger) leaveOut(f fault) (mended, costs bool) {
	if name := f.undefined; name != "" && !m.left[name] && !m.lent[name] {
		_, own := m.target.statements()[name]
		if _, theirs := m.new.statements()[name]; own && !theirs {
			m.left[name] = true // the target still reads what the change removes
			return true, false
		} else if theirs && !own && (easyconfig.IsLocal(name) || m.new.file.Param(name).Kind() == easyconfig.Other) {
			m.lent[name] = true
			return true, false
		}
	}
	names := []string{f.Param}
	switch {
	case len(f.Path) > 0 && (place{f.Param}).holdsParts() && !m.left[place{f.Param, f.Path[0]}.key()]:
		names = []string{place{f.Param, f.Path[0]}.key()}
	case f.Param == "checksums":
		names = append(names, "sources", "patches", "postinstallpatches", "crates")
	}
	if costs = !m.left[names[0]]; !costs {
		// Then the fault comes from a variable that it reads.
		for _, statement := range m.target.statements()[f.Param] {
			syntax.Walk(statement.Kids, func(n *syntax.Node) bool {
				if n.Kind == syntax.Name {
					names = append(names, n.Text)
				}
				return true
			})
		}
	}
	for _, name := range names {
		mended = mended || !m.left[name]
		m.left[name] = true
	}
	return mended, costs
}

// verify compares the values of a merged file with those that the change asks for, on each CPU family that a file tells apart.
func (m *merger) verify(result *side) []fault {
	sides := [...]*side{m.old, m.new, m.target, result}
	var arches []string
	var setters [len(sides)]map[string][]node
	for i, s := range sides {
		arches, setters[i] = append(arches, s.file.Arches()...), s.statements()
	}
	var faults []fault
	for _, arch := range text.Distinct(arches) {
		var files [len(sides)]*easyconfig.File
		var errs [len(sides)]error
		for i, s := range sides {
			files[i], errs[i] = s.file.ForArch(arch)
		}
		if errors.Join(errs[:3]...) != nil {
			continue
		} else if errs[3] != nil {
			return []fault{{Conflict: Conflict{Kind: Unfit, Param: wholeFile}}}
		}
		names := map[string]bool{}
		for _, file := range files {
			for name := range file.Params() {
				names[file.Options().Facts.CanonicalParameter(name)] = true
			}
		}
		// A parameter that is written alike is only as right as the variables that it reads.
		for name := range setters[3] {
			if easyconfig.IsLocal(name) && !slices.ContainsFunc(files[:], func(f *easyconfig.File) bool { return !f.Param(name).Exists() }) {
				names[name] = true
			}
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			// Where the target is written like the old file and the result like the new, values differ only by what they read.
			o, n, t, r := setters[0][name], setters[1][name], setters[2][name], setters[3][name]
			if m.left[name] || !alike(n, r) || !alike(o, t) && !alike(n, t) || m.losesOwnValue(t, files[3]) {
				faults = append(faults, m.check(place{name}, files[0].Param(name), files[1].Param(name), files[2].Param(name), files[3].Param(name))...)
			}
		}
		if faults = append(faults, m.verifySums(files[0], files[1], files[2], files[3])...); len(faults) > 0 {
			break
		}
	}
	return faults
}

// spell writes a value in the form in which it is compared.
func (m *merger) spell(v easyconfig.Value) string {
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, m.spell(item))
	}
	for key, value := range v.Entries() {
		if key.Text() != "checksums" {
			parts = append(parts, m.spell(key)+":"+m.spell(value))
		}
	}
	switch v.Kind() {
	case easyconfig.String:
		return strconv.Quote(m.general(v.Text()))
	case easyconfig.Dict, easyconfig.Set:
		slices.Sort(parts)
		fallthrough
	case easyconfig.List, easyconfig.Tuple:
		return "[" + strings.Join(parts, ",") + "]"
	}
	return v.String()
}

func (m *merger) hasConflict(at place) bool {
	return slices.ContainsFunc(m.conflicts, func(c Conflict) bool { return c.Param == at[0] && slices.Equal(c.Path, at[1:]) })
}

// check returns the places at which r is not t with the change from o to n.
func (m *merger) check(at place, o, n, t, r easyconfig.Value) []fault {
	was, now, has, got := m.spell(o), m.spell(n), m.spell(t), m.spell(r)
	var ok bool
	switch {
	case at.holdsSums():
		return nil
	case m.left[at.key()]:
		ok = r.Equal(t)
	case was == now:
		ok = got == has
	case m.hasConflict(at), got == now && (has == was || has == now || !t.Exists()), !r.Exists() && !n.Exists():
		return nil
	case !o.Exists() && r.Exists() && at.parent().holdsDependencies(): // its version is the generation's
		return nil
	case at.isRepeated(o, n, t):
		ok = r.IsSequence() && r.Len() == t.Len()
		for i, round := range t.Items() {
			ok = ok && m.check(at, o, n, round, r.Index(i)) == nil
		}
	case at.parent().holdsNamed() && r.IsSequence() || at.holdsNamed() || r.Kind() == easyconfig.Dict || !r.Exists() && n.Kind() == easyconfig.Dict:
		var faults []fault
		var members [4]map[string]easyconfig.Value
		all := map[string]bool{}
		for i, v := range [...]easyconfig.Value{o, n, t, r} {
			members[i] = m.membersOf(at, v)
			for name := range members[i] {
				all[name] = true
			}
		}
		for _, name := range slices.Sorted(maps.Keys(all)) {
			below := at.with(name)
			// A field of a named item has that item's place, unless it could be taken for such an item itself.
			if at.parent().holdsNamed() && r.IsSequence() && !members[3][name].IsSequence() {
				below = at
			}
			faults = append(faults, m.check(below, members[0][name], members[1][name], members[2][name], members[3][name])...)
		}
		return faults
	case r.Kind() == easyconfig.String || r.IsSequence() || !r.Exists():
		ok = m.hasChange(o, n, t, r)
	}
	if ok {
		return nil
	}
	return []fault{{Conflict: conflictAt(at, Unfit, o.String(), n.String(), t.String())}}
}

// membersOf names the entries of a dict, the items of a list of named things, or the fields of such an item.
func (m *merger) membersOf(at place, v easyconfig.Value) map[string]easyconfig.Value {
	members := map[string]easyconfig.Value{}
	for key, value := range v.Entries() {
		members[key.Text()] = value
	}
	for i, item := range v.Items() {
		name := strconv.Itoa(i)
		if label := item.Index(0).Or(item.Get("name")).Or(item).Text(); at.holdsNamed() && label != "" {
			if name = m.target.file.Resolve(label); at.holdsParts() {
				name = m.partName(name)
			}
		}
		for members[name].Exists() {
			name += "'"
		}
		members[name] = item
	}
	return members
}

// wordsOf counts the words in all strings of a value, and its other scalars.
func (m *merger) wordsOf(v easyconfig.Value, counts map[string]int) map[string]int {
	for _, item := range v.Items() {
		m.wordsOf(item, counts)
	}
	for key, value := range v.Entries() {
		m.wordsOf(value, m.wordsOf(key, counts))
	}
	words := strings.Fields(m.general(v.Text()))
	for i, scope := range scopesOf(words)[:len(words)] {
		if scope != "" {
			scope = " " + scope // so that it is no flag
		}
		counts[scope+words[i]]++
	}
	if v.Exists() && v.Kind() < easyconfig.String {
		counts[v.String()]++
	}
	return counts
}

// hasChange reports whether a string or a list has gained what the change adds, lost what it removes, and is otherwise the target's.
func (m *merger) hasChange(o, n, t, r easyconfig.Value) bool {
	var counts [4]map[string]int
	for i, v := range [...]easyconfig.Value{o, n, t, r} {
		counts[i] = m.wordsOf(v, map[string]int{})
	}
	was, now, has, got := counts[0], counts[1], counts[2], counts[3]
	isText := r.Kind() == easyconfig.String
	settings := map[string]bool{}
	for _, words := range counts {
		for word := range words {
			gain := now[word] - was[word]
			switch {
			case got[word] > has[word]+max(gain, 0), got[word] < has[word]+min(gain, 0), gain > 0 && got[word] == 0:
				return false
			case isText && isFlag(word) && strings.Contains(word, "=") && gain < 0 && now[word] == 0 && got[word] > 0:
				return false
			case isText && isFlag(word) && gain > 0 && has[word] == 0:
				settings[setting(word)] = true
			}
		}
	}
	for word := range got {
		if isFlag(word) && settings[setting(word)] && now[word] == 0 {
			return false
		}
	}
	gone := map[string]bool{}
	for _, item := range o.Items() {
		gone[m.spell(item)] = true
	}
	for _, item := range n.Items() {
		delete(gone, m.spell(item))
	}
	for _, item := range r.Items() {
		if gone[m.spell(item)] {
			return false
		}
	}
	// What is gone from a string must go here too, unless the target never had it.
	return !isText || m.spell(o) != m.spell(t) || m.spell(r) != m.spell(t)
}

// hasWords reports whether the target's options have a change of words already.
func (m *merger) hasWords(o, n, t easyconfig.Value) bool {
	was, now, has := m.wordsOf(o, map[string]int{}), m.wordsOf(n, map[string]int{}), m.wordsOf(t, map[string]int{})
	for word, count := range was {
		if now[word] < count && has[word] > now[word] {
			return false
		}
	}
	// A command counts only amid all its neighbours.
	gains, isWithin := false, indexOf(phraseOf(t).words, phraseOf(n).words) >= 0 && n.Kind() == easyconfig.String
	for word, count := range now {
		if count > was[word] {
			if gains = true; has[word] < count || !isFlag(word) && !isWithin {
				return false
			}
		}
	}
	return gains
}
