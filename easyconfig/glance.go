package easyconfig

import (
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// Glance is Parse for a single look, in memory that serves again afterwards. That spares a pass over many files most of
// its garbage. Strings and the error may outlive look; the File, its Values and all that holds one must not.
func Glance(path, src string, options Options, look func(*File, error)) {
	glance(path, src, options, true, look)
}

// GlanceAtLayout is Glance without the evaluation. The File has no parameters.
func GlanceAtLayout(path, src string, options Options, look func(*File, error)) {
	glance(path, src, options, false, look)
}

func glance(path, src string, options Options, evaluate bool, look func(*File, error)) {
	room := memories.Get().(*memory)
	defer memories.Put(room)
	look(read(path, src, options, evaluate, room))
}

// memory is where the nodes and the values of a file lie.
type memory struct {
	syntax syntax.Memory
	values eval.Memory
}

var memories = sync.Pool{New: func() any { return new(memory) }}
