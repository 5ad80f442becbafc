package extension

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// An entry is an extension as the file has it before the update.
type entry struct {
	easyconfig.Extension
	download     string // the name of its file on the server
	indexed      bool   // that file is the index's, so the index knows its name and its sum
	changed      bool   // its version is no longer that of the base
	needsNewFile bool   // the base's file will not do, as with a new version or a wheel for another Python
}

// listsOf returns the source lists of a file's extensions in one language, by key. Of an
// extension that is listed twice, the last counts.
func listsOf(l needs.Language, file *easyconfig.File) (byKey map[string]*easyconfig.SourceList, inOrder []*easyconfig.SourceList) {
	byKey = map[string]*easyconfig.SourceList{}
	for _, list := range file.SourceLists() {
		if list.Scope == easyconfig.InExtension && list.Owner.Version != "" && needs.LanguageOfExtension(file, list.Owner) == l {
			byKey[l.Key(list.Owner.Name)], inOrder = list, append(inOrder, list)
		}
	}
	return byKey, inOrder
}

// readEntries fills in the bundle's entries, and returns them as the resolver wants them.
func (b *bundle) readEntries() []resolve.Entry {
	byKey, inOrder := listsOf(b.lang, b.file)
	before, _ := listsOf(b.lang, b.Base)
	trial := b.tryOtherVersions(inOrder)
	var entries []resolve.Entry
	twice := map[string]bool{}
	for _, list := range inOrder {
		ext, key := list.Owner, b.lang.Key(list.Owner.Name)
		if byKey[key] != list {
			twice[key] = true
			continue
		}
		e := &entry{Extension: ext, changed: before[key] == nil || before[key].Owner.Version != ext.Version}
		e.download, e.indexed = downloadOf(b.lang, list)
		e.needsNewFile = e.changed
		if !e.changed && pep.IsWheel(e.download) {
			former, _ := downloadOf(b.lang, before[key])
			e.needsNewFile = former != e.download || !b.env.Installs(e.download)
		}
		b.entries[key] = e
		stays := b.whyItStays(e, list, trial)
		if twice[key] {
			stays = "is listed twice"
		}
		entries = append(entries, resolve.Entry{
			Name: ext.Name, Version: ext.Version, Stays: stays,
			Extras: pep.SplitExtras(ext.Option("use_pip_extras").Text()),
			Edited: !e.changed && (ext.Options.Get("patches").Truth() || editsSource(ext)),
		})
	}
	return entries
}

func (b *bundle) whyItStays(e *entry, list *easyconfig.SourceList, trial trial) string {
	located, _ := needs.Locate(list, e.Version)
	switch version, key := e.Entry.Index(1), b.lang.Key(e.Name); {
	case needs.IsTied(b.file, e.Extension):
		return "has the easyconfig's version"
	case slices.ContainsFunc(b.Pinned, func(name string) bool { return b.lang.Key(name) == key }):
		return "is pinned"
	case !version.IsLiteral() || version.Text() != e.Version || trial.uses[version.Span()] > 1 || trial.changesMore && version.Span() != version.Site():
		return "takes its version from something else in the file"
	case !e.indexed && b.lang.ProjectIn(located) != "":
		return "installs a project of another name, " + b.lang.ProjectIn(located)
	case e.download == "" || !e.indexed && (trial.lists[key] == nil || origin(trial.lists[key]) == origin(list)):
		return "has no source that follows its version"
	}
	return ""
}

// editsSource reports whether an extension runs sed before it is installed, which is how
// easyconfigs loosen requirements.
func editsSource(ext easyconfig.Extension) bool {
	return strings.Contains(ext.Options.Get("preinstallopts").Text(), "sed ")
}

// downloadOf returns the name of a source's file on its server, and whether it is the index's.
// Its address need not be: a site may have put a mirror in the options for all extensions.
func downloadOf(l needs.Language, list *easyconfig.SourceList) (name string, indexed bool) {
	source, found := needs.Archive(list)
	if !found {
		return "", false
	}
	name = path.Base(source.DownloadName())
	projects, _ := needs.Locate(list, list.Owner.Version)
	if project := l.ProjectIn(projects); project != "" {
		return name, l.Key(project) == l.Key(list.Owner.Name)
	}
	if source.Git() != nil || source.IsURL() || isOnForge(source) || ownFolders(source).Exists() {
		return name, false
	}
	if l == needs.R {
		return name, name == list.Owner.Name+"_"+list.Owner.Version+".tar.gz"
	}
	project, _, ok := pep.SplitFileName(name)
	return name, ok && l.Key(project) == l.Key(list.Owner.Name)
}

// ownFolders returns the source_urls that an extension's source has for itself.
func ownFolders(source easyconfig.Source) easyconfig.Value {
	return source.Spec.Get("source_urls").Or(source.List.Owner.Options.Get("source_urls"))
}

func isOnForge(source easyconfig.Source) bool {
	urls := source.URLs()
	return len(urls) > 0 && (strings.Contains(urls[0], "github.com/") || strings.Contains(urls[0], "/-/"))
}

// A trial shows what else would change with the versions of the extensions.
type trial struct {
	uses        map[text.Span]int                 // of each definition of a version
	lists       map[string]*easyconfig.SourceList // as they are at other versions
	changesMore bool                              // a variable carries the change into the easyconfig's version, sources or dependencies
}

func (b *bundle) tryOtherVersions(lists []*easyconfig.SourceList) trial {
	t := trial{uses: map[text.Span]int{b.file.Param("version").Span(): 1}, changesMore: true}
	for _, dep := range b.file.Dependencies() {
		t.uses[dep.VersionValue.Span()]++
	}
	for _, ext := range b.file.Parts() {
		t.uses[ext.Entry.Index(1).Span()]++
	}
	var edits []text.Edit
	for _, list := range lists {
		if version := list.Owner.Entry.Index(1); version.IsLiteral() && t.uses[version.Span()] == 1 {
			edits = append(edits, text.Edit{Span: version.Span(), New: b.file.Quote("9" + list.Owner.Version)})
		}
	}
	if changed, err := b.file.Apply(edits...); err == nil {
		t.lists, _ = listsOf(b.lang, changed)
		t.changesMore = slices.ContainsFunc(easyconfig.Changed(b.file, changed), func(param string) bool {
			return strings.HasPrefix(param, "version") || strings.HasPrefix(param, "source") || strings.HasSuffix(param, "dependencies")
		})
	}
	return t
}

// origin returns what decides which bytes a list's source has.
func origin(list *easyconfig.SourceList) string {
	if source, found := needs.Archive(list); found {
		return cmp.Or(source.Origin(), source.Name)
	}
	return ""
}
