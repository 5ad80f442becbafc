package filerules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// CommandAdvice is about what the shell gets.
func CommandAdvice() []lint.Rule {
	return lint.Together(lint.NeedsValues, checkCommands, lint.Rule{
		ID: "shell-syntax", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true,
		Finds: "A command that bash cannot parse. Options such as `preconfigopts` and `configopts` are first put around the " +
			"easyblock's own command. Extensions and components count too.",
		Why:  "The build stops at that step, which may be the last.",
		Bad:  lint.Example{Text: "postinstallcmds = ['for f in bin/*; do chmod +x $f done']\n"},
		Good: lint.Example{Text: "postinstallcmds = ['for f in bin/*; do chmod +x $f; done']\n"},
	}, lint.Rule{
		ID: "swallowed-command", Severity: lint.Warning, Harm: lint.MayStop, Scope: lint.ScopeTree, Site: true,
		Finds: "A command that becomes an argument of `export`, `cd`, `sed` or the like, because `&&` is missing before it.",
		Why:   "The command never runs. After `export` the step even succeeds, and the fault shows only later.",
		Bad:   lint.Example{Text: "preinstallopts = 'export DATA=share '\n"},
		Good:  lint.Example{Text: "preinstallopts = 'export DATA=share && '\n"},
	})
}

// A buildStep names the parameters that an easyblock joins with blanks: before, its command, after.
type buildStep struct{ before, command, after string }

var buildSteps = [...]buildStep{
	{"preconfigopts", "configure_cmd", "configopts"},
	{"prebuildopts", "build_cmd", "buildopts"},
	{"pretestopts", "runtest", "testopts"},
	{"preinstallopts", "install_cmd", "installopts"},
}

// wholeCommands are the parameters whose strings are run as they are.
var wholeCommands = [...]string{"postinstallcmds", "sanity_check_commands", "install_cmds"}

// ownCommand stands for the easyblock's command.
const ownCommand = "easyblocks_own_command"

// takeNoCommand are the programs that never run their arguments.
const takeNoCommand = "cd pushd popd unset source . ulimit umask mkdir ln cp mv rm chmod touch sed patch tar autoreconf"

func checkCommands(p *lint.Pass) {
	seen := map[text.Span]bool{} // defaults serve many parts
	checkCommandsOf(p, p.File.Param, seen)
	for _, part := range slices.Concat(p.File.Components(), p.File.Extensions()) {
		// Most extensions have nothing but a checksum.
		if part.Options.Len() > 1 || part.Options.Len() == 1 && !part.Options.Get("checksums").Exists() {
			checkCommandsOf(p, part.Option, seen)
		}
	}
}

func checkCommandsOf(p *lint.Pass, option func(string) easyconfig.Value, seen map[text.Span]bool) {
	check := func(pieces ...easyconfig.Value) {
		if at, rule, message := judgeCommand(pieces); rule != "" && !seen[at.Site()] {
			seen[at.Site()] = true
			p.ReportAs(rule, at.Site(), "%s", message)
		}
	}
	for _, step := range buildSteps {
		before, command, after := option(step.before), option(step.command), option(step.after)
		if !before.Truth() && !command.Truth() && !after.Truth() {
			continue
		}
		// With lists, the step is repeated for each item.
		for i := range max(1, before.Len(), after.Len()) {
			check(before.Index(i).Or(before), command, after.Index(i).Or(after))
		}
	}
	for _, name := range wholeCommands {
		for _, command := range option(name).Items() {
			if command.Text() != "" {
				check(easyconfig.Value{}, command, easyconfig.Value{})
			}
		}
	}
}

// judgeCommand joins three pieces, and returns the one at fault with the rule that it breaks.
func judgeCommand(pieces []easyconfig.Value) (at easyconfig.Value, rule, message string) {
	before, command, after := pieces[0].Text(), cmp.Or(pieces[1].Text(), ownCommand), pieces[2].Text()
	joined := strings.TrimRight(before+" "+command+" "+after, " ")
	if before == "" && !strings.ContainsAny(withoutTemplates(joined), "\"'`(){}[&|;<>\n") && !strings.Contains(joined, "export ") {
		return at, "", ""
	}
	pieceAt := func(offset uint) easyconfig.Value {
		switch at := int(offset); {
		case at <= len(before) && before != "":
			return pieces[0]
		case at > len(before)+1+len(command) && after != "":
			return pieces[2]
		}
		return pieces[slices.IndexFunc(pieces, func(v easyconfig.Value) bool { return v.Text() != "" })]
	}
	script, err := parseShell(joined)
	if fault := new(shell.ParseError); errors.As(err, fault) {
		near := strings.TrimSpace(strings.Replace(joined[min(int(fault.Pos.Offset()), len(joined)):], ownCommand, "...", 1))
		return pieceAt(fault.Pos.Offset()), "shell-syntax", fmt.Sprintf("bash cannot read this command at %.40q: %s", near, fault.Text)
	} else if err != nil {
		return at, "", ""
	}
	shell.Walk(script, func(node shell.Node) bool {
		if program, word := swallowed(node, uint(len(before)+1)); word != nil && rule == "" {
			what := strconv.Quote(joined[word.Pos().Offset():word.End().Offset()])
			if strings.Contains(what, ownCommand) {
				what = "the easyblock's command"
			}
			at, rule = pieceAt(node.Pos().Offset()), "swallowed-command"
			message = fmt.Sprintf("%.60s would become an argument of %s; put && before it", what, program)
		}
		return rule == ""
	})
	return at, rule, message
}

// swallowed returns the argument of a simple command that was meant to be a command itself. The step's own starts at an offset.
func swallowed(node shell.Node, start uint) (program string, argument shell.Node) {
	switch command := node.(type) {
	case *shell.DeclClause:
		for i, arg := range command.Args {
			// Variables are exported in capitals, and a path or an option is none.
			isWord := arg.Naked && (arg.Name != nil && arg.Name.Value != strings.ToUpper(arg.Name.Value) || arg.Name == nil && arg.Value.Lit() != "")
			if i > 0 && (arg.Pos().Offset() == start || isWord && !command.Args[i-1].Naked) {
				return command.Variant.Value, arg
			}
		}
	case *shell.CallExpr:
		for i, word := range command.Args {
			if i > 0 && word.Pos().Offset() == start && inspect.Listed(takeNoCommand, command.Args[0].Lit()) {
				return command.Args[0].Lit(), word
			}
		}
	}
	return "", nil
}
