package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/copies"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

type rebaseCmd struct {
	Paths []string `arg:"" optional:"" name:"file-or-dir" help:"Easyconfigs, or folders to search for them. Default: the site's own tree."`
	Was   string   `variable:"-" placeholder:"DIR" help:"Tree of the earlier release that the copies were made from, where upstream's has no git history."`

	Sourcepath []string `sep:":" placeholder:"DIR" help:"Folder of downloads, on which added patches are tried. Nothing is fetched. Default: EasyBuild's, else your cache folder."`

	DryRun bool   `short:"n" group:"Output" help:"Tell how the copies stand, but edit none."`
	Diff   bool   `group:"Output" help:"The same, and print the edits as a patch."`
	Format string `enum:"text,json" default:"text" group:"Output" help:"Output format: text, or json with a row for each copy."`
}

func (*rebaseCmd) Help() string {
	return `A copy is a file that hides one of the same name in a later tree. Examples:

    ebsmith rebase --dry-run
    ebsmith rebase ours/g/git --diff
    ebsmith rebase --was /apps/EasyBuild/5.1.0`
}

func (c *rebaseCmd) Run(s *session) error {
	c.DryRun = c.DryRun || c.Diff
	s.useNetwork(fetchFlags{Sourcepath: c.Sourcepath}, indexFlags{})
	inputs, err := c.inputs(s)
	if err != nil {
		return err
	}
	was, err := s.TreeAt(c.Was)
	if err != nil {
		return err
	}
	origins := copies.NewOrigins(s.ctx, was)
	defer origins.Close()
	all, failures := make([]*copies.Rebased, len(inputs)), make([]error, len(inputs))
	interrupted := s.parallel(len(inputs), func(i int) { all[i], failures[i] = origins.Rebase(inputs[i].Space, inputs[i].Path) })
	if err := cmp.Or(interrupted, cmp.Or(failures...)); err != nil {
		return err
	}
	bySpace := map[*workspace.Workspace][]*copies.Rebased{}
	for i, r := range all {
		if r != nil {
			bySpace[inputs[i].Space] = append(bySpace[inputs[i].Space], r)
		} else if inputs[i].Named {
			s.note("%s is no copy, as no later tree has a file of its name", inputs[i].Shown)
		}
	}
	for w, group := range bySpace {
		if err := copies.Finish(s.ctx, w, group); err != nil {
			return err
		}
	}
	var changes []write.Change
	all = slices.DeleteFunc(all, func(r *copies.Rebased) bool { return r == nil })
	for _, r := range all {
		changes = append(changes, r.Changes...)
	}
	if !c.DryRun {
		if _, err := s.write(changes); err != nil {
			return err
		}
	}
	return c.print(s, all)
}

// inputs leaves out upstream's files where a folder holds them beside the site's.
func (c *rebaseCmd) inputs(s *session) ([]workspace.Input, error) {
	paths := slices.Clone(c.Paths)
	w, err := s.Open(paths...)
	switch {
	case err != nil:
		return nil, err
	case len(w.Roots) == 0:
		return nil, w.WithTreeAdvice(errors.New("there is nothing to compare with"))
	case paths == nil && w.OwnTree() == "":
		return nil, fmt.Errorf("the site has no tree of its own; give files or folders, or %s", workspace.HowToNameOwnTree)
	case paths == nil:
		paths = []string{w.OwnTree()}
	}
	isWhole := false
	for i, path := range paths {
		if w.OwnTree() != "" && workspace.Holds(s.Full(path), w.OwnTree()) {
			paths[i], isWhole = s.Short(w.OwnTree()), true
		}
	}
	inputs, err := s.OpenInputs(paths)
	return slices.DeleteFunc(inputs, func(in workspace.Input) bool {
		return isWhole && !in.Named && workspace.Holds(w.OwnTree(), in.Path) && !w.IsOwn(in.Path)
	}), err
}

func (c *rebaseCmd) print(s *session, all []*copies.Rebased) error {
	rows := report.NewCopies(all, s.Dir)
	if slices.ContainsFunc(all, func(r *copies.Rebased) bool { return r.Open != nil }) {
		s.leaveOpen()
	}
	if c.Format == "json" {
		return report.JSON(s.stdout, rows)
	}
	for _, r := range all {
		if !c.Diff || r.State != copies.Behind {
			continue
		}
		edit := r.Changes[0]
		if err := s.printDiff(report.DiffInPlace(s.InDiff(r.Path), edit.Before.Text, edit.After.Text)); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(s.stdout, rows.Lines()); err != nil {
		return err
	}
	if behind := words.Count(rows.Count(copies.Behind), "copy"); rows.Count(copies.Behind) > 0 && c.DryRun {
		s.note("would edit %s", behind)
	} else if rows.Count(copies.Behind) > 0 {
		s.note("edited %s", behind)
	}
	if rows.Count(copies.Unknown) > 0 && c.Was == "" {
		s.note("note: where git cannot tell the original, --was DIR names the release that it came from")
	}
	return nil
}
