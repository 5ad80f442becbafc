package filerules

import (
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// SourceRules are about where the sources come from.
func SourceRules() []lint.Rule {
	return []lint.Rule{
		{
			ID: "no-download-source", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "A file that says nowhere how to get its sources. " +
				"Any of `source_urls`, `download_instructions`, `crates`, `channels` and `git_config` will do, " +
				"and so will the `source_urls` of one source, extension or component, but not those in their default options.",
			Why:   "Only those who already have the sources could install it.",
			Bad:   lint.Example{Text: "sources = [SOURCE_TAR_GZ]\n"},
			Good:  lint.Example{Text: "source_urls = ['https://example.org/releases']\nsources = [SOURCE_TAR_GZ]\n"},
			Needs: lint.NeedsValues, Check: checkDownloadable,
		},
		{
			ID: "fetch-skipped", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "The step `fetch` in `skipsteps`, in a file that has checksums.",
			Why:   "That step is the one that verifies them.",
			Bad:   lint.Example{Text: "sources = [SOURCE_ZIP]\nchecksums = ['" + ExampleSum + "']\nskipsteps = ['fetch']\n"},
			Good:  lint.Example{Text: "sources = [SOURCE_ZIP]\nchecksums = ['" + ExampleSum + "']\n"},
			Needs: lint.NeedsValues, Check: checkFetchRuns,
		},
		{
			ID: "xz-backdoor", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "An easyconfig for XZ 5.6.0 or 5.6.1.",
			Why:   "These releases contain a backdoor (CVE-2024-3094).",
			Bad:   lint.Example{Text: "name = 'XZ'\nversion = '5.6.1'\n"},
			Good:  lint.Example{Text: "name = 'XZ'\nversion = '5.6.3'\n"},
			Needs: lint.NeedsValues, Check: checkXZ,
		},
	}
}

func checkDownloadable(p *lint.Pass) {
	if inspect.SetsAny(p, "source_urls", "download_instructions", "crates", "channels") {
		return
	}
	// An unknown easyblock may have a default.
	if p.File.Easyblock() == nil || exempt(p, "no-download-source") || inspect.Effective(p, "source_urls").Truth() {
		return
	}
	for _, name := range [...]string{"sources", "data_sources"} {
		sources := p.File.Param(name)
		if hasAddress(sources) || slices.ContainsFunc(inspect.ItemsOf(sources), hasAddress) {
			return
		}
	}
	ownURLs := func(part easyconfig.Extension) bool { return part.Options.Get("source_urls").Exists() }
	if slices.ContainsFunc(p.File.Extensions(), ownURLs) || slices.ContainsFunc(p.File.Components(), ownURLs) {
		return
	}
	p.Report(inspect.ParamSpan(p, "source_urls", "sources", "data_sources", "exts_list", "components", "name"),
		"nothing says where the sources of %s come from; set source_urls at top level, or download_instructions if they need a person", p.File.Name())
}

func hasAddress(source easyconfig.Value) bool {
	return source.Get("source_urls").Or(source.Get("git_config")).Exists()
}

func checkFetchRuns(p *lint.Pass) {
	for _, step := range p.File.Param("skipsteps").Items() {
		hasSums := func(part easyconfig.Extension) bool { return part.Option("checksums").Truth() }
		if step.Text() == "fetch" {
			if p.File.Param("checksums").Truth() || slices.ContainsFunc(p.File.Components(), hasSums) {
				p.Report(step.Site(), "without the step 'fetch', the checksums are never verified; take it out of skipsteps")
			}
			return
		}
	}
}

func checkXZ(p *lint.Pass) {
	if advisory, fixed, found := facts.Backdoor(p.File.Name(), p.File.Version()); found {
		p.Report(p.File.Param("version").Site(), "%s %s contains a backdoor (%s); use %s or later", p.File.Name(), p.File.Version(), advisory, fixed)
	}
}
