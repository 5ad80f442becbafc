package filerules

import (
	"cmp"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// ExtensionAdvice is about the options of a Python bundle's extensions.
func ExtensionAdvice() []lint.Rule {
	bundle := func(options string) lint.Example {
		return lint.Example{Text: "easyblock = 'PythonBundle'\nexts_list = [\n    ('six', '1.16.0', {\n" + options +
			"        'modulename': 'six',\n    }),\n]\n"}
	}
	return []lint.Rule{{
		ID: "unknown-ext-option", Severity: lint.Warning, Scope: lint.ScopeTree, Site: true, Needs: lint.NeedsValues, Check: checkExtOptions,
		Finds: "In a Python bundle, an option of an extension that nothing reads.",
		Why:   "EasyBuild skips it without a word, so the extension is built as if it were not there.",
		Bad:   bundle("        'source_templ': SOURCE_WHL,\n"),
		Good:  bundle("        'source_tmpl': SOURCE_WHL,\n"),
	}, {
		ID: "ext-default-restated", Severity: lint.Warning, Scope: lint.ScopeTree, Needs: lint.NeedsValues, Check: checkExtDefaults,
		Finds: "In a Python bundle, an extension with `[PYPI_SOURCE]` as `source_urls` or `SOURCE_TAR_GZ` as `source_tmpl`. " +
			"One that overrides the bundle's own setting is exempt.",
		Why: "Those are the defaults.",
		Fix: "Removes the option.", OnRequest: true,
		Bad:  bundle("        'source_tmpl': SOURCE_TAR_GZ,\n"),
		Good: bundle(""),
	}}
}

// extensionOnlyOptions are read from an extension's options, and are no parameters.
func extensionOnlyOptions() []string { return []string{"modulename", "nosource", "source_tmpl"} }

func checkExtOptions(p *lint.Pass) {
	if len(p.File.Extensions()) == 0 || !inspect.InstallsPython(p.File) {
		return
	}
	known := p.Facts()
	for _, ext := range p.File.Extensions() {
		for key := range ext.Options.Entries() {
			name := known.CanonicalParameter(key.Text())
			if _, general := known.Parameter(name); general || slices.Contains(extensionOnlyOptions(), name) {
				continue
			}
			class, ok := easyblockOf(p, ext)
			if _, own := class.Parameter(name); !ok || own || !class.Is("PythonPackage") {
				continue
			}
			if _, inherited := p.File.Easyblock().Parameter(name); inherited || name == "parallel" {
				continue
			}
			candidates := func() []string {
				return slices.Concat(extensionOnlyOptions(), class.ParameterNames(), known.ParameterNames())
			}
			p.Report(key.Site(), "nothing reads the option %q of %s%s", name, ext.Name, inspect.Suggestion(p, name, "; remove it", candidates))
		}
	}
}

// easyblockOf returns the class that installs an extension of a Python bundle.
func easyblockOf(p *lint.Pass, ext easyconfig.Extension) (*facts.Easyblock, bool) {
	known := p.Facts()
	if class := ext.Option("easyblock").Or(p.File.Param("exts_classmap").Get(ext.Name)).Text(); class != "" {
		return known.Easyblock(class)
	}
	if class, ok := known.Easyblock(known.EasyblockFor(ext.Name)); ok {
		return class, true
	}
	return known.Easyblock(cmp.Or(p.File.Param("exts_defaultclass").Text(), "PythonPackage"))
}

func checkExtDefaults(p *lint.Pass) {
	if len(p.File.Extensions()) == 0 || !p.File.Easyblock().Is("PythonBundle") {
		return
	}
	const pypi = "https://pypi.python.org/packages/source/%(nameletter)s/%(name)s"
	isPyPI := func(urls easyconfig.Value) bool { return urls.Len() == 1 && urls.Index(0).Text() == pypi }
	for _, ext := range p.File.Extensions() {
		inherited := ext.Defaults.Get("source_urls").Or(p.File.Param("source_urls"))
		if key, urls := ext.Options.Entry("source_urls"); isPyPI(urls) && (!inherited.Exists() || isPyPI(inherited)) {
			reportRestatedOption(p, ext, key)
		}
		if key, name := ext.Options.Entry("source_tmpl"); name.Text() == "%(name)s-%(version)s.tar.gz" && !ext.Defaults.Get("source_tmpl").Exists() {
			reportRestatedOption(p, ext, key)
		}
	}
}

func reportRestatedOption(p *lint.Pass, ext easyconfig.Extension, key easyconfig.Value) {
	f := p.Report(key.Site(), "this %s is the default for %s; remove it", key.Text(), ext.Name)
	p.Offer(f, "remove "+key.Text(), func() ([]text.Edit, error) {
		if ext.Options.Len() == 1 {
			return p.File.Remove(ext.Options)
		}
		return p.File.Remove(key)
	}).Changing("exts_list")
}
