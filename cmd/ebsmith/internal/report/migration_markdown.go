package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// maxIssue is the most characters that GitHub takes for the body of an issue.
const maxIssue = 65536

// A checklistStyle says how much a checklist tells of each file.
type checklistStyle struct{ openPoints, needs, present bool }

// Markdown returns a checklist in build order. To fit an issue it tells less and less of each file, and at last is cut short.
func (m Migration) Markdown(isSecret func(string) bool) (list string) {
	for _, style := range []checklistStyle{{true, true, true}, {true, true, false}, {false, true, false}, {}} {
		if list = withoutSecrets(m.checklist(style), isSecret); len(list) <= maxIssue {
			return list
		}
	}
	const room = 100
	kept := list[:strings.LastIndexByte(list[:maxIssue-room], '\n')+1]
	return kept + fmt.Sprintf("\nAnd %d more, which `--format json` lists.\n", strings.Count(list[len(kept):], "- ["))
}

// withoutSecrets blanks the entries of a list that must not be posted.
func withoutSecrets(list string, isSecret func(string) bool) string {
	var out strings.Builder
	for line := range strings.Lines(list) {
		if bullet, _, isEntry := strings.Cut(line, "`"); isEntry && isSecret(line) {
			line = bullet + "(not shown, as it holds a value from `--env`)\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func (m Migration) checklist(style checklistStyle) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n%s\n", codeSpan(m.title()), m.counts())
	if causes := m.causes(); len(causes)+len(m.Open) > 0 {
		out.WriteString("\n### In the way\n\n")
		var lines []string
		for _, c := range causes {
			lines = append(lines, fmt.Sprintf("%s (holds up %s)", codeSpan(c.text), words.Count(len(c.waiting), "file")))
		}
		for _, open := range m.Open {
			lines = append(lines, codeSpan(open))
		}
		const most = 50
		out.WriteString("- " + strings.Join(atMost(most, lines), "\n- ") + "\n")
	}
	out.WriteString("\n### In build order\n\n")
	names := map[string]string{}
	for _, item := range m.Items {
		names[item.File] = item.Name
		if isDone := item.State == port.Present && len(item.Open) == 0; !isDone {
			out.WriteString(item.checkbox(style, names))
		} else if style.present {
			out.WriteString("- [x] " + codeSpan(item.label()) + "\n")
		}
	}
	return out.String()
}

func (i MigrationItem) checkbox(style checklistStyle, names map[string]string) string {
	line := "- [ ] " + codeSpan(i.label())
	if i.State == port.Blocked {
		return line + " is blocked\n"
	}
	if style.needs && len(i.Needs) > 0 {
		var needs []string
		for _, need := range slices.Backward(i.Needs) {
			needs = append(needs, codeSpan(cmp.Or(names[need], filepath.Base(need))))
		}
		line += " after " + text.Some(needs, 3)
	}
	if style.openPoints && len(i.Carried) > 0 {
		line += ", with the site's " + codeSpan(text.Some(i.Carried, 5))
	}
	if !style.openPoints && len(i.Open) > 0 {
		return fmt.Sprintf("%s (%d open)\n", line, len(i.Open))
	}
	for _, open := range i.Open {
		first, _, _ := strings.Cut(open, "\n")
		line += "\n  - " + codeSpan(first)
	}
	return line + "\n"
}
