package templates

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/ebsmith/ebsmith/easyconfig/version"
)

type pyproject struct {
	BuildSystem struct {
		Requires []string
	} `toml:"build-system"`
	Tool struct {
		Maturin struct {
			Manifest string `toml:"manifest-path"`
		}
		SetuptoolsRust struct {
			Modules []struct{ Path string } `toml:"ext-modules"`
		} `toml:"setuptools-rust"`
	}
	Project struct {
		Name           string
		Description    string
		RequiresPython string `toml:"requires-python"`
		Dependencies   []string
		Dynamic        []string
		Classifiers    []string
		Scripts        map[string]string
		URLs           map[string]string
	}
}

func (r *reader) pyproject() pyproject {
	return decode[pyproject](r, path.Join(r.start, "pyproject.toml"))
}

// metadata returns what the build backend has written into a source archive or a wheel.
func (r *reader) metadata() map[string][]string {
	return firstParagraph(cmp.Or(r.text("PKG-INFO"), r.firstText("*.dist-info/METADATA")))
}

// setupOption returns a value of setup.cfg, unless that is kept in another file.
func (r *reader) setupOption(name string) string {
	config, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, IgnoreInlineComment: true}, []byte(r.text("setup.cfg")))
	if err != nil || strings.HasPrefix(config.Section("options").Key(name).Value(), "file:") {
		return ""
	}
	return config.Section("options").Key(name).Value()
}

func (r *reader) pythonBound() Bound {
	for _, said := range [][2]string{
		{"pyproject.toml", r.pyproject().Project.RequiresPython},
		{"PKG-INFO", strings.Join(r.metadata()["Requires-Python"], ",")},
		{"setup.cfg", r.setupOption("python_requires")},
	} {
		if said[1] != "" {
			return Bound{"Python", said[1], said[0] + " asks for Python " + said[1]}
		}
	}
	return Bound{}
}

func (r *reader) pythonPackages() (packages Packages) {
	config, metadata := r.pyproject(), r.metadata()
	packages.add(true, "pyproject.toml", config.BuildSystem.Requires)
	// Older setuptools writes them into a file of its own, before the first [extra].
	listed, _, _ := strings.Cut("\n"+r.firstText("*.egg-info/requires.txt", "*/*.egg-info/requires.txt"), "\n[")
	// From 2.2 on, the metadata is complete in a source archive too.
	isComplete := version.Compare(strings.Join(metadata["Metadata-Version"], ""), "2.2") >= 0 ||
		slices.ContainsFunc(r.files, func(file string) bool { return strings.Contains(file, "-info/") })
	switch {
	case len(metadata["Requires-Dist"]) > 0:
		packages.add(false, "PKG-INFO", metadata["Requires-Dist"])
	case config.Project.Name != "" && !slices.Contains(config.Project.Dynamic, "dependencies"):
		packages.add(false, "pyproject.toml", config.Project.Dependencies)
	case strings.TrimSpace(listed) != "":
		packages.add(false, "requires.txt", strings.Split(listed, "\n"))
	case r.setupOption("install_requires") != "":
		packages.add(false, "setup.cfg", strings.Split(r.setupOption("install_requires"), "\n"))
	case len(config.Project.Dependencies) > 0:
		packages.add(false, "pyproject.toml", config.Project.Dependencies)
	case !isComplete:
		packages.Unknown = "no file lists its requirements, so they show only in a build"
	}
	return packages
}
