package text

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
