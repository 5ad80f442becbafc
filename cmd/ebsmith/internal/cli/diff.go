package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

type diffCmd struct {
	Paths   []string `arg:"" name:"file-or-dir" help:"Easyconfigs, easystacks, or folders to search."`
	Against string   `placeholder:"FILE" help:"Compare with this file instead of the nearest one."`
	Count   int      `short:"n" unless:"against" placeholder:"N" default:"1" help:"Number of neighbours to compare with, nearest first. Default: 1."`
	Summary bool     `help:"Print only what changed in meaning, without the diff."`
	Format  string   `enum:"text,markdown,json" default:"text" help:"Output format: text, markdown or json."`
}

func (*diffCmd) Help() string {
	return `Examples:

    ebsmith diff zlib-1.3.1-GCCcore-14.3.0.eb --summary
    ebsmith diff new.eb --against old.eb`
}

func (c *diffCmd) Run(s *session) error {
	if c.Count < 1 {
		return errors.New("--count must be 1 or more")
	}
	if c.Against != "" && c.Count > 1 {
		return errors.New("--against names one file, so --count cannot go with it")
	}
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return err
	}
	neighbours := map[*workspace.Workspace]*review.Neighbours{}
	for _, in := range inputs {
		if neighbours[in.Space] == nil {
			neighbours[in.Space] = review.NewNeighbours(in.Space.Tree)
		}
	}
	found, failures := make([][]review.Comparison, len(inputs)), make([]error, len(inputs))
	if err := s.parallel(len(inputs), func(i int) { found[i], failures[i] = c.compare(inputs[i], neighbours[inputs[i].Space]) }); err != nil {
		return err
	}
	for i, in := range inputs {
		if err := c.explain(s, in, found[i], failures[i]); err != nil {
			return err
		}
	}
	return c.print(s, found)
}

// compare returns the comparisons of a file. If it does not evaluate, they come with the reason.
func (c *diffCmd) compare(in workspace.Input, neighbours *review.Neighbours) ([]review.Comparison, error) {
	w := in.Space
	file, err := review.NewDocument(w.Load(in.Path))
	if err != nil {
		return nil, err
	}
	if c.Against == "" {
		nearest := neighbours.Nearest(file)
		if entry := w.Hidden(in.Path); entry != nil && w.RootOf(in.Path) != "" {
			// Outside the site's own tree, a file that two trees have alike is only the same release twice.
			if hidden, err := review.NewDocument(entry.Load()); err == nil && (w.IsOwn(in.Path) || hidden.Source() != file.Source()) {
				nearest = slices.Insert(nearest, 0, review.Compare(hidden, file))
			}
		}
		return slices.Clone(nearest[:min(c.Count, len(nearest))]), file.Err
	}
	old, err := review.NewDocument(w.LoadNamed(c.Against))
	if err != nil {
		return nil, err
	}
	comparison := review.Compare(old, file)
	_, err = comparison.Changes()
	return []review.Comparison{comparison}, err
}

func (c *diffCmd) explain(s *session, in workspace.Input, found []review.Comparison, failure error) error {
	switch {
	case failure != nil:
		return s.skip(failure)
	case len(found) > 0:
	case len(in.Space.Roots) == 0:
		s.note("%s: nothing to compare with, as no tree was found; %s", in.Shown, workspace.HowToGetATree)
	default:
		s.note("%s: new software; no tree has another easyconfig of it", in.Shown)
	}
	return nil
}

func (c *diffCmd) print(s *session, found [][]review.Comparison) error {
	switch c.Format {
	case "json":
		return report.ComparisonsJSON(s.stdout, slices.Concat(found...), s.Dir, c.Summary)
	case "markdown":
		var files []review.File
		for _, comparisons := range found {
			if len(comparisons) > 0 {
				files = append(files, review.File{Path: comparisons[0].New.Path(), Status: review.Updated, Comparisons: comparisons})
			}
		}
		_, err := io.WriteString(s.stdout, report.ReviewMarkdown(files, report.Page{Name: s.InDiff, SummaryOnly: c.Summary, Unfolded: true}))
		return err
	}
	for i, comparison := range slices.Concat(found...) {
		if i > 0 {
			fmt.Fprintln(s.stdout)
		}
		if err := report.ComparisonText(s.stdout.forDiffs(), comparison, s.InDiff, s.stdout.screen(), c.Summary); err != nil {
			return err
		}
	}
	return nil
}
