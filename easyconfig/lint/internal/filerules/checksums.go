package filerules

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// The files of the examples. exampleSum stands for any archive's.
const (
	ExampleSum      = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
	ExamplePatch    = "Use the system's zlib.\n--- a/Makefile\n+++ b/Makefile\n"
	ExamplePatchSum = "9ea0001c47c0476f1c6a26bba9c627e208c36a0ae0307ec970b3f811f3ff07eb"
)

// ChecksumRules are about the number and the form of checksums.
func ChecksumRules() []lint.Rule {
	const patched = "sources = [SOURCE_TAR_GZ]\npatches = ['zlib.patch']\nchecksums = [\n    '" + ExampleSum + "',\n"
	files := map[string]string{"d/Demo/zlib.patch": ExamplePatch}
	return lint.Together(lint.NeedsValues, checkChecksums,
		lint.Rule{
			ID: "checksum-count", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "More or fewer checksums than sources, crates and patches, at top level or in a component or extension. " +
				"Where there are none, the entries of a `checksums.json` beside the file count.",
			Why:  "Checksums go by position, so one file is not verified or is compared with the sum of another. `ebsmith checksum` fills them in.",
			Fix:  "Appends the sums of patches that lie beside the file, when theirs are the only ones missing.",
			Bad:  lint.Example{Text: patched + "]\n", Files: files},
			Good: lint.Example{Text: patched + "    '" + ExamplePatchSum + "',\n]\n", Files: files},
		},
		lint.Rule{
			ID: "checksum-not-sha256", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "A checksum that is not 64 hexadecimal digits in lower case. `None` passes.",
			Why:   "Weaker sums can be forged, and EasyBuild compares the text as it is.",
			Fix:   "Writes a SHA256 sum in lower case.",
			Bad:   lint.Example{Text: "sources = [SOURCE_TAR_GZ]\nchecksums = ['" + strings.ToUpper(ExampleSum) + "']\n"},
			Good:  lint.Example{Text: "sources = [SOURCE_TAR_GZ]\nchecksums = ['" + ExampleSum + "']\n"},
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

func checkChecksums(p *lint.Pass) {
	for _, files := range p.File.SourceLists() {
		list := sumListOf(p, files)
		if !exempt(p, "checksum-count") && canCount(p, files) {
			checkSumCount(p, list)
		}
		if !exempt(p, "checksum-not-sha256") {
			checkSumFormats(p, list)
		}
	}
	for _, entry := range p.File.Param("exts_list").Items() {
		if entry.IsSequence() && entry.Len() == 1 && !exempt(p, "checksum-count") {
			p.ReportAs("checksum-count", entry.Site(), "as a tuple, %s needs a version and a checksum; write the bare name if it has no source", inspect.Abridged(entry))
		}
	}
}

// canCount is false while a list of files is no list, which is a finding of its own.
func canCount(p *lint.Pass, files *easyconfig.SourceList) bool {
	for _, name := range [...]string{"sources", "patches"} {
		written := files.Owner.Option(name)
		if files.Scope == easyconfig.TopLevel {
			written = p.File.Param(name)
		}
		if written.Kind() == easyconfig.String && (name == "patches" || files.Scope != easyconfig.InExtension) {
			return false
		}
	}
	return true
}

func sumListOf(p *lint.Pass, files *easyconfig.SourceList) sumList {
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
		list.at = inspect.ParamSpan(p, "sources", "data_sources", "crates", "patches", "postinstallpatches")
		if p.File.Param("sources").Truth() {
			list.sources += p.File.Param("data_sources").Len()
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

func checkSumCount(p *lint.Pass, list sumList) {
	have, want, at := list.sums.Len(), list.sources+list.patches, list.at
	if list.sums.Exists() {
		at = list.sums.Site()
	}
	switch {
	case list.sums.Kind() == easyconfig.String && list.Scope != easyconfig.InExtension && list.sums.Truth():
		p.ReportAs("checksum-count", at, "checksums is a string, so each character counts as one; put it in square brackets").
			WithFix("put it in a list", inspect.Bracketed(at)...).Changing(list.param, "default_component_specs")
		return
	case list.sums.Kind() == easyconfig.String:
		have = 1
	case have == 0:
		have = listedInJSON(p, list)
	}
	counts := fmt.Sprintf("%s has %s for %s and %s", list.owner,
		words.Count(have, "checksum"), words.Count(list.sources, "source"), words.Count(list.patches, "patch"))
	if have > want {
		p.ReportAs("checksum-count", list.sums.Index(want).Or(list.sums).Site(), "%s; remove those of files that it no longer uses", counts).
			StandsFor(slices.Repeat([]string{"a sum too many"}, have-want)...)
	} else if have < want {
		p.ReportAs("checksum-count", at, "%s%s; run ebsmith checksum", counts, firstWithoutSum(list)).
			StandsFor(slices.Repeat([]string{"a sum too few"}, want-have)...).
			WithFix("add the sums of the patches", patchSumAdditions(p, list)...).Changing(list.param)
	} else if last := len(list.Sources) - 1; last >= 0 && list.Sources[last].Kind == easyconfig.KindOptionalPatch {
		name := list.Sources[last].Name
		if !slices.ContainsFunc(inspect.ItemsOf(list.sums), func(entry easyconfig.Value) bool { return list.Sources[last].KeyedSum(entry).Exists() }) {
			p.ReportAs("checksum-count", at, "no checksum is keyed %s; write its sum as a dict, so that it can be left out with the patch", name)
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

// checksumsJSON is the path of such a file.
type checksumsJSON string

// listedInJSON counts the files of a list that the checksums.json beside the easyconfig has.
func listedInJSON(p *lint.Pass, list sumList) (count int) {
	name := lint.Beside(p.Path, "checksums.json")
	sums := lint.Shared(p, checksumsJSON(name), func() (sums map[string]json.RawMessage) {
		if src, err := lint.ReadSource(p.Options.FS, name); err != nil || json.Unmarshal([]byte(src), &sums) != nil {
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

func checkSumFormats(p *lint.Pass, list sumList) {
	if list.sums.Kind() == easyconfig.Dict && list.Scope == easyconfig.TopLevel && list.sums.Truth() {
		p.ReportAs("checksum-not-sha256", list.sums.Site(), "checksums is a dict, so its keys count as the sums; write a list with a dict for each file")
	}
	for i := range min(list.inspected, max(list.sums.Len(), 1)) {
		entry := list.sums.Index(i)
		if list.sums.Kind() == easyconfig.String && list.Scope == easyconfig.InExtension {
			entry = list.sums
		}
		if entry.Kind() != easyconfig.Dict {
			checkSumChoices(p, entry, list.param)
		}
		for _, choices := range entry.Entries() {
			checkSumChoices(p, choices, list.param)
		}
	}
}

// checkSumChoices looks at a sum, a tuple of sums of which one must match, or a pair of a type and a sum.
func checkSumChoices(p *lint.Pass, v easyconfig.Value, param string) {
	switch first := v.Index(0).Text(); {
	case v.Kind() != easyconfig.Tuple:
		checkSumFormat(p, v, param)
	case v.Len() == 2 && first == "sha256":
		checkSumFormat(p, v.Index(1), param)
	case v.Len() == 2 && inspect.Listed(otherSumTypes, first):
		p.ReportAs("checksum-not-sha256", v.Site(), "this checksum is of the type %s; replace it by the SHA256 sum, with ebsmith checksum --force", first)
	default:
		for _, choice := range v.Items() {
			checkSumFormat(p, choice, param)
		}
	}
}

const otherSumTypes = "adler32 crc32 md5 sha1 sha512 size"

func checkSumFormat(p *lint.Pass, v easyconfig.Value, param string) {
	const id = "checksum-not-sha256"
	sum := v.Text()
	switch mended := strings.ToLower(strings.TrimSpace(sum)); {
	case v.Kind() <= easyconfig.None, isSHA256(sum):
	case v.Kind() != easyconfig.String:
		p.ReportAs(id, v.Site(), "%s cannot stand for a checksum here; write one sum, or a tuple of sums of which one must match", inspect.Described(v))
	case sum == "":
		p.ReportAs(id, v.Site(), "this checksum is empty; run ebsmith checksum to fill it in")
	case isSHA256(mended):
		p.ReportAs(id, v.Site(), "this checksum has capitals or blanks, so it never matches; write it in lower case, without blanks").
			WithFix("write the sum in lower case", inspect.IfPossible(p.File.SetString(v, mended))...).Changing(param)
	default:
		p.ReportAs(id, v.Site(), "%s, of length %d, is no SHA256 sum of 64 hexadecimal digits; replace it, with ebsmith checksum --force",
			inspect.Abridged(v), len(sum))
	}
}

func isSHA256(sum string) bool { return len(sum) == 64 && strings.Trim(sum, "0123456789abcdef") == "" }
