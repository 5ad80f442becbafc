package buildfile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

type pyproject struct {
	BuildSystem struct {
		Requires []string
	} `toml:"build-system"`
	Tool struct {
		Poetry     struct{ Dependencies map[string]poetryDependency }
		Setuptools struct {
			Dynamic struct{ Dependencies struct{ File fileNames } }
		}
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
		Optional       map[string][]string `toml:"optional-dependencies"`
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

// pythonFiles are the places in which a Python release describes itself.
type pythonFiles struct {
	project  pyproject
	metadata map[string][]string
	config   setupConfig
	script   setupScript
}

func (r *reader) python(b *Build) {
	for _, file := range []string{"setup.py", "pyproject.toml"} {
		if r.has(path.Join(r.start, file)) {
			b.File = file
		}
	}
	p := pythonFiles{r.pyproject(), r.metadata(), parseSetupConfig(r.text("setup.cfg")), parseSetupScript(r.text("setup.py"))}
	setup := func(section, key string) string { return cmp.Or(p.script.text(key), p.config.option(section, key)) }
	metadata := p.metadata
	project, field := p.project.Project, func(key string) string { return strings.Join(metadata[key], " ") }
	links := map[string]string{"homepage": cmp.Or(field("Home-page"), setup("metadata", "url"))}
	for _, link := range metadata["Project-URL"] {
		label, address, _ := strings.Cut(link, ",")
		links[strings.ToLower(label)] = strings.TrimSpace(address)
	}
	for _, label := range slices.Sorted(maps.Keys(project.URLs)) {
		links[strings.ToLower(label)] = project.URLs[label]
	}
	b.Homepage = cmp.Or(links["homepage"], links["home"], links["documentation"], links["repository"], links["source"])
	b.Name = cmp.Or(field("Name"), project.Name, setup("metadata", "name"), firstMatch(`\bsetup\(\s*name\s*=\s*['"]([\w.-]+)['"]\s*,`, r.text("setup.py")))
	b.Description = cmp.Or(project.Description, field("Summary"), setup("metadata", "description"))
	b.Topics = field("Classifier") + " " + strings.Join(project.Classifiers, " ")

	for _, said := range []struct{ file, bounds string }{
		{"pyproject.toml", project.RequiresPython},
		{"PKG-INFO", strings.Join(metadata["Requires-Python"], ",")},
		{"setup.py", p.script.text("python_requires")},
		{"setup.cfg", p.config.option("options", "python_requires")},
	} {
		if said.bounds != "" {
			b.bound(requirement.Requirement{
				Kind: requirement.Interpreter, Name: "Python", Bounds: requirement.PythonBounds(said.bounds),
				File: said.file, Reason: said.file + " asks for Python " + said.bounds,
			})
			break
		}
	}
	r.pythonPackages(b, p)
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
