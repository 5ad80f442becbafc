package origin

import (
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// compose turns the filled-in template into the draft's file. It picks the toolchain, and finds the
// easyconfigs, or else the extensions, that give the software what it requires.
func (c *creation) compose() error {
	best, err := c.bestAttempt(c.Template, c.plain)
	if err != nil {
		return c.WithTreeAdvice(err)
	}
	isAbsent := func(gap needs.Gap) bool { return !gap.Build && gap.Have.By == "" && best.higher[gap.Name] == "" }
	made, used, lacks := best.result(), c.plain, slices.ContainsFunc(best.gaps, isAbsent)
	if lacks && c.index == nil {
		flag := map[needs.Language]string{needs.Python: "--pypi", needs.R: "--cran"}[used.Language]
		made.Remarks.Note(remark.Requirement, "with %s as well, requirements that have no easyconfig become extensions", flag)
	}
	if lacks && c.bundle != nil {
		bundled, err := best.asBundle()
		if err != nil {
			return c.WithTreeAdvice(err)
		}
		if len(bundled.File.Extensions()) > 1 {
			made, used = bundled, c.bundle
			c.chooseBundle()
		} else { // the index has none of them either
			_, open := bundled.Remarks.Texts()
			for _, why := range open {
				made.Remarks.Note(remark.Requirement, "%s", why)
			}
		}
	}
	d := c.draft
	d.File, d.KnownSums, d.Choices = made.File, made.KnownSums, append(d.Choices, made.Choices...)
	for _, open := range used.Open {
		d.Remarks.Open(remark.Source, "%s", open)
	}
	d.Remarks.Add(made.Remarks...)
	for _, guess := range used.Guesses {
		d.Remarks.Note(remark.Value, "guessed %s: %s", guess.Parameter, guess.Reason)
	}
	return nil
}

// chooseBundle amends the choice of the template, if that was ours.
func (c *creation) chooseBundle() {
	_, bundle := c.indexTemplates()
	if i := slices.IndexFunc(c.draft.Choices, func(choice solve.Choice) bool { return choice.Subject == "template" }); i >= 0 {
		c.draft.Choices[i].To, c.draft.Choices[i].Reason = bundle.Name, "some of its requirements have no easyconfig"
	}
}

// asBundle adds what no easyconfig provides as extensions. What those require in turn may well have an easyconfig,
// which is then taken instead, and the extensions are chosen again.
func (a *attempt) asBundle() (*draft.Draft, error) {
	a.filled = a.bundle
	for {
		if err := a.settle(); err != nil {
			return nil, err
		}
		file := a.solved.File
		extended, err := extension.Update(a.ctx, extension.Request{
			File: file, Base: file, Trees: a.Tree, Client: a.index, Requires: a.requirementsOf(file), Progress: a.Progress.Of(workspace.LookingUp),
		})
		if err != nil {
			return nil, err
		}
		var added []requirement.Requirement
		for _, ext := range extended.File.Extensions() {
			added = append(added, requirement.Requirement{Name: ext.Name})
		}
		if a.takeOffers(needs.Gaps(file, a.Tree, a.filled.Language, added)) {
			continue
		}
		// The update has dealt with the others. It would also build numpy anew, where a higher toolchain has it.
		a.gaps = slices.DeleteFunc(a.gaps, func(gap needs.Gap) bool { return !gap.Build && a.higher[gap.Name] == "" })
		made := a.result()
		made.File, made.KnownSums = extended.File, extended.Sums
		made.Remarks.Add(extended.Remarks...)
		return made, nil
	}
}

// requirementsOf gives the software's own extension the requirements that were read for it.
func (a *attempt) requirementsOf(bundle *easyconfig.File) map[string][]requirement.Requirement {
	atRun := slices.DeleteFunc(slices.Clone(a.requirements), func(r requirement.Requirement) bool { return r.Build })
	requires := map[string][]requirement.Requirement{}
	for _, ext := range bundle.Extensions() {
		if ext.Version == bundle.Version() {
			requires[ext.Name] = atRun
		}
	}
	return requires
}

// result returns the attempt as it stands, with all that there is to say about it.
func (a *attempt) result() *draft.Draft {
	d := &draft.Draft{File: a.solved.File, Remarks: slices.Concat(a.solved.Remarks, a.lacking, a.optionalNotes(), a.unread)}
	if a.why != "" {
		d.Choices = append(d.Choices, solve.Choice{Subject: "toolchain", To: a.toolchain.String(), Reason: a.why})
	}
	for _, choice := range a.solved.Choices {
		// Where a bound decided the version, the solver has given that reason already.
		if reason := a.reasons[choice.Subject]; reason != "" && reason != choice.Reason {
			choice.Reason = reason + "; " + choice.Reason
		}
		d.Choices = append(d.Choices, choice)
	}
	for _, gap := range a.gaps {
		// The rules of a release do not see the index, nor that a bundle builds anew what a higher toolchain has.
		if gap.File == "" || a.filled == a.bundle && a.higher[gap.Name] != "" {
			d.Remarks.Add(remark.Remark{Kind: remark.Requirement, Open: true, Subject: gap.Name, Text: "it requires " + gap.String() + a.lackOf(gap)})
		}
	}
	return d
}

func (a *attempt) lackOf(gap needs.Gap) string {
	switch {
	case gap.Have.By != "":
		return fmt.Sprintf(", but %s has %s", gap.Have.By, gap.Have.Version)
	case a.higher[gap.Name] != "":
		return ", which takes --toolchain " + a.higher[gap.Name]
	}
	return ", which no easyconfig provides for " + a.toolchain.String()
}
