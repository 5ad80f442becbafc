package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// The parts of SARIF 2.1.0 that we write.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string       `json:"id"`
		Short    sarifMessage `json:"shortDescription"`
		Full     sarifMessage `json:"fullDescription"`
		Help     sarifMessage `json:"help"`
		Defaults struct {
			Enabled bool   `json:"enabled"`
			Level   string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifMessage struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Fixes     []sarifFix      `json:"fixes,omitempty"`
	}
	sarifLocation struct {
		Physical sarifPlace `json:"physicalLocation"`
	}
	sarifPlace struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifFix struct {
		Description sarifMessage  `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifBytes   `json:"deletedRegion"`
		Inserted sarifMessage `json:"insertedContent"`
	}
	sarifBytes struct {
		Offset int `json:"byteOffset"`
		Length int `json:"byteLength"`
	}
)

// FindingsSARIF writes a SARIF 2.1.0 log that describes every rule. version is the program's own.
func FindingsSARIF(w io.Writer, findings []lint.Finding, version string) error {
	rules := lint.Rules()
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: make([]sarifResult, len(findings))}
	run.Tool.Driver = sarifDriver{Name: "ebsmith", Version: version}
	for _, r := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(r))
	}
	for i, f := range findings {
		run.Results[i] = sarifResultOf(f, slices.IndexFunc(rules, func(r lint.Rule) bool { return r.ID == f.Rule }))
	}
	return JSON(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func sarifRuleOf(r lint.Rule) sarifRule {
	page := RulePage(r)
	rule := sarifRule{
		ID:    r.ID,
		Short: sarifMessage{Text: ruleSummary(r)},
		Full:  sarifMessage{Text: r.Finds},
		Help:  sarifMessage{Text: page, Markdown: page},
	}
	rule.Defaults.Enabled, rule.Defaults.Level = r.Severity != lint.Hint, sarifLevel(r.Severity)
	return rule
}

func sarifResultOf(f lint.Finding, ruleIndex int) sarifResult {
	artifact := sarifArtifact{fileURI(f.File)}
	result := sarifResult{
		RuleID:    f.Rule,
		RuleIndex: ruleIndex,
		Level:     sarifLevel(f.Severity),
		Message:   sarifText(f.Message),
		Locations: []sarifLocation{{sarifPlace{artifact, sarifRegion{f.Start.Line, f.Start.Column, f.End.Line, f.End.Column}}}},
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		change := sarifChange{Artifact: artifact}
		for _, e := range f.Fix.Edits {
			change.Replacements = append(change.Replacements,
				sarifReplacement{sarifBytes{e.Start, e.End - e.Start}, sarifMessage{Text: e.New}})
		}
		result.Fixes = []sarifFix{{sarifText(f.Fix.Title), []sarifChange{change}}}
	}
	return result
}

// sarifText keeps a message literal: SARIF reads [text](target) as a link.
func sarifText(message string) sarifMessage {
	return sarifMessage{Text: strings.ReplaceAll(message, "](", "] (")}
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
