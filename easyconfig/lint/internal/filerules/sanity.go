package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// SanityRules are about sanity_check_paths.
func SanityRules() []lint.Rule {
	return []lint.Rule{
		{
			ID: "sanity-paths-shape", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "A `sanity_check_paths` whose keys are not exactly `files` and `dirs`, or in which both are empty.",
			Why:   "The sanity check refuses it, after the whole build has run.",
			Fix:   "Adds the missing key with an empty list.",
			Bad:   lint.Example{Text: "sanity_check_paths = {\n    'files': ['bin/demo'],\n}\n"},
			Good:  lint.Example{Text: "sanity_check_paths = {\n    'files': ['bin/demo'],\n    'dirs': [],\n}\n"},
			Needs: lint.NeedsValues, Check: checkSanityShape,
		},
		{
			ID: "sanity-paths-missing", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "A generic easyblock without `sanity_check_paths`. " +
				"Easyblocks with a good check of their own are exempt, and so are bundles that check their components.",
			Why:   "The default only asks for `bin` and `lib` not to be empty, which a broken installation can meet.",
			Bad:   lint.Example{Text: "easyblock = 'ConfigureMake'\n"},
			Good:  lint.Example{Text: "easyblock = 'ConfigureMake'\nsanity_check_paths = {'files': ['bin/demo'], 'dirs': []}\n"},
			Needs: lint.NeedsValues, Check: checkSanityPresent,
		},
	}
}

func checkSanityShape(p *lint.Pass) {
	paths := p.File.Param("sanity_check_paths")
	// When they only add to the easyblock's paths, EasyBuild takes any part; upstream does not.
	if paths.Kind() != easyconfig.Dict || paths.Len() == 0 || p.Site && p.File.Param("enhance_sanity_check").Truth() {
		return
	}
	strays := false
	for key := range paths.Entries() {
		if key.Text() != "files" && key.Text() != "dirs" {
			p.Report(key.Site(), "sanity_check_paths has the key %s, but takes only 'files' and 'dirs'", inspect.Abridged(key))
			strays = true
		}
	}
	files, dirs, at := paths.Get("files"), paths.Get("dirs"), inspect.ParamSpan(p, "sanity_check_paths")
	switch {
	case strays:
	case !files.Truth() && !dirs.Truth():
		p.Report(at, "sanity_check_paths lists nothing; name a file or a folder that the installation must have")
	case !dirs.Exists():
		p.Report(at, "sanity_check_paths has no 'dirs'; add it, if only as an empty list").
			WithFix("add an empty 'dirs'", inspect.IfPossible(p.File.SetEntry(paths, "dirs", "[]"))...).Changing("sanity_check_paths")
	case !files.Exists():
		p.Report(at, "sanity_check_paths has no 'files'; add it, if only as an empty list").
			WithFix("add an empty 'files'", inspect.IfPossible(p.File.InsertBefore(dirs, p.File.Quote("files")+": []"))...).Changing("sanity_check_paths")
	}
}

func checkSanityPresent(p *lint.Pass) {
	class := inspect.NamedEasyblock(p)
	if class == "" || strings.HasPrefix(class, "EB_") || p.File.Easyblock() == nil ||
		p.File.Param("sanity_check_paths").Truth() || exempt(p, "sanity-paths-missing") {
		return
	}
	checksComponents := inspect.SetsAny(p, "sanity_check_components", "sanity_check_all_components")
	if class == "Bundle" && (checksComponents || facts.IsBundleWithoutFiles(p.File.Name())) {
		return
	}
	p.Report(inspect.ParamSpan(p, "sanity_check_paths", "easyblock"),
		"the generic easyblock %s does not know what %s installs; list its main files in sanity_check_paths", class, p.File.Name())
}
