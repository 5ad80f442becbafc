package upstream

import (
	"fmt"
	"testing"
)

func TestRecordsEndAtEmptyAndAtBlankLines(t *testing.T) {
	got := records("\nPackage: a\nImports: b,\n\tc\n\n\nVersion: 1\nPackage: b\n  \nPackage: c")
	expect(t, fmt.Sprint(got), "[map[Imports:b, c Package:a] map[Package:b Version:1] map[Package:c]]")
}
