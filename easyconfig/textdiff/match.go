package textdiff

// Match tells for each token of from where a shortest diff keeps it in to, or -1 if the diff removes it.
func Match(from, to []string) []int {
	a, b := compare(from, to)
	kept := make([]int, len(from))
	j := 0
	for i, removed := range a.changed {
		kept[i] = -1
		if removed {
			continue
		}
		for b.changed[j] {
			j++
		}
		kept[i] = j
		j++
	}
	return kept
}
