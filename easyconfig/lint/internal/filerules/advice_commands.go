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

// A command is what the shell gets in one step: the easyblock's own between two options, or a whole one.
type command struct {
	before, own, after easyconfig.Value
	param              string // that of after, or of a whole command
	text               string
}

func newCommand(param string, before, own, after easyconfig.Value) command {
	joined := before.Text() + " " + cmp.Or(own.Text(), ownCommand) + " " + after.Text()
	return command{before, own, after, param, strings.TrimRight(joined, " ")}
}

// pieceAt returns the value that an offset in the text comes from.
func (c command) pieceAt(offset uint) easyconfig.Value {
	switch {
	case int(offset) <= len(c.before.Text()) && c.before.Text() != "":
		return c.before
	case c.isInAfter(offset) && c.after.Text() != "":
		return c.after
	}
	pieces := []easyconfig.Value{c.before, c.own, c.after}
	return pieces[max(0, slices.IndexFunc(pieces, func(v easyconfig.Value) bool { return v.Text() != "" }))]
}

func (c command) isInAfter(offset uint) bool {
	return int(offset) > len(c.before.Text())+1+len(cmp.Or(c.own.Text(), ownCommand))
}

func (c command) textOf(node shell.Node) string {
	return c.text[node.Pos().Offset():min(int(node.End().Offset()), len(c.text))]
}

// eachCommand visits the commands of a file, its components and its extensions.
func eachCommand(p *lint.Pass, visit func(command)) {
	eachCommandOf(p.File.Param, visit)
	for _, parts := range [...][]easyconfig.Extension{p.File.Components(), p.File.Extensions()} {
		for _, part := range parts {
			// Most extensions have nothing but a checksum.
			if part.Options.Len() > 1 || part.Options.Len() == 1 && !part.Options.Get("checksums").Exists() {
				eachCommandOf(part.Option, visit)
			}
		}
	}
}

func eachCommandOf(option func(string) easyconfig.Value, visit func(command)) {
	for _, step := range buildSteps {
		before, own, after := option(step.before), option(step.command), option(step.after)
		if !before.Truth() && !own.Truth() && !after.Truth() {
			continue
		}
		// With lists, the step is repeated for each item.
		for i := range max(1, before.Len(), after.Len()) {
			visit(newCommand(step.after, before.Index(i).Or(before), own, after.Index(i).Or(after)))
		}
	}
	for _, name := range wholeCommands {
		for _, whole := range option(name).Items() {
			if whole.Text() != "" {
				visit(newCommand(name, easyconfig.Value{}, whole, easyconfig.Value{}))
			}
		}
	}
}

func checkCommands(p *lint.Pass) {
	seen := map[text.Span]bool{} // defaults serve many parts
	eachCommand(p, func(c command) {
		if at, rule, message := judgeCommand(c); rule != "" && !seen[at.Site()] {
			seen[at.Site()] = true
			p.ReportAs(rule, at.Site(), "%s", message)
		}
	})
}

// judgeCommand returns the piece at fault with the rule that it breaks.
func judgeCommand(c command) (at easyconfig.Value, rule, message string) {
	before, joined := c.before.Text(), c.text
	if before == "" && !strings.ContainsAny(withoutTemplates(joined), "\"'`(){}[&|;<>\n") && !strings.Contains(joined, "export ") {
		return at, "", ""
	}
	script, err := parseShell(joined)
	if fault := new(shell.ParseError); errors.As(err, fault) {
		near := strings.TrimSpace(strings.Replace(joined[min(int(fault.Pos.Offset()), len(joined)):], ownCommand, "...", 1))
		return c.pieceAt(fault.Pos.Offset()), "shell-syntax", fmt.Sprintf("bash cannot read this command at %.40q: %s", near, fault.Text)
	} else if err != nil {
		return at, "", ""
	}
	shell.Walk(script, func(node shell.Node) bool {
		if program, word := swallowed(node, uint(len(before)+1)); word != nil && rule == "" {
			what := strconv.Quote(c.textOf(word))
			if strings.Contains(what, ownCommand) {
				what = "the easyblock's command"
			}
			at, rule = c.pieceAt(node.Pos().Offset()), "swallowed-command"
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
