package report

import (
	"io"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// A Screen says where output goes.
type Screen struct {
	Terminal bool // a person reads it, and control characters must not reach the terminal
	Color    bool
}

// Graphic renditions of a terminal.
const (
	bold  = "1"
	red   = "31"
	green = "32"
	cyan  = "36"
)

// maxWordBlock is the most bytes of a replacement in which words are marked.
// Past a few screens of text the marks no longer help.
const maxWordBlock = 8 << 10

func (s Screen) paint(rendition, plain string) string {
	if !s.Color || plain == "" {
		return plain
	}
	return "\x1b[" + rendition + "m" + plain + "\x1b[0m"
}

// DiffInPlace returns that of an edit which leaves a file where it is.
func DiffInPlace(name, before, after string) ExactDiff {
	return ExactDiff(textdiff.Unified(textdiff.File{Path: name, Text: before}, textdiff.File{Path: name, Text: after}))
}

// Diff writes the output of [textdiff.Unified] for one file. A file or a pipe
// gets its exact bytes, so that it applies. On a terminal control characters
// are escaped, and with colour the changed words stand out.
func Diff(w io.Writer, unified string, screen Screen) error {
	if screen.Terminal || screen.Color {
		unified = screen.dress(slices.Collect(strings.Lines(unified)))
	}
	_, err := io.WriteString(w, unified)
	return err
}

func (s Screen) dress(lines []string) string {
	var out strings.Builder
	for inHunk := false; len(lines) > 0; {
		line := visibleLine(lines[0])
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk = true
			end := strings.Index(line, " @@") + len(" @@")
			line = s.paint(cyan, line[:end]) + line[end:]
		case !inHunk:
			line = s.paint(bold, line)
		case lines[0][0] == '-' || lines[0][0] == '+':
			var removed, added string
			removed, lines = takeSigned(lines, '-')
			added, lines = takeSigned(lines, '+')
			s.writeReplacement(&out, removed, added)
			continue
		}
		out.WriteString(line + "\n")
		lines = lines[1:]
	}
	return out.String()
}

// visibleLine is a line without its end, safe to show. A carriage return at
// the end is left out too: in a file that has them, all lines do.
func visibleLine(line string) string {
	return text.Printable(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
}

// takeSigned joins the leading lines that start with sign, without the sign.
func takeSigned(lines []string, sign byte) (block string, rest []string) {
	var joined strings.Builder
	for ; len(lines) > 0 && lines[0][0] == sign; lines = lines[1:] {
		joined.WriteString(lines[0][1:])
	}
	return joined.String(), lines
}

func (s Screen) writeReplacement(out *strings.Builder, removed, added string) {
	if strings.HasSuffix(removed, "\r\n") == strings.HasSuffix(added, "\r\n") { // else the line end is the change
		removed, added = strings.ReplaceAll(removed, "\r\n", "\n"), strings.ReplaceAll(added, "\r\n", "\n")
	}
	before, after := []textdiff.Piece{{Text: removed}}, []textdiff.Piece{{Text: added}}
	if s.Color && removed != "" && added != "" && len(removed)+len(added) <= maxWordBlock {
		before, after = textdiff.Words(removed, added)
	}
	s.writePieces(out, "-", red, before)
	s.writePieces(out, "+", green, after)
}

// writePieces writes whole lines in a colour, the changed pieces in reverse.
func (s Screen) writePieces(out *strings.Builder, sign, colour string, pieces []textdiff.Piece) {
	lineStart := true
	for _, piece := range pieces {
		rendition := colour
		if piece.Changed {
			rendition += ";7"
		}
		for part := range strings.Lines(piece.Text) {
			if lineStart {
				out.WriteString(s.paint(colour, sign))
			}
			part, lineStart = strings.CutSuffix(part, "\n")
			out.WriteString(s.paint(rendition, text.Printable(part)))
			if lineStart {
				out.WriteByte('\n')
			}
		}
	}
}
