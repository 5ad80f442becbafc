// Package review works out what a reviewer of easyconfigs wants to know: the
// nearest existing files, lint findings, labels and the title of a pull request.
//
// A pull request is untrusted. It is read from git's objects and never from the
// working tree, so that none of its links is followed.
package review

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/outdated"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Status says what a pull request does with a file.
type Status string

// The statuses.
const (
	NewSoftware Status = "new"      // added, as the first of its software
	Updated     Status = "update"   // added beside others of its software
	Changed     Status = "change"   // edited
	Removed     Status = "removed"  // deleted, or moved to the archive
	Unread      Status = "unread"   // a link, or too large
	Affected    Status = "affected" // not touched, but a patch that it uses is, or a file that it needs is removed
	Patch       Status = "patch"
)

// A File is what there is to say of one file.
type File struct {
	Path   string
	Status Status
	// Comparisons are with its neighbours, best first, or if it is Changed, with its old self.
	Comparisons []Comparison
	// Newest is the comparison with its newest neighbour, unless that is the first of the Comparisons.
	Newest   *Comparison
	Findings []lint.Finding
	// Users counts the easyconfigs that need a Changed one, directly or not.
	Users int
	// Rivals are the other open pull requests that add it.
	Rivals []int
	// Lacks holds what it needs and the checkout does not have.
	Lacks []Lack
	// LeftOut holds the paths of the other builds of its version that lack its change.
	LeftOut []string
	// Reason says why it is Unread.
	Reason string

	document Document // zero unless it was read
}

// A Review is all that there is to say of a pull request.
type Review struct {
	Files  []File
	Labels []string
	// BaseCommit is the one that the pull request would be merged into.
	BaseCommit string
	// Notes are for the log. They hold no text of the pull request.
	Notes   []string
	onlyNew bool
}

// Findings returns those of all files that count.
func (r *Review) Findings() []lint.Finding {
	var findings []lint.Finding
	for _, f := range r.Files {
		findings = append(findings, f.Findings...)
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool { return f.Old && r.onlyNew })
}

// A pullRequest is what git and the base's settings say of one.
type pullRequest struct {
	Options
	Repo *git.Repo
	// Base holds the files of the commit baseCommit, and Changes is what the pull request does.
	Base       *git.Snapshot
	baseCommit string
	Changes    []git.Change
	// Robot holds the full paths of the trees, within the checkout or not.
	Robot []string
	// Lint has the options for reading and linting. Those about files and their history are set here.
	Lint lint.Options
}

type analysis struct {
	pullRequest
	Review
	merged *git.Snapshot
	// Neighbours come from before, so that no file that the pull request adds is one.
	before, after *tree.Tree
	graph         *graph.Graph // of after
	hasTree       bool
}

// analyze knows all variables that the request has, so its result may not be fit to post.
func analyze(ctx context.Context, request pullRequest) (*Review, error) {
	a := &analysis{pullRequest: request, Review: Review{BaseCommit: request.baseCommit, onlyNew: *request.OnlyNew}, merged: request.Base.With(request.Changes)}
	a.openTrees()
	changedWorkflow := false
	var changes []git.Change
	for _, change := range a.Changes {
		changedWorkflow = changedWorkflow || strings.HasPrefix(change.Path, ".github/workflows/")
		if strings.HasSuffix(change.Path, ".eb") || isPatch(change.Path) && !change.Deleted {
			changes = append(changes, change)
		}
	}
	a.Files = make([]File, len(changes))
	parallel.Each(len(changes), func(i int) { a.Files[i] = a.examine(changes[i]) })
	if err := a.chooseNeighbours(ctx); err != nil {
		return nil, err
	}
	a.Labels = labelsOf(a.Files, changedWorkflow, a.graph)
	a.lint()
	a.countUsers()
	a.findLacks()
	a.findLeftOut()
	return &a.Review, ctx.Err()
}

func isPatch(name string) bool { return strings.HasSuffix(name, ".patch") }

func (a *analysis) examine(change git.Change) File {
	switch {
	case change.Deleted || tree.IsRetired(change.Path):
		return File{Path: change.Path, Status: Removed}
	case !change.Regular:
		return File{Path: change.Path, Status: Unread, Reason: "it is a symbolic link or a submodule, and those are not followed"}
	case isPatch(change.Path):
		return File{Path: change.Path, Status: Patch}
	}
	document, err := a.load(change.Path)
	if err != nil {
		return File{Path: change.Path, Status: Unread, Reason: err.Error()}
	}
	f := File{Path: change.Path, Status: Changed, document: document}
	if change.Added {
		if f.Status, f.Comparisons = Updated, NewNeighbours(a.before).Nearest(document); len(f.Comparisons) == 0 {
			f.Status = NewSoftware
		}
	} else if src, err := a.Base.Before(change); err == nil {
		old, err := easyconfig.Parse(change.Path, string(src), a.Lint.Parse)
		f.Comparisons = []Comparison{Compare(Document{old, err}, document)}
	}
	return f
}

// load reads a file of the pull request, through the tree where it can, so that lint finds it evaluated.
func (a *analysis) load(name string) (Document, error) {
	if entry := a.after.At(name); entry != nil {
		return NewDocument(entry.Load())
	}
	src, err := fs.ReadFile(a.merged, name)
	if err != nil {
		return Document{}, err
	}
	return NewDocument(easyconfig.Parse(name, string(src), a.Lint.Parse))
}

// chooseNeighbours keeps fewer of each file's neighbours the more files there are.
func (a *analysis) chooseNeighbours(ctx context.Context) error {
	var updated []*File
	for i := range a.Files {
		if a.Files[i].Status == Updated {
			updated = append(updated, &a.Files[i])
		}
	}
	if a.Newest && len(updated) > 0 {
		if err := a.putNewestFirst(ctx, updated); err != nil {
			return err
		}
	}
	count := 1
	if len(updated) <= 5 {
		count = 3
	} else if len(updated) <= 10 {
		count = 2
	}
	for _, f := range updated {
		f.Newest = newestOf(f.Comparisons)
		f.Comparisons = f.Comparisons[:min(count, len(f.Comparisons))]
	}
	return nil
}

func (a *analysis) putNewestFirst(ctx context.Context, updated []*File) error {
	if a.Repo.Shallow(ctx) {
		a.Notes = append(a.Notes, "the checkout is shallow, so --order newest may be wrong; run `git fetch --unshallow`")
	}
	var folders []string
	for _, f := range updated {
		for _, neighbour := range f.Comparisons {
			if name := neighbour.Old.Path(); !path.IsAbs(name) {
				folders = append(folders, path.Dir(name))
			}
		}
	}
	slices.Sort(folders)
	dates, err := a.Repo.FirstCommitted(ctx, a.BaseCommit, slices.Compact(folders))
	for _, f := range updated {
		sortNewest(f.Comparisons, dates)
	}
	return err
}

// ReleasePage returns the address at which the host of the file's source tells of its release, or "".
func (f File) ReleasePage() string {
	if f.document.File == nil || f.document.Err != nil {
		return ""
	}
	file := f.document.File
	for _, project := range outdated.Software(file, tree.New(file.Options())).Projects {
		if !project.Guessed {
			return project.Page(file.Version())
		}
	}
	return ""
}
