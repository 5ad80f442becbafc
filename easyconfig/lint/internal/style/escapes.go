package style

import (
	"strings"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// escapable holds what may follow a backslash.
const escapable = "\r\n\\'\"abfnrtvxNuU01234567"

func (c *checker) checkEscapes(t *token) {
	if strings.IndexByte(c.text(t), '\\') < 0 {
		return
	}
	literal := syntax.LiteralOf(c.src, syntax.Token{Kind: t.kind, Start: int32(t.start), End: int32(t.end)})
	if literal.Raw() {
		return
	}
	for at := literal.Body.Start; at < literal.Body.End; at++ {
		if c.src[at] != '\\' {
			continue
		}
		// Both tools run this check, so it takes a mark that each of them obeys.
		if strings.IndexByte(escapable, c.src[at+1]) < 0 && (!c.statementWaived() || !c.flake8Waives("W605", at)) {
			_, size := utf8.DecodeRuneInString(c.src[at+1:])
			end := at + 1 + size
			fault := c.report("W605", at, end, "%s is not an escape of Python; double the backslash or use a raw string", quote(c.src[at:end]))
			c.mend(fault, "double the backslash", replace(at, at+1, `\\`))
		}
		at++
	}
}
