package eval

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// conversion runs the builtins that turn one value into another. It returns nil for any other.
func (m *machine) conversion(args arguments) *Value {
	switch args.function {
	case "str", "repr":
		return m.convert(m.only(args), args.function[:1])
	case "bool":
		return m.boolean(m.only(args).Truth())
	case "int":
		m.checkArguments(args, 1, 2, "base")
		if args.get(1, "base") != nil {
			m.text(args.get(0, ""))
		}
		return m.toInt(args.get(0, ""), m.wholeOr(args.get(1, "base"), 10))
	case "float":
		return m.toFloat(m.only(args))
	case "abs":
		v := m.only(args)
		if v.isNumber() && math.Signbit(v.Number()) {
			return m.unary("-", v)
		}
		return m.unary("+", v)
	case "round":
		m.checkArguments(args, 1, 2)
		return m.round(m.unary("+", args.get(0, "")), args.get(1, ""))
	case "chr":
		code := m.whole(m.only(args))
		if code < 0 || code > utf8.MaxRune {
			m.raise("%d is not the code of a character", code)
		}
		if !utf8.ValidRune(rune(code)) {
			m.unsupported("half of a surrogate pair")
		}
		return m.str(string(rune(code)))
	case "ord":
		runes := m.runes(m.text(m.only(args)))
		if len(runes) != 1 {
			m.raise("ord() needs one character")
		}
		return m.integer(int64(runes[0]))
	case "format":
		m.checkArguments(args, 1, 2)
		return m.str(m.format(args.get(0, ""), m.textOr(args.get(1, ""), "")))
	case "isinstance":
		m.checkArguments(args, 2, 2)
		kind, types := args.get(0, "").Kind, args.get(1, "")
		if types.Kind != Tuple {
			types = m.tuple(types)
		}
		return m.boolean(slices.ContainsFunc(types.Items, func(t Slot) bool {
			if t.Kind != Builtin || !hasWord("bool int float str list tuple set dict", t.Str) {
				m.unsupported("isinstance() with this type")
			}
			return t.Str == kind.String() || t.Str == "int" && kind == Bool
		}))
	case "print":
		return m.none()
	}
	return nil
}

func (m *machine) round(number, digits *Value) *Value {
	switch places := m.wholeOr(digits, 0); {
	case places < 0:
		m.unsupported("rounding to tens")
	case number.Kind == Float && given(digits):
		return m.toFloat(m.str(m.format(number, "."+strconv.Itoa(places)+"f")))
	case number.Kind == Float:
		return m.toInt(m.float(math.RoundToEven(number.Number())), 10)
	}
	return number
}

// numeralIn returns the text of a number. Go and Python differ on separators, prefixes and other scripts' digits.
func (m *machine) numeralIn(v *Value, prefixes string) string {
	s := strings.TrimFunc(m.text(v), func(r rune) bool { return strings.ContainsRune(" \t\n\r\v\f", r) })
	digits := strings.ToLower(strings.TrimLeft(s, "+-"))
	if strings.ContainsFunc(s, func(r rune) bool { return r == '_' || r < ' ' || r > '~' }) || len(digits) > 1 && hasWord(prefixes, digits[:2]) {
		m.unsupported("reading the number " + Quote(s, '\''))
	}
	return s
}

func (m *machine) wholeOr(v *Value, otherwise int) int {
	if given(v) {
		return m.whole(v)
	}
	return otherwise
}

func (m *machine) textOr(v *Value, otherwise string) string {
	if given(v) {
		return m.text(v)
	}
	return otherwise
}

func (m *machine) toInt(v *Value, base int) *Value {
	if v.isInteger() {
		return m.integer(v.Num)
	}
	if v.Kind == Float {
		v = m.str(strconv.FormatFloat(math.Trunc(v.Number()), 'f', 0, 64))
	}
	prefixes := map[int]string{2: "0b", 8: "0o", 16: "0x"}[base]
	if base == 0 {
		m.unsupported("int() with the base 0")
	}
	n, err := strconv.ParseInt(m.numeralIn(v, prefixes), base, 64)
	if errors.Is(err, strconv.ErrRange) {
		m.unsupported("an integer beyond 64 bits")
	} else if err != nil {
		m.raise("%.80s is not an integer", Repr(v))
	}
	return m.integer(n)
}

func (m *machine) toFloat(v *Value) *Value {
	if v.isNumber() {
		return m.float(v.Number())
	}
	f, err := strconv.ParseFloat(m.numeralIn(v, "0x"), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		m.raise("%.80s is not a number", Repr(v))
	}
	return m.float(f)
}

// sequenceFunction runs the builtins that make or consume containers. It returns nil for any other.
func (m *machine) sequenceFunction(args arguments) *Value {
	switch args.function {
	case "len":
		v := m.only(args)
		if v.Kind == String {
			return m.integer(int64(utf8.RuneCountInString(m.text(v))))
		} else if v.Kind < List || v.Kind > Dict {
			m.raise("a value of type %s has no length", v.Kind)
		}
		return m.integer(int64(len(v.Items) / v.stride()))
	case "list", "tuple", "set":
		m.checkArguments(args, 0, 1)
		result := m.make(map[string]Kind{"list": List, "tuple": Tuple, "set": Set}[args.function])
		for _, source := range args.positional {
			m.extend(result, m.iterate(source.Value))
		}
		return result
	case "dict":
		dict := m.make(Dict)
		m.updateFrom(dict, args)
		return dict
	case "range":
		return m.lazy(view, m.numberRange(args))
	case "sorted":
		m.checkArguments(args, 1, 1, "key", "reverse")
		return m.sort(m.collection(List, m.iterate(args.get(0, ""))), args)
	case "reversed":
		if m.only(args).Kind == Set {
			m.raise("a set cannot be reversed")
		}
		list := m.collection(List, m.iterate(m.only(args)))
		slices.Reverse(list.Items)
		m.skipping()
		return m.lazy(iterator, list)
	case "enumerate":
		m.checkArguments(args, 1, 2, "start")
		list, start := m.make(List), m.wholeOr(args.get(1, "start"), 0)
		for i, item := range m.iterate(args.get(0, "")) {
			list.Items = append(list.Items, m.here(m.tuple(m.integer(int64(start+i)), item.Value)))
		}
		return m.lazy(iterator, list)
	case "zip":
		return m.lazy(iterator, m.zip(args))
	case "map", "filter":
		m.skipping() // a function may read all of its item
		return m.lazy(iterator, m.mapOrFilter(args))
	case "min", "max":
		return m.extreme(args)
	case "sum":
		m.checkArguments(args, 1, 2, "start")
		total := args.get(1, "start")
		if total == nil {
			total = m.integer(0)
		}
		for _, item := range m.iterate(args.get(0, "")) {
			if total = m.binary("+", total, item.Value); total.Kind == Float || total.Kind == String {
				m.unsupported("a sum of type " + total.Kind.String()) // Pythons differ in how they round
			}
		}
		return total
	case "any", "all":
		wanted := args.function == "any"
		return m.boolean(slices.ContainsFunc(m.iterate(m.only(args)), func(s Slot) bool { return s.Truth() == wanted }) == wanted)
	}
	return nil
}

func (m *machine) numberRange(args arguments) *Value {
	m.checkArguments(args, 1, 3)
	start, stop, step := 0, m.whole(args.get(0, "")), m.wholeOr(args.get(2, ""), 1)
	if len(args.positional) > 1 {
		start, stop = stop, m.whole(args.get(1, ""))
	}
	if step == 0 {
		m.raise("the step of a range cannot be zero")
	}
	if math.Abs(float64(start))+math.Abs(float64(stop)) > maxExact {
		m.unsupported("a range of such large numbers")
	}
	list := m.make(List)
	count := max(0, min(math.Ceil((float64(stop)-float64(start))/float64(step)), math.MaxInt32))
	list.Items = m.slots(int(count))
	for i := range int(count) {
		list.Items = append(list.Items, m.here(m.integer(int64(start+i*step))))
	}
	return list
}

func (m *machine) zip(args arguments) *Value {
	m.checkArguments(args, 1, math.MaxInt)
	columns, rows := make([][]Slot, len(args.positional)), math.MaxInt
	for i, source := range args.positional {
		columns[i] = m.iterate(source.Value)
		rows = min(rows, len(columns[i]))
	}
	list := m.make(List)
	for i := range rows {
		row := m.make(Tuple)
		for _, column := range columns {
			m.extend(row, column[i:i+1])
		}
		list.Items = append(list.Items, m.here(row))
	}
	return list
}

// applyOptional passes v to a function given as an argument. Without one it returns v.
func (m *machine) applyOptional(function, v *Value) *Value {
	if !given(function) {
		return v
	}
	if function.Kind != Builtin {
		m.raise("a value of type %s cannot be called", function.Kind)
	}
	return m.refuseLazy(m.apply(arguments{function.Str, []Slot{m.here(v)}, m.make(Dict)}))
}

func (m *machine) mapOrFilter(args arguments) *Value {
	m.checkArguments(args, 2, 2)
	list := m.make(List)
	for _, item := range m.iterate(args.get(1, "")) {
		if result := m.applyOptional(args.get(0, ""), item.Value); args.function == "map" {
			list.Items = append(list.Items, m.here(result))
		} else if result.Truth() {
			list.Items = append(list.Items, item)
		}
	}
	return list
}

func (m *machine) ordering(args arguments) func(a, b Slot) int {
	key, direction := args.get(-1, "key"), 1
	if reverse := args.get(-1, "reverse"); reverse != nil && m.whole(reverse) != 0 {
		direction = -1
	}
	return func(a, b Slot) int {
		return direction * m.order(m.applyOptional(key, a.Value), m.applyOptional(key, b.Value))
	}
}

func (m *machine) sort(list *Value, args arguments) *Value {
	slices.SortStableFunc(list.Items, m.ordering(args))
	return list
}

func (m *machine) extreme(args arguments) *Value {
	m.checkArguments(args, 1, math.MaxInt, "key")
	items := args.positional
	if len(items) == 1 {
		items = m.iterate(items[0].Value)
	}
	if len(items) == 0 {
		m.raise("%s() needs at least one item", args.function)
	}
	if args.function == "min" {
		return slices.MinFunc(items, m.ordering(args)).Value
	}
	return slices.MaxFunc(items, m.ordering(args)).Value
}
