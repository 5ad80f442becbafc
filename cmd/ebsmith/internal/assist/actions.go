package assist

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// An Action is a change that the user can choose.
type Action struct {
	Title string
	// Result is the whole text after it.
	Result string
	// Mends is the problem that it is for, and Safe tells that it takes no decision.
	Mends Problem
	Safe  bool
}

// maxMended bounds the problems that get actions, each of which is tried first.
const maxMended = 10

// Actions returns those for the problems in the lines of a span.
func (b *Buffer) Actions(span text.Span) (actions []Action) {
	linter, problems := b.linted()
	from, to := text.LineStart(b.Text, span.Start), text.LineEnd(b.Text, span.End)
	problems = slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return p.Span.End < from || p.Span.Start > to })
	file, err := b.parsed()
	for _, p := range problems[:min(len(problems), maxMended)] {
		if p.Fix != nil && len(p.Fix.Edits) > 0 {
			for _, r := range linter.Fix(func(f lint.Finding) bool { return f.Rule == p.Rule && f.Start == p.Start && f.Message == p.Message }) {
				actions = append(actions, Action{capital(p.Fix.Title), r.After, p, !p.Fix.OnRequest})
			}
		}
		if err != nil {
			continue
		}
		if p.Rule == "dep-missing" {
			actions = append(actions, b.otherVersions(file, p)...)
		}
		actions = append(actions, suppression(file, p))
	}
	return actions
}

func capital(title string) string { return strings.ToUpper(title[:1]) + title[1:] }

// FixAll returns the text after all safe fixes. It leaves the file where it is.
func (b *Buffer) FixAll() string {
	linter, problems := b.linted()
	isSafe := func(f lint.Finding) bool { return f.Fix != nil && len(f.Fix.Edits) > 0 && !f.Fix.OnRequest && !f.Old }
	if slices.ContainsFunc(problems, func(p Problem) bool { return isSafe(p.Finding) }) {
		for _, r := range linter.Fix(isSafe) {
			return r.After
		}
	}
	return b.Text
}

func (b *Buffer) otherVersions(file *easyconfig.File, p Problem) (actions []Action) {
	const most = 6
	at := slices.IndexFunc(file.Dependencies(), func(dep easyconfig.Dependency) bool { return dep.Entry.Site().Start == p.Span.Start })
	if at < 0 {
		return nil
	}
	dep := file.Dependencies()[at]
	for _, spec := range b.versionsFor(file, dep.Name) {
		if len(actions) == most {
			break
		}
		edits, err := file.Replace(dep.VersionValue, file.Quote(spec.Version))
		if spec.Suffix != dep.Suffix || spec.Toolchain != dep.Toolchain {
			edits, err = file.Replace(dep.Entry, "("+file.Quote(dep.Name)+", "+file.Quote(spec.Version)+afterVersion(file, spec)+")")
		}
		edited, failure := file.Apply(edits...)
		if err == nil && failure == nil && slices.ContainsFunc(edited.Dependencies(), func(d easyconfig.Dependency) bool { return d.Spec == spec }) {
			actions = append(actions, Action{Title: "Use " + dep.Name + " " + describeVersion(spec), Result: edited.Source(), Mends: p})
		}
	}
	return actions
}

// suppression puts a comment above the line. Where that would change a value, as within a string, the comment is for the whole file.
func suppression(file *easyconfig.File, p Problem) Action {
	src := file.Source()
	above := text.Edit{Span: text.At(text.LineStart(src, p.Span.Start))}
	above.New = text.Indent(src, p.Span.Start) + "# ebsmith: ignore[" + p.Rule + "]" + text.Newline(src)
	if edited, err := file.Apply(above); err == nil && placeAt(src, above.Start).quote == "" && p.Span.End > 0 {
		return Action{Title: "Ignore " + p.Rule + " in this line", Result: edited.Source(), Mends: p}
	}
	top := text.LineStart(src, 0)
	return Action{Title: "Ignore " + p.Rule + " in this file", Result: src[:top] + "# ebsmith: ignore-file[" + p.Rule + "]" + text.Newline(src) + src[top:], Mends: p}
}

// LacksChecksums reports whether a source or a patch has none.
func (b *Buffer) LacksChecksums() bool {
	file, err := b.parsed()
	return err == nil && slices.ContainsFunc(file.Sources(), func(source easyconfig.Source) bool {
		sum := source.Checksum
		return !sum.Exists() || sum.Kind() == easyconfig.String && sum.Text() == ""
	})
}

// FillChecksums returns the text with the missing sums, and what is left for a person. It is all that uses the network.
func (b *Buffer) FillChecksums(ctx context.Context, progress func(fetch.Progress)) (result string, open []string, err error) {
	call := b.Call
	call.Progress.Download = progress
	w, err := call.OpenAt(filepath.Dir(b.Path), b.Path)
	if err != nil {
		return "", nil, err
	}
	file, err := easyconfig.Parse(b.Path, b.Text, w.Parse)
	if err != nil {
		return "", nil, err
	}
	filled, outcomes, err := checksum.Update(ctx, file, w.Finder(), checksum.Options{})
	if err != nil {
		return "", nil, err
	}
	advice := draft.Adviser{Dir: w.Dir}
	for _, outcome := range outcomes {
		if outcome.Status.NeedsPerson() {
			open = append(open, advice.Describe(outcome))
		}
	}
	return filled.Source(), open, nil
}
