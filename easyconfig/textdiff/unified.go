// Package textdiff compares two texts by line or by word, and prints line
// diffs in git's format.
//
// Texts are compared byte for byte, so line ends and a missing final newline
// count. The result depends on the input alone, never on the clock. It is a
// shortest diff for texts of any ordinary size; past some 16,000 lines in the
// changed region it is still correct, but may be longer than need be, so that
// the time taken stays in step with the input.
package textdiff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	contextLines = 3
	headingBytes = 80 // of the text after a hunk's "@@"
)

// A File is one side of a diff.
type File struct {
	// Path is shown in the header, with slashes as separators. It is empty
	// for the missing side of a file that is created or deleted.
	Path string
	Text string
}

// Unified returns a diff in git's format that turns from into to, or "" if
// their texts are equal. When the paths differ it describes a copy, so that
// "git apply" creates the second file and keeps the first.
func Unified(from, to File) string {
	if from.Text == to.Text {
		return ""
	}
	a, b := compare(splitLines(from.Text), splitLines(to.Text))
	var out strings.Builder
	writeHeader(&out, strings.TrimLeft(from.Path, "/"), strings.TrimLeft(to.Path, "/"))
	headings := headingFinder{lines: a.tokens}
	for blocks := changedBlocks(a, b); len(blocks) > 0; {
		n := 1
		for n < len(blocks) && blocks[n].a.start-blocks[n-1].a.end <= 2*contextLines {
			n++
		}
		writeHunk(&out, a.tokens, b.tokens, blocks[:n], &headings)
		blocks = blocks[n:]
	}
	return out.String()
}

// Distance returns the number of lines that a diff of the two texts removes
// or adds.
func Distance(from, to string) int {
	a, b := compare(splitLines(from), splitLines(to))
	n := 0
	for _, c := range changedBlocks(a, b) {
		n += c.a.len() + c.b.len()
	}
	return n
}

// splitLines cuts text after each newline.
func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

func writeHeader(out *strings.Builder, from, to string) {
	a, b := quotePath("a/"+from), quotePath("b/"+to)
	switch {
	case from == "":
		fmt.Fprintf(out, "diff --git %s %s\nnew file mode 100644\n", quotePath("a/"+to), b)
		a = "/dev/null"
	case to == "":
		fmt.Fprintf(out, "diff --git %s %s\ndeleted file mode 100644\n", a, quotePath("b/"+from))
		b = "/dev/null"
	case from != to:
		fmt.Fprintf(out, "diff --git %s %s\ncopy from %s\ncopy to %s\n", a, b, quotePath(from), quotePath(to))
	default:
		fmt.Fprintf(out, "diff --git %s %s\n", a, b)
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", terminated(a), terminated(b))
}

// terminated ends a name that has a space with a tab, without which patch
// programs take the rest of the name for a date.
func terminated(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quotePath writes a path as a C string if it has more than plain ASCII.
func quotePath(path string) string {
	var quoted strings.Builder
	for _, c := range []byte(path) {
		switch {
		case c == '"' || c == '\\':
			quoted.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&quoted, `\%03o`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(path) {
		return path
	}
	return `"` + quoted.String() + `"`
}

// writeHunk prints blocks that lie close enough to share their context.
func writeHunk(out *strings.Builder, a, b []string, blocks []block, headings *headingFinder) {
	first, last := blocks[0], blocks[len(blocks)-1]
	before, after := min(contextLines, first.a.start), min(contextLines, len(a)-last.a.end)
	from := span{first.a.start - before, last.a.end + after}
	to := span{first.b.start - before, last.b.end + after}
	fmt.Fprintf(out, "@@ -%s +%s @@%s\n", hunkRange(from), hunkRange(to), headings.above(from.start))
	next := from.start
	for _, c := range blocks {
		writeLines(out, ' ', a[next:c.a.start])
		writeLines(out, '-', a[c.a.start:c.a.end])
		writeLines(out, '+', b[c.b.start:c.b.end])
		next = c.a.end
	}
	writeLines(out, ' ', a[next:from.end])
}

func hunkRange(s span) string {
	switch s.len() {
	case 0:
		return fmt.Sprintf("%d,0", s.start)
	case 1:
		return strconv.Itoa(s.start + 1)
	}
	return fmt.Sprintf("%d,%d", s.start+1, s.len())
}

func writeLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// A headingFinder names the statement that each hunk lies in. Hunks come in
// order, so it looks at every line once.
type headingFinder struct {
	lines   []string
	next    int
	heading string
}

// above returns the last line before the given one that starts like a name,
// shortened and with a space in front, or "" if there is none.
func (f *headingFinder) above(line int) string {
	for ; f.next < line; f.next++ {
		if c := f.lines[f.next][0]; 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' {
			f.heading = f.lines[f.next]
		}
	}
	if f.heading == "" {
		return ""
	}
	short := strings.ToValidUTF8(f.heading[:min(len(f.heading), headingBytes)], "")
	return " " + strings.TrimRight(short, " \t\r\n")
}
