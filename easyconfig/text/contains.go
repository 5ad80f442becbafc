package text

import "strings"

// Contains is [strings.Contains] for a short, fixed word in the whole text of a file. It seeks the word's
// first sign, which is several times faster than stopping at each use of a common first letter.
func Contains(src, word string) bool {
	sign := max(strings.IndexAny(word, "_=:"), 0)
	for from := sign; from <= len(src); from++ {
		at := strings.Index(src[from:], word[sign:])
		if at < 0 {
			break
		}
		if from += at; strings.HasPrefix(src[from-sign:], word) {
			return true
		}
	}
	return false
}
