package style

import (
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// checkPadding finds more than one blank beside an operator. An operator that follows a comma, or
// follows the last one counted after a gap, is a sign or a star, and is exempt.
func (c *checker) checkPadding(i int, counted *int) {
	if first := c.src[c.tokens[i].start]; i == 0 || first == '.' || first == '~' || first == '@' {
		return
	}
	before := c.codeBefore(i)
	if c.tokens[before].sign == ',' || before == *counted && !c.touches(i) {
		return
	}
	*counted = i
	c.checkOneBlank(i, "E223", "E221", "before", i)
	c.checkOneBlank(i+1, "E224", "E222", "after", i)
}

// checkOperator finds blanks that an operator lacks, and those that the '=' of an argument should.
func (c *checker) checkOperator(i int) {
	t := &c.tokens[i]
	if i == 0 {
		if t.sign == '@' && c.gapBefore(1) != "" {
			c.reportExtraBlanks("E204", 1, t.end, "after", 0)
		}
		return
	}
	if t.sign == '=' && t.within != outside {
		c.checkArgumentSign(i)
		return
	}
	operator := c.text(t)
	if operator == "==" || operator == "!=" {
		c.checkEquality(i)
	}
	if !c.touches(i) && !c.touches(i+1) {
		return
	}
	switch operator {
	case ".", "...", "~", "@=":
	case "+", "-", "*", "**", ">>":
		if c.followsOperand(i) {
			c.balanceBlanks(i)
		}
	case "/", "//", "@", "%", "^", "&", "|", "<<":
		if next := c.word(i + 1); operator != "/" || next != "," && next != ")" && next != ":" {
			c.balanceBlanks(i)
		}
	default:
		if operator != "=" || !c.namesLambdaParameter(i-1) {
			c.requireBlanks(i)
		}
	}
}

func (c *checker) followsOperand(i int) bool {
	before := &c.tokens[c.codeBefore(i)]
	if before.kind == syntax.TokOp {
		return before.closes()
	}
	return !isPaddedWord(c.text(before)) && !isSoftKeyword(c.text(before))
}

// namesLambdaParameter reports whether token i stands between a lambda and its colon.
func (c *checker) namesLambdaParameter(i int) bool {
	const farthest = 64 // keeps a long line of assignments from taking quadratic time
	for j := i; j >= max(0, i-farthest); j-- {
		if t := &c.tokens[j]; t.within == outside && (t.sign == ':' || c.text(t) == "lambda") {
			return t.sign != ':'
		}
	}
	return false
}

// requireBlanks checks that an operator has a blank on each side.
func (c *checker) requireBlanks(i int) {
	if t := &c.tokens[i]; c.touches(i) {
		c.unspaced("E225", i, t.start)
	} else if i > 0 && c.touches(i+1) {
		c.unspaced("E225", i, t.end)
	}
}

// balanceBlanks checks an arithmetic operator that lacks a blank: lacking both has codes of its own.
func (c *checker) balanceBlanks(i int) {
	if !c.touches(i) || !c.touches(i+1) {
		c.requireBlanks(i)
		return
	}
	switch t := &c.tokens[i]; c.text(t) {
	case "**":
	case "%":
		c.unspaced("E228", i, t.start)
	case "^", "&", "|", "<<", ">>":
		c.unspaced("E227", i, t.start)
	default:
		c.unspaced("E226", i, t.start)
	}
}

func (c *checker) unspaced(code string, i, at int) {
	var edits []text.Edit
	for _, side := range [...]int{i, i + 1} {
		if c.touches(side) {
			edits = append(edits, c.respace(side, " "))
		}
	}
	fault := c.report(code, at, c.tokens[i].end, "%s lacks a blank; put one on each side", quote(c.word(i)))
	c.mend(fault, "add blanks around it", edits...)
}

// checkArgumentSign checks a '=' inside brackets: it has blanks only after an annotation.
func (c *checker) checkArgumentSign(i int) {
	annotated := (c.word(0) == "def" || c.word(1) == "def") && c.word(i-2) != "(" && c.word(i-2) != "," &&
		c.tokens[c.tokens[i].within].within == outside
	for _, side := range [...]struct {
		gap   int
		where string
	}{{i, "before"}, {i + 1, "after"}} {
		if side.gap == len(c.tokens) {
			continue
		}
		at := c.tokens[side.gap-1].end
		if tight := at == c.tokens[side.gap].start; annotated && tight {
			c.unspaced("E252", i, at)
		} else if !annotated && !tight {
			c.reportExtraBlanks("E251", side.gap, at, side.where+" the argument's", i)
		}
	}
}
