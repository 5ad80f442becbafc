package report

import (
	"html"
	"net/url"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxBackticks is the longest run of backticks that is shown as it is. Markdown
// parsers limit the length of what opens a code span or a fence, which must be longer.
const maxBackticks = 16

// inert makes one line of untrusted text safe for posting, for a terminal and for the log of
// a workflow, whose runner obeys "::" at the start of a line and "##[" anywhere.
func inert(line string) string {
	line = strings.ReplaceAll(text.Printable(text.Redact(line)), "##[", `##\x5b`)
	line = strings.ReplaceAll(line, strings.Repeat("`", maxBackticks+1), strings.Repeat("`", maxBackticks)+`\x60`)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\x3a:`, 1)
	}
	return line
}

// codeSpan shows untrusted text within a line of Markdown. In a code span GitHub
// sees no markup, mention, reference or link.
func codeSpan(s string) string {
	s = inert(s)
	ticks := backticksBeyond(s, 1)
	if strings.TrimSpace(s) == "" || strings.Trim(s, "` ") != s {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// codeTag is codeSpan for a place where only HTML counts, such as <summary>.
func codeTag(s string) string { return "<code>" + html.EscapeString(inert(s)) + "</code>" }

// diffBlock shows a diff in a fence that none of its lines can close.
func diffBlock(unified string) string {
	var lines strings.Builder
	for line := range strings.Lines(unified) {
		lines.WriteString(inert(strings.TrimSuffix(line, "\n")) + "\n")
	}
	fence := backticksBeyond(lines.String(), 3)
	return fence + "diff\n" + lines.String() + fence + "\n"
}

// backticksBeyond returns more backticks than s has in a row, and at least atLeast.
func backticksBeyond(s string, atLeast int) string {
	run := 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}

// link makes a link of a label that is Markdown already, and any address.
func link(label, address string) string {
	var safe strings.Builder
	for _, c := range []byte(text.Redact(address)) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"()<>[\\]`|&", c) >= 0 {
			safe.WriteString(strings.ReplaceAll(url.QueryEscape(string([]byte{c})), "+", "%20"))
		} else {
			safe.WriteByte(c)
		}
	}
	return "[" + label + "](" + safe.String() + ")"
}

// details folds Markdown away behind a summary, which is HTML.
func details(summary, body string) string {
	return "<details>\n<summary>" + summary + "</summary>\n\n" + body + "\n</details>\n"
}
