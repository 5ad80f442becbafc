package facts

import "slices"

// Toolchain describes a family of toolchains, such as foss, whatever its version.
type Toolchain struct {
	Name string
	// Subtoolchains are those directly below it. A given version may use only some of them:
	// iimpi lies on intel-compilers or on iccifort.
	Subtoolchains   []string
	CompilerModules []string
	MPIModules      []string

	deprecatedBelow string // a major version, "*" for all versions or "" for none
	options         string
}

// DeprecatedBelow returns the oldest version that EasyBuild accepts without a warning, or "" if
// it accepts all. If it accepts none, always is true.
func (t Toolchain) DeprecatedBelow() (version string, always bool) {
	if t.deprecatedBelow == "*" {
		return "", true
	}
	return t.deprecatedBelow, false
}

// HasOption reports whether toolchainopts may have this key.
func (t Toolchain) HasOption(key string) bool { return hasWord(t.options, key) }

// Options returns the keys that toolchainopts may have, sorted.
func (t Toolchain) Options() []string {
	return slices.Compact(slices.Sorted(slices.Values(words(t.options))))
}

// Toolchain returns the toolchain of this name. The system toolchain is one of them.
func (s *Set) Toolchain(name string) (Toolchain, bool) {
	t, ok := s.toolchains[name]
	return t, ok
}

// ToolchainNames returns the names of all toolchains, sorted.
func (s *Set) ToolchainNames() []string { return sortedKeys(s.toolchains) }

// DeclaredToolchains returns the names of those that a site has declared or synced. They need no easyconfig.
func (s *Set) DeclaredToolchains() []string { return s.declared }

// IsDeclared reports whether a toolchain is among the [Set.DeclaredToolchains].
func (s *Set) IsDeclared(toolchain string) bool { return slices.Contains(s.declared, toolchain) }

func readToolchains(section string, optionSets map[string]string) map[string]Toolchain {
	toolchains := make(map[string]Toolchain, rowCount(section))
	for r := range rows(section) {
		t := Toolchain{
			Name:            r.next(),
			Subtoolchains:   words(r.next()),
			CompilerModules: words(r.next()),
			MPIModules:      words(r.next()),
			deprecatedBelow: r.next(),
			options:         optionSets[r.next()],
		}
		toolchains[t.Name] = t
	}
	return toolchains
}
