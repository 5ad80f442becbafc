package survey

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxFrames bounds the recursion of the shell's parser, which has no limit of its own.
const maxFrames = 4000

// A shallowReader fails once its caller has recursed too deeply.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(buffer []byte) (int, error) {
	if runtime.Callers(maxFrames+8*maxDepth, make([]uintptr, 1)) > 0 {
		return 0, errors.New("it nests too deeply")
	}
	return r.Reader.Read(buffer)
}

// ParseShell parses a script.
func (s *Survey) ParseShell(script string) (*syntax.File, error) {
	s.Spend(4*len(script) + 8*bytesPerStep)
	if s.parser == nil {
		s.parser = syntax.NewParser()
	}
	return s.parser.Parse(shallowReader{strings.NewReader(script)}, "")
}

// A Shell follows a script without running any of it. Values are texts that may have a [Hole].
type Shell struct {
	*Trial
	Vars *Scope[string]
	// Command is told of each command that the shell does not know itself, and returns its success and its output.
	Command func(words []string) (success Truth, output string)
	// Exists, if it is set, answers a test for a file or a folder.
	Exists func(name string, isFolder bool) Truth
	// Tolerant is set where the script goes on in another way if a command fails.
	Tolerant bool

	functions map[string]*syntax.Stmt
	left      Truth // of the statements that are being read
	jump      jump  // how far that goes
	subshells int

	output      string // of the last command
	substituted Truth  // the success of the last substitution
}

type jump uint8

const (
	toNextRound jump = iota
	outOfLoop
	outOfFunction
	outOfScript
)

// NewShell returns a shell in which a variable that is not set has the value that unset tells.
func NewShell(t *Trial, unset func(name string) string) *Shell {
	return &Shell{Trial: t, Vars: NewScope(t, t.JoinTexts, unset), functions: map[string]*syntax.Stmt{}}
}

// JoinTexts keeps the words with which two texts start and end alike.
func (s *Survey) JoinTexts(a, b string) string {
	s.Spend(len(a) + len(b))
	if a == b {
		return a
	}
	x, y := strings.Fields(a), strings.Fields(b)
	head, tail := 0, 0
	for head < min(len(x), len(y)) && x[head] == y[head] {
		head++
	}
	for head+tail < min(len(x), len(y)) && x[len(x)-1-tail] == y[len(y)-1-tail] {
		tail++
	}
	return strings.ReplaceAll(strings.TrimSpace(strings.Join(x[:head], " ")+" "+Hole+" "+strings.Join(x[len(x)-tail:], " ")), Hole+" "+Hole, Hole)
}

// Run follows some statements, and returns the success of the last.
func (sh *Shell) Run(statements []*syntax.Stmt) Truth {
	success := Yes
	sh.Vars.Sequence(len(statements), &sh.left, func(i int) {
		sh.Consulted = ""
		success = sh.statement(statements[i])
	})
	return success
}

func (sh *Shell) statement(s *syntax.Stmt) Truth {
	sh.Enter()
	defer sh.Leave()
	success := Maybe
	switch c := s.Cmd.(type) {
	case *syntax.CallExpr:
		success = sh.call(c)
	case *syntax.Block:
		success = sh.Run(c.Stmts)
	case *syntax.Subshell:
		success = sh.subshell(c.Stmts)
	case *syntax.BinaryCmd:
		success = sh.binary(c)
	case *syntax.IfClause:
		sh.conditional(c)
	case *syntax.CaseClause:
		sh.cases(sh.text(c.Word), c.Items)
	case *syntax.ForClause:
		sh.loop(c)
	case *syntax.WhileClause:
		sh.perhaps(func() { sh.Run(c.Cond); sh.Run(c.Do) })
		sh.land(outOfLoop)
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.functions[c.Name.Value] = c.Body
		}
	case *syntax.DeclClause:
		sh.assign(c.Args)
	}
	if s.Negated {
		return success.Not()
	}
	return success
}

func (sh *Shell) perhaps(read func()) { sh.Vars.Branch(Maybe, &sh.left, read, func() {}) }

// land ends a jump that goes no further than here.
func (sh *Shell) land(at jump) {
	if sh.jump <= at {
		sh.left, sh.jump = No, toNextRound
	}
}

func (sh *Shell) tolerating(read func() Truth) Truth {
	was := sh.Tolerant
	sh.Tolerant = true
	success := read()
	sh.Tolerant = was
	return success
}

// subshell follows statements whose variables do not last.
func (sh *Shell) subshell(statements []*syntax.Stmt) (success Truth) {
	option, further := sh.Consulted, sh.jump
	sh.subshells++
	sh.Vars.aside(Yes, func() { success = sh.Run(statements) })
	sh.subshells--
	if sh.left != No {
		success = Maybe
	}
	sh.Consulted, sh.left, sh.jump = option, No, further
	return success
}

func (sh *Shell) binary(c *syntax.BinaryCmd) Truth {
	second := Maybe
	readSecond := func() { second = sh.statement(c.Y) }
	switch c.Op {
	case syntax.AndStmt:
		first := sh.statement(c.X)
		sh.chain(first, readSecond)
		return min(first, second)
	case syntax.OrStmt:
		first := Maybe
		if call, ok := c.Y.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" {
			first = sh.statement(c.X)
		} else {
			first = sh.tolerating(func() Truth { return sh.statement(c.X) })
		}
		sh.chain(first.Not(), readSecond)
		return max(first, second)
	}
	sh.tolerating(func() Truth { return sh.subshell([]*syntax.Stmt{c.X}) })
	sh.subshell([]*syntax.Stmt{c.Y})
	return Maybe
}

func (sh *Shell) chain(condition Truth, read func()) {
	if sh.left == No {
		option := sh.Consulted
		sh.Vars.Branch(condition, &sh.left, read, func() {})
		sh.Consulted = cmp.Or(option, sh.Consulted)
	}
}

func (sh *Shell) conditional(c *syntax.IfClause) {
	sh.Enter()
	defer sh.Leave()
	condition := sh.tolerating(func() Truth { return sh.Run(c.Cond) }) // an "else" has none, which succeeds
	sh.Vars.Branch(condition, &sh.left, func() { sh.Run(c.Then) }, func() {
		if c.Else != nil {
			sh.conditional(c.Else)
		}
	})
}

func (sh *Shell) cases(subject string, items []*syntax.CaseItem) {
	if len(items) == 0 {
		return
	}
	sh.Enter()
	defer sh.Leave()
	fits := No
	for _, pattern := range items[0].Patterns {
		fits = max(fits, sh.match(sh.text(pattern), subject))
	}
	sh.Vars.Branch(fits, &sh.left, func() { sh.Run(items[0].Stmts) }, func() { sh.cases(subject, items[1:]) })
}

func (sh *Shell) loop(c *syntax.ForClause) {
	words, name := []string{Hole}, ""
	if over, ok := c.Loop.(*syntax.WordIter); ok {
		if name = over.Name.Value; over.InPos.IsValid() {
			words = sh.fields(over.Items)
		}
	}
	sh.Vars.Sequence(len(words), &sh.left, func(i int) {
		sh.Vars.Branch(max(Maybe, Is(IsKnown(words[i]))), &sh.left, func() {
			sh.Vars.Set(name, words[i])
			sh.Run(c.Do)
			sh.land(toNextRound)
		}, func() {})
	})
	sh.land(outOfLoop)
}

func (sh *Shell) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name == nil || a.Naked {
			continue
		}
		value := sh.text(a.Value)
		if a.Append {
			value = sh.Vars.Get(a.Name.Value) + value
		}
		sh.Vars.Set(a.Name.Value, value)
	}
}

func (sh *Shell) call(c *syntax.CallExpr) Truth {
	words := sh.fields(c.Args)
	if len(words) == 0 {
		sh.substituted = Yes
		sh.assign(c.Assigns)
		return sh.substituted
	}
	if body := sh.functions[words[0]]; body != nil {
		delete(sh.functions, words[0]) // a recursive call is like any unknown command
		for i := 1; i <= 9; i++ {
			sh.Vars.Set(strconv.Itoa(i), WordAt(words, i))
		}
		sh.statement(body)
		sh.land(outOfFunction)
		sh.functions[words[0]] = body
		return Maybe
	}
	success, output := sh.builtin(words, c.Pos())
	sh.output = output
	return success
}

// WordAt returns a word, or "" past the last.
func WordAt(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}

func (sh *Shell) builtin(words []string, position syntax.Pos) (success Truth, output string) {
	leave := func(to jump) {
		if sh.left = Yes; sh.Reach != No {
			sh.jump = max(sh.jump, to)
		}
	}
	switch words[0] {
	case ":", "true":
	case "false":
		return No, ""
	case "test":
		return sh.test(words[1:]), ""
	case "[":
		return sh.test(words[1:max(1, len(words)-1)]), ""
	case "echo":
		return Yes, strings.Join(words[1:], " ")
	case "unset":
		for _, name := range words[1:] {
			sh.Vars.Set(name, "")
		}
	case "eval":
		for _, word := range words[1:] {
			if name, _, ok := strings.Cut(word, "="); ok {
				sh.Vars.Set(name, Hole)
			}
		}
		return Maybe, Hole
	case "continue":
		leave(toNextRound)
	case "break":
		leave(outOfLoop)
	case "return":
		leave(outOfFunction)
	case "exit":
		if status, err := strconv.Atoi(WordAt(words, 1)); sh.subshells == 0 && err == nil && status != 0 {
			sh.Stop(position.String())
		} else {
			leave(outOfScript)
		}
	default:
		return sh.Command(words)
	}
	return Yes, ""
}
