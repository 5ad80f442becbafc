package treerules

import (
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A place is where a file's name puts it. The files of one group must agree on their dependencies.
// From 2023b on the group is the generation; before, each level of the toolchains is a group of its own.
type place struct {
	group      string // empty for the older GCC toolchains, which upstream never checked
	generation string
}

// The bounds of upstream's groups.
const (
	firstGroup        = "2021a"
	firstWholeGroup   = "2023b" // the first generation that is one group
	firstWholeGCC     = "13"
	firstWholeIntel   = "2023.2"
	firstUnlistedYear = "2026" // later generations are looked up in the tree
)

// A grouping places files by their names alone, as upstream's CI does. That is why it cannot
// go by [graph.Node.Generation].
type grouping struct {
	tree        *tree.Tree
	files       cache.Map[string, []place]
	compilers   cache.Map[compilerRelease, place]
	generations func() []string // those after upstream's table
}

func newGrouping(t *tree.Tree) *grouping {
	return &grouping{tree: t, generations: sync.OnceValue(func() []string {
		return slices.DeleteFunc(t.Generations(), func(name string) bool { return version.Compare(name, firstUnlistedYear) < 0 })
	})}
}

type compilerRelease struct{ name, version string }

func (c *grouping) inGroup(fileName, group string) bool {
	return slices.ContainsFunc(c.placesOf(fileName), func(at place) bool { return at.group == group })
}

func (c *grouping) inGeneration(fileName, generation string) bool {
	return slices.ContainsFunc(c.placesOf(fileName), func(at place) bool { return at.generation == generation })
}

// placesOf returns a file's places. The slice is shared.
func (c *grouping) placesOf(fileName string) []place {
	return c.files.Get(fileName, func() []place { return c.readName(fileName) })
}

// readName finds a place for each kind of toolchain in a file's name. Of one kind, the last counts.
func (c *grouping) readName(fileName string) []place {
	name := strings.TrimSuffix(fileName, ".eb")
	for _, dated := range facts.VersionedByHalfYear() {
		if rest, ok := strings.CutPrefix(name, dated+"-"); ok && startsWithHalfYear(rest) {
			name = rest[len(firstGroup):]
		}
	}
	var places []place
	var kinds []placeKind
	for i := strings.LastIndexByte(name, '-'); i >= 0; i = strings.LastIndexByte(name[:i], '-') {
		if at, kind := c.placeAt(name[:i], name[i+1:]); kind.toolchain != "" && !slices.Contains(kinds, kind) {
			places, kinds = append(places, at), append(kinds, kind)
		}
	}
	return places
}

type placeKind struct {
	toolchain string
	whole     bool
}

// placeAt reads the toolchain whose version follows one hyphen of a name, if there is one.
func (c *grouping) placeAt(before, after string) (place, placeKind) {
	if startsWithHalfYear(after) {
		if generation := after[:len(firstGroup)]; generation >= firstGroup {
			return place{generation, generation}, placeKind{"full", generation >= firstWholeGroup}
		}
	}
	number := after[:len(after)-len(strings.TrimLeft(after, "0123456789."))]
	if !strings.Contains(number, ".") {
		return place{}, placeKind{}
	}
	for _, compiler := range []string{"-" + facts.GCCcore, "-" + facts.GCC, "-" + facts.IntelCompilers} {
		if strings.HasSuffix(before, compiler) {
			release := compilerRelease{compiler[1:], number}
			at := c.compilers.Get(release, func() place { return c.placeOfCompiler(release) })
			return at, placeKind{compiler, at.group == at.generation}
		}
	}
	// Generations from 2026.1 on have no letter, so only the name before them tells them from a version.
	if i := strings.LastIndexByte(before, '-'); strings.IndexByte(number, '.') == len(firstUnlistedYear) && number >= firstUnlistedYear {
		_, known := c.tree.Options().Facts.Toolchain(before[i+1:])
		if slices.Contains(c.generations(), number) && (known || i >= 0 && c.tree.FindToolchain(easyconfig.Toolchain{Name: before[i+1:], Version: number}) != nil) {
			return place{number, number}, placeKind{"full", true}
		}
	}
	return place{}, placeKind{}
}

func startsWithHalfYear(s string) bool {
	return len(s) >= len(firstGroup) && s[:2] == "20" && strings.Trim(s[2:4], "0123456789") == "" && (s[4] == 'a' || s[4] == 'b')
}

func (c *grouping) placeOfCompiler(release compilerRelease) place {
	compiler, firstWhole, number := facts.GCCcore, firstWholeGCC, variants.Series(release.version)
	if release.name == facts.IntelCompilers {
		compiler, firstWhole = release.name, firstWholeIntel
	}
	whole := version.Compare(number, firstWhole) >= 0
	matches := func(listed string) bool { return variants.Series(listed) == number }
	if whole && compiler != facts.GCCcore {
		number, matches = release.version, func(listed string) bool { return listed == release.version }
	}
	generation := facts.GenerationWith(compiler, matches)
	if generation < firstGroup {
		generation = ""
	}
	if generation == "" && whole {
		generation = c.laterGeneration(compiler, number)
	}
	own := release.name + "-" + number
	switch {
	case generation == "" && whole:
		return place{own, own}
	case whole:
		return place{generation, generation}
	case release.name == facts.GCC, compiler == facts.GCCcore && version.Compare(number, "10.3") < 0:
		return place{"", generation}
	case generation == "":
		return place{own, own}
	}
	return place{own, generation}
}

// laterGeneration asks the toolchain files which generation after upstream's table has a compiler.
func (c *grouping) laterGeneration(compiler, number string) string {
	for _, generation := range slices.Backward(c.generations()) {
		toolchain, ok := c.tree.InGeneration(compiler, generation)
		if ok && (toolchain.Version == number || variants.Series(toolchain.Version) == number) {
			return generation
		}
	}
	return ""
}
