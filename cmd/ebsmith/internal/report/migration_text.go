package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// The most lines that each part of the overview gets, which so fits two screens.
const (
	mostFirst    = 8
	mostBlockers = 10
	mostOpen     = 24
	mostRisks    = 8
	mostNotes    = 7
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
	carried := m.carriedLines()
	section("Carried over into upstream's files, to be looked at:", carried, len(carried))
	var blockers []string
	for _, c := range m.causes() {
		blockers = append(blockers, fmt.Sprintf("%s (holds up %s: %s)", c.text, words.Count(len(c.waiting), "file"), text.Some(text.Distinct(c.waiting), 3)))
	}
	section("Blocked:", blockers, mostBlockers)
	open := slices.Clone(atMost(mostNotes, m.Open))
	open = append(open, m.grouped(mostOpen-len(open), func(r remark.Remark) bool { return r.Open })...)
	section("Open points:", open, mostOpen)
	section("May stop a build too:", m.grouped(mostRisks, func(r remark.Remark) bool { return r.Kind == remark.Risk }), mostRisks)
	section("Notes:", m.noteLines(), mostNotes)
	out.WriteString("\n" + text.Printable(m.closing()) + "\n")
	return out.String()
}

// carriedLines names every file that has values of the site's old one.
func (m Migration) carriedLines() (lines []string) {
	for _, item := range m.Items {
		if len(item.Carried) > 0 {
			lines = append(lines, item.label()+": "+text.Some(item.Carried, 5))
		}
	}
	return lines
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

// grouped shows some remarks by their rule, or else their kind. Each group gets its count, and as many files as there is room for.
// Where even that is too much, the last line names the remaining groups.
func (m Migration) grouped(room int, counts func(remark.Remark) bool) (lines []string) {
	points := map[string][]string{}
	for _, item := range m.in(port.Present, port.Ready, port.Waiting) {
		seen := map[string]bool{}
		for _, said := range item.remarks {
			if group := cmp.Or(said.Rule, string(said.Kind)); counts(said) && !seen[group] {
				seen[group] = true
				points[group] = append(points[group], item.label()+": "+said.Text)
			}
		}
	}
	groups := slices.SortedFunc(maps.Keys(points), func(a, b string) int { return cmp.Or(len(points[b])-len(points[a]), cmp.Compare(a, b)) })
	title := func(group string) string { return group + ", in " + words.Count(len(points[group]), "file") }
	for i, group := range groups {
		shown := points[group][:max(0, min(len(points[group]), mostNotes, room/len(groups)-1))]
		switch {
		case i == room-1 && len(groups) > room:
			var rest []string
			for _, group := range groups[i:] {
				rest = append(rest, title(group))
			}
			return append(lines, strings.Join(rest, "; "))
		case len(shown) == 0:
			lines = append(lines, title(group)+", such as "+points[group][0])
		case len(shown) < len(points[group]):
			lines = append(lines, title(group)+", such as:")
		default:
			lines = append(lines, title(group)+":")
		}
		for _, point := range shown {
			lines = append(lines, "  "+point)
		}
	}
	return lines
}

// noteLines has the notes about versions and easystacks. The others are mere advice.
func (m Migration) noteLines() (lines []string) {
	var ofEntries []string
	for _, said := range m.remarks {
		if !said.Open && (said.Kind == remark.Version || said.Kind == remark.Carried) {
			lines = append(lines, said.Text)
		} else if !said.Open {
			ofEntries = append(ofEntries, said.Text)
		}
	}
	if len(ofEntries) > 2 {
		ofEntries = []string{fmt.Sprintf("%s; %d more notes are about entries", ofEntries[0], len(ofEntries)-1)}
	}
	lines = append(lines, ofEntries...)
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
