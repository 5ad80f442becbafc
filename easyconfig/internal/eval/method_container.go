package eval

import "slices"

// listMethod returns nil for a method that is not modelled, as its siblings do.
func (m *machine) listMethod(list *Value, args arguments) *Value {
	switch args.function {
	case "index":
		return m.integer(int64(m.placeOf(list, m.only(args))))
	case "count":
		wanted, count := m.only(args), int64(0)
		for _, item := range list.Items {
			if m.equal(item.Value, wanted) {
				count++
			}
		}
		return m.integer(count)
	}
	if list.Kind == Tuple {
		return nil
	}
	switch args.function {
	case "append":
		m.only(args)
		m.extend(list, args.positional)
	case "extend":
		m.extend(list, m.iterate(m.only(args)))
	case "insert":
		m.checkArguments(args, 2, 2)
		at := len(sliceOf(m, m.iterate(list), [3]*Value{nil, m.integer(int64(m.whole(args.get(0, ""))))}))
		list.Items = slices.Concat(list.Items[:at], args.positional[1:], list.Items[at:])
	case "remove":
		m.remove(list, m.placeOf(list, m.only(args)), 1)
	case "pop":
		m.checkArguments(args, 0, 1)
		at := m.position(m.integer(int64(m.wholeOr(args.get(0, ""), -1))), len(list.Items))
		defer m.remove(list, at, 1)
		return list.Items[at].Value
	case "copy":
		return m.collection(List, list.Items)
	case "sort":
		m.checkArguments(args, 0, 0, "key", "reverse")
		m.sort(list, args)
	case "reverse":
		slices.Reverse(m.iterate(list))
	case "clear":
		list.Items = nil
	default:
		return nil
	}
	return m.none()
}

// placeOf returns the position of an item that must exist.
func (m *machine) placeOf(list, item *Value) int {
	at := m.indexIn(list.Items, item)
	if at < 0 {
		m.raise("%.80s is not in the list", Repr(m.payForWalk(item, 0)))
	}
	return at
}

func (m *machine) dictMethod(dict *Value, args arguments) *Value {
	switch args.function {
	case "get", "pop", "setdefault":
		return m.lookupMethod(dict, args)
	case "keys":
		m.checkArguments(args, 0, 0)
		return m.lazy(view, m.collection(List, m.iterate(dict)))
	case "values", "items":
		m.checkArguments(args, 0, 0)
		m.iterate(dict)
		list := m.lazy(view, m.make(List))
		for pair := range slices.Chunk(dict.Items, 2) {
			if args.function == "values" {
				m.extend(list, pair[1:])
			} else {
				list.Items = append(list.Items, m.here(m.collection(Tuple, pair)))
			}
		}
		return list
	case "update":
		m.updateFrom(dict, args)
		return m.none()
	case "copy":
		return m.binary("|", dict, m.make(Dict))
	}
	return nil
}

func (m *machine) lookupMethod(dict *Value, args arguments) *Value {
	m.checkArguments(args, 1, 2)
	key, fallback := args.positional[0], m.here(m.none())
	if len(args.positional) == 2 {
		fallback = args.positional[1]
	} else if args.function == "pop" {
		m.entry(dict, key.Value)
	}
	at := m.find(dict, key.Value)
	if at < 0 {
		if args.function == "setdefault" {
			m.put(dict, key, fallback)
		}
		return fallback.Value
	}
	value := dict.Items[at+1].Value
	if args.function == "pop" {
		m.remove(dict, at, 2)
	}
	return value
}

// updateFrom takes the arguments of dict() or dict.update().
func (m *machine) updateFrom(dict *Value, args arguments) {
	if len(args.positional) > 1 {
		m.checkArguments(args, 0, 1)
	}
	for _, source := range args.positional {
		m.update(dict, source.Value)
	}
	m.update(dict, args.keywords)
}

// update adds the entries of a dict, or pairs.
func (m *machine) update(dict, source *Value) {
	if source.Kind == Dict {
		for pair := range slices.Chunk(source.Items, 2) {
			m.put(dict, pair[0], pair[1])
		}
		return
	}
	for _, item := range m.inOrder(source) {
		pair := m.inOrder(item.Value)
		if len(pair) != 2 {
			m.raise("a dict needs pairs, not items of length %d", len(pair))
		}
		m.put(dict, pair[0], pair[1])
	}
}

func (m *machine) setMethod(set *Value, args arguments) *Value {
	switch args.function {
	case "add":
		m.only(args)
		m.extend(set, args.positional)
	case "update":
		m.extend(set, m.iterate(m.only(args)))
	case "union", "intersection", "difference":
		operator := map[string]string{"union": "|", "intersection": "&", "difference": "-"}[args.function]
		return m.setAlgebra(operator, set, m.collection(Set, m.iterate(m.only(args))))
	default:
		return nil
	}
	return m.none()
}
