package buildfile

import (
	"regexp"
	"strings"
	"sync"
)

// setup.py is a program, so only what it spells out is taken: a literal, or a name that is given one and not used otherwise.

var pythonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)#[^\n]*|[rRuU]?(?:""".*?(?:"""|$)|'''.*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|\n[ \t]*|\w+|[=!<>+|]=|\S`)
})

const maxSetupScript = 1 << 20

// A setupScript is the words of setup.py, without comments and line ends.
type setupScript struct {
	words []string
	// unindented tells which words start a line in column 0, and places where each word occurs.
	unindented map[int]bool
	places     map[string][]int
}

func parseSetupScript(text string) setupScript {
	s := setupScript{unindented: map[int]bool{0: true}, places: map[string][]int{}}
	if len(text) > maxSetupScript {
		return s
	}
	for _, word := range pythonToken().FindAllString(text, -1) {
		if word[0] == '\n' {
			s.unindented[len(s.words)] = word == "\n"
		} else if word[0] != '#' && word != `\` {
			s.places[word] = append(s.places[word], len(s.words))
			s.words = append(s.words, word)
		}
	}
	return s
}

func (s setupScript) word(at int) string {
	if at < 0 || at >= len(s.words) {
		return ""
	}
	return s.words[at]
}

func (s setupScript) mentions(keyword string) bool {
	return len(s.places[keyword])+len(s.places[`"`+keyword+`"`])+len(s.places["'"+keyword+"'"]) > 0
}

// argument returns where the value of a keyword argument starts, or -1 unless there is just one and nothing else can change it.
func (s setupScript) argument(keyword string) int {
	var found []int
	for _, at := range s.places[keyword] {
		if before := s.word(at - 1); s.word(at+1) == "=" && (before == "(" || before == ",") {
			found = append(found, at+2)
		}
	}
	if len(found) != 1 || len(s.places[`"`+keyword+`"`])+len(s.places["'"+keyword+"'"]) > 0 {
		return -1
	}
	return found[0]
}

// literal follows a name to the one place that gives it a value, and reports whether it had to.
func (s setupScript) literal(at int) (start int, isNamed bool) {
	name := s.word(at)
	if _, isString := s.stringAt(at); isString || name == "" || name == "[" || name == "(" || name == "{" {
		return at, false
	}
	start = -1
	if len(s.places[name]) > 100 {
		return start, true
	}
	for _, use := range s.places[name] {
		before, after := s.word(use-1), s.word(use+1)
		switch isArgument := before == "(" || before == ","; {
		case after == "=" && !isArgument && start < 0 && s.unindented[use]:
			start = use + 2
		case after == "=" && isArgument, (before == "=" || before == ":") && s.endsValue(use+1):
		default:
			return -1, true
		}
	}
	return start, true
}

func (s setupScript) endsValue(at int) bool {
	word := s.word(at)
	return word == "" || word == "," || word == ")" || word == "}" || s.unindented[at]
}

func (s setupScript) stringAt(at int) (string, bool) {
	word := strings.TrimLeft(s.word(at), "rRuU")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if len(word) >= 2*len(quote) && strings.HasPrefix(word, quote) && strings.HasSuffix(word, quote) {
			return strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\n`, "\n").Replace(word[len(quote) : len(word)-len(quote)]), true
		}
	}
	return "", false
}

// joined reads strings that stand side by side, which Python takes as one.
func (s setupScript) joined(at int) (text string, next int) {
	var all strings.Builder
	for part, ok := s.stringAt(at); ok; part, ok = s.stringAt(at) {
		all.WriteString(part)
		at++
	}
	return all.String(), at
}

// list reads a string, or a list or tuple of them, as lines. next is the word after it.
func (s setupScript) list(from int) (lines []string, next int, ok bool) {
	at, isNamed := s.literal(from)
	closing := map[string]string{"[": "]", "(": ")"}[s.word(at)]
	if closing != "" {
		at++
	}
	for {
		text, end := s.joined(at)
		if end == at {
			break
		}
		lines, at = append(lines, strings.Split(text, "\n")...), end
		if closing == "" || s.word(at) != "," {
			break
		}
		at++
	}
	if closing != "" && s.word(at) != closing || closing == "" && lines == nil {
		return nil, 0, false
	}
	if closing != "" {
		at++
	}
	if next = at; isNamed {
		next = from + 1
	}
	return lines, next, s.endsValue(at) && s.endsValue(next)
}

// lines returns the value of a keyword argument that is a string or a list of them.
func (s setupScript) lines(keyword string) ([]string, bool) {
	lines, _, ok := s.list(s.argument(keyword))
	return lines, ok
}

func (s setupScript) text(keyword string) string {
	if lines, ok := s.lines(keyword); ok {
		return strings.Join(lines, " ")
	}
	return ""
}

// groups returns the entries of a keyword argument that is a dict of lists, up to the first that is not spelt out.
func (s setupScript) groups(keyword string) map[string][]string {
	groups := map[string][]string{}
	at, _ := s.literal(s.argument(keyword))
	for opening := "{"; s.word(at) == opening; opening = "," {
		key, isString := s.stringAt(at + 1)
		lines, next, ok := s.list(at + 3)
		if !isString || !ok || len(groups) == 100 {
			break
		}
		groups[key], at = lines, next
	}
	return groups
}
