package fill

import (
	"regexp"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// VersionIn returns the version that the address of a source spells, or "".
func VersionIn(name, address string) string {
	folder, file := splitAddress(address)
	stem := strings.TrimSuffix(file, archiveSuffix(file))
	if len(stem) > len(name) && strings.EqualFold(stem[:len(name)], name) && !text.IsDigit(stem[len(name)]) {
		stem = stem[len(name):] // digits in the name are no version
	}
	number := regexp.MustCompile(`(?:^|[-_/])[vV]?(\d+(?:\.\d+)+(?:-\d+|\.?(?:a|b|rc|post)\d+|[a-z])?|\d{8})(?:$|[-_./])`)
	_, route, _ := strings.Cut(strings.TrimPrefix(folder[strings.Index(folder, ":")+1:], "//"), "/")
	for _, place := range []string{stem, route} {
		if m := number.FindStringSubmatch(place); m != nil {
			return m[1]
		}
	}
	return ""
}

// series is the first two numbers of the version.
func (s Software) series() string {
	parts := strings.SplitN(s.Version, ".", 3)
	return strings.Join(parts[:min(2, len(parts))], ".")
}

func (s Software) versioned(text string) string { return s.versionedAfter("", text) }

// versionedAfter quotes prefix and text, with the version in text replaced so that it follows an update.
func (s Software) versionedAfter(prefix, text string) string {
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL { // the numbers of a host are no version
		host, route, _ := strings.Cut(rest, "/")
		prefix, text = prefix+scheme+"://"+host, "/"+route
	}
	text = replaceNumber(escapeTemplates(text), s.Version, "%(version)s")
	if series := s.series(); series != s.Version {
		text = replaceNumber(text, series, "%(version_major_minor)s")
	}
	for _, separator := range []string{"_", "-"} {
		const mark = "\x00"
		parts := strings.Split(replaceNumber(text, strings.ReplaceAll(s.Version, ".", separator), mark), mark)
		if len(parts) == 2 && strings.Contains(s.Version, ".") {
			format := strings.ReplaceAll(prefix+parts[0], "%", "%%") + "%s" + strings.ReplaceAll(parts[1], "%", "%%")
			return pattern(format) + " % version.replace('.', '" + separator + "')"
		}
	}
	return pattern(prefix + text)
}

// replaceNumber replaces a version where it is not part of a longer number or of a word.
func replaceNumber(text, number, with string) string {
	var b strings.Builder
	for done := 0; ; {
		at := strings.Index(text[done:], number)
		if at < 0 || number == "" {
			return b.String() + text[done:]
		}
		before, after := text[:done+at], text[done+at+len(number):]
		b.WriteString(text[done : done+at])
		if standsAlone(before, number, after) {
			b.WriteString(with)
		} else {
			b.WriteString(number)
		}
		done += at + len(number)
	}
}

func standsAlone(before, number, after string) bool {
	before, after = strings.TrimSuffix(before, "."), strings.TrimPrefix(after, ".")
	if after != "" && text.IsDigit(after[0]) {
		return false
	}
	if before == "" {
		return true
	}
	last := before[len(before)-1]
	// A version of one number, such as the 2 of "bz2", needs a separator before it.
	return !text.IsDigit(last) && (strings.ContainsAny(number, "._-") || strings.IndexByte("/-_=v", last) >= 0)
}
