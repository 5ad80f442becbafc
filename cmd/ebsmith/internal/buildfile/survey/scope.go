package survey

import "cmp"

// A Scope holds the variables of a trial.
type Scope[V any] struct {
	trial *Trial
	// join returns what a variable holds if it may be either, and unset what it holds at first.
	join  func(a, b V) V
	unset func(name string) V

	values map[string]binding[V]
	before map[string]binding[V] // what the present branch has overwritten, if it may not happen
}

// A binding is a value, and the option that it follows from.
type binding[V any] struct {
	value  V
	option string
}

// NewScope returns a scope without variables.
func NewScope[V any](t *Trial, join func(a, b V) V, unset func(name string) V) *Scope[V] {
	return &Scope[V]{trial: t, join: join, unset: unset, values: map[string]binding[V]{}}
}

func (s *Scope[V]) binding(name string) binding[V] {
	if b, isSet := s.values[name]; isSet {
		return b
	}
	return binding[V]{value: s.unset(name)}
}

// Get returns the value of a variable.
func (s *Scope[V]) Get(name string) V {
	b := s.binding(name)
	s.trial.Consulted = cmp.Or(s.trial.Consulted, b.option)
	return b.value
}

// Set gives a variable a value.
func (s *Scope[V]) Set(name string, value V) {
	s.bind(name, binding[V]{value, cmp.Or(s.trial.Consulted, s.trial.Switch)})
}

func (s *Scope[V]) bind(name string, b binding[V]) {
	s.trial.Spend(len(name))
	if _, noted := s.before[name]; s.before != nil && !noted {
		s.before[name] = s.binding(name)
	}
	s.values[name] = b
}

// aside reads a branch, undoes what it has set, and returns that.
func (s *Scope[V]) aside(condition Truth, read func()) map[string]binding[V] {
	outer, changed := s.before, map[string]binding[V]{}
	s.before = changed
	s.trial.Under(condition, read)
	s.before = outer
	for name, old := range changed {
		changed[name], s.values[name] = s.values[name], old
	}
	return changed
}

// Either reads the two branches of a condition. If it is open, the variables end with what both agree on.
func (s *Scope[V]) Either(condition Truth, then, otherwise func()) {
	t := s.trial
	option := t.Consulted
	if condition != Maybe {
		if condition == No {
			then, otherwise = otherwise, then
		}
		if t.full == nil && cmp.Or(option, t.Switch) != "" {
			s.aside(No, otherwise)
			t.Consulted = option
		}
		t.Under(Yes, then)
		return
	}
	first := s.aside(Maybe, then)
	t.Consulted = option
	second := s.aside(Maybe, otherwise)
	for name := range second {
		if _, both := first[name]; !both {
			first[name] = s.binding(name)
		}
	}
	for name, a := range first {
		b, both := second[name]
		if !both {
			b = s.binding(name)
		}
		s.bind(name, binding[V]{s.join(a.value, b.value), cmp.Or(a.option, b.option)})
	}
}

// Sequence reads some steps in order, as far as the build goes on. That is told by *left, which a step raises to leave them.
func (s *Scope[V]) Sequence(count int, left *Truth, step func(i int)) {
	i := 0
	for ; i < count && *left == No; i++ {
		step(i)
	}
	if i == count || *left == Yes {
		return
	}
	s.trial.Consulted = ""
	s.Either(Maybe, func() {
		for ; i < count && *left != Yes; i++ {
			*left = No
			step(i)
		}
		*left = max(*left, Maybe)
	}, func() {})
}

// Branch is [Scope.Either] for branches that may leave a [Scope.Sequence].
func (s *Scope[V]) Branch(condition Truth, left *Truth, then, otherwise func()) {
	var ends [2]Truth
	read := func(i int, branch func()) func() {
		return func() {
			*left = No
			branch()
			ends[i] = *left
		}
	}
	s.Either(condition, read(0, then), read(1, otherwise))
	*left = [...]Truth{Yes: ends[0], No: ends[1], Maybe: Join(ends[0], ends[1])}[condition]
}
