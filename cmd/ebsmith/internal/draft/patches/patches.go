// Package patches takes the patches of an easyconfig along to a new version.
//
// [KeepNames] comes first, as it decides which files the checksums are for. [Try] follows once the new sources can
// be had. Both compare the updated easyconfig with its base and leave alone what the update did not touch.
package patches

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// A pair is the top level, a component or an extension, before and after the update.
type pair struct{ old, new *easyconfig.SourceList }

// pairs matches the lists that have patches. Extensions may have been added or moved, so it goes by their names.
func pairs(base, file *easyconfig.File) []pair {
	type key struct {
		scope easyconfig.Scope
		name  string
	}
	waiting := map[key][]*easyconfig.SourceList{}
	for _, list := range base.SourceLists() {
		k := key{list.Scope, list.Owner.Name}
		waiting[k] = append(waiting[k], list)
	}
	var matched []pair
	for _, list := range file.SourceLists() {
		k := key{list.Scope, list.Owner.Name}
		if len(waiting[k]) == 0 {
			continue
		}
		if len(patchesOf(list)) > 0 {
			matched = append(matched, pair{waiting[k][0], list})
		}
		waiting[k] = waiting[k][1:]
	}
	return matched
}

func patchesOf(list *easyconfig.SourceList) []easyconfig.Source {
	return slices.DeleteFunc(slices.Clone(list.Sources), func(s easyconfig.Source) bool { return !s.IsPatch() })
}

func versionOf(list *easyconfig.SourceList) string { return list.Resolve("%(version)s") }

// nameOf returns the string in a patch's entry that names the file.
func nameOf(patch easyconfig.Source) easyconfig.Value {
	return patch.Spec.Get("name").Or(patch.Spec.Index(0)).Or(patch.Spec)
}
