// Package words holds the small phrases that many messages share.
package words

import (
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Count puts a number before a noun whose plural is made with s, es or ies.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	} else if stem, ok := strings.CutSuffix(noun, "py"); ok {
		noun = stem + "pie"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Nearest ends a message about an unknown name with the known ones that are most like it, if any are.
func Nearest(name string, known []string) string { return Offer(text.Nearest(name, known, 5)) }

// Offer is Nearest for names that have been chosen already.
func Offer(nearest []string) string {
	if len(nearest) == 0 {
		return ""
	}
	return "; nearest: " + strings.Join(nearest, ", ")
}
