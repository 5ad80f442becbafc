// Package needs goes from a requirement to the easyconfig that meets it. [Suppliers] tells who provides a library or a
// program, [Gaps] what a file lacks of the packages of Python or R, and [Limits] hands the solver what is asked of versions.
package needs

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Language is named after the software that interprets it.
type Language string

// The languages whose packages can be told apart.
const (
	Python     Language = "Python"
	R          Language = "R"
	NoLanguage Language = ""
)

func languageOfClass(class *facts.Easyblock) Language {
	switch {
	case class.Is("PythonPackage"):
		return Python
	case class.Is("RPackage"):
		return R
	}
	return NoLanguage
}

func languageOfName(file *easyconfig.File, class easyconfig.Value) Language {
	known, _ := file.Options().Facts.Easyblock(class.Text())
	return languageOfClass(known)
}

// LanguageOfExtension tells by the class that installs an extension.
func LanguageOfExtension(file *easyconfig.File, ext easyconfig.Extension) Language {
	if lang := languageOfName(file, ext.Option("easyblock").Or(file.Param("exts_defaultclass"))); lang != NoLanguage {
		return lang
	}
	switch class := file.Easyblock(); {
	case ext.Option("easyblock").Exists():
		return NoLanguage
	case class.HasExtensionsOf(string(Python)):
		return Python
	case class.HasExtensionsOf(string(R)):
		return R
	}
	return NoLanguage
}

// LanguageOf returns the language as a package of which a list's source is installed, if any.
func LanguageOf(file *easyconfig.File, list *easyconfig.SourceList) Language {
	switch list.Scope {
	case easyconfig.InExtension:
		return LanguageOfExtension(file, list.Owner)
	case easyconfig.InComponent:
		return languageOfName(file, list.Owner.Option("easyblock").Or(file.Param("default_easyblock")))
	}
	return languageOfClass(file.Easyblock())
}

// LanguageOfKind returns the language whose packages are requirements of that kind, if any.
func LanguageOfKind(kind requirement.Kind) Language {
	return map[requirement.Kind]Language{requirement.PythonPackage: Python, requirement.RPackage: R}[kind]
}

// System returns the way in which a package of the language is built.
func (l Language) System() buildfile.System {
	return map[Language]buildfile.System{Python: buildfile.Python, R: buildfile.R}[l]
}

// Key returns the form of a package's name under which its spellings are equal.
func (l Language) Key(name string) string {
	if l == Python {
		return pep.Normalize(name)
	}
	return name
}

// Version returns the version of the interpreter that a file is built for, or "".
func (l Language) Version(file *easyconfig.File, trees *tree.Tree) string {
	if file.Name() == string(l) {
		return file.Version()
	}
	if dep, found := file.Dependency(string(l)); found && dep.Version != "" {
		return dep.Version
	}
	loaded, _ := LoadedWith(graph.New(trees).NodeOf(file))
	if i := slices.IndexFunc(loaded, func(f *easyconfig.File) bool { return f.Name() == string(l) }); i >= 0 {
		return loaded[i].Version()
	}
	return ""
}

// LoadedWith returns the files of all that is loaded with a module besides its toolchain, nearest first
// and one for each software, and the dependencies whose files cannot be had.
func LoadedWith(n *graph.Node) (loaded []*easyconfig.File, missing []string) {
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
