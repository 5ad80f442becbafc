package inspect

import (
	"iter"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Occurrences yields the places where src has part.
func Occurrences(src, part string) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		for from := 0; ; {
			at := strings.Index(src[from:], part)
			if at < 0 {
				return
			}
			from += at + len(part)
			if !yield(text.Span{Start: from - len(part), End: from}) {
				return
			}
		}
	}
}

// WordLength counts the letters, digits and underscores that s starts with.
func WordLength(s string) int {
	n := 0
	for n < len(s) && IsWordByte(s[n]) {
		n++
	}
	return n
}

// IsWordByte reports whether c can be part of a name.
func IsWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
}

// StandsAlone reports whether s has part with no letter, digit or underscore on either side.
func StandsAlone(s, part string) bool {
	for from := 0; ; from++ {
		at := strings.Index(s[from:], part)
		if at < 0 {
			return false
		}
		from += at
		if end := from + len(part); (from == 0 || !IsWordByte(s[from-1])) && (end == len(s) || !IsWordByte(s[end])) {
			return true
		}
	}
}

// Listed reports whether word is one of those in list, which has blanks between them.
func Listed(list, word string) bool {
	for w := range strings.FieldsSeq(list) {
		if w == word {
			return true
		}
	}
	return false
}
