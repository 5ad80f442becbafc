package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// patchSumAdditions appends the sums of the last patches of a list, if all that it has is in its right place.
func patchSumAdditions(p *lint.Pass, list sumList) []text.Edit {
	have := list.sums.Len()
	if list.sums.Kind() != easyconfig.List || have == 0 || have < list.sources ||
		!p.CanAffordMore() || len(list.Sources) != list.sources+list.patches {
		return nil
	}
	known := map[string]bool{}
	for s := range list.sums.Strings() {
		known[list.Resolve(s.Text())] = true
	}
	var entries []string
	for i, patch := range list.Sources[list.sources:] {
		found := findPatch(p, patch)
		if found.Err != nil || patch.Position != list.sources+i {
			return nil
		}
		if patch.Position < have {
			if !sumAccepts(patch.Checksum, patch, found.Sum) {
				return nil
			}
			continue
		}
		if known[found.Sum] || known[patch.Key()] {
			return nil
		}
		entries = append(entries, sumEntry(p, list, patch.Key(), found.Sum))
	}
	return appendOnOwnLines(p, list.sums, entries)
}

// sumEntry writes a checksum in the manner of the list's last.
func sumEntry(p *lint.Pass, list sumList, name, sum string) string {
	last, quote := list.sums.Index(list.sums.Len()-1), byte('\'')
	if strings.Contains(last.Span().Of(p.Source), `"`) {
		quote = '"'
	}
	name, sum = eval.Quote(name, quote), eval.Quote(sum, quote)
	if last.Kind() != easyconfig.Dict {
		return sum
	}
	const maxLine = 120
	entry := "{" + name + ": " + sum + "}"
	if len(text.Indent(p.Source, list.sums.Span().Start)+"    "+entry+",") > maxLine {
		entry = "{" + name + ":\n " + sum + "}"
	}
	return entry
}

// appendOnOwnLines adds items to a list, and spreads one that is written on one line.
func appendOnOwnLines(p *lint.Pass, list easyconfig.Value, codes []string) []text.Edit {
	if !list.IsLiteral() {
		return nil
	}
	if list.Span() != list.Site() || strings.Contains(list.Span().Of(p.Source), "\n") {
		return inspect.IfPossible(p.File.Append(list, codes...))
	}
	var items []string
	for _, item := range list.Items() {
		if !list.Span().Contains(item.Site()) {
			return nil
		}
		items = append(items, item.Site().Of(p.Source))
	}
	lines := strings.ReplaceAll("\n"+strings.Join(append(items, codes...), ",\n"), "\n", "\n    ")
	return inspect.IfPossible(p.File.Replace(list, "["+lines+",\n]"))
}
