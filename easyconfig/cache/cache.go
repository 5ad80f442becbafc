// Package cache keeps what is costly to work out.
package cache

import "sync"

// Map builds the value of each key once, however many goroutines ask. The zero value is ready for use.
type Map[K comparable, V any] struct {
	lock  sync.RWMutex
	cells map[K]*cell[V]
}

type cell[V any] struct {
	once  sync.Once
	value V
}

// Get returns the value of a key. It calls build outside the lock, so that no key waits for another.
func (m *Map[K, V]) Get(key K, build func() V) V {
	m.lock.RLock()
	c := m.cells[key]
	m.lock.RUnlock()
	if c == nil {
		m.lock.Lock()
		if m.cells == nil {
			m.cells = map[K]*cell[V]{}
		}
		if c = m.cells[key]; c == nil {
			c = new(cell[V])
			m.cells[key] = c
		}
		m.lock.Unlock()
	}
	c.once.Do(func() { c.value = build() })
	return c.value
}

// Has reports whether a key's value is there, or is being built.
func (m *Map[K, V]) Has(key K) bool {
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.cells[key] != nil
}

// Fallible is a [Map] for what may fail. It keeps a failure like a value.
type Fallible[K comparable, V any] struct{ answers Map[K, func() (V, error)] }

// Get returns the value of a key, or the error of its one attempt.
func (f *Fallible[K, V]) Get(key K, build func() (V, error)) (V, error) {
	return f.answers.Get(key, func() func() (V, error) { return sync.OnceValues(build) })()
}
