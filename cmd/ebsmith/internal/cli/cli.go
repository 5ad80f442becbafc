// Package cli is the command line: flags in, a call, text out, with a file per command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// The exit statuses.
const (
	statusDone    = 0
	statusOpen    = 1 // an error finding, or something that a person must still do
	statusFailure = 2 // a wrong call or an I/O failure, with nothing written
	statusBug     = 3
)

// commands is the whole grammar. Each command has a method Run(*session) error.
type commands struct {
	globalFlags `embed:"" group:"Trees and target"`

	Bump       bumpCmd       `cmd:"" help:"Write an easyconfig for another toolchain or version, and print its diff."`
	Migrate    migrateCmd    `cmd:"" help:"Move a generation, or part of one, to another."`
	Rebase     rebaseCmd     `cmd:"" help:"Bring upstream's later changes into a site's copies."`
	CherryPick cherryPickCmd `cmd:"" help:"Make one easyconfig's change in other builds of the software."`
	New        newCmd        `cmd:"" help:"Write a first easyconfig from a template."`
	Checksum   checksumCmd   `cmd:"" help:"Fill in or verify SHA256 sums."`
	Lint       lintCmd       `cmd:"" help:"Report what upstream's CI and reviewers would object to."`
	Build      buildCmd      `cmd:"" help:"Have eb build an easyconfig in a scratch folder; say why it fails, and mend it."`
	Rules      rulesCmd      `cmd:"" help:"List the lint rules, or explain one."`
	Diff       diffCmd       `cmd:"" help:"Compare with the nearest easyconfig of the same software."`
	Show       showCmd       `cmd:"" help:"Print what an easyconfig means."`
	List       listCmd       `cmd:"" help:"List the easyconfigs of some software, or of a generation."`
	Deps       depsCmd       `cmd:"" help:"List all that an easyconfig needs, or why it needs something."`
	Users      usersCmd      `cmd:"" help:"List the easyconfigs that need a file or a software."`
	Outdated   outdatedCmd   `cmd:"" help:"List software and extensions that have a newer release."`
	Facts      factsCmd      `cmd:"" help:"Say which EasyBuild's facts are in use, or take those of the installed one."`
	PR         prCmd         `cmd:"" name:"pr" help:"Open a pull request, or report on one."`
	LSP        lspCmd        `cmd:"" name:"lsp" help:"Run a language server on standard input and output."`
	Completion completionCmd `cmd:"" help:"Print the script that completes commands, names and toolchains in a shell."`
	Complete   completeCmd   `cmd:"" hidden:""`
	Version    versionCmd    `cmd:"" help:"Print the version of ebsmith (also --version)."`
}

type globalFlags struct {
	Robot []string `short:"r" sep:":" placeholder:"DIR" help:"Tree of easyconfigs; repeatable or colon-separated, earlier ones win. Default: that of EasyBuild or of the enclosing checkout."`
	Arch  string   `placeholder:"CPU" help:"CPU family that files are read for: x86_64 (the default), aarch64, ppc64le or riscv64."`
	Env   []string `sep:"none" placeholder:"NAME=VALUE" help:"Variable that os.getenv sees in an easyconfig; repeatable."`
}

const description = `ebsmith writes, checks and compares EasyBuild easyconfigs. It executes none, except that build hands them to eb.

    ebsmith bump UCC-CUDA --toolchain 2023b

A flag such as --no-mirror can also be set as EBSMITH_NO_MIRROR, and many in a file .ebsmith.toml.

Exit status: 0 done, 1 an error finding or work left for a person, 2 a wrong call or an I/O failure, 3 a bug in ebsmith.`

// helpShown unwinds the parser, which would otherwise end the process.
type helpShown struct{}

// Run carries out one command line and returns the exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	s := newSession(ctx, stdout, stderr)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case helpShown:
			status = s.conclude(nil)
		default:
			s.note("ebsmith: internal error, please report it: %v", cause)
			status = statusBug
		}
	}()
	return s.conclude(s.run(args))
}

// conclude reports a command's failure, if any, and returns the exit status.
func (s *session) conclude(err error) int {
	if lost := s.stdout.flush(); lost != nil {
		err = workspace.IOError("write to", "standard output", lost)
	}
	if s.ctx.Err() != nil && err != nil {
		err = errors.New("interrupted; no file is left half-written")
	}
	switch {
	case err != nil && s.wrote:
		s.report(fmt.Errorf("%w; the files written before that stay", err))
		return statusOpen
	case err != nil:
		s.report(err)
		return statusFailure
	case s.open.Load():
		return statusOpen
	}
	return statusDone
}

func (s *session) run(args []string) error {
	var grammar commands
	args = respell(args)
	parser, err := kong.New(&grammar, kong.Name("ebsmith"), kong.Description(description), onlyCommand(args[0]),
		kong.Resolvers(kong.ResolverFunc(fromVariable)), kong.Writers(s.stdout, s.stderr), kong.Exit(func(int) { panic(helpShown{}) }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}))
	if err != nil {
		panic(err)
	}
	call, err := parser.Parse(grammar.Build.takeWords(parser, args))
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	s.Robot, s.Arch, s.Env = grammar.Robot, grammar.Arch, grammar.Env
	return call.Run(s)
}

// onlyCommand leaves the other commands out of the grammar, as reading all their tags takes a tenth of a short run.
// Completion needs them, and so does a word that is no command.
func onlyCommand(word string) kong.Option {
	grammar := reflect.TypeFor[commands]()
	var others []string
	isKnown := false
	for i := range grammar.NumField() {
		if field := grammar.Field(i); strings.ToLower(field.Name) == word {
			isKnown = true
		} else if !field.Anonymous {
			others = append(others, field.Name)
		}
	}
	if !isKnown || word == "complete" {
		return kong.IgnoreFields()
	}
	return kong.IgnoreFields(`^commands\.(?:` + strings.Join(others, "|") + `)$`)
}

// respell turns what people type, but the grammar cannot express, into what it can.
func respell(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help":
		return slices.Concat(args[1:], []string{"--help"})
	case slices.Equal(args, []string{"--version"}): // as a flag of the root it would clash with that of bump
		return []string{"version"}
	}
	// Nearly every versionsuffix starts with a hyphen, and would be taken for short flags.
	if i := slices.Index(args, "--versionsuffix"); i >= 0 && i+1 < len(args) && !strings.HasPrefix(args[i+1], "--") {
		return slices.Concat(args[:i], []string{args[i] + "=" + args[i+1]}, args[i+2:])
	}
	return args
}
