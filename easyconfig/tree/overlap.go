package tree

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
)

// inFlight is the most calls of the file system that wait at once. On NFS or Lustre a call is nearly all
// waiting, so the number of CPUs has no bearing on it.
const inFlight = 64

// turns holds the bound for all trees together, however many goroutines read from them.
var turns = make(chan struct{}, inFlight)

// takeTurn waits until another call may be made.
func takeTurn() (end func()) {
	turns <- struct{}{}
	return func() { <-turns }
}

// Overlap calls work for each index below count, so that their waits for the file system overlap.
func Overlap(count int, work func(i int)) { parallel.Within(count, inFlight, work) }

// Read fetches the texts of entries that will soon be needed, with their waits overlapping. It skips a nil entry.
func Read(entries []*Entry) {
	unread := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e == nil || e.IsOverlay() || e.isRead.Load() })
	Overlap(len(unread), func(i int) { _, _ = unread[i].Source() }) // the entry keeps any error
}

// ReadEntries is [Tree.Entries] for a caller that will look into all of them.
func (t *Tree) ReadEntries(software string) []*Entry {
	entries := t.Entries(software)
	Read(entries)
	return entries
}

// readAhead finds and reads the easyconfigs of what may be toolchains.
func (t *Tree) readAhead(toolchains []easyconfig.Toolchain) {
	names, entries := make([]string, len(toolchains)), make([]*Entry, len(toolchains))
	for i, toolchain := range toolchains {
		names[i] = toolchain.Name
	}
	t.List(names...)
	for i, toolchain := range toolchains {
		entries[i] = t.FindToolchain(toolchain)
	}
	Read(entries)
}

// SummariseAll has the summaries of entries ready, which it makes on all CPUs. It skips a nil entry.
func SummariseAll(entries []*Entry) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e == nil || e.summary.Load() != nil })
	Read(entries)
	parallel.Each(len(entries), func(i int) { entries[i].Summary() })
}

// List lists the folders of software that will soon be asked for, with their waits overlapping.
func (t *Tree) List(software ...string) {
	for _, x := range t.indexes {
		var dirs []string
		for _, name := range software {
			if !t.homes.Has(name) {
				dirs = append(dirs, x.homes(name)...)
			}
		}
		x.listAll(dirs)
	}
}

func (x *index) listAll(dirs []string) {
	dirs = slices.DeleteFunc(slices.Clone(dirs), x.folders.Has)
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	Overlap(len(dirs), func(i int) { x.folder(dirs[i]) })
}
