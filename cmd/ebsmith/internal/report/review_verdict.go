package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/easyconfig/diff"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

func (s section) fresh() []lint.Finding {
	return slices.DeleteFunc(slices.Clone(s.findings), func(f lint.Finding) bool { return f.Old })
}

func (s section) errors() (count int) {
	for _, f := range s.findings {
		if f.Severity == lint.Error && !f.Old {
			count++
		}
	}
	return count
}

// verdict says in a line what a file is, what changed and what lint found. What a reviewer must not miss follows below it.
func (s section) verdict() string {
	var parts []string
	if len(s.file.Comparisons) > 0 {
		parts = append(parts, headline(s.file.Comparisons[0]))
	}
	switch fresh := s.fresh(); {
	case s.file.Status == review.Unread:
		parts = append(parts, "it cannot be read")
	case s.errors() > 0:
		parts = append(parts, "**"+Tally(fresh)+"**")
	case len(fresh) > 0:
		parts = append(parts, Tally(fresh))
	default:
		parts = append(parts, "no errors or warnings")
	}
	if s.file.Users > 0 {
		parts = append(parts, "needed by "+words.Count(s.file.Users, "easyconfig"))
	}
	lines := append([]string{s.heading + ": " + strings.Join(parts, "; ")}, lossLines(s.file)...)
	if len(s.file.LeftOut) > 0 {
		var names []string
		for _, build := range s.file.LeftOut {
			names = append(names, codeSpan(path.Base(build)))
		}
		lines = append(lines, "**not changed alike:** "+text.Some(names, 8)+"; if they need it too, run `ebsmith cherry-pick --since` with the base branch")
	}
	if len(s.file.Rivals) > 0 {
		lines = append(lines, "**also added by** "+references(s.file.Rivals))
	}
	return strings.Join(lines, "\n- ")
}

func references(numbers []int) string {
	var all []string
	for _, number := range numbers {
		all = append(all, "#"+strconv.Itoa(number))
	}
	return text.Some(all, 5)
}

// headline spells out a new version or toolchain, and names the other parameters that changed.
func headline(c review.Comparison) string {
	changes, err := c.Changes()
	if err != nil {
		return "it cannot be compared"
	}
	var parts, others []string
	for _, change := range changes {
		switch name := codeSpan(shorten(change.Param)); {
		case (change.Param == "version" || change.Param == "toolchain") && change.Kind == diff.Changed:
			parts = append(parts, describe(change, codeSpan))
		case len(others) == 0 || others[len(others)-1] != name:
			others = append(others, name)
		}
	}
	if others != nil {
		parts = append(parts, "changes "+text.Some(others, 4))
	}
	return cmp.Or(strings.Join(parts, ", "), noChange(c))
}

// lossLines tells what a file lacks of its nearest neighbour, and what else of its newest.
func lossLines(f review.File) (lines []string) {
	comparisons := slices.Clone(f.Comparisons[:min(1, len(f.Comparisons))])
	if f.Newest != nil {
		comparisons = append(comparisons, *f.Newest)
	}
	told := map[string]bool{}
	for _, c := range comparisons {
		var parts []string
		for _, loss := range c.Losses() {
			var names []string
			for _, name := range loss.Names {
				if !told[loss.Kind+name] {
					told[loss.Kind+name], names = true, append(names, codeSpan(shorten(name)))
				}
			}
			if names != nil {
				parts = append(parts, words.Count(len(names), loss.Kind)+" ("+text.Some(names, 3)+")")
			}
		}
		switch {
		case parts != nil && f.Status == review.Changed:
			lines = append(lines, "**loses** "+strings.Join(parts, ", "))
		case parts != nil:
			lines = append(lines, "**lacks** "+strings.Join(parts, ", ")+" of "+codeSpan(path.Base(c.Old.Path())))
		}
	}
	return lines
}

// findingList folds away what the file had before.
func findingList(findings []lint.Finding, limit int) (list string) {
	var fresh, old []lint.Finding
	for _, f := range findings {
		if f.Old {
			old = append(old, f)
		} else {
			fresh = append(fresh, f)
		}
	}
	if len(fresh) > 0 {
		list = "Lint found " + Tally(fresh) + ":\n\n" + folded(findingLines(fresh), limit)
	}
	if len(old) > 0 {
		list = strings.TrimPrefix(list+"\n", "\n") + details("The file had "+Tally(old)+" before", bullets(findingLines(old), limit))
	}
	return list
}

// findingLines gives the repeats of a finding one line. Where a rule has many findings, all count as repeats,
// except for missing dependencies, each of which is a task of its own.
func findingLines(findings []lint.Finding) (lines []string) {
	var groups [][]lint.Finding
	places, counts := map[string]int{}, map[string]int{}
	for _, f := range findings {
		counts[f.Rule]++
	}
	for _, f := range findings {
		const few = 3
		key := string(f.Severity) + f.Rule
		if counts[f.Rule] <= few || f.Rule == "dep-missing" {
			key += f.Message
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], f)
	}
	for _, group := range groups {
		var numbers []string
		for _, f := range group {
			numbers = append(numbers, strconv.Itoa(f.Start.Line))
		}
		first, place := group[0], "line "+numbers[0]
		if numbers = slices.Compact(numbers); len(numbers) > 1 {
			place = "lines " + text.Some(numbers, 6)
		}
		line := fmt.Sprintf("**%s** in %s (%s): %s", first.Severity, place, first.Rule, codeSpan(cutAt(first.Message, messageWidth)))
		if slices.ContainsFunc(group, func(f lint.Finding) bool { return f.Message != first.Message }) {
			line += ", and the like"
		}
		lines = append(lines, line)
	}
	return lines
}
