package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// The most lines that each part of the overview gets, which so fits two screens.
const (
	mostFirst    = 10
	mostBlockers = 12
	mostOpen     = 24
	mostNotes    = 6
)

// Overview tells where a migration stands.
func (m Migration) Overview() string {
	var out strings.Builder
	section := func(title string, lines []string, most int) {
		if len(lines) > 0 {
			out.WriteString("\n" + title + "\n")
		}
		for _, line := range atMost(most, lines) {
			first, _, _ := strings.Cut(line, "\n")
			out.WriteString("  " + text.Printable(first) + "\n")
		}
	}
	out.WriteString(text.Printable(m.title()+": "+m.counts()) + "\n")
	section("Can go first:", m.firstLines(), mostFirst)
	if waiting := m.in(port.Waiting); len(waiting) <= mostFirst {
		var lines []string
		for _, item := range waiting {
			lines = append(lines, item.label())
		}
		section("Then, in this order:", lines, mostFirst)
	}
	var blockers []string
	for _, c := range m.causes() {
		blockers = append(blockers, fmt.Sprintf("%s (holds up %s: %s)", c.text, words.Count(len(c.waiting), "file"), words.Some(text.Distinct(c.waiting), 3)))
	}
	section("Blocked:", blockers, mostBlockers)
	section("Open points:", m.openLines(), mostOpen+mostNotes)
	section("Notes:", m.noteLines(), mostNotes)
	out.WriteString("\n" + text.Printable(m.closing()) + "\n")
	return out.String()
}

// atMost counts the lines that have no room.
func atMost(most int, lines []string) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most-1:most-1], fmt.Sprintf("and %d more", len(lines)-most+1))
}

func (m Migration) firstLines() (lines []string) {
	ready := m.in(port.Ready)
	slices.SortStableFunc(ready, func(a, b MigrationItem) int { return b.Unblocks - a.Unblocks })
	for _, item := range ready {
		if item.Unblocks > 0 {
			lines = append(lines, fmt.Sprintf("%s, which unblocks %d", item.label(), item.Unblocks))
		} else {
			lines = append(lines, item.label())
		}
	}
	return lines
}

// openLines groups the open points by kind. Where not all fit, each kind gets its count and as many as there is room for.
func (m Migration) openLines() (lines []string) {
	points, files := map[remark.Kind][]string{}, map[remark.Kind]int{}
	for _, item := range m.in(port.Present, port.Ready, port.Waiting) {
		seen := map[remark.Kind]bool{}
		for _, said := range item.remarks {
			if said.Open && !seen[said.Kind] {
				seen[said.Kind] = true
				files[said.Kind]++
				points[said.Kind] = append(points[said.Kind], "  "+item.label()+": "+said.Text)
			}
		}
	}
	lines = slices.Clone(atMost(mostNotes, m.Open))
	kinds := slices.SortedFunc(maps.Keys(points), func(a, b remark.Kind) int { return cmp.Or(files[b]-files[a], cmp.Compare(a, b)) })
	for _, kind := range kinds {
		shown := points[kind][:min(files[kind], max(1, min(mostNotes, mostOpen/len(kinds)-1)))]
		title := fmt.Sprintf("%s, in %s", kind, words.Count(files[kind], "file"))
		if len(shown) < files[kind] {
			title += ", such as"
		}
		lines = append(append(lines, title+":"), shown...)
	}
	return lines
}

// noteLines has the notes about easystacks and versions. The others are mere advice.
func (m Migration) noteLines() (lines []string) {
	if lines = slices.Clone(m.Notes); len(lines) > 2 {
		lines = []string{fmt.Sprintf("%s; %d more notes are about entries", lines[0], len(lines)-1)}
	}
	for _, kind := range []remark.Kind{remark.Downgrade, remark.Version} {
		for _, item := range m.Items {
			for _, said := range item.remarks {
				if !said.Open && said.Kind == kind && !slices.Contains(lines, said.Text) {
					lines = append(lines, said.Text)
				}
			}
		}
	}
	return lines
}

func (m Migration) closing() string {
	made := m.in(port.Ready, port.Waiting)
	written := slices.Clone(m.Easystacks)
	if len(made) > 0 {
		written = slices.Insert(written, 0, words.Count(len(made), "easyconfig"))
	}
	switch {
	case len(written) > 0:
		return writing(!m.preview) + " " + strings.Join(written, " and ") + "; --format json has every file with its reasons"
	case m.HasOpen():
		return "there is nothing to write; --format json has every open point"
	}
	return "nothing is left to do"
}
