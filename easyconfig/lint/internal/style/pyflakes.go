package style

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// checkNodes makes the checks of flake8 that need the syntax tree.
func (c *checker) checkNodes() {
	imports := false
	var visit func(*syntax.Node) bool
	visit = func(n *syntax.Node) bool {
		switch n.Kind {
		case syntax.Dict:
			c.checkKeys(n)
		case syntax.Binary:
			c.checkPercentFormat(n)
		case syntax.Call:
			c.checkFormatCall(n)
			c.checkConversion(n)
		case syntax.ListComp, syntax.SetComp, syntax.DictComp:
			c.checkComprehension(n)
		case syntax.FString:
			c.checkFields(n)
		case syntax.Field:
			syntax.Walk(n.Kids[:1], visit) // its format spec is an f-string that needs no fields
			return false
		case syntax.Compare:
			c.checkIdentity(n)
		case syntax.If, syntax.IfExp, syntax.Raise:
			c.checkCondition(n)
		case syntax.Assign:
			c.checkStars(n.Kids[:len(n.Kids)-1])
		case syntax.For, syntax.ForClause:
			c.checkStars(n.Kids[:1])
		case syntax.Import:
			imports = true
		}
		return len(n.Kids) > 0
	}
	syntax.Walk(c.module.Body, visit)
	if imports {
		c.checkImports()
	}
}

// reportFlake8 reports a fault that only flake8 finds. It returns nil if that is waived.
func (c *checker) reportFlake8(code string, n *syntax.Node, format string, args ...any) *Fault {
	if c.flake8Waives(code, n.Span.Start) {
		return nil
	}
	return c.report(code, n.Span.Start, n.Span.End, format, args...)
}

// checkKeys finds keys that a dict repeats, unless every value is repeated with them.
func (c *checker) checkKeys(dict *syntax.Node) {
	if !mayRepeatKeys(dict) {
		return
	}
	type entry struct{ key, value string }
	keys, entries := map[string]int{}, map[entry]int{}
	spelled := make([]entry, len(dict.Kids)/2)
	for i := range spelled {
		e := entry{identity(dict.Kids[2*i]), identity(dict.Kids[2*i+1])}
		spelled[i] = e
		keys[e.key]++
		entries[e]++
	}
	conflicts := map[string]bool{}
	for e, count := range entries {
		if count == 1 && keys[e.key] > 1 {
			conflicts[e.key] = true
		}
	}
	for i, e := range spelled {
		if key := dict.Kids[2*i].Unwrapped(); conflicts[e.key] {
			code, shown := "F601", key.Span.Of(c.src)
			if key.Kind == syntax.String {
				shown = key.Text
			} else if key.Kind == syntax.Name && !isSingleton(key.Text) {
				code = "F602"
			}
			c.reportFlake8(code, key, "the key %s is given %d times with different values, and only the last counts; keep one", quote(shown), keys[e.key])
		}
	}
}

// mayRepeatKeys is false for the usual dict, which has a few different strings as keys. It allocates nothing.
func mayRepeatKeys(dict *syntax.Node) bool {
	const few = 32
	for i := 0; i < len(dict.Kids) && len(dict.Kids) > 2; i += 2 {
		if i > 2*few || dict.Kids[i].Kind != syntax.String {
			return true
		}
		for j := 0; j < i; j += 2 {
			if dict.Kids[j].Text == dict.Kids[i].Text {
				return true
			}
		}
	}
	return false
}

// identity is equal for two expressions if pyflakes knows them to be: constants, names and tuples of those.
func identity(n *syntax.Node) string {
	switch n = n.Unwrapped(); n.Kind {
	case syntax.String:
		return strconv.Quote(n.Text)
	case syntax.Number:
		if whole, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
			return strconv.FormatInt(whole, 10)
		}
		if value, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	case syntax.Name:
		if truth := slices.Index([]string{"False", "True"}, n.Text); truth >= 0 {
			return strconv.Itoa(truth)
		}
		return n.Text
	case syntax.Tuple:
		items := make([]string, len(n.Kids))
		for i, item := range n.Kids {
			items[i] = identity(item)
		}
		return "(" + strings.Join(items, ",") + ")"
	}
	return "@" + strconv.Itoa(n.Span.Start)
}

func (c *checker) checkFields(fstring *syntax.Node) {
	if slices.ContainsFunc(fstring.Kids, func(part *syntax.Node) bool { return part.Kind == syntax.Field }) {
		return
	}
	fault := c.reportFlake8("F541", fstring, "the f-string has no {field}; drop the 'f'")
	if fault == nil {
		return
	}
	var edits []text.Edit
	for _, t := range c.module.Tokens[c.module.TokenAt(fstring.Span.Start):c.module.TokenAt(fstring.Span.End)] {
		if t.Kind != syntax.TokString {
			continue
		}
		literal := syntax.LiteralOf(c.src, t)
		if !literal.Formatted() {
			continue
		}
		at := int(t.Start) + strings.IndexByte(literal.Prefix, 'f')
		edit := replace(at, at+1, "")
		if isStringLiteral(c.src[:at]) {
			edit.New = " " // or the quotes of two literals might run together
		}
		edits = append(edits, edit)
		if body := literal.Body.Of(c.module.Source); strings.ContainsAny(body, "{}") {
			edits = append(edits, text.Edit{Span: literal.Body, New: strings.NewReplacer("{{", "{", "}}", "}").Replace(body)})
		}
	}
	c.mend(fault, "drop the 'f'", edits...)
}

func (c *checker) checkIdentity(comparison *syntax.Node) {
	for i := 1; i < len(comparison.Kids); i += 2 {
		operator := comparison.Kids[i].Text
		if strings.HasPrefix(operator, "is") && (isValueLiteral(comparison.Kids[i-1]) || isValueLiteral(comparison.Kids[i+1])) {
			c.reportFlake8("F632", comparison, "'%s' compares a literal by identity; use '==' or '!='", operator)
		}
	}
}

// isValueLiteral reports whether n is a constant of which Python may keep several copies.
func isValueLiteral(n *syntax.Node) bool {
	if n = n.Unwrapped(); n.Kind == syntax.Tuple {
		return !slices.ContainsFunc(n.Kids, func(item *syntax.Node) bool { return !isConstant(item) && !isValueLiteral(item) })
	}
	return n.Kind == syntax.String || n.Kind == syntax.Number
}

func isConstant(n *syntax.Node) bool {
	n = n.Unwrapped()
	return n.Kind == syntax.String || n.Kind == syntax.Number || n.Kind == syntax.Name && isSingleton(n.Text)
}

// checkCondition checks what an if, an assert or a raise is given.
func (c *checker) checkCondition(n *syntax.Node) {
	if len(n.Kids) == 0 {
		return
	}
	given, code := n.Kids[0].Unwrapped(), "F634"
	switch {
	case n.Kind == syntax.IfExp:
		given = n.Kids[1].Unwrapped()
	case n.Text == "assert":
		code = "F631"
	case n.Text == "raise":
		if isName(given, "NotImplemented") || calleeOf(given) == "NotImplemented" {
			c.reportFlake8("F901", n, "NotImplemented is not an exception; raise NotImplementedError")
		}
		return
	}
	if given.Kind == syntax.Tuple && len(given.Kids) > 0 {
		c.reportFlake8(code, n, "the condition is a tuple, which is always true; remove the comma or the parentheses")
	}
}

func isName(n *syntax.Node, name string) bool {
	n = n.Unwrapped()
	return n.Kind == syntax.Name && n.Text == name
}

func (c *checker) checkStars(targets []*syntax.Node) {
	for _, target := range targets {
		if target.Kind != syntax.Tuple && target.Kind != syntax.List {
			continue
		}
		if first := slices.IndexFunc(target.Kids, isStar); first >= 0 && slices.ContainsFunc(target.Kids[first+1:], isStar) {
			c.reportFlake8("F622", target, "two starred names are assigned to at once; keep one")
		}
		c.checkStars(target.Kids)
	}
}

func isStar(n *syntax.Node) bool { return n.Kind == syntax.Star || n.Kind == syntax.DoubleStar }
