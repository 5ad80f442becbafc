package style

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxObstacles bounds the characters that the checks read past, as each costs another pass of the lexer.
const maxObstacles = 16

// checkPastObstacles checks the statements of a file in which the lexer gave up, at a stray quote, bracket
// or character. Like Python's tokenizer it reads on. What follows may be prose taken for code, so each
// code is reported only once there; and on the line of an obstacle, only where that line begins.
func (c *checker) checkPastObstacles() {
	obstacles := c.clearObstacles()
	before := len(c.faults)
	c.checkStatements()
	if len(obstacles) == 0 {
		return
	}
	reported := map[string]bool{}
	kept := slices.DeleteFunc(c.faults[before:], func(f Fault) bool {
		if f.Span.Start < obstacles[0].Start {
			return false
		}
		aboutStart := strings.HasPrefix(f.Code, "E12") || f.Code == "E131"
		if reported[f.Code] || !aboutStart && slices.ContainsFunc(obstacles, func(line text.Span) bool { return line.Contains(text.At(f.Span.Start)) }) {
			return true
		}
		reported[f.Code] = true
		return false
	})
	c.faults = c.faults[:before+len(kept)]
}

// clearObstacles overwrites what stops the lexer, which keeps every offset, and returns the lines of those places.
func (c *checker) clearObstacles() (lines []text.Span) {
	for src := c.src; ; {
		module, err := syntax.Parse(src)
		c.src, c.module = src, &syntax.Module{Source: src, Tokens: module.Tokens}
		if err == nil || err.Limit || isWhole(module) || len(module.Tokens) == 0 || len(lines) == maxObstacles {
			return lines
		}
		at, standIn := standInFor(module, err.Span)
		if standIn == "" {
			return lines
		}
		src = src[:at] + standIn + src[at+len(standIn):]
		lines = append(lines, text.Span{Start: text.LineStart(src, at), End: text.LineEnd(src, at)})
	}
}

// isWhole reports whether the lexer came to the end of the file.
func isWhole(module *syntax.Module) bool {
	return len(module.Tokens) > 0 && module.Tokens[len(module.Tokens)-1].Kind == syntax.TokEOF
}

// standInFor returns what to write, and where, so that the lexer gets past a fault. It is empty for a
// bracket or a long string that is never closed, as these take the rest of the file.
func standInFor(module *syntax.Module, fault text.Span) (at int, standIn string) {
	rest := strings.TrimLeft(module.Source[fault.Start:], "bfruBFRU") // the prefix of a string
	at = len(module.Source) - len(rest)
	if rest == "" || strings.ContainsAny(rest[:1], "([{") || strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		return at, ""
	}
	if strings.ContainsAny(rest[:1], ")]}") {
		if closer := expectedCloser(module); closer != "" {
			return at, closer
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	return at, strings.Repeat("_", size)
}

// expectedCloser returns the bracket that closes the innermost one still open at the last token, or "".
func expectedCloser(module *syntax.Module) string {
	closed := 0
	for _, t := range slices.Backward(module.Tokens) {
		if t.Kind != syntax.TokOp {
			continue
		}
		switch i := strings.IndexByte("([{)]}", module.Source[t.Start]); {
		case i >= 3:
			closed++
		case i >= 0 && closed == 0:
			return ")]}"[i : i+1]
		case i >= 0:
			closed--
		}
	}
	return ""
}
