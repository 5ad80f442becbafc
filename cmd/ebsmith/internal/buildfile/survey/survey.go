// Package survey holds what the readers of Make, Autoconf and Meson share: conditions with three values, the limits,
// a reader of shell commands, and the trials that tell what a build cannot do without.
package survey

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// The limits on reading one build.
const (
	maxFileBytes    = 4 << 20
	maxSteps        = 12_000_000
	bytesPerStep    = 16
	maxDepth        = 400
	maxRequirements = 2000
)

// Truth is the value of a condition. The lesser of two is their conjunction, and the greater their disjunction.
type Truth uint8

// The values of Truth.
const (
	No Truth = iota
	Maybe
	Yes
)

// Is returns the Truth of what is known.
func Is(known bool) Truth {
	if known {
		return Yes
	}
	return No
}

// Not returns the opposite.
func (t Truth) Not() Truth { return Yes - t }

// Join returns what holds if either of two may.
func Join(a, b Truth) Truth {
	if a != b {
		return Maybe
	}
	return a
}

// Hole stands in a text for a part that cannot be told. It is a character for private use.
const Hole = "\ue000"

// IsKnown reports whether a text has no [Hole].
func IsKnown(text string) bool { return !strings.Contains(text, Hole) }

// Sort tells what an installed file is.
type Sort uint8

// The sorts of files. Libraries go by the name that follows -l, and headers by their path below "include".
const (
	Program Sort = iota
	SharedLibrary
	StaticLibrary
	Header
)

// An Item is something that a build installs.
type Item struct {
	Sort Sort
	Name string
}

// ItemOf tells a library from a program by the name of its file.
func ItemOf(file string) Item {
	base := path.Base(file)
	if name, isLibrary := strings.CutPrefix(base, "lib"); isLibrary {
		if name, ok := strings.CutSuffix(name, ".a"); ok {
			return Item{StaticLibrary, name}
		}
		if name, _, ok := strings.Cut(name+".", ".so."); ok {
			return Item{SharedLibrary, name}
		}
	}
	return Item{Program, base}
}

// A Refusal is a value that an option does not take.
type Refusal struct {
	Option, Value string
	Choices       []string
}

// A Survey is the reading of one build: its input, and then what was found.
type Survey struct {
	Files   []string // of the archive, sorted
	Content func(file string) string
	Start   string // the folder in which the build starts
	// Damage is told of each file that cannot be read.
	Damage func(file, cause string)

	File      string // from which the build starts
	Homepage  string
	Requires  []requirement.Requirement
	Extras    []requirement.Extra
	Unheeded  []string
	Refused   []Refusal
	Installed []Item
	Products  []string
	// Compilers are the values that a Makefile's variables for compilers should get, in the words of a shell.
	Compilers map[string]string
	// Strays tells that "make install" writes outside the prefix, and MakesFolders that it creates its folders.
	Strays, MakesFolders bool

	steps, depth int
	onLinux      map[thing]answer
	parser       *syntax.Parser
}

// Has reports whether the archive has a file.
func (s *Survey) Has(file string) bool {
	_, found := slices.BinarySearch(s.Files, file)
	return found
}

// Below returns the files whose paths start in some way.
func (s *Survey) Below(prefix string) []string {
	from, _ := slices.BinarySearch(s.Files, prefix)
	to, _ := slices.BinarySearch(s.Files, prefix+"\xff")
	return s.Files[from:to]
}

// IsAuxiliary reports whether a folder holds tests, examples or other people's code.
func (s *Survey) IsAuxiliary(folder string) bool {
	for name := range strings.SplitSeq(strings.TrimPrefix(folder+"/", s.Start+"/"), "/") {
		switch strings.TrimSuffix(strings.ToLower(name), "s") {
		case "test", "testing", "testsuite", "unittest", "example", "demo", "sample", "bench", "benchmark", "fuzz", "fuzzing",
			"vendor", "third_party", "third-party", "thirdparty", "3rdparty", "extern", "external", "subproject":
			return true
		}
	}
	return false
}

// First returns the path of the first of some files that a folder has, or "".
func (s *Survey) First(folder string, names ...string) string {
	for _, name := range names {
		if file := path.Join(folder, name); s.Has(file) || s.Content(file) != "" { // it may be a link
			return file
		}
	}
	return ""
}

// Text returns a file as if it had been saved cleanly.
func (s *Survey) Text(file string) string {
	text := s.Content(file)
	if len(text) > maxFileBytes {
		panic(limit(fmt.Sprintf("%s has more than %d MiB", file, maxFileBytes>>20)))
	}
	s.Spend(len(text))
	return strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "?")
}

// A limit says which one was passed. It unwinds the reading up to [Survey.Within].
type limit string

// Spend counts a step that handles some bytes.
func (s *Survey) Spend(bytes int) {
	if s.steps += 1 + bytes/bytesPerStep; s.steps > maxSteps {
		panic(limit(fmt.Sprintf("it takes more than %d steps", maxSteps)))
	}
}

// Enter counts a step, and a level of nesting that lasts until [Survey.Leave].
func (s *Survey) Enter() {
	s.Spend(0)
	if s.depth++; s.depth > maxDepth {
		panic(limit(fmt.Sprintf("it nests more than %d levels deep", maxDepth)))
	}
}

// Leave ends a level of nesting.
func (s *Survey) Leave() { s.depth-- }

// Within runs a reading within the limits. Past one, the file is damaged, and nothing that was found is sure.
func (s *Survey) Within(read func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case limit:
			s.Damage(s.File, string(cause))
			s.Installed, s.Products, s.Unheeded = nil, nil, nil
			for i := range s.Requires {
				s.Requires[i].Necessity = max(s.Requires[i].Necessity, requirement.Unknown)
			}
		default:
			panic(cause)
		}
	}()
	read()
}

// Add notes a requirement. Of those for one thing, the most pressing is kept.
func (s *Survey) Add(r requirement.Requirement) {
	if r.Name == "" || !IsKnown(r.Name) {
		return
	}
	if r.Kind == requirement.Program && facts.MostSystemsRun(r.Name) {
		r.Necessity = max(r.Necessity, requirement.Optional)
	}
	if r.Necessity == requirement.Off {
		r.Bounds = requirement.Bounds{}
	}
	s.Spend(len(s.Requires))
	for i, known := range s.Requires {
		switch {
		case known.Kind != r.Kind || known.Name != r.Name:
		case r.Necessity < known.Necessity:
			s.Requires[i] = r
			return
		case r.Necessity > known.Necessity || r.Bounds.IsZero() || r.Bounds.String() == known.Bounds.String():
			return
		}
	}
	checkCount(len(s.Requires))
	s.Requires = append(s.Requires, r)
}

func checkCount(requirements int) {
	if requirements >= maxRequirements {
		panic(limit(fmt.Sprintf("it looks for more than %d things", maxRequirements)))
	}
}

// NecessityAt returns that of a thing which is needed wherever the build comes to it.
func NecessityAt(reach Truth) requirement.Necessity {
	return [...]requirement.Necessity{No: requirement.Off, Maybe: requirement.Unknown, Yes: requirement.Required}[reach]
}

// Narrow adds a comparison, such as ">=" with "1.2", to some bounds. They can only hold a part of some.
func Narrow(b *requirement.Bounds, operator, version string) {
	if version == "" || strings.Trim(version, "0123456789.") != "" {
		return
	}
	switch operator {
	case ">=", ">", "=", "==", "":
		b.Min = version
	case "<":
		b.Below = version
	}
}
