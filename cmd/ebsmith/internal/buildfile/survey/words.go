package survey

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file holds the shell's words, patterns and tests.

// text expands a word that is not split.
func (sh *Shell) text(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	return sh.parts(w.Parts, false)
}

func (sh *Shell) parts(parts []syntax.WordPart, quoted bool) string {
	if len(parts) == 1 {
		return sh.part(parts[0], quoted)
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(sh.part(part, quoted))
	}
	return text.String()
}

func (sh *Shell) part(part syntax.WordPart, quoted bool) (text string) {
	sh.Enter()
	defer sh.Leave()
	switch p := part.(type) {
	case *syntax.Lit:
		if text = p.Value; !quoted {
			text = strings.ReplaceAll(text, `\`, "")
		}
	case *syntax.SglQuoted:
		text = p.Value
	case *syntax.DblQuoted:
		text = sh.parts(p.Parts, true)
	case *syntax.ParamExp:
		text = sh.parameter(p)
	case *syntax.CmdSubst:
		sh.substituted, text = sh.subshell(p.Stmts), Hole
		if len(p.Stmts) == 1 {
			if _, simple := p.Stmts[0].Cmd.(*syntax.CallExpr); simple {
				text = sh.output
			}
		}
	default:
		text = Hole
	}
	sh.Spend(len(text))
	return text
}

func (sh *Shell) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Length || p.Excl || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return Hole
	}
	value := sh.Vars.Get(p.Param.Value)
	if p.Exp == nil {
		return value
	}
	// A variable that is empty is taken not to be set.
	other, empty := sh.text(p.Exp.Word), Equal(value, "")
	switch p.Exp.Op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return [...]string{Yes: "", No: other, Maybe: Hole}[empty]
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return [...]string{Yes: other, No: value, Maybe: Hole}[empty]
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		value = [...]string{Yes: other, No: value, Maybe: Hole}[empty]
		sh.Vars.Set(p.Param.Value, value)
		return value
	}
	return Hole
}

// fields expands words, and splits what is not quoted.
func (sh *Shell) fields(words []*syntax.Word) []string {
	fields := make([]string, 0, len(words))
	for _, w := range words {
		var field strings.Builder
		begun := false
		end := func() {
			if begun {
				fields = append(fields, field.String())
			}
			field.Reset()
			begun = false
		}
		for _, part := range w.Parts {
			text := sh.part(part, false)
			switch part.(type) {
			case *syntax.ParamExp, *syntax.CmdSubst:
				sh.Spend(4 * len(text))
				for _, b := range []byte(text) {
					if b == ' ' || b == '\t' || b == '\n' {
						end()
					} else {
						field.WriteByte(b)
						begun = true
					}
				}
			default:
				field.WriteString(text)
				begun = true
			}
		}
		end()
	}
	return fields
}

// Equal compares two texts as far as they are known.
func Equal(a, b string) Truth {
	if strings.Contains(a, Machine) || strings.Contains(b, Machine) {
		return OnAnyMachine(a, func(a string) Truth { return OnAnyMachine(b, func(b string) Truth { return Equal(a, b) }) })
	}
	if IsKnown(a) {
		a, b = b, a
	}
	head, _, open := strings.Cut(a, Hole)
	if !open {
		return Is(a == b)
	}
	if tail := a[strings.LastIndex(a, Hole)+len(Hole):]; IsKnown(b) &&
		(!strings.HasPrefix(b, strings.TrimRight(head, " ")) || !strings.HasSuffix(b, strings.TrimLeft(tail, " "))) {
		return No
	}
	return Maybe
}

// Machine stands in a text for the kind of processor, which is open, but is no system's name.
const Machine = "\ue001"

var machines = []string{"x86_64", "aarch64", "powerpc64le", "ppc64le", "riscv64"}

// OnAnyMachine tells whether something holds of a text, whichever processor [Machine] stands for.
func OnAnyMachine(text string, holds func(text string) Truth) Truth {
	if !strings.Contains(text, Machine) {
		return holds(text)
	}
	all := holds(strings.ReplaceAll(text, Machine, machines[0]))
	for _, machine := range machines[1:] {
		all = Join(all, holds(strings.ReplaceAll(text, Machine, machine)))
	}
	return all
}

func (sh *Shell) match(pattern, subject string) Truth {
	if pattern == "*" {
		return Yes
	}
	if !IsKnown(pattern) || !IsKnown(subject) {
		if strings.ContainsAny(pattern, "*?[") {
			return Maybe
		}
		return Equal(pattern, subject)
	}
	sh.Spend(len(pattern) * len(subject))
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "/", "\x00"), "[!", "[^")
	return OnAnyMachine(strings.ReplaceAll(subject, "/", "\x00"), func(subject string) Truth {
		fits, err := path.Match(pattern, subject)
		if err != nil {
			return Maybe
		}
		return Is(fits)
	})
}

// test decides the arguments of the command of that name.
func (sh *Shell) test(words []string) Truth {
	sh.Enter()
	defer sh.Leave()
	sh.Spend(bytesPerStep * len(words))
	if len(words) > 3 {
		if slices.Contains(words, "(") {
			return Maybe
		}
		if i := slices.Index(words, "-o"); i > 0 {
			return max(sh.test(words[:i]), sh.test(words[i+1:]))
		}
		if i := slices.Index(words, "-a"); i > 0 {
			return min(sh.test(words[:i]), sh.test(words[i+1:]))
		}
	}
	switch {
	case len(words) == 0:
		return No
	case len(words) == 3 && !slices.Contains([]string{"-n", "-z"}, words[1]) && strings.ContainsAny(WordAt(words, 1), "=-"):
		return compare(words[0], words[1], words[2])
	case words[0] == "!":
		return sh.test(words[1:]).Not()
	case len(words) == 1:
		return Equal(words[0], "").Not()
	case len(words) == 2 && words[0] == "-z":
		return Equal(words[1], "")
	case len(words) == 2 && words[0] == "-n":
		return Equal(words[1], "").Not()
	case len(words) == 2 && words[1] == "" && words[0] != Hole: // no file has that name
		return No
	case len(words) == 2 && sh.Exists != nil && slices.Contains([]string{"-f", "-e", "-r", "-d"}, words[0]):
		return sh.Exists(words[1], words[0] == "-d")
	}
	return Maybe
}

func compare(a, operator, b string) Truth {
	switch operator {
	case "=", "==":
		return Equal(a, b)
	case "!=":
		return Equal(a, b).Not()
	}
	x, errX := strconv.Atoi(a)
	y, errY := strconv.Atoi(b)
	order := cmp.Compare(x, y)
	holds, known := map[string]bool{"-eq": order == 0, "-ne": order != 0, "-lt": order < 0, "-le": order <= 0, "-gt": order > 0, "-ge": order >= 0}[operator]
	if errX != nil || errY != nil || !known {
		return Maybe
	}
	return Is(holds)
}

// Uname returns what that command prints.
func Uname(arguments []string) string {
	return cmp.Or(map[string]string{"": "Linux", "-s": "Linux", "-o": "GNU/Linux", "-m": Machine}[strings.Join(arguments, " ")], Hole)
}
