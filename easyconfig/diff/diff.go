// Package diff tells what changed in meaning between two easyconfigs. Comments,
// quotes, local variables and layout do not count.
package diff

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// A Kind says what happened to a parameter or to an item of one.
type Kind string

// The kinds of [Change].
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Reordered Kind = "reordered" // of a whole parameter: items that both files have stand in another order
)

// A Change is one difference between two easyconfigs.
type Change struct {
	// Param is the parameter, under its usual name.
	Param string `json:"param"`
	// Item names a dependency, a patch, an extension, a key of a dict or an
	// item of a list. It is empty if the change is to the parameter as a whole.
	Item string `json:"item,omitempty"`
	Kind Kind   `json:"kind"`
	// From and To are versions, for what has one, and else Python code. They
	// are empty where there is nothing to show, and for checksums.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Options names the options of an extension or a component that differ.
	// Checksums that come with another version are taken for granted.
	Options []string `json:"options,omitempty"`
	// Arches names the CPU families that the change is for. It is empty if it is for all.
	Arches []string `json:"arches,omitempty"`
}

// Compare lists the changes from one file to the other: first those to what is
// built and with what, then dependencies, patches and extensions, then the
// other parameters. The changes of one parameter stand together.
//
// Versions and names are compared with their templates resolved, and all else
// as written, so that a new version is not also a change of every URL.
//
// The files are compared on every CPU family. Where one of them evaluates and the
// other does not, the parameter ARCH has the item "error" added or removed.
func Compare(before, after *easyconfig.File) []Change {
	var all merger
	for _, arch := range facts.ArchesFrom(after.Options().Arch) {
		old, oldErr := before.ForArch(arch)
		edited, err := after.ForArch(arch)
		switch {
		case oldErr == nil && err == nil:
			all.add(arch, compareFor(old, edited))
		case oldErr == nil:
			all.addFailure(arch, Added)
		case err == nil:
			all.addFailure(arch, Removed)
		}
	}
	return all.result()
}

// compareFor compares two files that were evaluated for the same CPU family.
func compareFor(before, after *easyconfig.File) []Change {
	changes := compareIdentity(before, after)
	edited := easyconfig.Changed(before, after)
	for _, param := range namedLists() {
		items := compareItems(param, namedItems(before, param), namedItems(after, param))
		if len(items) == 0 && slices.Contains(edited, param) && len(namedItems(after, param)) != after.Param(param).Len() {
			items = []Change{{Param: param, Kind: Changed}} // in entries that mean nothing here
		}
		changes = append(changes, items...)
	}
	for _, param := range edited {
		if !slices.Contains(identity(), param) && !slices.Contains(namedLists(), param) {
			changes = append(changes, compareValues(param, before.Param(param), after.Param(param))...)
		}
	}
	return changes
}

// identity lists the parameters that name a module and the way it is built.
func identity() []string {
	return []string{"name", "version", "versionsuffix", "toolchain", "easyblock"}
}

func compareIdentity(before, after *easyconfig.File) []Change {
	values := func(f *easyconfig.File) []string {
		toolchain := f.Param("toolchain").String()
		if !f.Toolchain().IsZero() {
			toolchain = f.Toolchain().String()
		}
		return []string{f.Name(), f.Version(), f.Suffix(), toolchain, f.Param("easyblock").Text()}
	}
	var changes []Change
	from, to := values(before), values(after)
	for i, param := range identity() {
		if from[i] != to[i] {
			changes = append(changes, wholeChange(param, from[i], to[i]))
		}
	}
	return changes
}

func wholeChange(param, from, to string) Change {
	change := Change{Param: param, Kind: Changed, From: from, To: to}
	if from == "" {
		change.Kind = Added
	} else if to == "" {
		change.Kind = Removed
	}
	return change
}

// compareValues describes a parameter that differs and has no special meaning.
func compareValues(param string, from, to easyconfig.Value) []Change {
	whole := wholeChange(param, from.String(), to.String())
	if param == "checksums" {
		return []Change{{Param: param, Kind: whole.Kind}}
	}
	sameShape := from.IsSequence() && to.IsSequence() || from.Kind() == easyconfig.Dict && to.Kind() == easyconfig.Dict
	if sameShape {
		if changes := compareItems(param, plainItems(from), plainItems(to)); len(changes) > 0 {
			return changes
		}
	}
	return []Change{whole}
}
