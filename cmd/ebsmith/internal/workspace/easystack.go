package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/rules"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// LocateEntry returns the path of an easystack's entry, which may also lie beside the easystack.
func (w *Workspace) LocateEntry(stack string, entry easystack.Entry) (string, error) {
	if beside := filepath.Join(filepath.Dir(stack), entry.FileName); !IsFile(w.Full(entry.FileName)) && IsFile(w.Full(beside)) {
		return beside, nil
	}
	if own := w.inOwnRobot(disk("/"), w.Full(stack), entry); own != "" {
		return own, nil
	}
	return w.Locate(entry.FileName)
}

// maxSearched bounds the search of an entry's own robot path, which may be any folder.
const maxSearched = 100_000

// inOwnRobot returns the full path at which eb finds an entry through the entry's own robot path, or "".
// A relative one counts from the current folder, or from the easystack's.
func (w *Workspace) inOwnRobot(disk fs.FS, stack string, entry easystack.Entry) (found string) {
	searched := 0
	for _, dir := range filepath.SplitList(entry.Options["robot"] + ":" + entry.Options["robot-paths"]) {
		if dir == "" {
			continue
		}
		for _, top := range []string{w.Full(dir), Dir(filepath.Dir(stack)).Full(dir)} {
			_ = fs.WalkDir(disk, LintPath(top), func(path string, file fs.DirEntry, err error) error {
				switch searched++; {
				case found != "" || searched > maxSearched:
					return fs.SkipAll
				case err != nil:
				case file.IsDir() && (file.Name() == ".git" || file.Name() == tree.Archive):
					return fs.SkipDir
				case file.Name() == entry.FileName:
					found = "/" + path
				}
				return nil
			})
		}
	}
	return found
}

// EasystacksIn yields those below a folder that can be read, with their paths. Hidden and retired ones are left out.
func EasystacksIn(top string) iter.Seq2[string, *easystack.File] {
	return func(yield func(string, *easystack.File) bool) {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			switch name := filepath.Base(path); {
			case path == top:
			case name[0] == '.' || name == tree.Archive:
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
	for _, fault := range stack.Faults {
		report("syntax", fault.Line, fault.Message)
	}
	known := w.Parse.Facts.EBOptions()
	for _, entry := range stack.Entries {
		for _, flag := range entry.Flags {
			if complaint, isSure := judgeFlag(flag.Name, known); complaint != "" && (isSure || options.Tree == nil || rules.LaterRelease(options.Tree) == "") {
				report("unknown-param", flag.Line, complaint)
			}
		}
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
		case options.Tree.Named(name) == nil && w.inOwnRobot(options.FS, "/"+target.Path, entry) == "":
			report("dep-missing", entry.Line, "no tree has "+name+nearestFiles(options.Tree, name))
		}
	}
	if stack.SecondDocument > 0 {
		report("syntax", stack.SecondDocument, easystack.SecondDocumentAdvice)
	}
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return a.Start.Line - b.Start.Line })
	return slices.CompactFunc(findings, func(a, b lint.Finding) bool { return a.Start == b.Start && a.Message == b.Message }) // entries share options
}

// judgeFlag tells why eb stops at an option, or returns "". Like eb, it takes the start of a name if only one has it.
// It is not sure of a name that is unlike all known ones, which a later EasyBuild may have.
func judgeFlag(name string, known []string) (complaint string, isSure bool) {
	starting := slices.DeleteFunc(slices.Clone(known), func(option string) bool { return !strings.HasPrefix(option, name) })
	switch plain, isOff := strings.CutPrefix(name, "disable-"); {
	case len(known) == 0, slices.Contains(known, name), len(starting) == 1 && len(name) > 1:
		return "", true
	case isOff && slices.Contains(known, plain):
		return plain + " is no switch, so eb stops at the value false; give it a value, or remove it", true
	case isOff:
		name = plain
	}
	question := lint.DidYouMean(name, known)
	return "eb has no option --" + name + cmp.Or(question, "; `eb --help` lists them"), question != ""
}
