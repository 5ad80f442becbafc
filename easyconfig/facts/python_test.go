package facts

import "testing"

func TestPythonName(t *testing.T) {
	for name, want := range map[string]string{"Zope.Knot_io": "zope-knot-io", "a-_.-_b": "a-b", "_a": "-a", "GTK+": "gtk+", "": ""} {
		if got := PythonName(name); got != want {
			t.Errorf("PythonName(%q) = %q, want %q", name, got, want)
		}
	}
}
