package buildfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// This file finds the packages that a Python release asks for, in the first of its files that lists them.

func (r *reader) pythonPackages(b *Build, p pythonFiles) {
	r.packages(b, requirement.Python, true, "pyproject.toml", p.project.BuildSystem.Requires)
	// Older setuptools writes them into a file of its own.
	egg := r.firstText("*.egg-info/requires.txt", "*/*.egg-info/requires.txt")
	declared := p.project.Project
	if len(p.metadata["Requires-Dist"]) > 0 {
		r.packages(b, requirement.Python, false, "PKG-INFO", p.metadata["Requires-Dist"])
		return
	}
	if declared.Name != "" && !slices.Contains(declared.Dynamic, "dependencies") || egg == "" && len(declared.Dependencies) > 0 {
		r.packages(b, requirement.Python, false, "pyproject.toml", withGroups(declared.Dependencies, declared.Optional))
		return
	}
	if strings.TrimSpace(egg) != "" {
		r.packages(b, requirement.Python, false, "requires.txt", eggRequirements(egg))
		return
	}
	r.packages(b, requirement.Python, false, "pyproject.toml", withGroups(nil, declared.Optional))
	// From 2.2 on, the metadata is complete in a source archive too.
	isComplete := version.Compare(strings.Join(p.metadata["Metadata-Version"], ""), "2.2") >= 0 ||
		slices.ContainsFunc(r.files, func(file string) bool { return strings.Contains(file, "-info/") })
	if !r.backendPackages(b, p) && !isComplete {
		b.Unlisted = "no file lists its requirements, so they show only in a build"
	}
}

// backendPackages reads the notations of setuptools and Poetry, and reports whether those tell all.
func (r *reader) backendPackages(b *Build, p pythonFiles) bool {
	if poetry := p.project.Tool.Poetry.Dependencies; poetry != nil {
		r.packages(b, requirement.Python, false, "pyproject.toml", poetryRequirements(poetry))
		return true
	}
	if files := p.project.Tool.Setuptools.Dynamic.Dependencies.File; files != nil {
		lines, ok := r.requirementFiles(files)
		r.packages(b, requirement.Python, false, strings.Join(files, ", "), lines)
		return ok
	}
	if p.script.mentions("install_requires") { // it wins over setup.cfg
		lines, ok := p.script.lines("install_requires")
		if !ok {
			lines = nil
		}
		r.packages(b, requirement.Python, false, "setup.py", withGroups(lines, p.script.groups("extras_require")))
		return ok
	}
	groups := map[string][]string{}
	for extra, value := range p.config["options.extras_require"] {
		groups[extra], _ = r.setupList(value)
	}
	value := p.config.option("options", "install_requires")
	lines, ok := r.setupList(value)
	r.packages(b, requirement.Python, false, "setup.cfg", withGroups(lines, groups))
	r.packages(b, requirement.Python, false, "setup.py", withGroups(nil, p.script.groups("extras_require")))
	// A call of setup with plain arguments asks for nothing more; one with ** may.
	isPlain := len(p.script.places["setup"]) > 0 && !slices.ContainsFunc(p.script.places["*"], func(at int) bool { return p.script.word(at+1) == "*" })
	return ok && (value != "" || isPlain && !p.script.mentions("pbr"))
}

// eggRequirements reads requires.txt, whose sections are named like [extra], [extra:marker] and [:marker].
func eggRequirements(text string) []string {
	groups, section := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			section = line[1 : len(line)-1]
		} else {
			groups[section] = append(groups[section], line)
		}
	}
	return withGroups(nil, groups)
}

// withGroups adds to some lines those of groups that are named "extra", "extra:marker" or ":marker", with markers that say so.
func withGroups(lines []string, groups map[string][]string) []string {
	lines = slices.Clone(lines)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		extra, condition, _ := strings.Cut(name, ":")
		if len(name) > 200 {
			continue
		}
		for _, line := range groups[name] {
			if line = withoutNote(line); line == "" {
				continue
			}
			asked, own, _ := strings.Cut(line, ";")
			var markers []string
			for _, marker := range []string{own, condition} {
				if marker = strings.TrimSpace(marker); marker != "" {
					markers = append(markers, "("+marker+")")
				}
			}
			if extra != "" {
				markers = append(markers, `extra == "`+extra+`"`)
			}
			if markers != nil {
				asked += " ; " + strings.Join(markers, " and ")
			}
			lines = append(lines, asked)
		}
	}
	return lines
}

// poetryRequirements takes the packages that are always needed. Of Poetry's own notation for versions, it keeps the lower bound.
func poetryRequirements(all map[string]poetryDependency) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if dependency := all[name]; name != "python" && !dependency.isConditional {
			if least := firstMatch(`^(?:\^|~|>=) *`+dotted+`(?:,[^|]*)?$`, dependency.version); least != "" {
				name += ">=" + least
			}
			lines = append(lines, name)
		}
	}
	return lines
}

type poetryDependency struct {
	version       string
	isConditional bool
}

// UnmarshalTOML takes a version, a table, or a list of tables for several conditions.
func (d *poetryDependency) UnmarshalTOML(value any) error {
	table, isTable := value.(map[string]any)
	if isTable {
		value = table["version"]
	}
	d.version, _ = value.(string)
	d.isConditional = !isTable && d.version == "" || table["optional"] == true || table["python"] != nil || table["markers"] != nil || table["platform"] != nil
	return nil
}

// fileNames are one name or a list of them.
type fileNames []string

// UnmarshalTOML takes either form.
func (f *fileNames) UnmarshalTOML(value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		name, _ := item.(string)
		*f = append(*f, name)
	}
	return nil
}
