package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/build"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type buildCmd struct {
	Paths  []string `arg:"" name:"file-or-dir" sep:"none" help:"Easyconfigs, easystacks, or folders to search. Words after -- go to eb."`
	Fix    bool     `variable:"-" help:"Mend the file and try again, for as long as that helps."`
	Log    string   `variable:"-" placeholder:"LOG" help:"Start nothing, and read this log: eb's own, a job's output or an excerpt, plain or compressed."`
	Format string   `enum:"text,json" default:"text" help:"Output format: text or json."`

	Fetch fetchFlags `embed:"" group:"Fetching"`
	Index indexFlags `embed:"" group:"Release indexes"`

	// words are those after --.
	words []string
}

func (*buildCmd) Help() string {
	return `This is the one command that has an easyconfig executed: it starts the eb on PATH, which builds into a scratch folder with your installed modules. Use it only on files that you trust.

Examples:

    ebsmith build wren-1.2-GCCcore-14.3.0.eb --fix -- --robot
    ebsmith build wren-1.2-GCCcore-14.3.0.eb --log job-4711.log`
}

// takeWords keeps the words after -- if this is the command, and returns the rest. The grammar has no place for a second list.
func (c *buildCmd) takeWords(parser *kong.Kong, args []string) []string {
	at := slices.Index(args, "--")
	if at < 0 {
		return args
	}
	if call, err := kong.Trace(parser, args[:at]); err != nil || call.Selected() == nil || call.Selected().Name != "build" {
		return args
	}
	c.words = args[at+1:]
	return args[:at]
}

func (c *buildCmd) Run(s *session) error {
	s.useNetwork(c.Fetch, c.Index)
	jobs, err := c.jobs(s)
	if err != nil {
		return err
	}
	shown := report.Trial{Files: []report.TriedFile{}}
	switch {
	case len(jobs) == 0:
	case c.Log == "":
		err = c.try(s, jobs, &shown)
	case len(jobs) > 1 || len(c.words) > 0:
		err = errors.New("--log goes with one easyconfig, and with no options for eb")
	default:
		var result build.Result
		if result, err = build.Diagnose(s.ctx, jobs[0], c.Log, c.Fix); err == nil {
			err = c.conclude(s, &result, &shown)
		}
	}
	if err != nil {
		return err
	}
	if c.Format == "json" {
		return report.JSON(s.stdout, shown)
	}
	if shown.Folder != "" {
		s.note("the trial is kept in %s", shown.Folder)
	}
	for _, file := range shown.Files {
		fmt.Fprintln(s.stdout, text.Printable(file.Verdict()))
	}
	return nil
}

func (c *buildCmd) jobs(s *session) (jobs []build.Job, err error) {
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, errors.New("there is no easyconfig to build")
	}
	for _, in := range inputs {
		if file, err := in.Space.Load(in.Path); err == nil {
			jobs = append(jobs, build.Job{Space: in.Space, File: file})
		} else if err := s.skip(err); err != nil {
			return nil, err
		}
	}
	return build.InOrder(jobs), nil
}

func (c *buildCmd) try(s *session, jobs []build.Job, shown *report.Trial) (err error) {
	trial, err := build.NewTrial(s.ctx, c.words, s.Env)
	if err != nil {
		return err
	}
	if s.progress != nil {
		trial.Progress = func(file, step string) { s.progress.show(file + ": " + step) }
	}
	var failed []*easyconfig.File
	defer func() {
		if err == nil && failed != nil {
			shown.Folder = trial.Dir
		} else if left := trial.Remove(); left != nil {
			s.note("note: the trial's folder stays: %v", left)
		}
	}()
	for _, job := range jobs {
		result := build.Result{Before: job.File, After: job.File, State: build.Held}
		if at := slices.IndexFunc(failed, func(file *easyconfig.File) bool { return slices.Contains(job.After, file) }); at >= 0 {
			result.HeldBy = failed[at]
		} else {
			result, err = trial.Build(s.ctx, job, c.Fix)
		}
		s.progress.erase()
		if err != nil {
			for _, edit := range result.Edits { // which may have taken hours to find
				s.note("  helped, but is not written: %s", edit)
			}
			return err
		}
		if err := c.conclude(s, &result, shown); err != nil {
			return err
		}
		if result.State == build.Failed {
			failed = append(failed, job.File)
		}
	}
	return nil
}

// conclude writes a file's edits and tells of it, before the next one begins.
func (c *buildCmd) conclude(s *session, result *build.Result, shown *report.Trial) error {
	if before, after := result.Before.Source(), result.After.Source(); before != after {
		path := s.Full(result.Before.Path())
		// The diff is shown all the same and the run goes on, so that hours of building are not lost.
		if _, err := s.write([]write.Change{{Before: write.File{Path: path, Text: before}, After: write.File{Path: path, Text: after}}}); err != nil {
			s.report(err)
			result.LeaveUnwritten()
		}
	}
	if result.State != build.Passed {
		s.leaveOpen()
	}
	result.Failure.HideSecrets(os.Environ(), s.Env)
	file := report.NewTriedFile(*result, s.Dir)
	if shown.Files = append(shown.Files, file); c.Format == "json" {
		return nil
	}
	if err := s.printDiff(file.Diff); err != nil {
		return err
	}
	s.noteAll(file.Reasons())
	for _, line := range file.Diagnosis() {
		fmt.Fprintln(s.stdout, text.Printable(line))
	}
	return nil
}
