package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// How tightly operators bind, loosest first.
const (
	precBoolOr = iota + 1
	precBoolAnd
	precNot
	precCompare
	precOr
	precXor
	precAnd
	precShift
	precSum
	precProduct
	precUnary
	precPower
)

// maxChain bounds a run of operators or calls, each of which makes the tree one level deeper.
const maxChain = 1000

func precedence(word string) int {
	switch word {
	case "or":
		return precBoolOr
	case "and":
		return precBoolAnd
	case "==", "!=", "<", ">", "<=", ">=", "in", "not", "is":
		return precCompare
	case "|":
		return precOr
	case "^":
		return precXor
	case "&":
		return precAnd
	case "<<", ">>":
		return precShift
	case "+", "-":
		return precSum
	case "*", "/", "//", "%", "@":
		return precProduct
	case "**":
		return precPower
	}
	return 0
}

// expressions reads one item, or a tuple without parentheses.
func (p *parser) expressions(item func() *Node) *Node {
	first := item()
	if p.word != "," {
		return first
	}
	mark := len(p.pending)
	p.push(first)
	for p.accept(",") && !p.atListEnd() {
		p.push(item())
	}
	return p.gather(Tuple, first.Span.Start, mark)
}

func (p *parser) atListEnd() bool {
	switch p.word {
	case "=", ":", ";", "in", "]", "+=":
		return true
	}
	return p.tok.Kind == TokNewline || p.tok.Kind == TokEOF
}

func (p *parser) item() *Node {
	if p.word == "*" {
		return p.prefixed(Star, precOr)
	}
	return p.expression()
}

func (p *parser) prefixed(kind Kind, operandPrecedence int) *Node {
	start, operator := p.start(), p.word
	p.descend()
	p.advance()
	operand := p.binary(operandPrecedence)
	p.depth--
	return p.node(kind, start, p.end, operator, operand)
}

func (p *parser) expression() *Node {
	p.descend()
	// Most expressions are one string before a comma, a colon or a closing bracket.
	if p.tok.Kind == TokString && p.next < len(p.tokens) && p.tokens[p.next].Kind == TokOp {
		switch p.tokens[p.next].Text(p.src) {
		case ",", ":", ")", "]", "}":
			node := p.stringLiterals()
			p.depth--
			return node
		}
	}
	node := p.binary(precBoolOr)
	if p.accept("if") {
		condition := p.binary(precBoolOr)
		p.expect("else")
		otherwise := p.expression()
		node = p.node(IfExp, node.Span.Start, p.end, "", node, condition, otherwise)
	}
	p.depth--
	return node
}

// binary reads operators that bind at least as tightly as loosest.
func (p *parser) binary(loosest int) *Node {
	var left *Node
	switch {
	case p.word == "-" || p.word == "+" || p.word == "~":
		left = p.prefixed(Unary, precUnary)
	case p.word == "not" && loosest <= precNot:
		left = p.prefixed(Unary, precNot)
	default:
		left = p.primary()
	}
	for length := 0; ; length++ {
		operator, level := p.word, precedence(p.word)
		if level < loosest {
			return left
		}
		p.limitChain(length)
		if level == precCompare {
			left = p.comparison(left)
			continue
		}
		p.advance()
		var right *Node
		if level == precPower {
			p.descend()
			right = p.binary(precUnary)
			p.depth--
		} else {
			right = p.binary(level + 1)
		}
		left = p.node(Binary, left.Span.Start, p.end, operator, left, right)
	}
}

func (p *parser) limitChain(length int) {
	if length == maxChain {
		panic(&Error{Span: p.tok.Span(), Message: fmt.Sprintf("more than %d operations in a row, which is past the limit", maxChain), Limit: true})
	}
}

func (p *parser) comparison(left *Node) *Node {
	mark := len(p.pending)
	p.push(left)
	for precedence(p.word) == precCompare {
		operator := p.leaf(Operator)
		if operator.Text == "not" {
			p.expect("in")
			operator.Text = "not in"
		} else if operator.Text == "is" && p.accept("not") {
			operator.Text = "is not"
		}
		operator.Span.End = p.end
		p.push(operator)
		p.push(p.binary(precOr))
	}
	return p.gather(Compare, left.Span.Start, mark)
}

func (p *parser) primary() *Node {
	node := p.atom()
	for length := 0; ; length++ {
		start := node.Span.Start
		switch p.word {
		case ".":
			p.advance()
			name := p.identifier()
			node = p.node(Attribute, start, p.end, name.Text, node)
		case "(":
			node = p.call(node)
		case "[":
			p.advance()
			index := p.expressions(p.index)
			p.closeWith("]")
			node = p.node(Subscript, start, p.end, "", node, index)
		default:
			return node
		}
		p.limitChain(length)
	}
}

func (p *parser) index() *Node {
	start := p.start()
	var bounds [3]*Node
	if p.word != ":" {
		bounds[0] = p.expression()
		if p.word != ":" {
			return bounds[0]
		}
	}
	for i := 1; i < len(bounds) && p.accept(":"); i++ {
		if p.word != ":" && p.word != "]" && p.word != "," {
			bounds[i] = p.expression()
		}
	}
	return p.node(Slice, start, p.end, "", bounds[:]...)
}

func (p *parser) call(function *Node) *Node {
	mark, named := len(p.pending), false
	p.push(function)
	for p.advance(); p.word != ")"; {
		argument := p.argument()
		if named && argument.Kind != Keyword && argument.Kind != Star && argument.Kind != DoubleStar {
			p.fail(argument.Span, "a positional argument follows a keyword argument")
		}
		named = named || argument.Kind == Keyword
		p.push(argument)
		if !p.accept(",") {
			break
		}
	}
	p.closeWith(")")
	return p.gather(Call, function.Span.Start, mark)
}

func (p *parser) argument() *Node {
	if p.word == "**" {
		return p.prefixed(DoubleStar, precBoolOr)
	}
	start, mark := p.start(), len(p.pending)
	node := p.item()
	switch {
	case node.Kind == Name && p.accept("="):
		value := p.expression()
		return p.node(Keyword, start, p.end, node.Text, value)
	case p.word == "for":
		p.push(node)
		p.clauses()
		return p.gather(Generator, start, mark)
	}
	return node
}

func (p *parser) closeWith(bracket string) {
	if !p.accept(bracket) {
		p.expected("',' or '" + bracket + "'")
	}
}

func (p *parser) atom() *Node {
	switch p.tok.Kind {
	case TokString:
		return p.stringLiterals()
	case TokNumber:
		p.checkNumber(p.tok.Text(p.src))
		return p.leaf(Number)
	}
	switch p.word {
	case "(":
		return p.display(")", Tuple, Generator)
	case "[":
		return p.display("]", List, ListComp)
	case "{":
		return p.display("}", Set, SetComp)
	case "lambda", "...":
		p.unsupported("'" + p.word + "'")
	case "True", "False", "None":
	default:
		if p.tok.Kind != TokName || isKeyword(p.word) {
			p.expected("a value")
		}
	}
	return p.leaf(Name)
}

func (p *parser) checkNumber(literal string) {
	digits, imaginary := strings.CutSuffix(strings.ToLower(literal), "j")
	var err error
	switch {
	case IsFloat(digits):
		_, err = strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
	case len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) && strings.Trim(digits, "0") != "":
		err = strconv.ErrSyntax
	default:
		_, err = strconv.ParseInt(digits, 0, 64)
	}
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		p.fail(p.tok.Span(), fmt.Sprintf("%.40s is not a number; a version needs quotes", literal))
	case err != nil || imaginary:
		p.unsupported("a complex number or one beyond 64 bits")
	}
}

// IsFloat tells the literal of a float from that of an integer.
func IsFloat(literal string) bool {
	return strings.ContainsAny(literal, ".eE") && !strings.ContainsAny(literal, "xX")
}

// display reads what stands in brackets: items, entries or a comprehension.
func (p *parser) display(closer string, kind, comprehension Kind) *Node {
	start, mark := p.start(), len(p.pending)
	p.advance()
	if kind == Set && (p.word == "}" || p.word == "**") {
		kind = Dict
	}
	for first := true; p.word != closer; first = false {
		if kind == Dict && p.word == "**" {
			mapping := p.prefixed(DoubleStar, precOr)
			p.push(mapping)
			p.push(mapping)
		} else {
			p.push(p.item())
			if first && kind == Set && p.word == ":" {
				kind, comprehension = Dict, DictComp
			}
			if kind == Dict {
				p.expect(":")
				p.push(p.expression())
			}
			if first && p.word == "for" {
				kind = comprehension
				p.clauses()
				break
			}
		}
		if !p.accept(",") {
			if first && kind == Tuple {
				kind = Paren
			}
			break
		}
	}
	p.closeWith(closer)
	return p.gather(kind, start, mark)
}

func (p *parser) clauses() {
	depth := p.depth
	for p.word == "for" || p.word == "if" {
		p.descend()
		start, mark, kind := p.start(), len(p.pending), IfClause
		if p.accept("for") {
			kind = ForClause
			p.push(p.loopTarget())
		} else {
			p.advance()
		}
		p.push(p.binary(precBoolOr))
		p.push(p.gather(kind, start, mark))
	}
	p.depth = depth
}
