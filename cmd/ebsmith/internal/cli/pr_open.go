package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/propose"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

type prOpenCmd struct {
	Paths []string `arg:"" optional:"" name:"file" help:"Easyconfigs and patches, the main one first. Default: the checkout's new and changed ones."`

	Repo    string        `placeholder:"OWNER/NAME" help:"Repository that gets the pull request. Default: that of the remote upstream or origin."`
	Base    string        `placeholder:"BRANCH" help:"Branch to be merged into. Default: develop or the default branch."`
	Remote  string        `placeholder:"NAME" help:"Remote to push to. Default: the one that git pushes to, or that of your fork."`
	Fork    string        `placeholder:"OWNER" help:"Owner of that remote. Default: the one in its address."`
	PR      int           `name:"pr" variable:"-" placeholder:"N" help:"Add a commit to this open pull request of yours."`
	Message string        `short:"m" variable:"-" placeholder:"TEXT" help:"Commit message; needed if a file is edited."`
	Title   string        `variable:"-" placeholder:"TEXT" help:"Title. Default: that of 'eb --new-pr', or else the message."`
	Force   bool          `short:"f" variable:"-" help:"Go on despite lint errors, or another pull request with the same file."`
	DryRun  bool          `short:"n" help:"Print all that would be sent, and send nothing."`
	Offline bool          `variable:"-" help:"With --dry-run, open no connection: fetch no base, and look for no other pull requests."`
	MaxWait time.Duration `default:"1m" help:"How long a request may wait for GitHub's rate limits."`

	Sourcepath []string `sep:":" placeholder:"DIR" help:"Folder of downloads, against which the files are judged. Nothing is fetched. Default: EasyBuild's, else your cache folder."`
}

func (*prOpenCmd) Help() string {
	return `Examples:

    ebsmith pr open --dry-run
    ebsmith pr open --pr 12345 --message 'Add a sanity check'`
}

func (c *prOpenCmd) Run(s *session) error {
	if c.Offline && (!c.DryRun || c.PR != 0) {
		return errors.New("--offline only previews a new pull request, so it needs --dry-run and takes no --pr")
	}
	token := github.Token(s.ctx, os.Getenv("GITHUB_API_URL"))
	if token == "" && !c.DryRun {
		return errors.New("opening a pull request needs a token; set GITHUB_TOKEN, or run `gh auth login`")
	}
	client, err := newClient(s, token, c.MaxWait)
	if err != nil {
		return err
	}
	if err = c.open(s, client); err != nil && client.Redact(err.Error()) != err.Error() {
		return errors.New(client.Redact(err.Error()))
	}
	return s.skip(err)
}

func (c *prOpenCmd) open(s *session, client *github.Client) error {
	p, err := propose.Prepare(s.ctx, propose.Request{
		Call: s.Call, Route: propose.Route{Repository: c.Repo, Base: c.Base, Remote: c.Remote, Fork: c.Fork},
		Paths: c.Paths, Number: c.PR, Message: c.Message, Title: c.Title, Preview: c.DryRun, Offline: c.Offline,
		Client: client, UsualBase: func(repo *git.Repo) (string, error) { return defaultBase(s, repo) },
	})
	if p != nil {
		for _, unsent := range p.Unsent {
			s.note("open: %s", unsent)
			s.leaveOpen()
		}
	}
	if err != nil {
		return err
	}
	result, err := c.examine(s, p)
	if err != nil {
		return err
	}
	stopped, err := c.reportObstacles(s, result, p.Base)
	switch {
	case err != nil:
		return err
	case c.DryRun:
		preview(s, p, report.PullBody(result))
		return nil
	case stopped:
		return nil
	}
	if err := p.Push(s.ctx); err != nil {
		return err
	}
	s.note("pushed %s to %s on %s", words.Count(len(p.Files), "file"), p.Branch, p.Remote)
	address, err := p.Open(s.ctx, report.PullBody(result))
	if err != nil {
		s.report(fmt.Errorf("%w; the branch stays, so you can open it on GitHub", err))
		s.leaveOpen()
		return nil
	}
	_, err = fmt.Fprintln(s.stdout, text.Printable(address))
	return err
}

// examine reviews the commit as the bot would, and against the sources that are on disk.
func (c *prOpenCmd) examine(s *session, p *propose.Proposal) (*review.Review, error) {
	s.useNetwork(fetchFlags{Sourcepath: c.Sourcepath}, indexFlags{})
	result, err := changeFlags{Base: p.BaseCommit, Head: p.Commit, sources: true}.analyze(s, "")
	if err != nil {
		return nil, err
	}
	if c.Offline {
		s.Note("other pull requests are left out, as --offline forbids asking")
	} else if err = result.FindOthers(s.ctx, p.Target, c.PR); err != nil && (c.DryRun || c.Force) {
		s.Note("other pull requests are left out: " + err.Error())
		err = nil
	}
	return result.Review, err
}

// reportObstacles tells what the base lacks, and what stops the pull request unless it is forced.
func (c *prOpenCmd) reportObstacles(s *session, result *review.Review, base string) (stopped bool, err error) {
	notes, rivals := report.Others(result, base)
	for _, note := range notes {
		s.Note(note)
	}
	for _, rival := range rivals {
		s.note("open: %s", rival)
	}
	faults := result.Errors()
	if err := report.FindingsText(s.stderr, faults, s.stderr.screen()); err != nil {
		return false, err
	}
	if stopped = len(faults)+len(rivals) > 0 && !c.Force; stopped {
		s.note("nothing is pushed; --force goes on all the same")
		s.leaveOpen()
	}
	return stopped, nil
}

func preview(s *session, p *propose.Proposal, body string) {
	lines := []string{"branch: " + p.Branch + ", to " + p.Remote, "commit: " + p.Message}
	for _, file := range p.Files {
		lines = append(lines, "  "+file.Path)
	}
	if p.Number == 0 {
		lines = append(lines, "pull request: from "+p.Head()+" into "+p.Repository+":"+p.Base, "title: "+p.Title, "")
		lines = append(lines, strings.Split(strings.TrimSpace(body), "\n")...)
	}
	for _, line := range lines {
		fmt.Fprintln(s.stdout, text.Printable(p.Client.Redact(line)))
	}
}
