package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

const (
	// commentMarker finds the comments of earlier releases too, so it must never change.
	commentMarker = "<!-- ebsmith: review -->"
	// summaryBudget leaves room below GitHub's limit of 1 MiB, past which a summary is lost.
	summaryBudget = 1_000_000
	// skipped is the outcome when the comment is turned off or cannot be written.
	skipped github.Outcome = "skipped"
)

type prCommentCmd struct {
	changeFlags `embed:""`
	threadFlags `embed:""`

	Author   string `placeholder:"LOGIN" help:"Login that the token writes as; needed only for a GitHub App."`
	Comment  bool   `default:"true" negatable:"" help:"Keep a comment on the pull request."`
	Labels   bool   `default:"true" negatable:"" help:"Set labels."`
	Annotate bool   `help:"Print lint findings as workflow annotations."`
}

func (c *prCommentCmd) Run(s *session) error {
	repository, found, err := c.find(s, os.Getenv("GITHUB_TOKEN"))
	if err != nil {
		return err
	}
	if found.Number == 0 {
		return writeOutputs(skipped, &review.Review{Labels: []string{}})
	}
	pull := repository.Conversation(found.Number)
	c.Head = cmp.Or(c.Head, found.Head.Commit)
	if c.Base == "" && found.Base != "" {
		c.Base = "origin/" + found.Base
	}
	if os.Getenv("GITHUB_TOKEN") == "" && (c.Comment || c.Labels) {
		return errors.New("posting needs a token in GITHUB_TOKEN; `ebsmith pr analyze` prints the comment without one")
	}
	result, err := c.analyze(s, repositoryOr(c.Repo))
	if err != nil {
		return err
	}
	if c.Comment {
		if err := result.FindOthers(s.ctx, repository, found.Number); err != nil {
			s.note("note: other pull requests are left out: %v", err)
		}
	}
	// What needs no right to write comes first, so that it is there whatever GitHub answers.
	if c.Annotate {
		if err := report.FindingsGitHub(s.stdout.raw, result.Findings()); err != nil {
			return err
		}
	}
	summary := result.markdown(summaryBudget, "Run `ebsmith pr analyze --format markdown` to see all of it.")
	if err := appendToWorkflowFile("GITHUB_STEP_SUMMARY", summary+"Labels: "+labelList(result.Labels)+"\n"); err != nil {
		return err
	}
	outcome, commentErr := c.postComment(s, pull, result)
	labelErr := c.postLabels(s, pull, result.Labels)
	return cmp.Or(commentErr, labelErr, writeOutputs(outcome, result.Review))
}

func (c *prCommentCmd) postComment(s *session, pull *github.Conversation, result shownReview) (github.Outcome, error) {
	if !c.Comment {
		return skipped, nil
	}
	outcome, err := pull.SetComment(s.ctx, github.OwnComment{Marker: commentMarker, Author: c.Author, Text: result.comment()})
	if err == nil {
		s.note("comment on %s: %s", pull, outcome)
		return outcome, nil
	}
	if !errors.Is(err, github.ErrForbidden) {
		return skipped, err
	}
	if os.Getenv("GITHUB_STEP_SUMMARY") != "" {
		s.note("note: %v; the report is in the job summary instead", err)
		return skipped, nil
	}
	s.note("note: %v; here is the comment instead", err)
	_, err = fmt.Fprint(s.stdout, result.comment())
	return skipped, err
}

func (c *prCommentCmd) postLabels(s *session, pull *github.Conversation, labels []string) error {
	if !c.Labels {
		return nil
	}
	err := pull.SetLabels(s.ctx, labels, review.OwnsLabel)
	if errors.Is(err, github.ErrForbidden) {
		s.note("note: %v", err)
		return nil
	}
	if err == nil {
		s.note("labels: %s", labelList(labels))
	}
	return err
}

// writeOutputs gives the Action its outputs. None holds text of the pull request.
func writeOutputs(outcome github.Outcome, result *review.Review) error {
	counts := map[lint.Severity]int{}
	for _, finding := range result.Findings() {
		counts[finding.Severity]++
	}
	labels, _ := json.Marshal(result.Labels) // strings always have a JSON form
	return appendToWorkflowFile("GITHUB_OUTPUT",
		fmt.Sprintf("comment=%s\nlabels=%s\nerrors=%d\nwarnings=%d\n", outcome, labels, counts[lint.Error], counts[lint.Warning]))
}

// appendToWorkflowFile adds to the file that a variable of the runner names, if it is set.
func appendToWorkflowFile(variable, text string) error {
	path := os.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	return workspace.IOError("write", path, err)
}
