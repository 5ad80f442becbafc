package workspace

import (
	"errors"
	"io/fs"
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

// LintEasystack checks that a text is an easystack whose entries exist in the files and the tree of options.
// One from a pull request or a commit need not.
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
		exists := func(path string) bool {
			_, err := fs.Stat(options.FS, LintPath(path))
			return err == nil
		}
		name := entry.FileName
		switch {
		case exists(w.Full(name)), exists(filepath.Join("/", filepath.Dir(target.Path), name)):
		case strings.Contains(name, "/"):
			report("dep-missing", entry.Line, "no tree has "+name)
		case entryNamed(options.Tree, name) == nil:
			report("dep-missing", entry.Line, "no tree has "+name+nearestFiles(options.Tree, name))
		}
	}
	if stack.SecondDocument > 0 {
		report("syntax", stack.SecondDocument, easystack.SecondDocumentAdvice)
	}
	return findings
}
