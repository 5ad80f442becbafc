package pep

import (
	"strings"

	"deps.dev/util/pypi"
)

// SplitFileName returns the project and the version that the name of a wheel or of a
// source archive spells, or false if it is neither.
func SplitFileName(file string) (project, version string, ok bool) {
	if IsWheel(file) {
		wheel, err := pypi.ParseWheelName(file)
		if err == nil {
			_, err = ParseVersion(wheel.Version)
		}
		if err != nil {
			return "", "", false
		}
		return wheel.Name, wheel.Version, true
	}
	stem := strings.TrimSuffix(file, ArchiveSuffix(file))
	if stem == file {
		return "", "", false
	}
	at := strings.LastIndexByte(stem, '-')
	if at <= 0 {
		return "", "", false
	}
	// Old uploads spell versions such as 1.0-1 with a hyphen, and a name may end in a number.
	if before := strings.LastIndexByte(stem[:at], '-'); before > 0 && strings.Contains(stem[before:at], ".") {
		if _, err := ParseVersion(stem[before+1:]); err == nil {
			at = before
		}
	}
	if _, err := ParseVersion(stem[at+1:]); err != nil {
		return "", "", false
	}
	return stem[:at], stem[at+1:], true
}

// ArchiveSuffix returns the ending that makes file a source archive, or "".
func ArchiveSuffix(file string) string {
	for _, suffix := range []string{".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz"} {
		if strings.HasSuffix(file, suffix) {
			return suffix
		}
	}
	return ""
}
