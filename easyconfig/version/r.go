package version

import (
	"cmp"
	"slices"
	"strings"
)

// CompareR orders R's versions: whole numbers, between which "." and "-" mean the same.
func CompareR(a, b string) int {
	return slices.CompareFunc(rNumbers(a), rNumbers(b), func(x, y string) int {
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
	})
}

func rNumbers(version string) []string {
	numbers := strings.FieldsFunc(version, func(r rune) bool { return r == '.' || r == '-' })
	for i := range numbers {
		numbers[i] = strings.TrimLeft(numbers[i], "0")
	}
	for len(numbers) > 0 && numbers[len(numbers)-1] == "" {
		numbers = numbers[:len(numbers)-1]
	}
	return numbers
}
