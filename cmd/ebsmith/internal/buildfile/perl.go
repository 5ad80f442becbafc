package buildfile

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

func (r *reader) perl(b *Build) {
	var meta struct {
		Abstract  string
		Resources struct{ Homepage string }
		Prereqs   struct {
			Runtime struct{ Requires map[string]json.RawMessage }
		}
	}
	if json.Unmarshal([]byte(r.text("META.json")), &meta) == nil { // optional, and only a source of hints
		b.Homepage, b.Description = meta.Resources.Homepage, meta.Abstract
		delete(meta.Prereqs.Runtime.Requires, "perl")
		for _, name := range slices.Sorted(maps.Keys(meta.Prereqs.Runtime.Requires)) {
			b.Requires = append(b.Requires, requirement.Requirement{Kind: requirement.PerlModule, Name: name, File: "META.json"})
		}
	}
	b.Name = firstMatch(`\b(?:NAME|module_name)['"]?\s*=>\s*['"](\w+(?:::\w+)*)['"]`, r.text("Makefile.PL")+r.text("Build.PL"))
	b.Installs.Evidence = "the archive's files"
	for _, file := range r.files {
		if folder, name := path.Split(file); folder == "bin/" || folder == "script/" {
			add(&b.Installs.Programs, name)
		}
	}
}
