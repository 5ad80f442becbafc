package release

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
)

// This file tells whether an easyblock finds its build file.

// A way to build starts from one of some files.
type way struct {
	system buildfile.System
	files  []string
	// advice says how an easyconfig takes it.
	advice string
}

// ways has the likeliest first, for an archive that shows several.
var ways = []way{
	{buildfile.CMake, []string{"CMakeLists.txt"}, "use CMakeMake"},
	{buildfile.Meson, []string{"meson.build"}, "use MesonNinja"},
	{buildfile.Autotools, []string{"configure"}, "use ConfigureMake"},
	{"", []string{"configure.ac", "configure.in"}, "use ConfigureMake, with 'autoreconf -fi && ' in preconfigopts"},
	{buildfile.Cargo, []string{"Cargo.toml"}, "use Cargo"},
	{buildfile.Python, []string{"pyproject.toml", "setup.py"}, "use PythonPackage"},
	{buildfile.Go, []string{"go.mod"}, "use GoPackage"},
	{buildfile.Perl, []string{"Makefile.PL", "Build.PL"}, "use PerlModule"},
	{buildfile.R, []string{"DESCRIPTION"}, "use RPackage"},
	{buildfile.Make, []string{"Makefile", "makefile", "GNUmakefile"}, "use MakeCp, or skip the configure step"},
}

// misfitOf says why the build will not find its first file in a folder, or is "".
func (r recipe) misfitOf(unpacked *archive.Archive, start string) string {
	at := slices.IndexFunc(ways, func(w way) bool { return w.system == r.first() })
	if r.first() == "" || r.steered != "" || strings.ContainsAny(start, "%$*") || path.IsAbs(start) || archive.LeadsUp(start) {
		return ""
	}
	exists := func(name string) bool {
		place := unpacked.Resolve(path.Join(unpacked.Folder(), name))
		_, found := unpacked.At(place)
		return found || place == "."
	}
	if !exists(start) && r.below == "" {
		// EasyBuild also takes the end of the top folder's path, and a component's counts from the build folder.
		_, fromAbove := unpacked.At(path.Clean(strings.TrimPrefix(r.start, "%(builddir)s/")))
		if fromAbove || strings.HasSuffix(unpacked.Folder(), r.start) || unpacked.Folder() == "." || r.start == "" {
			return ""
		}
		return fmt.Sprintf("the archive has no folder %s%s", r.start, elsewhere(unpacked.Files(), ways[at], "; it has "))
	}
	expected := ways[at].files
	for _, command := range r.before {
		switch program := path.Base(command[0]); {
		case slices.Contains([]string{"export", "unset", "sed", "chmod", "rm"}, program):
		case slices.Contains([]string{"autoreconf", "autoconf", "aclocal", "autoheader", "automake", "libtoolize"}, program),
			strings.HasPrefix(command[0], "./") && !exists(path.Join(start, command[0])):
			expected = append(slices.Clip(expected), "configure.ac", "configure.in")
		default:
			return "" // it may make the file
		}
	}
	has := func(name string) bool { return exists(path.Join(start, name)) }
	if slices.ContainsFunc(expected, has) || r.first() == buildfile.Go && slices.ContainsFunc(unpacked.Files(), isGoSource) {
		return ""
	}
	lack := fmt.Sprintf("%s needs %s, which the archive does not have there", r.class, path.Join(start, expected[0]))
	moved := elsewhere(unpacked.Files(), ways[at], "; set start_dir for ")
	others := ways
	if r.first() == buildfile.Autotools { // making the script is a smaller change than another easyblock
		others = slices.Concat(ways[at+1:at+2], ways)
	}
	for _, other := range others {
		if i := slices.IndexFunc(other.files, has); i >= 0 {
			return lack + "; it has " + other.files[i] + ", so " + other.advice + strings.Replace(moved, ";", ", or", 1)
		}
	}
	for _, other := range ways {
		moved = cmp.Or(moved, elsewhere(unpacked.Files(), other, "; "+other.advice+", and set start_dir for "))
	}
	if moved == "" {
		return ""
	}
	return lack + moved
}

func isGoSource(file string) bool { return path.Ext(file) == ".go" }

// elsewhere names, behind some words, the first file of a way that lies in the top folder or directly below it.
func elsewhere(files []string, w way, words string) string {
	for _, depth := range []int{0, 1} {
		for _, file := range files {
			if strings.Count(file, "/") == depth && slices.Contains(w.files, path.Base(file)) && !isAside(path.Dir(file)) {
				return words + file
			}
		}
	}
	return ""
}

// isAside tells a folder with a build of its own that is not the software's.
func isAside(folder string) bool {
	return slices.ContainsFunc([]string{"doc", "test", "example", "demo", "bench", "contrib", "man", "."}, func(start string) bool {
		return folder != "." && strings.HasPrefix(strings.ToLower(folder), start)
	})
}
