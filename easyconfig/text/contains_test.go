package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestContainsAgreesWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(longest int) string {
		letters := make([]byte, random.IntN(longest+1))
		for i := range letters {
			letters[i] = "ab_="[random.IntN(4)]
		}
		return string(letters)
	}
	for range 20_000 {
		if src, part := word(12), word(4); Contains(src, part) != strings.Contains(src, part) {
			t.Fatalf("wrong for %q in %q", part, src)
		}
	}
}
