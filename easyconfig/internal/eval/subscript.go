package eval

import "github.com/ebsmith/ebsmith/easyconfig/internal/syntax"

func (m *machine) subscript(node *syntax.Node) *Value {
	container := m.eval(node.Kids[0])
	if node.Kids[1].Kind == syntax.Slice {
		return m.slice(node, container)
	}
	index := m.eval(node.Kids[1])
	m.at = node
	return m.item(container, index)
}

func (m *machine) item(container, index *Value) *Value {
	switch {
	case container.Kind == Dict:
		return container.Items[m.entry(container, index)+1].Value
	case container.isSequence():
		return container.Items[m.position(index, len(container.Items))].Value
	case container.Kind == String:
		runes := m.runes(container.Str)
		return m.str(string(runes[m.position(index, len(runes))]))
	case container.isEnviron():
		value, ok := m.world.Env[m.text(index)]
		if !ok {
			m.stop(Unsupported, needsVariable, index.Str)
		}
		return m.str(value)
	}
	m.raise("a value of type %s has no items (is a comma missing before the bracket?)", container.Kind)
	return nil
}

func (m *machine) runes(s string) []rune {
	m.reserve(len(s), 4)
	return []rune(s)
}

// entry returns the position of a key that must exist.
func (m *machine) entry(dict, key *Value) int {
	at := m.find(dict, key)
	if at < 0 {
		m.raise("the dict has no key %.80s", Repr(key))
	}
	return at
}

// position checks an index, which counts from the end if it is negative.
func (m *machine) position(index *Value, length int) int {
	at := m.whole(index)
	if at < -length || at >= length {
		m.raise("index %d is out of range for %d items", at, length)
	}
	return (at + length) % length
}

func (m *machine) whole(v *Value) int {
	if !v.isInteger() {
		m.raise("expected an int, not a value of type %s", v.Kind)
	}
	return int(v.Num)
}

func (m *machine) text(v *Value) string {
	if v.Kind != String {
		m.raise("expected a str, not a value of type %s", v.Kind)
	}
	m.reserve(len(v.Str), 1)
	return v.Str
}

func (m *machine) slice(node *syntax.Node, container *Value) *Value {
	var bounds [3]*Value
	for i, bound := range node.Kids[1].Kids {
		if bound != nil {
			bounds[i] = m.eval(bound)
		}
	}
	m.at = node
	if container.Kind == String {
		return m.str(string(sliceOf(m, m.runes(container.Str), bounds)))
	}
	if !container.isSequence() {
		m.raise("a value of type %s cannot be sliced", container.Kind)
	}
	return m.collection(container.Kind, sliceOf(m, container.Items, bounds))
}

func sliceOf[T rune | Slot](m *machine, items []T, bounds [3]*Value) []T {
	length, step := len(items), 1
	if given(bounds[2]) {
		if step = min(max(m.whole(bounds[2]), -length-1), length+1); step == 0 {
			m.raise("the step of a slice cannot be zero")
		}
	}
	ends, lowest := [2]int{0, length}, 0
	if step < 0 {
		ends, lowest = [2]int{length - 1, -1}, -1
	}
	for i := range ends {
		if given(bounds[i]) {
			ends[i] = m.whole(bounds[i])
			if ends[i] < 0 {
				ends[i] += length
			}
			ends[i] = min(max(ends[i], lowest), length+lowest)
		}
	}
	var picked []T
	for i := ends[0]; step > 0 && i < ends[1] || step < 0 && i > ends[1]; i += step {
		picked = append(picked, items[i])
	}
	return picked
}

// given reports whether an optional argument is there and not None.
func given(v *Value) bool { return v != nil && v.Kind != None }
