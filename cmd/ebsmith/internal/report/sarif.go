package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// The parts of SARIF 2.1.0 that are written.
type (
	sarifLog struct {
		Version string      `json:"version"`
		Schema  string      `json:"$schema"`
		Runs    [1]sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Rules   []sarifRule `json:"rules"`
				Version string      `json:"version"`
			} `json:"driver"`
		} `json:"tool"`
		Results    []sarifResult `json:"results"`
		ColumnKind string        `json:"columnKind"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Default struct {
			Enabled bool   `json:"enabled"`
			Level   string `json:"level"`
		} `json:"defaultConfiguration"`
		Help sarifText `json:"help"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifResult struct {
		RuleID    string    `json:"ruleId"`
		RuleIndex int       `json:"ruleIndex"`
		Level     string    `json:"level"`
		Message   sarifText `json:"message"`
		Locations [1]struct {
			Place sarifPlace `json:"physicalLocation"`
		} `json:"locations"`
		Fixes []sarifFix `json:"fixes,omitempty"`
	}
	sarifPlace struct {
		File struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region       sarifRegion        `json:"region,omitzero"`
		Replacements []sarifReplacement `json:"replacements,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     [1]sarifPlace `json:"artifactChanges"`
	}
	sarifReplacement struct {
		Deleted struct {
			Offset int `json:"byteOffset"`
			Length int `json:"byteLength"`
		} `json:"deletedRegion"`
		Inserted sarifText `json:"insertedContent"`
	}
)

// FindingsSARIF writes a SARIF 2.1.0 log that describes every rule. version is the program's own.
func FindingsSARIF(w io.Writer, findings []lint.Finding, version string) error {
	run := sarifRun{Results: []sarifResult{}, ColumnKind: "unicodeCodePoints"}
	driver, indexOf := &run.Tool.Driver, map[string]int{}
	driver.Name, driver.Version = "ebsmith", version
	for i, r := range release.Catalogue().Rules() {
		page := RulePage(r)
		rule := sarifRule{ID: r.ID, Short: sarifText{Text: ruleSummary(r)}, Full: sarifText{Text: r.Finds}, Help: sarifText{page, page}}
		rule.Default.Enabled, rule.Default.Level = r.Severity != lint.Hint, sarifLevel(r.Severity)
		driver.Rules = append(driver.Rules, rule)
		indexOf[r.ID] = i
	}
	for _, f := range findings {
		result := sarifResult{RuleID: f.Rule, RuleIndex: indexOf[f.Rule], Level: sarifLevel(f.Severity), Message: sarifMessage(f.Message), Fixes: sarifFixes(f)}
		place := &result.Locations[0].Place
		place.File.URI, place.Region = fileURI(f.File), sarifRegion{f.Start.Line, f.Start.Column, f.End.Line, f.End.Column}
		run.Results = append(run.Results, result)
	}
	return JSON(w, sarifLog{"2.1.0", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", [1]sarifRun{run}})
}

func sarifFixes(f lint.Finding) []sarifFix {
	if f.Fix == nil || len(f.Fix.Edits) == 0 {
		return nil
	}
	var change sarifPlace
	change.File.URI = fileURI(f.File)
	for _, e := range f.Fix.Edits {
		if text.Redact(e.New) != e.New {
			return nil // with its credentials hidden, the fix would break the address
		}
		replacement := sarifReplacement{Inserted: sarifText{Text: e.New}}
		replacement.Deleted.Offset, replacement.Deleted.Length = e.Start, e.End-e.Start
		change.Replacements = append(change.Replacements, replacement)
	}
	return []sarifFix{{sarifMessage(f.Fix.Title), [1]sarifPlace{change}}}
}

// sarifMessage keeps a message literal: SARIF reads [text](target) as a link.
func sarifMessage(message string) sarifText {
	return sarifText{Text: strings.ReplaceAll(message, "](", "] (")}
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
