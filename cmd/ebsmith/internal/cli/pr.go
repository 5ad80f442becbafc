package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/pr"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/pr/testreport"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type prCmd struct {
	Analyze prAnalyzeCmd `cmd:"" help:"Print the comment and the labels for the changes since the merge base."`
	Comment prCommentCmd `cmd:"" help:"Post the comment and the labels to the pull request."`
	Title   prTitleCmd   `cmd:"" help:"Print the title that 'eb --new-pr' would give."`
	Status  prStatusCmd  `cmd:"" help:"List the latest test report of each host."`
}

// threadFlags name a pull request on GitHub.
type threadFlags struct {
	Repo    string        `placeholder:"OWNER/NAME" help:"Repository (default: GITHUB_REPOSITORY)."`
	PR      int           `name:"pr" placeholder:"N" help:"Number of the pull request (default: that of the workflow's event)."`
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

func (f threadFlags) open(s *session) (*github.PullRequest, error) {
	if f.PR == 0 {
		event, err := workflowEvent()
		if err != nil {
			return nil, err
		}
		f.PR = event.Number
	}
	if f.Repo = repositoryOr(f.Repo); f.Repo == "" || f.PR <= 0 {
		return nil, errors.New("name the pull request with --repo OWNER/NAME and --pr N")
	}
	client, err := github.New(github.Options{
		BaseURL: os.Getenv("GITHUB_API_URL"), Token: os.Getenv("GITHUB_TOKEN"), MaxWait: f.MaxWait,
		Notify: func(message string) { s.note("%s", message) },
	})
	if err != nil {
		return nil, err
	}
	return client.PullRequest(f.Repo, f.PR)
}

type prTitleCmd struct {
	Paths []string `arg:"" name:"file" help:"The easyconfigs that the pull request adds, the main one first."`
}

func (c *prTitleCmd) Run(s *session) error {
	inputs, err := s.OpenInputs(c.Paths)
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
	if len(files) > 0 {
		_, err = fmt.Fprintln(s.stdout, text.Printable(pr.Title(files)))
	}
	return err
}

type prStatusCmd struct {
	threadFlags `embed:""`

	Format string `enum:"text,markdown,json" default:"text" help:"Output format: text, markdown or json."`
}

func (c *prStatusCmd) Run(s *session) error {
	pull, err := c.open(s)
	if err != nil {
		return err
	}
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
