package fill

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/templates"
)

var readmes = []string{"README.md", "README.rst", "README", "README.txt"}

// Reads reports whether choosing or filling in may need the text of the file at this path of an archive.
func Reads(set *templates.Set, file string) bool {
	return buildfile.IsBuildFile(file) || slices.Contains(readmes, path.Base(file)) || set.Reads(file)
}

// Choose picks the template for a source and says why. The archive is nil if the file is none, or was not fetched.
func Choose(set *templates.Set, address string, archive Archive) (t *templates.Template, reason string) {
	switch _, file := splitAddress(address); {
	case strings.HasSuffix(file, ".whl"):
		return set.Usual("PythonPackage"), "the source is a wheel"
	case archive != nil && !strings.HasSuffix(file, ".jar"):
		return set.Detect(archive)
	case isPyPI(address):
		return set.Usual("PythonPackage"), "the source is on PyPI"
	case isCRAN(address):
		return set.Usual("RPackage"), "the source is on CRAN"
	case address == "" || archiveSuffix(file) != "":
		return set.Usual("ConfigureMake"), "there is no archive to look into, and it is the most common"
	}
	return set.Usual("Binary"), "the source is no archive"
}
