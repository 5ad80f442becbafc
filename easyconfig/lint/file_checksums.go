package lint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// The files of the examples. exampleSum stands for any archive's.
const (
	exampleSum      = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
	examplePatch    = "Use the system's zlib.\n--- a/Makefile\n+++ b/Makefile\n"
	examplePatchSum = "9ea0001c47c0476f1c6a26bba9c627e208c36a0ae0307ec970b3f811f3ff07eb"
)

func checksumRules() []Rule {
	const patched = "sources = [SOURCE_TAR_GZ]\npatches = ['zlib.patch']\nchecksums = [\n    '" + exampleSum + "',\n"
	files := map[string]string{"d/Demo/zlib.patch": examplePatch}
	return together(needsValues, checkChecksums,
		Rule{
			ID: "checksum-count", Severity: Error, Scope: ScopePR,
			Finds: "More or fewer checksums than sources, crates and patches, at top level or in a component or extension. " +
				"Where there are none, the entries of a `checksums.json` beside the file count.",
			Why:  "Checksums go by position, so one file is not verified or is compared with the sum of another. `ebsmith checksum` fills them in.",
			Fix:  "Appends the sums of patches that lie beside the file, when theirs are the only ones missing.",
			Bad:  Example{Text: patched + "]\n", Files: files},
			Good: Example{Text: patched + "    '" + examplePatchSum + "',\n]\n", Files: files},
		},
		Rule{
			ID: "checksum-not-sha256", Severity: Error, Scope: ScopePR,
			Finds: "A checksum that is not 64 hexadecimal digits in lower case. `None` passes.",
			Why:   "Weaker sums can be forged, and EasyBuild compares the text as it is.",
			Fix:   "Writes a SHA256 sum in lower case.",
			Bad:   Example{Text: "sources = [SOURCE_TAR_GZ]\nchecksums = ['" + strings.ToUpper(exampleSum) + "']\n"},
			Good:  Example{Text: "sources = [SOURCE_TAR_GZ]\nchecksums = ['" + exampleSum + "']\n"},
		},
	)
}

// A sumList is a list of checksums as upstream counts it, which for an extension ignores the default options.
type sumList struct {
	*easyconfig.SourceList
	owner, param     string
	at               text.Span // where to report a list that is absent
	sums             easyconfig.Value
	sources, patches int
	inspected        int // how many sums upstream looks at
}

func checkChecksums(p *pass) {
	for _, files := range p.file.SourceLists() {
		list := p.sumListOf(files)
		if !p.exempt("checksum-count") && p.canCount(files) {
			p.checkSumCount(list)
		}
		if !p.exempt("checksum-not-sha256") {
			p.checkSumFormats(list)
		}
	}
	for _, entry := range p.file.Param("exts_list").Items() {
		if entry.IsSequence() && entry.Len() == 1 && !p.exempt("checksum-count") {
			p.reportAs("checksum-count", entry.Site(), "as a tuple, %s needs a version and a checksum; write the bare name if it has no source", abridged(entry))
		}
	}
}

// canCount is false while a list of files is no list, which is a finding of its own.
func (p *pass) canCount(files *easyconfig.SourceList) bool {
	for _, name := range [...]string{"sources", "patches"} {
		written := files.Owner.Option(name)
		if files.Scope == easyconfig.TopLevel {
			written = p.file.Param(name)
		}
		if written.Kind() == easyconfig.String && (name == "patches" || files.Scope != easyconfig.InExtension) {
			return false
		}
	}
	return true
}

func (p *pass) sumListOf(files *easyconfig.SourceList) sumList {
	list := sumList{SourceList: files, sums: files.Checksums, at: files.Owner.Entry.Index(0).Site()}
	for _, file := range files.Sources {
		if file.IsPatch() {
			list.patches++
		} else {
			list.sources++
		}
	}
	list.inspected = len(files.Sources)
	switch own := files.Owner.Options; files.Scope {
	case easyconfig.TopLevel:
		list.owner, list.param = "the file", "checksums"
		list.at = p.paramSpan("sources", "data_sources", "crates", "patches", "postinstallpatches")
		if p.file.Param("sources").Truth() {
			list.sources += p.file.Param("data_sources").Len()
		}
	case easyconfig.InComponent:
		list.owner, list.param = "the component "+files.Owner.Name, "components"
	case easyconfig.InExtension:
		list.owner, list.param = "the extension "+files.Owner.Name, "exts_list"
		list.sums, list.sources = own.Get("checksums"), 1
		if own.Get("nosource").Truth() {
			list.sources = 0
		}
		list.patches = own.Get("patches").Len() + own.Get("postinstallpatches").Or(own.Get("post_install_patches")).Len()
		list.inspected = min(own.Get("sources").Len(), 1) + list.patches
	}
	return list
}

func (p *pass) checkSumCount(list sumList) {
	have, want, at := list.sums.Len(), list.sources+list.patches, list.at
	if list.sums.Exists() {
		at = list.sums.Site()
	}
	switch {
	case list.sums.Kind() == easyconfig.String && list.Scope != easyconfig.InExtension && list.sums.Truth():
		p.reportAs("checksum-count", at, "checksums is a string, so each character counts as one; put it in square brackets").
			fix("put it in a list", bracketed(at)...).changing(list.param, "default_component_specs")
		return
	case list.sums.Kind() == easyconfig.String:
		have = 1
	case have == 0:
		have = p.listedInJSON(list)
	}
	counts := fmt.Sprintf("%s has %s for %s and %s", list.owner,
		plural(have, "checksum", "checksums"), plural(list.sources, "source", "sources"), plural(list.patches, "patch", "patches"))
	if have > want {
		p.reportAs("checksum-count", list.sums.Index(want).Or(list.sums).Site(), "%s; remove those of files that it no longer uses", counts).
			standsFor(slices.Repeat([]string{"a sum too many"}, have-want)...)
	} else if have < want {
		p.reportAs("checksum-count", at, "%s%s; run ebsmith checksum", counts, firstWithoutSum(list)).
			standsFor(slices.Repeat([]string{"a sum too few"}, want-have)...).
			fix("add the sums of the patches", p.patchSumAdditions(list)...).changing(list.param)
	} else if last := len(list.Sources) - 1; last >= 0 && list.Sources[last].Kind == easyconfig.KindOptionalPatch {
		name := list.Sources[last].Name
		if !slices.ContainsFunc(itemsOf(list.sums), func(entry easyconfig.Value) bool { return keyedSum(entry, list.Sources[last]).Exists() }) {
			p.reportAs("checksum-count", at, "no checksum is keyed %s; write its sum as a dict, so that it can be left out with the patch", name)
		}
	}
}

// firstWithoutSum names the file that lacks a checksum, if the keys of the others tell.
func firstWithoutSum(list sumList) string {
	keyed := map[string]bool{}
	for _, entry := range list.sums.Items() {
		if entry.Kind() != easyconfig.Dict {
			return ""
		}
		for key := range entry.Entries() {
			keyed[list.Resolve(key.Text())] = true
		}
	}
	i := slices.IndexFunc(list.Sources, func(s easyconfig.Source) bool { return s.Name != "" && !keyed[s.Key()] })
	if i < 0 {
		return ""
	}
	return ", and none for " + list.Sources[i].Key()
}

// listedInJSON counts the files of a list that the checksums.json beside the easyconfig has.
func (p *pass) listedInJSON(list sumList) (count int) {
	name := beside(p.path, "checksums.json")
	sums := p.listedSums.Get(name, func() (sums map[string]json.RawMessage) {
		if src, err := readSource(p.opts.FS, name); err != nil || json.Unmarshal([]byte(src), &sums) != nil {
			return nil
		}
		return sums
	})
	for _, file := range list.Sources {
		if _, ok := sums[file.Name]; ok {
			count++
		}
	}
	return count
}

func (p *pass) checkSumFormats(list sumList) {
	if list.sums.Kind() == easyconfig.Dict && list.Scope == easyconfig.TopLevel && list.sums.Truth() {
		p.reportAs("checksum-not-sha256", list.sums.Site(), "checksums is a dict, so its keys count as the sums; write a list with a dict for each file")
	}
	for i := range min(list.inspected, max(list.sums.Len(), 1)) {
		entry := list.sums.Index(i)
		if list.sums.Kind() == easyconfig.String && list.Scope == easyconfig.InExtension {
			entry = list.sums
		}
		if entry.Kind() != easyconfig.Dict {
			p.checkSumChoices(entry, list.param)
		}
		for _, choices := range entry.Entries() {
			p.checkSumChoices(choices, list.param)
		}
	}
}

// checkSumChoices looks at a sum, a tuple of sums of which one must match, or a pair of a type and a sum.
func (p *pass) checkSumChoices(v easyconfig.Value, param string) {
	switch first := v.Index(0).Text(); {
	case v.Kind() != easyconfig.Tuple:
		p.checkSumFormat(v, param)
	case v.Len() == 2 && first == "sha256":
		p.checkSumFormat(v.Index(1), param)
	case v.Len() == 2 && listed(otherSumTypes, first):
		p.reportAs("checksum-not-sha256", v.Site(), "this checksum is of the type %s; replace it by the SHA256 sum, with ebsmith checksum --force", first)
	default:
		for _, choice := range v.Items() {
			p.checkSumFormat(choice, param)
		}
	}
}

const otherSumTypes = "adler32 crc32 md5 sha1 sha512 size"

func (p *pass) checkSumFormat(v easyconfig.Value, param string) {
	const id = "checksum-not-sha256"
	sum := v.Text()
	switch mended := strings.ToLower(strings.TrimSpace(sum)); {
	case v.Kind() <= easyconfig.None, isSHA256(sum):
	case v.Kind() != easyconfig.String:
		p.reportAs(id, v.Site(), "%s cannot stand for a checksum here; write one sum, or a tuple of sums of which one must match", described(v))
	case sum == "":
		p.reportAs(id, v.Site(), "this checksum is empty; run ebsmith checksum to fill it in")
	case isSHA256(mended):
		p.reportAs(id, v.Site(), "this checksum has capitals or blanks, so it never matches; write it in lower case, without blanks").
			fix("write the sum in lower case", ifPossible(p.file.SetString(v, mended))...).changing(param)
	default:
		p.reportAs(id, v.Site(), "%s, of length %d, is no SHA256 sum of 64 hexadecimal digits; replace it, with ebsmith checksum --force",
			abridged(v), len(sum))
	}
}

func isSHA256(sum string) bool { return len(sum) == 64 && strings.Trim(sum, "0123456789abcdef") == "" }
