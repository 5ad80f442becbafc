package eval

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// block runs statements, and returns "break" or "continue" if one of those ended it.
func (m *machine) block(statements []*syntax.Node) (jump string) {
	for _, statement := range statements {
		if jump := m.statement(statement); jump != "" {
			return jump
		}
	}
	return ""
}

func (m *machine) statement(node *syntax.Node) (jump string) {
	m.at = node
	m.step(1)
	switch kids := node.Kids; node.Kind {
	case syntax.Assign:
		value := Slot{m.evalIterable(node.Last()), node.Last()}
		if kind := kids[0].Unwrapped().Kind; len(kids) > 2 || kind != syntax.Tuple && kind != syntax.List {
			m.refuseLazy(value.Value)
		}
		for _, target := range kids[:len(kids)-1] {
			m.assign(m.globals, target, value)
		}
	case syntax.AugAssign:
		m.augment(node)
	case syntax.ExprStmt:
		m.eval(kids[0])
	case syntax.Block:
		return m.block(kids)
	case syntax.If:
		if m.eval(kids[0]).Truth() {
			return m.statement(kids[1])
		} else if len(kids) > 2 {
			return m.statement(kids[2])
		}
	case syntax.For:
		return m.loop(kids)
	case syntax.Import:
		m.importNames(node)
	case syntax.Del:
		for _, target := range kids {
			m.delete(target)
		}
	case syntax.Raise:
		if node.Text == "raise" || len(kids) == 0 || !m.eval(kids[0]).Truth() {
			m.raise("the file stops itself here with '%s'", node.Text)
		}
	case syntax.Jump:
		if node.Text != "pass" {
			return node.Text
		}
	}
	return ""
}

func (m *machine) loop(kids []*syntax.Node) (jump string) {
	broken := false
	m.each(kids[1], true, func(item Slot) bool {
		m.assign(m.globals, kids[0], item)
		broken = m.statement(kids[2]) == "break"
		return !broken
	})
	if broken {
		return ""
	}
	return m.block(kids[3:])
}

func contains(node *syntax.Node, kind syntax.Kind) (found bool) {
	syntax.Walk([]*syntax.Node{node}, func(n *syntax.Node) bool {
		found = found || n.Kind == kind
		return !found
	})
	return found
}

// augment changes a list, a set or a dict in place, so that all its names see that.
func (m *machine) augment(node *syntax.Node) {
	target := node.Kids[0]
	if contains(target, syntax.Attribute) && contains(target, syntax.Call) {
		m.unsupported("a call of a method before " + node.Text + "=") // the target is evaluated twice
	}
	left, right := m.slot(target), m.evalIterable(node.Kids[1])
	m.at = node
	switch {
	case left.Kind == List && node.Text == "+":
		m.extend(left.Value, m.inOrder(right))
	case left.Kind == Dict && node.Text == "|":
		m.update(left.Value, right)
	case left.Kind == List || left.Kind == Set:
		result := m.binary(node.Text, left.Value, m.refuseLazy(right))
		left.Items, left.Num, left.index = result.Items, result.Num, result.index
	default:
		m.assign(m.globals, target, m.here(m.binary(node.Text, left.Value, m.refuseLazy(right))))
	}
}

func (m *machine) assign(scope *Value, target *syntax.Node, value Slot) {
	m.at = target
	switch target.Kind {
	case syntax.Name:
		m.bind(scope, target.Text, value)
	case syntax.Paren:
		m.assign(scope, target.Kids[0], value)
	case syntax.Tuple, syntax.List:
		m.unpack(scope, target.Kids, slices.Clone(m.inOrder(value.Value)))
	case syntax.Subscript:
		m.store(target, value)
	default:
		m.unsupported("assigning to an attribute")
	}
}

func (m *machine) bind(scope *Value, name string, value Slot) {
	scope.put(m.here(m.str(name)), value)
}

func (m *machine) unpack(scope *Value, targets []*syntax.Node, items []Slot) {
	star := slices.IndexFunc(targets, func(n *syntax.Node) bool { return n.Kind == syntax.Star })
	if rest := len(items) - len(targets) + 1; star >= 0 && rest >= 0 {
		gathered := m.here(m.collection(List, items[star:star+rest]))
		items = slices.Concat(items[:star], []Slot{gathered}, items[star+rest:])
	}
	if len(items) != len(targets) {
		m.raise("cannot unpack %d values into %d names", len(items), len(targets))
	}
	for i, target := range targets {
		if i == star {
			target = target.Kids[0]
		}
		m.assign(scope, target, items[i])
	}
}

// place evaluates the container and the index of a subscript that is to be changed.
func (m *machine) place(target *syntax.Node) (*Value, Slot) {
	container := m.eval(target.Kids[0])
	m.at = target
	if target.Kids[1].Kind == syntax.Slice {
		m.unsupported("changing a slice")
	}
	index := m.slot(target.Kids[1])
	m.at = target
	if container.Kind != List && container.Kind != Dict && !container.isEnviron() {
		m.raise("the items of a %s cannot be changed", container.Kind)
	}
	return container, index
}

func (m *machine) store(target *syntax.Node, value Slot) {
	if container, index := m.place(target); container.Kind == Dict {
		m.put(container, index, value)
	} else if container.isEnviron() {
		m.ownEnvironment()[m.text(index.Value)] = m.text(value.Value)
	} else {
		container.Items[m.position(index.Value, len(container.Items))] = value
	}
}

func (m *machine) delete(target *syntax.Node) {
	m.at = target
	switch target.Kind {
	case syntax.Name:
		at := m.globals.find(hashKey{String, target.Text})
		if at < 0 {
			m.undefined(target.Text)
		}
		m.remove(m.globals, at, 2)
	case syntax.Subscript:
		if container, index := m.place(target); container.Kind == Dict {
			m.remove(container, m.entry(container, index.Value), 2)
		} else if container.isEnviron() {
			delete(m.ownEnvironment(), m.text(index.Value))
		} else {
			m.remove(container, m.position(index.Value, len(container.Items)), 1)
		}
	case syntax.Attribute:
		m.unsupported("deleting an attribute")
	default:
		for _, kid := range target.Kids {
			m.delete(kid)
		}
	}
}
