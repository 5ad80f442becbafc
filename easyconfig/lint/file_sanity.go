package lint

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func sanityRules() []Rule {
	return []Rule{
		{
			ID: "sanity-paths-shape", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "A `sanity_check_paths` whose keys are not exactly `files` and `dirs`, or in which both are empty.",
			Why:   "The sanity check refuses it, after the whole build has run.",
			Fix:   "Adds the missing key with an empty list.",
			Bad:   Example{Text: "sanity_check_paths = {\n    'files': ['bin/demo'],\n}\n"},
			Good:  Example{Text: "sanity_check_paths = {\n    'files': ['bin/demo'],\n    'dirs': [],\n}\n"},
			needs: needsValues, check: checkSanityShape,
		},
		{
			ID: "sanity-paths-missing", Severity: Error, Scope: ScopePR,
			Finds: "A generic easyblock without `sanity_check_paths`. " +
				"Easyblocks with a good check of their own are exempt, and so are bundles that check their components.",
			Why:   "The default only asks for `bin` and `lib` not to be empty, which a broken installation can meet.",
			Bad:   Example{Text: "easyblock = 'ConfigureMake'\n"},
			Good:  Example{Text: "easyblock = 'ConfigureMake'\nsanity_check_paths = {'files': ['bin/demo'], 'dirs': []}\n"},
			needs: needsValues, check: checkSanityPresent,
		},
	}
}

func checkSanityShape(p *pass) {
	paths := p.file.Param("sanity_check_paths")
	// When they only add to the easyblock's paths, EasyBuild takes any part; upstream does not.
	if paths.Kind() != easyconfig.Dict || paths.Len() == 0 || p.site && p.file.Param("enhance_sanity_check").Truth() {
		return
	}
	strays := false
	for key := range paths.Entries() {
		if key.Text() != "files" && key.Text() != "dirs" {
			p.report(key.Site(), "sanity_check_paths has the key %s, but takes only 'files' and 'dirs'", abridged(key))
			strays = true
		}
	}
	files, dirs, at := paths.Get("files"), paths.Get("dirs"), p.paramSpan("sanity_check_paths")
	switch {
	case strays:
	case !files.Truth() && !dirs.Truth():
		p.report(at, "sanity_check_paths lists nothing; name a file or a folder that the installation must have")
	case !dirs.Exists():
		p.report(at, "sanity_check_paths has no 'dirs'; add it, if only as an empty list").
			fix("add an empty 'dirs'", ifPossible(p.file.SetEntry(paths, "dirs", "[]"))...).changing("sanity_check_paths")
	case !files.Exists():
		p.report(at, "sanity_check_paths has no 'files'; add it, if only as an empty list").
			fix("add an empty 'files'", ifPossible(p.file.InsertBefore(dirs, p.file.Quote("files")+": []"))...).changing("sanity_check_paths")
	}
}

func checkSanityPresent(p *pass) {
	class := p.namedEasyblock()
	if class == "" || strings.HasPrefix(class, "EB_") || p.file.Easyblock() == nil ||
		p.file.Param("sanity_check_paths").Truth() || p.exempt("sanity-paths-missing") {
		return
	}
	checksComponents := p.setsAny("sanity_check_components", "sanity_check_all_components")
	if class == "Bundle" && (checksComponents || listed(bundlesWithoutFiles, p.file.Name())) {
		return
	}
	p.report(p.paramSpan("sanity_check_paths", "easyblock"),
		"the generic easyblock %s does not know what %s installs; list its main files in sanity_check_paths", class, p.file.Name())
}
