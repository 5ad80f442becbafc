// Package autoconf follows configure.ac as its script would run, without running anything.
package autoconf

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/makefile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// Read reads the project in the starting folder, given the words for its configure script.
func Read(s *survey.Survey, words []string) {
	if s.File = s.First(s.Start, "configure.ac", "configure.in", "configure"); s.File == "" {
		return
	}
	s.Within(func() {
		c := newScript(s, words)
		statements := c.parse()
		runs := map[*survey.Trial]*run{}
		full, bare := s.Explore(func(t *survey.Trial) {
			runs[t] = c.newRun(t)
			t.Under(c.understood, func() { runs[t].Run(statements) })
		})
		c.findUnheeded()
		makefile.ReadAutomake(s, c.configured(runs[full], runs[bare]))
	})
}

// A script is what stays the same from one trial to the next.
type script struct {
	*survey.Survey
	given      map[string]string // variables, such as with_knot
	options    []string          // as they were written
	understood survey.Truth      // Maybe if a word could be any option
	places     []place
	assigned   map[string]bool // the variables that it sets somewhere
	text       string
	headers    map[string]bool // the names of those in the archive
	opaque     bool            // it has a macro that may bring options
}

func variableOf(name string) string {
	return strings.Map(func(c rune) rune {
		if c > 'z' || !isNameByte(byte(c)) {
			return '_'
		}
		return c
	}, name)
}

// setting returns the variable that an option sets, and its value if the option has none.
func setting(option string) (variable, value string) {
	verb, name, _ := strings.Cut(strings.TrimLeft(option, "-"), "-")
	if family := map[string]string{"with": "with", "without": "with", "enable": "enable", "disable": "enable"}[verb]; family != "" {
		return variableOf(family + "_" + name), map[bool]string{true: "yes", false: "no"}[verb == family]
	}
	return "", ""
}

func newScript(s *survey.Survey, words []string) *script {
	c := &script{Survey: s, given: map[string]string{}, understood: survey.Yes, assigned: map[string]bool{}, headers: map[string]bool{}}
	for _, word := range words {
		name, value, valued := strings.Cut(word, "=")
		if before, rest, open := strings.Cut(value, "$"); open {
			if value = before + survey.Hole; strings.HasPrefix(strings.TrimPrefix(rest, "{"), "EBROOT") {
				value = before + "/" + survey.Hole
			}
		}
		variable, byDefault := setting(name)
		switch {
		case strings.Contains(name, "$"):
			c.understood = survey.Maybe
		case variable != "" && name[0] == '-':
			c.given[variable], c.options = map[bool]string{true: value, false: byDefault}[valued], append(c.options, name)
		case valued:
			c.given[name] = value
		}
	}
	for _, file := range s.Files {
		if strings.HasPrefix(path.Ext(file), ".h") {
			c.headers[path.Base(file)] = true
		}
	}
	return c
}

// parse returns the statements of the script, if they can be read. Automake's files are worth reading without them.
func (c *script) parse() []*syntax.Stmt {
	if path.Ext(c.File) == "" {
		return nil
	}
	file, err := c.ParseShell(c.expand())
	if err != nil && strings.Contains(c.text, "((") { // shells take these for two subshells where they are no sum
		file, err = c.ParseShell(strings.NewReplacer("$((", "$((", "(((", "( ( (", "((", "( (").Replace(c.text))
	}
	if fault := (syntax.ParseError{}); errors.As(err, &fault) {
		err = errors.New(fault.Text) // its position is one in the expansion
	}
	if err != nil {
		c.Damage(c.File, "its macros give no valid shell: "+err.Error())
		c.opaque, c.assigned = true, nil
		return nil
	}
	return file.Stmts
}

// expand turns configure.ac into shell, with the macros that the release defines. Those of libtool, gettext and gnulib
// are left unread, as they are long and ask for nothing.
func (c *script) expand() string {
	e := newExpander(c.Survey)
	for _, file := range c.Below(strings.TrimPrefix(c.Start+"/", "./")) {
		text := c.Content(file)
		c.Spend(len(text) / 8)
		if path.Ext(file) == ".m4" && strings.Count(file[len(c.Start)-1:], "/") <= 3 && strings.Contains(text, "AC_DEFUN") &&
			!strings.Contains(text, "This file is free software; the Free Software Foundation") && !strings.Contains(text, "AC_DEFUN([gl_") {
			e.expand(e.source(file))
		}
	}
	c.text = e.expand(e.source(c.File))
	c.places = e.places
	c.given["PACKAGE"], c.given["pkgincludedir"] = cmp.Or(e.project, survey.Hole), makefile.Prefix+"/include/"+cmp.Or(e.project, survey.Hole)
	for _, name := range patterns().assigned.FindAllString(c.text, -1) {
		c.assigned[name[:len(name)-1]] = true
	}
	return c.text
}

// findUnheeded names the options that the script is sure not to know. One that is generated already lists its own.
func (c *script) findUnheeded() {
	known := variableOf(c.text) + ` enable_shared enable_static enable_fast_install enable_libtool_lock enable_dependency_tracking enable_silent_rules
		enable_maintainer_mode enable_largefile enable_year2038 enable_openmp enable_option_checking enable_pic with_pic with_gnu_ld with_sysroot with_aix_soname with_x`
	generated := c.Content(path.Join(c.Start, "configure"))
	if strings.Contains(generated, "\nac_user_opts='") && !strings.Contains(generated, "\nenable_option_checking=no") {
		known = generated
	} else if c.opaque || c.text == "" || generated != "" {
		return
	}
	for _, option := range c.options {
		c.Spend(len(known) / 8)
		if variable, _ := setting(option); !strings.Contains(known, variable) {
			c.Unheeded = append(c.Unheeded, option)
		}
	}
}

// configured returns what holds whether or not the optional things are found.
func (c *script) configured(full, bare *run) makefile.Configured {
	value := func(name string) string { return c.JoinTexts(full.Vars.Get(name), bare.Vars.Get(name)) }
	source := c.Content(c.File)
	return makefile.Configured{
		Holds: func(name string) survey.Truth { return survey.Equal(value(name+"_TRUE"), "") },
		Value: func(name string) string {
			if name == "enable_shared" { // as libtool has it, if the script says nothing
				return cmp.Or(value(name), "yes")
			}
			return value(name)
		},
		Line: func(text string) int {
			c.Spend(len(source))
			if before, _, found := strings.Cut(source, text); found {
				return strings.Count(before, "\n") + 1
			}
			return 0
		},
	}
}

// A run is a trial of a script.
type run struct {
	*survey.Shell
	script    *script
	functions map[string]string // the first for which each library was tried
}

const triplet = survey.Machine + "-pc-linux-gnu"

// preset holds the variables that the script sets by itself.
var preset = map[string]string{
	"host": triplet, "build": triplet, "target": triplet, "host_os": "linux-gnu", "build_os": "linux-gnu", "target_os": "linux-gnu",
	"host_cpu": survey.Machine, "build_cpu": survey.Machine, "target_cpu": survey.Machine, "host_vendor": "pc", "cross_compiling": "no",
	"GCC": "yes", "GXX": "yes", "ac_cv_c_compiler_gnu": "yes", "EXEEXT": "", "srcdir": ".", "PKG_CONFIG": "pkg-config",
	"prefix": makefile.Prefix, "exec_prefix": makefile.Prefix, "bindir": makefile.Prefix + "/bin", "libdir": makefile.Prefix + "/lib",
	"includedir": makefile.Prefix + "/include",
}

// isExported reports whether EasyBuild or a macro of Autoconf may have set a variable.
func isExported(name string) bool {
	return strings.HasSuffix(name, "FLAGS") && (!strings.Contains(name, "_") || strings.HasPrefix(name, "OPENMP_") || strings.HasPrefix(name, "PTHREAD_")) ||
		strings.HasPrefix(name, "ac_") || strings.HasPrefix(name, "am_") || strings.HasPrefix(name, "lt_") ||
		strings.HasPrefix(name, "MPI") || strings.HasSuffix(name, "ROOT") || strings.HasSuffix(name, "_HOME") ||
		slices.Contains(strings.Fields("CC CXX CPP FC F77 F90 LIBS FLIBS FCLIBS AR RANLIB LD YACC LEX LEXLIB AWK SED GREP PATH HOME"), name)
}

func (c *script) newRun(t *survey.Trial) *run {
	r := &run{script: c, functions: map[string]string{}}
	r.Shell = survey.NewShell(t, func(name string) string {
		value, isSet := c.given[name]
		if !isSet {
			value, isSet = preset[name]
		}
		isOption := strings.HasPrefix(name, "with_") || strings.HasPrefix(name, "enable_")
		if isSet || isOption || c.assigned[name] && !strings.HasSuffix(name, "_TRUE") && !isExported(name) {
			return value
		}
		return survey.Hole
	})
	r.Command, r.Exists = r.command, c.exists
	return r
}

// exists tells that a folder near the script lacks a file, as when it looks for a library's sources beside its own.
// What the script may write itself lies at the top, or has the name of its tests.
func (c *script) exists(name string, isFolder bool) survey.Truth {
	file := path.Join(c.Start, name)
	if open := strings.IndexAny(file, "*?["); open >= 0 {
		file = file[:open]
	}
	mayBeMade := strings.Contains(name, "conf") || !isFolder && !strings.Contains(path.Clean(name), "/")
	if !survey.IsKnown(name) || path.IsAbs(name) || strings.HasPrefix(name, "~") || mayBeMade || strings.Trim(file, "./") == "" || len(c.Below(file)) > 0 {
		return survey.Maybe
	}
	return survey.No
}

func yesOrNo(t survey.Truth) string {
	return [...]string{survey.No: "no", survey.Maybe: survey.Hole, survey.Yes: "yes"}[t]
}

func (r *run) command(words []string) (survey.Truth, string) {
	switch name := words[0]; name {
	case "uname":
		return survey.Yes, survey.Uname(words[1:])
	case "pkg-config":
		if slices.Contains(words, "--exists") {
			return r.packages(place{file: r.File}, slices.DeleteFunc(words[1:], func(w string) bool { return strings.HasPrefix(w, "--") })), ""
		}
	case "ebsmith_opaque":
		r.script.opaque = true
	case "ebsmith_declare":
		if variable := survey.WordAt(words, 1); !isExported(variable) && r.Vars.Get(variable) == survey.Hole && !r.script.assigned[variable] {
			r.Vars.Set(variable, r.script.given[variable])
		}
	case "ebsmith_option":
		variable := variableOf(survey.WordAt(words, 1) + "_" + survey.WordAt(words, 2))
		value := r.Vars.Get(variable)
		r.Consulted = "--" + survey.WordAt(words, 1) + "-" + survey.WordAt(words, 2)
		r.Vars.Set(variable, value)
		if value != "" {
			r.Vars.Set(survey.WordAt(words, 1)+"val", value)
		}
		return survey.Equal(value, "").Not(), ""
	default:
		i, err := strconv.Atoi(survey.WordAt(words, 1))
		if verb, isLookUp := strings.CutPrefix(name, "ebsmith_"); isLookUp && err == nil && 0 <= i && i < len(r.script.places) && len(words) > 2 {
			return r.lookUp(verb, r.script.places[i], words[2], words[3:]), ""
		}
		if name != strings.ToLower(name) && !isPlain(name) {
			r.script.opaque = true
		}
	}
	return survey.Maybe, survey.Hole
}

// isPlain reports whether a macro is one of Autoconf's own kinds, which bring no options.
func isPlain(macro string) bool {
	return slices.ContainsFunc(strings.Fields(`AS_ AH_ AC_MSG_ AC_DEFINE AC_CONFIG_ AC_PROG_ AC_CHECK_ AC_FUNC_ AC_TYPE_ AC_HEADER_ AC_STRUCT_ AC_C_ AC_LANG AC_SYS_ AC_FC_ AC_F77_
		AC_CANONICAL_ AC_PREREQ AC_OUTPUT AC_OPENMP AC_USE_SYSTEM AM_PROG_ AM_SILENT_RULES AM_MAINTAINER_MODE AM_CONFIG_HEADER`),
		func(start string) bool { return strings.HasPrefix(macro, start) })
}

func (r *run) look(at place, kind requirement.Kind, bounds requirement.Bounds, names ...string) survey.Truth {
	if len(names) == 0 {
		return survey.No
	}
	return r.Look(requirement.Requirement{
		Kind: kind, Name: names[0], Others: names[1:], Bounds: bounds, Build: kind == requirement.Program, File: at.file, Line: at.line,
	}, survey.No)
}

// lookUp does what a command of macros.m4 says, and sets the variables in which Autoconf keeps the result.
func (r *run) lookUp(verb string, where place, first string, rest []string) (found survey.Truth) {
	var bounds requirement.Bounds
	switch verb {
	case "library":
		found = r.look(where, requirement.Library, bounds, first)
		// A further function tells one build of a library from another.
		if r.functions[first] = cmp.Or(r.functions[first], survey.WordAt(rest, 0)); first == "c" || r.functions[first] != survey.WordAt(rest, 0) {
			found = min(found, survey.Maybe)
		}
		r.Vars.Set(variableOf("ac_cv_lib_"+first+"_"+survey.WordAt(rest, 0)), yesOrNo(found))
	case "search":
		if found = survey.Maybe; !slices.ContainsFunc(rest, facts.IsFoldedIntoLibc) && len(rest) > 0 {
			found = r.look(where, requirement.Library, bounds, rest...)
		}
		r.Vars.Set(variableOf("ac_cv_search_"+first), [...]string{"no", survey.Hole, "-" + survey.Hole}[found])
	case "header":
		if found = survey.Maybe; !r.script.headers[path.Base(first)] {
			found = r.look(where, requirement.Header, bounds, first)
		}
		r.Vars.Set(variableOf("ac_cv_header_"+first), yesOrNo(found))
	case "program":
		if r.script.given[first] != "" {
			return survey.Yes
		}
		if found = survey.Maybe; !isExported(first) || strings.HasPrefix(first, "MPI") || first == "ac_fc" {
			found = r.look(where, requirement.Program, bounds, rest...)
		}
		r.Vars.Set(first, [...]string{"", survey.Hole, survey.WordAt(rest, 0)}[found])
	case "packages":
		if found = survey.Yes; r.script.given[first+"_LIBS"] == "" {
			found = r.packages(where, rest)
		}
		r.Vars.Set(first+"_LIBS", survey.Hole)
		r.Vars.Set(first+"_CFLAGS", survey.Hole)
	case "find":
		survey.Narrow(&bounds, ">=", survey.WordAt(rest, 1))
		kinds := map[string]requirement.Kind{"program": requirement.Program, "library": requirement.Library, "package": requirement.CMakePackage, "module": requirement.PkgConfig}
		found = r.look(where, kinds[first], bounds, survey.WordAt(rest, 0))
	}
	return found
}

// packages looks for a list such as "knot >= 1.2, reed".
func (r *run) packages(where place, list []string) survey.Truth {
	r.Use(survey.PkgConfig(where.file, where.line))
	words := strings.Fields(strings.NewReplacer(",", " ", "\\", " ", ">=", " >= ", "<=", " <= ", "!=", " != ", "=", " = ", ">", " > ", "<", " < ").Replace(strings.Join(list, " ")))
	found := survey.Yes
	for i := 0; i < len(words); i++ {
		name, bounds := words[i], requirement.Bounds{}
		if operator := survey.WordAt(words, i+1); strings.ContainsAny(operator, "<=>") {
			survey.Narrow(&bounds, operator, survey.WordAt(words, i+2))
			i += 2
		}
		found = min(found, r.look(where, requirement.PkgConfig, bounds, name))
	}
	return found
}
