package treerules

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// NameRules are about modules and software that share a name.
func NameRules() []lint.Rule {
	same := map[string]string{"d/Demo/Demo-1.0.eb": "version = '1.0'\n"}
	lower := map[string]string{"d/demo/demo-0.9.eb": "name = 'demo'\nversion = '0.9'\n"}
	return []lint.Rule{{
		ID: "duplicate-module", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A file that gives the same module as another one. It is usually a copy whose version, toolchain or " +
			"suffix was changed only in its file name.",
		Why:   "Installing one would replace the other, and the robot finds only one of them.",
		Bad:   lint.Example{Text: "version = '1.0'\n", Path: "d/Demo/Demo-1.1.eb", Files: same},
		Good:  lint.Example{Text: "version = '1.1'\n", Files: same},
		Needs: lint.NeedsTree, Check: checkDuplicateModule,
	}, {
		ID: "name-clash", Severity: lint.Error, Scope: lint.ScopeTree,
		Finds: "A software name that differs from another in the tree only in letter case.",
		Why:   "The two folders are one on a file system that ignores case, and the modules set the same `$EBROOT` variable.",
		Bad:   lint.Example{Text: "name = 'Demo'\n", Files: lower},
		Good:  lint.Example{Text: "name = 'demo'\n", Files: lower},
		Needs: lint.NeedsText, Check: checkNameClash,
	}}
}

// moduleOf returns what names a file's module.
func moduleOf(file *easyconfig.File) easyconfig.Spec {
	spec := file.Spec()
	if other := file.Param("modaltsoftname").Text(); other != "" {
		spec.Name = file.Resolve(other)
	}
	return spec
}

func checkDuplicateModule(p *lint.Pass) {
	module, fileName := moduleOf(p.File), p.FileName()
	var others []*tree.Entry
	if module.FileName() != fileName {
		others = p.Tree.Entries(module.Name)
		others = slices.DeleteFunc(others, func(entry *tree.Entry) bool { return entry.FileName == fileName })
	} else if entry := p.Tree.Find(module); entry != nil && !p.Proposed && isStrayCopy(p, entry) {
		others = append(others, entry)
	}
	// Of two files, the one that is named and placed after its module is in the right.
	for _, entry := range others {
		other, err := p.Peek(entry)
		if err == nil && moduleOf(other).String() == module.String() {
			p.Report(p.File.Param("version").Site(), "%s gives the module %s too; change the version, toolchain or suffix, or remove one file",
				path.Join(path.Base(path.Dir(entry.Path())), entry.FileName), module)
			return
		}
	}
}

// isStrayCopy reports whether a file lies in the wrong folder of the tree that holds entry in the right one.
func isStrayCopy(p *lint.Pass, entry *tree.Entry) bool {
	file := p.File
	if entry.IsOverlay() || entry.Path() == file.Path() {
		return false
	}
	root, placed := strings.CutSuffix(path.Dir(entry.Path()), easyconfig.Folder(file.Name()))
	return placed && path.Dir(path.Dir(path.Dir(file.Path()))) == path.Clean(root)
}

// checkNameClash looks at the folder too, which is all that upstream goes by, and needs no evaluation.
func checkNameClash(p *lint.Pass) {
	if p.Tree == nil {
		return
	}
	var names []string
	var span text.Span
	if p.Err == nil {
		names, span = append(names, p.File.Name()), p.File.Param("name").Site()
	}
	dir, _ := path.Split(p.Path)
	if folder := path.Base(dir); !slices.Contains(names, folder) && strings.HasSuffix("/"+dir, "/"+easyconfig.Folder(folder)+"/") {
		names = append(names, folder)
	}
	for _, name := range names {
		spellings := indexOf(p).spellings.Get(name, func() []string { return p.Tree.Spellings(name) })
		if i := slices.IndexFunc(spellings, func(other string) bool { return other != name }); i >= 0 {
			p.Report(span, "the tree already has %s, which differs from %s only in letter case; "+
				"use that name if it is the same software, else choose a distinct one", spellings[i], name)
			return
		}
	}
}
