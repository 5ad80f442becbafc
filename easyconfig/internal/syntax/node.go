// Package syntax parses the Python that easyconfigs use into nodes that know their bytes.
// It has no printer: edits splice the source.
package syntax

import (
	"sort"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// MaxDepth bounds the nesting of brackets, blocks and operators.
const MaxDepth = 100

// maxTokens bounds the tokens, the nodes and the lines of a file, each of which costs memory. Real files have a fiftieth at most.
const maxTokens = 1_000_000

func tooLong(at int, what string) *Error {
	err := errorAt(at, at, "more than %d %s, which is past the limit", maxTokens, what)
	err.Limit = true
	return err
}

// Module is a parsed file.
type Module struct {
	Source string
	// Tokens has comments and line ends too. After an error it goes as far as the lexer came.
	Tokens []Token
	// Body is nil after an error.
	Body []*Node
}

// Error is a fault at a place in the source.
type Error struct {
	Span    text.Span
	Message string
	// Unsupported marks valid Python that is not evaluated here.
	Unsupported bool
	// Limit marks input past a stated limit.
	Limit bool
}

func (e *Error) Error() string { return e.Message }

// Kind tells what a Node is, and so what its Text and Kids hold.
type Kind uint8

// Expressions, their parts, and statements.
const (
	Name       Kind = iota + 1 // Text: the identifier, also for True, False and None
	Number                     // Text: the literal
	String                     // Text: the value, adjacent literals joined
	FString                    // Kids: String and Field parts, adjacent literals joined
	Field                      // Text: conversion letter; Kids: expression, then the format spec (FString) if any
	Paren                      // Kids: the expression
	Tuple                      // Kids: items; Span includes the parentheses if it has any
	List                       // Kids: items
	Set                        // Kids: items
	Dict                       // Kids: key, value, key, value...; for **x a DoubleStar in both places
	ListComp                   // Kids: element, then ForClause and IfClause nodes
	SetComp                    // as ListComp
	Generator                  // as ListComp
	DictComp                   // Kids: key, value, then clauses
	ForClause                  // Kids: target, iterable
	IfClause                   // Kids: condition
	Unary                      // Text: operator, "not" too; Kids: operand
	Binary                     // Text: operator, "and" and "or" too; Kids: left, right
	Compare                    // Kids: operand, Operator, operand, Operator, operand...
	Operator                   // Text: a comparison, such as "==", "not in" or "is not"
	IfExp                      // Kids: value if true, condition, value if false
	Attribute                  // Text: the attribute; Kids: object
	Call                       // Kids: function, then arguments
	Keyword                    // Text: the argument's name; Kids: value
	Star                       // Kids: operand
	DoubleStar                 // Kids: operand
	Subscript                  // Kids: object, index
	Slice                      // Kids: lower, upper, step; each may be nil
	Function                   // Text: its name. The rest of a def, which is not parsed; a def is an Assign of it

	Assign    // Kids: targets, then the value
	AugAssign // Text: operator without "="; Kids: target, value
	ExprStmt  // Kids: the expression
	If        // Kids: condition, Block, then a Block or an If for else and elif
	For       // Kids: target, iterable, Block, then a Block for else
	Block     // Kids: statements
	Import    // Text: the module after "from", if any; Kids: Alias nodes
	Alias     // Text: the dotted name; Kids: the Name after "as", if any
	Del       // Kids: targets
	Raise     // Text: "raise" or "assert"; Kids: the expressions after it
	Jump      // Text: "pass", "break" or "continue"
)

// Node is an expression or a statement.
type Node struct {
	Kind Kind
	Span text.Span
	Text string
	Kids []*Node
}

// Last returns the last child: the value of an assignment.
func (n *Node) Last() *Node { return n.Kids[len(n.Kids)-1] }

// Unwrapped returns the expression inside any parentheses.
func (n *Node) Unwrapped() *Node {
	for n.Kind == Paren {
		n = n.Kids[0]
	}
	return n
}

// Walk visits nodes and their descendants in source order. Where visit returns false, it skips the children.
func Walk(nodes []*Node, visit func(*Node) bool) {
	for _, node := range nodes {
		if node != nil && visit(node) {
			Walk(node.Kids, visit)
		}
	}
}

// Path returns the nodes that enclose span, from the top-level statement inwards.
func (m *Module) Path(span text.Span) []*Node {
	var path []*Node
	for nodes := m.Body; ; {
		i := sort.Search(len(nodes), func(i int) bool { return nodes[i] == nil || nodes[i].Span.End >= span.End })
		if i == len(nodes) || nodes[i] == nil || !nodes[i].Span.Contains(span) {
			return path
		}
		path = append(path, nodes[i])
		nodes = nodes[i].Kids
	}
}

// TokenAt returns the index of the first token that starts at or after offset.
func (m *Module) TokenAt(offset int) int {
	return sort.Search(len(m.Tokens), func(i int) bool { return int(m.Tokens[i].Start) >= offset })
}

// CommentsAbove returns the start of the comment lines directly above the token at offset, or of the token's line.
func (m *Module) CommentsAbove(offset int) int {
	i := m.TokenAt(offset)
	for i >= 2 && m.Tokens[i-2].Kind == TokComment && text.FollowsLineEnd(m.Source, int(m.Tokens[i-2].Start)) {
		i -= 2 // past the line end
	}
	return text.LineStart(m.Source, int(m.Tokens[i].Start))
}
