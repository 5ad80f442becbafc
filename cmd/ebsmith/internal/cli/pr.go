package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/history"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review/testreport"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type prCmd struct {
	Analyze prAnalyzeCmd `cmd:"" help:"Print the comment and the labels for the changes since the merge base."`
	Comment prCommentCmd `cmd:"" help:"Post the comment and the labels to the pull request."`
	Open    prOpenCmd    `cmd:"" help:"Commit files on top of the base, push them and open the pull request."`
	Find    prFindCmd    `cmd:"" hidden:""`
	Title   prTitleCmd   `cmd:"" help:"Print the title that 'eb --new-pr' would give."`
	Status  prStatusCmd  `cmd:"" help:"List the latest test report of each host."`
}

// threadFlags name a pull request on GitHub.
type threadFlags struct {
	Repo    string        `placeholder:"OWNER/NAME" help:"Repository. Default: GITHUB_REPOSITORY."`
	PR      int           `name:"pr" placeholder:"N" help:"Number of the pull request. Default: that of the workflow's event."`
	MaxWait time.Duration `default:"1h" help:"How long a request may wait for GitHub's rate limits."`
}

// workflowEvent is zero outside a workflow.
func workflowEvent() (github.Event, error) {
	if path := os.Getenv("GITHUB_EVENT_PATH"); path != "" {
		return github.ReadEvent(path)
	}
	return github.Event{}, nil
}

func repositoryOr(flag string) string { return cmp.Or(flag, os.Getenv("GITHUB_REPOSITORY")) }

func newClient(s *session, token string, maxWait time.Duration) (*github.Client, error) {
	return github.New(github.Options{
		BaseURL: os.Getenv("GITHUB_API_URL"), Token: token, MaxWait: maxWait, Notify: func(message string) { s.note("%s", message) },
	})
}

// find returns the pull request that the flags or the workflow's event name. Only its number is sure to be known.
// That is 0 if the event is another workflow's run for a commit which no open pull request is at.
func (f threadFlags) find(s *session, token string) (*github.Repository, github.Pull, error) {
	var event github.Event
	var err error
	if f.PR == 0 {
		if event, err = workflowEvent(); err != nil {
			return nil, github.Pull{}, err
		}
	}
	pull := github.Pull{Number: cmp.Or(f.PR, event.Number)}
	if repositoryOr(f.Repo) == "" || pull.Number <= 0 && event.Run.Commit == "" {
		return nil, pull, errors.New("name the pull request with --repo OWNER/NAME and --pr N")
	}
	client, err := newClient(s, token, f.MaxWait)
	if err != nil {
		return nil, pull, err
	}
	repository, err := client.Repository(repositoryOr(f.Repo))
	if err == nil && pull.Number == 0 {
		var found bool
		if pull, found, err = repository.PullAt(s.ctx, event.Run); err == nil && !found {
			s.note("no open pull request is at the commit of that run, so there is nothing to do")
		}
	}
	return repository, pull, err
}

// prFindCmd tells the Action which commits to fetch after another workflow's run.
type prFindCmd struct {
	threadFlags `embed:""`
}

func (c *prFindCmd) Run(s *session) error {
	_, pull, err := c.find(s, os.Getenv("GITHUB_TOKEN"))
	if err != nil {
		return err
	}
	return appendToWorkflowFile("GITHUB_OUTPUT", fmt.Sprintf("pr=%d\nbase=%s\n", pull.Number, text.Printable(pull.Base)))
}

type prTitleCmd struct {
	Paths []string `arg:"" optional:"" name:"file" help:"The easyconfigs that the pull request adds, the main one first. Default: those that the branch adds."`
	Base  string   `placeholder:"REF" help:"Branch to be merged into, for a title without files. Default: develop or the default branch."`
}

func (c *prTitleCmd) Run(s *session) error {
	paths, err := c.paths(s)
	if err != nil {
		return err
	}
	inputs, err := s.OpenInputs(paths)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return errors.New("there is no easyconfig to make a title from")
	}
	var files []*easyconfig.File
	for _, in := range inputs {
		file, err := in.Space.Read(in.Path)
		switch {
		case err != nil:
			if err := s.skip(err); err != nil {
				return err
			}
		case file.Name() == "" || file.Version() == "" || file.Toolchain().IsZero():
			s.note("%s: a title needs the file's name, version and toolchain", in.Shown)
			s.leaveOpen()
		default:
			files = append(files, file)
		}
	}
	if len(c.Paths) == 0 {
		review.MainFirst(files)
	}
	if len(files) > 0 {
		_, err = fmt.Fprintln(s.stdout, text.Printable(review.Title(files)))
	}
	return err
}

// paths returns, without arguments, the easyconfigs that the branch adds, or else those that it edits.
func (c *prTitleCmd) paths(s *session) ([]string, error) {
	if len(c.Paths) > 0 {
		return c.Paths, nil
	}
	repo, err := git.Open(s.ctx, string(s.Dir))
	if err == nil && c.Base == "" {
		c.Base, err = defaultBase(s, repo)
	}
	if err != nil {
		return nil, err
	}
	changed, err := history.Since(s.ctx, s.Dir, c.Base, nil)
	var added, all []string
	past := history.At(s.ctx, repo.Root, c.Base)
	for _, in := range changed.Files {
		if filepath.Ext(in.Path) != ".eb" {
			continue
		}
		if all = append(all, in.Path); !past.Existed(workspace.LintPath(in.Path)) {
			added = append(added, in.Path)
		}
	}
	if added == nil {
		return all, err
	}
	return added, err
}

type prStatusCmd struct {
	threadFlags `embed:""`

	Format string `enum:"text,markdown,json" default:"text" help:"Output format: text, markdown or json."`
}

func (c *prStatusCmd) Run(s *session) error {
	repository, found, err := c.find(s, github.Token(s.ctx, os.Getenv("GITHUB_API_URL")))
	if err != nil || found.Number == 0 {
		return err
	}
	pull := repository.Conversation(found.Number)
	comments, err := pull.Comments(s.ctx)
	if err != nil {
		return err
	}
	var reports []testreport.Report
	for _, comment := range comments {
		if r, ok := testreport.Parse(comment.Body, comment.Author, comment.Created); ok {
			reports = append(reports, r)
		}
	}
	switch reports = testreport.Latest(reports); {
	case c.Format == "json":
		return report.JSON(s.stdout, reports)
	case len(reports) == 0:
		s.note("%s has no test reports", pull)
		return nil
	case c.Format == "markdown":
		return report.StatusMarkdown(s.stdout, reports)
	}
	return report.StatusText(s.stdout, reports)
}
