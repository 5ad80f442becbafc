package patches

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// Try applies the patches of every source that the update has changed, and drops those that are in it already.
// Those that fail are left to the rules.
func Try(base, file *easyconfig.File, read func([]*easyconfig.SourceList) []release.Reading) (*easyconfig.File, remark.List) {
	var lists []*easyconfig.SourceList
	for _, p := range pairs(base, file) {
		if p.hasNewSource() {
			lists = append(lists, p.new)
		}
	}
	var remarks remark.List
	var merged []easyconfig.Source
	for _, r := range read(lists) {
		remarks.Add(notesOn(r)...)
		for i, result := range r.Tried {
			if result.Verdict == patch.Merged {
				merged = append(merged, r.Patches[i])
			}
		}
	}
	if len(merged) == 0 {
		return file, remarks
	}
	without, err := release.DropPatches(file, merged)
	for _, m := range merged {
		if err != nil {
			remarks.Note(remark.Patch, "%s cannot be dropped: %v", m.Name, err)
		} else {
			remarks.Note(remark.Patch, "%s is dropped, with its checksum: it is already in the source", m.Name)
		}
	}
	return without, remarks
}

func (p pair) hasNewSource() bool {
	return !slices.EqualFunc(archivesOf(p.old), archivesOf(p.new), func(a, b easyconfig.Source) bool {
		return a.Name == b.Name && (versionOf(p.old) == versionOf(p.new) || slices.Equal(a.URLs(), b.URLs()))
	})
}

func archivesOf(list *easyconfig.SourceList) []easyconfig.Source {
	return slices.DeleteFunc(slices.Clone(list.Sources), func(s easyconfig.Source) bool { return s.Kind != easyconfig.KindSource })
}

func notesOn(r release.Reading) (notes remark.List) {
	var untried []string
	for _, entry := range patchesOf(r.Source.List) {
		if entry.Kind == easyconfig.KindPostInstallPatch {
			notes.Note(remark.Patch, "%s is not tried, as it is for the installed files", entry.Name)
		} else if r.Path == "" {
			untried = append(untried, entry.Name)
		}
	}
	if untried != nil {
		notes.Note(remark.Patch, "not tried, as %s is not there: %s", r.Source.Name, strings.Join(untried, ", "))
	}
	for i, result := range r.Tried {
		switch {
		case result.Verdict != patch.Applies || !release.IsDiff(r.Patches[i]):
		case result.Reason != "":
			notes.Note(remark.Patch, "%s still applies, with %s", r.Patches[i].Name, result.Reason)
		default:
			notes.Note(remark.Patch, "%s still applies", r.Patches[i].Name)
		}
	}
	if slices.ContainsFunc(r.Tried, func(result patch.Result) bool { return result.Verdict == patch.Fails }) {
		notes.Note(remark.Patch, "to mend a patch, unpack the new source: %s", unpacking(r.Path))
	}
	return notes
}

// unpacking returns a command for a person's shell.
func unpacking(archive string) string {
	program := "tar xf "
	if strings.HasSuffix(archive, ".zip") {
		program = "unzip -q "
	}
	word, _ := shell.Quote(archive, shell.LangBash) // it fails only for a zero byte, which no path has
	return program + word
}
