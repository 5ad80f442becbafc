package draft

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// maxNotesOfRule keeps a bundle with one fault in each extension from drowning the other notes.
const maxNotesOfRule = 3

// lint is the last step, and takes all drafts at once, since they share the rules' view of the tree. It mends the tree-wide
// errors that have a safe fix. The errors that remain, of any scope, are open points unless the base has them too; all other findings are notes, but for the risks of a first file and of a patch on a new source.
func (p *pipeline) lint() (err error) {
	if p.lintOptions, err = p.LintOptions(lint.Selection{}); err != nil {
		return err
	}
	p.judge.Join(&p.lintOptions)
	findings, err := p.lintInTree(p.drafts, false)
	if err != nil {
		return err
	}
	faulty := slices.DeleteFunc(slices.Clone(p.drafts), func(d *Draft) bool {
		return !slices.ContainsFunc(findings[d], func(f lint.Finding) bool { return f.Severity == lint.Error && !alreadySaid(d, f) })
	})
	ofBases, err := p.lintInTree(slices.DeleteFunc(slices.Clone(faulty), func(d *Draft) bool { return d.Base == nil }), true)
	if err != nil {
		return err
	}
	mended, err := p.mend(slices.DeleteFunc(faulty, func(d *Draft) bool { return slices.Contains(p.plan.Present, d) }), ofBases)
	if err != nil {
		return err
	}
	again, err := p.lintInTree(mended, false)
	for _, d := range mended {
		findings[d] = again[d]
	}
	for _, d := range p.drafts {
		d.leaveToRules(findings[d])
		d.takeFindings(slices.DeleteFunc(findings[d], func(f lint.Finding) bool { return alreadySaid(d, f) }), ofBases[d])
	}
	return err
}

// mend applies the safe fixes, and returns the drafts that have changed. A site's files keep what their bases have.
// So do those that take a donor's change, of which only the layout is mended: a second run must find the change as it was made.
func (p *pipeline) mend(drafts []*Draft, ofBases map[*Draft][]lint.Finding) (mended []*Draft, err error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	byPath, kept := map[string]*Draft{}, map[[2]string]bool{}
	for _, d := range drafts {
		byPath[d.File.Path()] = d
		isSite := p.lintOptions.IsSite(workspace.LintPath(d.File.Path()))
		for _, f := range ofBases[d] {
			kept[[2]string{d.File.Path(), findingKey(f)}] = isSite || d.Donor != nil
		}
	}
	for _, r := range p.linterInTree(drafts, false).Fix(func(f lint.Finding) bool {
		if rule, _ := release.Catalogue().Lookup(f.Rule); !rule.Style && byPath[f.File] != nil && byPath[f.File].Donor != nil {
			return false
		}
		return isTreeError(f) && f.Fix != nil && len(f.Fix.Edits) > 0 && !f.Fix.OnRequest && !kept[[2]string{f.File, findingKey(f)}]
	}) {
		d := byPath[r.Target.Name]
		if d.File, err = easyconfig.Parse(d.File.Path(), r.After, p.Parse); err != nil {
			return nil, err
		}
		d.Remarks.Note(remark.Lint, "fixed on the way: %s", lint.RulesOf(r.Fixed))
		mended = append(mended, d)
	}
	return mended, nil
}

// isTreeError leaves out the rules of a release, whose edits the steps before have made with their reasons.
func isTreeError(f lint.Finding) bool {
	rule, _ := release.Catalogue().Lookup(f.Rule) // a finding's rule is declared
	return (f.Severity == lint.Error || rule.Style) && rule.Scope == lint.ScopeTree && !isOfRelease(f)
}

// leaveToRules drops what an origin has said of a requirement that a rule finds to be an error.
func (d *Draft) leaveToRules(findings []lint.Finding) {
	d.Remarks = slices.DeleteFunc(d.Remarks, func(r remark.Remark) bool {
		return r.Kind == remark.Requirement && r.Subject != "" &&
			slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Severity == lint.Error && f.Subject == r.Subject })
	})
}

// alreadySaid reports whether an earlier step has told what a finding is about: a missing dependency,
// a checksum that it had to leave empty, or the same subject.
func alreadySaid(d *Draft, f lint.Finding) bool {
	if f.File != d.File.Path() {
		return false
	}
	line := d.File.Lines().Line(f.Start.Line).Of(d.File.Source())
	if f.Subject != "" && slices.ContainsFunc(d.Remarks, func(r remark.Remark) bool { return r.Subject == f.Subject && (r.Open || f.Severity != lint.Error) }) {
		return true
	}
	return f.Rule == "dep-missing" && d.Remarks.HasOpenOf(remark.Missing) ||
		f.Rule == "checksum-not-sha256" && d.Remarks.HasOpenOf(remark.Checksum) && (strings.Contains(line, "''") || strings.Contains(line, `""`))
}

func (d *Draft) takeFindings(findings, ofBase []lint.Finding) {
	inherited, noted := map[string]int{}, map[string]int{}
	for _, f := range ofBase {
		inherited[findingKey(f)]++
	}
	for _, f := range findings {
		place := "line " + strconv.Itoa(f.Start.Line)
		if f.File != d.File.Path() {
			place = filepath.Base(f.File)
		}
		kind := remark.Lint
		if isOfRelease(f) {
			kind = remark.Requirement
		}
		inherited[findingKey(f)]--
		if f.Severity == lint.Error && inherited[findingKey(f)] < 0 || d.IsFirst && isRiskOfRelease(f) || d.isUnprovenPatch(f) {
			d.Remarks.Add(remark.Remark{Kind: kind, Open: true, Rule: f.Rule, Text: place + ": " + d.word(f)})
			continue
		}
		if f.MayStopBuild() {
			kind = remark.Risk
		}
		if f.Severity == lint.Error && isOfRelease(f) {
			f.Message += "; the base has that too"
		}
		noted[f.Rule]++
		if noted[f.Rule] <= maxNotesOfRule {
			d.Remarks.Add(remark.Remark{Kind: kind, Rule: f.Rule, Text: place + ": " + d.word(f)})
		} else if noted[f.Rule] == maxNotesOfRule+1 {
			d.Remarks.Note(remark.Lint, "`ebsmith lint%s` shows more findings of %s", map[bool]string{true: " --sources"}[isOfRelease(f)], f.Rule)
		}
	}
}

func isOfRelease(f lint.Finding) bool {
	rule, _ := release.Catalogue().Lookup(f.Rule) // a finding's rule is declared
	return rule.Needs == lint.NeedsSources
}

func isRiskOfRelease(f lint.Finding) bool {
	rule, _ := release.Catalogue().Lookup(f.Rule) // a finding's rule is declared
	return rule.Needs == lint.NeedsSources && rule.Harm == lint.MayStop
}

// isUnprovenPatch reports whether a finding is about a patch that could not be shown to fit a new source.
func (d *Draft) isUnprovenPatch(f lint.Finding) bool {
	return f.Rule == release.PatchRule && d.Base != nil &&
		slices.ContainsFunc(d.changedArchives(), func(archive easyconfig.Source) bool { return slices.Contains(f.Faults(), archive.Name) })
}

// word adds to a finding's message what kept the steps from settling it.
func (d *Draft) word(f lint.Finding) string {
	message := f.Message
	if why := d.hindrances[f.Subject]; why != "" {
		message += "; " + why
	} else if d.Pins[f.Subject] != "" && f.Rule == release.VersionRule {
		message += "; it is pinned"
	}
	return strings.TrimSuffix(message+" ["+f.Rule+"]\n"+f.Quote, "\n")
}

// findingKey is the same for a finding in the base and in the draft, where only versions and lines differ.
func findingKey(f lint.Finding) string {
	if isOfRelease(f) && f.Faults() != nil {
		return f.Rule + string(f.Severity) + strings.Join(f.Faults(), " ")
	}
	return f.Rule + strings.Join(strings.FieldsFunc(f.Message, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
