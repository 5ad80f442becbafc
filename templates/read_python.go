package templates

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

func (d *Draft) readPython() {
	project, metadata := d.pyproject().Project, d.metadata()
	field := func(key string) string { return strings.Join(metadata[key], " ") }

	links := map[string]string{"homepage": field("Home-page")}
	for _, link := range metadata["Project-URL"] {
		label, address, _ := strings.Cut(link, ",")
		links[strings.ToLower(label)] = strings.TrimSpace(address)
	}
	for _, label := range slices.Sorted(maps.Keys(project.URLs)) {
		links[strings.ToLower(label)] = project.URLs[label]
	}
	d.about(cmp.Or(links["homepage"], links["home"], links["documentation"], links["repository"], links["source"]),
		cmp.Or(project.Description, field("Summary")))
	d.found.topics = field("Classifier") + " " + strings.Join(project.Classifiers, " ")
	d.bound(d.pythonBound(), false)
	name := cmp.Or(field("Name"), project.Name)
	if isPyPI(d.software.URL) && plainName().MatchString(name) && bareName(name) != bareName(d.software.Name) {
		d.software.project = name
	}

	d.Language, d.Requirements = "Python", d.pythonPackages().Requirements
	d.readPythonScripts(slices.Sorted(maps.Keys(project.Scripts)))
	d.readPythonModule()
}

func (d *Draft) readPythonScripts(declared []string) {
	points := d.firstText("*-info/entry_points.txt", "*/*-info/entry_points.txt")
	for _, m := range allMatches(`(?m)^([^\s=]+)\s*=`, firstMatch(`\[console_scripts\]((?:\s+[^\[\s].*)*)`, points)) {
		declared = append(declared, m[1])
	}
	for _, name := range declared {
		d.program(name)
	}
	d.found.ownChecks, d.found.evidence = true, "the package's scripts"
	if len(d.found.programs) > 0 {
		d.found.dirs = []string{"lib/python%(pyshortver)s/site-packages"}
	}
}

// bareName is what the spellings of a project and of its module have in common.
func bareName(name string) string { return strings.ReplaceAll(facts.PythonName(name), "-", "") }

// readPythonModule finds the name to import, which EasyBuild takes to be the name in lower case with "_" for "-".
func (d *Draft) readPythonModule() {
	name := bareName(cmp.Or(d.software.project, d.software.Name))
	var modules []string
	for file := range d.ownFiles() {
		for _, top := range []string{"src/", "python/", "lib/"} {
			file = strings.TrimPrefix(file, top)
		}
		module, isPackage := strings.CutSuffix(file, "/__init__.py")
		if !isPackage {
			module = strings.TrimSuffix(file, ".py")
		}
		switch {
		case !plainName().MatchString(module) || !isPackage && path.Ext(file) != ".py":
		case bareName(module) == name:
			modules = slices.Insert(modules, 0, module)
		case isPackage && len(modules) < maxPaths:
			modules = append(modules, module)
		}
	}
	if len(modules) > 0 && modules[0] != strings.ReplaceAll(strings.ToLower(d.software.Name), "-", "_") {
		d.found.module = modules[0]
		d.guess("modulename", "%s, after the archive's files", modules[0])
	}
}
