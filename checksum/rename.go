package checksum

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Renaming tells of a source that had the name of another download.
type Renaming struct {
	// Source is the source under its new name, or under Old if Err says why it has none.
	Source easyconfig.Source
	Old    string
	Err    error
}

// Rename gives a 'filename' of its own to each new source of result that would be stored under the name of another
// download: one of base, of result itself, or of the other builds of the software. Addresses stay as they are.
func Rename(base, result *easyconfig.File, others func() []*easyconfig.File) (*easyconfig.File, []Renaming) {
	after := everyFile(result)
	r := newRenewal(base, after, nil)
	if len(r.changed) == 0 {
		return result, nil
	}
	n := namer{old: namesakesIn(base), own: namesakesIn(result), others: sync.OnceValue(func() namesakes { return namesakesIn(others()...) })}
	var renamings []Renaming
	for _, arch := range archesOf(result).named {
		for _, place := range slices.SortedFunc(maps.Keys(after[arch]), compareSlots) {
			source := after[arch][place]
			if source.Kind != easyconfig.KindSource || origin(source) == "" || !r.changed[fileOf(source)] || !n.isTaken(source.Name, source) {
				continue
			}
			variant, err := result.ForArch(arch)
			if err != nil {
				continue
			}
			now := sourcesBySlot(variant)[place]
			if now.Name != source.Name { // it shares its text with a source that has been renamed
				continue
			}
			renaming := Renaming{Source: now, Old: source.Name}
			if variant, renaming.Err = n.rename(variant, now, result.Options().Arch); renaming.Err == nil {
				result, renaming.Source = variant, everyFile(variant)[arch][place]
			}
			if !slices.ContainsFunc(renamings, func(said Renaming) bool { return said.Err != nil && said.Old == renaming.Old }) {
				renamings = append(renamings, renaming)
			}
		}
	}
	return result, renamings
}

func compareSlots(a, b slot) int {
	return cmp.Or(cmp.Compare(a.scope, b.scope), cmp.Compare(a.owner, b.owner), a.repeat-b.repeat, a.position-b.position)
}

// namer knows the names that are in use.
type namer struct {
	old, own namesakes
	others   func() namesakes
}

// isTaken reports whether a name is that of another download than the source.
func (n namer) isTaken(name string, source easyconfig.Source) bool {
	this := releaseOf(source)
	isSame := func(old easyconfig.Source) bool {
		return releaseOf(old).name == this.name && isSameDownload(old, source)
	}
	isEarlier := func(old easyconfig.Source) bool {
		return origin(old) != origin(source) && (releaseOf(old) != this || old.List.Scope == source.List.Scope)
	}
	if slices.ContainsFunc(n.old[name], isEarlier) && !slices.ContainsFunc(n.old[name], isSame) {
		return true
	}
	// Parts that have had one sum are built from one archive, on purpose.
	isAnotherPart := func(other easyconfig.Source) bool {
		return origin(other) != origin(source) && releaseOf(other).name != this.name && other.Position+source.Position == 0 &&
			(!source.Checksum.Truth() || !source.Checksum.Equal(other.Checksum))
	}
	return !spells(name, this.name) && (slices.ContainsFunc(n.own[name], isAnotherPart) || slices.ContainsFunc(n.others()[name], isAnotherPart))
}

// isSameDownload also knows a further source with a version or a commit of its own in its name. It keeps one of its
// addresses, while those before it, which are meant for the main source, follow the software's version.
func isSameDownload(old, source easyconfig.Source) bool {
	return origin(old) == origin(source) || hasOwnVersion(source) &&
		slices.ContainsFunc(source.URLs(), func(address string) bool { return slices.Contains(old.URLs(), address) })
}

var ownVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d[._]\d|[0-9a-f]{7}`) })

// ending is what EasyBuild chooses the way of unpacking by.
var ending = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(\.tar)?(\.[a-z][a-z0-9]*|\.7z)?$`) })

// freeName returns the template of a name for a source that no other download has.
func (n namer) freeName(source easyconfig.Source, written string) (prefix, stem, suffix, end string, err error) {
	end = ending().FindString(written)
	stem = strings.TrimSuffix(written, end)
	if source.List.Scope != easyconfig.TopLevel && !spells(source.Name, releaseOf(source).name) {
		prefix = "%(name)s-"
	}
	tries := []string{"-%(version)s", "-%(version)s%(versionsuffix)s"}
	if strings.Contains(source.Name, versionOf(source)) {
		tries = []string{"", "%(versionsuffix)s"}
		if !slices.ContainsFunc(n.old[source.Name], func(old easyconfig.Source) bool { return releaseOf(old) == releaseOf(source) }) {
			tries[1] = "-%(version)s"
		}
	}
	for _, suffix = range tries {
		name := source.List.Resolve(prefix + stem + suffix + end)
		if name != source.Name && !n.isTaken(name, source) && end != ".whl" { // pip reads a wheel's name
			return prefix, stem, suffix, end, nil
		}
	}
	return "", "", "", "", errors.New("no name with its version sets it apart")
}

// rename edits one source, and returns the file for the given CPU family if only names have changed on all.
func (n namer) rename(file *easyconfig.File, source easyconfig.Source, arch string) (*easyconfig.File, error) {
	name := source.Spec.Get("filename").Or(source.Spec.Index(0)).Or(source.Spec)
	if source.Spec == source.List.Owner.Entry {
		return nil, errors.New("it has the default name")
	}
	prefix, stem, suffix, end, err := n.freeName(source, path.Base(name.Text()))
	if err != nil {
		return nil, err
	}
	old, fresh := name.Site().Of(file.Source()), file.Quote(prefix+stem+suffix+end)
	if !name.IsLiteral() && strings.Contains(file.Source(), "ARCH") && !source.IsURL() { // its text holds for one CPU family only
		fresh = file.Quote(prefix+strings.TrimPrefix(suffix, "-")+"-") + " + (" + old + ")"
	}
	edits, err := nameEdits(file, source, name, old, fresh)
	if err != nil {
		return nil, err
	}
	renamed, err := file.Apply(edits...)
	if err == nil {
		renamed, err = renamed.ForArch(arch)
	}
	if err != nil {
		return nil, err
	}
	before, after := everyFile(file), everyFile(renamed)
	for arch, sources := range before {
		for place, was := range sources {
			now := after[arch][place]
			if now.List == nil || origin(now) != origin(was) || arch == file.Options().Arch && fileOf(was) == fileOf(source) && was.Position == source.Position && now.Name == was.Name {
				return nil, errShared
			}
		}
	}
	return renamed, nil
}

// nameEdits makes a source a dict, if it is none, whose filename is the fresh code.
func nameEdits(file *easyconfig.File, source easyconfig.Source, name easyconfig.Value, old, fresh string) ([]text.Edit, error) {
	spec, owner := source.Spec, source.List.Owner
	entry := func(key, code string) string { return fmt.Sprintf("%s: %s", file.Quote(key), code) }
	entries := []string{entry("download_filename", old)}
	if source.IsURL() {
		folder, base := path.Split(name.Text())
		if !name.IsLiteral() {
			folder = strings.ReplaceAll(folder, "/"+versionOf(source)+"/", "/%(version)s/")
		}
		entries = []string{entry("source_urls", "["+file.Quote(folder)+"]"), entry("download_filename", file.Quote(base))}
	}
	if spec.Kind() == easyconfig.Dict {
		edits, err := file.Replace(name, fresh)
		if err != nil || spec.Get("download_filename").Exists() || source.Git() != nil {
			return edits, err
		}
		more, err := file.Append(spec, entries...)
		return append(edits, more...), err
	}
	entries = append(entries, entry("filename", fresh))
	if command := spec.Index(1); command.Exists() {
		entries = append(entries, entry("extract_cmd", command.Site().Of(file.Source())))
	}
	dict := "{\n" + indentStep + strings.Join(entries, ",\n"+indentStep) + ",\n}"
	key, template := owner.Options.Entry("source_tmpl")
	switch {
	case source.List.Scope == easyconfig.TopLevel, owner.Options.Get("sources").Exists(), owner.Option("sources").Len() > 1:
		return file.Replace(spec, dict)
	case template == spec:
		edits, err := file.Replace(template, "["+dict+"]")
		return append(edits, text.Edit{Span: key.Site(), New: file.Quote("sources")}), err
	}
	// The name is a default, which the other extensions or components keep.
	option := entry("sources", "["+dict+"]")
	if sums, _ := owner.Options.Entry("checksums"); sums.Exists() {
		return file.InsertBefore(sums, option)
	}
	if owner.Options.Exists() {
		return file.Append(owner.Options, option)
	}
	return file.Append(owner.Entry, "{\n"+indentStep+strings.ReplaceAll(option, "\n", "\n"+indentStep)+",\n}")
}
