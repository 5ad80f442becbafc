package easyconfig

import (
	"cmp"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// SourceKind tells why an easyconfig needs a file.
type SourceKind uint8

// The kinds of Source, in the order that their checksums have.
const (
	KindSource           SourceKind = iota // of sources or data_sources, or an extension's archive
	KindCrate                              // of crates
	KindPatch                              // of patches
	KindPostInstallPatch                   // of postinstallpatches
	KindOptionalPatch                      // Python's patch_ctypes_ld_library_path, which only some sites apply
)

func (k SourceKind) String() string {
	return [...]string{"source", "crate", "patch", "post-install patch", "optional patch"}[k]
}

// Scope tells which part of an easyconfig names a file.
type Scope uint8

// The scopes of a SourceList.
const (
	TopLevel Scope = iota
	InComponent
	InExtension
)

func (s Scope) String() string { return [...]string{"top level", "component", "extension"}[s] }

// A SourceList is the files that share one list of checksums.
type SourceList struct {
	Scope Scope
	// Owner is the component or extension. It is zero at the top level.
	Owner Extension
	// Checksums is the list as it is written, which may be absent, a lone string or a dict.
	Checksums Value
	Sources   []Source

	file      *File
	templates Templates
}

// A Source is a file that a build needs: an archive, a crate or a patch.
type Source struct {
	Kind SourceKind
	// Name is the name under which the file is stored, with templates resolved. It is empty if Spec is malformed.
	Name string
	// Spec is the item of sources, crates or patches. For an extension it may also be its source_tmpl or,
	// if the name is left to the default, its entry.
	Spec Value
	// Position is the place in the list of checksums, and Checksum is the entry there, if there is one.
	Position int
	Checksum Value
	List     *SourceList

	written string // the name or whole URL, with its templates
}

// IsPatch reports whether the file is a patch of any kind.
func (s Source) IsPatch() bool { return s.Kind >= KindPatch }

// Key returns the name by which a dict of checksums knows the file.
func (s Source) Key() string { return path.Base(s.Name) }

// Resolve fills in the templates in s with the values that hold for the list's files.
func (l *SourceList) Resolve(s string) string {
	resolved, _ := l.templates.Resolve(s)
	return resolved
}

// SourceLists returns the list of the top level, even if it has no files, and then one for each component and each
// extension that has a version. The result is shared.
func (f *File) SourceLists() []*SourceList { return f.sourceLists.get(f.listSources) }

// Sources returns the files of all lists.
func (f *File) Sources() []Source {
	var sources []Source
	for _, list := range f.SourceLists() {
		sources = append(sources, list.Sources...)
	}
	return sources
}

func (f *File) listSources() []*SourceList {
	easyblock := f.Easyblock()
	top := &SourceList{Checksums: f.Param("checksums"), file: f, templates: f.Templates()}
	if template, spelling, ok := easyblock.ArchTemplate(f.Version(), f.options.Arch); ok {
		top.templates = top.templates.with(template, spelling)
	}
	sources := f.Param("sources")
	if !sources.Truth() {
		sources = f.Param("data_sources")
	}
	top.addSources(sources)
	// A class that is unknown here but has crates can only be a site's variant of Cargo.
	if easyblock == nil || easyblock.Has(facts.FetchesCrates) {
		for _, crate := range f.Param("crates").Items() {
			top.add(KindCrate, crate, crateName(crate))
		}
	}
	top.addPatches(f.Param("patches"), f.Param("postinstallpatches"))
	if patch := f.Param("patch_ctypes_ld_library_path"); patch.Truth() {
		top.add(KindOptionalPatch, patch, patch.Text())
	}

	components, extensions := f.Components(), f.Extensions()
	lists := append(make([]*SourceList, 0, 1+len(components)+len(extensions)), top)
	for _, component := range components {
		list := top.nested(InComponent, component)
		list.addSources(component.Option("sources"))
		list.addPatches(component.Option("patches"), postInstallPatches(component))
		lists = append(lists, list)
	}
	if easyblock.Has(facts.LeavesExtensionsToItsManager) {
		return lists
	}
	byTag := easyblock.Has(facts.NamesExtensionsByTag)
	for _, extension := range extensions {
		if extension.Entry.Len() < 2 {
			continue
		}
		list := top.nested(InExtension, extension)
		list.addExtensionSource(byTag)
		list.addPatches(extension.Option("patches"), postInstallPatches(extension))
		lists = append(lists, list)
	}
	return lists
}

func (l *SourceList) nested(scope Scope, owner Extension) *SourceList {
	templates := l.templates.For(owner.Name, owner.Version)
	if scope == InComponent {
		templates = componentTemplates(templates, owner, l.file)
	}
	return &SourceList{Scope: scope, Owner: owner, Checksums: owner.Option("checksums"), file: l.file, templates: templates}
}

// componentTemplates adds what a component, unlike an extension, may set for itself.
func componentTemplates(templates Templates, component Extension, f *File) Templates {
	for _, name := range [...]string{"github_account", "bitbucket_account", "versionsuffix"} {
		value := component.Option(name).Or(f.Param(name))
		switch {
		case value.Exists():
			resolved, _ := templates.Resolve(value.Text())
			templates = templates.with(name, resolved)
		case name != "versionsuffix":
			templates = templates.with(name, strings.ToLower(component.Name))
		}
	}
	return templates
}

func postInstallPatches(owner Extension) Value {
	return owner.Option("postinstallpatches").Or(owner.Option("post_install_patches"))
}

func (l *SourceList) addSources(sources Value) {
	if kind := sources.Kind(); sources.Truth() && (kind == Dict || kind == String) {
		l.add(KindSource, sources, sourceName(sources))
	}
	for _, spec := range sources.Items() {
		l.add(KindSource, spec, sourceName(spec))
	}
}

func sourceName(spec Value) string { return spec.Get("filename").Or(spec.Index(0)).Or(spec).Text() }

// defaultExtensionSource is the archive of an extension that names none.
const defaultExtensionSource = "%(name)s-%(version)s.tar.gz"

func (l *SourceList) addExtensionSource(byTag bool) {
	sources, template := l.Owner.Option("sources"), l.Owner.Option("source_tmpl")
	switch {
	case l.Owner.Option("nosource").Truth():
	case sources.Truth():
		spec := sources.Index(0).Or(sources)
		l.add(KindSource, spec, sourceName(spec))
	case template.Kind() > None && (!byTag || sources.Exists()): // the easyblock's default for sources hides it
		l.add(KindSource, template, template.Text())
	default:
		l.add(KindSource, l.Owner.Entry, defaultExtensionSource)
	}
}

func (l *SourceList) addPatches(patches, postInstall Value) {
	for i, specs := range [...]Value{patches, postInstall} {
		for _, spec := range specs.Items() {
			l.add(KindPatch+SourceKind(i), spec, spec.Get("name").Or(spec.Index(0)).Or(spec).Text())
		}
	}
}

func (l *SourceList) add(kind SourceKind, spec Value, written string) {
	source := Source{Kind: kind, Name: l.Resolve(written), Spec: spec, List: l, written: written}
	if last := len(l.Sources) - 1; last >= 0 {
		source.Position = l.Sources[last].Position + 1
	} else if l.Scope == InExtension && kind != KindSource {
		source.Position = 1 // the first place is the source's, even under nosource
	}
	if isURL(source.Name) {
		_, rest, _ := strings.Cut(source.Name, "://")
		_, rest, _ = strings.Cut(rest, "/")
		source.Name = rest[strings.LastIndexByte(rest, '/')+1:]
	} else if source.Name != "" && !strings.Contains(source.Name, ".") && spec.Get("git_config").Truth() {
		source.Name += ".tar.xz"
	}
	source.Checksum = l.Checksums.Index(source.Position)
	if kind := l.Checksums.Kind(); kind == Dict || kind == String && source.Position == 0 {
		source.Checksum = l.Checksums
	}
	l.Sources = append(l.Sources, source)
}

func isURL(name string) bool {
	scheme, _, found := strings.Cut(name, "://")
	return found && (scheme == "https" || scheme == "http" || scheme == "ftp")
}

// crateName names the archive of (name, version) or of (name, version, repository, revision).
func crateName(crate Value) string {
	stem := crate.Index(0).Text() + "-" + crate.Index(1).Text()
	switch revision := crate.Index(3).Text(); crate.Len() {
	case 2:
		return stem + ".tar.gz"
	case 4:
		return stem + "-" + revision[:min(8, len(revision))] + ".tar.xz"
	}
	return ""
}

// Location returns the folder of the sourcepath that holds the file, and whether that is another than the software's.
func (s Source) Location() (folder string, alternative bool) {
	if s.Kind == KindCrate && s.Spec.Len() == 2 {
		return "crates.io", true
	}
	folder = s.List.Resolve(s.Spec.Get("alt_location").Text())
	return cmp.Or(folder, s.List.file.Name()), folder != ""
}

// Err says why EasyBuild could not tell which file is meant, if that is so.
func (s Source) Err() error {
	f, where := s.List.file, cmp.Or(s.Spec.Site(), s.List.Owner.Entry.Site())
	if s.Name == "" {
		return f.errorAt(where, "this %s has no file name", s.Kind)
	}
	if s.List.Scope == InExtension && s.Kind == KindSource {
		if sources := s.List.Owner.Option("sources"); sources.IsSequence() && sources.Len() > 1 {
			return f.errorAt(where, "an extension can have one source, and %s has %d", s.List.Owner.Name, sources.Len())
		}
	}
	if _, missing := s.List.templates.Resolve(s.written); missing != "" {
		return f.errorAt(where, "the template %%(%s)s has no value for %s", missing, f.options.Arch)
	}
	return nil
}
