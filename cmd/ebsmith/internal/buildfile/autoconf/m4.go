package autoconf

import (
	"cmp"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

// This file holds as much of m4 as it takes to turn configure.ac into shell.

//go:embed macros.m4
var knownMacros string

// These bytes are put into the text. A place's number stands between the first two, after the name of a macro.
const (
	placeStart   = "\x02"
	placeEnd     = "\x03"
	endOfCommand = "\x01"
)

// callBytes is what the call of a macro counts for in the limit on steps.
const callBytes = 256

type place struct {
	file string
	line int
}

type expander struct {
	*survey.Survey
	input       []string // the last is read first
	output      strings.Builder
	open, close byte // the quotes, or 0
	macros      map[string][]string
	known       map[string]bool // macros that a release cannot define
	required    map[string]bool
	places      []place
	place       string
	diversions  []bool // whether each that is open takes the text out of the script's run
	project     string // the name of its archive
}

func newExpander(s *survey.Survey) *expander {
	e := &expander{Survey: s, macros: map[string][]string{}, required: map[string]bool{}, places: []place{{file: s.File}}, place: "0"}
	e.expand(knownMacros)
	e.known = map[string]bool{}
	for name := range e.macros {
		e.known[name] = true
	}
	return e
}

var patterns = sync.OnceValue(func() (p struct{ macro, marked, assigned, commandEnd, parameter, guard, included *regexp.Regexp }) {
	p.macro = regexp.MustCompile(`\b(?:AC|AX|ACX|AM|PKG|LX|BOOST)_\w+`)
	p.marked = regexp.MustCompile(placeStart + `\d*` + placeEnd)
	p.assigned = regexp.MustCompile(`\w+=`)
	p.commandEnd = regexp.MustCompile(endOfCommand + "[ \t]*([;&|>)`])")
	p.parameter = regexp.MustCompile(`\$(?:\d+|[#@*])`)
	p.guard = regexp.MustCompile(`#\s*if`)
	p.included = regexp.MustCompile(`#\s*include\s*<([\w./+-]+)>`)
	return p
})

// source returns a file in which each known macro tells its place, which it so keeps inside the arguments of others.
func (e *expander) source(file string) string {
	lines := strings.Split(e.Text(file), "\n")
	for i, line := range lines {
		if e.Spend(2 * len(line)); !strings.Contains(line, "_") {
			continue
		}
		lines[i] = patterns().macro.ReplaceAllStringFunc(line, func(name string) string {
			if !e.known[name] {
				return name
			}
			e.places = append(e.places, place{file, i + 1})
			return name + placeStart + strconv.Itoa(len(e.places)-1) + placeEnd
		})
	}
	return strings.Join(lines, "\n") + "\n"
}

func unmarked(text string) string {
	if !strings.Contains(text, placeStart) {
		return text
	}
	return patterns().marked.ReplaceAllString(text, "")
}

// expand returns the shell that a text stands for.
func (e *expander) expand(text string) string {
	e.input, e.open, e.close = []string{text}, '[', ']'
	e.output.Reset()
	e.diversions = nil
	for e.peek() != "" {
		if text := e.token(); !e.isMuted() {
			e.output.WriteString(text)
		}
	}
	script := strings.ReplaceAll(patterns().commandEnd.ReplaceAllString(unmarked(e.output.String()), " $1"), endOfCommand, "\n")
	return strings.NewReplacer("@<:@", "[", "@:>@", "]", "@S|@", "$", "@%:@", "#", "@{:@", "(", "@:}@", ")", "@&t@", "").Replace(script)
}

func (e *expander) isMuted() bool { return len(e.diversions) > 0 && e.diversions[len(e.diversions)-1] }

// peek returns the next piece of the input.
func (e *expander) peek() string {
	for len(e.input) > 0 {
		if top := e.input[len(e.input)-1]; top != "" {
			return top
		}
		e.input = e.input[:len(e.input)-1]
	}
	return ""
}

func (e *expander) take(n int) string {
	top := e.peek()
	e.Spend(n)
	e.input[len(e.input)-1] = top[n:]
	return top[:n]
}

func (e *expander) restOfLine() string {
	var line strings.Builder
	for top := e.peek(); top != ""; top = e.peek() {
		if end := strings.IndexByte(top, '\n'); end >= 0 {
			return line.String() + e.take(end+1)
		}
		line.WriteString(e.take(len(top)))
	}
	return line.String()
}

func isNameByte(b byte) bool {
	return b == '_' || 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9'
}

// token reads one, and returns what it adds to the output. A macro adds its expansion to the input instead.
func (e *expander) token() string {
	top := e.peek()
	switch b := top[0]; {
	case b == e.open && b != 0:
		return e.quoted()
	case b == '#':
		return e.restOfLine()
	case !isNameByte(b) || b <= '9':
		return e.take(1)
	}
	n := 0
	for n < len(top) && isNameByte(top[n]) {
		n++
	}
	name, at := e.take(n), e.place
	if rest, isMarked := strings.CutPrefix(top[n:], placeStart); isMarked {
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		at = strings.Trim(e.take(min(digits+2, len(rest)+1)), placeStart+placeEnd)
	}
	next := e.peek()
	bodies, isCall := e.macros[name], strings.HasPrefix(next, "(")
	switch {
	case name == "dnl":
		e.restOfLine()
		return ""
	case name == "m4_place":
		return e.place
	case name == "changequote" && !isCall:
		e.open, e.close = '`', '\''
		return ""
	case len(bodies) == 0 && (!isCall || !looksLikeMacro(name) || strings.HasPrefix(next, "()") && name != strings.ToUpper(name)):
		return name
	}
	e.Spend(callBytes)
	arguments := []string{name}
	if isCall {
		arguments = append(arguments, e.arguments()...)
	}
	if e.place = at; len(bodies) > 0 {
		e.push(e.fill(bodies[len(bodies)-1], arguments))
	} else {
		e.push(e.builtin(arguments))
	}
	return ""
}

// unprefixed holds the macros of m4 that Autoconf leaves under their own names.
var unprefixed = strings.Fields("define pushdef popdef undefine defn ifelse ifdef include sinclude builtin translit changequote changecom divert esyscmd patsubst regexp")

func looksLikeMacro(name string) bool {
	return name != strings.ToLower(name) || strings.HasPrefix(name, "m4_") || slices.Contains(unprefixed, name)
}

func (e *expander) push(text string) {
	e.Spend(len(text))
	e.peek()
	e.input = append(e.input, text)
}

func (e *expander) quoted() string {
	var text strings.Builder
	e.take(1)
	for depth, top := 1, e.peek(); top != ""; top = e.peek() {
		for i := range len(top) {
			switch top[i] {
			case e.close:
				depth--
			case e.open:
				depth++
			}
			if depth == 0 {
				return text.String() + e.take(i + 1)[:i]
			}
		}
		text.WriteString(e.take(len(top)))
	}
	return text.String()
}

func (e *expander) arguments() (all []string) {
	e.Enter()
	defer e.Leave()
	e.take(1)
	var argument strings.Builder
	depth, begun := 0, false
	for top := e.peek(); top != ""; top = e.peek() {
		switch b := top[0]; {
		case !begun && (b == ' ' || b == '\t' || b == '\n'):
			e.take(1)
			continue
		case depth == 0 && (b == ',' || b == ')'):
			all, begun = append(all, argument.String()), false
			if argument.Reset(); e.take(1) == ")" {
				return all
			}
			continue
		case b == '(':
			depth++
		case b == ')':
			depth--
		}
		argument.WriteString(e.token())
		begun = true
	}
	return append(all, argument.String())
}

func (e *expander) quote(texts ...string) string {
	if len(texts) == 0 || e.open == 0 {
		return strings.Join(texts, ",")
	}
	return string(e.open) + strings.Join(texts, string(e.close)+","+string(e.open)) + string(e.close)
}

// fill puts the arguments into the body of a macro.
func (e *expander) fill(body string, arguments []string) string {
	e.Spend(len(body))
	return patterns().parameter.ReplaceAllStringFunc(body, func(parameter string) (text string) {
		switch parameter {
		case "$#":
			text = strconv.Itoa(len(arguments) - 1)
		case "$@":
			text = e.quote(arguments[1:]...)
		case "$*":
			text = strings.Join(arguments[1:], ",")
		default:
			i, _ := strconv.Atoi(parameter[1:]) // too large a number stays beyond the arguments
			text = survey.WordAt(arguments, i)
		}
		e.Spend(len(text) + len(arguments))
		return text
	})
}

func command(body string) string { return "\n{ :\n" + body + "\n}" + endOfCommand }

// builtin returns the expansion of a macro that has no body.
func (e *expander) builtin(a []string) string {
	first := strings.TrimSpace(unmarked(survey.WordAt(a, 1)))
	switch name := strings.TrimPrefix(a[0], "m4_"); name {
	case "define", "defun", "AC_DEFUN", "AC_DEFUN_ONCE", "AU_DEFUN", "pushdef":
		e.define(first, survey.WordAt(a, 2), name == "pushdef")
	case "command":
		e.define(first, command(survey.WordAt(a, 2)), false)
	case "popdef", "undefine":
		if bodies := e.macros[first]; len(bodies) > 0 && !e.known[first] {
			e.macros[first] = bodies[:len(bodies)-1]
		}
	case "defn":
		if bodies := e.macros[first]; len(bodies) > 0 {
			return e.quote(bodies[len(bodies)-1])
		}
	case "ifdef": // the macros of tools are taken to be there
		if len(e.macros[first]) > 0 || isOfTools(first) || strings.HasPrefix(first, "m4_") {
			return survey.WordAt(a, 2)
		}
		return survey.WordAt(a, 3)
	case "if", "ifelse":
		for a = a[1:]; len(a) >= 3; a = a[3:] {
			if a[0] == a[1] {
				return a[2]
			}
			if len(a) == 4 || len(a) == 5 {
				return a[3]
			}
		}
	case "shift":
		return e.quote(a[min(2, len(a)):]...)
	case "normalize", "strip", "flatten":
		return e.quote(strings.Join(strings.Fields(strings.ReplaceAll(survey.WordAt(a, 1), "\\\n", " ")), " "))
	case "translit":
		return e.translate(survey.WordAt(a, 1), survey.WordAt(a, 2), survey.WordAt(a, 3))
	case "foreach":
		return e.foreach(first, survey.WordAt(a, 2), survey.WordAt(a, 3))
	case "include", "sinclude":
		return e.source(path.Join(e.Start, first))
	case "includes":
		return e.includes(unmarked(strings.Join(a[1:], " ")))
	case "builtin":
		return survey.WordAt(a, 1) + "(" + e.quote(a[min(2, len(a)):]...) + ")"
	case "changequote":
		e.open, e.close = 0, 0
		if len(first) == 1 && len(survey.WordAt(a, 2)) == 1 {
			e.open, e.close = first[0], a[2][0]
		}
	case "AC_REQUIRE":
		if !e.required[first] {
			e.required[first] = true
			return command(survey.WordAt(a, 1))
		}
		return command("")
	case "project":
		e.output.Reset() // Autoconf drops what stands before AC_INIT
		e.project = cmp.Or(survey.WordAt(a, 4), strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(first, "GNU ")), " ", "-"))
		first = strings.TrimSpace(survey.WordAt(a, 5))
		if survey.IsKnown(first) {
			e.Homepage = first
		}
	case "divert_push":
		e.diversions = append(e.diversions, strings.HasPrefix(first, "HELP") || first == "KILL" || e.isMuted())
	case "divert_pop":
		e.diversions = e.diversions[:max(0, len(e.diversions)-1)]
	case "changecom", "divert", "pattern_allow", "pattern_forbid", "divert_text", "warn", "fatal":
	default:
		return e.unknown(a)
	}
	return ""
}

// includes returns the look-ups, each with "&&" behind it, of the headers without which a program does not compile.
func (e *expander) includes(program string) string {
	e.Spend(4 * len(program))
	program = strings.ReplaceAll(program, "@%:@", "#")
	if guard := patterns().guard.FindStringIndex(program); guard != nil {
		program = program[:guard[0]]
	}
	var lookUps strings.Builder
	for _, m := range patterns().included.FindAllStringSubmatch(program, -1) {
		lookUps.WriteString("ebsmith_header " + e.place + " " + m[1] + " && ")
	}
	return e.quote(lookUps.String())
}

func (e *expander) define(name, body string, keepsFormer bool) {
	if e.known[name] {
		return
	}
	bodies := e.macros[name]
	if !keepsFormer {
		bodies = bodies[:max(0, len(bodies)-1)]
	}
	e.macros[name] = append(bodies, body)
}

func (e *expander) foreach(name, list, body string) string {
	e.push("(" + list + ")")
	var text strings.Builder
	for _, item := range e.arguments() {
		if e.Spend(len(body) + 2*len(name)); item != "" {
			text.WriteString("m4_pushdef(" + e.quote(name, e.quote(item)) + ")" + body + e.quote("") + "m4_popdef(" + e.quote(name) + ")")
		}
	}
	return text.String()
}

func (e *expander) translate(text, from, to string) string {
	ranges := strings.NewReplacer("a-z", "abcdefghijklmnopqrstuvwxyz", "A-Z", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0-9", "0123456789")
	from, to = ranges.Replace(from), ranges.Replace(to)
	e.Spend(len(text)*(1+len(from)/16) + 1024)
	return strings.Map(func(c rune) rune {
		switch i := strings.IndexRune(from, c); {
		case i < 0:
			return c
		case i < len(to):
			return rune(to[i])
		}
		return -1
	}, text)
}

// isOfTools reports whether a macro is one of Autoconf, Automake or libtool, by its name.
func isOfTools(name string) bool {
	family, _, _ := strings.Cut(strings.TrimPrefix(name, "_"), "_")
	return family == "AC" || family == "AS" || family == "AH" || family == "AM" || family == "LT"
}

// unknown returns what stands for a macro that is not known: it may set any variable that its arguments set.
func (e *expander) unknown(a []string) string {
	if a[0] == strings.ToLower(a[0]) || a[0] == "AS_VAR_GET" || a[0] == "AS_ESCAPE" {
		return survey.Hole
	}
	var set []string
	if name := a[0]; !strings.HasPrefix(name, "AC_MSG_") && !strings.HasPrefix(name, "AC_DEFINE") && !strings.HasPrefix(name, "AC_CONFIG_") {
		text := strings.Join(a[1:], " ")
		e.Spend(4 * len(text))
		set = patterns().assigned.FindAllString(text, -1)
		if first := survey.WordAt(a, 1); first != "" && !strings.ContainsFunc(first, func(c rune) bool { return c > 'z' || !isNameByte(byte(c)) }) {
			set = append(set, first+"=")
		}
	}
	return command(e.quote("eval " + strings.Join(set, " ") + "\n" + a[0]))
}
