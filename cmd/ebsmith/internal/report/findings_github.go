package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// annotationLimit is how many annotations of each level GitHub shows for one step.
const annotationLimit = 10

// FindingsGitHub writes workflow commands that annotate a pull request, errors first. Findings past
// GitHub's limit follow as plain lines, so that the log has them all.
func FindingsGitHub(w io.Writer, findings []lint.Finding) error {
	out := bufio.NewWriter(w)
	var rest []lint.Finding
	for _, severity := range gravestFirst() {
		room := annotationLimit
		for _, f := range findings {
			switch {
			case f.Severity != severity:
			case room > 0:
				room--
				annotate(out, f)
			default:
				rest = append(rest, f)
			}
		}
	}
	if len(rest) > 0 {
		fmt.Fprintf(out, "GitHub shows %d annotations of each kind; not annotated: %s\n", annotationLimit, Tally(rest))
	}
	for _, f := range rest {
		// A line that starts with "::", or holds "##[" anywhere, would be run as a command.
		line := fmt.Sprintf("%s: %s:%d:%d: %s [%s]", f.Severity, f.File, f.Start.Line, f.Start.Column, f.Message, f.Rule)
		fmt.Fprintln(out, strings.ReplaceAll(text.Printable(text.Redact(line)), "##[", "## ["))
	}
	return out.Flush()
}

func annotate(w io.Writer, f lint.Finding) {
	level := string(f.Severity)
	if f.Severity == lint.Hint {
		level = "notice"
	}
	extent := fmt.Sprintf("endLine=%d", f.End.Line)
	if f.End.Line == f.Start.Line { // GitHub takes columns only within one line
		extent = fmt.Sprintf("col=%d,endColumn=%d", f.Start.Column, f.End.Column)
	}
	file := strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(filepath.ToSlash(f.File)))
	fmt.Fprintf(w, "::%s file=%s,line=%d,%s,title=%s::%s\n", level, file, f.Start.Line, extent, f.Rule, commandData(f.Message))
}

// commandData escapes text for a workflow command. Printable leaves no line break to encode.
func commandData(s string) string {
	return strings.ReplaceAll(text.Printable(text.Redact(s)), "%", "%25")
}
