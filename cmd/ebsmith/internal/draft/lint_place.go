package draft

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// lintInTree returns the findings of some drafts, or of their bases, with those of their patches.
func (p *pipeline) lintInTree(drafts []*Draft, ofBases bool) (map[*Draft][]lint.Finding, error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	owners := map[string][]*Draft{} // by the path of an easyconfig, or the bare name of a patch
	for _, d := range drafts {
		file := d.fileOrBase(ofBases)
		owners[file.Path()] = append(owners[file.Path()], d)
		for _, source := range file.Sources() {
			if name := filepath.Base(source.Name); source.IsPatch() && !slices.Contains(owners[name], d) {
				owners[name] = append(owners[name], d)
			}
		}
	}
	all, err := p.linterInTree(drafts, ofBases).Check()
	findings := map[*Draft][]lint.Finding{}
	for _, f := range all {
		for _, d := range slices.Concat(owners[f.File], owners[filepath.Base(f.File)]) {
			findings[d] = append(findings[d], f)
		}
	}
	return findings, err
}

func (d *Draft) fileOrBase(base bool) *easyconfig.File {
	if base {
		return d.before()
	}
	return d.File
}

// linterInTree takes each file as if it lay, under its proper name, in its folder of the first tree.
func (p *pipeline) linterInTree(drafts []*Draft, ofBases bool) *lint.Linter {
	options := p.lintOptions
	gathered := gatheredFS{map[string][]gathering{}, p.Tree}
	var targets []lint.Target
	folders := map[string][]string{}
	for _, d := range drafts {
		file, copies := d.fileOrBase(ofBases), d.copies
		root := filepath.Dir(file.Path())
		if len(p.Roots) > 0 {
			root = p.Roots[0]
		}
		if ofBases {
			copies = nil
		}
		folders[file.Path()] = p.folders(d, file)
		folder := filepath.Join(root, easyconfig.Folder(file.Name()))
		gathered.folders[folder] = append(gathered.folders[folder], gathering{file, copies})
		targets = append(targets, lint.Target{Path: workspace.LintPath(filepath.Join(folder, file.FileName())), Name: file.Path(), Text: file.Source(), Proposed: true})
	}
	options.FS, p.judge.Folders = gathered, func(pass *lint.Pass) []string { return folders[pass.File.Path()] }
	// Rules per path go by where a file really is, and its patches were the base's before.
	rules := options.Rules
	options.Rules = func(path string) []lint.Selection { return rules(workspace.LintPath(gathered.realPath("/" + path))) }
	options.Unchanged = func(paths []string) map[string]bool {
		unchanged := map[string]bool{}
		for _, path := range paths {
			_, unchanged[path] = p.Tree.Holds(filepath.Base(filepath.Dir(path)), filepath.Base(path))
		}
		return unchanged
	}
	return lint.New(options, targets...)
}

// gatheredFS is the disk as it would be with some easyconfigs in their folders, and the files that they use
// gathered from wherever EasyBuild would find them.
type gatheredFS struct {
	folders map[string][]gathering
	tree    *tree.Tree
}

// A gathering is an easyconfig, and the patches that will be put beside it.
type gathering struct {
	file   *easyconfig.File
	copies map[string]string
}

// realPath returns that of the easyconfig which is taken to lie at a path, or else of one in the same folder.
func (g gatheredFS) realPath(path string) string {
	found := path
	for _, in := range g.folders[filepath.Dir(path)] {
		if found = in.file.Path(); in.file.FileName() == filepath.Base(path) {
			break
		}
	}
	return found
}

func (g gatheredFS) Open(name string) (fs.File, error) {
	path := "/" + name
	dir, base := filepath.Dir(path), filepath.Base(path)
	for _, in := range g.folders[dir] {
		if base == in.file.FileName() { // a file that lies there now is another one
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		if patch, ok := in.copies[base]; ok {
			return os.Open(patch)
		}
		if beside := filepath.Join(filepath.Dir(in.file.Path()), base); workspace.IsFile(beside) {
			return os.Open(beside)
		}
	}
	if held, ok := g.tree.Holds(filepath.Base(dir), base); ok {
		path = held
	}
	return os.Open(path)
}
