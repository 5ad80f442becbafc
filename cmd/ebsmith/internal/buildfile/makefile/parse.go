package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

// A place is a line of a file.
type place struct {
	file string
	line int
}

type origin uint8

const (
	fromFile origin = iota
	fromDefault
	fromEnvironment
	fromCommandLine
	fromOverride
)

// A variable is the pieces that were given to it.
type variable struct {
	pieces []piece
	simple bool // the pieces are expanded already
	origin origin
	busy   bool // it is being expanded
}

type piece struct {
	text     string
	doubtful bool
}

type command struct {
	text     string
	at       place
	doubtful bool
}

// A rule is one as it was written. Targets may be patterns.
type rule struct {
	targets, needs, after []string // the last are order-only
	stemOf                string   // the pattern of a static pattern rule
	recipe                []command
	doubtful              bool
}

// A setting is an assignment for some targets alone.
type setting struct {
	name, operator, value string
	doubtful              bool
}

// A makefile is one with all that it includes, as one call of make sees it.
type makefile struct {
	*build
	folder     string
	variables  map[string]*variable
	overrides  []string // of the command line
	rules      map[string][]*rule
	patterns   []*rule
	settings   map[string][]setting // by target
	first      string               // target
	incomplete bool                 // something was not read, so a variable that is not set may be
	made       map[string]survey.Truth
	fresh      map[string]bool // the targets that are surely made anew
	phony      map[string]bool

	// These tell of the line that is being read.
	at     place
	reach  survey.Truth
	option string
}

// A branch is an open conditional.
type branch struct {
	outer, taken survey.Truth
	option       string
}

// A parser reads the lines of one text.
type parser struct {
	*makefile
	lines    []string
	next     int
	numbered bool
	branches []branch
	rule     *rule // to which commands belong
}

// include reads a file.
func (m *makefile) include(file string) {
	outer := m.at
	m.at = place{file, 0}
	m.assign("MAKEFILE_LIST", "+=", path.Join(root, file), fromFile)
	text := m.Text(file)
	if m.automake != nil {
		text = m.prepare(file, text)
	}
	m.read(text, true)
	m.at = outer
}

func (m *makefile) read(text string, numbered bool) {
	m.Enter()
	defer m.Leave()
	p := &parser{makefile: m, lines: strings.Split(text, "\n"), numbered: numbered}
	reach, option := m.reach, m.option
	for p.next < len(p.lines) {
		p.line(p.logicalLine())
	}
	m.reach, m.option = reach, option
}

// logicalLine joins lines that end with a backslash.
func (p *parser) logicalLine() string {
	if p.numbered {
		p.at.line = p.next + 1
	}
	var parts []string
	for more := true; more && p.next < len(p.lines); p.next++ {
		line := p.lines[p.next]
		p.Spend(len(line))
		if more = (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1; more {
			line = line[:len(line)-1]
		}
		p.noteFlags(line, len(parts))
		parts = append(parts, line)
	}
	return strings.Join(parts, " ")
}

func withoutComment(line string) string {
	for i := range len(line) {
		if line[i] == '#' && (i == 0 || line[i-1] != '\\') {
			return strings.ReplaceAll(line[:i], `\#`, "#")
		}
	}
	return strings.ReplaceAll(line, `\#`, "#")
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

func (p *parser) line(line string) {
	if p.rule != nil && strings.HasPrefix(line, "\t") {
		p.addCommand(line[1:])
		return
	}
	text := strings.TrimSpace(withoutComment(line))
	if text == "" || p.conditional(text) {
		return
	}
	from := fromFile
	word, rest := firstWord(text)
	p.exports = p.exports || p.reach != survey.No && (word == "export" || strings.HasPrefix(word, ".EXPORT_ALL"))
	for (word == "override" || word == "export" || word == "private") && rest != "" && !strings.ContainsAny(rest[:1], "=:+?") {
		if word == "override" {
			from = fromOverride
		}
		text = rest
		word, rest = firstWord(text)
	}
	if word == "define" {
		p.define(rest, from)
		return
	}
	name, operator, value, isAssignment := splitAssignment(text)
	if p.reach == survey.No {
		return
	}
	p.rule = nil
	switch {
	case isAssignment:
		p.assign(strings.TrimSpace(p.expand(name)), operator, value, from)
	case word == "include" || word == "-include" || word == "sinclude":
		p.includeAll(rest, word != "include")
	case word == "vpath":
		p.assign("VPATH", "+=", rest, fromOverride)
	case word == "undefine":
		p.assign(rest, "=", "", from)
	default:
		p.ruleLine(text)
	}
}

func (p *parser) addCommand(text string) {
	if p.reach != survey.No {
		p.rule.recipe = append(p.rule.recipe, command{text, p.at, p.reach == survey.Maybe})
	}
}

func (p *parser) includeAll(names string, optional bool) {
	for _, name := range p.glob(strings.Fields(p.expand(names)), true) {
		file := p.resolve(plain(name))
		switch {
		case p.Content(file) != "":
			outer := p.reach
			p.reach = min(p.reach, sureness(name))
			p.include(file)
			p.reach = outer
		case optional && !p.mayAppear(file):
		case !listsHeaders(file):
			p.incomplete = true
			p.forget()
		}
	}
}

// listsHeaders reports whether a file is named like those in which a compiler tells what each object is made from.
func listsHeaders(file string) bool {
	name := strings.ToLower(path.Base(file))
	stem := strings.TrimSuffix(name, path.Ext(name))
	return slices.Contains(strings.Fields(".d .dep .deps .depend .depends .p .po"), path.Ext(name)) || strings.HasPrefix(name, ".dep") ||
		stem == "depend" || stem == "makedepend"
}

// mayAppear reports whether a file that cannot be read may be there when make runs: from configure, or from a rule.
func (p *parser) mayAppear(file string) bool {
	text := p.Content(p.at.file)
	p.Spend(len(text))
	return !survey.IsKnown(file) || path.IsAbs(file) || p.Has(file) || p.First(p.Start, "configure", "configure.ac") != "" ||
		strings.Count(text, path.Base(file)) != 1
}

// forget doubts what variables hold, as a file that cannot be read may set them.
func (m *makefile) forget() {
	for _, v := range m.variables {
		m.Spend(len(v.pieces))
		if v.origin == fromFile {
			v.doubt()
			v.pieces = append(v.pieces, piece{text: survey.Hole})
		}
	}
}

func (v *variable) doubt() {
	for i := range v.pieces {
		v.pieces[i].doubtful = true
	}
}

func (p *parser) define(head string, from origin) {
	name, operator, _, ok := splitAssignment(head)
	if !ok {
		name, operator = head, "="
	}
	var body []string
	for depth := 1; p.next < len(p.lines); {
		line := p.logicalLine()
		word, _ := firstWord(withoutComment(line))
		if depth += map[string]int{"define": 1, "endef": -1}[word]; depth == 0 {
			break
		}
		body = append(body, line)
	}
	if p.reach != survey.No {
		p.assign(strings.TrimSpace(p.expand(name)), operator, strings.Join(body, "\n"), from)
	}
}

// outside returns the position of the first of some bytes that is in no reference, or -1.
func outside(text, bytes string) int {
	depth := 0
	for i := range len(text) {
		switch b := text[i]; {
		case b == '(' || b == '{':
			depth++
		case depth > 0 && (b == ')' || b == '}'):
			depth--
		case depth == 0 && strings.IndexByte(bytes, b) >= 0:
			return i
		}
	}
	return -1
}

func splitAssignment(line string) (name, operator, value string, ok bool) {
	i := outside(line, ":=")
	if i < 0 {
		return "", "", "", false
	}
	rest := strings.TrimLeft(line[i:], ":")
	if !strings.HasPrefix(rest, "=") {
		return "", "", "", false
	}
	if line[i] == '=' && i > 0 && strings.IndexByte("+?!", line[i-1]) >= 0 {
		i--
	}
	return strings.TrimSpace(line[:i]), line[i:i+1] + "=", strings.TrimSpace(rest[1:]), true
}

// assign takes an operator by its first byte.
func (m *makefile) assign(name, operator, value string, from origin) {
	old, doubtful := m.variables[name], m.reach == survey.Maybe || sureness(name) != survey.Yes
	name = plain(name)
	if old != nil && old.origin >= fromCommandLine && from < old.origin {
		return
	}
	v := &variable{origin: from}
	switch operator[0] {
	case '?':
		if old != nil && old.origin != fromEnvironment && !slices.ContainsFunc(old.pieces, func(p piece) bool { return p.doubtful }) {
			return
		}
		doubtful = doubtful || old != nil
	case ':':
		v.simple, value = true, m.expand(value)
	case '!':
		v.simple, value = true, m.shell(m.expand(value))
	case '+':
		if old != nil {
			if old.simple {
				value = m.expand(value)
			}
			old.pieces, old.origin = append(old.pieces, piece{value, doubtful}), from
			return
		}
	}
	if doubtful && old != nil { // it has the words of either
		for _, p := range old.pieces {
			if m.Spend(len(p.text)); old.simple && !v.simple {
				p.text = strings.ReplaceAll(p.text, "$", "$$")
			} else if !old.simple && v.simple {
				p.text = m.expand(p.text)
			}
			v.pieces = append(v.pieces, piece{p.text, true})
		}
	}
	v.pieces = append(v.pieces, piece{value, doubtful})
	m.variables[name] = v
}

// conditional reads a line if it opens, turns or closes one.
func (p *parser) conditional(line string) bool {
	end := strings.IndexAny(line+" ", " \t(")
	word, rest := line[:end], strings.TrimSpace(line[end:])
	last := len(p.branches) - 1
	switch {
	case strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ":"):
		return false
	case word == "ifeq" || word == "ifneq" || word == "ifdef" || word == "ifndef" || word == "if" && p.automake != nil:
		p.branches = append(p.branches, branch{p.reach, survey.No, p.option})
		p.turn(word, rest)
	case word == "else" && last >= 0:
		end = strings.IndexAny(rest+" ", " \t(")
		p.turn(rest[:end], strings.TrimSpace(rest[end:]))
	case word == "endif" && last >= 0:
		p.reach, p.option, p.branches = p.branches[last].outer, p.branches[last].option, p.branches[:last]
	default:
		return false
	}
	return true
}

// turn enters the next branch of a conditional.
func (p *parser) turn(word, rest string) {
	b := &p.branches[len(p.branches)-1]
	holds := survey.No
	if min(b.outer, b.taken.Not()) != survey.No {
		holds = p.decide(word, rest)
	}
	if name := strings.TrimLeft(rest, `("'${ ,!`); b.outer != survey.No && word != "" {
		p.option = name[:strings.IndexAny(name+" ", " )},")]
	}
	p.reach, b.taken = min(b.outer, b.taken.Not(), holds), max(b.taken, holds)
}

func (p *parser) decide(word, rest string) survey.Truth {
	switch word {
	case "if":
		if name, negated := strings.CutPrefix(rest, "!"); negated {
			return p.automake.Holds(strings.TrimSpace(name)).Not()
		}
		return p.automake.Holds(rest)
	case "ifdef":
		return p.isDefined(strings.TrimSpace(p.expand(rest)))
	case "ifndef":
		return p.isDefined(strings.TrimSpace(p.expand(rest))).Not()
	case "ifeq":
		return p.compare(rest)
	case "ifneq":
		return p.compare(rest).Not()
	}
	return survey.Yes
}

func (m *makefile) isDefined(name string) survey.Truth {
	v := m.variables[name]
	if v == nil {
		return m.isEmpty(m.value(name)).Not()
	}
	defined := survey.No
	for _, p := range v.pieces {
		if m.Spend(len(p.text)); p.text != "" && p.doubtful {
			defined = max(defined, survey.Maybe)
		} else {
			defined = max(defined, m.isEmpty(p.text).Not())
		}
	}
	return defined
}

func (m *makefile) compare(operands string) survey.Truth {
	var a, b string
	if inner, ok := strings.CutPrefix(operands, "("); ok {
		comma := outside(inner, ",")
		if comma < 0 {
			return survey.Maybe
		}
		a, b = inner[:comma], strings.TrimSuffix(inner[comma+1:], ")")
	} else if operands != "" {
		a, b, _ = strings.Cut(operands[1:], operands[:1])
		b = strings.Trim(strings.TrimSpace(b), `"'`)
	}
	a, b = m.tested(m.expand(a)), m.tested(m.expand(b))
	switch {
	case a == "" || b == "":
		return m.isEmpty(a + b)
	case strings.Contains(a+b, doubt):
		return survey.Maybe
	}
	return survey.Equal(a, b)
}

func (p *parser) ruleLine(line string) {
	recipe, hasRecipe := "", false
	if colon := outside(line, ":"); colon >= 0 {
		rest := strings.TrimPrefix(strings.TrimSpace(strings.TrimLeft(line[colon:], ":")), "override ")
		semicolon := outside(rest, ";")
		if name, operator, value, ok := splitAssignment(rest); ok && (semicolon < 0 || semicolon > len(name)) {
			for _, target := range strings.Fields(p.expand(line[:colon])) {
				p.settings[plain(target)] = append(p.settings[plain(target)], setting{name, operator, value, p.reach == survey.Maybe})
			}
			return
		}
	}
	if semicolon := outside(line, ";"); semicolon >= 0 {
		line, recipe, hasRecipe = line[:semicolon], line[semicolon+1:], true
	}
	targets, needs, isRule := strings.Cut(p.expand(line), ":")
	if !isRule {
		return
	}
	r := &rule{targets: fileNames(targets), doubtful: p.reach == survey.Maybe}
	needs = strings.TrimPrefix(needs, ":")
	if pattern, rest, isStatic := strings.Cut(needs, ":"); isStatic {
		r.stemOf, needs = fileName(strings.TrimSpace(pattern)), rest
	}
	needs, after, _ := strings.Cut(needs, "|")
	r.needs, r.after = fileNames(needs), fileNames(after)
	if p.rule = r; hasRecipe {
		p.addCommand(recipe)
	}
	p.addRule(r)
}

func fileName(word string) string { return strings.TrimPrefix(word, "./") }

func fileNames(text string) []string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = fileName(word)
	}
	return words
}

func (m *makefile) addRule(r *rule) {
	if len(r.targets) == 1 && len(r.needs) == 0 && strings.HasPrefix(r.targets[0], ".") && !strings.Contains(r.targets[0], "/") {
		if from, to, _ := strings.Cut(r.targets[0][1:], "."); from != strings.ToUpper(from) || len(from) <= 3 { // a suffix rule
			r.targets, r.needs = []string{strings.TrimSuffix("%."+to, ".")}, []string{"%." + from}
		}
	}
	if len(r.targets) > 0 && strings.Contains(r.targets[0], "%") {
		m.patterns = append(m.patterns, r)
		return
	}
	for _, target := range r.targets {
		name := plain(target)
		m.Spend(4 * bytesPerWord)
		m.rules[name] = append(m.rules[name], r)
		m.noteOwn(name)
		if m.first == "" && name != "" && (name[0] != '.' || strings.Contains(name, "/")) {
			if m.first = target; r.doubtful {
				m.first = doubt + target
			}
		}
	}
}
