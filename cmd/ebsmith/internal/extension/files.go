package extension

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// downloadsAtOnce is above the client's limit for a host, so that its connections stay busy.
const downloadsAtOnce = 16

// A pickedFile is the file of the index that a choice needs, with its sum if that can be had.
type pickedFile struct {
	upstream.File
	siblings []upstream.File
	unfit    string // why there is none
	err      error  // why it has no sum
}

// newFiles returns for each choice the file of the index that it now needs, if any, and
// records the sums.
func (b *bundle) newFiles(choices []*resolve.Choice) []upstream.File {
	picked := make([]pickedFile, len(choices))
	tick := b.Progress.Counter(len(choices))
	parallel.Within(len(choices), downloadsAtOnce, func(i int) {
		picked[i] = b.newFile(choices[i])
		tick()
	})
	files := make([]upstream.File, len(choices))
	var failed failures
	for i, p := range picked {
		files[i] = p.File
		switch {
		case p.unfit != "":
			b.Remarks.Open(remark.Extension, "%s %s %s", choices[i].Name, choices[i].Version, p.unfit)
		case p.err != nil:
			failed.add(p.Name, p.err)
		case p.SHA256 != "":
			// A wheel that is named after the CPU has the sums of its siblings beside its own.
			for _, sibling := range p.siblings {
				if pep.IsWheel(p.Name) && sibling.SHA256 != "" {
					b.Sums[sibling.Name] = sibling.SHA256
				}
			}
			b.Sums[p.Name] = p.SHA256
		}
	}
	for _, line := range failed.lines() {
		b.Remarks.Note(remark.Extension, "not to be had from the index: %s", line)
	}
	return files
}

func (b *bundle) newFile(c *resolve.Choice) (p pickedFile) {
	e, release := b.entryOf(c.Entry), c.Release
	if e != nil && c.Version == e.Version && e.needsNewFile && e.indexed {
		// If the index lacks it, the source is left to be downloaded as any other is.
		release, _ = b.catalog.Release(b.ctx, c.Name, c.Version)
	}
	p.unfit, p.siblings = release.Unfit, release.Files
	if release.Files == nil {
		return p
	}
	p.File, p.unfit = b.pick(e, release)
	if p.Name != "" {
		p.SHA256, p.err = b.Client.SHA256(b.ctx, p.File)
	}
	return p
}

// pick returns the file of a release that an entry would install, or why there is none. A
// nil entry is a new extension. What comes from elsewhere needs no file of the index.
func (b *bundle) pick(e *entry, release upstream.Release) (file upstream.File, unfit string) {
	var found bool
	switch {
	case e != nil && !e.indexed:
		return upstream.File{}, ""
	case e != nil && pep.IsWheel(e.download):
		if file, found = b.pickWheel(e.download, release); !found {
			return file, "has no wheel for Python " + b.env.Python + " on " + b.env.Arch
		}
	case e == nil && b.hasOnlyWheels(release.Name):
		if file, found = release.PureWheel(b.env); !found {
			return file, "has neither a source archive nor a wheel for all platforms"
		}
	default:
		if file, found = release.SourceArchive(); !found {
			return file, "has no source archive"
		}
	}
	return file, ""
}

// pickWheel prefers the tags of the present wheel, then a pure wheel.
func (b *bundle) pickWheel(present string, release upstream.Release) (upstream.File, bool) {
	tags := func(name string) string { parts := strings.SplitN(name, "-", 3); return parts[len(parts)-1] }
	if file, found := release.File(func(name string) bool { return tags(name) == tags(present) && b.env.Installs(name) }); found {
		return file, true
	}
	if file, found := release.PureWheel(b.env); found {
		return file, true
	}
	return release.File(b.env.Installs)
}

func (b *bundle) hasOnlyWheels(name string) bool {
	if b.lang != needs.Python {
		return false
	}
	for release, err := range b.catalog.Releases(b.ctx, name) {
		if _, found := release.SourceArchive(); found || err != nil {
			return false
		}
	}
	return true
}

// followIndex returns the edits that make an extension download a file of the index.
func (b *bundle) followIndex(list *easyconfig.SourceList, file upstream.File, isNew bool) ([]text.Edit, error) {
	source, _ := needs.Archive(list)
	ext := list.Owner
	var edits []text.Edit
	var err error
	keep := func(more []text.Edit, failure error) {
		edits = append(edits, more...)
		if err == nil {
			err = failure
		}
	}
	if isNew && !b.reaches(source, file) {
		keep(b.addOption(ext, "source_urls", b.foldersOf(file)))
	}
	if folder := ownFolders(source).Index(0); isForOneFile(folder.Text()) {
		keep(b.file.Replace(folder, "PYPI_SOURCE"))
	}
	if path.Base(source.DownloadName()) != file.Name {
		keep(b.nameSource(ext, source, file.Name))
		if source.Spec.Get("extract_cmd").Exists() && pep.ArchiveSuffix(source.Name) != pep.ArchiveSuffix(file.Name) {
			b.Remarks.Open(remark.Extension, "%s: its extract_cmd must now unpack %s", ext.Name, file.Name)
		}
	}
	return edits, err
}

// isForOneFile tells PyPI's own addresses, which hold a hash of the file and so never serve another.
func isForOneFile(folder string) bool {
	return strings.Contains(folder, "//files.pythonhosted.org/packages/") && !strings.Contains(folder, "/packages/source/")
}

// reaches reports whether the addresses that a new extension inherits will find its file.
func (b *bundle) reaches(source easyconfig.Source, file upstream.File) bool {
	if b.lang == needs.Python {
		if urls := source.URLs(); len(urls) > 0 && strings.Contains(urls[0], "/packages/source/") {
			return b.lang.Key(path.Base(path.Dir(urls[0]))) == b.lang.Key(source.List.Owner.Name)
		}
		return len(source.URLs()) > 0 && !isOnForge(source)
	}
	folder := bioconductorFolder(file)
	return slices.ContainsFunc(source.URLs(), func(address string) bool {
		return strings.Contains(address, folder) && (folder != "" || upstream.BioconductorIn(address) == "")
	}) && !isOnForge(source)
}

// bioconductorFolder returns the part of a file's address that all mirrors share, or "".
func bioconductorFolder(file upstream.File) string {
	if upstream.BioconductorIn(file.URL) == "" {
		return ""
	}
	_, folder, _ := strings.Cut(file.URL, "/packages/")
	folder, _, _ = strings.Cut(folder, "/src/contrib")
	return "/packages/" + folder + "/src/contrib"
}

// foldersOf returns the source_urls of a file. They name the public service, whichever
// mirror was asked, since easyconfigs are shared.
func (b *bundle) foldersOf(file upstream.File) string {
	if b.lang == needs.Python {
		return "[PYPI_SOURCE]"
	}
	folder := "https://cran.r-project.org/src/contrib"
	if own := bioconductorFolder(file); own != "" {
		folder = "https://bioconductor.org" + own
	}
	return "[\n    " + b.file.Quote(folder+"/") + ",\n    " + b.file.Quote(folder+"/Archive/%(name)s") + ",\n]"
}
