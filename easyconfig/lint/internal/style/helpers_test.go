package style

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// failer is what tests and properties have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func faultsOf(src string) []Fault {
	module, _ := syntax.Parse(src)
	return Check(module)
}

// located lists the faults of src as "line:column code".
func located(src string) []string {
	var all []string
	lines := text.NewLines(src)
	for _, fault := range faultsOf(src) {
		at := lines.Position(fault.Span.Start)
		all = append(all, fmt.Sprintf("%d:%d %s", at.Line, at.Column, fault.Code))
	}
	return all
}

// mended applies edits round by round as lint does: those that touch an earlier one wait.
func mended(t failer, src string) (result string, rounds int) {
	t.Helper()
	for ; rounds < 20; rounds++ {
		var edits []text.Edit
		taken := make([]bool, len(src)+1)
		for _, fault := range faultsOf(src) {
			if slices.ContainsFunc(fault.Edits, func(e text.Edit) bool { return slices.Contains(taken[e.Start:e.End+1], true) }) {
				continue
			}
			for _, edit := range fault.Edits {
				for i := edit.Start; i <= edit.End; i++ {
					taken[i] = true
				}
			}
			edits = append(edits, fault.Edits...)
		}
		if len(edits) == 0 {
			return src, rounds
		}
		next, err := text.Apply(src, edits)
		if err != nil {
			t.Fatalf("%v in\n%s", err, src)
		}
		src = next
	}
	t.Fatalf("the fixes do not settle:\n%s", src)
	return "", 0
}

// essence is what no fix may change: the program and the words of the comments.
func essence(t failer, src string) string {
	t.Helper()
	module, err := syntax.Parse(src)
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	var out strings.Builder
	for _, statement := range module.Body {
		prose := len(statement.Kids) == 2 && isProse(statement.Kids[0].Text)
		describe(&out, statement, prose)
	}
	for _, token := range module.Tokens {
		if token.Kind == syntax.TokComment {
			fmt.Fprintln(&out, strings.Fields(strings.TrimLeft(token.Text(src), "#")))
		}
	}
	return out.String()
}

func describe(out *strings.Builder, n *syntax.Node, prose bool) {
	if n == nil {
		out.WriteString("-")
		return
	}
	kind, label, kids := n.Kind, n.Text, n.Kids
	if kind == syntax.FString && !slices.ContainsFunc(kids, func(part *syntax.Node) bool { return part.Kind == syntax.Field }) {
		for _, part := range kids {
			label += part.Text
		}
		kind, kids = syntax.String, nil
	}
	if prose {
		label = strings.Join(strings.Fields(label), " ")
	}
	fmt.Fprintf(out, "(%d %q", kind, label)
	for _, kid := range kids {
		describe(out, kid, prose)
	}
	out.WriteString(")")
}
