package rules

import (
	"slices"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/lint/variants"
)

func TestVariantsInAGeneration(t *testing.T) {
	tree := onGeneration("2024a", "13.3.0",
		"Z 1 GCCcore/13.3.0", "Z 2 GCCcore/13.3.0", "Z 3", "Low 1 GCCcore/13.3.0: Z 1", "Mid 1 GCC/13.3.0: Z 1",
		"mpi4py 3.1.5 foss/2024a", "mpi4py 4.0.1 foss/2024a", "P 1 foss/2024a: mpi4py 3.1.5", "OpenQP 1.0 foss/2024a: mpi4py 4.0.1",
		"Java 17.0.6", "Java 17: Java 17.0.6; easyblock = 'ModuleRC'", "Java 21", "J 1 foss/2024a: Java 17 SYSTEM",
		"Lone 1 foss/2024a", "Lone 2 foss/2024a", "Only 1 foss/2024a: Lone 1", "Top 1 foss/2024a: Only 1")
	// A verdict is the same however many unrelated files are named too.
	for _, others := range [][]sketch{nil, filler(32)} {
		draft := func(s sketch, want ...string) graphCase {
			return graphCase{tree: tree, drafts: append([]sketch{s}, others...), want: want}
		}
		clashing := slices.Concat(tree, []sketch{"Stray 1 foss/2024a: Z 2"})
		runGraphCases(t, "dep-variants", map[string]graphCase{
			"merged":                {tree: tree},
			"the usual one":         draft("A 1 foss/2024a: Z 1, Java 17 SYSTEM, mpi4py 3.1.5"),
			"a new one":             draft("A 1 foss/2024a: Z 2", "A: Z 2 is not the only variant in 2024a: 1 is used by Low-1-GCCcore-13.3.0.eb and 1 more"),
			"from the system":       draft("A 1 foss/2024a: Z 3 SYSTEM", "A: Z 3 is not"),
			"only for building":     draft("A 1 foss/2024a: +Z 2"),
			"in no generation":      draft("A 1: Z 3"),
			"another's excuse":      draft("A 1 foss/2024a: OpenQP 1.0", "A: mpi4py 4.0.1, which comes with OpenQP/1.0-foss-2024a, is not"),
			"another Java":          draft("A 1 foss/2024a: Java 21 SYSTEM", "A: 17 is used by J-1-foss-2024a.eb"),
			"named in the file":     draft("A 1 foss/2024a -Java-21: Java 21 SYSTEM"),
			"its last user goes":    draft("Only 1 foss/2024a: Lone 2"),
			"one user stays":        draft("Low 1 GCCcore/13.3.0: Z 2", "Low: 1 is used by Mid-1-GCC-13.3.0.eb;"),
			"beside an older clash": {tree: clashing, drafts: append([]sketch{"A 1 foss/2024a: Z 1"}, others...)},
			"a third variant":       {tree: clashing, drafts: append([]sketch{"A 1 foss/2024a: Z 3 SYSTEM"}, others...), want: []string{"A: Z 3 is not"}},
			"a pair of one version": {
				tree: slices.Concat(tree, []sketch{"A 1 foss/2024a -x: Z 2"}), drafts: []sketch{"A 1 foss/2024a: Z 2"}, want: []string{"A: Z 2"},
			},
			"drafts outnumber": {
				tree: tree, drafts: []sketch{"A 1 foss/2024a: Lone 2", "B 1 foss/2024a: Lone 2", "C 1 foss/2024a: Lone 2", "D 1 foss/2024a: A 1"},
				want: []string{"A: Lone 2", "B: Lone 2", "C: Lone 2"},
			},
			"only the stray among merged files": {tree: slices.Concat(tree, []sketch{"A 1 foss/2024a: Z 2"}), want: []string{"A: Z 2"}},
			"a site's exception": {
				tree: tree, drafts: []sketch{"A 1 foss/2024a: Z 2"},
				variants: []variants.Exception{{Dependency: "Z", Version: "2", Users: []string{"A-*"}}},
			},
		})
	}
}

func TestVariantsInOtherGenerations(t *testing.T) {
	on := func(generation, gcc string) []sketch {
		return onGeneration(generation, gcc, "Z 1 GCCcore/"+gcc, "Z 2 GCCcore/"+gcc, "Lib 1 GCC/"+gcc+": Z 1", "Top 1 foss/"+generation+": Lib 1",
			"Other 1 foss/"+generation+": Z 1")
	}
	old := on("2023a", "12.3.0")
	runGraphCases(t, "dep-variants", map[string]graphCase{
		"old levels are apart":       {tree: old, drafts: []sketch{"A 1 GCCcore/12.3.0: Z 2"}},
		"old full toolchains":        {tree: old, drafts: []sketch{"A 1 foss/2023a: Z 2"}, want: []string{"A: in 2023a"}},
		"passed on to its users":     {tree: old, drafts: []sketch{"Lib 1 GCC/12.3.0: Z 2"}, want: []string{"Lib: in 2023a"}},
		"after the table":            {tree: on("2026a", "15.2.0"), drafts: []sketch{"A 1 GCCcore/15.2.0: Z 2"}, want: []string{"A: in 2026a"}},
		"named without a letter":     {tree: on("2026.1", "15.2.0"), drafts: []sketch{"A 1 foss/2026.1: Z 2"}, want: []string{"A: in 2026.1: 1 is used by Lib-"}},
		"a compiler of its own":      {tree: on("2024.09", "14.1.0"), drafts: []sketch{"A 1 GCC/14.1.0: Z 2"}, want: []string{"A: in GCC-14.1"}},
		"a version like a half-year": {tree: old, drafts: []sketch{"MATLAB 2023a: Z 2 GCCcore/12.3.0"}},
	})
}
