package bump

import (
	"slices"
	"strings"
)

// A spelling is one way in which a text may name a version that has changed.
type spelling struct {
	what     subject
	old, new string
	// distinct tells that it is too long, or too special, to stand there by chance.
	distinct bool
}

// A subject is the thing that has changed.
type subject struct {
	label      string // for messages
	dependency string // if it is the version of one
}

var (
	ownVersion       = subject{label: "version"}
	toolchainVersion = subject{label: "toolchain version"}
	wheelTag         = subject{label: "Python"}
	commit           = subject{label: "commit"}
)

const digits = "0123456789"

func partsOf(version string) []string {
	return strings.FieldsFunc(version, func(r rune) bool { return strings.ContainsRune("._-", r) })
}

func isCompactDate(s string) bool { return len(s) == len("20240829") && strings.Trim(s, digits) == "" }

// spellingsOf returns a version as it is, then with other separators or none, as in 2_3_1, 231 and 2024-08-29.
func spellingsOf(old, fresh string) []spelling {
	before, after := partsOf(old), partsOf(fresh)
	if isCompactDate(old) && isCompactDate(fresh) {
		before, after = []string{old[:4], old[4:6], old[6:]}, []string{fresh[:4], fresh[4:6], fresh[6:]}
	}
	distinct := len(before) > 2 || len(old) > len("2024.1")
	all := []spelling{{ownVersion, old, fresh, distinct}}
	for _, separator := range []string{"_", "-", "."} {
		all = append(all,
			spelling{ownVersion, strings.ReplaceAll(old, ".", separator), strings.ReplaceAll(fresh, ".", separator), distinct},
			spelling{ownVersion, strings.Join(before, separator), strings.Join(after, separator), distinct})
	}
	// Without separators there is no telling how a version of another form is written.
	if joined := strings.Join(before, ""); len(before) == len(after) {
		all = append(all, spelling{ownVersion, joined, strings.Join(after, ""), len(joined) > len("2024")})
	}
	// A short number would be found everywhere.
	return slices.DeleteFunc(all, func(s spelling) bool { return len(s.old) < len("1.0") || s.old == s.new })
}

// minorSeries returns the first two numbers of a version, or "".
func minorSeries(version string) string {
	if parts := strings.SplitN(version, ".", 3); len(parts) > 1 {
		return parts[0] + "." + parts[1]
	}
	return ""
}

// applyTo rewrites the places where s has the old spelling as a whole, not as part of a longer number or of the new one.
func (sp spelling) applyTo(s string) string {
	joins := "."
	if strings.Contains(sp.old, "_") {
		joins = "._"
	}
	var out strings.Builder
	for from := 0; ; {
		at := strings.Index(s[from:], sp.old)
		if at < 0 {
			return out.String() + s[from:]
		}
		at += from
		end, within := at+len(sp.old), strings.Index(sp.new, sp.old)
		before, after := s[max(0, at-2):at], s[end:min(len(s), end+2)]
		continues := strings.ContainsAny(sp.old[:1], digits) && endsInDigit(strings.TrimSuffix(before, ".")) ||
			strings.IndexAny(strings.TrimLeft(after, joins), digits) == 0
		if continues || within >= 0 && at >= within && strings.HasPrefix(s[at-within:], sp.new) {
			out.WriteString(s[from:end])
		} else {
			out.WriteString(s[from:at] + sp.new)
		}
		from = end
	}
}

func (sp spelling) isIn(s string) bool { return sp.applyTo(s) != s }

func endsInDigit(s string) bool { return strings.TrimRight(s, digits) != s }
