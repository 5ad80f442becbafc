package eval

import (
	"math"
	"strconv"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// Kind is a Python type.
type Kind uint8

// The types that values can have. Ranges, generators and views of a dict are lists that are marked as lazy.
const (
	None Kind = iota + 1
	Bool
	Int
	Float
	String
	List
	Tuple
	Set
	Dict
	Builtin // a function or a modelled module, named by Str
)

func (k Kind) String() string {
	return [...]string{"nothing", "None", "bool", "int", "float", "str", "list", "tuple", "set", "dict", "function or module"}[k]
}

// Value is a Python value. Reading a variable yields the very Value that was assigned.
type Value struct {
	Kind Kind
	lazy laziness
	Num  int64 // a Bool, an Int, or the bits of a Float; in a Dict or Set, the keyBit of every key
	Str  string
	// Items of a Dict alternate between key and value.
	Items []Slot
	// Origin is the expression that made the value. For a constant it is the constant's name.
	Origin *syntax.Node
	index  map[hashKey]int // positions of the keys of a large Dict or Set
}

// Slot is a value in its place in a container or a variable.
type Slot struct {
	*Value
	// Site is the expression that put it there: the origin itself, or for instance a variable's name.
	Site *syntax.Node
}

// Number returns a Bool, an Int or a Float as a float.
func (v *Value) Number() float64 {
	if v.Kind == Float {
		return math.Float64frombits(uint64(v.Num))
	}
	return float64(v.Num)
}

func (v *Value) isNumber() bool { return v.Kind >= Bool && v.Kind <= Float }

func (v *Value) isInteger() bool { return v.Kind == Bool || v.Kind == Int }

func (v *Value) isSequence() bool { return v.Kind == List || v.Kind == Tuple }

// Truth is Python's bool().
func (v *Value) Truth() bool {
	return v.isNumber() && v.Number() != 0 || v.Str != "" || len(v.Items) > 0
}

// stride is the distance from one key of a Dict or Set to the next.
func (v *Value) stride() int {
	if v.Kind == Dict {
		return 2
	}
	return 1
}

// hashKey is equal for values that Python takes for the same key.
type hashKey struct {
	kind Kind
	text string
}

func keyOf(v *Value) hashKey {
	switch {
	case v.Kind == String:
		return hashKey{String, v.Str}
	case v.isInteger():
		return hashKey{Float, strconv.FormatInt(v.Num, 10)}
	case v.Kind == Float:
		return hashKey{Float, strconv.FormatFloat(v.Number()+0, 'f', -1, 64)} // adding 0 drops the sign of a zero
	}
	return hashKey{v.Kind, Repr(v)}
}

// keyBit hashes a key to one bit. Most look-ups are for a parameter that is not set, and end at that bit.
func keyBit(text string) int64 {
	if text == "" {
		return 1
	}
	return 1 << ((uint(len(text))*11 + uint(text[0])*5 + uint(text[len(text)/2]) + uint(text[len(text)-1])*3) % 64)
}

// indexFrom is the number of items from which a map beats a scan.
const indexFrom = 64

// find returns the position of a key in Items, or -1.
func (v *Value) find(key hashKey) int {
	if v.Num&keyBit(key.text) == 0 {
		return -1
	}
	if v.index != nil {
		if at, ok := v.index[key]; ok {
			return at
		}
		return -1
	}
	for at, stride := 0, v.stride(); at < len(v.Items); at += stride {
		if item := v.Items[at].Value; item.Kind == String && item.Str == key.text && key.kind == String ||
			item.Kind != String && key.kind != String && keyOf(item) == key {
			return at
		}
	}
	return -1
}

// Lookup returns the key and the value of a Dict's entry, or empty slots.
func (v *Value) Lookup(name string) (key, value Slot) {
	if at := v.find(hashKey{String, name}); at >= 0 {
		return v.Items[at], v.Items[at+1]
	}
	return Slot{}, Slot{}
}

// put stores a key and, in a Dict, its value. A known key keeps its position.
func (v *Value) put(key, value Slot) {
	hash := keyOf(key.Value)
	at := v.find(hash)
	if at < 0 {
		at = len(v.Items)
		v.Num |= keyBit(hash.text)
		v.Items = append(v.Items, key)
		if v.Kind == Dict {
			v.Items = append(v.Items, value)
		}
		if v.index != nil {
			v.index[hash] = at
		} else if at >= indexFrom {
			v.reindex()
		}
	} else if v.Kind == Dict {
		v.Items[at+1] = value
	}
}

func (v *Value) reindex() {
	v.index = make(map[hashKey]int, len(v.Items))
	for at := 0; at < len(v.Items); at += v.stride() {
		v.index[keyOf(v.Items[at].Value)] = at
	}
}

// Equal is Python's ==, for values of a finished run, whose size is bounded.
func Equal(a, b *Value) bool {
	switch {
	case a.isInteger() && b.isInteger():
		return a.Num == b.Num
	case a.isNumber() && b.isNumber():
		return a.Number() == b.Number()
	case a.Kind != b.Kind || a.Str != b.Str || len(a.Items) != len(b.Items):
		return false
	}
	for i := 0; i < len(a.Items); i += a.stride() {
		at := i
		if !a.isSequence() {
			if at = b.find(keyOf(a.Items[i].Value)); at < 0 {
				return false
			}
		}
		if offset := a.stride() - 1; !Equal(a.Items[i+offset].Value, b.Items[at+offset].Value) {
			return false
		}
	}
	return true
}
