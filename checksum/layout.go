package checksum

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	maxWidth   = 120 // upstream's limit for a line
	indentStep = "    "
	// maxNesting counts the brackets around a sum: options, list, dict, alternatives and (kind, sum).
	maxNesting = 5
)

func linesOf(src string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(src) {
		lines[strings.TrimRight(line, "\r\n")] = true
	}
	return lines
}

// fitLines breaks the lines that hold a sum and are too long, from the outermost bracket inwards, the way EasyBuild
// and upstream's maintainers do. It changes no value, and none of the original lines.
func fitLines(file *easyconfig.File, original map[string]bool) *easyconfig.File {
	for range maxNesting {
		var edits []text.Edit
		f := fitter{src: file.Source(), newline: text.Newline(file.Source()), original: original}
		done := map[easyconfig.Value]bool{}
		for _, list := range file.SourceLists() {
			holder := list.Checksums
			for _, dict := range []easyconfig.Value{list.Owner.Defaults, list.Owner.Options} {
				if dict.Get("checksums").Exists() {
					holder = dict
				}
			}
			if !done[holder] {
				done[holder], edits = true, append(edits, f.fit(holder)...)
			}
		}
		fitted, err := file.Apply(text.Distinct(edits)...)
		if len(edits) == 0 || err != nil || len(easyconfig.Changed(file, fitted)) > 0 {
			break
		}
		file = fitted
	}
	return file
}

type fitter struct {
	src, newline string
	original     map[string]bool
}

// member is an item of a list or a tuple, or an entry of a dict.
type member struct {
	text.Span
	key, value easyconfig.Value
}

func membersOf(container easyconfig.Value) []member {
	var members []member
	for _, item := range container.Items() {
		members = append(members, member{Span: item.Site(), value: item})
	}
	for key, value := range container.Entries() {
		members = append(members, member{text.Span{Start: key.Site().Start, End: value.Site().End}, key, value})
	}
	return members
}

// fit returns the edits for one level of brackets: this one if it can help, or else those within.
func (f fitter) fit(container easyconfig.Value) []text.Edit {
	var edits []text.Edit
	members := membersOf(container)
	// {'name': 'sum'} is a unit, which is broken after the colon.
	isUnit := container.Kind() == easyconfig.Dict && len(members) == 1 && members[0].key.Text() != "checksums"
	for i, m := range members {
		if !f.overflows(m.value, m.Start) {
			edits = append(edits, f.fit(m.value)...)
			continue
		}
		crowded := !isUnit && !text.FollowsLineEnd(f.src, m.Start)
		if crowded && container.Kind() != easyconfig.Tuple && f.canSpread(container, members) {
			return f.spread(container.Span(), members)
		}
		switch {
		case crowded && i > 0 && f.isGap(members[i-1].End, m.Start):
			edits = append(edits, f.breakAt(members[i-1].End, m.Start, ",", f.firstOnLine(members[:i])))
		case m.key.Exists() && m.key.Text() != "checksums" && m.value.Kind() != easyconfig.Dict && f.isGap(m.key.Site().End, m.value.Site().Start):
			indent := f.column(m.Start)
			if text.FollowsLineEnd(f.src, m.Start) {
				indent += indentStep
			}
			edits = append(edits, f.breakAt(m.key.Site().End, m.value.Site().Start, ":", indent))
		default:
			edits = append(edits, f.fit(m.value)...)
		}
	}
	return edits
}

// overflows reports whether a value has a sum on the line of an offset, and that line is too long without its
// comment or is the one that closes an earlier value.
func (f fitter) overflows(value easyconfig.Value, offset int) bool {
	line := text.Span{Start: text.LineStart(f.src, offset), End: text.LineEnd(f.src, offset)}
	closes := strings.IndexAny(strings.TrimLeft(line.Of(f.src), " \t"), "})") == 0
	if line.End-line.Start <= maxWidth && !closes || f.original[line.Of(f.src)] {
		return false
	}
	for sum := range value.Strings() {
		if site := sum.Site(); len(sum.Text()) == sha256Length && site == sum.Span() && line.Contains(site) {
			rest, _, _ := strings.Cut(f.src[site.End:line.End], "  #")
			return closes || utf8.RuneCountInString(f.src[line.Start:site.End]+rest) > maxWidth
		}
	}
	return false
}

// isGap reports whether nothing but a comma or a colon and blanks lie between two offsets.
func (f fitter) isGap(start, end int) bool {
	return start <= end && strings.Trim(f.src[start:end], ",: \t") == ""
}

func (f fitter) breakAt(start, end int, punctuation, indent string) text.Edit {
	return text.Edit{Span: text.Span{Start: start, End: end}, New: punctuation + f.newline + indent}
}

// firstOnLine returns blanks that reach to the first of the members that begin on the line of the last.
func (f fitter) firstOnLine(members []member) string {
	lineStart := text.LineStart(f.src, members[len(members)-1].Start)
	first := slices.IndexFunc(members, func(m member) bool { return m.Start >= lineStart })
	return f.column(members[first].Start)
}

// column returns blanks that reach as far as an offset. Tabs stay tabs.
func (f fitter) column(offset int) string {
	indent := text.Indent(f.src, offset)
	return indent + strings.Repeat(" ", utf8.RuneCountInString(f.src[text.LineStart(f.src, offset):offset])-len(indent))
}

// canSpread reports whether the members are all that is written between the container's brackets.
func (f fitter) canSpread(container easyconfig.Value, members []member) bool {
	span := container.Span()
	end := span.Start + 1
	for _, m := range append(slices.Clip(members), member{Span: text.At(span.End - 1)}) {
		if m.Start < end || strings.Trim(f.src[end:m.Start], ", \t\r\n") != "" {
			return false
		}
		end = m.End
	}
	return container.IsLiteral()
}

// spread gives each member a line of its own, and the closing bracket too.
func (f fitter) spread(brackets text.Span, members []member) []text.Edit {
	outer := text.Indent(f.src, brackets.Start)
	inner := outer + indentStep
	var edits []text.Edit
	end, comma := brackets.Start+1, ""
	for _, m := range members {
		edits = append(edits, f.breakAt(end, m.Start, comma, inner))
		edits = append(edits, f.shift(m.Span, inner)...)
		end, comma = m.End, ","
	}
	return append(edits, f.breakAt(end, brackets.End-1, ",", outer))
}

// shift moves the further lines of a member along with its first, which gets a new indentation.
func (f fitter) shift(member text.Span, indent string) []text.Edit {
	firstLine, _, several := strings.Cut(member.Of(f.src), "\n")
	if !several {
		return nil
	}
	firstLine = strings.TrimSpace(firstLine)
	old := f.column(member.Start)
	if strings.ContainsAny(firstLine[len(firstLine)-1:], "[{(") {
		old = text.Indent(f.src, member.Start) // the lines hang from the bracket, and are not aligned with it
	}
	var edits []text.Edit
	for line := text.NextLine(f.src, member.Start); line < member.End; line = text.NextLine(f.src, line) {
		if strings.HasPrefix(f.src[line:], old) {
			edits = append(edits, text.Edit{Span: text.Span{Start: line, End: line + len(old)}, New: indent})
		}
	}
	return edits
}
