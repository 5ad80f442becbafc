package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/diff"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// valueWidth is about the most characters of a value that a summary shows.
const valueWidth = 60

// A paramSummary words the changes of one parameter: in one line, or as a
// count with a line for each item.
type paramSummary struct {
	line  string
	items []string
}

// summarise words changes. All that comes from the files goes through quote.
func summarise(changes []diff.Change, quote func(string) string) []paramSummary {
	var summaries []paramSummary
	for len(changes) > 0 {
		n := 1
		for n < len(changes) && changes[n].Param == changes[0].Param {
			n++
		}
		summary := paramSummary{line: quote(shorten(changes[0].Param)) + ": "}
		if n == 1 {
			summary.line += describe(changes[0], quote)
		} else {
			summary.addItems(changes[:n], quote)
		}
		summaries, changes = append(summaries, summary), changes[n:]
	}
	return summaries
}

// addItems lists changes by their kind, and counts each kind.
func (s *paramSummary) addItems(changes []diff.Change, quote func(string) string) {
	var counts []string
	for _, kind := range []diff.Kind{diff.Changed, diff.Added, diff.Removed} {
		before := len(s.items)
		for _, change := range changes {
			if change.Kind == kind {
				s.items = append(s.items, describe(change, quote))
			}
		}
		if n := len(s.items) - before; n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", kind))
		}
	}
	if len(s.items) < len(changes) {
		counts = append(counts, string(diff.Reordered))
	}
	s.line += strings.Join(counts, ", ")
}

// describe words one change, as "added zlib 1.3" or "zlib 1.2 → 1.3".
func describe(c diff.Change, quote func(string) string) string {
	show := func(value string) string {
		if value == "" {
			return ""
		}
		return quote(shorten(value))
	}
	name := ""
	if c.Item != "" {
		name = quote(cutAt(c.Item, 2*valueWidth)) // patches have long names
	}
	var words []string
	switch {
	case c.Kind != diff.Changed:
		words = []string{string(c.Kind), name, show(c.From + c.To)}
	case c.From == c.To && len(c.Options) == 0:
		words = []string{name, string(c.Kind)}
	case c.From == c.To:
		words = []string{name, show(c.To)}
	case c.From == "":
		words = []string{name, "now with", show(c.To)}
	case c.To == "":
		words = []string{name, "no longer with", show(c.From)}
	default:
		from, to := dropCommonStart(text.Redact(c.From), text.Redact(c.To))
		words = []string{name, show(from), "→", show(to)}
	}
	if len(c.Options) > 0 {
		words = append(words, "(differs in "+show(strings.Join(c.Options, ", "))+")")
	}
	if len(c.Arches) > 0 {
		words = append(words, "(on "+strings.Join(c.Arches, ", ")+")")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// dropCommonStart cuts from two long values most of what comes before their
// first difference, so that shortening them does not hide it.
func dropCommonStart(a, b string) (string, string) {
	const lead = 15
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if max(len(a), len(b)) <= valueWidth || same <= 2*lead {
		return a, b
	}
	start := same - lead
	for start > 0 && !utf8.RuneStart(a[start]) {
		start--
	}
	return "…" + a[start:], "…" + b[start:]
}

func shorten(value string) string { return cutAt(value, valueWidth) }

// cutAt keeps the first characters of a value, and marks the cut.
func cutAt(value string, width int) string {
	value = text.Redact(value) // a credential that is cut could no longer be told
	for offset := range value {
		if width--; width < 0 {
			return value[:offset] + "…"
		}
	}
	return value
}
