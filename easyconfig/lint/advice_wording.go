package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// wordingAdvice is about names and texts that people read.
func wordingAdvice() []Rule {
	patched := func(name string) Example {
		return Example{Text: "patches = ['" + name + "']\n", Files: map[string]string{"d/Demo/" + name: "Use the toolchain's compiler.\n"}}
	}
	return []Rule{{
		ID: "patch-name", Severity: Warning, Scope: ScopePR, needs: needsValues, check: checkPatchName,
		Finds: "A patch that the software's other files do not use, and whose name starts neither with the software's nor with that of a dependency or a part.",
		Why:   "Names such as `Demo-1.0_fix-cc.patch` tell for which version a patch was made, and do not collide in a flat folder.",
		Bad:   patched("fix-cc.patch"),
		Good:  patched("Demo-1.0_fix-cc.patch"),
	}, {
		ID: "description-blank", Severity: Warning, Scope: ScopePR, needs: needsValues, check: checkDescriptionBlank,
		Finds: "In a new file, a `description` whose first line starts with a blank.",
		Why:   "`module whatis` shows the blank.",
		Fix:   "Removes the blanks.", OnRequest: true,
		Bad:  Example{Text: "description = \" A demo.\"\n"},
		Good: Example{Text: "description = \"A demo.\"\n"},
	}}
}

func checkPatchName(p *pass) {
	if !p.file.Param("patches").Truth() {
		return
	}
	stems := []string{p.file.Name()}
	for _, dep := range p.file.Dependencies() {
		stems = append(stems, dep.Name)
	}
	for _, part := range slices.Concat(p.file.Extensions(), p.file.Components()) {
		stems = append(stems, part.Name)
	}
	for _, source := range p.file.SourceLists()[0].Sources {
		_, elsewhere := source.Location()
		if !source.IsPatch() || elsewhere || !isLocalPatch(source.Name) || !p.canAffordMore() {
			continue
		}
		startsWith := func(stem string) bool {
			word, _, _ := strings.Cut(facts.PythonName(stem), "-")
			return strings.HasPrefix(facts.PythonName(source.Name), word)
		}
		if !slices.ContainsFunc(stems, startsWith) && !p.othersMention(source.Name) {
			p.report(source.Spec.Site(), "name the patch after the software and its version, as in %s-%s_%s", p.file.Name(), p.file.Version(), source.Name)
		}
	}
}

// othersMention reports whether another file of the software has a text.
func (p *pass) othersMention(text string) bool {
	return p.tree != nil && slices.ContainsFunc(p.tree.Entries(p.file.Name()), func(entry *tree.Entry) bool {
		src, _ := entry.Source() // a file that cannot be read mentions nothing
		return entry.IsSettled() && entry.FileName != p.fileName() && strings.Contains(src, text)
	})
}

func checkDescriptionBlank(p *pass) {
	description := p.file.Param("description")
	written := description.Site().Of(p.src)
	inside := strings.TrimLeft(written, `'"`)
	blanks := len(inside) - len(strings.TrimLeft(inside, " "))
	if blanks > 0 && strings.HasPrefix(description.Text(), " ") && p.added() {
		start := description.Site().End - len(inside)
		span := text.Span{Start: start, End: start + blanks}
		p.report(span, "the description starts with a blank; remove it").fix("remove the blanks", text.Edit{Span: span}).changing("description")
	}
}
