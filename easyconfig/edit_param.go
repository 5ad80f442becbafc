package easyconfig

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// SetParam gives a parameter the Python code as its value. A new one goes where
// EasyBuild's order puts it: beside those of its group, or in a paragraph of its own.
func (f *File) SetParam(name, code string) ([]text.Edit, error) {
	if value := f.Param(name); value.Exists() {
		if len(f.assignments(name)) > 1 {
			return nil, f.errorAt(value.Site(), "%s is put together in several statements", name)
		}
		return f.Replace(value, code)
	}
	line, src := name+" = "+code, f.Source()
	after := func(statement *syntax.Node, gap string) []text.Edit {
		return []text.Edit{{Span: text.At(text.LineEnd(src, statement.Span.End)), New: f.layOut(gap+line, "")}}
	}
	before := func(statement *syntax.Node, gap string) []text.Edit {
		start := eval.ModuleOf(f).CommentsAbove(statement.Span.Start)
		return []text.Edit{{Span: text.At(start), New: f.layOut(line+gap, "")}}
	}
	groups, group, position := f.paramOrder(name)
	if statement := f.lastStatement(groups[group][:position]); statement != nil {
		return after(statement, "\n"), nil
	}
	if later := f.assignments(groups[group][position+1:]...); len(later) > 0 {
		// Build dependencies have a paragraph of their own in nearly all of the real tree.
		if name == Build.Param() {
			return before(later[0], "\n\n"), nil
		}
		return before(later[0], "\n"), nil
	}
	if statement := f.lastStatement(slices.Concat(groups[:group]...)); statement != nil {
		return after(statement, "\n\n"), nil
	}
	if later := f.assignments(slices.Concat(groups[group:]...)...); len(later) > 0 {
		return []text.Edit{{Span: text.At(text.LineStart(src, later[0].Span.Start)), New: f.layOut(line+"\n\n", "")}}, nil
	}
	return []text.Edit{{Span: text.At(len(src)), New: f.layOut("\n"+line+"\n", "")}}, nil
}

// paramOrder returns all groups of parameters in order, and the place of name in them.
func (f *File) paramOrder(name string) (groups [][]string, group, position int) {
	first, last := f.options.Facts.ParameterOrder()
	groups = append(slices.Clone(first), nil)
	for _, closing := range last {
		groups = append(groups, []string{closing})
	}
	for group, names := range groups {
		if position := slices.Index(names, name); position >= 0 {
			return groups, group, position
		}
	}
	groups[len(first)] = []string{name}
	return groups, len(first), 0
}

// lastStatement goes by the order of names, not of the file, as files stray from it.
func (f *File) lastStatement(names []string) *syntax.Node {
	for _, name := range slices.Backward(names) {
		if statements := f.assignments(name); len(statements) > 0 {
			return statements[len(statements)-1]
		}
	}
	return nil
}

// assignments returns the top-level statements that set or change any of the names.
func (f *File) assignments(names ...string) []*syntax.Node {
	sets := false
	isNamed := func(node *syntax.Node) bool {
		sets = sets || node.Kind == syntax.Name && slices.Contains(names, f.options.Facts.CanonicalParameter(node.Text))
		return true
	}
	var statements []*syntax.Node
	for _, statement := range eval.ModuleOf(f).Body {
		sets = false
		syntax.Walk([]*syntax.Node{statement}, func(node *syntax.Node) bool {
			switch node.Kind {
			case syntax.Assign, syntax.AugAssign:
				syntax.Walk(node.Kids[:len(node.Kids)-1], isNamed)
			case syntax.ExprStmt:
				if call := node.Kids[0]; call.Kind == syntax.Call {
					syntax.Walk(call.Kids[:1], isNamed)
				}
			}
			return node.Kind == syntax.If || node.Kind == syntax.For || node.Kind == syntax.Block
		})
		if sets {
			statements = append(statements, statement)
		}
	}
	return statements
}

// RemoveParam deletes the lines that set a top-level name, and a blank line if two would meet.
func (f *File) RemoveParam(name string) ([]text.Edit, error) {
	var edits []text.Edit
	src := f.Source()
	for _, statement := range f.assignments(name) {
		span := text.Span{Start: text.LineStart(src, statement.Span.Start), End: text.NextLine(src, statement.Span.End)}
		simple := statement.Kind == syntax.AugAssign || statement.Kind == syntax.Assign && len(statement.Kids) == 2
		rest := strings.TrimSpace(src[statement.Span.End:span.End])
		if !simple || statement.Kids[0].Kind != syntax.Name || span.Start != statement.Span.Start || rest != "" && rest[0] != '#' {
			return nil, f.errorAt(statement.Span, "%s is not set by a statement of its own", name)
		}
		if last := len(edits) - 1; last >= 0 && edits[last].End == span.Start {
			span.Start, edits = edits[last].Start, edits[:last]
		}
		edits = append(edits, text.Edit{Span: span})
	}
	for i, edit := range edits {
		above := text.LineStart(src, max(edit.Start-1, 0))
		if strings.TrimSpace(src[min(above, edit.Start):edit.Start]) != "" {
			continue
		}
		if next := text.NextLine(src, edit.End); edit.End == len(src) && (i == 0 || edits[i-1].End <= above) {
			edits[i].Start = min(above, edit.Start)
		} else if strings.TrimSpace(src[edit.End:next]) == "" {
			edits[i].End = next
		}
	}
	return edits, nil
}
