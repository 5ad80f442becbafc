package needs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Source is the sort of provider that a thing has.
type Source uint8

// The sources of a Supply.
const (
	FromNowhere   Source = iota // nobody is known to provide it
	FromSystem                  // the operating system or the compiler
	FromToolchain               // a toolchain, from some level on
	FromSoftware
)

// A Supply tells who provides what is required, and whether a file has it.
type Supply struct {
	From Source
	// Software provides it. With FromToolchain it names the part, such as MPI.
	Software string
	// Has tells that it is there when the file is built, and Loaded that it is there with the module too.
	// Direct tells that the file lists Software itself.
	Has, Loaded, Direct bool
	// Version is that of the thing, as the file or else the offer has it. It is empty if unknown.
	Version string
	// Namesake tells that the thing has the version of Software.
	Namesake bool
	// Offer is a build of Software that the file could depend on. Without one, Level may be a higher toolchain of
	// the generation that has it.
	Offer *easyconfig.File
	Level easyconfig.Toolchain
	// Build tells that Software belongs among the build dependencies.
	Build bool
	// Why is the evidence that Software provides it.
	Why string
}

// Meets reports whether the file has the thing, in no version that is known to be wrong.
func (s Supply) Meets(r requirement.Requirement) bool {
	return s.Has && (s.Version == "" || r.Allows(s.Version))
}

// IsAtHand reports whether the file's generation has the thing, if only at a higher level.
func (s Supply) IsAtHand() bool { return s.Has || s.Offer != nil || !s.Level.IsZero() }

// Lack says what would give a file the thing that it does not have.
func (s Supply) Lack(requirement.Requirement) string {
	level := s.Level.Name + "/" + s.Level.Version
	switch {
	case s.From == FromToolchain && s.Level.IsZero():
		return "it takes a toolchain with " + s.Software
	case s.From == FromToolchain:
		return "it takes the toolchain " + level
	case s.From != FromSoftware:
		return "no easyconfig provides it"
	case s.Offer != nil:
		return s.Software + " provides it"
	case !s.Level.IsZero():
		return fmt.Sprintf("%s provides it, which takes the toolchain %s", s.Software, level)
	}
	return s.Software + " provides it, but has no easyconfig for this toolchain"
}

// Suppliers answers for one file. It is not safe for concurrent use.
type Suppliers struct {
	*Catalogue
	file        *easyconfig.File
	graph       *graph.Graph
	levelsAbove func() []easyconfig.Toolchain
	// held is what the file's build has: itself, what is loaded with it and then the rest, each nearest first.
	held []holding
}

type holding struct {
	*stock
	isLoaded, isDirect bool
}

// For returns the suppliers of a file as it is now.
func (c *Catalogue) For(file *easyconfig.File) *Suppliers {
	above := sync.OnceValue(func() []easyconfig.Toolchain { return levelsAbove(c.trees, file.Toolchain()) })
	return &Suppliers{Catalogue: c, file: file, graph: graph.New(c.trees), levelsAbove: above}
}

func (s *Suppliers) holdings() []holding {
	if s.held != nil {
		return s.held
	}
	s.held = []holding{{stock: stockOf(s.file), isLoaded: true}}
	node, walk := s.graph.NodeOf(s.file), new(graph.Walk)
	walk.From(node, (graph.Loaded | graph.Multi).Includes)
	loaded := len(walk.Steps)
	for i := range node.Edges() {
		walk.Add(&node.Edges()[i])
	}
	walk.Follow(graph.Loaded.Includes)
	for i, step := range walk.Steps {
		if found := s.stockAt(step.Node.Entry()); found != nil {
			_, isDirect := s.file.Dependency(found.software)
			s.held = append(s.held, holding{found, i < loaded, isDirect})
		}
	}
	// One that the tree lacks, or an external module, is taken to hold what the software's newest build does.
	for _, dep := range s.file.Dependencies() {
		if slices.ContainsFunc(s.held, func(h holding) bool { return h.software == dep.Name }) {
			continue
		}
		assumed := stock{software: dep.Name, version: dep.Version, claims: map[thing]claim{}}
		if newest := s.newestStock(dep.Name); newest != nil {
			for t, c := range newest.claims {
				assumed.claims[t] = claim{why: c.why}
			}
		}
		for _, l := range []Language{Python, R} {
			assumed.add(l.kind(), dep.Name, claim{why: "it has that name", version: dep.Version})
		}
		s.held = append(s.held, holding{&assumed, dep.Role != easyconfig.Build, true})
	}
	return s.held
}

func (c *Catalogue) newestStock(software string) *stock {
	if entry := c.trees.Newest(software); entry != nil {
		return c.stockAt(entry)
	}
	return nil
}

// Find tells who provides a thing: what the file has if that does, and else [Suppliers.Best].
func (s *Suppliers) Find(r requirement.Requirement) Supply { return bestOf(r, s.find) }

func (s *Suppliers) find(w wish) Supply {
	if supply, ok := s.fromBelow(w); ok {
		return supply
	}
	if supply, ok := s.fromHoldings(w, s.namesakes(w)); ok {
		return supply
	}
	best := s.fromTree(w)
	// A build may be silent about what a newer one names.
	if at := slices.IndexFunc(s.holdings(), func(h holding) bool { return h.software == best.Software }); at >= 0 && !w.isPackage() {
		best.Has, best.Loaded, best.Direct, best.Version = true, s.held[at].isLoaded, s.held[at].isDirect, ""
		best.Offer, best.Level = nil, easyconfig.Toolchain{}
	}
	return best
}

// Best tells who provides a thing, whatever the file's dependencies happen to bring along.
func (s *Suppliers) Best(r requirement.Requirement) Supply {
	return bestOf(r, func(w wish) Supply {
		if supply, ok := s.fromBelow(w); ok {
			return supply
		}
		return s.fromTree(w)
	})
}

// WouldCycle reports whether the software of a supply is built on the file's own. Without an offer, its newest build tells.
func (s *Suppliers) WouldCycle(supply Supply) bool {
	gap := Gap{Offer: supply.Offer}
	if entry := s.trees.Newest(supply.Software); gap.Offer == nil && entry != nil {
		gap.Offer, _ = entry.Peek() // one that cannot be read shows no cycle
	}
	return gap.Offer != nil && gap.WouldCycle(s.file, s.trees)
}

// bestOf answers for that of a requirement's names which is nearest at hand, a toolchain's first.
func bestOf(r requirement.Requirement, find func(wish) Supply) (best Supply) {
	if r.Kind == requirement.Download {
		return best
	}
	for _, name := range append([]string{r.Name}, r.Others...) {
		r.Name = name
		s := find(wishOf(r))
		if s.Has {
			return s
		}
		if cmp.Or(text.TrueFirst(s.IsAtHand(), best.IsAtHand()), text.TrueFirst(s.From == FromToolchain, best.From == FromToolchain),
			text.TrueFirst(s.From != FromNowhere, best.From != FromNowhere)) < 0 {
			best = s
		}
	}
	for i := 0; i < len(r.Signs) && best.From == FromNowhere; i++ {
		// A module also tries what any system has, as the maths library, on the way to its own.
		if s := find(wishOf(r.Signs[i])); s.From != FromSystem {
			best = s
			best.Build = r.Build || s.Build && !slices.ContainsFunc(r.Signs, isLibrary)
			best.Version, best.Namesake = "", false
		}
	}
	return best
}

func isLibrary(r requirement.Requirement) bool { return r.Kind == requirement.Library }

// fromBelow answers for what the file itself, the system or a toolchain brings.
func (s *Suppliers) fromBelow(w wish) (Supply, bool) {
	for _, sort := range w.sorts() {
		if w.Kind == requirement.Software && len(s.trees.Entries(w.Name)) > 0 && !facts.IsToolchainLibrary(w.Name) {
			break
		}
		if facts.SystemBrings(sort, w.Name) {
			return Supply{From: FromSystem, Has: true, Loaded: true}, true
		}
		if part, ok := facts.ToolchainPartFor(sort, w.Name); ok {
			return s.fromToolchain(part), true
		}
	}
	if !w.isPackage() && w.isNamed(s.file.Name()) {
		return Supply{From: FromSoftware, Software: s.file.Name(), Has: true, Loaded: true, Why: "it is the software itself"}, true
	}
	for name := range s.file.Param("osdependencies").Strings() {
		if bare := strings.TrimSuffix(strings.TrimSuffix(name.Text(), "-devel"), "-dev"); !w.isPackage() && w.isNamed(bare) {
			return Supply{From: FromSystem, Has: true, Loaded: true, Why: "osdependencies has " + name.Text()}, true
		}
	}
	return Supply{}, false
}

func (w wish) isNamed(software string) bool {
	return slices.ContainsFunc(w.spellings, func(name string) bool {
		return fold(name) == fold(software) || w.mayDropLib() && stem(name) == stem(software)
	})
}

func (s *Suppliers) fromToolchain(part facts.ToolchainPart) Supply {
	supply := Supply{From: FromToolchain, Software: part.Name}
	isPart := func(software string) bool { return slices.Contains(part.Software, software) }
	// Nothing is known of a toolchain without an easyconfig, such as a vendor's.
	isUnknown := !s.file.Toolchain().IsSystem() && s.trees.FindToolchain(s.file.Toolchain()) == nil
	if isUnknown || slices.ContainsFunc(s.holdings(), func(h holding) bool { return isPart(h.software) }) {
		supply.Has, supply.Loaded = true, true
		return supply
	}
	for _, level := range s.levelsAbove() {
		parts := graph.Closure(graph.Loaded, s.graph.Node(s.trees.FindToolchain(level)))
		if slices.ContainsFunc(parts, func(n *graph.Node) bool { return isPart(n.Spec().Name) }) {
			supply.Level = level
			break
		}
	}
	return supply
}

// levelsAbove returns the toolchains that lie on one, lowest first.
func levelsAbove(trees *tree.Tree, own easyconfig.Toolchain) (levels []easyconfig.Toolchain) {
	generation := trees.GenerationOf(own)
	core, _ := trees.Core(own)
	for _, name := range facts.LevelsAbove(own.Name) {
		level, ok := trees.InGeneration(name, generation)
		if !ok {
			level, ok = trees.OnCore(name, core)
		}
		if ok && trees.FindToolchain(level) != nil {
			if below, _ := trees.Hierarchy(level); slices.Contains(below, own) {
				levels = append(levels, level)
			}
		}
	}
	return levels
}

func (s *Suppliers) fromHoldings(w wish, namesakes []string) (Supply, bool) {
	var best Supply
	var bestMatch match
	for _, h := range s.holdings() {
		named := namesakes
		if len(namesakes) == 0 && w.isNamed(h.software) {
			named = []string{h.software}
		}
		m, ok := w.match(h.stock, named)
		// Where the tree has a namesake, a mere likeness elsewhere is not the thing.
		if !ok || w.isPackage() && !h.isLoaded && !w.Build || !m.isNamesake && m.rank > 0 && len(namesakes) > 0 && m.claim.version == "" {
			continue
		}
		if !best.Has || m.isNamesake && !bestMatch.isNamesake && !w.isPackage() {
			best, bestMatch = w.supply(m), m
			best.Has, best.Loaded, best.Direct = true, h.isLoaded, h.isDirect
		}
	}
	return best, best.Has
}

func (w wish) supply(m match) Supply {
	return Supply{
		From: FromSoftware, Software: m.software, Why: m.why, Version: m.claim.version,
		Namesake: m.claim.version != "" && m.claim.version == m.stock.version,
		Build: w.Build || w.Kind == requirement.Program || !m.isNamesake && m.rank < len(w.things) && w.things[m.rank].kind == requirement.Program ||
			!w.isPackage() && w.Kind != requirement.Library && m.servesOnlyBuilds(),
	}
}
