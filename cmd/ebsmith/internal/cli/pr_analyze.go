package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
)

// commentBudget leaves room below GitHub's limit of 65,536 characters.
const commentBudget = 60_000

// changeFlags say what to review, and how.
type changeFlags struct {
	Base    string `placeholder:"REF" help:"Branch to be merged into. Default: that of the workflow's event, else develop or the default branch."`
	Head    string `placeholder:"REF" help:"Last commit of the pull request, which need not be checked out. Default: that of a workflow_run event, else HEAD."`
	Order   string `enum:"nearest,newest" default:"nearest" help:"Neighbours to show: nearest, or newest as upstream's bot does."`
	OnlyNew *bool  `negatable:"" help:"Count and annotate only the findings that the files did not have before."`

	sources bool // see review.Options
}

// A shownReview is a review with the address that its links start with.
type shownReview struct {
	*review.Review
	blobURL string
}

func (a shownReview) markdown(budget int, elsewhere string) string {
	return report.ReviewMarkdown(a.Files, report.Page{Budget: budget, Elsewhere: elsewhere, BlobURL: a.blobURL, Name: inReview})
}

// inReview hides where on this machine a tree outside the checkout lies.
func inReview(name string) string {
	if path.IsAbs(name) {
		return path.Base(name)
	}
	return name
}

// comment is the same in every run, so that a run that changes nothing edits nothing.
func (a shownReview) comment() string {
	elsewhere := "Run `ebsmith diff` on the files to see the rest."
	if os.Getenv("GITHUB_STEP_SUMMARY") != "" {
		elsewhere = "The job summary, under Checks, has the whole report."
	}
	return a.markdown(commentBudget, elsewhere)
}

func (f changeFlags) analyze(s *session, repository string) (shownReview, error) {
	repo, err := git.Open(s.ctx, string(s.Dir))
	if err != nil {
		return shownReview{}, err
	}
	if f.Base == "" {
		if f.Base, err = defaultBase(s, repo); err != nil {
			return shownReview{}, err
		}
	}
	var result shownReview
	options := review.Options{Into: f.Base, Head: cmp.Or(f.Head, "HEAD"), Newest: f.Order == "newest", OnlyNew: f.OnlyNew, Sources: f.sources}
	if result.Review, err = review.Branch(s.ctx, s.Call, repo, options); err != nil {
		return shownReview{}, err
	}
	for _, note := range result.Notes {
		s.note("note: %s", note)
	}
	if repository != "" {
		server := cmp.Or(os.Getenv("GITHUB_SERVER_URL"), github.ServerURL(os.Getenv("GITHUB_API_URL")))
		blob := url.URL{Path: path.Join("/", repository, "blob", cmp.Or(repo.Branch(s.ctx, f.Base), result.BaseCommit))}
		result.blobURL = strings.TrimRight(server, "/") + blob.EscapedPath()
	}
	return result, nil
}

// defaultBase prefers a remote branch: a fork's own branch can have the name of the base.
func defaultBase(s *session, repo *git.Repo) (string, error) {
	exists := func(ref string) bool {
		_, err := repo.Commit(s.ctx, ref)
		return err == nil
	}
	event, err := workflowEvent()
	if err != nil {
		return "", err
	}
	if branch := cmp.Or(event.BaseBranch, os.Getenv("GITHUB_BASE_REF")); branch != "" {
		if remote := "refs/remotes/origin/" + branch; exists(remote) {
			return remote, nil
		}
		return branch, nil
	}
	usual := []string{"upstream/develop", "origin/develop", "develop", "origin/HEAD", "main", "master"}
	if i := slices.IndexFunc(usual, exists); i >= 0 {
		s.note("comparing with %s; --base names another branch", usual[i])
		return usual[i], nil
	}
	return "", errors.New("name the branch to be merged into with --base")
}

type prAnalyzeCmd struct {
	changeFlags `embed:""`

	Repo   string `placeholder:"OWNER/NAME" help:"Repository that links point to. Default: GITHUB_REPOSITORY."`
	Format string `enum:"text,markdown,json" default:"text" help:"Output format: text for the comment and the labels, markdown for the whole report alone, or json."`
}

func (c *prAnalyzeCmd) Run(s *session) error {
	result, err := c.analyze(s, repositoryOr(c.Repo))
	switch {
	case err != nil:
	case c.Format == "json":
		err = report.ReviewJSON(s.stdout, result.Review, result.comment(), inReview)
	case c.Format == "markdown":
		_, err = fmt.Fprint(s.stdout, result.markdown(0, ""))
	default:
		comment := result.comment()
		if comment == "" {
			s.note("nothing to say, so there would be no comment")
		}
		_, err = fmt.Fprintf(s.stdout, "%sLabels: %s\n", comment, labelList(result.Labels))
	}
	return err
}

func labelList(labels []string) string { return cmp.Or(strings.Join(labels, ", "), "none") }
