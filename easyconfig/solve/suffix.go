package solve

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// mentions returns the software versions that a suffix such as -CUDA-12.4.0-METIS-5.1.0 spells out.
func mentions(suffix string) map[string]string {
	var found map[string]string
	for parts, i := strings.Split(suffix, "-"), 2; i < len(parts); i++ {
		if startsWithDigit(parts[i]) && !startsWithDigit(parts[i-1]) {
			if found == nil {
				found = map[string]string{}
			}
			found[parts[i-1]] = parts[i]
		}
	}
	return found
}

// shape is a suffix without its versions, which is what stays the same from one generation to the next.
func shape(suffix string) string {
	parts := strings.Split(suffix, "-")
	for i, part := range parts {
		if i > 1 && (startsWithDigit(part) || strings.HasPrefix(part, "%(")) {
			parts[i] = "#"
		}
	}
	return strings.Join(parts, "-")
}

// SameVariant reports whether two suffixes differ at most in the versions that they name.
func SameVariant(a, b string) bool { return shape(a) == shape(b) }

func startsWithDigit(s string) bool { return s != "" && text.IsDigit(s[0]) }

// agree reports whether two versions are the same, or one is short for the other, as Java's 17 is.
func agree(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+".") || strings.HasPrefix(b, a+".")
}

// suffixFollowing rewrites the versions in the suffix of a missing build to those that were picked.
func suffixFollowing(suffix string, picks []Pick) string {
	for _, pick := range picks {
		if old, ok := mentions(suffix)[pick.Name]; ok && !agree(old, pick.Version) {
			suffix = strings.Replace(suffix, "-"+pick.Name+"-"+old, "-"+pick.Name+"-"+pick.Version, 1)
		}
	}
	return suffix
}
