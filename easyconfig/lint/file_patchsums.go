package lint

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// patchSumAdditions appends the sums of the last patches of a list, if all that it has is in its right place.
func (p *pass) patchSumAdditions(list sumList) []text.Edit {
	have := list.sums.Len()
	if list.sums.Kind() != easyconfig.List || have == 0 || have < list.sources ||
		!p.canAffordMore() || len(list.Sources) != list.sources+list.patches {
		return nil
	}
	known := map[string]bool{}
	for s := range list.sums.Strings() {
		known[list.Resolve(s.Text())] = true
	}
	var entries []string
	for i, patch := range list.Sources[list.sources:] {
		found := p.findPatch(patch)
		if found.err != nil || patch.Position != list.sources+i {
			return nil
		}
		if patch.Position < have {
			if !sumAccepts(patch.Checksum, patch, found.sum) {
				return nil
			}
			continue
		}
		if known[found.sum] || known[patch.Key()] {
			return nil
		}
		entries = append(entries, p.sumEntry(list, patch.Key(), found.sum))
	}
	return p.appendOnOwnLines(list.sums, entries)
}

// sumEntry writes a checksum in the manner of the list's last.
func (p *pass) sumEntry(list sumList, name, sum string) string {
	last, quote := list.sums.Index(list.sums.Len()-1), byte('\'')
	if strings.Contains(last.Span().Of(p.src), `"`) {
		quote = '"'
	}
	name, sum = eval.Quote(name, quote), eval.Quote(sum, quote)
	if last.Kind() != easyconfig.Dict {
		return sum
	}
	const maxLine = 120
	entry := "{" + name + ": " + sum + "}"
	if len(text.Indent(p.src, list.sums.Span().Start)+"    "+entry+",") > maxLine {
		entry = "{" + name + ":\n " + sum + "}"
	}
	return entry
}

// appendOnOwnLines adds items to a list, and spreads one that is written on one line.
func (p *pass) appendOnOwnLines(list easyconfig.Value, codes []string) []text.Edit {
	if !list.IsLiteral() {
		return nil
	}
	if list.Span() != list.Site() || strings.Contains(list.Span().Of(p.src), "\n") {
		return ifPossible(p.file.Append(list, codes...))
	}
	var items []string
	for _, item := range list.Items() {
		if !list.Span().Contains(item.Site()) {
			return nil
		}
		items = append(items, item.Site().Of(p.src))
	}
	lines := strings.ReplaceAll("\n"+strings.Join(append(items, codes...), ",\n"), "\n", "\n    ")
	return ifPossible(p.file.Replace(list, "["+lines+",\n]"))
}
