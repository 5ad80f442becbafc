package syntax

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Parse reads src. The module is never nil: after an error it still has the tokens.
func Parse(src string) (*Module, *Error) { return new(Memory).Parse(src) }

// Memory is where the tokens and the nodes of one module lie. The zero value is ready.
type Memory struct {
	tokens []Token
	nodes  []Node
	kids   []*Node
}

// Parse is like the function. It overwrites the module that it returned last.
func (m *Memory) Parse(src string) (*Module, *Error) {
	module := &Module{Source: src}
	if err := checkEncoding(src); err != nil {
		return module, err
	}
	if len(src) > maxTokens && max(strings.Count(src, "\n"), strings.Count(src, "\r")) > maxTokens {
		return &Module{}, tooLong(0, "lines")
	}
	work := scratchPool.Get().(*scratch)
	defer scratchPool.Put(work)
	lex := lexer{src: src, at: text.LineStart(src, 0), tokens: work.tokens[:0]}
	err := lex.run()
	work.tokens, m.tokens = lex.tokens, append(m.tokens[:0], lex.tokens...)
	module.Tokens = m.tokens
	if err != nil {
		return module, err
	}
	count := expectedNodes(src, module.Tokens)
	m.nodes, m.kids = Zeroed(m.nodes, count), Zeroed(m.kids, count)
	p := parser{src: src, tokens: module.Tokens, arena: &arena{nodes: m.nodes, kids: m.kids, pending: work.pending[:0]}}
	module.Body, err = p.module()
	work.pending = p.pending
	return module, err
}

// Zeroed is make, in the room of an old slice if that is large enough.
func Zeroed[T any](old []T, count int) []T {
	if cap(old) < count {
		return make([]T, count)
	}
	clear(old[:count])
	return old[:count]
}

// scratch is working memory that passes from one parse to the next, so that a module keeps only what it needs.
type scratch struct {
	tokens  []Token
	pending []*Node
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// expectedNodes counts the tokens that make a node: all but separators and closing brackets.
func expectedNodes(src string, tokens []Token) int {
	count := 1
	for _, token := range tokens {
		if token.Kind < TokName || token.Kind > TokOp {
			continue
		}
		switch src[token.Start] {
		case ',', ':', ')', ']', '}':
		default:
			count++
		}
	}
	return count
}

func checkEncoding(src string) *Error {
	if !utf8.ValidString(src) {
		for at, r := range src {
			if r == utf8.RuneError && !strings.HasPrefix(src[at:], string(r)) {
				return errorAt(at, at+1, "byte 0x%02x is not valid UTF-8; save the file as UTF-8", src[at])
			}
		}
	}
	if at := strings.IndexByte(src, 0); at >= 0 {
		return errorAt(at, at+1, "a NUL byte: this is not text in the UTF-8 encoding")
	}
	return nil
}

// parser descends recursively. It stops by panicking with an *Error, which module recovers.
type parser struct {
	*arena
	src    string
	tokens []Token
	next   int    // index of the token after tok
	tok    Token  // the current token; never a comment or a TokNL
	word   string // its text, if it is a name or an operator
	end    int    // where the token before it ends
	depth  int
	loops  int
}

// spare is the size of the further allocations of an arena, which f-strings need.
const spare = 8

// arena hands out nodes and child lists from a few large allocations.
type arena struct {
	nodes   []Node
	extra   int // nodes beyond those expected
	kids    []*Node
	pending []*Node // children of the nodes being parsed, as a stack
}

func (a *arena) node(kind Kind, start, end int, label string, kids ...*Node) *Node {
	if len(a.nodes) == 0 {
		if a.extra += spare; a.extra > maxTokens { // only the fields of f-strings can get that far
			panic(tooLong(start, "tokens"))
		}
		a.nodes = make([]Node, spare)
	}
	node := &a.nodes[0]
	a.nodes = a.nodes[1:]
	node.Kind, node.Span, node.Text = kind, text.Span{Start: start, End: end}, label
	if n := len(kids); n > 0 {
		if len(a.kids) < n {
			a.kids = make([]*Node, max(n, spare))
		}
		node.Kids, a.kids = a.kids[:n:n], a.kids[n:]
		copy(node.Kids, kids)
	}
	return node
}

func (a *arena) push(node *Node) { a.pending = append(a.pending, node) }

// gather makes a node of the children pushed since mark.
func (p *parser) gather(kind Kind, start, mark int) *Node {
	node := p.node(kind, start, p.end, "", p.pending[mark:]...)
	p.pending = p.pending[:mark]
	return node
}

func (p *parser) advance() {
	if p.tok.Kind >= TokName && p.tok.Kind <= TokOp {
		p.end = int(p.tok.End)
	}
	for p.next < len(p.tokens) {
		p.tok = p.tokens[p.next]
		p.next++
		if p.tok.Kind != TokComment && p.tok.Kind != TokNL {
			break
		}
	}
	p.word = ""
	if p.tok.Kind == TokName || p.tok.Kind == TokOp {
		p.word = p.tok.Text(p.src)
	}
}

func (p *parser) start() int { return int(p.tok.Start) }

func (p *parser) accept(word string) bool {
	if p.word != word {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.expected("'" + word + "'")
	}
}

func (p *parser) expected(what string) {
	var found string
	switch p.tok.Kind {
	case TokEOF, TokDedent:
		found = "the end of the text"
	case TokNewline:
		found = "the end of the line"
	case TokIndent:
		found = "an indented line"
	case TokString:
		found = "a string"
	default:
		found = fmt.Sprintf("'%.40s'", p.tok.Text(p.src))
	}
	if p.word == ":=" {
		found += ", which Python 3.7 does not know"
	}
	p.fail(p.tok.Span(), "expected "+what+", found "+found)
}

func (p *parser) fail(span text.Span, message string) { panic(&Error{Span: span, Message: message}) }

func (p *parser) unsupported(what string) {
	panic(&Error{Span: p.tok.Span(), Message: what + " is valid Python, but ebsmith does not evaluate it", Unsupported: true})
}

func (p *parser) descend() {
	p.depth++
	if p.depth > MaxDepth+1 {
		panic(tooDeep(p.start()))
	}
}

func (p *parser) module() (body []*Node, err *Error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *Error:
			err = stop
		default:
			panic(stop)
		}
	}()
	p.advance()
	for p.tok.Kind != TokEOF {
		p.statement()
	}
	return p.gather(Block, 0, 0).Kids, nil
}

// statement pushes the statements of one logical line, or one compound statement.
func (p *parser) statement() {
	switch p.word {
	case "if":
		p.push(p.ifStatement())
	case "for":
		p.push(p.forStatement())
	case "def":
		p.push(p.definition())
	case "class", "while", "try", "with", "async", "@":
		p.unsupported("'" + p.word + "'")
	default:
		if p.tok.Kind == TokIndent {
			p.fail(text.At(int(p.tok.End)), "unexpected indentation")
		}
		p.simpleStatements()
	}
}

// definition passes over a function, so that a file which never calls it can still be read.
func (p *parser) definition() *Node {
	start := p.start()
	p.advance()
	name := p.identifier()
	for depth := 0; ; {
		last := p.tok.Kind
		switch p.advance(); last {
		case TokIndent:
			depth++
		case TokDedent:
			depth--
		}
		if depth == 0 && (last == TokDedent || last == TokNewline && p.tok.Kind != TokIndent) {
			return p.node(Assign, start, p.end, "", name, p.node(Function, name.Span.End, p.end, name.Text))
		}
	}
}

func (p *parser) simpleStatements() {
	p.push(p.simpleStatement())
	for p.accept(";") && p.tok.Kind != TokNewline {
		p.push(p.simpleStatement())
	}
	if p.tok.Kind != TokNewline {
		p.expected("the end of the line")
	}
	p.advance()
}

func (p *parser) block() *Node {
	p.descend()
	p.expect(":")
	start, mark := p.start(), len(p.pending)
	if p.tok.Kind != TokNewline {
		p.simpleStatements()
	} else {
		if p.advance(); p.tok.Kind != TokIndent {
			p.expected("an indented block")
		}
		for p.advance(); p.tok.Kind != TokDedent; {
			p.statement()
		}
		p.advance()
	}
	p.depth--
	return p.gather(Block, start, mark)
}

func (p *parser) ifStatement() *Node {
	start, mark := p.start(), len(p.pending)
	p.advance()
	p.push(p.expression())
	p.push(p.block())
	if p.word == "elif" {
		p.descend()
		p.push(p.ifStatement())
		p.depth--
	} else if p.accept("else") {
		p.push(p.block())
	}
	return p.gather(If, start, mark)
}

func (p *parser) forStatement() *Node {
	start, mark := p.start(), len(p.pending)
	p.advance()
	p.push(p.loopTarget())
	p.push(p.expressions(p.item))
	p.loops++
	p.push(p.block())
	p.loops--
	if p.accept("else") {
		p.push(p.block())
	}
	return p.gather(For, start, mark)
}

// loopTarget reads what stands between "for" and "in", and the "in".
func (p *parser) loopTarget() *Node {
	target := p.target(p.expressions(func() *Node { return p.binary(precOr) }))
	p.expect("in")
	return target
}

func (p *parser) simpleStatement() *Node {
	start, mark := p.start(), len(p.pending)
	switch word := p.word; word {
	case "pass", "break", "continue":
		if word != "pass" && p.loops == 0 {
			p.fail(p.tok.Span(), "'"+word+"' outside a loop")
		}
		p.advance()
		return p.node(Jump, start, p.end, word)
	case "import", "from":
		return p.importStatement()
	case "del":
		p.advance()
		for more := true; more; more = p.accept(",") {
			p.push(p.target(p.expression()))
		}
		return p.gather(Del, start, mark)
	case "raise", "assert":
		for p.advance(); p.tok.Kind != TokNewline && p.word != ";"; {
			if p.push(p.expression()); !p.accept(",") && !p.accept("from") {
				break
			}
		}
		node := p.gather(Raise, start, mark)
		node.Text = word
		return node
	case "global":
		p.unsupported("'" + word + "'")
	}
	return p.assignment()
}

func (p *parser) assignment() *Node {
	start, mark := p.start(), len(p.pending)
	node := p.expressions(p.item)
	if p.word == "=" {
		for p.accept("=") {
			p.push(p.target(node))
			node = p.expressions(p.item)
		}
		p.push(node)
		return p.gather(Assign, start, mark)
	}
	if operator, ok := strings.CutSuffix(p.word, "="); ok && precedence(operator) > precCompare {
		if kind := p.target(node).Kind; kind == Tuple || kind == List {
			p.fail(node.Span, "'"+p.word+"' needs a single target")
		}
		p.advance()
		value := p.expressions(p.item)
		return p.node(AugAssign, start, p.end, operator, node, value)
	}
	if p.word == ":" && node.Kind == Name {
		p.unsupported("an annotation (was '=' meant?)")
	}
	return p.node(ExprStmt, start, p.end, "", node)
}

// target checks that node can be assigned to.
func (p *parser) target(node *Node) *Node {
	switch node.Kind {
	case Tuple, List, Paren, Star:
		for _, kid := range node.Kids {
			p.target(kid)
		}
	case Subscript, Attribute:
	default:
		if node.Kind != Name || isKeyword(node.Text) {
			p.fail(node.Span, "cannot assign to this expression")
		}
	}
	return node
}

func (p *parser) importStatement() *Node {
	start, mark := p.start(), len(p.pending)
	module := ""
	if p.accept("from") {
		module = p.dottedName()
	}
	p.expect("import")
	if p.word == "*" {
		p.unsupported("'import *'")
	}
	bracketed := module != "" && p.accept("(")
	for more := true; more; more = p.accept(",") && p.word != ")" {
		at, names := p.start(), len(p.pending)
		name := p.dottedName()
		if p.accept("as") {
			p.push(p.identifier())
		}
		alias := p.gather(Alias, at, names)
		alias.Text = name
		p.push(alias)
	}
	if bracketed {
		p.expect(")")
	}
	node := p.gather(Import, start, mark)
	node.Text = module
	return node
}

func (p *parser) dottedName() string {
	parts := []string{p.identifier().Text}
	for p.accept(".") {
		parts = append(parts, p.identifier().Text)
	}
	return strings.Join(parts, ".")
}

func (p *parser) identifier() *Node {
	if p.tok.Kind != TokName || isKeyword(p.word) {
		p.expected("a name")
	}
	return p.leaf(Name)
}

func (p *parser) leaf(kind Kind) *Node {
	node := p.node(kind, p.start(), int(p.tok.End), p.tok.Text(p.src))
	p.advance()
	return node
}

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda",
		"nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}
