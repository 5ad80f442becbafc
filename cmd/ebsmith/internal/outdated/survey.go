package outdated

import (
	"context"
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Survey is what upstream says about the inputs of a call.
type Survey struct {
	Statuses []Status
	// Shown holds how the user would name each file.
	Shown map[*easyconfig.File]string
	// Unreadable has an error for each input that was left out.
	Unreadable []error
	// Offline tells that some answers came from the cache alone.
	Offline bool
}

// A Question says what is looked up, and where.
type Question struct {
	// Parts adds components and extensions. InTrees asks the trees in place of the indexes, and only of the software itself.
	Parts, InTrees bool
}

// Ask looks up the files that are given by name, and of the others the newest of each software.
func Ask(ctx context.Context, inputs []workspace.Input, question Question) (Survey, error) {
	survey := Survey{Shown: map[*easyconfig.File]string{}}
	for _, group := range workspace.BySettings(inputs) {
		w := group[0].Space
		w.WriteTo("") // the files in the current folder count as available, as for bump
		files, err := survey.read(ctx, w, group)
		if err != nil {
			return survey, err
		}
		if question.InTrees {
			if len(w.Roots) == 0 {
				return survey, errors.New("there is no tree to ask: " + workspace.HowToGetATree)
			}
			survey.Statuses = append(survey.Statuses, inTrees(files, w.Tree)...)
			continue
		}
		client, err := w.Releases(fetch.Place{})
		if err != nil {
			return survey, err
		}
		var statuses []Status
		for _, file := range files {
			for _, item := range Items(file, w.Tree) {
				if question.Parts || item.Scope == easyconfig.TopLevel {
					statuses = append(statuses, Status{File: file, Item: item})
				}
			}
		}
		Check(ctx, client, statuses, w.Progress.Of(workspace.LookingUp))
		survey.Statuses = append(survey.Statuses, statuses...)
		survey.Offline = survey.Offline || w.Finder().Client.Offline()
	}
	return survey, ctx.Err()
}

// read returns the files that count.
func (s *Survey) read(ctx context.Context, w *workspace.Workspace, inputs []workspace.Input) ([]*easyconfig.File, error) {
	all, failures := make([]*easyconfig.File, len(inputs)), make([]error, len(inputs))
	tree.Overlap(len(inputs), func(i int) {
		if failures[i] = ctx.Err(); failures[i] == nil {
			all[i], failures[i] = w.Load(inputs[i].Path)
		}
	})
	var named, found []*easyconfig.File
	for i, file := range all {
		s.Shown[file] = inputs[i].Shown
		switch err := failures[i]; {
		case workspace.IsUnreadable(err):
			s.Unreadable = append(s.Unreadable, err)
		case err != nil:
			return nil, err
		case inputs[i].Named:
			named = append(named, file)
		default:
			found = append(found, file)
		}
	}
	return slices.Concat(named, Newest(found, w.Tree)), nil
}
