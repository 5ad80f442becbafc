package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// FindingsSARIF writes a SARIF 2.1.0 log that describes every rule. version is the program's own.
func FindingsSARIF(w io.Writer, findings []lint.Finding, version string) error {
	run := sarif.NewRun(sarif.Tool{Driver: sarif.NewVersionedDriver("ebsmith", version)}).WithColumnKind("unicodeCodePoints")
	for _, r := range lint.Rules() {
		page := RulePage(r)
		run.AddRule(r.ID).
			WithDescription(ruleSummary(r)).
			WithFullDescription(sarif.NewMultiformatMessageString(r.Finds)).
			WithHelp(sarif.NewMultiformatMessageString(page).WithMarkdown(page)).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithEnabled(r.Severity != lint.Hint).WithLevel(sarifLevel(r.Severity)))
	}
	for _, f := range findings {
		run.AddResult(sarifResult(f))
	}
	return JSON(w, sarif.Report{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: string(sarif.Version210),
		Runs:    []*sarif.Run{run},
	})
}

func sarifResult(f lint.Finding) *sarif.Result {
	file := sarif.NewSimpleArtifactLocation(fileURI(f.File))
	region := sarif.NewSimpleRegion(f.Start.Line, f.End.Line).WithStartColumn(f.Start.Column).WithEndColumn(f.End.Column)
	result := sarif.NewRuleResult(f.Rule).WithLevel(sarifLevel(f.Severity)).WithMessage(sarifText(f.Message))
	result.AddLocation(sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(file).WithRegion(region)))
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		change := sarif.NewArtifactChange(file)
		for _, e := range f.Fix.Edits {
			deleted := sarif.NewRegion().WithByteOffset(e.Start).WithByteLength(e.End - e.Start)
			change.WithReplacement(sarif.NewReplacement(deleted).WithInsertedContent(sarif.NewArtifactContent().WithText(e.New)))
		}
		result.AddFix(sarif.NewFix().WithDescription(sarifText(f.Fix.Title)).WithArtifactChanges([]*sarif.ArtifactChange{change}))
	}
	return result
}

// sarifText keeps a message literal: SARIF reads [text](target) as a link.
func sarifText(message string) *sarif.Message {
	return sarif.NewTextMessage(strings.ReplaceAll(message, "](", "] ("))
}

func sarifLevel(s lint.Severity) string {
	if s == lint.Hint {
		return "note"
	}
	return string(s)
}

func fileURI(file string) string {
	u := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		u.Scheme = "file"
	}
	return u.String()
}
