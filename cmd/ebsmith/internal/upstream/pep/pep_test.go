package pep

import (
	"slices"
	"strings"
	"testing"
)

var linux = Environment{Python: "3.12.3", Arch: "x86_64"}

func TestVersionOrder(t *testing.T) {
	ascending := strings.Fields("0.9 1.0.dev1 1.0a1 1.0B2 1.0rc1 1.0 1.0+cpu 1.0-1 1.0.post2 1.0.0.1 1.10 2024.1 1!0.1")
	var previous Version
	for i, s := range ascending {
		v, err := ParseVersion(s)
		if err != nil {
			t.Fatal(err)
		}
		if i > 0 && previous.Compare(v) >= 0 {
			t.Errorf("%s is not newer than %s", s, ascending[i-1])
		}
		if want := i >= 1 && i <= 4; v.IsPrerelease() != want {
			t.Errorf("%s: IsPrerelease() = %v", s, !want)
		}
		previous = v
	}
	for _, s := range []string{"", "1.*", "2004d", "latest"} {
		if _, err := ParseVersion(s); err == nil {
			t.Errorf("%q was read as a version", s)
		}
	}
}

func TestSpecifier(t *testing.T) {
	for _, c := range []struct{ spec, in, out string }{
		{"", "1 nonsense", ""},
		{">=1.2, <2", "1.2 1.9.9", "1.1 2 2.0rc1 nonsense"},
		{"==1.0", "1 1.0.0 1.0+cpu", "1.0.post1 1.0.1"},
		{"==1.0+cpu", "1.0+cpu", "1.0 1.0+gpu"},
		{"!=1.0", "1.0.post1 1.1", "1.0.0"},
		{"==1.2.*", "1.2 1.2.9 1.2rc1", "1.20 1.3 1!1.2"},
		{"~=1.4", "1.4 1.9", "1.3 2.0"},
		{"~=1.4.0", "1.4.7", "1.5"},
		{">1.0", "1.0.1 1!0.1", "1.0 1.0.post1 1.0+cpu"},
		{">1.0.post1", "1.0.post2", "1.0"},
		{"<2.0rc2", "2.0rc1", "2.0"},
		{"<=1.0", "1.0+cpu", "1.0.post1"},
		{"===odd", "odd", "1"},
		{">=3.6.*", "3.12.3", "3.5"},
	} {
		spec, err := ParseSpecifier(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range strings.Fields(c.in + " " + c.out) {
			if want := slices.Contains(strings.Fields(c.in), v); spec.Allows(v) != want {
				t.Errorf("%q allows %s: %v", c.spec, v, !want)
			}
		}
	}
	for _, s := range []string{"1.0", "=>1", "~=1", ">=one", "==="} {
		if _, err := ParseSpecifier(s); err == nil {
			t.Errorf("%q was read as a specifier", s)
		}
	}
}

func TestRequirement(t *testing.T) {
	r, err := ParseRequirement(`Red_Knot [Fast, a.b] (>= 2, <3) ; os_name == "posix"`)
	if err != nil || r.Name != "red-knot" || r.Range != ">=2,<3" || !slices.Equal(r.Extras, []string{"fast", "a-b"}) {
		t.Errorf("got %+v, %v", r, err)
	}
	r, err = ParseRequirement(`knot @ https://example.invalid/a;b.zip ; os_name == "nt"`)
	if applies, _ := r.Applies(linux, ""); err != nil || r.Name != "knot" || applies {
		t.Errorf("got %+v, %v", r, err)
	}
	for _, line := range []string{"", ">=1", "knot[a", "knot 1.0", "@", "é"} {
		if _, err := ParseRequirement(line); err == nil {
			t.Errorf("%q was read as a requirement", line)
		}
	}
}

func TestMarkers(t *testing.T) {
	for text, want := range map[string]bool{
		`python_version < "3.9"`:                                     false,
		`"3.9" <= python_version`:                                    true,
		`python_version == '3.*'`:                                    true,
		`python_full_version >= "3.12.4"`:                            false,
		`python_version in "2.7 3.12"`:                               true,
		`sys.platform=="win32"or platform_machine!="arm64"`:          true,
		`"bsd" not in sys_platform`:                                  true,
		`os_name == "posix" or os_name == "nt" and extra == "no"`:    true,
		`(os_name == "posix" or os_name == "nt") and extra == "no"`:  false,
		`extra == "Dev_Tools" and implementation_name == "cpython"`:  true,
		`platform_system == "Darwin" and platform_release >= "20.0"`: false,
	} {
		if got, err := (Requirement{marker: text}).Applies(linux, "dev-tools"); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{`colour == "red"`, `os_name`, `os_name == "nt`, `(os_name == "nt"`, strings.Repeat("(", 1e6)} {
		if _, err := (Requirement{marker: text}).Applies(linux, ""); err == nil {
			t.Errorf("%.40s was evaluated", text)
		}
	}
}

func TestInstalls(t *testing.T) {
	for tags, want := range map[string]bool{
		"py3-none-any":     true,
		"py2.py3-none-any": true,
		"py2-none-any":     false,
		"cp312-cp312-manylinux_2_17_x86_64.manylinux2014_x86_64": true,
		"cp311-cp311-manylinux2014_x86_64":                       false,
		"cp312-cp312-manylinux2014_aarch64":                      false,
		"cp312-cp312-musllinux_1_2_x86_64":                       false,
		"cp39-abi3-manylinux_2_28_x86_64":                        true,
		"cp313-abi3-manylinux_2_28_x86_64":                       false,
	} {
		if got := linux.Installs("knot-1.0-" + tags + ".whl"); got != want {
			t.Errorf("%s: got %v", tags, got)
		}
	}
}

func TestSplitFileName(t *testing.T) {
	for file, want := range map[string]string{
		"red-knot-1.0.tar.gz":           "red-knot 1.0",
		"knot-2to3-1.0-1.zip":           "knot-2to3 1.0-1",
		"red_knot-1.0-py3-none-any.whl": "red_knot 1.0",
		"knot-3-1.tar.gz":               "knot-3 1",
		"v1.0.tar.gz":                   " ",
		"knot-1.0.egg":                  " ",
	} {
		if project, version, _ := SplitFileName(file); project+" "+version != want {
			t.Errorf("%s: got %q and %q", file, project, version)
		}
	}
}
