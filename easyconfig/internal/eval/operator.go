package eval

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
)

func (m *machine) unary(operator string, v *Value) *Value {
	switch {
	case operator == "not":
		return m.boolean(!v.Truth())
	case operator == "~" && v.isInteger():
		return m.integer(^v.Num)
	case operator != "~" && v.Kind == Float:
		return m.binary("*", m.unary(operator, m.integer(1)), v)
	case operator != "~" && v.isNumber():
		return m.binary(operator, m.integer(0), v)
	}
	m.raise("'%s' cannot stand before a value of type %s", operator, v.Kind)
	return nil
}

func (m *machine) binary(operator string, a, b *Value) *Value {
	var result *Value
	switch {
	case a.Kind == String && operator == "%":
		result = m.str(m.percent(a.Str, b))
	case a.Kind == String && b.Kind == String && operator == "+":
		result = m.str(m.text(a) + b.Str)
	case a.isSequence() && a.Kind == b.Kind && operator == "+":
		result = m.collection(a.Kind, a.Items, b.Items)
	case a.Kind == Bool && b.Kind == Bool && hasWord("& | ^", operator):
		result = m.boolean(m.integerArithmetic(operator, a.Num, b.Num).Truth())
	case a.isInteger() && b.isInteger() && operator != "/" && (operator != "**" || b.Num >= 0):
		result = m.integerArithmetic(operator, a.Num, b.Num)
	case a.isNumber() && b.isNumber():
		result = m.floatArithmetic(operator, m.exact(a), m.exact(b))
	case operator == "*" && b.isInteger():
		result = m.repeat(a, int(max(b.Num, 0)))
	case operator == "*" && a.isInteger():
		result = m.repeat(b, int(max(a.Num, 0)))
	case a.Kind == Dict && b.Kind == Dict && operator == "|":
		result = m.make(Dict)
		m.update(result, a)
		m.update(result, b)
	case a.Kind == Set && b.Kind == Set:
		result = m.setAlgebra(operator, a, b)
	}
	if result == nil {
		m.raise("'%s' cannot combine a value of type %s with one of type %s", operator, a.Kind, b.Kind)
	}
	return result
}

func (m *machine) repeat(v *Value, count int) *Value {
	switch {
	case v.Kind == String:
		m.reserve(count, len(v.Str))
		return m.str(strings.Repeat(v.Str, count))
	case v.isSequence():
		m.reserve(count, len(v.Items)*slotBytes)
		if len(v.Items) == 0 {
			count = 0
		}
		return m.collection(v.Kind, slices.Repeat(v.Items, count))
	}
	return nil
}

func (m *machine) setAlgebra(operator string, a, b *Value) *Value {
	pick := func(from, other *Value, shared bool) []Slot {
		return slices.DeleteFunc(slices.Clone(from.Items), func(s Slot) bool { return m.find(other, s.Value) >= 0 != shared })
	}
	switch operator {
	case "|":
		return m.collection(Set, a.Items, b.Items)
	case "&", "-":
		return m.collection(Set, pick(a, b, operator == "&"))
	case "^":
		return m.collection(Set, pick(a, b, false), pick(b, a, false))
	}
	return nil
}

func (m *machine) integerArithmetic(operator string, a, b int64) *Value {
	const bits = 64 // an exponent or shift beyond this overflows or changes nothing
	x, y := big.NewInt(a), big.NewInt(b)
	switch operator {
	case "+":
		x.Add(x, y)
	case "-":
		x.Sub(x, y)
	case "*":
		x.Mul(x, y)
	case "&":
		x.And(x, y)
	case "|":
		x.Or(x, y)
	case "^":
		x.Xor(x, y)
	case "**":
		x.Exp(x, big.NewInt(min(b, bits+b%2)), nil)
	case "<<", ">>":
		if b < 0 {
			m.raise("a shift cannot be negative")
		} else if operator == ">>" {
			return m.integer(a >> b)
		}
		x.Lsh(x, uint(min(b, bits)))
	case "//", "%":
		if b == 0 {
			m.raise("division by zero")
		}
		rest := a % b
		if rest != 0 && rest < 0 != (b < 0) {
			rest += b
		}
		if operator == "%" {
			return m.integer(rest)
		}
		x.Quo(x.Sub(x, big.NewInt(rest)), y)
	default:
		return nil
	}
	if !x.IsInt64() {
		m.unsupported("an integer beyond 64 bits")
	}
	return m.integer(x.Int64())
}

func (m *machine) floatArithmetic(operator string, a, b float64) *Value {
	if b == 0 && (operator == "/" || operator == "//" || operator == "%") {
		m.raise("division by zero")
	}
	switch operator {
	case "+":
		return m.float(a + b)
	case "-":
		return m.float(a - b)
	case "*":
		return m.float(a * b)
	case "/":
		return m.float(a / b)
	case "//", "%", "**":
		m.unsupported("'" + operator + "' with a fraction") // its last digit depends on the method
	}
	return nil
}

// maxExact is the largest whole number below which every one is a float too.
const maxExact = 1 << 53

// exact returns a number as a float, unless that would lose digits.
func (m *machine) exact(v *Value) float64 {
	if v.Kind == Int && (v.Num > maxExact || v.Num < -maxExact) {
		m.unsupported("so large an integer beside a fraction")
	}
	return v.Number()
}

func (m *machine) compare(operator string, a, b *Value) bool {
	switch operator {
	case "==", "!=":
		return m.equal(a, b) == (operator == "==")
	case "in", "not in":
		return m.contains(b, a) == (operator == "in")
	case "is", "is not":
		same := a == b || a.Kind == b.Kind && (a.Kind <= Bool || a.Kind == Builtin) && m.equal(a, b)
		if !same && a.Kind == b.Kind && (a.Kind <= String || a.Kind == Tuple) && m.equal(a, b) {
			m.unsupported("'is' between equal values of type " + a.Kind.String()) // Python may or may not share them
		}
		return same == (operator == "is")
	}
	order := m.order(a, b)
	return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
}

func (m *machine) equal(a, b *Value) bool { return Equal(m.payForWalk(a, 0), m.payForWalk(b, 0)) }

func (m *machine) contains(container, item *Value) bool {
	switch {
	case container.Kind == String:
		return strings.Contains(m.text(container), m.text(item))
	case container.Kind == Set && item.Kind == Set:
		return false // Python looks for the frozen set
	case container.Kind == Dict || container.Kind == Set:
		return m.find(container, item) >= 0
	case container.isEnviron():
		_, set := m.world.Env[m.text(item)]
		return set
	}
	return m.indexIn(m.iterate(container), item) >= 0
}

func (m *machine) indexIn(items []Slot, item *Value) int {
	return slices.IndexFunc(items, func(s Slot) bool { return m.equal(s.Value, item) })
}

func (m *machine) order(a, b *Value) int {
	switch {
	case a.isInteger() && b.isInteger():
		m.step(1)
		return cmp.Compare(a.Num, b.Num)
	case a.isNumber() && b.isNumber():
		m.step(1)
		return cmp.Compare(m.exact(a), m.exact(b))
	case a.Kind == String && b.Kind == String:
		m.step(1)
		return strings.Compare(m.text(a), b.Str)
	case a.isSequence() && a.Kind == b.Kind:
		for i := range min(len(a.Items), len(b.Items)) {
			if !m.equal(a.Items[i].Value, b.Items[i].Value) {
				return m.order(a.Items[i].Value, b.Items[i].Value)
			}
		}
		return cmp.Compare(len(a.Items), len(b.Items))
	case a.Kind == Set && b.Kind == Set:
		m.unsupported("ordering sets")
	}
	m.raise("a value of type %s cannot be ordered against one of type %s", a.Kind, b.Kind)
	return 0
}
