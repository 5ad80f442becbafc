package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// An item is an entry of a list or a dict, which its name finds in the other file.
type item struct {
	name, value string
	options     easyconfig.Value
}

// namedLists are the parameters whose entries have names of their own.
func namedLists() []string {
	return []string{
		"dependencies", "builddependencies", "hiddendependencies", "patches", "exts_list", "components", "crates",
	}
}

func namedItems(f *easyconfig.File, param string) []item {
	switch param {
	case "patches":
		return patchItems(f)
	case "exts_list":
		return extensionItems(f.Extensions())
	case "components":
		return extensionItems(f.Components())
	case "crates":
		return crateItems(f)
	}
	return dependencyItems(f, param)
}

func dependencyItems(f *easyconfig.File, param string) []item {
	var items []item
	for _, dep := range f.Dependencies() {
		if dep.Role.Param() != param {
			continue
		}
		if byArch := dep.Entry.Index(1).Or(dep.Entry.Get("version")); byArch.Kind() == easyconfig.Dict {
			dep.Version = byArch.String()
		}
		value := dep.Version + dep.Suffix
		if dep.External {
			value += " (external)"
		} else if !dep.Toolchain.IsZero() {
			value += " (" + dep.Toolchain.String() + ")"
		}
		items = append(items, item{name: dep.Name, value: strings.TrimSpace(value)})
	}
	return items
}

// patchItems shows how a patch is applied only if the entry says more than its name.
func patchItems(f *easyconfig.File) []item {
	var items []item
	for _, patch := range f.Param("patches").Items() {
		it := item{name: f.Resolve(patch.Text())}
		if it.name == "" {
			it.name = cmp.Or(f.Resolve(patch.Index(0).Or(patch.Get("name")).Text()), patch.String())
			it.value = patch.Index(1).Or(patch).String()
		}
		items = append(items, it)
	}
	return items
}

func extensionItems(extensions []easyconfig.Extension) []item {
	items := make([]item, len(extensions))
	for i, ext := range extensions {
		items[i] = item{cmp.Or(ext.Name, ext.Entry.String()), ext.Version, ext.Options}
	}
	return items
}

// crateItems gives a crate from git its repository and revision after its version.
func crateItems(f *easyconfig.File) []item {
	var items []item
	for _, crate := range f.Param("crates").Items() {
		var parts []string
		for part := range crate.Strings() {
			parts = append(parts, part.Text())
		}
		if len(parts) > 0 {
			items = append(items, item{name: parts[0], value: strings.Join(parts[1:], " ")})
		}
	}
	return items
}

// plainItems names the entries of a dict by key, and those of a list by their code.
// A list within a dict, as in sanity_check_paths, gives an item for each of its own.
func plainItems(v easyconfig.Value) []item {
	const maxKey = 100
	var items []item
	for key, value := range v.Entries() {
		name := cmp.Or(key.Text(), key.String())
		if !value.IsSequence() {
			items = append(items, item{name: name, value: value.String()})
			continue
		}
		if len(name) > maxKey { // it is repeated for each item
			name = strings.ToValidUTF8(name[:maxKey], "") + "..."
		}
		for _, inner := range value.Items() {
			items = append(items, item{name: name + ": " + inner.String()})
		}
	}
	for _, value := range v.Items() {
		items = append(items, item{name: value.String()})
	}
	return items
}

// compareItems lists what was changed or added, in the new order, and then
// what was removed.
func compareItems(param string, before, after []item) []Change {
	partners := pairItems(before, after)
	var changes []Change
	var kept []int
	for i, it := range after {
		if partners[i] < 0 {
			changes = append(changes, Change{Param: param, Item: it.name, Kind: Added, To: it.value})
			continue
		}
		kept = append(kept, partners[i])
		old := before[partners[i]]
		if options := changedOptions(old, it); old.value != it.value || len(options) > 0 {
			changes = append(changes, Change{Param: param, Item: it.name, Kind: Changed, From: old.value, To: it.value, Options: options})
		}
	}
	// Items of one name may swap places without counting as a new order.
	reordered := !slices.IsSortedFunc(kept, func(a, b int) int {
		if before[a].name == before[b].name {
			return 0
		}
		return a - b
	})
	slices.Sort(kept)
	for i, it := range before {
		if _, found := slices.BinarySearch(kept, i); !found {
			changes = append(changes, Change{Param: param, Item: it.name, Kind: Removed, From: it.value})
		}
	}
	if reordered {
		changes = append(changes, Change{Param: param, Kind: Reordered})
	}
	return changes
}

// pairItems returns, for each new item, the index of the old one or -1. A name
// can occur several times, as with crates, so equal items are paired first.
func pairItems(before, after []item) []int {
	partners := slices.Repeat([]int{-1}, len(after))
	taken := make([]bool, len(before))
	for _, key := range []func(item) [2]string{
		func(it item) [2]string { return [2]string{it.name, it.value} },
		func(it item) [2]string { return [2]string{it.name} },
	} {
		free := map[[2]string][]int{}
		for i, it := range before {
			if !taken[i] {
				free[key(it)] = append(free[key(it)], i)
			}
		}
		for i, it := range after {
			if queue := free[key(it)]; partners[i] < 0 && len(queue) > 0 {
				partners[i], taken[queue[0]], free[key(it)] = queue[0], true, queue[1:]
			}
		}
	}
	return partners
}

func changedOptions(before, after item) []string {
	var names []string
	for key, value := range after.options.Entries() {
		if !value.Equal(before.options.Get(key.Text())) {
			names = append(names, key.Text())
		}
	}
	for key := range before.options.Entries() {
		if !after.options.Get(key.Text()).Exists() {
			names = append(names, key.Text())
		}
	}
	if before.value != after.value {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "checksums" })
	}
	return names
}
