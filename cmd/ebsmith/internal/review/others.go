package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/github"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Lack is a toolchain or a dependency that the checkout does not have, even with the pull request.
type Lack struct {
	Software string
	// FileNames are those that would do, one for each level of the toolchain.
	FileNames []string
	// Elsewhere tells that a tree outside the checkout has it.
	Elsewhere bool
	// Suppliers are the open pull requests that add it.
	Suppliers []int

	at text.Position
}

func (a *analysis) findLacks() {
	for i, f := range a.Files {
		file := f.document.File
		if file == nil || f.document.Err != nil {
			continue
		}
		levels, _ := a.after.Hierarchy(file.Toolchain())
		for _, e := range a.graph.NodeOf(file).Edges() {
			if e.To != nil && !path.IsAbs(e.To.Path()) {
				continue
			}
			spec, written := e.Spec(), file.Param("toolchain")
			if e.Kind != graph.Toolchain {
				written = file.Dependencies()[e.Index].Entry
			}
			lack := Lack{Software: spec.Name, Elsewhere: e.To != nil, at: file.Lines().Position(written.Site().Start)}
			for _, level := range levels {
				spec.Toolchain = cmp.Or(e.Spec().Toolchain, level)
				lack.FileNames = append(lack.FileNames, spec.FileName())
			}
			if lack.Elsewhere {
				lack.FileNames = []string{e.To.FileName()}
			}
			a.Files[i].Lacks = append(a.Files[i].Lacks, lack)
		}
	}
}

// Errors returns the findings that stand in the way. A dependency that an open pull request supplies does not.
func (r *Review) Errors() []lint.Finding {
	type place struct {
		file string
		at   text.Position
	}
	supplied := map[place]bool{}
	for _, f := range r.Files {
		for _, lack := range f.Lacks {
			supplied[place{f.Path, lack.at}] = lack.Suppliers != nil
		}
	}
	return slices.DeleteFunc(r.Findings(), func(f lint.Finding) bool {
		return f.Severity != lint.Error || f.Rule == "dep-missing" && supplied[place{f.File, f.Start}]
	})
}

// maxOthers bounds the pull requests whose files are listed. Each costs a request, of which a workflow has 1,000 an hour.
const maxOthers = 30

// FindOthers fills in the rivals of the added files, and the suppliers of what they lack. own is the pull request's number, or 0.
func (r *Review) FindOthers(ctx context.Context, repository *github.Repository, own int) error {
	var software []string
	for _, f := range r.Files {
		if f.Status == NewSoftware || f.Status == Updated {
			software = append(software, f.document.Software())
		}
		for _, lack := range f.Lacks {
			software = append(software, lack.Software)
		}
	}
	if software == nil {
		return nil
	}
	pulls, err := repository.OpenPulls(ctx, "")
	if err != nil {
		return err
	}
	adders := map[string][]int{}
	for _, pull := range likeliest(slices.DeleteFunc(pulls, func(p github.Pull) bool { return p.Number == own }), software) {
		added, err := repository.AddedFiles(ctx, pull.Number)
		if err != nil {
			return err
		}
		for _, name := range slices.DeleteFunc(added, tree.IsRetired) {
			adders[path.Base(name)] = append(adders[path.Base(name)], pull.Number)
		}
	}
	for i, f := range r.Files {
		if f.Status == NewSoftware || f.Status == Updated {
			r.Files[i].Rivals = slices.Sorted(slices.Values(adders[path.Base(f.Path)]))
		}
		for j, lack := range f.Lacks {
			for _, name := range slices.Compact(slices.Clone(lack.FileNames)) {
				f.Lacks[j].Suppliers = append(f.Lacks[j].Suppliers, adders[name]...)
			}
		}
	}
	return nil
}

// likeliest puts first the pull requests whose title names the software, then those whose title leaves names out,
// and then the rest. Within each kind GitHub's order stays, the newest first.
func likeliest(pulls []github.Pull, software []string) []github.Pull {
	sought := map[string]bool{}
	for _, name := range software {
		sought[strings.ToLower(name)] = true
	}
	rank := func(p github.Pull) int {
		words := strings.FieldsFunc(strings.ToLower(p.Title), func(r rune) bool { return strings.ContainsRune(" ,]`:/", r) })
		names := func(word string) bool {
			before, _, _ := strings.Cut(word, "-") // as in a file's name
			return sought[word] || sought[before]
		}
		switch {
		case slices.ContainsFunc(words, names):
			return 0
		case strings.Contains(p.Title, "...") || !strings.HasPrefix(p.Title, "{"):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(pulls, func(a, b github.Pull) int { return rank(a) - rank(b) })
	return pulls[:min(len(pulls), maxOthers)]
}
