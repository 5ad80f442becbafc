package bump

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// followVariables sees to the variables of the dependencies that are gone. The folder becomes that of the software
// which took the place. A version may mean something else there, so that is left to a person.
func (u *update) followVariables() error {
	for _, old := range slices.Sorted(maps.Keys(u.gone)) {
		heir := u.gone[old]
		for _, prefix := range []string{facts.RootPrefix, facts.VersionPrefix} {
			variable := facts.ModuleVariable(prefix, old)
			uses := readsOf(variable, u.File.Source())
			if uses == nil || isSet(u.tree, u.File, old, prefix) {
				continue
			}
			if heir == "" || prefix == facts.VersionPrefix {
				line := u.File.Lines().Position(uses[0].Start).Line
				u.Remarks.Open(remark.Value, "line %d: $%s is empty now that %s is no dependency", line, variable, old)
				continue
			}
			var edits []text.Edit
			for _, use := range uses {
				edits = append(edits, text.Edit{Span: use, New: facts.ModuleVariable(prefix, heir)})
			}
			if err := u.apply(edits, nil); err != nil {
				return err
			}
			u.choose("variable", "$"+variable, "$"+facts.ModuleVariable(prefix, heir), heir+" takes the place of "+old)
		}
	}
	return nil
}

// EmptiedIn returns the variables that a text reads, and that only a dependency of the base would set.
func EmptiedIn(src func() string, t *tree.Tree, base, file *easyconfig.File) (variables []string) {
	for _, dep := range base.Dependencies() {
		if _, kept := file.Dependency(dep.Name); kept {
			continue
		}
		for _, prefix := range []string{facts.RootPrefix, facts.VersionPrefix} {
			if variable := facts.ModuleVariable(prefix, dep.Name); readsOf(variable, src()) != nil && !isSet(t, file, dep.Name, prefix) {
				variables = append(variables, variable)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(variables)))
}

// readsOf finds a variable in a text, and so in the branches for all CPU families. It is nil if a command sets the variable.
func readsOf(variable, src string) (uses []text.Span) {
	for _, at := range regexp.MustCompile(`\b`+regexp.QuoteMeta(variable)+`\b`).FindAllStringIndex(src, -1) {
		before := src[strings.LastIndexByte(src[:at[0]], '\n')+1 : at[0]]
		switch {
		case strings.HasPrefix(strings.TrimSpace(before), "#"):
		case strings.HasPrefix(src[at[1]:], "=") && !strings.HasSuffix(before, "$"):
			return nil
		default:
			uses = append(uses, text.Span{Start: at[0], End: at[1]})
		}
	}
	return uses
}

// isSet reports whether a file or a module that its build loads sets a variable of a software.
func isSet(t *tree.Tree, user *easyconfig.File, software, prefix string) bool {
	variable := facts.ModuleVariable(prefix, software)
	sets := func(file *easyconfig.File) bool {
		return file.Name() == software || file.Param("modextravars").Get(variable).Exists() || file.Param("modextrapaths").Get(variable).Exists()
	}
	var direct []*graph.Node
	for _, e := range graph.New(t).NodeOf(user).Edges() {
		if e.To != nil {
			direct = append(direct, e.To)
		}
	}
	return sets(user) || slices.ContainsFunc(graph.Closure(graph.Loaded, direct...), func(n *graph.Node) bool {
		file, err := n.Entry().Load()
		return err == nil && sets(file)
	})
}
