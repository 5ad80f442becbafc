package easyconfig

import (
	"math/bits"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// Glance is Parse for a single look, in memory that serves again afterwards. That spares a pass over many files most of
// its garbage. Strings and the error may outlive look; the File, its Values and all that holds one must not.
func Glance(path, src string, options Options, look func(*File, error)) {
	file, giveBack, err := Borrow(path, src, options)
	defer giveBack()
	look(file, err)
}

// GlanceAtLayout is Glance without the evaluation. The File has no parameters.
func GlanceAtLayout(path, src string, options Options, look func(*File, error)) {
	room, giveBack := borrowMemory(src)
	defer giveBack()
	look(read(path, src, options, false, room))
}

// Borrow is [Glance] for a look that lasts until giveBack is called. Without that call, it is Parse.
func Borrow(path, src string, options Options) (file *File, giveBack func(), err error) {
	room, giveBack := borrowMemory(src)
	file, err = read(path, src, options, true, room)
	return file, giveBack, err
}

// memory is where the nodes and the values of a file lie.
type memory struct {
	syntax syntax.Memory
	values eval.Memory
}

// memories are sorted by the size of the text, so that many small files never hold the room of a large one each.
var memories [bits.UintSize]sync.Pool

func borrowMemory(src string) (room *memory, giveBack func()) {
	pool := &memories[bits.Len(uint(len(src)))]
	room, ok := pool.Get().(*memory)
	if !ok {
		room = new(memory)
	}
	return room, func() { pool.Put(room) }
}
