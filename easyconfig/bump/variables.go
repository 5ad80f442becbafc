package bump

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A module sets these variables, followed by the software's name.
const rootPrefix, versionPrefix = "EBROOT", "EBVERSION"

func variableOf(prefix, software string) string {
	return prefix + strings.ToUpper(strings.NewReplacer("+", "PLUS", "-", "MIN", ".", "").Replace(software))
}

// followVariables sees to the variables of the dependencies that are gone. The folder becomes that of the software
// which took the place. A version may mean something else there, so that is left to a person.
func (u *update) followVariables() error {
	for _, old := range slices.Sorted(maps.Keys(u.gone)) {
		heir := u.gone[old]
		for _, prefix := range []string{rootPrefix, versionPrefix} {
			variable := variableOf(prefix, old)
			uses := u.readsOf(variable)
			if uses == nil || u.isStillSet(old, prefix) {
				continue
			}
			if heir == "" || prefix == versionPrefix {
				line := u.File.Lines().Position(uses[0].Start).Line
				u.Remarks.Open(remark.Value, "line %d: $%s is empty now that %s is no dependency", line, variable, old)
				continue
			}
			var edits []text.Edit
			for _, use := range uses {
				edits = append(edits, text.Edit{Span: use, New: variableOf(prefix, heir)})
			}
			if err := u.apply(edits, nil); err != nil {
				return err
			}
			u.choose("variable", "$"+variable, "$"+variableOf(prefix, heir), heir+" takes the place of "+old)
		}
	}
	return nil
}

// readsOf finds a variable in the text, which has the branches for all CPU families. It is nil if a command sets the variable.
func (u *update) readsOf(variable string) (uses []text.Span) {
	src := u.File.Source()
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

// isStillSet reports whether the file or a module that its build loads sets a variable of a software.
func (u *update) isStillSet(software, prefix string) bool {
	variable := variableOf(prefix, software)
	sets := func(file *easyconfig.File) bool {
		return file.Name() == software || file.Param("modextravars").Get(variable).Exists() || file.Param("modextrapaths").Get(variable).Exists()
	}
	var direct []*graph.Node
	for _, e := range graph.New(u.tree).NodeOf(u.File).Edges() {
		if e.To != nil {
			direct = append(direct, e.To)
		}
	}
	return sets(u.File) || slices.ContainsFunc(graph.Closure(graph.Loaded, direct...), func(n *graph.Node) bool {
		file, err := n.Entry().Load()
		return err == nil && sets(file)
	})
}
