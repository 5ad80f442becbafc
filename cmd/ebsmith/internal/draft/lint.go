package draft

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// maxNotesOfRule keeps a bundle with one fault in each extension from drowning the other notes.
const maxNotesOfRule = 3

// lint is the last step. It mends the tree-wide errors that have a safe fix. Those that remain are
// open points unless the base has them too; all other findings are notes.
func (p *pipeline) lint(d *Draft) error {
	linter, findings, err := p.lintInTree(d.File, d.copies)
	if err != nil {
		return err
	}
	mendable := func(f lint.Finding) bool {
		return f.File == d.File.Path() && isTreeError(f) && f.Fix != nil && len(f.Fix.Edits) > 0 && !f.Fix.OnRequest
	}
	if slices.ContainsFunc(findings, mendable) {
		for _, r := range linter.Fix(mendable) {
			if d.File, err = easyconfig.Parse(d.File.Path(), r.After, p.Parse); err != nil {
				return err
			}
			d.Remarks.Note(remark.Lint, "fixed on the way: %s", words.Rules(r.Fixed))
		}
		if _, findings, err = p.lintInTree(d.File, d.copies); err != nil {
			return err
		}
	}
	findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return alreadySaid(d, f) })
	var ofBase []lint.Finding
	if d.Base != nil && slices.ContainsFunc(findings, isTreeError) {
		if _, ofBase, err = p.lintInTree(d.Base, nil); err != nil {
			return err
		}
	}
	d.takeFindings(findings, ofBase)
	return nil
}

func isTreeError(f lint.Finding) bool {
	rule, _ := lint.Lookup(f.Rule) // a finding's rule is declared
	return f.Severity == lint.Error && rule.Scope == lint.ScopeTree
}

// alreadySaid reports whether an earlier step has told what a finding is about: a missing dependency,
// or a checksum that it had to leave empty.
func alreadySaid(d *Draft, f lint.Finding) bool {
	if f.File != d.File.Path() {
		return false
	}
	line := d.File.Lines().Line(f.Start.Line).Of(d.File.Source())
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
		inherited[findingKey(f)]--
		if isTreeError(f) && inherited[findingKey(f)] < 0 {
			d.Remarks.Open(remark.Lint, "%s: %s [%s]", place, f.Message, f.Rule)
			continue
		}
		noted[f.Rule]++
		if noted[f.Rule] <= maxNotesOfRule {
			d.Remarks.Note(remark.Lint, "%s: %s [%s]", place, f.Message, f.Rule)
		} else if noted[f.Rule] == maxNotesOfRule+1 {
			d.Remarks.Note(remark.Lint, "`ebsmith lint` shows more findings of %s", f.Rule)
		}
	}
}

// findingKey is the same for a finding in the base and in the draft, where only versions and lines differ.
func findingKey(f lint.Finding) string {
	return f.Rule + strings.Join(strings.FieldsFunc(f.Message, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// lintInTree lints a file as if it lay, under its proper name, in its folder of the first tree.
// copies are patches that will be put beside it.
func (p *pipeline) lintInTree(file *easyconfig.File, copies map[string]string) (*lint.Linter, []lint.Finding, error) {
	options, err := p.LintOptions(lint.Selection{})
	if err != nil {
		return nil, nil, err
	}
	root := filepath.Dir(file.Path())
	if len(p.Roots) > 0 {
		root = p.Roots[0]
	}
	place := filepath.Join(root, easyconfig.Folder(file.Name()), file.FileName())
	options.FS = gatheredFS{place, filepath.Dir(file.Path()), copies, p.Tree}
	// Rules per path go by where the file really is, and its patches were the base's before.
	rules := options.Rules
	options.Rules = func(string) []lint.Selection { return rules(workspace.LintPath(file.Path())) }
	options.Unchanged = func(paths []string) map[string]bool {
		unchanged := map[string]bool{}
		for _, path := range paths {
			_, unchanged[path] = p.Tree.Holds(filepath.Base(filepath.Dir(path)), filepath.Base(path))
		}
		return unchanged
	}
	linter := lint.New(options, lint.Target{Path: workspace.LintPath(place), Name: file.Path(), Text: file.Source(), Proposed: true})
	findings, err := linter.Check()
	return linter, findings, err
}

// gatheredFS is the disk as it would be with an easyconfig at place, and the files that it uses gathered
// from wherever EasyBuild would find them.
type gatheredFS struct {
	place  string
	home   string // the folder that the easyconfig really has
	copies map[string]string
	tree   *tree.Tree
}

func (g gatheredFS) Open(name string) (fs.File, error) {
	path := "/" + name
	dir, base := filepath.Dir(path), filepath.Base(path)
	if path == g.place { // a file that lies there now is another one
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if dir == filepath.Dir(g.place) {
		if patch, ok := g.copies[base]; ok {
			return os.Open(patch)
		}
		if beside := filepath.Join(g.home, base); workspace.IsFile(beside) {
			return os.Open(beside)
		}
	}
	if held, ok := g.tree.Holds(filepath.Base(dir), base); ok {
		path = held
	}
	return os.Open(path)
}
