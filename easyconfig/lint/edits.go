package lint

import (
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxOffers bounds the fixes that one pass works out with offer, as each may cost a walk through the
// file. The others get theirs in a later round.
const maxOffers = 200

// offer attaches the fix that edit works out, unless the file is written in a way that cannot be edited.
func (p *pass) offer(f *Finding, title string, edit func() ([]text.Edit, error)) *Finding {
	p.offers++
	if p.offers <= maxOffers {
		if edits, err := edit(); err == nil {
			f.fix(title, edits...)
		}
	}
	return f
}

// ifPossible takes the result of an edit verb. A file that is written in a way that the verb cannot edit gets no fix.
func ifPossible(edits []text.Edit, err error) []text.Edit {
	if err != nil {
		return nil
	}
	return edits
}

// removal deletes an item of a parameter's value, or the parameter if nothing else is in it.
func (p *pass) removal(param string, item easyconfig.Value) ([]text.Edit, error) {
	if p.file.Param(param).Len() == 1 {
		return p.file.RemoveParam(param)
	}
	return p.file.Remove(item)
}

// renaming gives a top-level name another that the file does not use yet.
func (p *pass) renaming(from, to string) []text.Edit {
	if taken, _ := p.mentions(to); len(taken) > 0 {
		return nil
	}
	spans, _ := p.mentions(from)
	edits := make([]text.Edit, len(spans))
	for i, span := range spans {
		edits[i] = text.Edit{Span: span, New: to}
	}
	return edits
}

func bracketed(span text.Span) []text.Edit {
	return []text.Edit{{Span: text.At(span.Start), New: "["}, {Span: text.At(span.End), New: "]"}}
}
