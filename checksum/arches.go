package checksum

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// slot identifies a file's place in an easyconfig, across CPU families and versions.
type slot struct {
	scope    easyconfig.Scope
	owner    string
	repeat   int // an extension may be listed more than once
	position int
}

// slotsOf returns the first slot of each list of sources.
func slotsOf(file *easyconfig.File) []slot {
	slots, count := make([]slot, len(file.SourceLists())), map[slot]int{}
	for i, list := range file.SourceLists() {
		first := slot{scope: list.Scope, owner: list.Owner.Name}
		slots[i] = first
		slots[i].repeat = count[first]
		count[first]++
	}
	return slots
}

func (s slot) of(source easyconfig.Source) slot {
	s.position = source.Position
	return s
}

// arches knows how an easyconfig's files vary with the CPU family.
type arches struct {
	own string
	// named are the families that get sums: the file's own first, then those that its code or its keys name.
	named []string
	// byCode are the families that its code names. Any other family needs only the files that have a key in checksums.
	byCode []string
	// files holds the sources for each family that the easyconfig can be read for. It is nil if they cannot vary.
	files map[string]map[slot]easyconfig.Source
}

func archesOf(file *easyconfig.File) *arches {
	own := file.Options().Arch
	a := &arches{own: own, named: []string{own}, byCode: file.Arches()}
	if len(a.byCode) == 1 && !strings.Contains(file.Source(), "ARCH") && !strings.Contains(file.Source(), "arch)s") {
		return a
	}
	a.files = map[string]map[slot]easyconfig.Source{own: sourcesBySlot(file)}
	for _, arch := range facts.Arches() {
		variant, err := file.ForArch(arch)
		if err != nil || arch == own {
			continue
		}
		a.files[arch] = sourcesBySlot(variant)
		named := slices.Contains(a.byCode, arch)
		for place, source := range a.files[arch] {
			key, _ := lookUp(source.Checksum, source.List, source.Key())
			named = named || key.Exists() && source.Name != a.files[own][place].Name
		}
		if named {
			a.named = append(a.named, arch)
		}
	}
	return a
}

func sourcesBySlot(file *easyconfig.File) map[slot]easyconfig.Source {
	sources, slots := map[slot]easyconfig.Source{}, slotsOf(file)
	for i, list := range file.SourceLists() {
		for _, source := range list.Sources {
			if source.Err() == nil {
				sources[slots[i].of(source)] = source
			}
		}
	}
	return sources
}

// names returns the different names that the file in a slot has, on any family.
func (a *arches) names(place slot) []string {
	var names []string
	for _, files := range a.files {
		if source, ok := files[place]; ok && !slices.Contains(names, source.Key()) {
			names = append(names, source.Key())
		}
	}
	return names
}

// shareSum reports whether two families read the same text as the sum of the file in a slot, or both find none.
func (a *arches) shareSum(place slot, one, other string) bool {
	first, second := a.files[one][place], a.files[other][place]
	return first.List != nil && second.List != nil &&
		sumIn(first.Checksum, first.List, first.Key()).Span() == sumIn(second.Checksum, second.List, second.Key()).Span()
}

// sharers counts the different downloads in a slot whose sums stand in one value with that of the own family.
func (a *arches) sharers(place slot) int {
	origins := map[string]bool{}
	for _, arch := range a.named {
		if a.shareSum(place, arch, a.own) {
			origins[origin(a.files[arch][place])] = true
		}
	}
	return len(origins)
}

// isBarePatch tells a patch that comes with its easyconfig as a rule. EasyBuild downloads it only if it is not on disk.
func isBarePatch(source easyconfig.Source) bool {
	return source.IsPatch() && !source.IsURL() && !fetch.IsPacked(source.Name)
}

// origin leaves out the addresses of a bare patch.
func origin(source easyconfig.Source) string {
	if isBarePatch(source) {
		return ""
	}
	return source.Origin()
}
