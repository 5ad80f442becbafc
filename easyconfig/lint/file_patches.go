package lint

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func patchRules() []Rule {
	const addition = "Adds the settings.\n--- /dev/null\n+++ b/site.mk\n@@ -0,0 +1 @@\n+OPT = -O2\n"
	const patched = "patches = ['zlib.patch']\n"
	with := func(content string) map[string]string { return map[string]string{"d/Demo/zlib.patch": content} }
	return append(together(needsValues, checkPatches,
		Rule{
			ID: "patch-missing", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "A `.patch` file that lies neither beside the easyconfig nor in the folder that `alt_location` names. " +
				"Outside an easyconfigs checkout, and with the site preset, the software's folder in any tree will do, also in the one installed with `eb`.",
			Why:  "The build stops. Usually the patch was not added to the commit, or a template in its name followed the version.",
			Bad:  Example{Text: patched},
			Good: Example{Text: patched, Files: with(examplePatch)},
		},
		Rule{
			ID: "patch-checksum", Severity: Error, Scope: ScopeTree, Site: true,
			Finds:     "A patch that does not match the checksum at its position.",
			Why:       "The build stops. Usually the patch was edited after its sum was taken, or the lists are in different orders.",
			Fix:       "Writes the sum of the patch as it is now. That vouches for its content, so it is done only on request.",
			OnRequest: true,
			Bad:       Example{Text: patched + "checksums = ['" + exampleSum + "']\n", Files: with(examplePatch)},
			Good:      Example{Text: patched + "checksums = ['" + examplePatchSum + "']\n", Files: with(examplePatch)},
		},
		Rule{
			ID: "patch-level", Severity: Warning, Scope: ScopeTree, Site: true,
			Finds: "A patch without a level that only adds or deletes files, or that is no unified diff.",
			Why:   "EasyBuild guesses the level from a `+++` line that names a file of the source. Without one, the build stops.",
			Bad:   Example{Text: patched, Files: with(addition)},
			Good:  Example{Text: "patches = [('zlib.patch', 1)]\n", Files: with(addition)},
		}),
		Rule{
			ID: "patch-description", Severity: Error, Scope: ScopePR,
			Finds: "A patch whose first line is the `--- ` of its diff.",
			Why:   "Whoever updates the software must know what the patch is for, and whom to ask.",
			Bad:   Example{Text: patched, Files: with("--- a/Makefile\n+++ b/Makefile\n")},
			Good:  Example{Text: patched, Files: with(examplePatch)},
			needs: needsPatch, check: checkPatchDescription,
		},
	)
}

func checkPatchDescription(p *pass) {
	if strings.HasPrefix(p.src, "--- ") {
		p.report(text.Span{End: text.LineEnd(p.src, 0)}, "the patch has no description; start it with lines that say what it mends and who wrote it")
	}
}

func checkPatches(p *pass) {
	if !strings.Contains(p.src, "patch") {
		return
	}
	for _, list := range p.file.SourceLists() {
		for _, patch := range list.Sources {
			// Other files in patches are copied, and may be downloaded.
			if patch.IsPatch() && patch.Kind != easyconfig.KindOptionalPatch && strings.HasSuffix(patch.Name, ".patch") && patch.Err() == nil {
				p.checkPatch(patch)
			}
		}
	}
}

func (p *pass) checkPatch(patch easyconfig.Source) {
	file := p.findPatch(patch)
	sum, err := file.sum, file.err
	at := patch.Spec.Get("name").Or(patch.Spec.Index(0)).Or(patch.Spec).Site()
	switch {
	case err == nil:
		if !sumAccepts(patch.Checksum, patch, sum) {
			p.reportPatchSum(patch, sum)
		}
		hasLevel := patch.Spec.Index(1).Kind() == easyconfig.Int || patch.Spec.Get("level").Exists() || patch.Spec.Get("copy").Exists()
		if !file.namesOldFile && !hasLevel {
			p.reportAs("patch-level", at, "%s changes no file that EasyBuild could guess its level from; give the level, as in ('%[1]s', 1)", patch.Name)
		}
	case p.site && patch.IsURL():
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		folder := "beside this file"
		if software, elsewhere := patch.Location(); elsewhere {
			folder = "in " + easyconfig.Folder(software)
		}
		if p.searchesTrees() {
			folder += " or in a tree"
		}
		neighbours := func() []string { return p.namesIn(path.Dir(patchPlace(p.path, patch)), ".patch") }
		p.reportAs("patch-missing", at, "the patch %s is not %s%s", patch.Name, folder, p.suggestion(patch.Name, "; add it there, or correct its name", neighbours))
	default:
		p.reportAs("patch-missing", at, "the patch %s cannot be read: %v", patch.Name, err)
	}
}

// searchesTrees reports whether a patch may lie in another tree, where EasyBuild finds it and upstream's tests do not.
func (p *pass) searchesTrees() bool {
	_, inCheckout := checkoutRoot(p.path)
	return p.tree != nil && (p.site || !inCheckout)
}

// sumAccepts reports whether an entry of checksums lets a file with this SHA256 sum pass. Sums of other types do.
func sumAccepts(entry easyconfig.Value, file easyconfig.Source, sum string) bool {
	accepts := func(v easyconfig.Value) bool { return sumAccepts(v, file, sum) }
	const md5Length = 32
	switch entry.Kind() {
	case easyconfig.String:
		return entry.Text() == sum || len(entry.Text()) == md5Length
	case easyconfig.Dict:
		own := keyedSum(entry, file)
		return own.Exists() && accepts(own)
	case easyconfig.List:
		return !slices.ContainsFunc(itemsOf(entry), func(v easyconfig.Value) bool { return !accepts(v) })
	case easyconfig.Tuple:
		return listed(otherSumTypes, entry.Index(0).Text()) || slices.ContainsFunc(itemsOf(entry), accepts)
	}
	return true
}

func keyedSum(entry easyconfig.Value, file easyconfig.Source) easyconfig.Value {
	if sum := entry.Get(file.Key()); sum.Exists() {
		return sum
	}
	for key, sum := range entry.Entries() {
		if file.List.Resolve(key.Text()) == file.Key() {
			return sum
		}
	}
	return easyconfig.Value{}
}

func (p *pass) reportPatchSum(patch easyconfig.Source, sum string) {
	written := keyedSum(patch.Checksum, patch).Or(patch.Checksum)
	for key := range written.Entries() {
		p.reportAs("patch-checksum", key.Site(), "the checksum at the position of %s is keyed %s; rename the key, or put both lists in the same order",
			patch.Name, abridged(key))
		return
	}
	finding := p.reportAs("patch-checksum", written.Site(), "%s does not match this checksum; if the patch is as it should be, write %s", patch.Name, sum)
	// With a sum too many or too few, this one may well be another file's.
	if written.Kind() == easyconfig.String && patch.List.Checksums.Len() == len(patch.List.Sources) {
		finding.fix("write the patch's present sum", ifPossible(p.file.SetString(written, sum))...).changing("checksums", "exts_list", "components")
	}
}

// findPatch reads a patch, wherever it may lie.
func (p *pass) findPatch(patch easyconfig.Source) patchFile {
	file := p.patchAt(patchPlace(p.path, patch))
	if file.err != nil && p.searchesTrees() {
		software, _ := patch.Location()
		place, ok := p.tree.Holds(software, patch.Name)
		if !ok && p.opts.Installed != nil {
			place, ok = p.opts.Installed(software, patch.Name)
		}
		if ok {
			file = p.patchAt(strings.TrimPrefix(place, "/"))
		}
	}
	return file
}
