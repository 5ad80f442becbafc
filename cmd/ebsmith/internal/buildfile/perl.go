package buildfile

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

func (r *reader) perl(b *Build) {
	for _, file := range []string{"Build.PL", "Makefile.PL"} {
		if r.has(path.Join(r.start, file)) {
			b.File = file
		}
	}
	if r.text("META.json") != "" {
		r.perlMeta(b)
	} else {
		r.oldPerlMeta(b)
	}
	b.Name = firstMatch(`\b(?:NAME|module_name)['"]?\s*=>\s*['"](\w+(?:::\w+)*)['"]`, r.text("Makefile.PL")+r.text("Build.PL"))
	b.Installs.Evidence = "the archive's files"
	for _, file := range r.files {
		if folder, name := path.Split(file); folder == "bin/" || folder == "script/" {
			add(&b.Installs.Programs, name)
		}
	}
}

func (r *reader) perlMeta(b *Build) {
	type phase struct{ Requires map[string]json.RawMessage }
	var meta struct {
		Abstract  string
		Resources struct{ Homepage string }
		Prereqs   struct{ Configure, Build, Runtime phase }
	}
	if err := json.Unmarshal([]byte(r.text("META.json")), &meta); err != nil {
		if b.File != "" { // other software has files of that name too
			r.damage("META.json", err.Error())
		}
		return
	}
	b.Homepage, b.Description = meta.Resources.Homepage, meta.Abstract
	for i, phase := range []phase{meta.Prereqs.Runtime, meta.Prereqs.Configure, meta.Prereqs.Build} {
		versions := map[string]string{}
		for name, written := range phase.Requires {
			versions[name] = strings.Trim(string(written), `"`)
		}
		r.perlModules(b, "META.json", i > 0, versions)
	}
}

func (r *reader) oldPerlMeta(b *Build) {
	var meta struct {
		Abstract  string
		Requires  map[string]string
		Configure map[string]string `yaml:"configure_requires"`
	}
	// Old tools wrote what is hardly YAML, and the build does not read it. Its build_requires include those of the tests.
	if text := r.text("META.yml"); len(text) < 1<<18 && yaml.Unmarshal([]byte(text), &meta) == nil {
		b.Description = meta.Abstract
		r.perlModules(b, "META.yml", false, meta.Requires)
		r.perlModules(b, "META.yml", true, meta.Configure)
	}
}

func (r *reader) perlModules(b *Build, file string, build bool, versions map[string]string) {
	for i, name := range slices.Sorted(maps.Keys(versions)) {
		if name != "perl" && IsPlainName(strings.ReplaceAll(name, "::", "-")) {
			module := requirement.Requirement{Kind: requirement.PerlModule, Name: name, Bounds: requirement.PerlBounds(versions[name]), Build: build, File: file}
			if i < maxLocated {
				module.Line = lineOf(r.text(file), name)
			}
			b.Requires = append(b.Requires, module)
		}
	}
}
