package checksum

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// seat identifies a file's place in an easyconfig, across CPU families and versions.
type seat struct {
	scope    easyconfig.Scope
	owner    string
	repeat   int // an extension may be listed more than once
	position int
}

// seatsOf returns the first seat of each list of sources.
func seatsOf(file *easyconfig.File) []seat {
	seats, count := make([]seat, len(file.SourceLists())), map[seat]int{}
	for i, list := range file.SourceLists() {
		first := seat{scope: list.Scope, owner: list.Owner.Name}
		seats[i] = first
		seats[i].repeat = count[first]
		count[first]++
	}
	return seats
}

func (s seat) of(source easyconfig.Source) seat {
	s.position = source.Position
	return s
}

// arches knows how an easyconfig's files vary with the CPU family.
type arches struct {
	own string
	// named are the families that get sums: the file's own first, then those that its code or its keys name.
	named []string
	// byCode are those that its code names. The others need only the files whose keys are there.
	byCode []string
	// files holds the sources for each family that the easyconfig can be read for. It is nil if they cannot vary.
	files map[string]map[seat]easyconfig.Source
}

func archesOf(file *easyconfig.File) *arches {
	own := file.Options().Arch
	a := &arches{own: own, named: []string{own}, byCode: file.Arches()}
	if len(a.byCode) == 1 && !strings.Contains(file.Source(), "ARCH") && !strings.Contains(file.Source(), "arch)s") {
		return a
	}
	a.files = map[string]map[seat]easyconfig.Source{own: sourcesBySeat(file)}
	for _, arch := range facts.Arches() {
		variant, err := file.ForArch(arch)
		if err != nil || arch == own {
			continue
		}
		a.files[arch] = sourcesBySeat(variant)
		named := slices.Contains(a.byCode, arch)
		for seat, source := range a.files[arch] {
			key, _ := lookUp(source.Checksum, source.List, source.Key())
			named = named || key.Exists() && source.Name != a.files[own][seat].Name
		}
		if named {
			a.named = append(a.named, arch)
		}
	}
	return a
}

func sourcesBySeat(file *easyconfig.File) map[seat]easyconfig.Source {
	sources, seats := map[seat]easyconfig.Source{}, seatsOf(file)
	for i, list := range file.SourceLists() {
		for _, source := range list.Sources {
			if source.Err() == nil {
				sources[seats[i].of(source)] = source
			}
		}
	}
	return sources
}

// names returns the different names that the file in a seat has, on any family.
func (a *arches) names(place seat) []string {
	var names []string
	for _, files := range a.files {
		if source, ok := files[place]; ok && !slices.Contains(names, source.Key()) {
			names = append(names, source.Key())
		}
	}
	return names
}

// shareSum reports whether two families read the same text as the sum of the file in a seat, or both find none.
func (a *arches) shareSum(place seat, one, other string) bool {
	first, second := a.files[one][place], a.files[other][place]
	return first.List != nil && second.List != nil &&
		sumIn(first.Checksum, first.List, first.Key()).Span() == sumIn(second.Checksum, second.List, second.Key()).Span()
}

// origin tells files of one name apart: by their first address, or by their repository and revision.
func origin(source easyconfig.Source) string {
	if git := source.Git(); git != nil {
		return strings.Join([]string{git.URL, git.RepoName, git.Tag, git.Commit, git.CloneInto}, " ")
	}
	if urls := source.URLs(); len(urls) > 0 && !source.IsPatch() {
		return urls[0]
	}
	return ""
}
