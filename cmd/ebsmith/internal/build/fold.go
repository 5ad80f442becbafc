package build

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	maxWidth = 120 // upstream's limit for a line
	indent   = "    "
)

// fold breaks the parameters whose line the cures have made too long. No value changes, so the trial still holds.
func fold(before, after *easyconfig.File) *easyconfig.File {
	for _, param := range easyconfig.Changed(before, after) {
		value, src := after.Param(param), after.Source()
		site := value.Site()
		if !value.IsLiteral() || site != value.Span() || strings.Contains(site.Of(src), "\n") ||
			site.End-text.LineStart(src, site.Start) <= maxWidth {
			continue
		}
		folded := applied(after)(after.Replace(value, overLines(after, value)))
		if folded != nil && len(easyconfig.Changed(after, folded)) == 0 {
			after = folded
		}
	}
	return after
}

// overLines spells a literal with an item, an entry or some words on each line.
func overLines(file *easyconfig.File, value easyconfig.Value) string {
	code := func(v easyconfig.Value) string { return v.Site().Of(file.Source()) }
	var lines []string
	whole := code(value)
	brackets := whole[:1] + whole[len(whole)-1:]
	switch {
	case value.IsSequence():
		for _, item := range value.Items() {
			lines = append(lines, code(item)+",")
		}
	case value.Kind() == easyconfig.String:
		brackets = "()"
		for _, piece := range pieces(value.Text(), maxWidth-5*len(indent)) {
			lines = append(lines, file.Quote(piece))
		}
	default:
		for key, item := range value.Entries() {
			line := code(key) + ": " + code(item) + ","
			if len(indent+line) > maxWidth && item.Kind() == easyconfig.String && item.IsLiteral() && item.Site() == item.Span() {
				line = code(key) + ": " + strings.ReplaceAll(overLines(file, item), "\n", "\n"+indent) + ","
			}
			lines = append(lines, line)
		}
	}
	return brackets[:1] + "\n" + indent + strings.Join(lines, "\n"+indent) + "\n" + brackets[1:]
}

// pieces cuts a text after blanks.
func pieces(s string, width int) []string {
	all := []string{""}
	for word := range strings.SplitAfterSeq(s, " ") {
		if last := all[len(all)-1]; last != "" && len(last)+len(word) > width {
			all = append(all, "")
		}
		all[len(all)-1] += word
	}
	return all
}
