// Package version orders the version strings of easyconfigs and tests them against constraints.
//
// The order is that of EasyBuild's LooseVersion with its faults mended: it is total, a pre-release
// sorts before its final release, and dates such as 29Aug2024 sort by time.
package version

import (
	"cmp"
	"strings"
)

// Compare returns -1, 0 or +1 as a is older than, equal to or newer than b.
// Only identical strings are equal: 5.1 sorts just before 5.1.0.
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	x, y := newScanner(a), newScanner(b)
	for {
		p, q := x.next(), y.next()
		if order := p.compare(q); order != 0 {
			return order
		}
		if p.rank == end {
			return strings.Compare(a, b)
		}
	}
}

// rank orders components of different kinds. LooseVersion compares a number with text by their
// characters, which puts punctuation such as "-" before every number and letters after.
type rank int

const (
	development rank = iota
	alpha
	beta
	preview
	candidate
	end
	punctuation
	number
	word
)

type component struct {
	rank rank
	text string // of a number, without leading zeros
}

func (c component) compare(other component) int {
	if c.rank != other.rank {
		return cmp.Compare(c.rank, other.rank)
	}
	if c.rank == number && len(c.text) != len(other.text) {
		return cmp.Compare(len(c.text), len(other.text))
	}
	return strings.Compare(c.text, other.text)
}

// scanner yields the components of a release, then its pre-release stage and what follows that.
type scanner struct {
	rest       string
	stage      rank
	afterStage string
}

func newScanner(v string) scanner {
	release, stage, afterStage := cutPrerelease(withDottedDate(v))
	if stage != end {
		// 2.0.0rc1 leads up to 2.0 just as it does to 2.0.0.
		for strings.HasSuffix(release, ".0") {
			release = release[:len(release)-2]
		}
	}
	return scanner{release, stage, afterStage}
}

func (s *scanner) next() component {
	s.rest = strings.TrimLeft(s.rest, ".")
	if s.rest == "" {
		stage := s.stage
		*s = scanner{rest: s.afterStage, stage: end}
		return component{rank: stage}
	}
	var text string
	switch first := s.rest[0]; {
	case isDigit(first):
		text, s.rest = cutWhile(s.rest, isDigit)
		return component{number, strings.TrimLeft(text, "0")}
	case isLower(first):
		text, s.rest = cutWhile(s.rest, isLower)
	default:
		text, s.rest = cutWhile(s.rest, func(c byte) bool { return c != '.' && !isDigit(c) && !isLower(c) })
	}
	if text[0] < '0' {
		return component{punctuation, text}
	}
	return component{word, text}
}

func cutWhile(s string, keep func(byte) bool) (run, rest string) {
	n := 0
	for n < len(s) && keep(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c | 0x20) }

// isDotted reports whether v is made of numbers with single dots between them.
func isDotted(v string) bool {
	for part := range strings.SplitSeq(v, ".") {
		if digits, rest := cutWhile(part, isDigit); digits == "" || rest != "" {
			return false
		}
	}
	return true
}

// Major returns a version up to its first dot.
func Major(v string) string {
	first, _, _ := strings.Cut(v, ".")
	return first
}
