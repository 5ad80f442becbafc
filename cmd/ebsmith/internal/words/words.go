// Package words holds the small phrases that many messages share.
package words

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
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
func Nearest(name string, known []string) string {
	if nearest := text.Nearest(name, known, 5); len(nearest) > 0 {
		return "; nearest: " + strings.Join(nearest, ", ")
	}
	return ""
}

// Rules names the rules of some findings, each once.
func Rules(findings []lint.Finding) string {
	var ids []string
	for _, f := range findings {
		if !slices.Contains(ids, f.Rule) {
			ids = append(ids, f.Rule)
		}
	}
	return strings.Join(ids, ", ")
}
