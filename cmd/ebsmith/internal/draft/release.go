package draft

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// A release is what the archive of one list of sources asks for.
type release struct {
	buildfile.Release
	// absent says why the archive could not be read, if so.
	absent string
}

// archiveOf returns the source that a list is built from.
func archiveOf(base *easyconfig.File, list *easyconfig.SourceList) (easyconfig.Source, bool) {
	if len(list.Sources) == 0 {
		return easyconfig.Source{}, false
	}
	first := list.Sources[0]
	return first, first.Kind == easyconfig.KindSource || isOwnCrate(base, first)
}

// optionOf returns a parameter as it holds for a list of sources.
func optionOf(file *easyconfig.File, list *easyconfig.SourceList, name string) easyconfig.Value {
	if list.Scope == easyconfig.TopLevel {
		return file.Param(name)
	}
	return list.Owner.Option(name)
}

// commandsOf joins the options in which a list's build may be steered or its files edited.
func commandsOf(file *easyconfig.File, list *easyconfig.SourceList) string {
	var all strings.Builder
	for _, name := range []string{"preconfigopts", "configopts", "prebuildopts", "buildopts", "preinstallopts", "installopts"} {
		for option := range optionOf(file, list, name).Strings() {
			all.WriteString(list.Resolve(option.Text()) + " ")
		}
	}
	return all.String()
}

// enteredFolders matches the ways in which a command names the folder of another build.
var enteredFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\bcd +|--manifest-path[= ]|--path[= ])([\w./-]+?)(?:/Cargo\.toml)?(?:[ ;&]|$)`)
})

// read opens the archive of a source of the draft or of its base, once. Without mayFetch, only one that is on disk.
func (p *pipeline) read(d *Draft, file *easyconfig.File, source easyconfig.Source, mayFetch bool) release {
	key := source.Name + " " + source.Origin()
	if known, isRead := d.releases[key]; isRead {
		return known
	}
	stored := p.stored(d, source)
	if mayFetch {
		stored, _ = p.obtain(d, file, source) // the step for checksums says why it cannot be had
	}
	if stored == "" {
		return release{absent: source.Name + " is not at hand"}
	}
	var found release
	if unpacked, err := archive.Read(p.ctx, stored, buildfile.IsBuildFile); err != nil {
		found.absent = source.Name + " cannot be read: " + p.Short(err.Error())
	} else {
		start := strings.TrimPrefix(source.List.Resolve(optionOf(file, source.List, "start_dir").Text()), "%(builddir)s/")
		folders := []string{strings.TrimPrefix(start+"/", unpacked.Folder()+"/")}
		for _, entered := range enteredFolders().FindAllStringSubmatch(commandsOf(file, source.List), -1) {
			folders = append(folders, path.Join(folders[0], entered[1]))
		}
		folders[0] = path.Join(".", folders[0], optionOf(file, source.List, "srcdir").Text())
		found.Release = buildfile.Read(unpacked, buildfile.Options{Folders: folders})
	}
	if d.releases == nil {
		d.releases = map[string]release{}
	}
	d.releases[key] = found
	return found
}

// stored returns the path of a source that is on disk already, or "".
func (p *pipeline) stored(d *Draft, source easyconfig.Source) string {
	location, _ := source.Location()
	place := fetch.Place{Location: location, Name: source.Name, Extension: source.List.Scope == easyconfig.InExtension}
	return place.Find(slices.Concat(d.sourceFolders(), p.Finder().Sourcepaths)...)
}

// former returns the source that the base has for the same software, extension or component, and whether it is another file.
func (d *Draft) former(source easyconfig.Source) (old easyconfig.Source, differs bool) {
	for _, list := range d.Base.SourceLists() {
		if first, found := archiveOf(d.Base, list); found && list.Scope == source.List.Scope && list.Owner.Name == source.List.Owner.Name {
			return first, first.Name != source.Name || versionOf(d.Base, list) != versionOf(d.File, source.List)
		}
	}
	return old, true
}

func versionOf(file *easyconfig.File, list *easyconfig.SourceList) string {
	return cmp.Or(list.Owner.Version, file.Version())
}
