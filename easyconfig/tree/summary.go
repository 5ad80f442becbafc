package tree

import (
	"cmp"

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

// A Download is a source with the SHA256 sums that a file accepts for it.
type Download struct {
	// Version is that of the extension or component that it is for, or else of the software.
	Name, Version string
	Sums          []string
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
	}
	return s
}

// DownloadsOf returns those of a file that have a sum. Patches are none.
func DownloadsOf(file *easyconfig.File) (downloads []Download) {
	for _, list := range file.SourceLists() {
		for i := range list.Sources {
			source := &list.Sources[i]
			if source.Kind != easyconfig.KindSource || source.Name == "" {
				continue
			}
			var sums []string
			for _, sum := range source.SHA256Sums() {
				sums = append(sums, sum.Text())
			}
			if sums != nil {
				downloads = append(downloads, Download{source.Name, cmp.Or(list.Owner.Version, file.Version()), sums})
			}
		}
	}
	return downloads
}

// Summary returns the file's, which the entry keeps.
func (e *Entry) Summary() *Summary {
	if s := e.summary.Load(); s != nil {
		return s
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.summary.Load() == nil {
		e.summarise(e.evaluate())
	}
	return e.summary.Load()
}

func (e *Entry) summarise(file *easyconfig.File, err error) {
	if err != nil {
		e.summary.CompareAndSwap(nil, &Summary{Err: err})
	} else if e.summary.Load() == nil {
		e.summary.Store(Summarise(file))
	}
}

// Downloads is the part of the summary that is made only on demand, as it costs as much as all the rest.
// The slice is shared.
func (e *Entry) Downloads() []Download {
	e.lock.Lock()
	defer e.lock.Unlock()
	if !e.hasDownloads {
		file, err := e.evaluate()
		if e.summarise(file, err); err == nil {
			e.downloads = DownloadsOf(file)
		}
		e.hasDownloads = true
	}
	return e.downloads
}
