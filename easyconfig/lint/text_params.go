package lint

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// TextualParam reads name or easyblock as EasyBuild does before it runs a file: from the first line that
// starts with the word and "=" or ": ", without comment and quotes.
func TextualParam(src, name string) (value string, span text.Span, ok bool) {
	for start := 0; start < len(src); start = text.NextLine(src, start) {
		line := strings.TrimLeft(strings.TrimPrefix(src[start:text.LineEnd(src, start)], text.BOM), " \t")
		rest, named := strings.CutPrefix(line, name)
		if !named {
			continue
		}
		if rest = strings.TrimLeft(rest, " \t"); !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, ": ") {
			continue
		}
		rest = strings.TrimLeft(rest[1:], " \t")
		span.Start = text.LineEnd(src, start) - len(rest)
		rest, _, _ = strings.Cut(rest, "#")
		rest = strings.TrimSpace(rest)
		span.End = span.Start + len(rest)
		return strings.Trim(rest, `'"`), span, true
	}
	return "", text.Span{}, false
}
