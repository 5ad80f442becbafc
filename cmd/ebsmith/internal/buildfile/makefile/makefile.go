// Package makefile follows a Makefile as GNU make would, without running anything. It also reads those of Automake.
package makefile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

// A build is what the calls of make for one release share.
type build struct {
	*survey.Survey
	automake   *Configured
	installing bool
	exports    bool             // a Makefile hands variables to those that it calls
	calls      map[string]bool  // of make, that were followed
	flags      map[string]place // where each -l was first written
	uses       []use
	own        map[string]bool // libraries
	probed     map[string]bool // packages whose absence the Makefile allows for
	products   []string
	isProduct  map[string]bool
}

func newBuild(s *survey.Survey) *build {
	return &build{
		Survey: s, calls: map[string]bool{}, flags: map[string]place{},
		own: map[string]bool{}, probed: map[string]bool{}, isProduct: map[string]bool{},
	}
}

var usualNames = []string{"GNUmakefile", "makefile", "Makefile"}

// Read follows the Makefile of the starting folder, given the words for make.
func Read(s *survey.Survey, words []string) {
	reach := survey.Yes
	words = slices.Clone(words)
	for i, word := range words {
		if name, value, _ := strings.Cut(word, "="); strings.Contains(name, "$") {
			words[i], reach = "-s", survey.Maybe
		} else if before, _, open := strings.Cut(value, "$"); open {
			words[i] = name + "=" + before + survey.Hole
		}
	}
	c := parseCall(s.Start, words)
	if s.File = c.makefile(s); s.File == "" {
		return
	}
	s.Within(func() {
		b := newBuild(s)
		m := b.load(c, s.File)
		m.run(c.goals, reach)
		b.report()
		for _, product := range b.products {
			if file, below := strings.CutPrefix(product, strings.TrimPrefix(s.Start+"/", "./")); below && b.isProduct[product] {
				s.Products = append(s.Products, file)
			}
		}
		if m.rules["install"] != nil {
			b.installing = true
			m.run([]string{"install"}, reach)
		}
	})
}

// A call is the arguments of make.
type call struct {
	folder, file     string
	goals, overrides []string
}

func parseCall(folder string, words []string) call {
	c := call{folder: folder}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if slices.Contains([]string{"-C", "-f", "-I", "-j", "-l"}, word) && i+1 < len(words) && (word != "-j" || strings.Trim(words[i+1], "0123456789"+survey.Hole) == "") {
			i++
			word += words[i]
		}
		for long, short := range map[string]string{"--directory=": "-C", "--file=": "-f", "--makefile=": "-f"} {
			if rest, ok := strings.CutPrefix(word, long); ok {
				word = short + rest
			}
		}
		switch {
		case strings.HasPrefix(word, "-C"):
			c.folder = resolve(c.folder, word[2:])
		case strings.HasPrefix(word, "-f"):
			c.file = word[2:]
		case word == "" || word[0] == '-':
		case strings.Contains(word, "="):
			c.overrides = append(c.overrides, word)
		default:
			c.goals = append(c.goals, word)
		}
	}
	return c
}

func (c call) makefile(s *survey.Survey) string {
	if c.file != "" {
		return s.First("", resolve(c.folder, c.file))
	}
	return s.First(c.folder, usualNames...)
}

// builtin is what make brings, and exported what EasyBuild may put into its environment.
const (
	builtin = `
MAKE = make
AR = ar
ARFLAGS = rv
RM = rm -f
YACC = yacc
LEX = lex
LINK.o = $(CC) $(LDFLAGS)
LINK.c = $(CC) $(CFLAGS) $(LDFLAGS)
LINK.cc = $(CXX) $(CXXFLAGS) $(LDFLAGS)
LINK.cpp = $(LINK.cc)
COMPILE.c = $(CC) $(CFLAGS) -c
COMPILE.cc = $(CXX) $(CXXFLAGS) -c
COMPILE.cpp = $(COMPILE.cc)
`
	builtinRules = `
%: %.o ; $(LINK.o) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.c ; $(LINK.c) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.cc ; $(LINK.cc) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.cpp ; $(LINK.cc) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.f ; $(FC) $(LDFLAGS) $^ $(LOADLIBES) $(LDLIBS) -o $@
%.o: %.c ; $(COMPILE.c) $<
%.o: %.cc ; $(COMPILE.cc) $<
%.o: %.cpp ; $(COMPILE.cc) $<
%.o: %.f ; $(FC) -c $<
%.c: %.y ; $(YACC) $<
%.c: %.l ; $(LEX) $<
`
	exported = `CC CXX FC F77 F90 CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS F90FLAGS LDFLAGS LIBS MPICC MPICXX MPIFC MPIF77 MPIF90 OPTFLAGS
		LIBBLAS LIBLAPACK LIBSCALAPACK LIBFFT HOME PATH USER SHELL MAKE_VERSION MAKEFLAGS MAKELEVEL MKLROOT CUDA_HOME CUDA_PATH CUDA_ROOT HDF5_DIR BOOST_ROOT`
)

func (b *build) newMakefile(folder string) *makefile {
	return &makefile{
		build: b, folder: folder, reach: survey.Yes, variables: map[string]*variable{}, rules: map[string][]*rule{},
		settings: map[string][]setting{}, made: map[string]survey.Truth{}, fresh: map[string]bool{},
	}
}

func (b *build) load(c call, file string) *makefile {
	m := b.newMakefile(c.folder)
	m.overrides = c.overrides
	m.read(builtin, false)
	m.assign("CURDIR", ":=", path.Join(root, c.folder), fromDefault)
	m.assign("PWD", ":=", path.Join(root, c.folder), fromDefault)
	m.assign("MAKECMDGOALS", ":=", strings.Join(c.goals, " "), fromDefault)
	for _, v := range m.variables {
		v.origin = fromDefault
	}
	for name := range strings.FieldsSeq(exported) {
		m.assign(name, "=", survey.Hole, fromEnvironment)
	}
	for _, word := range c.overrides {
		if name, operator, value, ok := splitAssignment(word); ok {
			m.assign(name, operator, value, fromCommandLine)
		}
	}
	m.incomplete = len(b.calls) > 0 && b.exports // the caller may have set anything
	m.include(file)
	m.at = place{file: file}
	m.noteCompilers()
	m.read(builtinRules, false)
	m.phony = map[string]bool{}
	for _, r := range m.rules[".PHONY"] {
		for _, name := range r.needs {
			m.phony[plain(name)] = true
		}
	}
	return m
}

func (m *makefile) run(goals []string, reach survey.Truth) {
	if len(goals) == 0 {
		goals = strings.Fields(m.first)
		if m.variables[".DEFAULT_GOAL"] != nil {
			goals = strings.Fields(m.value(".DEFAULT_GOAL"))
		}
	}
	for _, goal := range goals {
		m.update(plain(goal), min(reach, sureness(goal)))
	}
}

// submake follows a call of make in a recipe.
func (m *makefile) submake(folder string, words []string, reach survey.Truth) {
	c := parseCall(folder, words)
	c.overrides = slices.Concat(m.overrides, c.overrides)
	key := strings.Join(slices.Concat([]string{c.folder, c.file, string(rune(reach))}, c.goals, slices.Compact(slices.Sorted(slices.Values(c.overrides)))), "\x00")
	m.Spend(4 * len(key))
	if file := c.makefile(m.Survey); file != "" && !m.calls[key] {
		m.calls[key] = true
		m.load(c, file).run(c.goals, reach)
	}
}

// exists reports whether the archive has a file, here or on the search path.
func (m *makefile) exists(name string) bool {
	m.Spend(len(name) + bytesPerWord)
	if m.Has(m.resolve(name)) {
		return true
	}
	if m.variables["VPATH"] == nil {
		return false
	}
	folders := strings.Fields(strings.ReplaceAll(plain(m.value("VPATH")), ":", " "))
	m.Spend(len(folders) * (len(name) + bytesPerWord))
	return slices.ContainsFunc(folders, func(folder string) bool { return m.Has(m.resolve(path.Join(folder, name))) })
}

// maxChain bounds the pattern rules that lead to one target.
const maxChain = 3

// implicit returns the first pattern rule that can make a target, with the stem put in.
func (m *makefile) implicit(target string, chain int) (found *rule, middle string) {
	for _, r := range m.patterns {
		for _, pattern := range r.targets {
			m.Spend(len(pattern))
			folder, name := "", target
			if !strings.Contains(pattern, "/") {
				folder, name = path.Split(target)
			}
			middle, fits := stem(plain(pattern), name)
			if !fits || len(r.recipe) == 0 || pattern == "%" && (chain > 1 || path.Ext(target) == ".o" || m.exists(target)) {
				continue
			}
			made := rule{needs: m.filled(r.needs, folder, middle), after: r.after, recipe: r.recipe, doubtful: r.doubtful}
			if !slices.ContainsFunc(made.needs, func(need string) bool { return !m.canMake(need, chain) }) {
				return &made, folder + middle
			}
		}
	}
	return nil, ""
}

func (m *makefile) canMake(need string, chain int) bool {
	if need = plain(need); m.rules[need] != nil || m.exists(need) || !survey.IsKnown(need) {
		return true
	}
	if chain == maxChain {
		return false
	}
	r, _ := m.implicit(need, chain+1)
	return r != nil
}

func (m *makefile) filled(patterns []string, folder, middle string) []string {
	names := slices.Clone(patterns)
	for i, name := range names {
		if m.Spend(len(name) + len(middle)); strings.Contains(name, "%") {
			names[i] = folder + strings.Replace(name, "%", middle, 1)
		}
	}
	return names
}

// plan gathers the rules of a target into one.
func (m *makefile) plan(target string) (all rule, middle string) {
	add := func(r rule) {
		needs := m.glob(r.needs, true)
		if r.doubtful {
			needs = strings.Fields(doubted(strings.Join(needs, " ")))
		}
		m.Spend(bytesPerWord * (len(needs) + len(r.after) + len(r.recipe)))
		if all.after, all.recipe = append(all.after, r.after...), append(all.recipe, r.recipe...); len(r.recipe) > 0 {
			m.Spend(bytesPerWord * len(all.needs))
			all.needs = append(needs, all.needs...)
		} else {
			all.needs = append(all.needs, needs...)
		}
	}
	for _, r := range m.rules[target] {
		own := *r
		if r.stemOf != "" {
			middle, _ = stem(r.stemOf, target)
			own.needs = m.filled(r.needs, "", middle)
		}
		add(own)
	}
	if len(all.recipe) == 0 && !m.phony[target] {
		if r, found := m.implicit(target, 1); r != nil {
			middle = found
			add(*r)
		}
	}
	return all, cmp.Or(middle, strings.TrimSuffix(target, path.Ext(target)))
}

// update follows what make does for a target.
func (m *makefile) update(target string, reach survey.Truth) {
	if m.made[target] >= reach || !survey.IsKnown(target) {
		return
	}
	m.Enter()
	defer m.Leave()
	m.made[target] = reach
	defer m.restore(m.specialise(target))
	r, middle := m.plan(target)
	exists := m.exists(target) && !m.phony[target]
	for _, need := range slices.Concat(r.needs, r.after) {
		m.update(plain(need), min(reach, sureness(need)))
		exists = exists && !m.fresh[plain(need)]
	}
	if m.fresh[target] = !exists && len(r.recipe) > 0; exists { // only the times of the files tell whether it is made anew
		reach = survey.Maybe
	}
	if len(r.recipe) == 0 {
		return
	}
	needs := strings.Join(r.needs, " ")
	first, _ := firstWord(needs)
	m.with(map[string]string{"@": target, "<": first, "^": needs, "+": needs, "?": needs, "*": middle}, func() {
		for _, c := range r.recipe {
			m.follow(c, reach, target)
		}
	})
}

// specialise sets the variables of a target, and returns what they were.
func (m *makefile) specialise(target string) map[string]*variable {
	outer := map[string]*variable{}
	for _, s := range m.settings[target] {
		old := m.variables[s.name]
		if _, saved := outer[s.name]; !saved {
			if outer[s.name] = old; old != nil {
				m.Spend(bytesPerWord * len(old.pieces))
				m.variables[s.name] = &variable{pieces: slices.Clone(old.pieces), simple: old.simple, origin: old.origin}
			}
		}
		m.reach = max(survey.Maybe, survey.Is(!s.doubtful))
		m.assign(s.name, s.operator, s.value, fromFile)
	}
	m.reach = survey.Yes
	return outer
}
