package patches

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// Obtain gives the local path of a source or a patch of the updated file.
type Obtain func(easyconfig.Source) (string, error)

// Try applies the patches of every source that the update has changed, and drops those that are in it already.
// The only error is that of a cancelled context.
func Try(ctx context.Context, base, file *easyconfig.File, obtain Obtain) (*easyconfig.File, remark.List, error) {
	var remarks remark.List
	var merged []easyconfig.Source
	for _, p := range pairs(base, file) {
		if !p.hasNewSource() {
			continue
		}
		t := trial{file: file, list: p.new, obtain: obtain}
		if err := t.run(ctx); err != nil {
			return nil, nil, err
		}
		remarks, merged = append(remarks, t.remarks...), append(merged, t.merged...)
	}
	if len(merged) == 0 {
		return file, remarks, ctx.Err()
	}
	without, err := drop(file, merged)
	for _, m := range merged {
		if err != nil {
			remarks.Open(remark.Patch, "remove %s and its checksum: it is already in the source, but %v", m.Name, err)
		} else {
			remarks.Note(remark.Patch, "%s is dropped, with its checksum: it is already in the source", m.Name)
		}
	}
	return without, remarks, ctx.Err()
}

func (p pair) hasNewSource() bool {
	return !slices.EqualFunc(archivesOf(p.old), archivesOf(p.new), func(a, b easyconfig.Source) bool {
		return a.Name == b.Name && (versionOf(p.old) == versionOf(p.new) || slices.Equal(a.URLs(), b.URLs()))
	})
}

func archivesOf(list *easyconfig.SourceList) []easyconfig.Source {
	return slices.DeleteFunc(slices.Clone(list.Sources), func(s easyconfig.Source) bool { return s.Kind != easyconfig.KindSource })
}

// A trial is the patches of one list, tried on its sources.
type trial struct {
	file   *easyconfig.File
	list   *easyconfig.SourceList
	obtain Obtain

	remarks remark.List
	merged  []easyconfig.Source
}

func (t *trial) run(ctx context.Context) error {
	var entries []easyconfig.Source
	for _, entry := range patchesOf(t.list) {
		if entry.Kind == easyconfig.KindPostInstallPatch {
			t.remarks.Note(remark.Patch, "cannot tell whether %s applies: it is for the installed files", entry.Name)
		} else {
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	source, err := t.source()
	if err != nil {
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name
		}
		t.remarks.Note(remark.Patch, "not tried, as %v: %s", err, strings.Join(names, ", "))
		return nil
	}
	patches := make([]patch.Patch, len(entries))
	for i, entry := range entries {
		patches[i] = t.describe(entry)
	}
	results, err := patch.Try(ctx, source, patches)
	if err != nil {
		return err
	}
	for i, result := range results {
		if patches[i].File == "" {
			result = patch.Result{Reason: "the file was not found"}
		}
		t.record(entries[i], result)
	}
	if slices.ContainsFunc(results, func(r patch.Result) bool { return r.Verdict == patch.Fails }) {
		t.remarks.Note(remark.Patch, "to mend it, unpack the new source: %s", unpacking(source.Archives[0]))
	}
	return nil
}

func (t *trial) record(entry easyconfig.Source, result patch.Result) {
	switch hunk := quoted(result.Hunk); {
	case result.Verdict == patch.Merged:
		t.merged = append(t.merged, entry)
	case result.Verdict == patch.Fails:
		t.remarks.Open(remark.Patch, "%s no longer applies: %s%s", entry.Name, result.Reason, hunk)
	case result.Verdict == patch.Unknown:
		t.remarks.Note(remark.Patch, "cannot tell whether %s applies: %s%s", entry.Name, result.Reason, hunk)
	case !isDiff(entry):
	case result.Reason != "":
		t.remarks.Note(remark.Patch, "%s still applies, with %s%s", entry.Name, result.Reason, hunk)
	default:
		t.remarks.Note(remark.Patch, "%s still applies", entry.Name)
	}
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

// quoted returns the start of a hunk as the further lines of a remark.
func quoted(hunk string) string {
	const maxLines = 14
	if hunk == "" {
		return ""
	}
	lines := strings.Split(strings.TrimSuffix(hunk, "\n"), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "...")
	}
	return "\n" + strings.Join(lines, "\n")
}

func (t *trial) option(name string) easyconfig.Value {
	if t.list.Scope == easyconfig.TopLevel {
		return t.file.Param(name)
	}
	return t.list.Owner.Option(name)
}

// source gathers the archives, and says where the real unpacking may differ from what can be modelled.
func (t *trial) source() (patch.Source, error) {
	var source patch.Source
	archives := archivesOf(t.list)
	if len(archives) == 0 {
		return source, errors.New("there is no source")
	}
	for i, archive := range archives {
		path, err := t.obtain(archive)
		isPair := archive.Spec.Kind() == easyconfig.Tuple && archive.Spec != t.list.Owner.Entry // (name, command)
		ownCommand := isPair || archive.Spec.Get("extract_cmd").Truth()
		switch {
		case err != nil && i == 0:
			return source, fmt.Errorf("%s is not there", archive.Name)
		case err != nil:
			source.Gap = archive.Name + " is not there"
			continue
		case ownCommand && i > 0:
			source.Gap = archive.Name + " is unpacked by a command of its own"
			continue
		case ownCommand:
			source.Doubt = archive.Name + " is unpacked by a command of its own"
		}
		source.Archives = append(source.Archives, path)
	}
	if options := strings.TrimSpace(t.option("unpack_options").Text()); options != "" {
		if m := regexp.MustCompile(`^--strip(?:-components)?[= ](\d)$`).FindStringSubmatch(options); m != nil {
			source.Strip, _ = strconv.Atoi(m[1]) // one digit
		} else {
			source.Doubt = "unpack_options changes what is unpacked"
		}
	}
	switch {
	case t.list.Scope == easyconfig.InComponent:
		source.Dir = "./" + t.list.Resolve(strings.TrimPrefix(t.option("start_dir").Text(), "%(builddir)s"))
	case t.option("crates").Truth():
		source.Gap = "the crates are not searched"
	case t.list.Scope == easyconfig.TopLevel && (t.file.Easyblock() == nil || t.file.Easyblock().PatchesElsewhere()):
		source.Gap = "the easyblock " + t.file.EasyblockName() + " may apply it in another folder"
	}
	return source, nil
}

func (t *trial) describe(entry easyconfig.Source) patch.Patch {
	spec, second := entry.Spec, entry.Spec.Index(1)
	p := patch.Patch{
		Dir:     t.list.Resolve(spec.Get("sourcepath").Or(spec.Get("copy")).Or(second).Text()),
		Copy:    !isDiff(entry),
		Options: spec.Get("opts").Text(),
	}
	if level := spec.Get("level").Or(second); level.Kind() == easyconfig.Int {
		number := level.Int()
		p.Level = &number
	}
	p.File, _ = t.obtain(entry) // without a file the verdict is Unknown, and the step for checksums says why
	return p
}
