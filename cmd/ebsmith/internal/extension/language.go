// Package extension sets easyconfigs against their upstream. [Items] says what in a file has
// releases and whom to ask about them, and [Update] moves a bundle's extensions on.
package extension

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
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
	case slices.ContainsFunc([]string{"PythonBundle", "EB_Python", "EB_TensorFlow", "EB_TensorRT"}, class.Is):
		return python
	case class.Is("EB_R"):
		return rLang
	}
	return other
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
	loaded, _ := runtimeDependencies(file, trees)
	for _, dependency := range loaded {
		if dependency.Name() == string(l) {
			return dependency.Version()
		}
	}
	return ""
}

// runtimeDependencies returns the files of all that is loaded with a file's module, nearest
// first, and the dependencies whose files cannot be had.
func runtimeDependencies(file *easyconfig.File, trees *tree.Tree) (loaded []*easyconfig.File, missing []string) {
	seen := map[string]bool{file.Name(): true}
	for queue := []*easyconfig.File{file}; len(queue) > 0; queue = queue[1:] {
		for _, dep := range queue[0].Dependencies() {
			if dep.Role == easyconfig.Build || dep.External || seen[dep.Name] {
				continue
			}
			seen[dep.Name] = true
			if found := load(trees.Resolve(queue[0].Toolchain(), dep.Spec)); found != nil {
				loaded, queue = append(loaded, found), append(queue, found)
			} else {
				missing = append(missing, dep.Name+" "+dep.Version)
			}
		}
	}
	return loaded, missing
}

// load returns the file of an entry, or nil if there is none that can be read.
func load(entry *tree.Entry) *easyconfig.File {
	if entry == nil {
		return nil
	}
	file, err := entry.Load()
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
