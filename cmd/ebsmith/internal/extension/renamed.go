package extension

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Renaming asks for the sources of new versions to be named as their indexes name them.
type Renaming struct {
	Request
	// IsAtHand reports whether a source of a file can be had under the name that it has.
	IsAtHand func(*easyconfig.File, easyconfig.Source) bool
}

// FollowIndexes mends the sources from PyPI and CPAN whose version has changed, and that cannot be had as they are written.
// PyPI takes only normalised names by now (PEP 625), and CPAN files a release under whoever uploaded it.
func FollowIndexes(ctx context.Context, r Renaming) (Result, error) {
	result := Result{Sums: map[string]string{}}
	b := &bundle{Request: r.Request, Result: &result, ctx: ctx, lang: needs.Python, file: r.File, prefersSources: prefersSourcesOption(r.File)}
	had := map[[2]string]bool{}
	for _, list := range r.Base.SourceLists() {
		had[identityOf(r.Base, list)] = true
	}
	for i := range r.File.SourceLists() {
		list := b.file.SourceLists()[i]
		source, found := needs.Archive(list)
		if !found || had[identityOf(b.file, list)] {
			continue
		}
		project, indexed := b.projectOf(list)
		if indexed && !r.IsAtHand(b.file, source) {
			b.rename(i, project, r.IsAtHand)
		}
	}
	result.File = b.file
	return result, ctx.Err()
}

// identityOf returns the name and the version of what a list of sources is for.
func identityOf(file *easyconfig.File, list *easyconfig.SourceList) [2]string {
	return [2]string{cmp.Or(list.Owner.Name, file.Name()), cmp.Or(list.Owner.Version, file.Version())}
}

func (b *bundle) projectOf(list *easyconfig.SourceList) (upstream.Project, bool) {
	id := identityOf(b.file, list)
	if projects, _ := needs.Locate(list, id[1]); len(projects) > 0 && (projects[0].Service == upstream.PyPI || projects[0].Service == upstream.CPAN) {
		return projects[0], true
	}
	_, indexed := downloadOf(needs.Python, list)
	return upstream.Project{Service: upstream.PyPI, Name: id[0], Current: id[1]},
		indexed && list.Scope == easyconfig.InExtension && needs.LanguageOfExtension(b.file, list.Owner) == needs.Python
}

// rename gives the source of a list the index's name, or without an answer from there, tries the normalised one.
func (b *bundle) rename(index int, project upstream.Project, isAtHand func(*easyconfig.File, easyconfig.Source) bool) {
	before := b.file
	source, _ := needs.Archive(before.SourceLists()[index])
	written := path.Base(source.DownloadName())
	file, unanswered := b.fileOf(project, written)
	if unanswered != nil {
		file.Name = normalisedName(written)
	}
	edits, err := b.followFile(source, file, project.Service)
	if file.Name == "" || len(edits) == 0 && err == nil {
		return
	}
	renamed, applyErr := before.Apply(edits...)
	if err = cmp.Or(err, applyErr); err == nil {
		source, _ = needs.Archive(renamed.SourceLists()[index])
	}
	switch works := err == nil && path.Base(source.DownloadName()) == file.Name; {
	case works && (unanswered == nil || isAtHand(renamed, source)):
		b.file = renamed
		if file.SHA256 != "" {
			b.Sums[source.Name] = file.SHA256
		}
		b.Remarks.Note(remark.Source, "%s %s: %s has it as %s", project.Name, project.Current, project.Service, path.Join(authorFolder(file.URL), file.Name))
	case unanswered == nil:
		b.Remarks.Open(remark.Source, "%s %s: make its source %s, not %s", project.Name, project.Current, file.URL, written)
	default:
		b.Remarks.Note(remark.Source, "PyPI names new releases in one way; if it has no %s, try %s", written, file.Name)
	}
}

func (b *bundle) fileOf(project upstream.Project, written string) (upstream.File, error) {
	if project.Service == upstream.CPAN {
		file, _ := b.Client.PerlFile(b.ctx, project.Name, project.Current) // without an answer there is nothing to try
		return file, nil
	}
	b.env = pep.Environment{Python: needs.Python.Version(b.file, b.Trees), Arch: b.file.Options().Arch}
	release, err := b.Client.Python(pep.Environment{}).Release(b.ctx, project.Name, project.Current)
	file, _ := b.pick(&entry{download: written, indexed: true}, release)
	return file, err
}

// normalisedName returns the name that PyPI demands of a new file, or "" if that is the one given.
func normalisedName(file string) string {
	project, version, ok := pep.SplitFileName(file)
	name := strings.ReplaceAll(pep.Normalize(project), "-", "_") + "-" + version + ".tar.gz"
	if pep.IsWheel(file) {
		_, rest, _ := strings.Cut(file, "-")
		name = strings.ReplaceAll(pep.Normalize(project), "-", "_") + "-" + rest
	}
	if !ok || name == file {
		return ""
	}
	return name
}

const authors = "/authors/id/"

// authorFolder returns the part of an address on CPAN that names the uploader, or "".
func authorFolder(address string) string {
	_, folder, _ := strings.Cut(address, authors)
	return strings.TrimPrefix(path.Dir(folder), ".")
}

// followFile is followIndex for any list, and for CPAN too.
func (b *bundle) followFile(source easyconfig.Source, file upstream.File, service upstream.Service) (edits []text.Edit, err error) {
	list, isInExtension := source.List, source.List.Scope == easyconfig.InExtension
	folders := ownFolders(source)
	if list.Scope == easyconfig.TopLevel {
		folders = folders.Or(b.file.Param("source_urls"))
	}
	var more []text.Edit
	switch first, author := folders.Index(0), authorFolder(file.URL); {
	case service == upstream.PyPI && isInExtension:
		return b.followIndex(list, file, false)
	case isForOneFile(first.Text()):
		edits, err = b.file.Replace(first, "PYPI_SOURCE")
	case author == "" || strings.Contains(source.Origin(), authors+author+"/"):
	case strings.Contains(first.Text(), authors):
		site, _, _ := strings.Cut(first.Text(), authors)
		edits, err = b.file.Replace(first, b.file.Quote(site+authors+author))
	case isInExtension && !folders.Exists():
		edits, err = b.addOption(list.Owner, "source_urls", "["+b.file.Quote("https://cpan.metacpan.org"+authors+author)+"]")
	}
	if id := identityOf(b.file, list); err == nil && path.Base(source.DownloadName()) != file.Name {
		if isInExtension {
			more, err = b.nameSource(list.Owner, source, file.Name)
		} else {
			template := b.templateOf(file.Name, easyconfig.Extension{Name: id[0], Version: id[1]}, false)
			more, err = b.file.Replace(source.Spec.Get("download_filename").Or(source.Spec.Get("filename")).Or(source.Spec),
				cmp.Or(b.constantFor(template), b.file.Quote(template)))
		}
	}
	return append(edits, more...), err
}
