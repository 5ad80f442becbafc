// Package extension sets easyconfigs against their upstream. [Items] says what in a file has
// releases and whom to ask about them, and [Update] moves a bundle's extensions on.
package extension

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A language is named after the software that interprets it.
type language string

const (
	python language = "Python"
	rLang  language = "R"
	other  language = ""
)

func languageOfClass(class *facts.Easyblock) language {
	switch {
	case class.Is("PythonPackage"):
		return python
	case class.Is("RPackage"):
		return rLang
	}
	return other
}

func languageOfName(file *easyconfig.File, class easyconfig.Value) language {
	known, _ := file.Options().Facts.Easyblock(class.Text())
	return languageOfClass(known)
}

// languageOf tells by the class that installs an extension.
func languageOf(file *easyconfig.File, ext easyconfig.Extension) language {
	if lang := languageOfName(file, ext.Option("easyblock").Or(file.Param("exts_defaultclass"))); lang != other {
		return lang
	}
	switch class := file.Easyblock(); {
	case ext.Option("easyblock").Exists():
		return other
	case class.HasExtensionsOf(string(python)):
		return python
	case class.HasExtensionsOf(string(rLang)):
		return rLang
	}
	return other
}

func languageOfList(file *easyconfig.File, list *easyconfig.SourceList) language {
	switch list.Scope {
	case easyconfig.InExtension:
		return languageOf(file, list.Owner)
	case easyconfig.InComponent:
		return languageOfName(file, list.Owner.Option("easyblock").Or(file.Param("default_easyblock")))
	}
	return languageOfClass(file.Easyblock())
}

// key returns the form of a package's name under which its spellings are equal.
func (l language) key(name string) string {
	if l == python {
		return pep.Normalize(name)
	}
	return name
}

// version returns the version of the interpreter that a file is built for, or "".
func (l language) version(file *easyconfig.File, trees *tree.Tree) string {
	if file.Name() == string(l) {
		return file.Version()
	}
	if dep, found := file.Dependency(string(l)); found && dep.Version != "" {
		return dep.Version
	}
	loaded, _ := loadedWith(graph.New(trees).NodeOf(file))
	if i := slices.IndexFunc(loaded, func(f *easyconfig.File) bool { return f.Name() == string(l) }); i >= 0 {
		return loaded[i].Version()
	}
	return ""
}

// loadedWith returns the files of all that is loaded with a module besides its toolchain, nearest first
// and one for each software, and the dependencies whose files cannot be had.
func loadedWith(n *graph.Node) (loaded []*easyconfig.File, missing []string) {
	seen := map[string]bool{n.Spec().Name: true}
	new(graph.Walk).From(n, func(e *graph.Edge) bool {
		dep := e.Spec()
		if !(graph.Runtime | graph.Multi).Includes(e) || seen[dep.Name] {
			return false
		}
		seen[dep.Name] = true
		if file := fileOf(e.To); file != nil {
			loaded = append(loaded, file)
		} else {
			missing = append(missing, dep.Name+" "+dep.Version)
		}
		return true
	})
	return loaded, missing
}

// fileOf returns the file of a node in the tree, or nil if there is none that can be read.
func fileOf(n *graph.Node) *easyconfig.File {
	if n == nil {
		return nil
	}
	file, err := n.Entry().Load()
	if err != nil {
		return nil
	}
	return file
}

// archive returns the first source of a list.
func archive(list *easyconfig.SourceList) (easyconfig.Source, bool) {
	if len(list.Sources) == 0 || list.Sources[0].Kind != easyconfig.KindSource {
		return easyconfig.Source{}, false
	}
	return list.Sources[0], true
}
