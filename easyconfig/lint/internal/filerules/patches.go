package filerules

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// PatchRules are about the patches that a file names.
func PatchRules() []lint.Rule {
	const addition = "Adds the settings.\n--- /dev/null\n+++ b/site.mk\n@@ -0,0 +1 @@\n+OPT = -O2\n"
	const patched = "patches = ['zlib.patch']\n"
	with := func(content string) map[string]string { return map[string]string{"d/Demo/zlib.patch": content} }
	return append(lint.Together(lint.NeedsValues, checkPatches,
		lint.Rule{
			ID: "patch-missing", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "A `.patch` file that lies neither beside the easyconfig nor in the folder that `alt_location` names. " +
				"Outside an easyconfigs checkout, and with the site preset, the software's folder in any tree will do, also in the one installed with `eb`.",
			Why:  "The build stops. Usually the patch was not added to the commit, or a template in its name followed the version.",
			Bad:  lint.Example{Text: patched},
			Good: lint.Example{Text: patched, Files: with(ExamplePatch)},
		},
		lint.Rule{
			ID: "patch-checksum", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds:     "A patch that does not match the checksum at its position.",
			Why:       "The build stops. Usually the patch was edited after its sum was taken, or the lists are in different orders.",
			Fix:       "Writes the sum of the patch as it is now. That vouches for its content, so it is done only on request.",
			OnRequest: true,
			Bad:       lint.Example{Text: patched + "checksums = ['" + ExampleSum + "']\n", Files: with(ExamplePatch)},
			Good:      lint.Example{Text: patched + "checksums = ['" + ExamplePatchSum + "']\n", Files: with(ExamplePatch)},
		},
		lint.Rule{
			ID: "patch-ending", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "A patch, given by its name alone or as a dict without `copy`, that does not end in `.patch`, `.patch.gz`, `.patch.bz2` or `.patch.xz`.",
			Why:   "EasyBuild refuses it before it builds anything.",
			Bad:   lint.Example{Text: "patches = ['zlib.diff']\n"},
			Good:  lint.Example{Text: patched, Files: with(ExamplePatch)},
		},
		lint.Rule{
			ID: "patch-level", Severity: lint.Warning, Harm: lint.Stops, Scope: lint.ScopeTree, Site: true,
			Finds: "A patch without a level that only adds or deletes files, or that is no unified diff.",
			Why:   "EasyBuild guesses the level from a `+++` line that names a file of the source. Without one, the build stops.",
			Bad:   lint.Example{Text: patched, Files: with(addition)},
			Good:  lint.Example{Text: "patches = [('zlib.patch', 1)]\n", Files: with(addition)},
		}),
		lint.Rule{
			ID: "patch-description", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "A patch whose first line is the `--- ` of its diff.",
			Why:   "Whoever updates the software must know what the patch is for, and whom to ask.",
			Bad:   lint.Example{Text: patched, Files: with("--- a/Makefile\n+++ b/Makefile\n")},
			Good:  lint.Example{Text: patched, Files: with(ExamplePatch)},
			Needs: lint.NeedsPatch, Check: checkPatchDescription,
		},
	)
}

func checkPatchDescription(p *lint.Pass) {
	if strings.HasPrefix(p.Source, "--- ") {
		p.Report(text.Span{End: text.LineEnd(p.Source, 0)}, "the patch has no description; start it with lines that say what it mends and who wrote it")
	}
}

func checkPatches(p *lint.Pass) {
	if !strings.Contains(p.Source, "patch") {
		return
	}
	for _, list := range p.File.SourceLists() {
		for _, patch := range list.Sources {
			switch {
			case !patch.IsPatch() || patch.Kind == easyconfig.KindOptionalPatch || patch.Err() != nil:
			case strings.HasSuffix(patch.Name, ".patch"): // other files are copied, or may be downloaded
				checkPatch(p, patch)
			case list.Scope == easyconfig.InExtension: // ext-format tells
			case !patch.Spec.IsSequence() && !patch.Spec.Get("copy").Exists() && !isPackedPatch(patch.Name):
				p.ReportAs("patch-ending", patch.Spec.Get("name").Or(patch.Spec).Site(),
					"EasyBuild refuses %s, as it does not end in .patch; rename it, or give a level or a folder to copy it to, as in ('%[1]s', 1)", patch.Name)
			}
		}
	}
}

func isPackedPatch(name string) bool {
	ending := path.Ext(name)
	return inspect.Listed(".gz .bz2 .xz", ending) && strings.HasSuffix(name, ".patch"+ending)
}

func checkPatch(p *lint.Pass, patch easyconfig.Source) {
	file := findPatch(p, patch)
	sum, err := file.Sum, file.Err
	at := patch.Spec.Get("name").Or(patch.Spec.Index(0)).Or(patch.Spec).Site()
	switch {
	case err == nil:
		if !sumAccepts(patch.Checksum, patch, sum) {
			reportPatchSum(p, patch, sum)
		}
		hasLevel := patch.Spec.Index(1).Kind() == easyconfig.Int || patch.Spec.Get("level").Exists() || patch.Spec.Get("copy").Exists()
		if !file.NamesOldFile && !hasLevel {
			p.ReportAs("patch-level", at, "%s changes no file that EasyBuild could guess its level from; give the level, as in ('%[1]s', 1)", patch.Name)
		}
	case p.Site && patch.IsURL():
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		folder := "beside this file"
		if software, elsewhere := patch.Location(); elsewhere {
			folder = "in " + easyconfig.Folder(software)
		}
		if searchesTrees(p) {
			folder += " or in a tree"
		}
		neighbours := func() []string { return lint.NamesIn(p.Options.FS, path.Dir(lint.PatchPlace(p.Path, patch)), ".patch") }
		p.ReportAs("patch-missing", at, "the patch %s is not %s%s", patch.Name, folder, inspect.Suggestion(p, patch.Name, "; add it there, or correct its name", neighbours))
	default:
		p.ReportAs("patch-missing", at, "the patch %s cannot be read: %v", patch.Name, err)
	}
}

// searchesTrees reports whether a patch may lie in another tree, where EasyBuild finds it and upstream's tests do not.
func searchesTrees(p *lint.Pass) bool {
	_, inCheckout := checkoutRoot(p.Path)
	return p.Tree != nil && (p.Site || !inCheckout)
}

// sumAccepts reports whether an entry of checksums lets a file with this SHA256 sum pass. Sums of other types do.
func sumAccepts(entry easyconfig.Value, file easyconfig.Source, sum string) bool {
	accepts := func(v easyconfig.Value) bool { return sumAccepts(v, file, sum) }
	const md5Length = 32
	switch entry.Kind() {
	case easyconfig.String:
		return entry.Text() == sum || len(entry.Text()) == md5Length
	case easyconfig.Dict:
		own := file.KeyedSum(entry)
		return own.Exists() && accepts(own)
	case easyconfig.List:
		return !slices.ContainsFunc(inspect.ItemsOf(entry), func(v easyconfig.Value) bool { return !accepts(v) })
	case easyconfig.Tuple:
		return inspect.Listed(otherSumTypes, entry.Index(0).Text()) || slices.ContainsFunc(inspect.ItemsOf(entry), accepts)
	}
	return true
}

func reportPatchSum(p *lint.Pass, patch easyconfig.Source, sum string) {
	written := patch.KeyedSum(patch.Checksum).Or(patch.Checksum)
	for key := range written.Entries() {
		p.ReportAs("patch-checksum", key.Site(), "the checksum at the position of %s is keyed %s; rename the key, or put both lists in the same order",
			patch.Name, inspect.Abridged(key))
		return
	}
	finding := p.ReportAs("patch-checksum", written.Site(), "%s does not match this checksum; if the patch is as it should be, write %s", patch.Name, sum)
	// With a sum too many or too few, this one may well be another file's.
	if written.Kind() == easyconfig.String && patch.List.Checksums.Len() == len(patch.List.Sources) {
		finding.WithFix("write the patch's present sum", inspect.IfPossible(p.File.SetString(written, sum))...).Changing("checksums", "exts_list", "components")
	}
}

// findPatch reads a patch, wherever it may lie.
func findPatch(p *lint.Pass, patch easyconfig.Source) lint.Patch {
	file := p.Patch(lint.PatchPlace(p.Path, patch))
	if file.Err != nil && searchesTrees(p) {
		software, _ := patch.Location()
		place, ok := p.Tree.Holds(software, patch.Name)
		if !ok && p.Options.Installed != nil {
			place, ok = p.Options.Installed(software, patch.Name)
		}
		if ok {
			file = p.Patch(strings.TrimPrefix(place, "/"))
		}
	}
	return file
}
