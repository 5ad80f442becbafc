// Package propose commits easyconfigs, pushes them and opens the pull request. What it publishes is the repository's own
// base and one commit with the user's own change. The user's branches, index and working files stay as they are.
package propose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Request says what to propose, and where.
type Request struct {
	workspace.Call
	Route
	// Paths name easyconfigs and patches. Without any, the checkout's changed ones are taken.
	Paths []string
	// Number is that of the user's open pull request which gets the commit, or 0 for a new one.
	Number         int
	Message, Title string
	// Preview means that nothing will be sent, so that a base at hand will do. Offline does not even ask for it.
	Preview, Offline bool
	// Client reaches GitHub, and UsualBase gives a ref for a Route without a Base.
	Client    *github.Client
	UsualBase func(*git.Repo) (string, error)
}

// A Proposal is a commit that is ready to be sent. Its Request is filled in.
type Proposal struct {
	Request
	// Target is the Route's repository.
	Target *github.Repository
	// Commit holds the Files, and is to become Branch. BaseCommit is the tip of the base.
	Commit, BaseCommit, Branch string
	Files                      []git.File
	// Unsent tells of the user's changes that the commit cannot carry, and what to do about each.
	Unsent []string

	repo *git.Repo
	pull github.Pull // the one that Number names
	// record is the commit that keeps the user's files as they are now.
	record git.NewCommit
}

// Prepare fetches the base and makes the commit. It sends nothing.
func Prepare(ctx context.Context, request Request) (p *Proposal, err error) {
	p = &Proposal{Request: request}
	if p.repo, err = git.Open(ctx, string(p.Dir)); err != nil {
		return nil, err
	}
	if err := p.repo.Require(ctx, 2, 27); err != nil {
		return nil, err
	}
	if err := p.complete(p.repo.Remotes(ctx), p.repo.PushRemote(ctx)); err != nil {
		return nil, err
	}
	if p.Target, err = p.Client.Repository(p.Repository); err != nil {
		return nil, err
	}
	var parent string
	if p.Number != 0 {
		if parent, err = p.fetchPull(ctx); err != nil {
			return nil, err
		}
	}
	if p.BaseCommit, err = p.fetchBase(ctx); err != nil {
		return nil, err
	}
	return p, p.commit(ctx, cmp.Or(parent, p.BaseCommit))
}

// fetchPull returns the last commit of the user's pull request.
func (p *Proposal) fetchPull(ctx context.Context) (commit string, err error) {
	if p.pull, err = p.Target.Pull(ctx, p.Number); err != nil {
		return "", err
	}
	switch isOwn, err := p.Target.IsOwn(ctx, p.pull); {
	case err != nil:
		return "", err
	case !p.pull.Open:
		return "", fmt.Errorf("pull request %d is not open", p.Number)
	case !isOwn:
		return "", fmt.Errorf("pull request %d is %s's, not yours", p.Number, p.pull.Author)
	case !strings.EqualFold(p.pull.Head.Owner(), p.Fork):
		return "", fmt.Errorf("pull request %d comes from %s, and the remote %s is %s's", p.Number, p.pull.Head.Repository, p.Remote, p.Fork)
	}
	p.Base, p.Branch = p.pull.Base, p.pull.Head.Branch
	return p.repo.Fetch(ctx, p.forkSource(), p.Branch, ownRef("fetched", p.Fork, p.Branch))
}

// fetchBase returns the tip of the base. Only the repository itself can tell it: any ref at hand may hold private commits.
func (p *Proposal) fetchBase(ctx context.Context) (commit string, err error) {
	if p.Base == "" {
		usual, err := p.UsualBase(p.repo)
		if err != nil {
			return "", err
		}
		p.Base = p.repo.Branch(ctx, usual)
	}
	from, fetched := p.baseSource(p.Client.Host()), ownRef("fetched", p.Repository, p.Base)
	switch {
	case p.Offline:
		err = errors.New("--offline forbids asking")
	case from == "":
		err = errors.New("no remote has its address; add one with `git remote add`")
	default:
		if commit, err = p.repo.Fetch(ctx, from, p.Base, fetched); err == nil {
			return commit, nil
		}
	}
	err = fmt.Errorf("cannot fetch %s of %s: %w", p.Base, p.Repository, err)
	if !p.Preview {
		return "", err
	}
	for _, ref := range []string{p.named(from).Name + "/" + p.Base, fetched, "upstream/" + p.Base, "origin/" + p.Base, p.Base} {
		if commit, absent := p.repo.Commit(ctx, ref); absent == nil {
			p.Note(fmt.Sprintf("%s; %s stands in for it in this preview", p.Client.Redact(err.Error()), ref))
			return commit, nil
		}
	}
	return "", err
}

func (p *Proposal) commit(ctx context.Context, parent string) error {
	m, err := p.newMerger(ctx, parent)
	if err != nil {
		return err
	}
	defer m.close()
	c, err := p.gather(ctx, m)
	if err != nil {
		return err
	}
	usual := c.message()
	switch p.Message = cmp.Or(p.Message, usual); {
	case len(c.files) == 0:
		return fmt.Errorf("there is nothing to commit: you have no change to an easyconfig or a patch that %s lacks", m.name)
	case p.Message == "":
		return fmt.Errorf("the commit does more than add easyconfigs (%s); say what and why with --message", cmp.Or(text.Some(c.edits, 3), "patches"))
	}
	subject, _, _ := strings.Cut(p.Message, "\n")
	if usual != "" {
		subject = review.Title(c.easyconfigs)
	}
	p.Title, p.Branch = cmp.Or(p.Title, subject), cmp.Or(p.Branch, c.branch(time.Now()))
	p.Files, p.record = c.files, m.record
	p.Commit, err = p.repo.MakeCommit(ctx, git.NewCommit{Parent: parent, Over: parent, Message: p.Message, Files: p.Files})
	return err
}

// Push sends the commit to the fork, and remembers the user's files, from which their next change will count.
func (p *Proposal) Push(ctx context.Context) error {
	p.record.Parent = p.Commit
	record, err := p.repo.MakeCommit(ctx, p.record)
	if err == nil {
		err = p.repo.Push(ctx, p.Remote, p.Commit, p.Branch)
	}
	if err != nil {
		return err
	}
	if err := p.repo.SetRef(context.WithoutCancel(ctx), ownRef("sent", p.Fork, p.Branch), record); err != nil {
		p.Note("the checkout cannot remember what was sent: " + err.Error())
	}
	return nil
}

// Head returns the branch as OWNER:BRANCH.
func (p *Proposal) Head() string { return p.Fork + ":" + p.Branch }

// Open opens the pull request for the pushed branch, unless it has one, and returns its address.
func (p *Proposal) Open(ctx context.Context, body string) (address string, err error) {
	if p.Number == 0 {
		p.pull, err = p.Target.Open(ctx, github.NewPull{Title: p.Title, Body: body, Head: p.Head(), Base: p.Base})
	}
	return p.pull.URL, err
}

// message returns the one that "eb --new-pr" gives, or "" if the commit does more than add easyconfigs.
func (c *contribution) message() string {
	if len(c.edits) > 0 || len(c.easyconfigs) == 0 {
		return ""
	}
	var easyconfigs, patches []string
	for _, file := range c.files {
		if name := path.Base(file.Path); isPatch(name) {
			patches = append(patches, name)
		} else {
			easyconfigs = append(easyconfigs, name)
		}
	}
	message := "adding easyconfigs: " + strings.Join(easyconfigs, ", ")
	if patches != nil {
		message += " and patches: " + strings.Join(patches, ", ")
	}
	return message
}

// branch returns the name that "eb --new-pr" gives, without the characters that git refuses.
func (c *contribution) branch(now time.Time) string {
	label := "patches"
	if len(c.easyconfigs) > 0 {
		main := review.InPublic(c.easyconfigs[0])
		label = main.Name() + strings.NewReplacer(".", "", "-", "").Replace(main.Version())
	}
	return now.Format("20060102150405") + "_new_pr_" + regexp.MustCompile(`[^\w.+-]|\.\.+|\.(lock)?$`).ReplaceAllString(label, "")
}
