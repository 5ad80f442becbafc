package buildfile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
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

func (r *reader) python(b *Build) {
	config, metadata := r.pyproject(), r.metadata()
	project, field := config.Project, func(key string) string { return strings.Join(metadata[key], " ") }
	links := map[string]string{"homepage": field("Home-page")}
	for _, link := range metadata["Project-URL"] {
		label, address, _ := strings.Cut(link, ",")
		links[strings.ToLower(label)] = strings.TrimSpace(address)
	}
	for _, label := range slices.Sorted(maps.Keys(project.URLs)) {
		links[strings.ToLower(label)] = project.URLs[label]
	}
	b.Homepage = cmp.Or(links["homepage"], links["home"], links["documentation"], links["repository"], links["source"])
	b.Name, b.Description = cmp.Or(field("Name"), project.Name), cmp.Or(project.Description, field("Summary"))
	b.Topics = field("Classifier") + " " + strings.Join(project.Classifiers, " ")

	for _, said := range []struct{ file, bounds string }{
		{"pyproject.toml", project.RequiresPython},
		{"PKG-INFO", strings.Join(metadata["Requires-Python"], ",")},
		{"setup.cfg", r.setupOption("python_requires")},
	} {
		if said.bounds != "" {
			b.bound(requirement.Requirement{
				Kind: requirement.Interpreter, Name: "Python", Bounds: requirement.PythonBounds(said.bounds),
				File: said.file, Reason: said.file + " asks for Python " + said.bounds,
			})
			break
		}
	}
	r.pythonPackages(b, config, metadata)
	b.Installs = r.pythonInstalls(slices.Sorted(maps.Keys(project.Scripts)))
}

func (r *reader) pythonInstalls(scripts []string) Installs {
	in := Installs{Evidence: "the package's scripts"}
	points := r.firstText("*-info/entry_points.txt", "*/*-info/entry_points.txt")
	for _, m := range allMatches(`(?m)^([^\s=]+)\s*=`, firstMatch(`\[console_scripts\]((?:\s+[^\[\s].*)*)`, points)) {
		scripts = append(scripts, m[1])
	}
	for _, name := range scripts {
		add(&in.Programs, name)
	}
	for file := range r.ownFiles() {
		for _, top := range []string{"src/", "python/", "lib/"} {
			file = strings.TrimPrefix(file, top)
		}
		if module, isPackage := strings.CutSuffix(file, "/__init__.py"); isPackage && IsPlainName(module) {
			in.Modules, in.Package = append(in.Modules, module), cmp.Or(in.Package, module)
		} else if module, isModule := strings.CutSuffix(file, ".py"); isModule {
			add(&in.Modules, module)
		}
	}
	return in
}

func (r *reader) pythonPackages(b *Build, config pyproject, metadata map[string][]string) {
	b.packages(requirement.Python, true, "pyproject.toml", config.BuildSystem.Requires)
	// Older setuptools writes them into a file of its own, before the first [extra].
	listed, _, _ := strings.Cut("\n"+r.firstText("*.egg-info/requires.txt", "*/*.egg-info/requires.txt"), "\n[")
	// From 2.2 on, the metadata is complete in a source archive too.
	isComplete := version.Compare(strings.Join(metadata["Metadata-Version"], ""), "2.2") >= 0 ||
		slices.ContainsFunc(r.files, func(file string) bool { return strings.Contains(file, "-info/") })
	switch {
	case len(metadata["Requires-Dist"]) > 0:
		b.packages(requirement.Python, false, "PKG-INFO", metadata["Requires-Dist"])
	case config.Project.Name != "" && !slices.Contains(config.Project.Dynamic, "dependencies"):
		b.packages(requirement.Python, false, "pyproject.toml", config.Project.Dependencies)
	case strings.TrimSpace(listed) != "":
		b.packages(requirement.Python, false, "requires.txt", strings.Split(listed, "\n"))
	case r.setupOption("install_requires") != "":
		b.packages(requirement.Python, false, "setup.cfg", strings.Split(r.setupOption("install_requires"), "\n"))
	case len(config.Project.Dependencies) > 0:
		b.packages(requirement.Python, false, "pyproject.toml", config.Project.Dependencies)
	case !isComplete:
		b.Unlisted = "no file lists its requirements, so they show only in a build"
	}
}
