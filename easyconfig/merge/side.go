package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A side is one of the three files, in plain form.
type side struct {
	merger *merger
	file   *easyconfig.File
	src    string
	module *syntax.Module
	// texts has the value of each expression that puts a string in place, and summed the file of each entry of checksums.
	texts  map[text.Span]string
	summed map[text.Span]easyconfig.Source
}

func (m *merger) sideOf(file *easyconfig.File) *side {
	if src := plain(file.Source()); src != file.Source() {
		file, _ = easyconfig.Parse(file.Path(), src, file.Options()) // Python reads both forms alike
	}
	s := &side{m, file, file.Source(), eval.ModuleOf(file), map[text.Span]string{}, map[text.Span]easyconfig.Source{}}
	for _, value := range file.Params() {
		for str := range value.Strings() {
			s.texts[str.Site()] = str.Text()
		}
	}
	for _, source := range file.Sources() {
		if source.Checksum.Exists() {
			s.summed[source.Checksum.Site()] = source
		}
	}
	return s
}

// plain returns a text without a byte order mark, and with a line feed alone after every line.
func plain(src string) string {
	return strings.TrimSuffix(text.Plain(src), "\n") + "\n"
}

// inFormOf undoes plain. A line that the original has keeps its end, and a new one gets that of the first line.
func inFormOf(original, src string) string {
	var out strings.Builder
	body, marked := strings.CutPrefix(original, text.BOM)
	if marked {
		out.WriteString(text.BOM)
	}
	usual, odd := text.Newline(body), map[string]string{}
	for line := range strings.Lines(body) {
		if end := text.Newline(line); end != usual && strings.HasSuffix(line, "\n") {
			odd[strings.TrimSuffix(line, end)] = end
		}
	}
	var end string
	for line := range strings.Lines(src) {
		line = strings.TrimSuffix(line, "\n")
		out.WriteString(end + line)
		if end = odd[line]; end == "" {
			end = usual
		}
	}
	if strings.HasSuffix(body, "\n") {
		out.WriteString(end)
	}
	return out.String()
}

// A node is a piece of syntax in one of the files. Without a Node it stands for what a file lacks.
type node struct {
	*side
	*syntax.Node
}

func (n node) exists() bool { return n.Node != nil }

func (n node) kid(i int) node { return node{n.side, n.Kids[i]} }

func (n node) is(kind syntax.Kind) bool { return n.exists() && n.Kind == kind }

func (n node) code() string {
	if !n.exists() {
		return ""
	}
	return n.extent().Of(n.src)
}

// extent is the node's span. That of a block takes in the line end and the comments before its first statement.
func (n node) extent() text.Span {
	span := n.Span
	if n.Kind != syntax.Block {
		return span
	}
	if span.Start = n.Kids[0].Span.Start; text.FollowsLineEnd(n.src, span.Start) {
		span.Start = n.module.CommentsAbove(span.Start) - 1
	}
	return span
}

// indent returns the blanks that begin the node's line.
func (n node) indent() string {
	if n.Kind == syntax.Block {
		return n.kid(0).indent()
	}
	return text.Indent(n.src, n.Span.Start)
}

// shape spells a node without its layout, quotes and comments.
func (n node) shape() string { return n.spell(false) }

// meaning is like shape, but has the value of each string, however it is put together.
func (n node) meaning() string { return n.spell(true) }

func (n node) spell(values bool) string {
	var out strings.Builder
	var write func(*syntax.Node)
	write = func(at *syntax.Node) {
		if at == nil {
			return
		}
		value, known := n.texts[at.Span]
		if at.Kind == syntax.String {
			value, known = at.Text, true
		}
		switch {
		case values && known && at.Kind < syntax.Assign:
			out.WriteString(strconv.Quote(n.merger.general(value)))
			return
		case at.Kind == syntax.Paren:
			write(at.Kids[0])
			return
		case at.Kind == syntax.Function:
			out.WriteString(at.Span.Of(n.src))
		}
		out.WriteString(strconv.Itoa(int(at.Kind)) + strconv.Quote(at.Text) + "(")
		for _, kid := range at.Kids {
			write(kid)
			out.WriteByte(',')
		}
		out.WriteByte(')')
	}
	write(n.Node)
	return out.String()
}

// general gives a string the form in which it is compared: as the target would resolve it, and without the version.
func (m *merger) general(s string) string {
	if s = m.versions.Replace(m.target.file.Resolve(s)); m.keepsSchemes {
		return s
	}
	return secure(s)
}

func same(a, b node) bool { return a.shape() == b.shape() || a.meaning() == b.meaning() }

// alike reports whether two files set a variable with the same statements.
func alike(a, b []node) bool {
	return slices.EqualFunc(a, b, func(x, y node) bool { return x.shape() == y.shape() })
}

// label returns the string that a node is, or that it begins with.
func (n node) label() string {
	at := n.Unwrapped()
	if (at.Kind == syntax.Tuple || at.Kind == syntax.List) && len(at.Kids) > 0 {
		at = at.Kids[0]
	}
	for i := 0; at.Kind == syntax.Dict && i < len(at.Kids); i += 2 {
		if key := at.Kids[i].Text; key == "name" || key == "filename" {
			at = at.Kids[i+1]
			break
		}
	}
	if at.Kind == syntax.String {
		return at.Text
	}
	return n.texts[at.Span]
}

// variable returns the name that an expression such as name['key'].append(x) starts from.
func (n node) variable() string {
	at := n.Node
	for at.Kind != syntax.Name {
		if len(at.Kids) == 0 || at.Kids[0] == nil {
			return ""
		}
		at = at.Kids[0]
	}
	return n.file.Options().Facts.CanonicalParameter(at.Text)
}

// sets returns the variables that a statement sets or changes.
func (n node) sets() []string {
	var names []string
	syntax.Walk([]*syntax.Node{n.Node}, func(at *syntax.Node) bool {
		switch at.Kind {
		case syntax.Assign, syntax.AugAssign:
			for _, target := range at.Kids[:len(at.Kids)-1] {
				targets := []*syntax.Node{target}
				if target.Kind == syntax.Tuple {
					targets = target.Kids
				}
				for _, one := range targets {
					names = append(names, node{n.side, one}.variable())
				}
			}
		case syntax.ExprStmt, syntax.Del:
			names = append(names, node{n.side, at}.variable())
		case syntax.Alias:
			name, _, _ := strings.Cut(at.Text, ".")
			names = append(names, name)
		}
		return at.Kind == syntax.If || at.Kind == syntax.For || at.Kind == syntax.Block || at.Kind == syntax.Import
	})
	return names
}

// statements returns the top-level statements that set each variable.
func (s *side) statements() map[string][]node {
	setters := map[string][]node{}
	for _, statement := range s.module.Body {
		for _, name := range text.Distinct(node{s, statement}.sets()) {
			setters[name] = append(setters[name], node{s, statement})
		}
	}
	return setters
}
