package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// arguments are those of one call.
type arguments struct {
	function   string
	positional []Slot
	keywords   *Value // a Dict
}

// get returns an argument by position or by name, or nil.
func (a arguments) get(position int, name string) *Value {
	if position >= 0 && position < len(a.positional) {
		return a.positional[position].Value
	}
	_, value := a.keywords.Lookup(name)
	return value.Value
}

// fullyModelled are the functions of which Python knows no further forms, so that a call with other arguments is wrong.
const fullyModelled = "append extend insert remove add join len replace lower upper strip split get keys values items sorted list tuple range"

// checkArguments checks the number of positional arguments and the names of the others.
func (m *machine) checkArguments(a arguments, least, most int, keywords ...string) {
	if n := len(a.positional); n < least || n > most {
		if len(a.keywords.Items) > 0 || !hasWord(fullyModelled, a.function) {
			m.unsupported(fmt.Sprintf("%s() with %d positional arguments", a.function, n))
		}
		m.raise("%s() cannot take %d positional arguments", a.function, n)
	}
	for i := 0; i < len(a.keywords.Items); i += 2 {
		if name := a.keywords.Items[i].Str; !slices.Contains(keywords, name) {
			m.unsupported("the argument " + name + " of " + a.function + "()")
		}
	}
}

// only returns the single argument.
func (m *machine) only(a arguments) *Value {
	m.checkArguments(a, 1, 1)
	return a.positional[0].Value
}

func (m *machine) arguments(call *syntax.Node, function string) arguments {
	args := arguments{function: function, keywords: m.make(Dict)}
	for _, node := range call.Kids[1:] {
		switch node.Kind {
		case syntax.Keyword:
			m.bind(args.keywords, node.Text, m.slot(node.Kids[0]))
		case syntax.DoubleStar:
			m.update(args.keywords, m.mapping(node.Kids[0]))
		case syntax.Star:
			args.positional = append(args.positional, m.inOrder(m.evalIterable(node.Kids[0]))...)
		default:
			args.positional = append(args.positional, Slot{m.evalIterable(node), node})
		}
	}
	m.at = call
	return args
}

func (m *machine) call(node *syntax.Node) *Value {
	var function *Value
	if callee := node.Kids[0]; callee.Kind != syntax.Attribute {
		function = m.eval(callee)
	} else if receiver := m.eval(callee.Kids[0]); receiver.Kind == Builtin {
		function = m.attribute(receiver, callee.Text)
	} else {
		return m.method(receiver, m.arguments(node, callee.Text))
	}
	if function.Kind != Builtin {
		m.raise("a value of type %s cannot be called (is a comma missing after it?)", function.Kind)
	}
	if (function.Str == "any" || function.Str == "all") && contains(node, syntax.Generator) {
		// Python stops at the first item that decides, and may never meet a fault in a later one.
		var args arguments
		if fault := guard(func() { args = m.arguments(node, function.Str) }); fault != nil {
			fault.Fault = max(fault.Fault, Unsupported)
			panic(fault)
		}
		return m.apply(args)
	}
	return m.apply(m.arguments(node, function.Str))
}

func (m *machine) apply(args arguments) *Value {
	m.checkUse(args)
	for _, family := range []func(arguments) *Value{m.conversion, m.sequenceFunction, m.osFunction} {
		if result := family(args); result != nil {
			return result
		}
	}
	m.unsupported(args.function + "()")
	return nil
}

func (m *machine) method(receiver *Value, args arguments) *Value {
	if receiver.Kind != Set {
		m.checkUse(args)
	} else if args.function == "add" {
		m.refuseLazy(m.only(args))
	}
	if hasWord("copy clear reverse", args.function) {
		m.checkArguments(args, 0, 0)
	}
	var result *Value
	switch receiver.Kind {
	case String:
		result = m.stringMethod(m.text(receiver), args)
	case List, Tuple:
		result = m.listMethod(receiver, args)
	case Dict:
		result = m.dictMethod(receiver, args)
	case Set:
		result = m.setMethod(receiver, args)
	}
	if result == nil {
		return m.attribute(receiver, args.function)
	}
	return result
}

// attribute gives a member of a modelled module. Other values have methods only.
func (m *machine) attribute(v *Value, name string) *Value {
	if v.Kind == Builtin {
		return m.member(v.Str + "." + name)
	}
	if strings.HasPrefix(name, "__") || hasWord(pythonAttributes(v.Kind), name) {
		m.unsupported("this use of " + v.Kind.String() + "." + name)
	}
	m.raise("a value of type %s has no attribute '%.80s'", v.Kind, name)
	return nil
}

func hasWord(words, word string) bool { return strings.Contains(" "+words+" ", " "+word+" ") }

// pythonAttributes tells a misspelt method, which is broken Python, from one that is not modelled.
func pythonAttributes(kind Kind) string {
	switch kind {
	case String:
		return "capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha " +
			"isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower " +
			"lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split " +
			"splitlines startswith strip swapcase title translate upper zfill"
	case List:
		return "append clear copy count extend index insert pop remove reverse sort"
	case Tuple:
		return "count index"
	case Dict:
		return "clear copy fromkeys get items keys pop popitem setdefault update values"
	case Set:
		return "add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset " +
			"issuperset pop remove symmetric_difference symmetric_difference_update union update"
	case Bool, Int, Float:
		return "as_integer_ratio bit_length conjugate denominator hex imag is_integer numerator real to_bytes"
	}
	return ""
}

// isBuiltin reports whether Python knows a name without an import, modelled or not.
func isBuiltin(name string) bool {
	return hasWord("True False None abs all any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile "+
		"complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr "+
		"globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max memoryview "+
		"min next object oct open ord pow print property quit range repr reversed round set setattr slice sorted "+
		"staticmethod str sum super tuple type vars zip __import__ __builtins__ __name__ Ellipsis NotImplemented "+
		"Exception ImportError IndexError KeyError NameError OSError RuntimeError TypeError ValueError", name)
}
