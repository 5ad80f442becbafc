package requirement

import (
	"fmt"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
)

func TestAllows(t *testing.T) {
	cmake := Requirement{Name: "CMake", Bounds: Bounds{Min: "3.1", Below: "4"}}
	for _, c := range []struct {
		asked   Requirement
		version string
		want    bool
	}{
		{cmake, "3.31.8", true}, {cmake, "3.0", false}, {cmake, "4.0.3", false}, {cmake, "system", true},
		{Requirement{Bounds: Bounds{Below: "4"}}, "4.1", false},
		{Requirement{}, "1", true},
		{Python("knot ~= 1.4"), "1.9", true}, {Python("knot ~= 1.4"), "2.0rc1", false},
		{R("knot (>= 1.0.5)"), "1.0-12", true}, {R("knot (>= 1.0.5)"), "1.0-4", false}, {R("R (>= r56550)"), "4.4", true},
		{Requirement{Bounds: PythonBounds("three")}, "3.12", true},
	} {
		if got := c.asked.Allows(c.version); got != c.want {
			t.Errorf("%s allows %s: %t", c.asked, c.version, got)
		}
	}
}

func TestHolding(t *testing.T) {
	all := []Requirement{
		Python("Red_Knot >= 2"), Python("old; python_version < '3.9'"), Python("fast; extra == 'fast'"), Python("docs; extra == 'docs'"),
		Python("flawed >>> 1; extra == 'docs'"), Python("flawed >>> 2"), Python("oldest-supported-numpy>1"), R("R (>= 4)"), R("stint"), R("a/b"),
	}
	held, unread := Holding(all, pep.Environment{Python: "3.12.3"}, []string{"fast"})
	if got, want := fmt.Sprint(held), "[red-knot>=2 fast numpy stint]"; got != want || len(unread) != 2 {
		t.Errorf("got %s and %v, want %s and two notes", got, unread, want)
	}
}
