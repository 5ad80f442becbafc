package tree

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// Newest returns the file of a software whose name tells of the highest version, or nil. It reads no file.
func (t *Tree) Newest(software string) *Entry {
	entries := t.Entries(software)
	if len(entries) == 0 {
		return nil
	}
	rest := func(e *Entry) string { return strings.TrimPrefix(e.FileName, software+"-") }
	return slices.MaxFunc(entries, func(a, b *Entry) int { return version.Compare(rest(a), rest(b)) })
}

// OnePerSoftware returns the newest file of each software, which is a third of a tree.
func (t *Tree) OnePerSoftware() (entries []*Entry) {
	names := t.Names()
	t.List(names...)
	for _, name := range names {
		if entry := t.Newest(name); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
