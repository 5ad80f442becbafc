package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCmd) Help() string {
	return `Put one of these into the shell's start-up file:

    eval "$(ebsmith completion bash)"
    eval "$(ebsmith completion zsh)"    # after compinit
    ebsmith completion fish | source`
}

// Each script hands the words so far to the complete command, and adds file names by the shell's own means.
// That for bash keeps to version 3.2, which macOS has: no mapfile, and no negative index.
const (
	bashCompletion = `_ebsmith() {
    local words word
    read -ra words <<<"${COMP_LINE:0:COMP_POINT}."
    local last=$((${#words[@]} - 1))
    words[last]=${words[last]%.}
    COMPREPLY=()
    for word in $(ebsmith complete -- "${words[@]:1}" 2>/dev/null); do
        COMPREPLY+=("${word##*=}")
    done
}
complete -o default -F _ebsmith ebsmith
`
	zshCompletion = `_ebsmith() {
    local -a found
    found=(${(f)"$(ebsmith complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    compadd -a found || _files
}
compdef _ebsmith ebsmith
`
	fishCompletion = `complete -c ebsmith -a '(ebsmith complete -- (commandline -opc)[2..] (commandline -ct | string collect -a) 2>/dev/null)'
`
)

func (c completionCmd) Run(s *session) error {
	_, err := fmt.Fprint(s.stdout, map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Shell])
	return err
}

// completeCmd prints what the last of the words could become.
type completeCmd struct {
	Words []string `arg:"" sep:"none"`
}

func (c completeCmd) Run(s *session, call *kong.Context) error {
	before, word := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	if slices.Contains(before, "--") { // what follows is no flag of ours
		return nil
	}
	command, flag := s.follow(call.Model.Node, before)
	prefix := ""
	if name, _, ok := strings.Cut(word, "="); ok && flag == nil {
		flag, prefix = flagNamed(command, name), name+"="
	}
	if flag != nil && flag.IsSlice() && flag.Tag.Sep == ',' {
		prefix = word[:max(len(prefix), strings.LastIndexByte(word, ',')+1)]
	}
	var candidates []string
	switch {
	case flag != nil:
		candidates = s.valuesFor(flag.Value, word[len(prefix):])
	case strings.HasPrefix(word, "-"):
		command = cmp.Or(command.DefaultCmd, command)
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			candidates = append(candidates, "--"+flag.Name)
			if flag.Tag.Negatable != "" {
				candidates = append(candidates, "--no-"+flag.Name)
			}
		}
	case len(command.Positional) > 0:
		candidates = s.valuesFor(command.Positional[0], word)
	default:
		for _, child := range command.Children {
			if !child.Hidden {
				candidates = append(candidates, child.Name)
			}
		}
	}
	for _, candidate := range candidates {
		// The names come from a tree, and the shell puts them into a command line unquoted.
		if strings.HasPrefix(prefix+candidate, word) && !strings.ContainsFunc(candidate, needsQuoting) {
			fmt.Fprintln(s.stdout, prefix+candidate)
		}
	}
	return nil
}

func needsQuoting(r rune) bool {
	return !strings.ContainsRune("+-./_=", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

// follow returns the command that words select, and the flag that still waits for its value. It takes note of --robot.
func (s *session) follow(command *kong.Node, words []string) (*kong.Node, *kong.Flag) {
	var waiting *kong.Flag
	for _, word := range words {
		name, value, inline := strings.Cut(word, "=")
		flag := waiting
		if waiting = nil; flag != nil {
			value = word
		} else if flag = flagNamed(command, name); flag != nil && !inline && !flag.IsBool() {
			waiting = flag
			continue
		}
		if flag != nil && flag.Name == "robot" {
			for path := range strings.SplitSeq(value, ":") {
				if below, ok := strings.CutPrefix(path, "~/"); ok { // the shell has not expanded the words yet
					path = filepath.Join(os.Getenv("HOME"), below)
				}
				s.Robot = append(s.Robot, path)
			}
		}
		if i := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 && flag == nil {
			command = command.Children[i]
		}
	}
	return command, waiting
}

func flagNamed(command *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if word == "--"+flag.Name || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func (s *session) valuesFor(value *kong.Value, word string) []string {
	if value.Enum != "" {
		return value.EnumSlice()
	}
	w, err := s.Open()
	if err != nil {
		return nil
	}
	switch value.Name {
	case "toolchain":
		return toolchainWords(w.Tree)
	case "moduleclass":
		return w.Parse.Facts.ModuleClasses()
	case "arch":
		return facts.Arches()
	case "preset":
		return []string{"upstream", "site"}
	case "template":
		return templateNames(w)
	case "rule":
		return ruleIDs()
	case "select", "enable", "ignore":
		return append(ruleIDs(), lint.StyleGroup)
	case "generation", "lacking-in", "from", "to":
		return w.Tree.Generations()
	case "easyconfig", "file", "file-or-dir", "onto", "against":
		return fileWords(w.Tree, word)
	case "file-or-name":
		names := w.Tree.Names()
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, word) }) {
			return names
		}
		return fileWords(w.Tree, word)
	case "software", "why", "dep", "build-dep", "drop-dep", "replace-dep", "pin":
		return softwareWords(w.Tree, word, value.Name == "replace-dep")
	}
	return nil
}

func ruleIDs() (ids []string) {
	for _, rule := range release.Catalogue().Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func templateNames(w *workspace.Workspace) (names []string) {
	if set, err := origin.Templates(w, nil); err == nil {
		for _, t := range set.All() {
			names = append(names, t.Name)
		}
	}
	return names
}

func toolchainWords(t *tree.Tree) []string {
	words := append(t.Generations(), "system")
	for _, name := range t.Options().Facts.ToolchainNames() {
		for _, toolchain := range t.Toolchains(name) {
			words = append(words, toolchain.String())
		}
	}
	return words
}

// fileWords leaves paths and the current folder to the shell, which offers files only if it gets no words.
func fileWords(t *tree.Tree, word string) (words []string) {
	here, _ := os.ReadDir(".")
	if word == "" || strings.Contains(word, "/") || slices.ContainsFunc(here, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), word) }) {
		return nil
	}
	for _, entry := range t.All() {
		words = append(words, entry.FileName)
	}
	return words
}

// softwareWords completes NAME and NAME=VERSION, or for a swap NAME=NAME.
func softwareWords(t *tree.Tree, word string, isSwap bool) (words []string) {
	software, _, hasValue := strings.Cut(word, "=")
	if !hasValue {
		return t.Names()
	}
	if isSwap {
		for _, name := range t.Names() {
			words = append(words, software+"="+name)
		}
		return words
	}
	for _, entry := range t.Entries(software) {
		if file, err := entry.Load(); err == nil {
			words = append(words, software+"="+file.Version())
		}
	}
	return slices.Compact(words)
}
