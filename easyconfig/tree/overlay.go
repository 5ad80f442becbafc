package tree

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// layer is a set of overlays. It never changes, so trees can share it.
type layer struct {
	byFileName map[string]*Entry
	bySoftware map[string][]*Entry // by the name in lower case
}

func newLayer(byFileName map[string]*Entry) layer {
	l := layer{byFileName, map[string][]*Entry{}}
	for _, entry := range byFileName {
		key := strings.ToLower(entry.file.Name())
		l.bySoftware[key] = append(l.bySoftware[key], entry)
	}
	return l
}

// With returns a tree in which files stand before, and in place of, those with the same base name.
// It shares what t has read.
func (t *Tree) With(files ...*easyconfig.File) *Tree {
	entries := map[string]*Entry{}
	for _, file := range files {
		name := path.Base(file.Path())
		entries[name] = &Entry{FileName: name, path: file.Path(), file: file}
	}
	// Merging layers of like size keeps both their number and the copying small, however files arrive.
	below := t.layers
	for ; len(below) > 0 && len(below[0].byFileName) <= 2*len(entries); below = below[1:] {
		merged := maps.Clone(below[0].byFileName)
		maps.Copy(merged, entries)
		entries = merged
	}
	over := t.clone()
	over.layers = slices.Concat([]layer{newLayer(entries)}, below)
	return over
}

func (t *Tree) overlay(fileName string) *Entry {
	for _, l := range t.layers {
		if entry := l.byFileName[fileName]; entry != nil {
			return entry
		}
	}
	return nil
}

// overlaysLike returns the overlays of a software in any letter case, the newest first.
func (t *Tree) overlaysLike(software string) []*Entry {
	var entries []*Entry
	for _, l := range t.layers {
		entries = append(entries, l.bySoftware[strings.ToLower(software)]...)
	}
	return entries
}

func (t *Tree) allOverlays() []*Entry {
	var entries []*Entry
	for _, l := range t.layers {
		entries = slices.AppendSeq(entries, maps.Values(l.byFileName))
	}
	return firstOfEachName(entries)
}
