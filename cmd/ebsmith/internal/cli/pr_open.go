package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/pr"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type prOpenCmd struct {
	Paths []string `arg:"" optional:"" name:"file" help:"Easyconfigs and patches, the main one first. Default: the checkout's new and changed ones."`

	Repo    string        `placeholder:"OWNER/NAME" help:"Repository that gets the pull request. Default: that of the remote upstream or origin."`
	Base    string        `placeholder:"BRANCH" help:"Branch to be merged into. Default: develop or the default branch."`
	Remote  string        `placeholder:"NAME" help:"Remote to push to. Default: the one of your fork."`
	Fork    string        `placeholder:"OWNER" help:"Owner of that remote. Default: the one in its address."`
	PR      int           `name:"pr" variable:"-" placeholder:"N" help:"Add a commit to this open pull request of yours."`
	Message string        `short:"m" variable:"-" placeholder:"TEXT" help:"Commit message; needed if a file is edited."`
	Title   string        `variable:"-" placeholder:"TEXT" help:"Title. Default: that of 'eb --new-pr', or else the message."`
	Force   bool          `short:"f" help:"Go on despite lint errors, or another pull request with the same file."`
	DryRun  bool          `short:"n" help:"Print all that would be sent, and send nothing."`
	Offline bool          `variable:"-" help:"With --dry-run, open no connection: fetch no base, and look for no other pull requests."`
	MaxWait time.Duration `default:"1m" help:"How long a request may wait for GitHub's rate limits."`
}

// An opening is one call of pr open on its way.
type opening struct {
	*prOpenCmd
	*session
	repo       *git.Repo
	route      pr.Route
	client     *github.Client
	repository *github.Repository
	// own is the pull request that gets another commit, if any.
	own                  github.Pull
	base, parent, commit string
	contribution         *pr.Contribution
	review               *pr.Review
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
	o := &opening{prOpenCmd: c, session: s, route: pr.Route{Repository: c.Repo, Base: c.Base, Remote: c.Remote, Fork: c.Fork}}
	err := o.run()
	if err != nil && o.client != nil && o.client.Redact(err.Error()) != err.Error() {
		return errors.New(o.client.Redact(err.Error()))
	}
	return s.skip(err)
}

func (o *opening) run() error {
	for _, step := range []func() error{o.connect, o.findParent, o.makeCommit, o.examine} {
		if err := step(); err != nil {
			return err
		}
	}
	branch := cmp.Or(o.own.Head.Branch, o.contribution.Branch(time.Now()))
	pull := github.NewPull{Title: o.title(), Body: report.PullBody(o.review), Head: o.route.Fork + ":" + branch, Base: o.route.Base}
	stopped, err := o.reportObstacles()
	switch {
	case err != nil:
		return err
	case o.DryRun:
		return o.preview(branch, pull)
	case stopped:
		return nil
	}
	return o.send(branch, pull)
}

func (o *opening) connect() (err error) {
	if o.repo, err = git.Open(o.ctx, string(o.Dir)); err != nil {
		return err
	}
	if err := o.route.Complete(o.repo.Remotes(o.ctx)); err != nil {
		return err
	}
	token := github.Token(o.ctx, os.Getenv("GITHUB_API_URL"))
	if token == "" && !o.DryRun {
		return errors.New("opening a pull request needs a token; set GITHUB_TOKEN, or run `gh auth login`")
	}
	o.client, o.repository, err = threadFlags{Repo: o.route.Repository, MaxWait: o.MaxWait}.connect(o.session, token)
	return err
}

// findParent settles the base, and the commit to build on: the base's, or the last of the pull request.
func (o *opening) findParent() (err error) {
	if o.PR != 0 {
		if o.parent, err = o.fetchOwn(); err != nil {
			return err
		}
		o.route.Base = o.own.Base
	}
	if o.route.Base == "" {
		usual, err := defaultBase(o.session, o.repo)
		if err != nil {
			return err
		}
		o.route.Base = o.repo.Branch(o.ctx, usual)
	}
	var stale error
	if o.base, stale = o.route.BaseRef(o.ctx, o.repo, o.Offline); stale != nil {
		o.Note(fmt.Sprintf("%s may be out of date: %s", o.base, o.client.Redact(stale.Error())))
	}
	o.parent, err = o.repo.Commit(o.ctx, cmp.Or(o.parent, o.base))
	return err
}

func (o *opening) fetchOwn() (ref string, err error) {
	if o.own, err = o.repository.Pull(o.ctx, o.PR); err != nil {
		return "", err
	}
	switch isOwn, err := o.repository.IsOwn(o.ctx, o.own); {
	case err != nil:
		return "", err
	case !o.own.Open:
		return "", fmt.Errorf("pull request %d is not open", o.PR)
	case !isOwn:
		return "", fmt.Errorf("pull request %d is %s's, not yours", o.PR, o.own.Author)
	case !strings.EqualFold(o.own.Head.Owner(), o.route.Fork):
		return "", fmt.Errorf("pull request %d comes from %s, and the remote %s is %s's", o.PR, o.own.Head.Repository, o.route.Remote, o.route.Fork)
	}
	return o.repo.Fetch(o.ctx, o.route.Remote, o.own.Head.Branch)
}

func (o *opening) makeCommit() error {
	inputs, err := o.Inputs(o.Paths)
	if len(o.Paths) == 0 {
		inputs, err = o.Changed(o.ctx, o.base, nil)
	}
	if err != nil {
		return err
	}
	var paths []string
	for _, in := range inputs {
		paths = append(paths, in.Path)
	}
	w, err := o.OpenAt(o.repo.Root, paths...)
	if err != nil {
		return err
	}
	parent, err := o.repo.Snapshot(o.ctx, o.parent)
	if err != nil {
		return err
	}
	defer parent.Close()
	if o.contribution, err = pr.Gather(w, o.repo, parent, paths, len(o.Paths) > 0); err != nil {
		return err
	}
	switch o.Message = cmp.Or(o.Message, o.contribution.Message()); {
	case len(o.contribution.Files) == 0:
		return fmt.Errorf("there is nothing to commit: no easyconfig or patch differs from %s", cmp.Or(o.own.Head.Branch, o.base))
	case o.Message == "":
		return fmt.Errorf("the commit does more than add easyconfigs (%s); say what and why with --message", cmp.Or(words.Some(o.contribution.Edits, 3), "patches"))
	}
	o.commit, err = o.repo.CommitOnto(o.ctx, o.parent, o.Message, o.contribution.Files)
	return err
}

// examine reviews the commit as the bot would.
func (o *opening) examine() error {
	result, err := changeFlags{Base: o.base, Head: o.commit}.analyze(o.session, "")
	if err != nil {
		return err
	}
	if o.review = result.Review; o.Offline {
		o.Note("other pull requests are left out, as --offline forbids asking")
		return nil
	}
	if err = o.review.FindOthers(o.ctx, o.repository, o.PR); err != nil && (o.DryRun || o.Force) {
		o.Note("other pull requests are left out: " + err.Error())
		return nil
	}
	return err
}

func (o *opening) title() string {
	if o.Title == "" && o.contribution.Message() != "" {
		return pr.Title(o.contribution.Easyconfigs)
	}
	subject, _, _ := strings.Cut(o.Message, "\n")
	return cmp.Or(o.Title, subject)
}

// reportObstacles tells what the base lacks, and what stops the pull request unless it is forced.
func (o *opening) reportObstacles() (stopped bool, err error) {
	notes, rivals := report.Others(o.review, o.route.Base)
	for _, note := range notes {
		o.Note(note)
	}
	for _, rival := range rivals {
		o.note("open: %s", rival)
	}
	faults := o.review.Errors()
	if err := report.FindingsText(o.stderr, faults, o.stderr.screen()); err != nil {
		return false, err
	}
	if stopped = len(faults)+len(rivals) > 0 && !o.Force; stopped {
		o.note("nothing is pushed; --force goes on all the same")
		o.leaveOpen()
	}
	return stopped, nil
}

func (o *opening) preview(branch string, pull github.NewPull) error {
	lines := []string{"branch: " + branch + ", to " + o.route.Remote, "commit: " + o.Message}
	for _, file := range o.contribution.Files {
		lines = append(lines, "  "+file.Path)
	}
	if o.PR == 0 {
		lines = append(lines, "pull request: from "+pull.Head+" into "+o.route.Repository+":"+pull.Base, "title: "+pull.Title, "")
		lines = append(lines, strings.Split(strings.TrimSpace(pull.Body), "\n")...)
	}
	for _, line := range lines {
		fmt.Fprintln(o.stdout, text.Printable(o.client.Redact(line)))
	}
	return nil
}

func (o *opening) send(branch string, pull github.NewPull) (err error) {
	if err := o.repo.Push(o.ctx, o.route.Remote, o.commit, branch); err != nil {
		return err
	}
	o.note("pushed %s to %s on %s", words.Count(len(o.contribution.Files), "file"), branch, o.route.Remote)
	if o.PR == 0 {
		if o.own, err = o.repository.Open(o.ctx, pull); err != nil {
			o.report(fmt.Errorf("%w; the branch stays, so you can open it on GitHub", err))
			o.leaveOpen()
			return nil
		}
	}
	_, err = fmt.Fprintln(o.stdout, text.Printable(o.own.URL))
	return err
}
