package tree

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// A Summary is what other files need to know of one, whatever tree it is in. It is far smaller than the
// syntax tree, and is only to be read.
type Summary struct {
	// Err tells why the file cannot be read or evaluated. All else is zero then.
	Err  error
	Spec easyconfig.Spec
	// IsWrapper tells that the module is only another name for its first dependency, as Java 17 is.
	IsWrapper        bool
	DefinesToolchain bool
	ModuleClass      string
	// Needs leaves out external modules, and hiddendependencies, which only repeats the others.
	Needs []Need
	// HasExternal tells that it depends on an external module.
	HasExternal bool
	// RootVariables are the EBROOT variables that the file itself sets in its module.
	RootVariables []string
}

// A Need is a direct dependency.
type Need struct {
	easyconfig.Spec
	Role easyconfig.Role
	// Index is its place in [easyconfig.File.Dependencies].
	Index int
}

// Software returns the names of all that the file needs.
func (s *Summary) Software() []string {
	names := make([]string, len(s.Needs))
	for i := range s.Needs {
		names[i] = s.Needs[i].Name
	}
	return names
}

// Summarise describes a file that evaluates.
func Summarise(file *easyconfig.File) *Summary {
	deps := file.Dependencies()
	s := &Summary{
		Spec: file.Spec(), IsWrapper: file.Param("easyblock").Text() == "ModuleRC", DefinesToolchain: file.DefinesToolchain(),
		ModuleClass: file.Param("moduleclass").Text(), Needs: make([]Need, 0, len(deps)),
	}
	for i := range deps {
		if dep := &deps[i]; !dep.External && dep.Role != easyconfig.Hidden {
			s.Needs = append(s.Needs, Need{dep.Spec, dep.Role, i})
		}
		s.HasExternal = s.HasExternal || deps[i].External
	}
	for _, param := range [...]string{"modextravars", "modextrapaths"} {
		for variable := range file.Param(param).Entries() {
			if strings.HasPrefix(variable.Text(), "EBROOT") {
				s.RootVariables = append(s.RootVariables, variable.Text())
			}
		}
	}
	return s
}

// Summary returns the file's, which the entry keeps.
func (e *Entry) Summary() *Summary {
	if s := e.summary.Load(); s != nil {
		return s
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	switch {
	case e.summary.Load() != nil:
	case e.file != nil:
		e.summarise(e.file, e.loadErr)
	default:
		if e.read(); e.readErr != nil {
			e.summarise(nil, e.readErr)
		} else {
			easyconfig.Glance(e.Path(), e.src, e.index.options, e.summarise)
		}
	}
	return e.summary.Load()
}

func (e *Entry) summarise(file *easyconfig.File, err error) {
	if err != nil {
		e.summary.Store(&Summary{Err: err})
	} else {
		e.summary.Store(Summarise(file))
	}
}
