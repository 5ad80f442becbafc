package facts

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Site declares what a site's installation of EasyBuild has beyond the release.
type Site struct {
	// Easyblocks are keyed by class name.
	Easyblocks map[string]SiteEasyblock `toml:"easyblocks"`
	// Toolchains are keyed by name.
	Toolchains map[string]SiteToolchain `toml:"toolchains"`
	// Constants are further names that easyconfigs may read, each with its text.
	Constants map[string]string `toml:"constants"`
	// Parameters are further names that any easyconfig may set.
	Parameters    []string `toml:"parameters"`
	ModuleClasses []string `toml:"module-classes"`
}

// SiteEasyblock declares a class, or adds to the built-in class of the same name.
type SiteEasyblock struct {
	// Parent is the class that it derives from, if that is not plain EasyBlock.
	Parent string `toml:"parent"`
	// Parameters are those that it adds to its parent's. Their default is None.
	Parameters []string `toml:"parameters"`
	// Mandatory are further parameters, which an easyconfig must set.
	Mandatory []string `toml:"mandatory"`
}

// SiteToolchain declares a toolchain, or adds to the built-in toolchain of the same name.
type SiteToolchain struct {
	// Subtoolchains are those directly below it. Without any, it lies on the system toolchain.
	Subtoolchains []string `toml:"subtoolchains"`
	// Options are keys for toolchainopts besides those that built-in toolchains know.
	Options []string `toml:"options"`
}

// Extend returns the facts of s together with those of a site. It leaves s as it is.
func (s *Set) Extend(site Site) (*Set, error) {
	extended := *s
	for _, add := range []func(Site) error{extended.addNames, extended.addEasyblocks, extended.addToolchains} {
		if err := add(site); err != nil {
			return nil, err
		}
	}
	return &extended, nil
}

func (s *Set) addNames(site Site) error {
	if err := checkIdentifiers("constant", sortedKeys(site.Constants)); err != nil {
		return err
	}
	if err := checkIdentifiers("parameter", site.Parameters); err != nil {
		return err
	}
	s.constants, s.parameters = maps.Clone(s.constants), maps.Clone(s.parameters)
	for name, value := range site.Constants {
		s.constants[s.CanonicalConstant(name)] = strconv.Quote(value) // Python reads each of Go's escapes alike
	}
	for _, name := range site.Parameters {
		if _, known := s.parameters[name]; !known {
			s.parameters[name] = "None"
		}
	}
	s.moduleClasses = union(s.moduleClasses, site.ModuleClasses)
	return nil
}

func (s *Set) addEasyblocks(site Site) error {
	classes := sortedKeys(site.Easyblocks)
	if err := checkIdentifiers("easyblock", classes); err != nil {
		return err
	}
	s.easyblocks = maps.Clone(s.easyblocks)
	parents := func(class string) []string {
		if parent := site.Easyblocks[class].Parent; parent != class {
			return []string{parent}
		}
		return nil
	}
	return inDependencyOrder("easyblock", site.Easyblocks, parents, s.addEasyblock)
}

func (s *Set) addEasyblock(class string, declared SiteEasyblock) error {
	names := union(declared.Parameters, declared.Mandatory)
	if err := checkIdentifiers("easyblock "+class+": parameter", names); err != nil {
		return err
	}
	e := &Easyblock{Name: class, Generic: !strings.HasPrefix(class, "EB_")}
	switch parent := declared.Parent; parent {
	case "":
		e.base = s.easyblocks[class]
	case "EasyBlock":
	case "ExtensionEasyBlock":
		e.ancestors, names = parent, union(names, []string{"options"})
	default:
		if e.base = s.easyblocks[parent]; e.base == nil {
			return fmt.Errorf("easyblock %s: its parent %q is neither built in nor declared", class, parent)
		}
	}
	if e.base != nil {
		e.ancestors, e.mandatory = e.base.Name+" "+e.base.ancestors, e.base.mandatory
	}
	e.mandatory = strings.Join(union(e.Mandatory(), declared.Mandatory), " ")
	var cells []string
	for _, name := range names {
		if _, inherited := e.base.Parameter(name); !inherited {
			cells = append(cells, name+"=None")
		}
	}
	e.own = row(strings.Join(cells, "\t"))
	s.easyblocks[class] = e
	return nil
}

func (s *Set) addToolchains(site Site) error {
	if len(site.Toolchains) == 0 {
		return nil
	}
	// Which compilers a site's toolchain has is not declared, so it may take the options of any.
	var anyOption []string
	for _, t := range s.toolchains {
		anyOption = union(anyOption, words(t.options))
	}
	s.toolchains, s.declared = maps.Clone(s.toolchains), union(s.declared, sortedKeys(site.Toolchains))
	below := func(name string) []string { return site.Toolchains[name].Subtoolchains }
	return inDependencyOrder("toolchain", site.Toolchains, below, func(name string, declared SiteToolchain) error {
		return s.addToolchain(name, declared, anyOption)
	})
}

func (s *Set) addToolchain(name string, declared SiteToolchain, anyOption []string) error {
	for _, word := range append([]string{name}, declared.Options...) {
		if word == "" || strings.ContainsFunc(word, unicode.IsSpace) {
			return fmt.Errorf("toolchain %q: a name or an option must be one word, not %q", name, word)
		}
	}
	t, known := s.toolchains[name]
	if !known {
		t = Toolchain{Name: name, options: strings.Join(anyOption, " ")}
		if len(declared.Subtoolchains) == 0 {
			t.Subtoolchains = []string{"system"}
		}
	}
	for _, subName := range declared.Subtoolchains {
		sub, ok := s.toolchains[subName]
		if !ok {
			return fmt.Errorf("toolchain %s: its subtoolchain %q is neither built in nor declared", name, subName)
		}
		if s.liesOn(subName, name) {
			return fmt.Errorf("toolchain %s: it lies below its subtoolchain %s", name, subName)
		}
		if !known {
			t.options = strings.Join(union(words(t.options), words(sub.options)), " ")
			t.CompilerModules = union(t.CompilerModules, sub.CompilerModules)
			t.MPIModules = union(t.MPIModules, sub.MPIModules)
		}
	}
	t.Subtoolchains = union(t.Subtoolchains, declared.Subtoolchains)
	t.options = strings.Join(union(words(t.options), declared.Options), " ")
	s.toolchains[name] = t
	return nil
}

// liesOn reports whether lower is a subtoolchain of upper, at any depth.
func (s *Set) liesOn(upper, lower string) bool {
	below := []string{upper}
	for i := 0; i < len(below); i++ {
		below = union(below, s.toolchains[below[i]].Subtoolchains)
	}
	return slices.Contains(below[1:], lower)
}

// inDependencyOrder adds each declaration after the declarations that it needs.
func inDependencyOrder[T any](kind string, declared map[string]T, needs func(string) []string, add func(string, T) error) error {
	finished := map[string]bool{} // false while a name waits for what it needs
	var visit func(names []string) error
	visit = func(names []string) error {
		for _, name := range names {
			declaration, ok := declared[name]
			done, seen := finished[name]
			if !ok || done {
				continue
			}
			if seen {
				return fmt.Errorf("%s %s: it is declared to build on itself", kind, name)
			}
			finished[name] = false
			if err := visit(needs(name)); err != nil {
				return err
			}
			if err := add(name, declaration); err != nil {
				return err
			}
			finished[name] = true
		}
		return nil
	}
	return visit(sortedKeys(declared))
}

func checkIdentifiers(kind string, names []string) error {
	foreign := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, name := range names {
		if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, foreign) {
			return fmt.Errorf("%s %q is not a Python name: use letters, digits and underscores", kind, name)
		}
	}
	return nil
}

// union returns a with those names of b appended that it lacks. It never writes to a.
func union(a, b []string) []string {
	a = slices.Clip(a)
	for _, name := range b {
		if !slices.Contains(a, name) {
			a = append(a, name)
		}
	}
	return a
}
