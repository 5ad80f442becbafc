package lint

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func orderAdvice() []Rule {
	const urls, sources = "source_urls = ['https://example.org']\n", "sources = [SOURCE_TAR_GZ]\n"
	return []Rule{{
		ID: "param-order", Severity: Hint, Scope: ScopeTree, needs: needsValues, check: checkParamOrder,
		Finds: "Parameters out of the usual order. That is `" + strings.Join(usualOrder, "`, `") + "`, with `moduleclass` last of all.",
		Why:   "Readers and diffs find their way faster when all files have one order.",
		Fix:   "Moves the parameter with its comments, unless a variable would be read too early.",
		Bad:   Example{Text: sources + urls},
		Good:  Example{Text: urls + sources},
	}}
}

var usualOrder = []string{
	"easyblock", "name", "version", "versionsuffix", "homepage", "description", "toolchain", "toolchainopts",
	"source_urls", "sources", "patches", "checksums", "builddependencies", "dependencies", "exts_list",
	"sanity_check_paths", "sanity_check_commands",
}

// rankOf returns the place in the usual order of what a top-level statement assigns, or -1.
func (p *pass) rankOf(statement int) int {
	return slices.Index(usualOrder, p.facts().CanonicalParameter(assignedName(p.module.Body[statement])))
}

// checkParamOrder reports only the first parameter out of place, as each move changes what is left.
func checkParamOrder(p *pass) {
	body := p.module.Body
	var ranks, statements []int // of the parameters so far, rising
	for i, statement := range body {
		rank := p.rankOf(i)
		at, repeated := slices.BinarySearch(ranks, rank)
		switch {
		case statement.Kind != syntax.Assign || rank < 0 || repeated:
		case at == len(ranks):
			ranks, statements = append(ranks, rank), append(statements, i)
		default:
			f := p.report(statement.Kids[0].Span, "%s usually comes before %s; move it", assignedName(statement), assignedName(body[statements[at]]))
			p.offerMove(f, i, statements[at])
			return
		}
	}
	if i := slices.IndexFunc(body, func(s *syntax.Node) bool { return assignedName(s) == "moduleclass" }); i >= 0 && i < len(body)-1 {
		p.offerMove(p.report(body[i].Kids[0].Span, "moduleclass usually comes last; move it"), i, len(body))
	}
}

// offerMove attaches a fix that moves a statement before another, or to the end. Later statements that add to
// the same parameter move with it, and so do the statements of its paragraph that belong in the same place.
func (p *pass) offerMove(f *Finding, from, before int) {
	body, last := p.module.Body, from
	for next := from + 1; next < len(body); next++ {
		follows := before < len(body) && p.rankOf(next) > p.rankOf(last) && p.rankOf(next) < p.rankOf(before) &&
			!p.hasBlankLine(body[last].Span.End, body[next].Span.Start)
		if !follows && assignedName(body[next]) != assignedName(body[last]) {
			break
		}
		last = next
	}
	cut := text.Span{Start: p.withCommentsAbove(from), End: text.NextLine(p.src, body[last].Span.End)}
	insert := p.insertion(strings.TrimRight(cut.Of(p.src), "\r\n"), from, before)
	blankAt := func(at int) bool { return strings.TrimSpace(p.src[at:text.NextLine(p.src, at)]) == "" }
	if above := text.LineStart(p.src, max(cut.Start-1, 0)); blankAt(above) && blankAt(cut.End) {
		cut.Start = above
	}
	edits := []text.Edit{insert, {Span: cut}}
	if moved, err := p.file.Apply(edits...); err == nil && len(easyconfig.Changed(p.file, moved)) == 0 {
		f.fix("move "+assignedName(body[from]), edits...)
	}
}

// insertion puts the lines of a statement before another: into the paragraph of its group, or into a new one.
func (p *pass) insertion(lines string, from, before int) text.Edit {
	body, newline := p.module.Body, text.Newline(p.src)
	if before == len(body) {
		return text.Edit{Span: text.At(len(p.src)), New: newline + lines + newline}
	}
	groups, _ := p.facts().ParameterOrder()
	sameGroup := func(other int) bool {
		return slices.ContainsFunc(groups, func(group []string) bool {
			// Each list of dependencies is a paragraph of its own.
			return !slices.Contains(group, "dependencies") &&
				slices.Contains(group, assignedName(body[from])) && slices.Contains(group, assignedName(body[other]))
		})
	}
	at := text.At(p.withCommentsAbove(before))
	switch {
	case sameGroup(before) || !p.hasBlankLine(body[before].Span.End, body[from].Span.Start):
		return text.Edit{Span: at, New: lines + newline}
	case before > 0 && sameGroup(before-1):
		return text.Edit{Span: text.At(text.NextLine(p.src, body[before-1].Span.End)), New: lines + newline}
	}
	return text.Edit{Span: at, New: lines + newline + newline}
}

func (p *pass) hasBlankLine(from, to int) bool {
	return strings.Contains(p.src[from:to], "\n"+text.Newline(p.src))
}

// withCommentsAbove returns where a top-level statement begins, with the comment lines right above it.
// Those that open the file are its header, and belong to no statement.
func (p *pass) withCommentsAbove(statement int) int {
	start := p.module.Body[statement].Span.Start
	if statement == 0 {
		return text.LineStart(p.src, start)
	}
	return p.module.CommentsAbove(start)
}
