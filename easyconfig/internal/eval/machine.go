// Package eval computes the values of an easyconfig without executing it. It does no I/O,
// works within a budget, and lets every value remember where in the text it came from.
package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// The budget of one run, which grows with the source.
const (
	baseSteps          = 1 << 20
	stepsPerToken      = 8
	baseBytes          = 64 << 20
	bytesPerSourceByte = 8
	slotBytes          = 16
)

// World is what a file can see besides itself.
type World struct {
	// Constant returns a predefined name's value as a Python literal.
	Constant func(name string) (python string, ok bool)
	// Env is the environment that the modelled os shows.
	Env map[string]string
	// Made, if set, hears of every string that the run makes.
	Made func(string)
}

// Fault tells why a run stopped.
type Fault uint8

// The kinds of fault.
const (
	Raised      Fault = iota // Python would raise an exception
	Undefined                // that exception is a NameError
	Unsupported              // valid Python that is not modelled
	Limit                    // the budget is spent
)

// Error is a fault at an expression.
type Error struct {
	Fault   Fault
	Node    *syntax.Node
	Message string
}

func (e *Error) Error() string { return e.Message }

// Result is a module together with the variables that it sets. Packages that embed it unexported
// let their siblings reach the syntax through ModuleOf, and keep it out of their public API.
type Result struct {
	module    *syntax.Module
	variables *Value
}

func (r *Result) result() *Result { return r }

// Holder is a Result or a type that embeds one.
type Holder interface{ result() *Result }

// ModuleOf returns the syntax behind a result.
func ModuleOf(h Holder) *syntax.Module { return h.result().module }

// Variables returns the top-level names as a Dict, in the order of their first assignment.
// A key's origin is the target of that assignment.
func Variables(h Holder) *Value { return h.result().variables }

// machine stops by panicking with an *Error, which guard recovers.
type machine struct {
	world        World
	globals      *Value
	locals       []*Value     // one Dict for each comprehension under way
	at           *syntax.Node // the operation under way: the origin of new values, the place of errors
	steps, bytes int
	header       *header // of the loop whose source is being evaluated
	unset        string  // the last environment variable that was asked for in vain
	arena        []Value
	slotArena    []Slot
	chunk, made  int // the size of the next allocation of values, and their number so far
}

func newMachine(module *syntax.Module, world World) *machine {
	size := len(module.Source)
	return &machine{
		world: world, globals: &Value{Kind: Dict, Items: make([]Slot, 0, min(2*len(module.Body), indexFrom))},
		steps: baseSteps + stepsPerToken*len(module.Tokens), bytes: baseBytes + bytesPerSourceByte*size,
		chunk: len(module.Tokens)/3 + 1,
	}
}

// Run evaluates a module. After an error the result has the module but no variables.
func Run(module *syntax.Module, world World) (Result, *Error) { return new(Memory).Run(module, world) }

// Memory is where most values of one run lie. The zero value is ready.
type Memory struct {
	values []Value
	slots  []Slot
}

// Run is like the function. It overwrites the result that it returned last.
func (room *Memory) Run(module *syntax.Module, world World) (Result, *Error) {
	m := newMachine(module, world)
	room.values, room.slots = syntax.Zeroed(room.values, m.chunk), syntax.Zeroed(room.slots, m.chunk)
	m.arena, m.slotArena, m.chunk = room.values, room.slots, m.chunk/4+4
	err := guard(func() {
		m.block(module.Body)
		// Sharing can make a value far larger than the work that built it, or endless.
		for _, variable := range m.globals.Items {
			m.at = variable.Site
			m.payForWalk(variable.Value, 0)
		}
	})
	if err != nil {
		return Unevaluated(module), err
	}
	return Result{module, m.globals}, nil
}

// Unevaluated returns a result without variables.
func Unevaluated(module *syntax.Module) Result { return Result{module, &Value{Kind: Dict}} }

// Again evaluates one expression of a finished run, with the variables as they were at its end.
// It returns nil for an expression that fails or that calls anything, as a call may change a value.
func Again(h Holder, node *syntax.Node, world World) (value *Value) {
	if contains(node, syntax.Call) {
		return nil
	}
	m := newMachine(&syntax.Module{}, world)
	m.globals = Variables(h)
	if guard(func() { value = m.eval(node) }) != nil {
		return nil
	}
	return value
}

// Literal evaluates a trusted Python literal, and gives all of it one origin, which may be nil.
func Literal(python string, origin *syntax.Node) *Value {
	module, err := syntax.Parse(python)
	if err != nil {
		panic(fmt.Sprintf("bad literal %s: %v", python, err))
	}
	value := newMachine(module, World{}).eval(module.Body[0].Kids[0])
	value.reroot(origin)
	return value
}

func (v *Value) reroot(origin *syntax.Node) {
	v.Origin = origin
	for i := range v.Items {
		v.Items[i].Site = origin
		v.Items[i].reroot(origin)
	}
}

func guard(run func()) (err *Error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *Error:
			err = stop
		default:
			panic(stop)
		}
	}()
	run()
	return nil
}

func (m *machine) stop(fault Fault, format string, args ...any) {
	panic(&Error{fault, m.at, fmt.Sprintf(format, args...)})
}

// raise takes the kinds of the values at fault among its arguments.
func (m *machine) raise(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if m.unset != "" && slices.Contains(args, any(None)) {
		// Where the site sets the variable, the file is not broken.
		m.stop(Unsupported, "%s, as "+needsVariable, message, m.unset)
	}
	m.stop(Raised, "%s", message)
}

func (m *machine) unsupported(what string) {
	m.stop(Unsupported, "%.80s is valid Python, but ebsmith does not evaluate it", what)
}

func (m *machine) step(count int) {
	m.steps -= count
	if m.steps < 0 {
		m.stop(Limit, "evaluating this takes more steps than the limit allows")
	}
}

// reserve pays for count things of a size before they are allocated or scanned.
func (m *machine) reserve(count, size int) {
	if size > 0 && count > m.bytes/size {
		m.stop(Limit, "evaluating this takes more memory than the limit allows")
	}
	m.bytes -= count * size
}

// payForWalk charges the budget for a walk over all of a value, so that the walk itself needs no checks.
func (m *machine) payForWalk(v *Value, depth int) *Value {
	if depth > syntax.MaxDepth {
		m.stop(Limit, "this value is nested more than %d deep, which is past the limit", syntax.MaxDepth)
	}
	m.step(1)
	m.reserve(len(v.Str), 1)
	for _, item := range v.Items {
		m.payForWalk(item.Value, depth+1)
	}
	return v
}

func (m *machine) make(kind Kind) *Value {
	m.step(1)
	if len(m.arena) == 0 {
		m.arena = make([]Value, m.chunk)
		m.chunk = max(m.chunk/4, m.made/8) + 4
	}
	m.made++
	value := &m.arena[0]
	m.arena = m.arena[1:]
	value.Kind, value.Origin = kind, m.at
	return value
}

// slots returns an empty slice with room for count items.
func (m *machine) slots(count int) []Slot {
	m.reserve(count, slotBytes)
	if len(m.slotArena) < count {
		m.slotArena = make([]Slot, max(count, m.chunk, 16))
	}
	slots := m.slotArena[:0:count]
	m.slotArena = m.slotArena[count:]
	return slots
}

func (m *machine) here(v *Value) Slot { return Slot{v, m.at} }

func (m *machine) none() *Value { return m.make(None) }

func (m *machine) boolean(b bool) *Value {
	value := m.make(Bool)
	if b {
		value.Num = 1
	}
	return value
}

func (m *machine) integer(n int64) *Value {
	value := m.make(Int)
	value.Num = n
	return value
}

func (m *machine) float(f float64) *Value {
	if !(math.Abs(f) < math.MaxFloat64) {
		m.unsupported("an infinite number")
	}
	value := m.make(Float)
	value.Num = int64(math.Float64bits(f))
	return value
}

func (m *machine) str(s string) *Value {
	m.reserve(len(s), 1)
	value := m.make(String)
	value.Str = s
	if m.world.Made != nil {
		m.world.Made(s)
	}
	return value
}

func (m *machine) builtin(name string) *Value {
	value := m.make(Builtin)
	value.Str = name
	return value
}

// collection makes a List, Tuple or Set of the items of all parts.
func (m *machine) collection(kind Kind, parts ...[]Slot) *Value {
	value := m.make(kind)
	for _, part := range parts {
		m.extend(value, part)
	}
	return value
}

func (m *machine) extend(collection *Value, items []Slot) {
	m.reserve(len(items), slotBytes)
	if collection.Kind != Set {
		collection.Items = append(collection.Items, items...)
		return
	}
	for _, item := range items {
		m.put(collection, item, Slot{})
	}
}

func (m *machine) tuple(values ...*Value) *Value {
	tuple := m.make(Tuple)
	tuple.Items = m.slots(len(values))
	for _, value := range values {
		tuple.Items = append(tuple.Items, m.here(value))
	}
	return tuple
}

func (m *machine) strings(kind Kind, parts []string) *Value {
	list := m.make(kind)
	list.Items = m.slots(len(parts))
	for _, part := range parts {
		list.Items = append(list.Items, m.here(m.str(part)))
	}
	return list
}

// hashable checks that v can be a key, and pays for looking it up.
func (m *machine) hashable(v *Value) *Value {
	if v.Kind == List || v.Kind == Set || v.Kind == Dict {
		m.raise("a %s cannot be a key or the member of a set", v.Kind)
	}
	if v.Kind != String {
		m.step(indexFrom)
	}
	for _, item := range m.payForWalk(v, 0).Items {
		if kind := m.hashable(item.Value).Kind; kind == Bool || kind == Float {
			m.unsupported("a key with a " + kind.String() + " in it")
		}
	}
	return v
}

func (m *machine) put(container *Value, key, value Slot) {
	m.hashable(key.Value)
	container.put(key, value)
}

func (m *machine) find(container, key *Value) int { return container.find(keyOf(m.hashable(key))) }

// remove deletes count items from a position on.
func (m *machine) remove(container *Value, at, count int) {
	m.step(len(container.Items))
	container.Items = append(container.Items[:at:at], container.Items[at+count:]...)
	if container.index != nil {
		container.reindex()
	}
}

// iterate returns what a for loop would see, but the members of a set in any order.
func (m *machine) iterate(v *Value) []Slot {
	if m.header != nil && v.lazy == eager && v.Kind >= List && v.Kind != Tuple {
		m.reserve(len(v.Items), slotBytes)
		m.header.watches = append(m.header.watches, watch{v, slices.Clone(v.Items)})
	}
	var items []Slot
	switch v.Kind {
	case List, Tuple, Set:
		m.step(len(v.Items))
		return v.Items
	case Dict:
		m.step(len(v.Items))
		for i := 0; i < len(v.Items); i += 2 {
			items = append(items, v.Items[i])
		}
	case String:
		for _, r := range v.Str {
			items = append(items, m.here(m.str(string(r))))
		}
	case Builtin:
		m.unsupported("iterating over " + v.Str)
	default:
		m.raise("cannot iterate over a value of type %s", v.Kind)
	}
	return items
}
