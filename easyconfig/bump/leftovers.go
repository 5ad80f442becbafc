package bump

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// maxLeftovers keeps a bundle with a common version number from drowning the output.
const maxLeftovers = 10

// pointOutLeftovers names the strings that still spell out what has changed. Whether
// they should follow cannot be told, except that a source must not stay the old one.
func (u *update) pointOutLeftovers() error {
	stale, seen := u.staleTexts(), map[int]bool{}
	newVersion := u.File.Version() != u.Base.Version()
	for name, param := range u.File.Params() {
		if slices.Contains([]string{"version", "toolchain", "dependencies", "builddependencies", "patches", "checksums", "crates"}, name) {
			continue
		}
		isSource := name == "sources" || name == "source_urls"
		for value := range param.Strings() {
			what, held := u.leftover(value.Text(), stale, newVersion && isSource, name == "exts_list" || name == "components")
			if what == "" || len(seen) == maxLeftovers {
				continue
			}
			line := u.lineOf(value, held)
			if seen[line] {
				continue
			}
			seen[line] = true
			report := u.Remarks.Note
			if isSource && newVersion && (held == u.Base.Version() || what == "commit") {
				report = u.Remarks.Open
			}
			report(remark.Value, "line %d: %s still holds the old %s %s", line, name, what, held)
		}
	}
	return nil
}

// staleText is a version that the update has left behind.
type staleText struct{ what, text string }

func (u *update) staleTexts() []staleText {
	var stale []staleText
	add := func(what, before, after string) {
		// A short number would be found everywhere.
		if before != after && len(before) >= len("1.0") && !strings.Contains(u.File.FileName(), "-"+before) {
			stale = append(stale, staleText{what, before})
		}
	}
	add("version", u.Base.Version(), u.File.Version())
	if !u.Base.Toolchain().IsSystem() {
		add("toolchain version", u.Base.Toolchain().Version, u.target.Version)
	}
	for _, before := range u.Base.Dependencies() {
		if after, ok := u.File.Dependency(before.Name); ok && strings.Count(before.Version, ".") > 1 {
			add("version of "+before.Name, before.Version, after.Version)
		}
	}
	if before, ok := u.Base.Templates().Lookup("pyshortver"); ok {
		after, _ := u.File.Templates().Lookup("pyshortver")
		add("Python", "python"+before, "python"+after)
	}
	return stale
}

// leftover finds something stale in a text. Among extensions only the file's own version counts.
func (u *update) leftover(s string, stale []staleText, commits, amongParts bool) (what, held string) {
	if strings.HasSuffix(s, ".patch") {
		return "", ""
	}
	for _, candidate := range stale {
		if holds(s, candidate.text) && (!amongParts || candidate.what == "version") {
			return candidate.what, candidate.text
		}
	}
	if commits {
		for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune("/.-_=", r) }) {
			if isCommit(word) && !strings.Contains(u.File.Version(), word[:7]) {
				return "commit", word
			}
		}
	}
	return "", ""
}

// holds reports whether s has the version as a whole, not as part of a longer number.
func holds(s, version string) bool {
	const digits = "0123456789"
	for from := 0; ; from++ {
		at := strings.Index(s[from:], version)
		if at < 0 {
			return false
		}
		from += at
		before, after := strings.TrimSuffix(s[:from], "."), strings.TrimPrefix(s[from+len(version):], ".")
		if strings.TrimRight(before, digits) == before && strings.TrimLeft(after, digits) == after {
			return true
		}
	}
}

func isCommit(word string) bool {
	return len(word) >= 7 && len(word) <= 40 && strings.Trim(word, "0123456789abcdef") == "" &&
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
