package bump_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

// movers returns users that had some dependencies in the old generation, and have others in the new one.
func movers(count int, before, after string) (files []string) {
	for i := range count {
		files = append(files, fmt.Sprintf("user%d 1 GCC/20.1: dependencies = [%s]", i, before), fmt.Sprintf("user%d 1 GCC/21.1: dependencies = [%s]", i, after))
	}
	return files
}

func TestSuccessorsAreLearntFromTheTree(t *testing.T) {
	const old, both = "('reed', '1')", "('reed', '1'), ('libsedge', '1')"
	builds := []string{"reed 1 GCCcore/20.1:", "libsedge 1 GCCcore/20.1:", "Qt5 5 GCCcore/20.1:", "Qt6 6 GCCcore/21.1:", "rush 3 GCCcore/21.1:"}
	const bundle = "marsh 2 GCCcore/21.1: components = [('reed', '2'), ('sedge', '2')]"
	for name, c := range map[string]struct {
		tree                []string
		before, want        string
		says                string
		replace, successors map[string]string
	}{
		"many moved":   {tree: movers(3, old, "('rush', '3')"), before: old, want: "('rush', '3')", says: "3 of its 3 former users there took rush"},
		"few moved":    {tree: movers(2, old, "('rush', '3')"), before: old, want: old, says: "which --replace-dep reed=rush does here"},
		"two into one": {tree: append(movers(1, both, "('marsh', '2')"), bundle), before: both, want: "('marsh', '2')"},
		"which of two": {tree: movers(3, both, "('rush', '3')"), before: old, want: old, says: "it has rush 3"},
		"a port":       {tree: movers(3, "('Qt5', '5')", "('Qt6', '6')"), before: "('Qt5', '5')", want: "('Qt5', '5')", says: "it has Qt6 6"},
		"settings win": {tree: movers(3, old, "('rush', '3')"), before: old, want: "('zlib', '1.1')", successors: map[string]string{"reed": "zlib"}},
		"asked for":    {before: "('zlib', '1.0'), ('rush', '3')", want: "('rush', '3')", replace: map[string]string{"zlib": "rush"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := solver(append(c.tree, builds...)...)
			s.Successors = c.successors
			result, err := bump.File(s, parse(source("wren 1 GCC/20.1", "dependencies = ["+c.before+"]")), bump.Request{Toolchain: "2040b", Replace: c.replace})
			if err != nil || result.File == nil {
				t.Fatal(err, result)
			}
			if said := fmt.Sprint(result.Choices, result.Remarks); !strings.Contains(result.File.Source(), "["+c.want+"]") || !strings.Contains(said, c.says) {
				t.Errorf("got\n%s%s\nwant %s and %q", result.File.Source(), said, c.want, c.says)
			}
		})
	}
}

func TestTheVariablesOfADependencyThatGoes(t *testing.T) {
	s := solver("pkgconf 2 GCCcore/21.1:", "rush.x 3 GCCcore/21.1:", "marsh 2 GCCcore/21.1: modextrapaths = {'EBROOTZLIB': ''}",
		"user 1 GCCcore/21.1: dependencies = [('zlib', '1.1')]")
	for _, c := range []struct {
		dep, heir, before, want string
		drop, open              bool
	}{
		{dep: "pkg-config", before: "$EBROOTPKGMINCONFIG/bin", want: "$EBROOTPKGCONF/bin"},
		{dep: "zlib", heir: "rush.x", before: "${EBROOTZLIB} $EBROOTZLIBMINNG $EBROOTZLIB", want: "${EBROOTRUSHX} $EBROOTZLIBMINNG $EBROOTRUSHX"},
		{dep: "zlib", heir: "rush.x", before: "$EBVERSIONZLIB", open: true},
		{dep: "zlib", heir: "rush.x", before: "EBROOTZLIB=/usr; echo $EBROOTZLIB"},
		{dep: "zlib", heir: "marsh", before: "$EBROOTZLIB"},
		{dep: "zlib", heir: "user", before: "$EBROOTZLIB $EBVERSIONZLIB"},
		{dep: "zlib", drop: true, before: "$EBROOTZLIB", open: true},
	} {
		request := bump.Request{Toolchain: "2040b", Replace: map[string]string{c.dep: c.heir}}
		if c.drop {
			request.Drop = []string{c.dep}
		}
		result, err := bump.File(s, parse(source("wren 1 GCC/20.1", fmt.Sprintf("dependencies = [(%q, '1.0')]\nconfigopts = %q", c.dep, c.before))), request)
		if err != nil || result.File.Param("configopts").Text() != cmp.Or(c.want, c.before) || result.Remarks.HasOpen() != c.open {
			t.Errorf("%+v: got %s, %v, %v", c, result.File.Source(), result.Remarks, err)
		}
	}
}
