package build

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// guessedCommand matches one that only asks a program who it is. Any other tests something, and is never replaced.
var guessedCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\S+)(?: (?:--?)?(?:help|h|version|V|v))?$`) })

// writeCommand replaces guessed commands that fail by ones that work, and gives new paths a command if there is none.
func (c *checks) writeCommand(problems []*Problem, hasNewPaths bool) {
	if len(problems) == 0 && hasNewPaths && c.fix && !c.file.Param(commandsParam).Truth() {
		if command := c.probe(c.in.mainPrograms()); command != "" {
			c.accept(applied(c.file)(c.file.SetParam(commandsParam, "["+c.file.Quote(command)+"]")), "check with "+command, "it exits with 0")
		}
	}
	for _, p := range problems {
		c.replaceCommand(p)
	}
}

func (c *checks) replaceCommand(p *Problem) {
	m, item := guessedCommand().FindStringSubmatch(p.Subject), c.commandItem(p.Subject)
	if m == nil || !item.Exists() || isCrash(p.status) {
		return
	}
	programs := c.in.mainPrograms()
	if slices.Contains(c.in.programs, m[1]) {
		programs = []string{m[1]}
	} else if p.status != notFound {
		return
	}
	if len(programs) == 0 {
		p.expect(programSort)
		return
	}
	if !c.fix {
		p.Cure, p.Fixable = "take a command that the installation answers to", true
		return
	}
	switch command := c.probe(programs); {
	case command == "":
	case c.commandItem(command).Exists():
		c.accept(c.withoutCommand(item), "drop the command "+p.Subject, command+" serves in its place", p)
	default:
		c.accept(applied(c.file)(c.file.Replace(item, c.file.Quote(command))), "check with "+command, "it exits with 0, and "+p.Subject+" does not", p)
	}
}

// isCrash reports whether a status is that of a signal. An abort does not count, as it may be a program's way to refuse an option.
func isCrash(status int) bool {
	const signalled, abort, lastSignal = 128, 6, 31
	signal := -status // as Python tells it
	if status > signalled {
		signal = status - signalled
	}
	return signal > 0 && signal <= lastSignal && signal != abort
}

// notFound is a shell's status for a program that it lacks.
const notFound = 127

func (c *checks) commandItem(command string) easyconfig.Value {
	for _, item := range c.file.Param(commandsParam).Items() {
		if c.file.Resolve(item.Text()) == command {
			return item
		}
	}
	return easyconfig.Value{}
}

func (c *checks) withoutCommand(item easyconfig.Value) *easyconfig.File {
	if c.file.Param(commandsParam).Len() == 1 {
		return applied(c.file)(c.file.RemoveParam(commandsParam))
	}
	return applied(c.file)(c.file.Remove(item))
}

// questions are the ways to ask a program, best first. The last are for those that answer, but never with 0.
var questions = []string{" --help", " --version", " -h", " -V", " -v", " version", "", " --help 2>&1 | grep -i usage", " 2>&1 | grep -i usage"}

// probe returns the first command that exits with 0 within ten seconds, or "". It has eb try them as the sanity check
// of a copy of the file, where they find the module loaded. One that works leaves a file with its number.
func (c *checks) probe(programs []string) string {
	var candidates, chain []string
	for _, program := range programs {
		for _, question := range questions {
			chain = append(chain, fmt.Sprintf(`(timeout -k 2 10 bash -c '%s' </dev/null >/dev/null 2>&1 && echo %d >"$%s/answer")`,
				program+question, len(candidates), trialVariable))
			candidates = append(candidates, program+question)
		}
	}
	copied := applied(c.file)(c.file.SetParam(commandsParam, "["+c.file.Quote(strings.Join(chain, " || "))+"]"))
	if candidates == nil || copied == nil {
		return ""
	}
	answer := filepath.Join(c.trial.Dir, "answer")
	defer os.Remove(answer) //nolint:errcheck // there may be none
	if _, err := c.trial.try(c.ctx, c.space, copied, true); err != nil {
		return ""
	}
	said, _ := workspace.ReadText(answer) // without one, none has worked
	if i, err := strconv.Atoi(strings.TrimSpace(said)); err == nil && i >= 0 && i < len(candidates) {
		return candidates[i]
	}
	return ""
}
