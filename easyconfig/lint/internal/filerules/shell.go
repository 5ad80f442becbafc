package filerules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	shell "mvdan.cc/sh/v3/syntax"
)

// maxCommand bounds what is parsed as shell, as the parser recurses. The longest real command has a few thousand bytes.
const maxCommand = 1 << 15

var shellParsers = sync.Pool{New: func() any { return shell.NewParser(shell.Variant(shell.LangBash)) }}

// parseShell reads a command as bash would. It runs nothing.
func parseShell(command string) (*shell.File, error) {
	if len(command) > maxCommand {
		return &shell.File{}, nil
	}
	parser := shellParsers.Get().(*shell.Parser)
	defer shellParsers.Put(parser)
	return parser.Parse(strings.NewReader(withoutTemplates(command)), "")
}

var templateUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%\(\w+\)s`) })

// withoutTemplates puts a plain word of the same length in place of each template, so that offsets stay.
func withoutTemplates(s string) string {
	if !strings.Contains(s, "%(") {
		return s
	}
	return templateUse().ReplaceAllStringFunc(s, func(use string) string { return strings.Repeat("X", len(use)) })
}

// isOwnWord reports whether a flag starts a word of its own in some options, outside quotes and before any further command.
func isOwnWord(options, flag string) bool {
	const program = "program "
	script, err := parseShell(program + options)
	if err != nil || len(script.Stmts) == 0 {
		return false
	}
	first := script.Stmts[0].Cmd
	for chain, ok := first.(*shell.BinaryCmd); ok; chain, ok = first.(*shell.BinaryCmd) {
		first = chain.X.Cmd
	}
	call, ok := first.(*shell.CallExpr)
	at := len(program) + strings.Index(options, flag)
	return ok && slices.ContainsFunc(call.Args, func(word *shell.Word) bool { return int(word.Pos().Offset()) == at })
}
