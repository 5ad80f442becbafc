package bump

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxLeftovers keeps a bundle with a common version number from drowning the output.
const maxLeftovers = 10

var (
	// settledParams have been dealt with, or are by a later step.
	settledParams = []string{"version", "toolchain", "versionsuffix", "dependencies", "builddependencies", "hiddendependencies", "multi_deps", "patches", "checksums", "crates"}
	// proseParams are for people to read, and so break no build.
	proseParams = []string{
		"description", "homepage", "docurls", "whatis", "usage", "examples", "citing", "site_contacts", "upstream_contacts",
		"software_license_urls", "download_instructions", "modloadmsg", "build_info_msg",
	}
)

// pointOutLeftovers names the strings that still spell out what has changed. That is an open point where it
// reaches the build and is unlikely to be chance, and else a note.
func (u *update) pointOutLeftovers() error {
	own := u.ownSpellings()
	all := slices.Concat(own, u.dependencySpellings())
	if wheel, changed := u.wheelTags(); changed {
		all = append(all, wheel)
	}
	seen, counts := map[int]bool{}, map[bool]int{}
	for name, param := range u.File.Params() {
		if slices.Contains(settledParams, name) {
			continue
		}
		for value, version := range u.stringsOf(name, param) {
			left, open := u.leftover(name, value.Text(), version, all)
			if left.old == "" || counts[open] == maxLeftovers {
				continue
			}
			if line := u.lineOf(value, left.old); !seen[line] {
				seen[line], counts[open] = true, counts[open]+1
				said := remark.Remark{Kind: remark.Value, Open: open, Text: fmt.Sprintf("line %d: %s still holds the old %s %s", line, name, left.what.label, left.old)}
				if left.what == commit {
					said.Kind = remark.Source
				}
				u.Remarks.Add(said)
			}
		}
	}
	return nil
}

// stringsOf yields the strings in a parameter, each with the version of the extension or component that it belongs to.
func (u *update) stringsOf(name string, param easyconfig.Value) iter.Seq2[easyconfig.Value, string] {
	return func(yield func(easyconfig.Value, string) bool) {
		parts := map[string][]easyconfig.Extension{"exts_list": u.File.Extensions(), "components": u.File.Components()}[name]
		if parts == nil {
			parts = []easyconfig.Extension{{Entry: param}}
		}
		for _, part := range parts {
			sums := part.Options.Get("checksums").Site()
			for value := range part.Entry.Strings() {
				if !sums.Contains(value.Site()) && !yield(value, part.Version) {
					return
				}
			}
		}
	}
}

// leftover finds something old in a string of a parameter. partVersion is "" outside extensions and components.
func (u *update) leftover(param, s, partVersion string, spellings []spelling) (left spelling, open bool) {
	if strings.HasSuffix(s, ".patch") {
		return spelling{}, false
	}
	isSource := param == "sources" || param == "source_urls"
	for _, candidate := range spellings {
		software, ofDependency := candidate.what.dependency, candidate.what.dependency != ""
		isOwn, named := candidate.what == ownVersion, ofDependency && strings.Contains(strings.ToLower(s), strings.ToLower(software))
		switch {
		case !candidate.isIn(s):
		case strings.Contains(partVersion, candidate.old): // the part's own version, which is the same by chance or on purpose
			if isOwn && partVersion == candidate.old {
				return candidate, false
			}
		case candidate.distinct || named || isOwn && isSource && candidate.old == u.Base.Version():
			return candidate, !slices.Contains(proseParams, param)
		case isOwn && candidate.old == u.Base.Version() || candidate.what == toolchainVersion:
			left = candidate
		case ofDependency && partVersion == "" && strings.HasSuffix(param, "opts"):
			left = candidate
		}
	}
	if version := u.File.Version(); version != u.Base.Version() && (isSource || partVersion == version) {
		for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune("/.-_=", r) }) {
			if isCommit(word) && !strings.Contains(version, word[:7]) && (partVersion == "" || len(word) == len(s) || strings.Contains(s, word+".")) {
				return spelling{what: commit, old: word}, true
			}
		}
	}
	return left, false
}

func isCommit(word string) bool {
	return len(word) >= 7 && len(word) <= 40 && text.IsHex(word) &&
		strings.ContainsAny(word, "abcdef") && strings.ContainsAny(word, "0123456789")
}

// lineOf returns the line that spells out a text: within the value, or else where the file first does.
func (u *update) lineOf(value easyconfig.Value, held string) int {
	src, offset := u.File.Source(), value.Span().Start
	if at := strings.Index(value.Span().Of(src), held); at >= 0 {
		offset += at
	} else if at := strings.Index(src[:offset], held); at >= 0 {
		offset = at
	}
	return u.File.Lines().Position(offset).Line
}
