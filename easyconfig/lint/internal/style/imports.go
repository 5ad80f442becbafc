package style

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
)

// binding is a name that an import brought in.
type binding struct {
	statement *syntax.Node
	full      string // with its module, such as os.path
	submodule bool   // "import a.b", which binds a
	used      bool
	branches  []branch
	shadows   []*syntax.Node // variables of comprehensions with its name
}

// branch is one side of an if.
type branch struct {
	of   *syntax.Node
	side int
}

// importScope follows the imported names through a module, in the order in which it runs.
type importScope struct {
	*checker
	bound    map[string]*binding
	branches []branch       // around the current statement
	hidden   map[string]int // names that comprehensions around the current node bind
}

func (c *checker) checkImports() {
	s := importScope{checker: c, bound: map[string]*binding{}, hidden: map[string]int{}}
	docstring := len(c.module.Body) > 0 && c.module.Body[0].Kind == syntax.ExprStmt
	late := false
	for i, statement := range c.module.Body {
		if statement.Kind != syntax.Import || statement.Text != "__future__" {
			late = late || i > 0 || !docstring
		} else if late {
			c.reportFlake8("F404", statement, "an import from __future__ must come first in the file")
		}
	}
	syntax.Walk(c.module.Body, s.visit)
	unused := slices.DeleteFunc(slices.Collect(maps.Values(s.bound)), func(b *binding) bool { return b.used })
	slices.SortFunc(unused, func(a, b *binding) int { return cmp.Compare(a.full, b.full) })
	for _, b := range unused {
		c.reportFlake8("F401", b.statement, "%s is imported but never used; remove it", quote(b.full))
		for _, name := range b.shadows {
			c.reportFlake8("F811", name, "%s hides an import that is never used; remove the import", quote(name.Text))
		}
	}
}

func (s *importScope) visit(n *syntax.Node) bool {
	switch n.Kind {
	case syntax.Name:
		if b := s.bound[n.Text]; b != nil && s.hidden[n.Text] == 0 {
			b.used = true
		}
	case syntax.Import:
		for _, alias := range n.Kids {
			s.bindImport(n, alias)
		}
	case syntax.Assign:
		syntax.Walk(n.Kids[len(n.Kids)-1:], s.visit)
		s.eachTarget(n.Kids[:len(n.Kids)-1], func(name *syntax.Node) { s.rebind(name, "F811") })
	case syntax.For:
		syntax.Walk(n.Kids[1:2], s.visit)
		s.eachTarget(n.Kids[:1], func(name *syntax.Node) { s.rebind(name, "F402") })
		syntax.Walk(n.Kids[2:], s.visit)
	case syntax.If:
		syntax.Walk(n.Kids[:1], s.visit)
		for side := 1; side < len(n.Kids); side++ {
			s.branches = append(s.branches, branch{n, side})
			syntax.Walk(n.Kids[side:side+1], s.visit)
			s.branches = s.branches[:len(s.branches)-1]
		}
	case syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.Generator:
		s.visitComprehension(n)
	default:
		return true
	}
	return false
}

func (s *importScope) visitComprehension(n *syntax.Node) {
	clauses := slices.IndexFunc(n.Kids, func(kid *syntax.Node) bool { return kid.Kind == syntax.ForClause })
	var own []string
	for _, clause := range n.Kids[clauses:] {
		syntax.Walk(clause.Kids[len(clause.Kids)-1:], s.visit)
		s.eachTarget(clause.Kids[:len(clause.Kids)-1], func(name *syntax.Node) {
			if b := s.bound[name.Text]; b != nil && s.hidden[name.Text] == 0 {
				b.shadows = append(b.shadows, name)
			}
			own = append(own, name.Text)
			s.hidden[name.Text]++
		})
	}
	syntax.Walk(n.Kids[:clauses], s.visit)
	for _, name := range own {
		s.hidden[name]--
	}
}

// eachTarget calls bind with the names that are assigned to, and visits whatever else the targets read.
func (s *importScope) eachTarget(targets []*syntax.Node, bind func(*syntax.Node)) {
	syntax.Walk(targets, func(n *syntax.Node) bool {
		switch n.Kind {
		case syntax.Name:
			bind(n)
		case syntax.Subscript, syntax.Attribute:
			syntax.Walk(n.Kids, s.visit)
			return false
		}
		return true
	})
}

// rebind forgets an import whose name is assigned to.
func (s *importScope) rebind(name *syntax.Node, code string) {
	if b := s.bound[name.Text]; b != nil && (code == "F402" || !b.used) && !s.excludes(b) {
		s.reportFlake8(code, name, "%s takes the place of the import of that name; rename it or remove the import", quote(name.Text))
	}
	delete(s.bound, name.Text)
}

func (s *importScope) bindImport(statement, alias *syntax.Node) {
	name, _, dotted := strings.Cut(alias.Text, ".")
	b := &binding{statement: statement, full: alias.Text, submodule: dotted, used: statement.Text == "__future__", branches: slices.Clone(s.branches)}
	if len(alias.Kids) > 0 {
		name, b.submodule = alias.Kids[0].Text, false
	}
	if statement.Text != "" {
		b.full = statement.Text + "." + alias.Text
	}
	if old := s.bound[name]; old != nil {
		if !old.used && !s.excludes(old) && (old.full == b.full || !old.submodule && !b.submodule) {
			s.reportFlake8("F811", statement, "%s is imported again before it is used; remove one import", quote(name))
		}
		b.used = old.used
	}
	s.bound[name] = b
}

// excludes reports whether a binding was made on the other side of an if that the current statement is in.
func (s *importScope) excludes(b *binding) bool {
	for i := range min(len(b.branches), len(s.branches)) {
		if b.branches[i] != s.branches[i] {
			return b.branches[i].of == s.branches[i].of
		}
	}
	return false
}
