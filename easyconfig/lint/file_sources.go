package lint

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func sourceRules() []Rule {
	return []Rule{
		{
			ID: "no-download-source", Severity: Error, Scope: ScopeTree,
			Finds: "A file that says nowhere how to get its sources. " +
				"Any of `source_urls`, `download_instructions`, `crates`, `channels` and `git_config` will do, " +
				"and so will the `source_urls` of one source, extension or component, but not those in their default options.",
			Why:   "Only those who already have the sources could install it.",
			Bad:   Example{Text: "sources = [SOURCE_TAR_GZ]\n"},
			Good:  Example{Text: "source_urls = ['https://example.org/releases']\nsources = [SOURCE_TAR_GZ]\n"},
			needs: needsValues, check: checkDownloadable,
		},
		{
			ID: "fetch-skipped", Severity: Error, Scope: ScopeTree,
			Finds: "The step `fetch` in `skipsteps`, in a file that has checksums.",
			Why:   "That step is the one that verifies them.",
			Bad:   Example{Text: "sources = [SOURCE_ZIP]\nchecksums = ['" + exampleSum + "']\nskipsteps = ['fetch']\n"},
			Good:  Example{Text: "sources = [SOURCE_ZIP]\nchecksums = ['" + exampleSum + "']\n"},
			needs: needsValues, check: checkFetchRuns,
		},
		{
			ID: "xz-backdoor", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "An easyconfig for XZ 5.6.0 or 5.6.1.",
			Why:   "These releases contain a backdoor (CVE-2024-3094).",
			Bad:   Example{Text: "name = 'XZ'\nversion = '5.6.1'\n"},
			Good:  Example{Text: "name = 'XZ'\nversion = '5.6.3'\n"},
			needs: needsValues, check: checkXZ,
		},
	}
}

func checkDownloadable(p *pass) {
	if p.setsAny("source_urls", "download_instructions", "crates", "channels") {
		return
	}
	// An unknown easyblock may have a default.
	if p.file.Easyblock() == nil || p.exempt("no-download-source") || p.effective("source_urls").Truth() {
		return
	}
	for _, name := range [...]string{"sources", "data_sources"} {
		sources := p.file.Param(name)
		if hasAddress(sources) || slices.ContainsFunc(itemsOf(sources), hasAddress) {
			return
		}
	}
	ownURLs := func(part easyconfig.Extension) bool { return part.Options.Get("source_urls").Exists() }
	if slices.ContainsFunc(p.file.Extensions(), ownURLs) || slices.ContainsFunc(p.file.Components(), ownURLs) {
		return
	}
	p.report(p.paramSpan("source_urls", "sources", "data_sources", "exts_list", "components", "name"),
		"nothing says where the sources of %s come from; set source_urls at top level, or download_instructions if they need a person", p.file.Name())
}

func hasAddress(source easyconfig.Value) bool {
	return source.Get("source_urls").Or(source.Get("git_config")).Exists()
}

func checkFetchRuns(p *pass) {
	for _, step := range p.file.Param("skipsteps").Items() {
		hasSums := func(part easyconfig.Extension) bool { return part.Option("checksums").Truth() }
		if step.Text() == "fetch" {
			if p.file.Param("checksums").Truth() || slices.ContainsFunc(p.file.Components(), hasSums) {
				p.report(step.Site(), "without the step 'fetch', the checksums are never verified; take it out of skipsteps")
			}
			return
		}
	}
}

func checkXZ(p *pass) {
	if p.file.Name() == "XZ" && listed("5.6.0 5.6.1", p.file.Version()) {
		p.report(p.file.Param("version").Site(), "XZ %s contains a backdoor (CVE-2024-3094); use 5.6.2 or later", p.file.Version())
	}
}
