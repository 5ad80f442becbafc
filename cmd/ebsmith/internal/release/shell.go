package release

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
)

// maxCommand bounds what is parsed as shell, as the parser recurses.
const maxCommand = 1 << 15

var templateUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%\((\w+)\)s`) })

// calls returns the words of each command in a script, in order and without their quotes. What only the build would know, such
// as a variable or a template, starts with "$". It reports whether the script could be parsed.
func calls(script string) (all [][]string, ok bool) {
	if len(script) > maxCommand {
		return nil, false
	}
	script = templateUse().ReplaceAllString(script, "$${$1}")
	parsed, err := shell.NewParser(shell.Variant(shell.LangBash)).Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	shell.Walk(parsed, func(node shell.Node) bool {
		call, isCall := node.(*shell.CallExpr)
		if isCall && len(call.Args) > 0 {
			words := make([]string, len(call.Args))
			for i, word := range call.Args {
				words[i] = unquoted(script, word.Parts)
			}
			all = append(all, words)
		}
		return !isCall
	})
	return all, true
}

func unquoted(script string, parts []shell.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *shell.Lit:
			word.WriteString(part.Value)
		case *shell.SglQuoted:
			word.WriteString(part.Value)
		case *shell.DblQuoted:
			word.WriteString(unquoted(script, part.Parts))
		default:
			word.WriteString("$" + strings.TrimLeft(script[part.Pos().Offset():part.End().Offset()], "$"))
		}
	}
	return word.String()
}

// arguments splits options as the program gets them that they are put behind.
func arguments(options string) (words []string, ok bool) {
	all, ok := calls("program " + options)
	if len(all) == 0 {
		return nil, false
	}
	return all[0][1:], ok
}

// commandsBefore returns those of an option such as preconfigopts, without the one that it is put before.
func commandsBefore(prefix string) (commands [][]string, ok bool) {
	const placeholder = "program"
	all, ok := calls(prefix + " " + placeholder)
	for _, call := range all {
		if call[len(call)-1] == placeholder {
			call = call[:len(call)-1]
		}
		if len(call) > 0 {
			commands = append(commands, call)
		}
	}
	return commands, ok
}

var (
	byLineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[;\n])\s*\d+(?:,[\d$+]+)?\s*[cds]`) })
	redirection  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^>])>\s*["']?([^\s"'&|;>]+)`) })
)

// rewritesBuildFile reports whether a command may change a build file in a way that its words do not show.
func rewritesBuildFile(command []string) bool {
	switch words := command[1:]; path.Base(command[0]) {
	case "patch":
		return true
	case "git":
		return slices.Contains(words, "apply")
	case "cp", "mv", "ln", "install", "tee":
		return slices.ContainsFunc(words, buildfile.IsBuildFile)
	case "sed":
		return slices.ContainsFunc(words, buildfile.IsBuildFile) && slices.ContainsFunc(words, byLineNumber().MatchString)
	}
	return false
}

// redirectsToBuildFile reports whether a script writes one anew. What is only appended takes no requirement away.
func redirectsToBuildFile(script string) bool {
	return slices.ContainsFunc(redirection().FindAllStringSubmatch(script, -1), func(match []string) bool { return buildfile.IsBuildFile(match[1]) })
}
