package bump

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// ParseToolchain reads system, or a name and a version with a slash, a comma or a hyphen
// between them. For anything else, such as a generation, it returns false.
func ParseToolchain(s string) (easyconfig.Toolchain, bool) {
	name, number, ok := strings.Cut(strings.Replace(s, ",", "/", 1), "/")
	for i := 1; !ok && i+1 < len(s); i++ {
		if s[i] == '-' && (text.IsDigit(s[i+1]) || s[i+1:] == "system") {
			name, number, ok = s[:i], s[i+1:], true
		}
	}
	if strings.EqualFold(name, "system") {
		return easyconfig.System(), true
	}
	if !ok {
		return easyconfig.Toolchain{}, false
	}
	return easyconfig.Toolchain{Name: strings.TrimSpace(name), Version: strings.TrimSpace(number)}, true
}

// Target returns the toolchain that [Request.Toolchain] stands for, for a file with the present one. A generation keeps the level.
func Target(t *tree.Tree, present easyconfig.Toolchain, asked string) (easyconfig.Toolchain, error) {
	target, named := ParseToolchain(asked)
	switch {
	case asked == "" || named && target == present:
		return present, nil
	case named && (target.IsSystem() || t.HasToolchain(target)):
		return target, nil
	case named:
		return target, unknownToolchain(t, target)
	}
	if target, ok := t.InGeneration(present.Name, asked); ok {
		return target, nil
	}
	generations := slices.SortedFunc(slices.Values(append(t.Generations(), t.Releases()...)), version.Compare)
	switch {
	case len(t.Entries(asked)) > 0:
		return target, unknownToolchain(t, easyconfig.Toolchain{Name: asked, Version: "VERSION"})
	case !slices.Contains(generations, asked):
		return target, fmt.Errorf("the tree has no generation %s%s", asked, words.Offer(around(asked, generations)))
	case present.IsSystem():
		return present, nil
	}
	return target, fmt.Errorf("generation %s has no %s; name the toolchain in full, such as foss/%s", asked, present.Name, asked)
}

func unknownToolchain(t *tree.Tree, toolchain easyconfig.Toolchain) error {
	names := []string{toolchain.Name}
	if len(t.Entries(toolchain.Name)) == 0 {
		names = text.Nearest(toolchain.Name, t.Options().Facts.ToolchainNames(), 3)
	}
	var nearest []string
	for _, name := range names {
		var versions []string
		for _, known := range t.Toolchains(name) {
			versions = append(versions, known.Version)
		}
		if slices.Contains(versions, toolchain.Version) {
			nearest = append(nearest, name+"/"+toolchain.Version)
		} else if nearest == nil {
			for _, v := range around(toolchain.Version, versions) {
				nearest = append(nearest, name+"/"+v)
			}
		}
	}
	return fmt.Errorf("the tree has no toolchain %s%s", toolchain, words.Offer(nearest))
}

// around returns the versions next to v in a sorted list.
func around(v string, sorted []string) []string {
	at, _ := slices.BinarySearchFunc(sorted, v, version.Compare)
	return text.Around(sorted, at, 4)
}

func unknownSoftware(t *tree.Tree, name string) error {
	return fmt.Errorf("the tree has no software named %s%s", name, words.Nearest(name, t.Names()))
}

// Counterpart returns the toolchain that is to the target what a toolchain was to the base: the one of
// the same name, or in another family the one at the same level, as iimpi is for gompi.
func Counterpart(t *tree.Tree, toolchain, target easyconfig.Toolchain) easyconfig.Toolchain {
	levels, _ := t.Hierarchy(target)
	if i := slices.IndexFunc(levels, func(level easyconfig.Toolchain) bool { return level.Name == toolchain.Name }); i >= 0 {
		return levels[i]
	}
	traits := func(of easyconfig.Toolchain) (mpi bool, height int) {
		definition, _ := t.Options().Facts.Toolchain(of.Name)
		below, _ := t.Hierarchy(of)
		return len(definition.MPIModules) > 0, len(below)
	}
	wantedMPI, wantedHeight := traits(toolchain)
	distance := func(level easyconfig.Toolchain) int {
		mpi, height := traits(level)
		steps := max(height-wantedHeight, wantedHeight-height)
		if mpi != wantedMPI {
			steps += 100
		}
		return steps
	}
	return slices.MinFunc(levels, func(a, b easyconfig.Toolchain) int { return distance(a) - distance(b) })
}
