package filerules

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// ShellAdvice is about commands that run, and do something else than was meant.
func ShellAdvice() []lint.Rule {
	const core = "toolchain = {'name': 'GCCcore', 'version': '14.3.0'}\n"
	return append(lint.Together(lint.NeedsValues, checkShellSlips, lint.Rule{
		ID: "sed-without-effect", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true,
		Finds: "A `sed` on a file, without `-i`, whose output goes nowhere. Sanity checks are exempt.",
		Why:   "It prints the edited text to the log, and the file stays as it was.",
		Bad:   lint.Example{Text: "preconfigopts = 'sed s/-Werror// Makefile.in && '\n"},
		Good:  lint.Example{Text: "preconfigopts = 'sed -i s/-Werror// Makefile.in && '\n"},
	}, lint.Rule{
		ID: "path-in-single-quotes", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true,
		Finds: "A search path that is extended with its own variable inside single quotes.",
		Why:   "The shell expands nothing there, so the folders of all dependencies are lost.",
		Bad:   lint.Example{Text: `prebuildopts = "export CPATH='$CPATH:src' && "` + "\n"},
		Good:  lint.Example{Text: `prebuildopts = 'export CPATH="$CPATH:src" && '` + "\n"},
	}, lint.Rule{
		ID: "toolchain-flags-dropped", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true,
		Finds: "`CFLAGS=`, `CXXFLAGS=` or their kin for Fortran in `buildopts` or `configopts`, with no variable in the value and no `-O` in the options. " +
			"A file with the system toolchain is exempt.",
		Why:  "An argument of `make` or `configure` beats the environment, so the code is built without optimisation and for no particular CPU.",
		Bad:  lint.Example{Text: core + "buildopts = 'CFLAGS=-fcommon'\n"},
		Good: lint.Example{Text: core + `buildopts = 'CFLAGS="$CFLAGS -fcommon"'` + "\n"},
	}), lint.Rule{
		ID: "wrong-packer", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkPackers,
		Finds: "An `extract_cmd` that gives `tar` the flag of another packer than the file's ending names.",
		Why:   "`tar` stops. Without such a flag it finds the packer itself, even if the ending is wrong.",
		Bad:   lint.Example{Text: "sources = [{'filename': SOURCE_TAR_XZ, 'extract_cmd': 'tar xzf %s'}]\n"},
		Good:  lint.Example{Text: "sources = [{'filename': SOURCE_TAR_XZ, 'extract_cmd': 'tar xf %s'}]\n"},
	})
}

// Few commands pass these tests, and only those are parsed.
func maySedInVain(s string) bool { return strings.Count(s, "sed ") > strings.Count(s, "sed -i") }
func mayQuotePath(s string) bool {
	return strings.Contains(s, "PATH='") || strings.Contains(s, `PATH=\'`)
}
func maySetFlags(s string) bool { return strings.Contains(s, "FLAGS=") }

func checkShellSlips(p *lint.Pass) {
	if !maySedInVain(p.Source) && !mayQuotePath(p.Source) && !maySetFlags(p.Source) {
		return
	}
	eachCommand(p, func(c command) {
		setsFlags := (c.param == "buildopts" || c.param == "configopts") && maySetFlags(c.after.Text()) &&
			!strings.Contains(c.after.Text(), "-O") && !p.File.Toolchain().IsSystem()
		if !setsFlags && !maySedInVain(c.text) && !mayQuotePath(c.text) {
			return
		}
		script, err := parseShell(c.text)
		if err != nil {
			return
		}
		report := func(rule string, node shell.Node, format string, args ...any) {
			span, written := inspect.SpanWithin(p, c.pieceAt(node.Pos().Offset()), c.textOf(node)), c.textOf(node)
			if p.CanAffordMore() && span.Of(p.Source) != written { // options are often added up over several lines
				if at := strings.LastIndex(p.Source[:span.End], written); at >= 0 {
					span.Start, span.End = at, at+len(written)
				}
			}
			p.ReportAs(rule, span, format, args...)
		}
		for _, call := range printingCalls(script) {
			if file := idleSed(call); file != nil && c.param != "sanity_check_commands" {
				report("sed-without-effect", call, "sed only prints what %.60s would become; give it -i", c.textOf(file))
			}
		}
		shell.Walk(script, func(node shell.Node) bool {
			switch node := node.(type) {
			case *shell.Assign:
				if quotesItself(node) {
					report("path-in-single-quotes", node, "$%s is not expanded inside single quotes, so its folders are lost; use double quotes", node.Name.Value)
				}
			case *shell.CallExpr:
				for _, word := range node.Args {
					if name := droppedFlags(c.textOf(word)); setsFlags && name != "" && c.isInAfter(word.Pos().Offset()) && !c.isInAfter(node.Pos().Offset()) {
						report("toolchain-flags-dropped", word, `this replaces the toolchain's %s, and so its optimisation; write %[1]s="$%[1]s ..."`, name)
					}
				}
			}
			return true
		})
	})
}

// printingCalls returns the simple commands whose output goes to the log.
func printingCalls(script *shell.File) (calls []*shell.CallExpr) {
	shell.Walk(script, func(node shell.Node) bool {
		switch node := node.(type) {
		case *shell.Stmt:
			return len(node.Redirs) == 0
		case *shell.BinaryCmd:
			return node.Op == shell.AndStmt || node.Op == shell.OrStmt
		case *shell.CallExpr:
			calls = append(calls, node)
			return false
		case *shell.Word, *shell.FuncDecl:
			return false
		}
		return true
	})
	return calls
}

// idleSed returns the last file of a sed that neither edits in place nor is there to print, or nil.
func idleSed(call *shell.CallExpr) *shell.Word {
	if len(call.Args) == 0 || call.Args[0].Lit() != "sed" {
		return nil
	}
	var operands []*shell.Word
	scripts := 0
	for _, word := range call.Args[1:] {
		start, _ := word.Parts[0].(*shell.Lit)
		switch {
		case start == nil || !strings.HasPrefix(start.Value, "-"):
			operands = append(operands, word)
		case strings.TrimLeft(start.Value, "-Ersuz") == "e":
			scripts++
		case strings.TrimLeft(start.Value, "-Ersuz") != "":
			return nil
		}
	}
	if len(operands) <= max(scripts, 1) || operands[len(operands)-1].Lit() == ownCommand {
		return nil
	}
	return operands[len(operands)-1]
}

func quotesItself(assign *shell.Assign) bool {
	if assign.Name == nil || assign.Value == nil || !strings.HasSuffix(assign.Name.Value, "PATH") {
		return false
	}
	return slices.ContainsFunc(assign.Value.Parts, func(part shell.WordPart) bool {
		quoted, ok := part.(*shell.SglQuoted)
		return ok && (inspect.StandsAlone(quoted.Value, "$"+assign.Name.Value) || strings.Contains(quoted.Value, "${"+assign.Name.Value+"}"))
	})
}

// droppedFlags returns the variable that an argument sets to fixed flags, or "".
func droppedFlags(argument string) string {
	name, value, _ := strings.Cut(strings.TrimLeft(argument, `"'`), "=")
	if !inspect.Listed("CFLAGS CXXFLAGS FFLAGS FCFLAGS F90FLAGS", name) || strings.ContainsAny(value, "$`") {
		return ""
	}
	return name
}

// packers holds tar's flags for each packer, and the endings of its files.
var packers = [...]struct{ name, letter, endings string }{
	{"gzip", "z", ".gz .tgz"}, {"bzip2", "j", ".bz2 .tbz .tbz2 .tb2"}, {"xz", "J", ".xz .txz"},
}

func checkPackers(p *lint.Pass) {
	if !text.Contains(p.Source, "extract_cmd") {
		return
	}
	for _, source := range p.File.Sources() {
		command := source.Spec.Get("extract_cmd").Or(source.List.Owner.Option("extract_cmd"))
		if source.Kind != easyconfig.KindSource || !strings.Contains(command.Text(), "tar ") {
			continue
		}
		given, named := packerGivenIn(command.Text()), packerOf(source.Name)
		if given != "" && named != "" && given != named && given != packerOf(source.DownloadName()) {
			p.Report(command.Site(), "tar is told to use %s, but %s is packed with %s; drop that flag", given, source.Name, named)
		}
	}
}

func packerOf(fileName string) string {
	for _, packer := range packers {
		if inspect.Listed(packer.endings, fileName[max(strings.LastIndexByte(fileName, '.'), 0):]) {
			return packer.name
		}
	}
	return ""
}

// packerGivenIn returns the packer that a command names to the tar which reads the source, or "".
func packerGivenIn(command string) (given string) {
	script, err := parseShell(command)
	if err != nil {
		return ""
	}
	for _, call := range printingCalls(script) {
		if len(call.Args) == 0 || call.Args[0].Lit() != "tar" || !slices.ContainsFunc(call.Args, func(w *shell.Word) bool { return w.Lit() == "%s" }) {
			continue
		}
		for i, word := range call.Args[1:] {
			flags, hasDash := strings.CutPrefix(word.Lit(), "-")
			for _, packer := range packers {
				if flags == "-"+packer.name || (hasDash || i == 0) && strings.Trim(flags, "xvfpkom") == packer.letter {
					given = packer.name
				}
			}
		}
	}
	return given
}
