package facts

import (
	"regexp"
	"sync"
)

var generationName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(20\d\d[ab]|20(2[6-9]|[3-9]\d)\.[1-9])$`)
})

// IsGeneration reports whether a name has the form of a released generation's: 2025b, and from 2026 on
// 2026.1. That of a trial run, such as 2024.05, has not.
func IsGeneration(name string) bool { return generationName().MatchString(name) }

// generations lists the compilers of released generations. Those of later ones are read from a tree.
var generations = []struct{ name, gcc, intel, llvm string }{
	{"2020b", "10.2.0", "", ""},
	{"2021a", "10.3.0", "2021.2.0", ""},
	{"2021b", "11.2.0", "2021.4.0", ""},
	{"2022a", "11.3.0", "2022.1.0", ""},
	{"2022b", "12.2.0", "2022.2.1", ""},
	{"2023a", "12.3.0", "2023.1.0", ""},
	{"2023b", "13.2.0", "2023.2.1", "20.1.5"},
	{"2024a", "13.3.0", "2024.2.0", ""},
	{"2025a", "14.2.0", "2025.1.1", ""},
	{"2025b", "14.3.0", "2025.2.0", "20.1.8"},
}

// CompilerToolchains returns those whose version tells their generation.
func CompilerToolchains() []string {
	return []string{GCCcore, "GCC", "intel-compilers", "llvm-compilers"}
}

// GenerationWith returns the released generation whose version of a compiler toolchain matches, or "".
func GenerationWith(compiler string, matches func(version string) bool) string {
	for _, g := range generations {
		versions := map[string]string{"GCCcore": g.gcc, "GCC": g.gcc, "intel-compilers": g.intel, "llvm-compilers": g.llvm}
		if version := versions[compiler]; version != "" && matches(version) {
			return g.name
		}
	}
	return ""
}
