package fill

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/templates"
)

var readmes = []string{"README.md", "README.rst", "README", "README.txt"}

// Reads reports whether choosing or filling in may need the text of the file at this path of an archive.
func Reads(set *templates.Set, file string) bool {
	return buildfile.IsBuildFile(file) || slices.Contains(readmes, path.Base(file)) || set.Reads(file)
}

// Choose picks the template for a source and says why. The archive is nil if the file is none, or was not fetched.
func Choose(set *templates.Set, software Software, archive Archive) (t *templates.Template, reason string) {
	address := software.URL
	switch _, file := splitAddress(address); {
	case strings.HasSuffix(file, ".whl"):
		return set.Usual("PythonPackage"), "the source is a wheel"
	case archive != nil && !strings.HasSuffix(file, ".jar"):
		if t, reason = detect(set, software, archive); t == set.Usual("MakeCp") {
			if variable, _ := buildfile.MakeInstall(archive, []string{startFolder(set, software, archive)}); variable != "" {
				return set.Usual("MakeInstall"), reason + ", and its target install obeys " + variable
			}
		}
		return t, reason
	case isPyPI(address):
		return set.Usual("PythonPackage"), "the source is on PyPI"
	case isCRAN(address):
		return set.Usual("RPackage"), "the source is on CRAN"
	case address == "" || archiveSuffix(file) != "":
		return set.Usual("ConfigureMake"), "there is no archive to look into, and it is the most common"
	}
	return set.Usual("Binary"), "the source is no archive"
}

// A view shows some files of an archive's folder as if they were all.
type view struct {
	Archive
	folder string // with a slash at its end, or empty
	hidden []string
}

func (v view) Text(name string) string { return v.Archive.Text(v.folder + name) }

func (v view) Files() (files []string) {
	for _, file := range v.Archive.Files() {
		if name, inside := strings.CutPrefix(file, v.folder); inside && !slices.Contains(v.hidden, name) {
			files = append(files, name)
		}
	}
	return files
}

// isCompiled reports whether a template is for a build of C, C++ or Fortran.
func isCompiled(t *templates.Template) bool {
	return slices.ContainsFunc([]buildfile.System{buildfile.CMake, buildfile.Meson, buildfile.Autotools, buildfile.Make},
		func(system buildfile.System) bool { return slices.Contains(t.Inspect, string(system)) })
}

func detect(set *templates.Set, software Software, archive Archive) (*templates.Template, string) {
	if folder := startFolder(set, software, archive); folder != "" {
		t, reason := set.Detect(view{Archive: archive, folder: folder + "/"})
		return t, reason + " in " + folder
	}
	t, reason := set.Detect(archive)
	if !slices.Contains(t.Inspect, string(buildfile.Python)) || slices.Contains(archive.Files(), "PKG-INFO") {
		return t, reason
	}
	// A repository may hold a library together with its bindings, which then have a name of their own.
	other, why := set.Detect(view{Archive: archive, hidden: []string{"setup.py", "pyproject.toml"}})
	if !isCompiled(other) || slices.Contains(other.Inspect, string(buildfile.Make)) && !makesProgram(archive) {
		return t, reason
	}
	name := buildfile.Read(archive, buildfile.Options{Systems: []buildfile.System{buildfile.Python}}).Of(buildfile.Python).Name
	if name != "" && !strings.Contains(bareName(software.Name), bareName(name)) {
		return other, why + ", and its Python package has another name"
	}
	for _, build := range buildfile.Read(archive, buildfile.Options{Systems: []buildfile.System{buildfile.CMake}}).Builds {
		if len(build.Installs.Programs) > 0 && slices.Contains(other.Inspect, string(build.System)) {
			return other, why + ", which installs programs without its Python package"
		}
	}
	return t, reason
}

// makesProgram tells a real build from a Makefile that only runs the tests, or compiles a part of a package.
func makesProgram(archive Archive) bool {
	products := buildfile.Read(archive, buildfile.Options{Systems: []buildfile.System{buildfile.Make}}).Builds[0].Products
	return slices.ContainsFunc(products, func(file string) bool { return !isLibraryFile(file) })
}

// folderOfRPackage returns the folder just below the top that has the package of a name, unless the top has it.
func folderOfRPackage(name string, archive Archive) (folder string) {
	named := regexp.MustCompile(`(?m)^Package:[ \t]*` + regexp.QuoteMeta(name) + `\s*$`)
	for _, file := range archive.Files() {
		if path.Base(file) == "DESCRIPTION" && strings.Count(file, "/") <= 1 && named.MatchString(archive.Text(file)) {
			if folder = path.Dir(file); !buildfile.IsPlainName(folder) { // nor is the top's
				return ""
			}
		}
	}
	return folder
}

// startFolder returns the folder that has the software's build if the top of an archive does not, or "".
func startFolder(set *templates.Set, software Software, archive Archive) string {
	t, _ := set.Detect(archive)
	if folder := folderOfRPackage(software.Name, archive); folder != "" && (slices.Contains(t.Inspect, "files") || slices.Contains(t.Inspect, string(buildfile.R))) {
		return folder
	}
	if !slices.Contains(t.Inspect, "files") {
		return ""
	}
	for _, folder := range append([]string{software.Name, strings.ToLower(software.Name)}, facts.SourceFolders()...) {
		if t, _ := set.Detect(view{Archive: archive, folder: folder + "/"}); isCompiled(t) {
			return folder
		}
	}
	return ""
}
