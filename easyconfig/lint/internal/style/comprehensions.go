package style

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// calleeOf names the plain function that n calls, if it does.
func calleeOf(n *syntax.Node) string {
	if n.Kind != syntax.Call || n.Kids[0].Kind != syntax.Name {
		return ""
	}
	return n.Kids[0].Text
}

// checkConversion finds calls of builtins that a literal or a comprehension makes needless.
func (c *checker) checkConversion(call *syntax.Node) {
	callee, arguments := calleeOf(call), call.Kids[1:]
	if callee == "" {
		return
	}
	positional := 0
	for _, argument := range arguments {
		if argument.Kind != syntax.Keyword && argument.Kind != syntax.DoubleStar {
			positional++
		}
	}
	var code, advice string
	switch {
	case positional == 0:
		if callee == "dict" && !slices.ContainsFunc(arguments, isStar) || len(arguments) == 0 && (callee == "list" || callee == "tuple") {
			code, advice = "C408", "write a literal"
		}
	case len(arguments) == 1:
		code, advice = needlessAroundDisplay(callee, arguments[0].Unwrapped())
	}
	if code == "" && positional > 0 {
		code, advice = needlessAroundSequence(callee, arguments[0].Unwrapped())
	}
	if code != "" {
		c.reportFlake8(code, call, "this call of %s() does needless work; %s", callee, advice)
	}
}

// needlessAroundDisplay judges a call whose one argument may be a literal or a comprehension.
func needlessAroundDisplay(callee string, given *syntax.Node) (code, advice string) {
	var codes map[string]string
	switch given.Kind {
	case syntax.Generator:
		codes, advice = map[string]string{"list": "C400", "set": "C401", "dict": "C402"}, "write a "+callee+" comprehension"
	case syntax.ListComp:
		if callee == "any" || callee == "all" {
			return "C419", "drop the square brackets, so that it can stop early"
		}
		codes, advice = map[string]string{"list": "C411", "set": "C403", "dict": "C404"}, "write a "+callee+" comprehension"
	case syntax.List, syntax.Tuple:
		codes, advice = map[string]string{"list": "C410", "set": "C405", "dict": "C406", "tuple": "C409"}, "write a literal"
	case syntax.Dict, syntax.DictComp:
		if callee == "dict" {
			return "C418", "keep only its argument"
		}
	}
	if callee == "dict" && !yieldsPairs(given) {
		return "", ""
	}
	return codes[callee], advice
}

func yieldsPairs(n *syntax.Node) bool {
	items := n.Kids
	if n.Kind == syntax.Generator || n.Kind == syntax.ListComp {
		items = items[:1]
	}
	return !slices.ContainsFunc(items, func(item *syntax.Node) bool { return !isPair(item) })
}

func isPair(n *syntax.Node) bool {
	n = n.Unwrapped()
	return n.Kind == syntax.Tuple && len(n.Kids) == 2
}

// needlessAroundSequence judges a call whose first argument is copied or reordered to no purpose.
func needlessAroundSequence(callee string, given *syntax.Node) (code, advice string) {
	inner := calleeOf(given)
	ignoresOrder := callee == "set" || callee == "sorted"
	copies := func(name string) bool { return name == "list" || name == "tuple" }
	switch {
	case inner == "sorted" && callee == "list":
		return "C413", "sorted() gives a list already"
	case inner == "sorted" && callee == "reversed":
		return "C413", "use the 'reverse' argument of sorted()"
	case copies(inner) && (ignoresOrder || copies(callee)),
		ignoresOrder && (inner == "sorted" || inner == "reversed"), callee == "set" && inner == "set":
		return "C414", "drop the inner " + inner + "()"
	case (ignoresOrder || callee == "reversed") && isReversal(given):
		return "C415", "drop the [::-1]"
	}
	return "", ""
}

func isReversal(n *syntax.Node) bool {
	if n.Kind != syntax.Subscript || n.Kids[1].Kind != syntax.Slice {
		return false
	}
	bounds := n.Kids[1].Kids
	return bounds[0] == nil && bounds[1] == nil && bounds[2] != nil &&
		bounds[2].Kind == syntax.Unary && bounds[2].Text == "-" && identity(bounds[2].Kids[0]) == "1"
}

// checkComprehension finds a comprehension that only copies what it runs over.
func (c *checker) checkComprehension(n *syntax.Node) {
	clause, yields := n.Last(), n.Kids[:len(n.Kids)-1]
	if yields[len(yields)-1].Kind == syntax.ForClause || yields[len(yields)-1].Kind == syntax.IfClause {
		return // it has a further clause
	}
	target := clause.Kids[0].Unwrapped()
	repeats := func(yielded, bound *syntax.Node) bool {
		return bound.Kind == syntax.Name && isName(yielded, bound.Text)
	}
	copier := ""
	switch {
	case n.Kind == syntax.ListComp && repeats(yields[0], target):
		copier = "list"
	case n.Kind == syntax.SetComp && repeats(yields[0], target):
		copier = "set"
	case n.Kind != syntax.DictComp:
	case isPair(target) && slices.EqualFunc(yields, target.Kids, repeats):
		copier = "dict"
	case repeats(yields[0], target) && isConstant(yields[1]):
		c.reportFlake8("C420", n, "the comprehension gives every key one value; use dict.fromkeys()")
	}
	if copier != "" {
		c.reportFlake8("C416", n, "the comprehension only copies its items; use %s()", copier)
	}
}
