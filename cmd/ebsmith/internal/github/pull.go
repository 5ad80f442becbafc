package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// workflowBot writes the comments that are made with a workflow's own token.
const workflowBot = "github-actions[bot]"

// A Conversation is the comments and labels of one pull request.
type Conversation struct {
	*Repository
	number int
}

// Conversation returns that of the pull request with a number.
func (r *Repository) Conversation(number int) *Conversation { return &Conversation{r, number} }

func (p *Conversation) String() string { return fmt.Sprintf("%s/%s#%d", p.owner, p.repo, p.number) }

// A Comment is one entry in a pull request's conversation.
type Comment struct {
	Author, Body string
	Created      time.Time

	id int64
}

// Comments returns the whole conversation, oldest first.
func (p *Conversation) Comments(ctx context.Context) ([]Comment, error) {
	listed, err := allPages(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return p.client.api.Issues.ListComments(ctx, p.owner, p.repo, p.number,
			&gh.IssueListCommentsOptions{ListOptions: page})
	})
	comments := make([]Comment, len(listed))
	for i, c := range listed {
		comments[i] = Comment{c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time, c.GetID()}
	}
	return comments, p.client.explain("listing the comments of "+p.String(), err)
}

// An Outcome says what became of our comment.
type Outcome string

// The outcomes of [Conversation.SetComment].
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Deleted   Outcome = "deleted"
	Absent    Outcome = "none"
)

// An OwnComment is the one comment that we keep on a pull request.
type OwnComment struct {
	// Marker is the invisible first line by which it is found again.
	Marker string
	// Author is the login that the token writes as; "" is to ask GitHub.
	Author string
	// Text follows the marker. With none, there is to be no comment.
	Text string
}

// SetComment creates, edits or deletes our comment, and writes nothing if it is
// as it should be. If a reply is lost, it looks before it posts again.
func (p *Conversation) SetComment(ctx context.Context, own OwnComment) (outcome Outcome, err error) {
	if own.Author == "" {
		if own.Author, err = p.client.login(ctx); err != nil {
			return "", err
		}
	}
	body := p.client.Redact(own.Marker + "\n" + strings.TrimSpace(own.Text))
	switch ours, err := p.find(ctx, own); {
	case err != nil:
		return "", err
	case own.Text == "" && len(ours) == 0:
		return Absent, nil
	case own.Text == "":
		return Deleted, p.delete(ctx, ours)
	case len(ours) > 0:
		return p.keepOne(ctx, ours, body)
	}
	return Created, p.create(ctx, own, body)
}

// create posts our comment, and sees to it that there is only one.
func (p *Conversation) create(ctx context.Context, own OwnComment, body string) error {
	author, posts := "", 0
	err := p.client.post(ctx, func() (err error) {
		posts++
		author, err = p.post(ctx, body)
		return err
	}, func() (bool, error) {
		ours, err := p.find(ctx, own)
		return len(ours) > 0, err
	})
	switch {
	case err != nil || posts == 1 && strings.EqualFold(author, own.Author):
		return err
	case author != "" && !strings.EqualFold(author, own.Author):
		// An app's token cannot ask for its own name. Look again, so that its comments do not pile up.
		p.client.transport.notify(fmt.Sprintf("the token writes as %s; say so with --author", author))
		own.Author = author
	}
	ours, err := p.find(ctx, own)
	if err == nil && len(ours) > 0 { // else the list lags behind
		_, err = p.keepOne(ctx, ours, body)
	}
	return err
}

// login returns the name that the token writes as.
func (c *Client) login(ctx context.Context) (string, error) {
	user, _, err := c.api.Users.Get(ctx, "")
	err = c.explain("asking whose token this is", err)
	if errors.Is(err, ErrForbidden) || errors.Is(err, ErrNotFound) {
		return workflowBot, nil // only people's tokens may ask
	}
	return user.GetLogin(), err
}

func (p *Conversation) find(ctx context.Context, own OwnComment) ([]Comment, error) {
	comments, err := p.Comments(ctx)
	return slices.DeleteFunc(comments, func(c Comment) bool {
		return !strings.EqualFold(c.Author, own.Author) || !strings.HasPrefix(c.Body, own.Marker)
	}), err
}

func (p *Conversation) post(ctx context.Context, body string) (author string, err error) {
	comment, _, err := p.client.api.Issues.CreateComment(ctx, p.owner, p.repo, p.number, &gh.IssueComment{Body: &body})
	return comment.GetUser().GetLogin(), p.client.explain("commenting on "+p.String(), err)
}

// keepOne gives the oldest of our comments the body, and deletes any others,
// which two jobs that ran at once can leave.
func (p *Conversation) keepOne(ctx context.Context, ours []Comment, body string) (Outcome, error) {
	if err := p.delete(ctx, ours[1:]); err != nil {
		return "", err
	}
	if strings.TrimSpace(strings.ReplaceAll(ours[0].Body, "\r\n", "\n")) == body {
		return Unchanged, nil
	}
	_, _, err := p.client.api.Issues.EditComment(ctx, p.owner, p.repo, ours[0].id, &gh.IssueComment{Body: &body})
	return Updated, p.client.explain("editing the comment on "+p.String(), err)
}

func (p *Conversation) delete(ctx context.Context, comments []Comment) error {
	for _, comment := range comments {
		_, err := p.client.api.Issues.DeleteComment(ctx, p.owner, p.repo, comment.id)
		if err := p.client.explain("deleting the comment on "+p.String(), err); !gone(err) {
			return err
		}
	}
	return nil
}

// gone reports whether a deletion worked, now or on a try whose reply was lost.
func gone(err error) bool { return err == nil || errors.Is(err, ErrNotFound) }

// SetLabels adds the wanted labels that the pull request lacks, and removes the
// unwanted ones for which ours is true.
func (p *Conversation) SetLabels(ctx context.Context, wanted []string, ours func(label string) bool) error {
	issues := p.client.api.Issues
	present, err := allPages(func(page gh.ListOptions) ([]*gh.Label, *gh.Response, error) {
		return issues.ListLabelsByIssue(ctx, p.owner, p.repo, p.number, &page)
	})
	if err != nil {
		return p.client.explain("listing the labels of "+p.String(), err)
	}
	missing := slices.Clone(wanted)
	for _, label := range present {
		name := strings.ToLower(label.GetName()) // GitHub ignores the case of labels
		if i := slices.Index(missing, name); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else if ours(name) {
			_, err := issues.RemoveLabelForIssue(ctx, p.owner, p.repo, p.number, url.PathEscape(label.GetName()))
			if err := p.client.explain("removing a label from "+p.String(), err); !gone(err) {
				return err
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return p.addLabels(ctx, missing)
}

// addLabels repeats its POST, which unlike that of a comment does no harm.
func (p *Conversation) addLabels(ctx context.Context, labels []string) error {
	return p.client.post(ctx, func() error {
		_, _, err := p.client.api.Issues.AddLabelsToIssue(ctx, p.owner, p.repo, p.number, labels)
		return p.client.explain("labelling "+p.String(), err)
	}, func() (bool, error) { return false, nil })
}
