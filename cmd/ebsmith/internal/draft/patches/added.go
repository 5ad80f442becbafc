package patches

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// TryAdded applies the patches that an edit has added to a file or given another sum, and takes out those that are in the source
// already. One that does not apply gets a remark of the kind Refused.
func TryAdded(base, file *easyconfig.File, read func([]*easyconfig.SourceList) []release.Reading) (*easyconfig.File, remark.List) {
	type key struct{ owner, name, sum string }
	keyOf := func(s easyconfig.Source) key {
		k := key{owner: s.List.Owner.Name, name: s.Name}
		for _, sum := range s.SHA256Sums() {
			k.sum += sum.Text()
		}
		return k
	}
	known := map[key]bool{}
	for _, source := range base.Sources() {
		known[keyOf(source)] = true
	}
	isAdded := func(s easyconfig.Source) bool {
		return s.Kind == easyconfig.KindPatch && release.IsDiff(s) && !known[keyOf(s)]
	}
	lists := slices.DeleteFunc(slices.Clone(file.SourceLists()), func(list *easyconfig.SourceList) bool { return !slices.ContainsFunc(list.Sources, isAdded) })
	var remarks remark.List
	var merged []easyconfig.Source
	for _, r := range read(lists) {
		said, found := judgeAdded(r, isAdded)
		remarks, merged = append(remarks, said...), append(merged, found...)
	}
	if len(merged) == 0 {
		return file, remarks
	}
	without, err := release.DropPatches(file, merged)
	for _, m := range merged {
		if err != nil {
			remarks.Open(remark.Refused, "%s is already in the source, but cannot be left out: %v", m.Name, err)
		} else {
			remarks.Note(remark.Patch, "%s is not added: it is already in the source", m.Name)
		}
	}
	if err == nil {
		without = withoutComments(without, base, file.Source(), merged)
	}
	return without, remarks
}

// judgeAdded tells what became of the patches from the first added one on, and returns those that are in the source.
func judgeAdded(r release.Reading, isAdded func(easyconfig.Source) bool) (remarks remark.List, merged []easyconfig.Source) {
	first := max(slices.IndexFunc(r.Patches, isAdded), 0)
	for i, entry := range r.Patches {
		result := patch.Result{Verdict: patch.Unknown, Reason: "it was not tried, as " + r.Absent}
		if i < len(r.Tried) {
			result = r.Tried[i]
		}
		switch hunk := quoted(result.Hunk); {
		case !isAdded(entry):
			if i > first && (result.Verdict == patch.Fails || result.Verdict == patch.Merged) {
				remarks.Open(remark.Refused, "its own patch %s does not apply after %s%s", entry.Name, r.Patches[first].Name, hunk)
			}
		case result.Verdict == patch.Merged:
			merged = append(merged, entry)
		case result.Verdict == patch.Fails:
			remarks.Open(remark.Refused, "%s does not apply: %s%s", entry.Name, result.Reason, hunk)
		case result.Verdict == patch.Unknown:
			remarks.Add(remark.Remark{Kind: remark.Patch, Open: true, Subject: entry.Name, Text: "check that " + entry.Name + " applies: " + result.Reason + hunk})
		case result.Reason != "":
			remarks.Note(remark.Patch, "%s applies, with %s", entry.Name, result.Reason)
		default:
			remarks.Note(remark.Patch, "%s applies", entry.Name)
		}
	}
	return remarks, merged
}

// quoted returns the start of a hunk as the further lines of a remark.
func quoted(hunk string) string {
	const maxLines = 14
	lines := strings.Split(strings.TrimSuffix("\n"+hunk, "\n"), "\n")
	return strings.Join(lines[:min(len(lines), 1+maxLines)], "\n")
}

// withoutComments removes the comments that came with patches which are left out: those directly above them that the base lacks.
func withoutComments(file, base *easyconfig.File, before string, left []easyconfig.Source) *easyconfig.File {
	src := file.Source()
	for _, p := range left {
		for end := text.LineStart(before, p.Spec.Site().Start); end > len(text.BOM); {
			start := text.LineStart(before, end-1)
			if line := before[start:end]; strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(base.Source(), line) {
				src, end = strings.Replace(src, "\n"+line, "\n", 1), start
			} else {
				break
			}
		}
	}
	if tidy, err := easyconfig.Parse(file.Path(), src, file.Options()); err == nil && len(easyconfig.Changed(file, tidy)) == 0 {
		return tidy
	}
	return file
}
