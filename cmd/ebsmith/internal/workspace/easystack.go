package workspace

import (
	"errors"
	"io/fs"
	"iter"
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

// EasystacksIn yields those below a folder that can be read, with their paths. Hidden and retired ones are left out.
func EasystacksIn(top string) iter.Seq2[string, *easystack.File] {
	return func(yield func(string, *easystack.File) bool) {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			switch name := filepath.Base(path); {
			case path == top:
			case name[0] == '.' || name == "__archive__":
				if entry.IsDir() {
					return fs.SkipDir
				}
			case easystack.IsFileName(name) && IsFile(path):
				src, _ := ReadText(path)
				if stack, err := easystack.Parse(path, src); err == nil && !yield(path, stack) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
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
		case options.Tree.Named(name) == nil:
			report("dep-missing", entry.Line, "no tree has "+name+nearestFiles(options.Tree, name))
		}
	}
	if stack.SecondDocument > 0 {
		report("syntax", stack.SecondDocument, easystack.SecondDocumentAdvice)
	}
	return findings
}
