package style

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// importOrder follows whether an import may still come.
type importOrder struct{ docstring, code bool }

// checkForm checks how a statement is put together.
func (c *checker) checkForm(h head) {
	if h.indent == 0 {
		c.checkImportOrder()
	}
	compound := startsBlock(c.word(0))
	for i := 0; i < len(c.tokens); i++ {
		switch t := &c.tokens[i]; {
		case t.opens():
			i = int(t.closer)
		case t.sign == ';':
			c.checkSemicolon(i)
		case t.sign == ':' && compound && i < c.codeBefore(len(c.tokens)):
			if c.isDef() {
				c.report("E704", h.start, h.start, "the function's body is on the line of its 'def'; give it a line of its own")
			} else {
				c.report("E701", t.start, t.end, "a statement follows the ':' on the same line; give it a line of its own")
			}
		case t.kind == syntax.TokName && c.text(t) == "lambda":
			compound = false
			if i == 2 && c.word(1) == "=" {
				c.report("E731", h.start, t.end, "a lambda is assigned to %s; use 'def'", quote(c.word(0)))
			}
		}
	}
}

func startsBlock(word string) bool {
	switch word {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async":
		return true
	}
	return false
}

func (c *checker) checkSemicolon(i int) {
	t := &c.tokens[i]
	if i < c.codeBefore(len(c.tokens)) {
		c.report("E702", t.start, t.end, "several statements on one line; give each its own")
		return
	}
	fault := c.report("E703", t.start, t.end, "the statement ends with ';'; remove it")
	if i > 0 {
		c.mend(fault, "remove the semicolon", replace(c.tokens[i-1].end, t.end, ""))
	}
}

func (c *checker) checkImportOrder() {
	order, first := &c.outline.imports, &c.tokens[0]
	switch word := c.text(first); {
	case word == "import" || word == "from":
		if order.code && !c.statementWaived() {
			c.report("E402", first.start, first.end, "an import after other statements; move it to the top of the file")
		}
	case order.code, c.word(1) == "=" && strings.HasPrefix(word, "__") && strings.HasSuffix(word, "__"):
	case first.kind == syntax.TokString && !order.docstring:
		order.docstring = true
	default:
		order.code = !slices.ContainsFunc([]string{"if", "elif", "else", "try", "except", "finally", "with"},
			func(keyword string) bool { return strings.HasPrefix(word, keyword) })
	}
}

// checkKeywordUse checks the construct that the keyword at i begins.
func (c *checker) checkKeywordUse(i int) {
	t, next := &c.tokens[i], c.word(i+1)
	ambiguous := next == "l" || next == "O" || next == "I"
	switch word := c.text(t); {
	case word == "not":
		c.checkNegation(i)
	case word == "import" && next == "*":
		// The parser stops at this statement, so it has to be found among the tokens.
		if start := c.tokens[0].start; !c.flake8Waives("F403", start) {
			c.report("F403", start, c.tokens[i+1].end, "'import *' hides which names are defined; import them one by one")
		}
	case word == "import" && i == 0:
		if j := slices.IndexFunc(c.tokens, func(t token) bool { return t.sign == ',' || t.sign == ';' }); c.word(j) == "," {
			c.report("E401", c.tokens[j].start, c.tokens[j].end, "several modules in one import; give each its own")
		}
	case word == "except" && next == ":" && !c.statementWaived():
		c.report("E722", t.start, t.end, "'except' catches everything; name the exception")
	case word == "class" && ambiguous:
		c.report("E742", c.tokens[i+1].start, c.tokens[i+1].end, "the class name '%s' reads like a digit; rename it", next)
	case word == "def" && ambiguous:
		c.report("E743", c.tokens[i+1].start, c.tokens[i+1].end, "the function name '%s' reads like a digit; rename it", next)
	case word == "is" && next == "not":
		c.checkTypeComparison(i, i+2)
	case word == "is":
		c.checkTypeComparison(i, i+1)
	}
}

// checkNegation finds 'not x in y' and 'not x is y', where x has neither blanks nor brackets.
func (c *checker) checkNegation(i int) {
	if c.word(i-1) == "is" || c.touches(i+1) {
		return
	}
	end := i + 1
	for ; end < len(c.tokens) && (end == i+1 || c.touches(end)); end++ {
		if t := &c.tokens[end]; t.opens() || t.closes() {
			return
		}
	}
	if c.touches(end + 1) {
		return
	}
	switch start := c.tokens[i].start; c.word(end) {
	case "in":
		c.report("E713", start, c.tokens[end].end, "'not' stands before the test for membership; write 'x not in y'")
	case "is":
		c.report("E714", start, c.tokens[end].end, "'not' stands before the test for identity; write 'x is not y'")
	}
}

// checkEquality checks the '==' or '!=' at i.
func (c *checker) checkEquality(i int) {
	t := &c.tokens[i]
	constant := c.word(c.codeBefore(i))
	if !isSingleton(constant) {
		constant = c.word(i + 1)
	}
	if isSingleton(constant) && !c.statementWaived() {
		code, better := "E712", "is"
		if constant == "None" {
			code = "E711"
		}
		if c.text(t) == "!=" {
			better = "is not"
		}
		c.report(code, t.start, t.end, "a comparison with %s by '%s'; write '%s %s'", constant, c.text(t), better, constant)
	}
	if before := &c.tokens[i-1]; before.sign == ')' && c.callsType(int(before.within)-1) && c.word(int(before.within)-2) != "." {
		c.reportTypeComparison(int(before.within) - 1)
	} else {
		c.checkTypeComparison(i, i+1)
	}
}

// callsType reports whether token i begins type(...) with an argument.
func (c *checker) callsType(i int) bool {
	return c.word(i) == "type" && c.word(i+1) == "(" && c.word(i+2) != ")"
}

// checkTypeComparison checks what stands to the right of an operator. The type of a variable passes.
func (c *checker) checkTypeComparison(operator, right int) {
	if !c.callsType(right) || right+2 >= len(c.tokens) {
		return
	}
	if c.tokens[right+2].kind != syntax.TokName || isSingleton(c.word(right+2)) || c.word(right+3) != ")" {
		c.reportTypeComparison(operator)
	}
}

func (c *checker) reportTypeComparison(i int) {
	if !c.statementWaived() {
		c.report("E721", c.tokens[i].start, c.tokens[i].end, "types are compared; use isinstance()")
	}
}
