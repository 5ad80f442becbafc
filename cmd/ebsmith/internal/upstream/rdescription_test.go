package upstream

import (
	"fmt"
	"testing"
)

func TestRecordsEndAtEmptyAndAtBlankLines(t *testing.T) {
	got := records("\nPackage: a\nImports: b,\n\tc\n\n\nVersion: 1\nPackage: b\n  \nPackage: c")
	expect(t, fmt.Sprint(got), "[map[Imports:b, c Package:a] map[Package:b Version:1] map[Package:c]]")
}

func TestRequirementsOfAnRPackage(t *testing.T) {
	got, err := record{"Imports": "Rcpp (>= 1.0.5),\n  cli"}.requirements()
	if err != nil || len(got) != 2 || got[0].Name != "Rcpp" || got[1].Name != "cli" {
		t.Fatalf("got %v, %v", got, err)
	}
	if got[0].Allows("1.0-4") || !got[0].Allows("1.0.12") || !got[1].Allows("0.1") {
		t.Errorf("%v allow the wrong versions", got)
	}
}
