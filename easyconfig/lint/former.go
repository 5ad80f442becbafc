package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Compare marks as old those of the findings that the files had before a change, and lets later checks and fixes do the same.
// former holds the earlier findings by the name that their file has now.
func (l *Linter) Compare(findings []Finding, former map[string][]Finding) {
	l.former = former
	for len(findings) > 0 {
		count := slices.IndexFunc(findings, func(f Finding) bool { return f.File != findings[0].File })
		if count < 0 {
			count = len(findings)
		}
		markOld(findings[:count], former[findings[0].File])
		findings = findings[count:]
	}
}

// markOld pairs the findings of one file with earlier ones, each of which serves once. First come those with the same
// message in the same line of text, wherever that is now. Then those at the same text in a line that was edited elsewhere.
func markOld(findings, former []Finding) {
	if len(former) == 0 {
		return
	}
	type key struct{ rule, what, line string }
	taken := make([]bool, len(former))
	for _, keyOf := range []func(Finding) key{
		func(f Finding) key { return key{f.Rule, f.Message, f.line()} },
		func(f Finding) key { return key{f.Rule, f.Span.Of(f.src), ""} },
	} {
		waiting := map[key][]int{}
		for i, f := range former {
			if !taken[i] {
				waiting[keyOf(f)] = append(waiting[keyOf(f)], i)
			}
		}
		for i, f := range findings {
			const mostTried = 50
			rivals := waiting[keyOf(f)]
			at := slices.IndexFunc(rivals[:min(len(rivals), mostTried)], func(j int) bool { return isAlike(f, former[j]) })
			if at >= 0 && !f.Old {
				findings[i].Old, taken[rivals[at]] = true, true
				rivals[at] = rivals[0]
				waiting[keyOf(f)] = rivals[1:]
			}
		}
	}
}

// line returns the start of the finding's line. It is "" for one about the whole file.
func (f Finding) line() string {
	const longest = 500
	if f.lines == nil || f.Span == (text.Span{}) {
		return ""
	}
	line := f.lines.Line(f.Start.Line).Of(f.src)
	return line[:min(len(line), longest)]
}

// StandsFor names the faults behind a finding, for the comparison with earlier ones. A rule needs it where one finding
// sums up several faults, or where its message changes although the fault does not, as with a line's number.
func (f *Finding) StandsFor(faults ...string) *Finding {
	f.faults = faults
	return f
}

// Faults returns what [Finding.StandsFor] has named, if anything.
func (f Finding) Faults() []string { return f.faults }

// Identity returns what tells a finding from others of its rule, wherever its line is. Unless the rule names the faults,
// there is one: the message without the way out, which changes with the tree.
func (f Finding) Identity() []string {
	if f.faults != nil {
		return f.faults
	}
	fault, _, _ := strings.Cut(f.Message, "; ")
	return []string{strings.ReplaceAll(fault, path.Base(f.File), "")}
}

// addsTo reports whether a finding stands for a fault that an earlier one did not.
func (f Finding) addsTo(before Finding) bool {
	left := map[string]int{}
	for _, fault := range before.Identity() {
		left[fault]++
	}
	for _, fault := range f.Identity() {
		if left[fault]--; left[fault] < 0 {
			return true
		}
	}
	return false
}

// isAlike reports whether a finding is no worse than an earlier one, and their lines share at least half of the
// shorter one at their two ends.
func isAlike(now, before Finding) bool {
	a, b := now.line(), before.line()
	if now.addsTo(before) || (a == "") != (b == "") {
		return false
	}
	shorter, front, back := min(len(a), len(b)), 0, 0
	for front < shorter && a[front] == b[front] {
		front++
	}
	for front+back < shorter && a[len(a)-1-back] == b[len(b)-1-back] {
		back++
	}
	return 2*(front+back) >= shorter
}
