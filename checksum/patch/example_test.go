package patch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ebsmith/ebsmith/checksum/patch"
)

func ExampleApply() {
	source := patch.Source{Archives: []string{"testdata/greet-2.0.tar.bz2"}}
	patches := []patch.Patch{{File: "testdata/spelling.patch"}, {File: "testdata/status.patch"}}
	_, results, err := patch.Apply(context.Background(), source, patches, func(string) bool { return false })
	if err != nil {
		log.Fatal(err)
	}
	for i, result := range results {
		fmt.Printf("%s: applies %t, merged %t\n", patches[i].File, result.Verdict == patch.Applies, result.Verdict == patch.Merged)
	}
	// Output:
	// testdata/spelling.patch: applies false, merged true
	// testdata/status.patch: applies true, merged false
}
