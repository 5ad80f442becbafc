package text

import (
	"fmt"
	"strings"
)

// Distinct returns the first of each set of equal names, addresses or edits, in their order.
func Distinct[T comparable](items []T) (distinct []T) {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}

// Some lists the first few names, and counts the others.
func Some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// TrueFirst orders that which has a property before that which lacks it.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Around returns at most so many items from both sides of an index.
func Around[T any](items []T, at, most int) []T {
	from := max(0, min(at-most/2, len(items)-most))
	return items[from:min(from+most, len(items))]
}
