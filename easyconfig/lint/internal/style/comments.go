package style

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func (c *checker) checkComment(i int) {
	t := &c.tokens[i]
	if !t.firstOnLine && t.start-c.tokens[i-1].end < len("  ") {
		fault := c.report("E261", c.tokens[i-1].end, t.start, "fewer than two blanks before the comment; use two")
		c.mend(fault, "use two blanks", c.respace(i, "  "))
	}
	comment := c.text(t)
	marker, words, _ := strings.Cut(comment, " ")
	plain := marker == "#" || marker == "#:"
	var fault *Fault
	switch onlyHashes := strings.TrimLeft(marker, "#") == ""; {
	case !t.firstOnLine:
		if plain && strings.TrimLeft(words, commentBlanks) == words {
			return
		}
		fault = c.report("E262", t.start, t.end, "the comment %s should begin with '#' and one blank", quote(comment))
	case plain, onlyHashes && words == "":
		return
	case onlyHashes:
		fault = c.report("E266", t.start, t.end, "the comment begins with %s; use a single '#'", quote(marker))
	case t.row == text.LineStart(c.src, 0) && strings.HasPrefix(strings.TrimLeft(marker, "#"), "!"):
		return
	default:
		fault = c.report("E265", t.start, t.end, "the comment %s should begin with '#' and a blank", quote(comment))
	}
	c.mendComment(fault, t)
}

// commentBlanks has the no-break space too, which comes with text pasted from the web.
const commentBlanks = " \t\u00a0"

func (c *checker) mendComment(fault *Fault, t *token) {
	words := strings.TrimLeft(strings.TrimLeft(c.text(t), "#"), commentBlanks+"\f\v")
	marker := "# "
	if words == "" {
		marker = "#"
	}
	c.mend(fault, "begin the comment with '# '", replace(t.start, t.end-len(words), marker))
}
