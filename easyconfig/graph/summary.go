package graph

import (
	"runtime"
	"sync"
	"unique"
	"weak"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// summary is what a file says by itself, whatever tree it is in. Its strings went through
// unique.Make, which copies them, so they don't keep the file's text alive.
type summary struct {
	once                      sync.Once
	err                       error
	spec                      easyconfig.Spec
	wrapper, definesToolchain bool
	edges                     []Edge // without their ends
}

// summaries maps a weak pointer to an entry to its *summary, for as long as the entry lives.
var summaries sync.Map

// summaryOf returns the summary that all graphs share for an entry. It may be unread.
func summaryOf(entry *tree.Entry) *summary {
	key := weak.Make(entry)
	s, known := summaries.Load(key)
	if !known {
		s, _ = summaries.LoadOrStore(key, &summary{})
		runtime.AddCleanup(entry, func(key weak.Pointer[tree.Entry]) { summaries.Delete(key) }, key)
	}
	return s.(*summary)
}

// read returns the node's summary, filled in.
func (n *Node) read() *summary {
	s := n.summary
	s.once.Do(func() {
		file, err := n.entry.Peek()
		s.err = err
		if err == nil {
			s.describe(file)
		}
	})
	return s
}

func (s *summary) describe(file *easyconfig.File) {
	deps := file.Dependencies()
	s.spec, s.wrapper = unique.Make(file.Spec()).Value(), file.Param("easyblock").Text() == "ModuleRC"
	s.definesToolchain = file.DefinesToolchain()
	s.edges = make([]Edge, 0, len(deps)+1)
	if t := s.spec.Toolchain; !t.IsSystem() && !t.IsZero() {
		own := easyconfig.Spec{Name: t.Name, Version: t.Version, Toolchain: easyconfig.System()}
		s.edges = append(s.edges, Edge{Index: -1, Kind: Toolchain, spec: unique.Make(own)})
	}
	kinds := [...]Kind{easyconfig.Runtime: Runtime, easyconfig.Build: Build, easyconfig.Multi: Multi}
	for i := range deps {
		if dep := &deps[i]; !dep.External && dep.Role != easyconfig.Hidden {
			s.edges = append(s.edges, Edge{Index: i, Kind: kinds[dep.Role], spec: unique.Make(dep.Spec)})
		}
	}
}
