package easyconfig

import (
	"bytes"
	"encoding/json"
	"iter"
	"math"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Kind is the Python type of a Value.
type Kind uint8

// The kinds of Value.
const (
	Absent Kind = iota // no value at all, such as a parameter that is not set
	None
	Bool
	Int
	Float
	String
	List
	Tuple
	Set
	Dict
	Other // a function or a module
)

func (k Kind) String() string { return eval.Kind(k).String() }

// Value is a Python value that knows where it is written. The zero Value is absent, and
// every method accepts any kind, so that chains such as v.Index(2).Get("key") need no checks.
type Value struct{ slot eval.Slot }

// Kind returns the type.
func (v Value) Kind() Kind {
	if v.slot.Value == nil {
		return Absent
	}
	return Kind(v.slot.Kind)
}

// Exists reports whether there is a value, be it None.
func (v Value) Exists() bool { return v.slot.Value != nil }

// Or returns v, or if that is absent, fallback.
func (v Value) Or(fallback Value) Value {
	if v.Exists() {
		return v
	}
	return fallback
}

// Truth is Python's bool(); an absent value is false.
func (v Value) Truth() bool { return v.Exists() && v.slot.Truth() }

// Text returns a string's text with its templates unresolved, and "" for any other kind.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return v.slot.Str
}

// Int returns an Int or a Bool, and 0 for any other kind.
func (v Value) Int() int {
	if kind := v.Kind(); kind != Int && kind != Bool {
		return 0
	}
	return int(v.slot.Num)
}

// scalar is Text, but takes a number for its digits, as EasyBuild does with a version.
func (v Value) scalar() string {
	if kind := v.Kind(); kind == Int || kind == Float {
		return v.String()
	}
	return v.Text()
}

// String returns Python code for the value, as repr() does.
func (v Value) String() string {
	if !v.Exists() {
		return ""
	}
	return eval.Repr(v.slot.Value)
}

// IsSequence reports whether v is a list or a tuple.
func (v Value) IsSequence() bool { return v.Kind() == List || v.Kind() == Tuple }

// Len counts the items of a list, tuple or set, or the entries of a dict.
func (v Value) Len() int {
	if v.Kind() == Dict {
		return len(v.slot.Items) / 2
	}
	return len(v.items())
}

func (v Value) items() []eval.Slot {
	if kind := v.Kind(); kind < List || kind > Set {
		return nil
	}
	return v.slot.Items
}

// Index returns an item of a list, tuple or set. Out of range, it is absent.
func (v Value) Index(i int) Value {
	if items := v.items(); i >= 0 && i < len(items) {
		return Value{items[i]}
	}
	return Value{}
}

// Items yields the items of a list, tuple or set, with their positions.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i, item := range v.items() {
			if !yield(i, Value{item}) {
				return
			}
		}
	}
}

// Entries yields the keys and values of a dict, in order.
func (v Value) Entries() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for i := 0; v.Kind() == Dict && i < len(v.slot.Items); i += 2 {
			if !yield(Value{v.slot.Items[i]}, Value{v.slot.Items[i+1]}) {
				return
			}
		}
	}
}

// Entry returns the key and the value of a dict's entry. Without one, both are absent.
func (v Value) Entry(name string) (key, value Value) {
	if v.Kind() == Dict {
		key.slot, value.slot = v.slot.Lookup(name)
	}
	return key, value
}

// Get returns the value of a dict's entry.
func (v Value) Get(name string) Value {
	_, value := v.Entry(name)
	return value
}

// Strings yields v if it is a string, else every string within it, keys included.
func (v Value) Strings() iter.Seq[Value] {
	return func(yield func(Value) bool) { _ = !v.Exists() || yieldStrings(v.slot, yield) }
}

func yieldStrings(slot eval.Slot, yield func(Value) bool) bool {
	for _, item := range slot.Items {
		if !yieldStrings(item, yield) {
			return false
		}
	}
	return slot.Kind != eval.String || yield(Value{slot})
}

// Equal is Python's ==. Two absent values are equal.
func (v Value) Equal(other Value) bool {
	if !v.Exists() || !other.Exists() {
		return v.Exists() == other.Exists()
	}
	return eval.Equal(v.slot.Value, other.slot.Value)
}

// Span tells where the value is defined: its literal, the expression that computes it, or
// the name of a constant. It is empty for a value that is absent or a default.
func (v Value) Span() text.Span {
	if !v.Exists() || v.slot.Origin == nil {
		return text.Span{}
	}
	return v.slot.Origin.Span
}

// Site tells where the value is put into its parameter or container. That differs
// from Span if a variable stands there.
func (v Value) Site() text.Span {
	if v.slot.Site == nil {
		return text.Span{}
	}
	return v.slot.Site.Span
}

// IsLiteral reports whether the value is defined by a plain literal or a display
// in brackets, rather than computed or taken from a constant.
func (v Value) IsLiteral() bool {
	if !v.Exists() || v.slot.Origin == nil {
		return false
	}
	switch v.slot.Origin.Kind {
	case syntax.String, syntax.Number, syntax.List, syntax.Tuple, syntax.Set, syntax.Dict:
		return true
	}
	return v.slot.Origin.Kind == syntax.Name && v.Kind() <= Bool
}

// MarshalJSON writes tuples and sets as arrays, and keeps the order of a dict.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind() {
	case Absent, None:
		return append(out, "null"...)
	case Bool:
		return append(out, []string{"false", "true"}[v.Int()]...)
	case Int, Float:
		if number := v.slot.Number(); !math.IsInf(number, 0) && !math.IsNaN(number) {
			return append(out, v.String()...)
		}
	case List, Tuple, Set:
		out = append(out, '[')
		for _, item := range v.Items() {
			out = append(item.appendJSON(out), ',')
		}
		return closeJSON(out, ']')
	case Dict:
		out = append(out, '{')
		for key, value := range v.Entries() {
			out = append(value.appendJSON(append(key.appendJSONString(out), ':')), ',')
		}
		return closeJSON(out, '}')
	}
	return v.appendJSONString(out)
}

func (v Value) appendJSONString(out []byte) []byte {
	quoted, _ := json.Marshal(eval.Str(v.slot.Value)) // a string always has a JSON form
	return append(out, quoted...)
}

func closeJSON(out []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(out, []byte(",")), bracket)
}
