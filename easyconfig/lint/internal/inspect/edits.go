package inspect

import (
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// IfPossible takes the result of an edit verb. A file that is written in a way that the verb cannot edit gets no fix.
func IfPossible(edits []text.Edit, err error) []text.Edit {
	if err != nil {
		return nil
	}
	return edits
}

// Removal deletes an item of a parameter's value, or the parameter if nothing else is in it.
func Removal(p *lint.Pass, param string, item easyconfig.Value) ([]text.Edit, error) {
	if p.File.Param(param).Len() == 1 {
		return p.File.RemoveParam(param)
	}
	return p.File.Remove(item)
}

// Renaming gives a top-level name another that the file does not use yet.
func Renaming(p *lint.Pass, from, to string) []text.Edit {
	if taken, _ := Mentions(p, to); len(taken) > 0 {
		return nil
	}
	spans, _ := Mentions(p, from)
	edits := make([]text.Edit, len(spans))
	for i, span := range spans {
		edits[i] = text.Edit{Span: span, New: to}
	}
	return edits
}

// Bracketed makes a list of an expression.
func Bracketed(span text.Span) []text.Edit {
	return []text.Edit{{Span: text.At(span.Start), New: "["}, {Span: text.At(span.End), New: "]"}}
}

// OfferRemoval attaches a fix that removes a dependency, and its list if that would be left empty.
func OfferRemoval(p *lint.Pass, f *lint.Finding, dep easyconfig.Dependency) {
	list := dep.Role.Param()
	p.Offer(f, "remove "+dep.Name, func() ([]text.Edit, error) {
		if dep.Iteration > 0 {
			return p.File.Remove(dep.Entry)
		}
		return Removal(p, list, dep.Entry)
	}).Changing(list)
}
