package filerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// WordingAdvice is about names and texts that people read.
func WordingAdvice() []lint.Rule {
	patched := func(name string) lint.Example {
		return lint.Example{Text: "patches = ['" + name + "']\n", Files: map[string]string{"d/Demo/" + name: "Use the toolchain's compiler.\n"}}
	}
	return []lint.Rule{{
		ID: "patch-name", Severity: lint.Warning, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkPatchName,
		Finds: "A patch that the software's other files do not use, and whose name starts neither with the software's nor with that of a dependency or a part.",
		Why:   "Names such as `Demo-1.0_fix-cc.patch` tell for which version a patch was made, and do not collide in a flat folder.",
		Bad:   patched("fix-cc.patch"),
		Good:  patched("Demo-1.0_fix-cc.patch"),
	}, {
		ID: "description-blank", Severity: lint.Warning, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkDescriptionBlank,
		Finds: "In a new file, a `description` whose first line starts with a blank.",
		Why:   "`module whatis` shows the blank.",
		Fix:   "Removes the blanks.", OnRequest: true,
		Bad:  lint.Example{Text: "description = \" A demo.\"\n"},
		Good: lint.Example{Text: "description = \"A demo.\"\n"},
	}}
}

func checkPatchName(p *lint.Pass) {
	if !p.File.Param("patches").Truth() {
		return
	}
	stems := []string{p.File.Name()}
	for _, dep := range p.File.Dependencies() {
		stems = append(stems, dep.Name)
	}
	for _, part := range p.File.Parts() {
		stems = append(stems, part.Name)
	}
	for _, source := range p.File.SourceLists()[0].Sources {
		_, elsewhere := source.Location()
		if !source.IsPatch() || elsewhere || !lint.IsLocalPatch(source.Name) || !p.CanAffordMore() {
			continue
		}
		startsWith := func(stem string) bool {
			word, _, _ := strings.Cut(facts.PythonName(stem), "-")
			return strings.HasPrefix(facts.PythonName(source.Name), word)
		}
		if !slices.ContainsFunc(stems, startsWith) && !othersMention(p, source.Name) {
			p.Report(source.Spec.Site(), "name the patch after the software and its version, as in %s-%s_%s", p.File.Name(), p.File.Version(), source.Name)
		}
	}
}

// othersMention reports whether another file of the software has a text.
func othersMention(p *lint.Pass, text string) bool {
	return p.Tree != nil && slices.ContainsFunc(p.Tree.ReadEntries(p.File.Name()), func(entry *tree.Entry) bool {
		src, _ := entry.Source() // a file that cannot be read mentions nothing
		return entry.IsSettled() && entry.FileName != p.FileName() && strings.Contains(src, text)
	})
}

func checkDescriptionBlank(p *lint.Pass) {
	description := p.File.Param("description")
	written := description.Site().Of(p.Source)
	inside := strings.TrimLeft(written, `'"`)
	blanks := len(inside) - len(strings.TrimLeft(inside, " "))
	if blanks > 0 && strings.HasPrefix(description.Text(), " ") && p.Added() {
		start := description.Site().End - len(inside)
		span := text.Span{Start: start, End: start + blanks}
		p.Report(span, "the description starts with a blank; remove it").WithFix("remove the blanks", text.Edit{Span: span}).Changing("description")
	}
}
