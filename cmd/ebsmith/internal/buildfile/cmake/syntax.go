package cmake

import (
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A command is one call. One that opens a block holds it: an "if" as clauses, of which it is the first, and others as body.
type command struct {
	name    string // in lower case
	args    []argument
	file    string
	line    int
	body    []*command
	clauses []*command
}

// An argument is as it was written, less its quotes or brackets.
type argument struct {
	text      string
	isQuoted  bool
	isBracket bool
}

// A Flaw is why a file cannot be read to its end.
type Flaw struct {
	File  string
	Line  int
	Cause string
}

func (f *Flaw) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Cause) }

type parser struct {
	file, rest string
	line       int
	flaw       *Flaw
}

// parse returns the commands of a file, as far as they can be read.
func parse(file, text string) ([]*command, *Flaw) {
	p := &parser{file: file, rest: strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), line: 1}
	if len(text) > maxFileBytes {
		return nil, &Flaw{file, 1, fmt.Sprintf("it is larger than %d MiB", maxFileBytes>>20)}
	}
	if at := strings.IndexAny(p.rest, undefined+marks); at >= 0 {
		p.take(at)
		p.fail(p.line, "it holds a control character")
	}
	commands, stray := p.block(0)
	if stray != nil {
		p.fail(stray.line, stray.name+"() belongs to no block")
	}
	return commands, p.flaw
}

func (p *parser) fail(line int, cause string) {
	if p.flaw == nil {
		p.flaw = &Flaw{p.file, line, cause}
	}
	p.rest = ""
}

func (p *parser) take(n int) string {
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	p.line += strings.Count(taken, "\n")
	return taken
}

// block reads up to a command that ends a block, and returns that too.
func (p *parser) block(depth int) (commands []*command, end *command) {
	if depth > maxDepth {
		p.fail(p.line, fmt.Sprintf("blocks are nested more than %d deep", maxDepth))
	}
	for c := p.command(); c != nil; c = p.command() {
		switch c.name {
		case "else", "elseif", "endif", "endforeach", "endwhile", "endfunction", "endmacro", "endblock":
			return commands, c
		case "if", "foreach", "while", "function", "macro", "block":
			c.body, end = p.block(depth + 1)
			if c.name == "if" {
				c.clauses = []*command{c}
				for end != nil && strings.HasPrefix(end.name, "else") {
					clause := end
					c.clauses = append(c.clauses, clause)
					clause.body, end = p.block(depth + 1)
				}
			}
			if end == nil || end.name != "end"+c.name {
				p.fail(c.line, c.name+"() has no end"+c.name+"()")
				return commands, nil
			}
		}
		commands = append(commands, c)
	}
	return commands, nil
}

func wordLength(s string) (n int) {
	for n < len(s) && text.IsWordByte(s[n]) {
		n++
	}
	return n
}

func (p *parser) command() *command {
	if p.skipBlanks(); p.rest == "" {
		return nil
	}
	c := &command{file: p.file, line: p.line}
	c.name = strings.ToLower(p.take(wordLength(p.rest)))
	if p.rest = strings.TrimLeft(p.rest, " \t"); c.name == "" || !strings.HasPrefix(p.rest, "(") {
		p.fail(c.line, "a command is expected")
		return nil
	}
	p.take(1)
	for open := 1; ; {
		if p.skipBlanks(); p.rest == "" {
			p.fail(c.line, "a parenthesis is not closed")
			return nil
		}
		switch p.rest[0] {
		case '(':
			open++
		case ')':
			open--
		}
		next := p.argument()
		if open == 0 {
			return c
		}
		c.args = append(c.args, next)
	}
}

func (p *parser) skipBlanks() {
	for {
		p.take(len(p.rest) - len(strings.TrimLeft(p.rest, " \t\r\n")))
		if !strings.HasPrefix(p.rest, "#") {
			return
		}
		p.take(1)
		if _, isBracket := p.bracket(); !isBracket {
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.take(len(comment))
		}
	}
}

// bracket reads text such as [=[this]=], if that comes next.
func (p *parser) bracket() (text string, found bool) {
	after, found := strings.CutPrefix(p.rest, "[")
	inner := strings.TrimLeft(after, "=")
	if !found || !strings.HasPrefix(inner, "[") {
		return "", false
	}
	end := "]" + after[:len(after)-len(inner)] + "]"
	if text, _, found = strings.Cut(inner[1:], end); found {
		p.take(len(text) + 2*len(end))
	} else {
		p.fail(p.line, "a bracket is not closed")
	}
	return strings.TrimPrefix(text, "\n"), true
}

func (p *parser) argument() argument {
	if text, found := p.bracket(); found {
		return argument{text: text, isQuoted: true, isBracket: true}
	}
	switch p.rest[0] {
	case '(', ')':
		return argument{text: p.take(1)}
	case '"':
		end := 1 + unescaped(p.rest[1:], `"`)
		if end == len(p.rest) {
			p.fail(p.line, "a quote is not closed")
			return argument{}
		}
		return argument{text: p.take(end + 1)[1:end], isQuoted: true}
	}
	// A bare argument may hold quoted parts, as -DA="b c" does, and make's $(NAME).
	for end := 0; ; {
		end += unescaped(p.rest[end:], " \t\r\n()#\"")
		rest, inner := p.rest[end:], 0
		switch {
		case strings.HasPrefix(rest, `"`):
			if n := 1 + unescaped(rest[1:], "\r\n()#\""); strings.HasPrefix(rest[n:], `"`) {
				inner = n + 1
			}
		case strings.HasPrefix(rest, "(") && p.rest[end-1] == '$':
			if n := 1 + wordLength(rest[1:]); strings.HasPrefix(rest[n:], ")") {
				inner = n + 1
			}
		}
		if inner == 0 {
			return argument{text: p.take(end)}
		}
		end += inner
	}
}

// unescaped returns the index of the first of some bytes that follows no backslash, or else the length.
func unescaped(s, stops string) int {
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' {
			i++
		} else if strings.IndexByte(stops, s[i]) >= 0 {
			return i
		}
	}
	return len(s)
}
