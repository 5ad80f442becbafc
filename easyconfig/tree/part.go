package tree

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// Part returns the tree of the roots from one position up to another, without overlays. It shares what t has read.
func (t *Tree) Part(from, to int) *Tree {
	part := t.clone()
	part.indexes, part.layers = t.indexes[from:to:to], nil
	return part
}

// Named returns the easyconfig with a file name, or nil. It tries each hyphen as the one that ends the software's name.
func (t *Tree) Named(fileName string) *Entry {
	for i := 1; i < len(fileName); i++ {
		if fileName[i] != '-' {
			continue
		}
		if entry := t.Find(easyconfig.Spec{Name: fileName[:i], Version: strings.TrimSuffix(fileName[i+1:], ".eb")}); entry != nil {
			return entry
		}
	}
	return nil
}

// FolderFor returns where the first root would keep a new file of a software: beside its others, or else as the root is laid out.
func (t *Tree) FolderFor(software string) string {
	x := t.indexes[0]
	top, dir := x.folder("."), easyconfig.Folder(software)
	switch others := t.Part(0, 1).Entries(software); {
	case len(others) > 0:
		dir = others[len(others)-1].dir
	case slices.ContainsFunc(top.subfolders, isLetter):
	case len(top.entries) > 0:
		dir = "."
	case slices.ContainsFunc(top.subfolders, func(name string) bool { return len(x.folder(name).startingLike(name+"-")) > 0 }):
		dir = software
	}
	return path.Join(x.Path, dir)
}

// isLetter tells a folder such as r from that of a software, such as R.
func isLetter(name string) bool { return len(name) == 1 && name == strings.ToLower(name) }
