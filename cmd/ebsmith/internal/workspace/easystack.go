package workspace

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// LocateEntry returns the path of an easystack's entry, which may also lie beside the easystack.
func (w *Workspace) LocateEntry(stack string, entry easystack.Entry) (string, error) {
	if beside := filepath.Join(filepath.Dir(stack), entry.FileName); !IsFile(w.Full(entry.FileName)) && IsFile(w.Full(beside)) {
		return beside, nil
	}
	return w.Locate(entry.FileName)
}

// LintEasystack checks that a text is an easystack whose entries exist. One from a pull request or a commit need not.
func (w *Workspace) LintEasystack(options lint.Options, target lint.Target, src string) (findings []lint.Finding) {
	report := func(rule string, line int, message string) {
		if at := (text.Position{Line: line, Column: 1}); options.Runs(rule, target.Path) {
			findings = append(findings, lint.Finding{File: target.Name, Rule: rule, Severity: lint.Error, Message: message, Start: at, End: at})
		}
	}
	stack, err := easystack.Parse(target.Name, src)
	if fault := new(easystack.Error); errors.As(err, &fault) {
		report("syntax", max(fault.Line, 1), fault.Message)
		return findings
	}
	for _, entry := range stack.Entries {
		if entry.IsFetched() || options.Tree == nil {
			continue
		}
		if _, err := w.LocateEntry(target.Name, entry); err != nil {
			_, nearest, _ := strings.Cut(err.Error(), ";")
			report("dep-missing", entry.Line, strings.TrimSuffix("no tree has "+entry.FileName+";"+nearest, ";"))
		}
	}
	if stack.SecondDocument > 0 {
		report("syntax", stack.SecondDocument, easystack.SecondDocumentAdvice)
	}
	return findings
}
