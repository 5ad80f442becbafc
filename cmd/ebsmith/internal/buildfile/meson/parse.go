package meson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

type form uint8

const (
	literal    form = iota // value
	template               // text, of an f-string
	variable               // text
	array                  // parts
	dictionary             // parts: keys and values in turn
	keyword                // text: parts[0]
	call                   // text(parts...)
	method                 // parts[0].text(parts[1:]...)
	index                  // parts[0][parts[1]]
	operation              // text is the operator
	assignment             // text = parts[0]
	block                  // parts
	choice                 // if parts[0] then parts[1] else parts[2], as a statement or in an expression
	loop                   // foreach names in parts[0]: parts[1]
	jump                   // text is "break" or "continue"
)

type node struct {
	form  form
	line  int
	text  string
	value value
	names []string
	parts []*node
}

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	symbol              // a name, a keyword, punctuation or the end of a line
	digits
	quoted
	formatted
)

// A parser reads a file of Meson. After a fault it sees only the end of the file.
type parser struct {
	*survey.Survey
	rest           string
	line, brackets int
	kind           tokenKind
	token          string
	fault          error
}

func parse(s *survey.Survey, text string) (*node, error) {
	p := &parser{Survey: s, rest: text, line: 1}
	p.next()
	file := p.block()
	if p.kind != endOfFile {
		p.fail("%q is not expected", p.token)
	}
	return file, p.fault
}

func (p *parser) fail(format string, arguments ...any) {
	if p.fault == nil {
		p.fault = fmt.Errorf("line %d: %s", p.line, fmt.Sprintf(format, arguments...))
	}
	p.rest, p.kind, p.token = "", endOfFile, ""
}

func isWordByte(b byte) bool {
	return b == '_' || 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9'
}

func (p *parser) skip(n int) {
	p.line += strings.Count(p.rest[:n], "\n")
	p.rest = p.rest[n:]
}

func (p *parser) next() {
	p.Spend(16)
	p.skipBlanks()
	n := 0
	for n < len(p.rest) && isWordByte(p.rest[n]) {
		n++
	}
	switch p.kind = symbol; {
	case p.rest == "":
		p.kind = endOfFile
	case p.rest[0] == '\'' || strings.HasPrefix(p.rest, "f'"):
		p.kind = []tokenKind{quoted, formatted}[n]
		p.skip(n)
		p.text()
		return
	case n > 0 && p.rest[0] <= '9':
		p.kind = digits
	case n > 0:
	case len(p.rest) > 1 && p.rest[1] == '=' && strings.ContainsAny(p.rest[:1], "+=!<>"):
		n = 2
	default:
		n = 1
		p.brackets += strings.Count("([{", p.rest[:1]) - strings.Count(")]}", p.rest[:1])
	}
	p.token = p.rest[:n]
	p.skip(n)
}

func (p *parser) skipBlanks() {
	for p.rest != "" {
		switch b := p.rest[0]; {
		case b == ' ' || b == '\t' || b == '\r' || b == '\f' || b == '\n' && p.brackets > 0:
			p.skip(1)
		case b == '#':
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.skip(len(comment))
		case b == '\\':
			_, nextLine, _ := strings.Cut(p.rest, "\n")
			p.skip(len(p.rest) - len(nextLine))
		default:
			return
		}
	}
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\n`, "\n", `\t`, "\t")

func (p *parser) text() {
	if rest, long := strings.CutPrefix(p.rest, "'''"); long {
		if text, _, closed := strings.Cut(rest, "'''"); closed {
			p.token = text
			p.skip(len(text) + 6)
			return
		}
	} else {
		for i := 1; i < len(p.rest); i++ {
			switch p.rest[i] {
			case '\\':
				i++
			case '\'':
				p.token = unescape.Replace(p.rest[1:i])
				p.skip(i + 1)
				return
			}
		}
	}
	p.fail("a string is not closed")
}

func (p *parser) at(symbols ...string) bool {
	return p.kind == symbol && slices.Contains(symbols, p.token)
}

func (p *parser) accept(token string) bool {
	found := p.at(token)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("%q is missing", token)
	}
}

func (p *parser) name() string {
	name := p.token
	if p.kind != symbol || !isWordByte(name[0]) {
		p.fail("a name or a value is missing")
	}
	p.next()
	return name
}

func (p *parser) block() *node {
	n := &node{form: block}
	for p.kind != endOfFile && !p.at("elif", "else", "endif", "endforeach") {
		if !p.accept("\n") {
			n.parts = append(n.parts, p.statement())
		}
	}
	return n
}

func (p *parser) statement() *node {
	p.Enter()
	defer p.Leave()
	switch {
	case p.accept("if"):
		n := p.branches()
		p.expect("endif")
		return n
	case p.accept("foreach"):
		n := &node{form: loop, names: []string{p.name()}}
		if p.accept(",") {
			n.names = append(n.names, p.name())
		}
		p.expect(":")
		n.parts = []*node{p.expression(), p.block()}
		p.expect("endforeach")
		return n
	case p.at("break", "continue"):
		return &node{form: jump, text: p.name()}
	}
	n := p.expression()
	switch {
	case n.form != variable:
	case p.accept("="):
		return &node{form: assignment, text: n.text, parts: []*node{p.expression()}}
	case p.accept("+="):
		return &node{form: assignment, text: n.text, parts: []*node{{form: operation, text: "+", parts: []*node{n, p.expression()}}}}
	}
	return n
}

func (p *parser) branches() *node {
	p.Enter()
	defer p.Leave()
	n := &node{form: choice, parts: []*node{p.expression(), p.block(), {form: block}}}
	if p.accept("elif") {
		n.parts[2] = p.branches()
	} else if p.accept("else") {
		n.parts[2] = p.block()
	}
	return n
}

func (p *parser) expression() *node {
	p.Enter()
	defer p.Leave()
	n := p.binary(0)
	if !p.accept("?") {
		return n
	}
	then := p.expression()
	p.expect(":")
	return &node{form: choice, parts: []*node{n, then, p.expression()}}
}

// operators holds those of two operands, the weakest first. "not" starts "not in".
var operators = [][]string{{"or"}, {"and"}, {"==", "!=", "<", "<=", ">", ">=", "in", "not"}, {"+", "-"}, {"*", "/", "%"}}

func (p *parser) binary(level int) *node {
	if level == len(operators) {
		return p.unary()
	}
	n := p.binary(level + 1)
	for p.at(operators[level]...) {
		operator := p.token
		if p.next(); operator == "not" {
			p.expect("in")
			operator = "not in"
		}
		n = &node{form: operation, text: operator, parts: []*node{n, p.binary(level + 1)}}
	}
	return n
}

func (p *parser) unary() *node {
	p.Enter()
	defer p.Leave()
	if p.accept("not") {
		return &node{form: operation, text: "==", parts: []*node{{value: truth(survey.No)}, p.unary()}}
	}
	if p.accept("-") {
		return &node{form: operation, text: "-", parts: []*node{{value: integer(0)}, p.unary()}}
	}
	n := p.atom()
	for {
		line := p.line
		switch {
		case p.accept("."):
			name := p.name()
			p.expect("(")
			n = &node{form: method, line: line, text: name, parts: append([]*node{n}, p.list(")")...)}
		case p.accept("["):
			n = &node{form: index, parts: []*node{n, p.expression()}}
			p.expect("]")
		default:
			return n
		}
	}
}

func (p *parser) atom() *node {
	n := &node{line: p.line, text: p.token}
	switch {
	case p.kind == digits:
		if i, err := strconv.ParseInt(p.token, 0, 0); err == nil {
			n.value = integer(int(i))
		}
	case p.kind == quoted:
		n.value = text(p.token)
	case p.kind == formatted:
		n.form = template
	case p.at("true", "false"):
		n.value = truth(survey.Is(p.token == "true"))
	case p.accept("("):
		n = p.expression()
		p.expect(")")
		return n
	case p.accept("["):
		return &node{form: array, parts: p.list("]")}
	case p.accept("{"):
		return &node{form: dictionary, parts: p.list("}")}
	default:
		if n.form, n.text = variable, p.name(); p.accept("(") {
			n.form, n.parts = call, p.list(")")
		}
		return n
	}
	p.next()
	return n
}

// list reads arguments, items or entries, up to a closing bracket.
func (p *parser) list(closing string) (parts []*node) {
	for p.kind != endOfFile && !p.at(closing) {
		n := p.expression()
		switch {
		case closing == "}":
			p.expect(":")
			parts, n = append(parts, n), p.expression()
		case n.form == variable && p.accept(":"):
			n = &node{form: keyword, text: n.text, parts: []*node{p.expression()}}
		}
		if parts = append(parts, n); !p.accept(",") {
			break
		}
	}
	p.expect(closing)
	return parts
}
