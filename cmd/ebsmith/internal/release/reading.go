package release

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Reading is one list of sources, unpacked and patched as its easyconfig would have it.
type Reading struct {
	// Source is the archive that the list is built from, and Path is where that lies, or "".
	Source easyconfig.Source
	Path   string
	// Patches are those that apply to it, each with its result in Tried unless the archive is not at hand.
	Patches []easyconfig.Source
	contents

	file    *easyconfig.File
	recipe  recipe
	layout  patch.Source
	applied []patch.Patch
}

// contents are all that is kept of an archive.
type contents struct {
	buildfile.Release
	// Absent says why the archive was not read, if so.
	Absent string
	Tried  []patch.Result

	damaged bool     // it cannot be unpacked
	misfit  string   // see misfitOf
	unknown []string // the options that the release does not have
	vendors bool     // it brings its own crates

	submodules []submodule
}

// Read reads the archives of a file that are on disk, in some folders or in the usual places.
func (j *Judge) Read(file *easyconfig.File, folders []string) []Reading {
	return j.ReadLists(file, file.SourceLists(), folders)
}

// ReadLists is [Judge.Read] for some of the file's lists. Those without an archive are left out.
func (j *Judge) ReadLists(file *easyconfig.File, lists []*easyconfig.SourceList, folders []string) (readings []Reading) {
	for _, list := range lists {
		if source, found := ArchiveOf(file, list); found {
			readings = append(readings, Reading{Source: source, file: file})
		}
	}
	tree.Overlap(len(readings), func(i int) {
		readings[i].gather(func(source easyconfig.Source) string { return j.Finder.Stored(file, source, folders) })
	})
	parallel.Each(len(readings), func(i int) {
		if r := &readings[i]; r.Path != "" && (r.Patches != nil || r.recipe.systems() != nil) {
			once, _ := j.contents.LoadOrStore(r.key(), sync.OnceValue(func() contents { return j.unpack(r) }))
			r.contents = once.(func() contents)()
		}
	})
	return readings
}

func (r *Reading) key() string {
	key := fmt.Sprintf("%#v %#v", r.layout, r.recipe)
	for _, p := range r.applied {
		if p.Level != nil {
			key += strconv.Itoa(*p.Level)
		}
		key += fmt.Sprintf("%q %q %q %t", p.File, p.Dir, p.Options, p.Copy)
	}
	return key
}

func (r *Reading) option(name string) easyconfig.Value { return optionOf(r.file, r.Source.List, name) }

// gather finds the files on disk, and says where the real unpacking may differ from what can be modelled.
func (r *Reading) gather(find func(easyconfig.Source) string) {
	list := r.Source.List
	r.Patches = slices.DeleteFunc(slices.Clone(list.Sources), func(s easyconfig.Source) bool { return s.Kind != easyconfig.KindPatch })
	if len(r.Patches) == 0 {
		r.Patches = nil
	}
	if r.Path = find(r.Source); r.Path == "" {
		r.Absent = r.Source.Name + " is not at hand"
		return
	}
	r.recipe, r.layout.Archives = recipeOf(r.file, list), []string{r.Path}
	for i, source := range list.Sources {
		isPair := source.Spec.Kind() == easyconfig.Tuple && source.Spec != list.Owner.Entry // (name, command)
		switch ownCommand := isPair || source.Spec.Get("extract_cmd").Truth(); {
		case source.Kind == easyconfig.KindPatch:
			r.applied = append(r.applied, describePatch(source, find(source)))
		case source.Kind != easyconfig.KindSource:
		case ownCommand && i == 0:
			r.layout.Doubt = source.Name + " is unpacked by a command of its own"
		case ownCommand:
			r.layout.Gap = source.Name + " is unpacked by a command of its own"
		case i == 0:
		case r.Patches == nil || find(source) == "": // only patches are worth the time that it takes
			r.layout.Gap = source.Name + " is not read"
		default:
			r.layout.Archives = append(r.layout.Archives, find(source))
		}
	}
	if options := strings.TrimSpace(r.option("unpack_options").Text()); options != "" {
		if m := regexp.MustCompile(`^--strip(?:-components)?[= ](\d)$`).FindStringSubmatch(options); m != nil {
			r.layout.Strip, _ = strconv.Atoi(m[1]) // one digit
		} else {
			r.layout.Doubt = "unpack_options changes what is unpacked"
		}
	}
	switch class := r.file.Easyblock(); {
	case list.Scope == easyconfig.InComponent:
		r.layout.Dir = "./" + strings.TrimPrefix(r.recipe.start, "%(builddir)s")
	case r.Patches == nil:
	case r.option("crates").Truth():
		r.layout.Gap = "the crates are not searched"
	case list.Scope == easyconfig.TopLevel && (class == nil || class.PatchesElsewhere()):
		r.layout.Gap = "the easyblock " + r.file.EasyblockName() + " may apply it in another folder"
	}
}

func (j *Judge) unpack(r *Reading) (c contents) {
	unpacked, tried, err := patch.Apply(j.Ctx, r.layout, r.applied, func(file string) bool {
		return buildfile.IsBuildFile(file) || path.Base(file) == gitModules
	})
	c.Tried = tried
	if err != nil {
		c.Absent, c.damaged = j.Short(err.Error()), archive.IsDamaged(err) && r.layout.Doubt == ""
		return c
	}
	if r.recipe.systems() == nil {
		return c
	}
	options := buildfile.Options{Systems: r.recipe.systems(), Folders: r.recipe.folders(unpacked.Folder()), Make: r.recipe.make}
	const maxRounds = 8
	for i, words := range r.recipe.configure[:min(len(r.recipe.configure), maxRounds)] {
		options.Configure = words
		round := buildfile.Read(unpacked, options)
		c.unknown = append(c.unknown, round.Of(r.recipe.first()).Unheeded...)
		if i == 0 {
			c.Release = round
			continue
		}
		for k := range c.Builds {
			own, later := &c.Builds[k], round.Of(c.Builds[k].System)
			own.Requires, own.Refused = append(own.Requires, later.Requires...), append(own.Refused, later.Refused...)
			own.Bypassed = slices.DeleteFunc(own.Bypassed, func(folder string) bool { return !slices.Contains(later.Bypassed, folder) })
		}
	}
	isAsRead := r.layout.Doubt == "" && r.layout.Gap == "" && !slices.ContainsFunc(tried, func(t patch.Result) bool { return t.Verdict == patch.Unknown })
	if isAsRead && !isWheel(r.Source) {
		c.misfit = r.recipe.misfitOf(unpacked, options.Folders[0])
	}
	c.submodules = emptySubmodules(unpacked, options.Folders[0], c.Release)
	c.vendors = slices.ContainsFunc(unpacked.Files(), func(file string) bool {
		return strings.HasSuffix(file, "/.cargo-checksum.json") || strings.Contains("/"+file, "/vendor.tar")
	})
	return c
}

// patchText returns the content of one of the reading's patches, or "".
func (r *Reading) patchText(i int) string {
	text, _ := archive.ReadText(r.applied[i].File) // lint tells of a patch that is missing
	return text
}

// owner names the extension or component that a message is about, and is "" for the software itself.
func (r *Reading) owner() string {
	if list := r.Source.List; list.Scope != easyconfig.TopLevel && !strings.EqualFold(list.Owner.Name, r.file.Name()) {
		return list.Owner.Name + ": "
	}
	return ""
}
