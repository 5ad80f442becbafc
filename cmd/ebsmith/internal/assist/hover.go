package assist

import (
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Hover returns plain text about what stands at an offset, and its bytes. The text is "" if there is nothing to say.
func (b *Buffer) Hover(offset int) (about string, span text.Span) {
	file, at, word := b.evaluate(offset), placeAt(b.Text, offset), wordAround(b.Text, offset)
	if at.inComment {
		return "", word
	}
	if at.quote == "" {
		if about := b.aboutName(file, word); about != "" {
			return about, word
		}
	} else if template, found := templateAround(b.Text, offset); found {
		return aboutTemplate(file, template), template
	}
	if mention, found := b.mentionAt(file, offset); found {
		return b.aboutMention(file, mention), mention.span
	}
	return "", word
}

func templateAround(src string, offset int) (span text.Span, found bool) {
	span.Start = strings.LastIndex(src[:min(offset+len("%("), len(src))], "%(")
	if span.Start < 0 {
		return span, false
	}
	end := span.Start + len("%(") + wordAround(src[span.Start+len("%("):], 0).End
	span.End = end + len(")s")
	return span, strings.HasPrefix(src[end:], ")s") && offset < span.End
}

func aboutTemplate(file *easyconfig.File, span text.Span) string {
	written := span.Of(file.Source())
	value := file.Resolve(written)
	for _, list := range file.SourceLists()[1:] {
		if list.Owner.Entry.Span().Contains(span) {
			value = list.Resolve(written)
		}
	}
	if value == written {
		return written + " has no value until the software is built"
	}
	return written + " = " + value
}

func (b *Buffer) aboutName(file *easyconfig.File, word text.Span) string {
	const most = 500
	name, known := word.Of(b.Text), b.Parse.Facts
	if python, isConstant := known.Constant(name); isConstant {
		return name + " = " + python + resolved(file, python)
	}
	var lines []string
	if value := file.Param(name); value.Exists() {
		code := fmt.Sprintf("%.*s", most, value)
		lines = append(lines, name+" = "+code+resolved(file, code))
	}
	if name = known.CanonicalParameter(name); file.Default(name).Exists() {
		lines = append(lines, "a parameter of "+ownerOf(known, file.Easyblock(), name)+"; default: "+file.Default(name).String())
	}
	return strings.Join(lines, "\n\n")
}

func resolved(file *easyconfig.File, code string) string {
	if file.Resolve(code) == code {
		return ""
	}
	return "\nwhich is " + file.Resolve(code)
}

// ownerOf returns the most basic class that gives an easyblock a parameter.
func ownerOf(known *facts.Set, block *facts.Easyblock, parameter string) string {
	if _, isOwn := block.Parameter(parameter); !isOwn {
		return "every easyblock"
	}
	for _, class := range known.EasyblockNames() {
		ancestor, _ := known.Easyblock(class)
		if _, has := ancestor.Parameter(parameter); block.Is(class) && has {
			block = ancestor
		}
	}
	return block.Name
}

// A mention is a dependency or the toolchain, where it is written.
type mention struct {
	spec  easyconfig.Spec
	span  text.Span
	entry *tree.Entry // nil if no tree has it
}

func (b *Buffer) mentionAt(file *easyconfig.File, offset int) (mention, bool) {
	for _, dep := range file.Dependencies() {
		if span := dep.Entry.Span(); span.Contains(text.At(offset)) && !dep.External {
			return mention{dep.Spec, span, b.Tree.Resolve(file.Toolchain(), dep.Spec)}, true
		}
	}
	toolchain, span := file.Toolchain(), file.Param("toolchain").Site()
	spec := easyconfig.Spec{Name: toolchain.Name, Version: toolchain.Version}
	return mention{spec, span, b.Tree.Find(spec)}, span.Contains(text.At(offset)) && !toolchain.IsZero() && !toolchain.IsSystem()
}

func (b *Buffer) aboutMention(file *easyconfig.File, m mention) string {
	const mostOthers = 12
	lines := []string{"no easyconfig provides " + m.spec.Name + " " + m.spec.Version + m.spec.Suffix}
	if m.entry != nil {
		lines[0] = m.entry.FileName
		if other, err := m.entry.Peek(); err == nil {
			lines = append(lines, strings.Join(strings.Fields(other.Resolve(other.Param("description").Text())), " "))
		}
	}
	var others []string
	for _, spec := range b.versionsFor(file, m.spec.Name) {
		if spec.Version+spec.Suffix != m.spec.Version+m.spec.Suffix {
			others = append(others, describeVersion(spec))
		}
	}
	if others != nil {
		lines = append(lines, "other versions: "+text.Some(others, mostOthers))
	}
	return strings.Join(lines, "\n\n")
}
