package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Title returns the title that "eb --new-pr" gives a pull request that adds
// these files, of which there must be one at least.
func Title(files []*easyconfig.File) string {
	var classes, toolchains, software, suffixes []string
	for _, f := range files {
		f = InPublic(f)
		classes = append(classes, cmp.Or(f.Resolve(f.Param("moduleclass").Text()), f.Default("moduleclass").Text()))
		toolchains = append(toolchains, f.Toolchain().Name+"/"+f.Toolchain().Version)
		if name := f.Name() + " v" + f.Version(); len(software) <= titleNames && !slices.Contains(software, name) {
			software = append(software, name)
		}
		if suffix := f.Suffix(); suffix != "" {
			suffixes = append(suffixes, strings.ReplaceAll(strings.Trim(suffix, "-"), "-", " "))
		}
	}
	title := fmt.Sprintf("{%s}[%s] %s", commonest(classes), commonest(toolchains), firstFew(software, titleNames))
	if len(suffixes) == 0 {
		return title
	}
	slices.Sort(suffixes)
	return title + " w/ " + firstFew(slices.Compact(suffixes), titleSuffixes)
}

// How many a title spells out.
const (
	titleNames    = 3
	titleSuffixes = 2
)

// commonest joins the values that occur most often, sorted.
func commonest(values []string) string {
	counts, most := map[string]int{}, 0
	for _, value := range values {
		counts[value]++
		most = max(most, counts[value])
	}
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	return strings.Join(slices.DeleteFunc(values, func(value string) bool { return counts[value] < most }), ",")
}

func firstFew(values []string, n int) string {
	if len(values) > n {
		values = append(values[:n:n], "...")
	}
	return strings.Join(values, ", ")
}

// MainFirst sorts files so that those which no other needs come first, as a title should name them.
func MainFirst(files []*easyconfig.File) {
	needed := map[string]bool{}
	for _, f := range files {
		for _, dep := range f.Dependencies() {
			needed[dep.Name] = true
		}
	}
	slices.SortStableFunc(files, func(a, b *easyconfig.File) int { return text.TrueFirst(!needed[a.Name()], !needed[b.Name()]) })
}
