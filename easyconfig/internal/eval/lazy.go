package eval

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// laziness tells a list that stands for one of Python's lazy values. It is worked out at once, which gives Python's
// result only if it is consumed where it is made. Every other use is refused.
type laziness uint8

const (
	eager    laziness = iota
	view              // a range or a view of a dict, which has a length and can be reversed
	iterator          // a generator, or what map, filter, zip, enumerate or reversed return
)

// consumers are the functions and methods that iterate over their arguments, and keep none.
const consumers = "list tuple set dict sorted enumerate zip map filter reversed min max sum any all len join extend update union intersection difference"

// orderless are those whose result is the same in whichever order the members of a set come.
const orderless = "set sorted min max any all len union intersection difference"

func (m *machine) lazy(kind laziness, list *Value) *Value {
	list.lazy = kind
	return list
}

func (m *machine) refuseLazy(v *Value) *Value {
	if v.lazy != eager {
		m.unsupported("keeping a range, an iterator or a view of a dict without list() around it")
	}
	return v
}

// inOrder is iterate for a use that shows the order.
func (m *machine) inOrder(v *Value) []Slot {
	if v.Kind == Set && len(v.Items) > 1 {
		m.unsupported("relying on the order of a set")
	}
	return m.iterate(v)
}

// A watch is a container that a loop draws from, with its items at the start.
type watch struct {
	container *Value
	items     []Slot
}

// header records what the header of a loop reads.
type header struct {
	watches []watch
	// skips tells that the nth turn need not see the nth item of each container.
	skips bool
}

// each runs a loop until body returns false. A list may change meanwhile. What a lazy value or a dict draws from may
// change only where the loop has been already.
func (m *machine) each(source *syntax.Node, ordered bool, body func(Slot) bool) {
	outer, own := m.header, header{}
	m.header = &own
	iterable := m.evalIterable(source)
	if iterable.Kind == List && iterable.lazy == eager {
		own = header{}
		m.header = nil
	}
	if iterable.lazy != eager && len(m.locals) == 0 && contains(source, syntax.Generator) {
		m.unsupported("a for statement over a generator") // its body could change what that reads
	}
	items := m.iterate(iterable)
	if m.header = outer; ordered && iterable.Kind == Set {
		m.inOrder(iterable)
	}
	for i := 0; i < len(items) && body(items[i]); i++ {
		if iterable.Kind == List {
			items = iterable.Items
		}
		for _, w := range own.watches {
			from, to := 0, len(w.items)
			if stride := w.container.stride(); !own.skips {
				from, to = min(to, (i+1)*stride), min(to, (i+2)*stride)
			}
			if m.step(to - from); len(w.container.Items) != len(w.items) || !slices.Equal(w.container.Items[from:to], w.items[from:to]) {
				m.at = source
				m.unsupported("changing what a loop draws from")
			}
		}
	}
}

// skipping notes a lazy value that leaves out items, or takes them in another order.
func (m *machine) skipping() {
	if m.header != nil {
		m.header.skips = true
	}
}

// checkUse refuses a lazy value or a set where this function would not give Python's result for it.
func (m *machine) checkUse(args arguments) {
	for i, arg := range args.positional {
		isIterable := i == 0 && (len(args.positional) == 1 || hasWord("enumerate sum", args.function)) ||
			args.function == "zip" || i == 1 && hasWord("map filter", args.function)
		switch {
		case arg.lazy == eager && arg.Kind != Set:
		case !isIterable || !hasWord(consumers, args.function), arg.lazy == iterator && hasWord("len reversed", args.function):
			m.refuseLazy(arg.Value)
		case !hasWord(orderless, args.function) || args.get(-1, "key") != nil:
			m.inOrder(arg.Value)
		}
	}
}
