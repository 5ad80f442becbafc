package filerules

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// OrderAdvice is about the order of the parameters.
func OrderAdvice() []lint.Rule {
	const urls, sources = "source_urls = ['https://example.org']\n", "sources = [SOURCE_TAR_GZ]\n"
	return []lint.Rule{{
		ID: "param-order", Severity: lint.Hint, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkParamOrder,
		Finds: "Parameters out of the usual order. That is `" + strings.Join(usualOrder, "`, `") + "`, with `moduleclass` last of all.",
		Why:   "Readers and diffs find their way faster when all files have one order.",
		Fix:   "Moves the parameter with its comments, unless a variable would be read too early.",
		Bad:   lint.Example{Text: sources + urls},
		Good:  lint.Example{Text: urls + sources},
	}}
}

var usualOrder = []string{
	"easyblock", "name", "version", "versionsuffix", "homepage", "description", "toolchain", "toolchainopts",
	"source_urls", "sources", "patches", "checksums", "builddependencies", "dependencies", "exts_list",
	"sanity_check_paths", "sanity_check_commands",
}

// rankOf returns the place in the usual order of what a top-level statement assigns, or -1.
func rankOf(p *lint.Pass, statement int) int {
	return slices.Index(usualOrder, p.Facts().CanonicalParameter(inspect.AssignedName(inspect.Module(p).Body[statement])))
}

// checkParamOrder reports only the first parameter out of place, as each move changes what is left.
func checkParamOrder(p *lint.Pass) {
	body := inspect.Module(p).Body
	var ranks, statements []int // of the parameters so far, rising
	for i, statement := range body {
		rank := rankOf(p, i)
		at, repeated := slices.BinarySearch(ranks, rank)
		switch {
		case statement.Kind != syntax.Assign || rank < 0 || repeated:
		case at == len(ranks):
			ranks, statements = append(ranks, rank), append(statements, i)
		default:
			f := p.Report(statement.Kids[0].Span, "%s usually comes before %s; move it", inspect.AssignedName(statement), inspect.AssignedName(body[statements[at]]))
			offerMove(p, f, i, statements[at])
			return
		}
	}
	if i := slices.IndexFunc(body, func(s *syntax.Node) bool { return inspect.AssignedName(s) == "moduleclass" }); i >= 0 && i < len(body)-1 {
		offerMove(p, p.Report(body[i].Kids[0].Span, "moduleclass usually comes last; move it"), i, len(body))
	}
}

// offerMove attaches a fix that moves a statement before another, or to the end. Later statements that add to
// the same parameter move with it, and so do the statements of its paragraph that belong in the same place.
func offerMove(p *lint.Pass, f *lint.Finding, from, before int) {
	body, last := inspect.Module(p).Body, from
	for next := from + 1; next < len(body); next++ {
		follows := before < len(body) && rankOf(p, next) > rankOf(p, last) && rankOf(p, next) < rankOf(p, before) &&
			!hasBlankLine(p, body[last].Span.End, body[next].Span.Start)
		if !follows && inspect.AssignedName(body[next]) != inspect.AssignedName(body[last]) {
			break
		}
		last = next
	}
	cut := text.Span{Start: withCommentsAbove(p, from), End: text.NextLine(p.Source, body[last].Span.End)}
	insert := insertion(p, strings.TrimRight(cut.Of(p.Source), "\r\n"), from, before)
	blankAt := func(at int) bool { return strings.TrimSpace(p.Source[at:text.NextLine(p.Source, at)]) == "" }
	if above := text.LineStart(p.Source, max(cut.Start-1, 0)); blankAt(above) && blankAt(cut.End) {
		cut.Start = above
	}
	edits := []text.Edit{insert, {Span: cut}}
	if moved, err := p.File.Apply(edits...); err == nil && len(easyconfig.Changed(p.File, moved)) == 0 {
		f.WithFix("move "+inspect.AssignedName(body[from]), edits...)
	}
}

// insertion puts the lines of a statement before another: into the paragraph of its group, or into a new one.
func insertion(p *lint.Pass, lines string, from, before int) text.Edit {
	body, newline := inspect.Module(p).Body, text.Newline(p.Source)
	if before == len(body) {
		return text.Edit{Span: text.At(len(p.Source)), New: newline + lines + newline}
	}
	groups, _ := p.Facts().ParameterOrder()
	sameGroup := func(other int) bool {
		return slices.ContainsFunc(groups, func(group []string) bool {
			// Each list of dependencies is a paragraph of its own.
			return !slices.Contains(group, "dependencies") &&
				slices.Contains(group, inspect.AssignedName(body[from])) && slices.Contains(group, inspect.AssignedName(body[other]))
		})
	}
	at := text.At(withCommentsAbove(p, before))
	switch {
	case sameGroup(before) || !hasBlankLine(p, body[before].Span.End, body[from].Span.Start):
		return text.Edit{Span: at, New: lines + newline}
	case before > 0 && sameGroup(before-1):
		return text.Edit{Span: text.At(text.NextLine(p.Source, body[before-1].Span.End)), New: lines + newline}
	}
	return text.Edit{Span: at, New: lines + newline + newline}
}

func hasBlankLine(p *lint.Pass, from, to int) bool {
	return strings.Contains(p.Source[from:to], "\n"+text.Newline(p.Source))
}

// withCommentsAbove returns where a top-level statement begins, with the comment lines right above it.
// Those that open the file are its header, and belong to no statement.
func withCommentsAbove(p *lint.Pass, statement int) int {
	start := inspect.Module(p).Body[statement].Span.Start
	if statement == 0 {
		return text.LineStart(p.Source, start)
	}
	return inspect.Module(p).CommentsAbove(start)
}
