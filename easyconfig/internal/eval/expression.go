package eval

import (
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

func (m *machine) slot(node *syntax.Node) Slot { return Slot{m.eval(node), node} }

// eval leaves m.at at node, so that what the caller does next with the value is blamed on it.
func (m *machine) eval(node *syntax.Node) *Value { return m.refuseLazy(m.evalIterable(node)) }

// evalIterable is eval for a value that the caller consumes at once.
func (m *machine) evalIterable(node *syntax.Node) *Value {
	m.at = node
	m.step(1)
	value := m.compute(node)
	m.at = node
	return value
}

func (m *machine) compute(node *syntax.Node) *Value {
	switch kids := node.Kids; node.Kind {
	case syntax.String:
		return m.str(node.Text)
	case syntax.Name:
		return m.name(node)
	case syntax.Number:
		return m.number(node.Text)
	case syntax.FString:
		return m.formatted(node)
	case syntax.Paren:
		return m.evalIterable(kids[0])
	case syntax.List:
		return m.display(List, kids)
	case syntax.Tuple:
		return m.display(Tuple, kids)
	case syntax.Set:
		return m.display(Set, kids)
	case syntax.Dict:
		return m.dict(kids)
	case syntax.ListComp:
		return m.comprehension(List, kids[:1], kids[1:])
	case syntax.Generator:
		return m.lazy(iterator, m.comprehension(List, kids[:1], kids[1:]))
	case syntax.SetComp:
		return m.comprehension(Set, kids[:1], kids[1:])
	case syntax.DictComp:
		return m.comprehension(Dict, kids[:2], kids[2:])
	case syntax.IfExp:
		if m.eval(kids[1]).Truth() {
			return m.eval(kids[0])
		}
		return m.eval(kids[2])
	case syntax.Function:
		return m.builtin("calling " + node.Text)
	case syntax.Compare:
		return m.comparison(node)
	case syntax.Call:
		return m.call(node)
	case syntax.Subscript:
		return m.subscript(node)
	case syntax.Unary, syntax.Binary, syntax.Attribute:
		return m.operation(node)
	}
	m.raise("this expression cannot stand here")
	return nil
}

func (m *machine) operation(node *syntax.Node) *Value {
	left := m.eval(node.Kids[0])
	m.at = node
	switch {
	case node.Kind == syntax.Attribute:
		return m.attribute(left, node.Text)
	case node.Kind == syntax.Unary:
		return m.unary(node.Text, left)
	case node.Text == "and" || node.Text == "or":
		if left.Truth() == (node.Text == "or") {
			return left
		}
		return m.eval(node.Kids[1])
	}
	right := m.eval(node.Kids[1])
	m.at = node
	return m.binary(node.Text, left, right)
}

func (m *machine) name(node *syntax.Node) *Value {
	switch node.Text {
	case "True", "False":
		return m.boolean(node.Text == "True")
	case "None":
		return m.none()
	}
	for i := len(m.locals) - 1; i >= 0; i-- {
		if _, local := m.locals[i].Lookup(node.Text); local.Value != nil {
			return local.Value
		}
	}
	if _, global := m.globals.Lookup(node.Text); global.Value != nil {
		return global.Value
	}
	if python, ok := m.world.Constant(node.Text); ok {
		return m.constant(python)
	}
	if !isBuiltin(node.Text) {
		m.undefined(node.Text)
	}
	return m.builtin(node.Text)
}

func (m *machine) constant(python string) *Value {
	// Most constants are plain strings, which need no parser.
	if last := len(python) - 1; last > 0 && (python[0] == '\'' || python[0] == '"') && !strings.ContainsAny(python[1:last], `\'"`) {
		return m.str(python[1:last])
	}
	m.step(len(python))
	return Literal(python, m.at)
}

func (m *machine) undefined(name string) { m.stop(Undefined, "name '%.80s' is not defined", name) }

// number reads a literal that the parser has checked.
func (m *machine) number(literal string) *Value {
	if syntax.IsFloat(literal) {
		f, _ := strconv.ParseFloat(strings.ReplaceAll(literal, "_", ""), 64)
		return m.float(f)
	}
	n, _ := strconv.ParseInt(literal, 0, 64)
	return m.integer(n)
}

func (m *machine) display(kind Kind, items []*syntax.Node) *Value {
	value := m.make(kind)
	value.Items = m.slots(len(items))
	for _, item := range items {
		switch {
		case item.Kind == syntax.Star:
			m.extend(value, m.inOrder(m.evalIterable(item.Kids[0])))
		case kind == Set:
			m.put(value, m.slot(item), Slot{})
		default:
			value.Items = append(value.Items, m.slot(item))
		}
	}
	return value
}

func (m *machine) dict(entries []*syntax.Node) *Value {
	dict := m.make(Dict)
	dict.Items = m.slots(len(entries))
	for i := 0; i < len(entries); i += 2 {
		if entries[i].Kind == syntax.DoubleStar {
			m.update(dict, m.mapping(entries[i].Kids[0]))
		} else {
			m.put(dict, m.slot(entries[i]), m.slot(entries[i+1]))
		}
	}
	return dict
}

func (m *machine) comprehension(kind Kind, element, clauses []*syntax.Node) *Value {
	result, scope := m.make(kind), m.make(Dict)
	m.locals = append(m.locals, scope)
	var run func(clauses []*syntax.Node)
	run = func(clauses []*syntax.Node) {
		switch {
		case len(clauses) == 0 && kind == Dict:
			m.put(result, m.slot(element[0]), m.slot(element[1]))
		case len(clauses) == 0:
			m.extend(result, []Slot{m.slot(element[0])})
		case clauses[0].Kind == syntax.IfClause:
			if m.eval(clauses[0].Kids[0]).Truth() {
				run(clauses[1:])
			}
		default:
			m.each(clauses[0].Kids[1], kind != Set, func(item Slot) bool {
				m.assign(scope, clauses[0].Kids[0], item)
				run(clauses[1:])
				return true
			})
		}
	}
	run(clauses)
	m.locals = m.locals[:len(m.locals)-1]
	return result
}

func (m *machine) comparison(node *syntax.Node) *Value {
	left, holds := m.eval(node.Kids[0]), true
	for i := 1; holds && i < len(node.Kids); i += 2 {
		right := m.evalIterable(node.Kids[i+1])
		if !strings.HasSuffix(node.Kids[i].Text, "in") || i+2 < len(node.Kids) {
			m.refuseLazy(right)
		}
		m.at = node
		holds, left = m.compare(node.Kids[i].Text, left, right), right
	}
	return m.boolean(holds)
}

func (m *machine) formatted(node *syntax.Node) *Value {
	var out strings.Builder
	for _, part := range node.Kids {
		if part.Kind == syntax.String {
			out.WriteString(part.Text)
			continue
		}
		value, spec := m.eval(part.Kids[0]), ""
		if len(part.Kids) > 1 {
			spec = m.eval(part.Kids[1]).Str
		}
		out.WriteString(m.format(m.convert(value, part.Text), spec))
	}
	m.at = node
	return m.str(out.String())
}

// mapping evaluates what follows two stars.
func (m *machine) mapping(node *syntax.Node) *Value {
	v := m.eval(node)
	if v.Kind != Dict {
		m.unsupported("** before a value of type " + v.Kind.String())
	}
	return v
}
