package merge_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
)

// A model says what an easyconfig holds: for each of its slots a value, or 0 for nothing. The slot's number tells its kind.
type model map[int]int

const kinds, slots = 7, 35

func (m model) edited(random *rand.Rand, allowed func(slot int) bool) model {
	m = maps.Clone(m)
	for range 1 + random.IntN(6) {
		if slot := random.IntN(slots); allowed(slot) {
			m[slot] = random.IntN(4)
		}
	}
	return m
}

// text writes a model in one of several styles.
func (m model) text(style int) string {
	var parts [kinds][]string
	summed := []string{"'wren.zip': '" + strings.Repeat("a", 64) + "'"}
	for slot := range slots {
		if value := m[slot]; value > 0 {
			format := [kinds]string{"--opt%d=%d", "('dep%d', '%d')", "", "'key%d': %d", "('ext%d', '1', {'runtest': 'check%d'})", "# note %d says %d", "modloadmsg%d = %d"}[slot%kinds]
			code := fmt.Sprintf(format, slot, value)
			if slot%kinds == 2 {
				code = fmt.Sprintf("'p%d.patch'", slot)
				summed = append(summed, fmt.Sprintf("%s: '%x'", code, sha256.Sum256(fmt.Append(nil, slot, value))))
			}
			parts[slot%kinds] = append(parts[slot%kinds], code)
		}
	}
	for i, entry := range summed {
		if _, summed[i], _ = strings.Cut(entry, ": "); style&1 > 0 {
			summed[i] = "{" + entry + "}"
		}
	}
	src := head + "sources = ['wren.zip']\n"
	display := func(name, brackets string, items []string) {
		inner := strings.Join(items, ", ")
		if style&2 > 0 {
			inner = "\n    " + strings.Join(items, ",\n    ") + ",\n"
		}
		if len(items) > 0 {
			src += name + " = " + brackets[:1] + inner + brackets[1:] + "\n\n"
		}
	}
	display("patches", "[]", parts[2])
	display("checksums", "[]", summed)
	display("dependencies", "[]", parts[1])
	if gap := []string{" ", " '\nconfigopts += '"}[style>>2&1]; len(parts[0]) > 0 {
		src += "configopts = '" + strings.Join(parts[0], gap) + " '\n"
	}
	display("exts_list", "[]", append(parts[4], "(name, version)"))
	display("modextravars", "{}", parts[3])
	return src + strings.Join(slices.Concat(parts[6], parts[5], []string{"moduleclass = 'bio'\n"}), "\n")
}

// facts lists what a file means, whatever its order and style.
func facts(file *easyconfig.File) []string {
	found := strings.Fields(file.Param("configopts").Text())
	for name, value := range file.Params() {
		for _, item := range value.Items() {
			if name != "checksums" {
				found = append(found, name+item.String())
			}
		}
		for key, item := range value.Entries() {
			found = append(found, name+key.String()+item.String())
		}
		if value.Kind() == easyconfig.Int {
			found = append(found, name+value.String())
		}
	}
	for _, source := range file.SourceLists()[0].Sources {
		found = append(found, source.Name+fmt.Sprint(source.SHA256Sums()))
	}
	for line := range strings.Lines(file.Source()) {
		if strings.HasPrefix(line, "#") {
			found = append(found, line)
		}
	}
	slices.Sort(found)
	return found
}

func TestLaws(t *testing.T) {
	random, anywhere := rand.New(rand.NewPCG(27, 1)), func(int) bool { return true }
	for range 300 {
		base := model{}.edited(random, anywhere).edited(random, anywhere).edited(random, anywhere)
		style, edit := random.IntN(8), base.edited(random, anywhere)
		change := merge.Change{Old: parse(t, base.text(style)), New: parse(t, edit.text(style))}
		target := parse(t, base.edited(random, anywhere).text(random.IntN(8)))
		fail := func(law string, onto *easyconfig.File, got merge.Result) {
			t.Helper()
			t.Fatalf("%s\n-- old\n%s-- new\n%s-- target\n%s-- result %v\n%s", law, change.Old.Source(), change.New.Source(), onto.Source(), got.Conflicts, got.File.Source())
		}

		if got := (merge.Change{Old: change.Old, New: parse(t, change.Old.Source())}).Onto(target); got.File != target || len(got.Conflicts) > 0 {
			fail("no change does nothing", target, got)
		}
		if got := change.Onto(change.Old); got.File.Source() != change.New.Source() || len(got.Conflicts) > 0 {
			fail("onto the old file it gives the new one", change.Old, got)
		}
		const ours = "# Ours.\n"
		marked := parse(t, ours+change.Old.Source())
		if got := change.Onto(marked); got.File.Source() != ours+change.New.Source() || len(got.Conflicts) > 0 {
			fail("and so it does with a comment more", marked, got)
		}

		once := change.Onto(target)
		parse(t, once.File.Source()) // the result evaluates
		if twice := change.Onto(once.File); len(once.Conflicts) == 0 && (twice.File.Source() != once.File.Source() || len(twice.Conflicts) > 0) {
			fail("twice is once", once.File, twice)
		}

		own := base.edited(random, func(slot int) bool { return edit[slot] == base[slot] })
		target = parse(t, own.text(random.IntN(8)))
		for slot := range slots {
			if edit[slot] != base[slot] {
				own[slot] = edit[slot]
			}
		}
		if got := change.Onto(target); len(got.Conflicts) > 0 || !slices.Equal(facts(got.File), facts(parse(t, own.text(0)))) {
			fail("changes to different things both hold", target, got)
		}
	}
}
