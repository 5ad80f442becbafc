package patches

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A renaming gives a patch of the updated file another name.
type renaming struct {
	patch   easyconfig.Source
	written string // with templates
	name    string
}

// KeepNames makes each patch of file name the same file as in base, by spelling out what the update changed in its
// name. Only if a patch made for the new version exists does it take that one. The function exists tells whether a
// file of some name lies where a patch would be looked for.
func KeepNames(base, file *easyconfig.File, exists func(patch easyconfig.Source, name string) bool) (*easyconfig.File, remark.List) {
	var renamings []renaming
	var remarks remark.List
	for _, p := range pairs(base, file) {
		before, after := patchesOf(p.old), patchesOf(p.new)
		if len(before) != len(after) {
			continue // the file chooses its patches by version itself
		}
		for i, patch := range after {
			written, note := chooseName(before[i], patch, exists)
			if name := p.new.Resolve(written); written != "" && name != patch.Name {
				renamings = append(renamings, renaming{patch, written, name})
			}
			if note != "" {
				remarks.Note(remark.Patch, "%s", note)
			}
		}
	}
	if len(renamings) == 0 {
		return file, remarks
	}
	if renamed, ok := rename(file, renamings); ok {
		return renamed, remarks
	}
	remarks = nil
	for _, r := range renamings {
		remarks.Open(remark.Patch, "write %s in place of %s: the name is computed in a way that cannot be edited", r.name, r.patch.Name)
	}
	return file, remarks
}

// chooseName returns how to write the name of a patch, or "" to leave it, and what to say about it.
func chooseName(old, patch easyconfig.Source, exists func(easyconfig.Source, string) bool) (written, note string) {
	madeFor := func(name string) string {
		return fmt.Sprintf("%s takes the place of %s, as it was made for the new version", name, old.Name)
	}
	switch version := versionOf(patch.List); {
	case old.IsURL() || old.Err() != nil:
	case patch.Name == old.Name:
		if version == versionOf(old.List) {
			break
		}
		for _, written := range respellings(nameOf(patch).Text(), versionOf(old.List), version) {
			name := patch.List.Resolve(written)
			listed := func(s easyconfig.Source) bool { return s.Name == name }
			if exists(patch, name) && !slices.ContainsFunc(patch.List.Sources, listed) {
				return written, madeFor(name)
			}
		}
	case exists(patch, patch.Name):
		return "", madeFor(patch.Name)
	case strings.HasSuffix(old.Name, ".patch") || exists(old, old.Name): // any other is downloaded, like a source
		return spellOut(nameOf(old).Text(), old.List, patch.List), fmt.Sprintf("%s keeps its name, as there is no %s", old.Name, patch.Name)
	}
	return "", ""
}

// respellings gives the names that a patch would have if it had been made anew for a version. By custom its name
// holds the version that it was first needed for, which may be older than the base's.
func respellings(written, oldVersion, version string) []string {
	var names []string
	for _, spelled := range []string{regexp.QuoteMeta(oldVersion), `\d+(?:\.\d+)+`} {
		if at := regexp.MustCompile(`[-_]v?(` + spelled + `)(?:[-_]|\.\D)`).FindStringSubmatchIndex(written); at != nil {
			names = append(names, written[:at[2]]+version+written[at[3]:])
		}
	}
	return names
}

// spellOut replaces the templates whose value has changed with their old value. The others stay, as people leave them.
func spellOut(written string, before, after *easyconfig.SourceList) string {
	return regexp.MustCompile(`%\(\w+\)s`).ReplaceAllStringFunc(written, func(template string) string {
		if was := before.Resolve(template); was != after.Resolve(template) {
			return was
		}
		return template
	})
}

// rename writes the names where they are defined, and checks that exactly those have changed.
func rename(file *easyconfig.File, renamings []renaming) (*easyconfig.File, bool) {
	var edits []text.Edit
	set := func(v easyconfig.Value, s string) {
		// A computed string is replaced whole: its parts, such as the variable version, serve others too.
		change := []text.Edit{{Span: v.Span(), New: file.Quote(s)}}
		if inPlace, err := file.SetString(v, s); err == nil && v.IsLiteral() {
			change = inPlace
		}
		edits = append(edits, change...)
	}
	type place struct {
		list     *easyconfig.SourceList
		position int
	}
	wanted := map[place]string{}
	for _, r := range renamings {
		wanted[place{r.patch.List, r.patch.Position}] = r.name
		set(nameOf(r.patch), r.written)
		for key := range r.patch.Checksum.Entries() {
			// A key that is spelled out has not followed the version, and is right or is renamed with its sum.
			followed := !key.IsLiteral() || strings.Contains(key.Text(), "%(")
			if followed && r.patch.List.Resolve(key.Text()) == r.patch.Key() {
				set(key, r.written)
			}
		}
	}
	renamed, err := file.Apply(edits...)
	return renamed, err == nil && slices.EqualFunc(file.Sources(), renamed.Sources(), func(a, b easyconfig.Source) bool {
		if name, isRenamed := wanted[place{a.List, a.Position}]; isRenamed {
			return b.Name == name
		}
		return b.Name == a.Name
	})
}
