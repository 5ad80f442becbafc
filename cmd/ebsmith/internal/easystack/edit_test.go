package easystack

import (
	"strings"
	"testing"
)

func TestEditDropsOptionsAndKeepsTheRest(t *testing.T) {
	const head = "easyconfigs:\n  - "
	for before, want := range map[string]string{
		"a-1.eb:  # why\n      options:\n        # see there\n        from-pr: 1\n\n  # next\n  - b\n": "a-2.eb  # why\n\n  # next\n  - b\n",
		"'a-1':\n      options:\n        from-pr:\n        - 1\n        - 2\n        debug: true":      "'a-2':\n      options:\n        debug: true",
		"a-1.eb:\r\n      options:\r\n        from-pr: 1":                                              "a-2.eb\r\n",
		"a-1.eb: {options: {from-pr: 1}}\n":                                                            "a-2.eb: {options: {from-pr: 1}}\n",
		"a-1.eb:\n      options: &o\n        from-pr: 1\n  - b:\n      options: *o\n":                  "a-2.eb:\n      options: &o\n        from-pr: 1\n  - b:\n      options: *o\n",
	} {
		file, err := Parse("site.yml", head+before)
		if err != nil {
			t.Fatal(err)
		}
		changes := make([]Change, len(file.Entries))
		changes[0] = Change{FileName: "a-2.eb", Drop: []string{"from-pr"}}
		got, after, err := file.Edit(changes)
		if err != nil || got != head+want {
			t.Fatalf("%q becomes %q (%v), want %q", before, got, err, head+want)
		}
		if _, stays := after.Entries[0].Options["from-pr"]; stays != strings.Contains(want, "from-pr") {
			t.Errorf("%q: the option is said to stay: %v", before, stays)
		}
	}
}

func TestLaterDocumentsAreRead(t *testing.T) {
	file, err := Parse("site.yml", "easyconfigs:\n  - a\n---\neasyconfigs:\n  - b: {options: {try-toolchain: [GCC, 12.3.0]}}\n")
	if err != nil || file.SecondDocument != 3 || len(file.Entries) != 2 || file.Entries[1].Options["try-toolchain"] != "GCC,12.3.0" {
		t.Errorf("got %+v, %v", file, err)
	}
}
