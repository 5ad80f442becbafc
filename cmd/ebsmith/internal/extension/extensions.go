// Package extension moves the extensions of a bundle on, and names their sources as their indexes do.
package extension

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Request asks for the extensions of a file to be updated.
type Request struct {
	// File has all its other changes already, and Base is what it was before them.
	File, Base *easyconfig.File
	Trees      *tree.Tree
	Client     *upstream.Client
	// Pinned names the extensions that keep the version that they have in File.
	Pinned []string
	// Requires holds, by extension, requirements that take the place of the index's, as for a package that it lacks.
	Requires map[string][]requirement.Requirement
	// Only, unless nil, names the extensions whose requirements are to be met. All keep their versions, and the others are not looked up.
	Only []string
	// Progress hears how far the look-ups are.
	Progress parallel.Progress
}

// A Result is the updated file, but for the checksums of the extensions that it had.
type Result struct {
	File *easyconfig.File
	// Sums holds the SHA256 of the new sources, by file name, as far as they are known.
	Sums    map[string]string
	Remarks remark.List
}

// A bundle is the extensions of one language in a file that is being updated.
type bundle struct {
	Request
	*Result
	ctx      context.Context
	lang     needs.Language
	file     *easyconfig.File
	env      pep.Environment
	catalog  upstream.Catalog
	entries  map[string]*entry
	provided map[string]requirement.Provider

	prefersSources, tellsArchesApart bool
}

// Update moves each Python and R extension to the newest release that goes with the
// others and with the file's dependencies, and adds what they require.
func Update(ctx context.Context, request Request) (Result, error) {
	result := Result{File: request.File, Sums: map[string]string{}}
	left := len(request.File.Extensions())
	for _, lang := range []needs.Language{needs.Python, needs.R} {
		b := &bundle{Request: request, Result: &result, ctx: ctx, lang: lang, file: result.File, entries: map[string]*entry{}}
		b.prefersSources, b.tellsArchesApart = prefersSourcesOption(b.file), len(b.file.Arches()) > 1
		if _, lists := listsOf(lang, b.file); lists != nil {
			if err := b.update(); err != nil {
				return Result{}, err
			}
			result.File, left = b.file, left-len(lists)
		}
	}
	switch all := request.File.Extensions(); {
	case request.Only != nil:
	case len(all) == 0:
		result.Remarks.Note(remark.Extension, "there are no extensions to update")
	case left > bareNames(all):
		result.Remarks.Open(remark.Extension, "update by hand the %d extensions that are neither Python nor R packages; "+
			"'ebsmith outdated' lists their releases", left-bareNames(all))
	}
	return result, nil
}

func bareNames(exts []easyconfig.Extension) (count int) {
	for _, ext := range exts {
		if ext.Version == "" {
			count++
		}
	}
	return count
}

func (b *bundle) apply(edits []text.Edit) (err error) {
	b.file, err = b.file.Apply(edits...)
	return err
}

func (b *bundle) update() error {
	interpreter := b.lang.Version(b.file, b.Trees)
	if interpreter == "" {
		b.Remarks.Open(remark.Extension, "the %[1]s extensions are not updated, since no dependency says which %[1]s they are for", b.lang)
		return nil
	}
	if err := b.openCatalog(interpreter); err != nil {
		return err
	}
	dependencies, missing := needs.LoadedWith(graph.New(b.Trees).NodeOf(b.file))
	if missing != nil {
		b.Remarks.Note(remark.Extension, "no tree has %s, so what is installed there may be added here again", strings.Join(missing, ", "))
	}
	b.provided = b.lang.Provided(b.file, dependencies, interpreter)
	if b.Only != nil {
		b.Requires, b.Pinned = map[string][]requirement.Requirement{}, nil
		for _, ext := range b.file.Extensions() {
			if b.Pinned = append(b.Pinned, ext.Name); !slices.Contains(b.Only, ext.Name) {
				b.Requires[ext.Name] = nil
			}
		}
	}
	solved, err := resolve.Resolve(b.ctx, resolve.Request{
		Catalog:  amended{b.catalog, b.Requires},
		Entries:  b.readEntries(),
		Provided: b.provided,
		Progress: b.Progress,
		Unfit: func(e *resolve.Entry, release upstream.Release) string {
			_, unfit := b.pick(b.entryOf(e), release)
			return unfit
		},
	})
	if err != nil {
		return err
	}
	b.report(solved)
	files := b.newFiles(solved.Choices)
	if err := b.setVersions(solved.Choices); err != nil {
		return err
	}
	if err := b.apply(b.arrange(solved.Choices)); err != nil {
		return err
	}
	return b.setFiles(solved.Choices, files)
}

func (b *bundle) openCatalog(interpreter string) error {
	if b.lang == needs.Python {
		b.env = pep.Environment{Python: interpreter, Arch: b.file.Options().Arch}
		b.catalog = b.Client.Python(b.env)
		return nil
	}
	release, err := b.chooseBioconductor(interpreter)
	b.catalog = b.Client.R(upstream.RTarget{Version: interpreter, Bioconductor: release})
	return err
}

// amended is a catalog that has been told the requirements of some packages.
type amended struct {
	upstream.Catalog
	requires map[string][]requirement.Requirement
}

func (a amended) Requirements(ctx context.Context, name, version, extra string) ([]requirement.Requirement, error) {
	if requirements, given := a.requires[name]; given && extra == "" {
		return requirements, nil
	}
	return a.Catalog.Requirements(ctx, name, version, extra)
}

func (b *bundle) entryOf(e *resolve.Entry) *entry {
	if e == nil {
		return nil
	}
	return b.entries[b.lang.Key(e.Name)]
}

func (b *bundle) setVersions(choices []*resolve.Choice) error {
	var edits []text.Edit
	for _, c := range choices {
		if e := b.entryOf(c.Entry); e != nil && e.Version != c.Version {
			more, err := b.file.SetString(e.Entry.Index(1), c.Version)
			edits = append(edits, more...)
			if err != nil {
				return err
			}
		}
	}
	return b.apply(edits)
}

// setFiles makes the extensions name their files as the index does, and checks the outcome.
func (b *bundle) setFiles(choices []*resolve.Choice, files []upstream.File) error {
	lists, _ := listsOf(b.lang, b.file)
	var edits []text.Edit
	for i, c := range choices {
		if list := lists[b.lang.Key(c.Name)]; list != nil && files[i].Name != "" {
			more, _ := b.followIndex(list, files[i], c.Entry == nil) // a failure shows below
			edits = append(edits, more...)
		}
	}
	if err := b.apply(edits); err != nil {
		return err
	}
	lists, _ = listsOf(b.lang, b.file)
	for i, c := range choices {
		list := lists[b.lang.Key(c.Name)]
		switch {
		case list == nil && c.Entry == nil: // arrange has said why
		case list == nil || list.Owner.Version != c.Version:
			return errors.New("the edits did not give " + c.Name + " its version " + c.Version)
		case files[i].Name == "":
		default:
			if name, _ := downloadOf(b.lang, list); name != files[i].Name {
				b.Remarks.Open(remark.Extension, "%s: make its source %s, not %s", c.Name, files[i].Name, name)
			} else if files[i].SHA256 != "" {
				b.Sums[list.Sources[0].Name] = files[i].SHA256
			}
		}
	}
	return nil
}
