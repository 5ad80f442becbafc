package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// BundleAdvice is about what an entry of exts_list need not say.
func BundleAdvice() []lint.Rule {
	bundle := func(entry string) lint.Example {
		return lint.Example{Text: "easyblock = 'PythonBundle'\nexts_list = [\n    " + entry + ",\n]\n"}
	}
	return []lint.Rule{{
		ID: "modulename-restated", Severity: lint.Warning, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkModuleName,
		Finds: "A `modulename` of a Python package that is its name in lower case, with `_` for `-`.",
		Why:   "That is the default.",
		Fix:   "Removes the option.", OnRequest: true,
		Bad:  bundle("('Py-Wren', '1.0', {'modulename': 'py_wren'})"),
		Good: bundle("('Py-Wren', '1.0', {'modulename': 'wren'})"),
	}, {
		ID: "ext-empty-options", Severity: lint.Warning, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkEmptyOptions,
		Finds: "An extension with an empty dict of options.",
		Why:   "It is mostly the place where the checksum was meant to go.",
		Fix:   "Removes the dict.", OnRequest: true,
		Bad:  bundle("('wren', '1.0', {})"),
		Good: bundle("('wren', '1.0')"),
	}, {
		ID: "ext-own-version", Severity: lint.Warning, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkOwnExtension,
		Finds: "An extension that is the software itself, with the version spelled out.",
		Why:   "After the next update by hand, the file would install the old release under the new number.",
		Fix:   "Writes `version`, which has the same value.",
		Bad:   bundle("('demo', '1.0')"),
		Good:  bundle("('demo', version)"),
	}, {
		ID: "ext-name-spelling", Severity: lint.Hint, Scope: lint.ScopePR, Needs: lint.NeedsValues, Check: checkExtSpelling,
		Finds: "A Python extension whose `source_tmpl` only spells its name with `_` for `-`.",
		Why:   "PyPI takes either spelling, so with the archive's own the option is not needed.",
		Bad:   bundle("('py-wren', '1.0', {'source_tmpl': 'py_wren-%(version)s.tar.gz'})"),
		Good:  bundle("('py_wren', '1.0')"),
	}}
}

func checkModuleName(p *lint.Pass) {
	isDefault := func(name string, given easyconfig.Value) bool {
		lower := strings.ToLower(name)
		return strings.NewReplacer("%(name)s", name, "%(namelower)s", lower).Replace(given.Text()) == strings.ReplaceAll(lower, "-", "_")
	}
	if key, given := p.File.Param("options").Entry("modulename"); inspect.NamedEasyblock(p) == "PythonPackage" && isDefault(p.File.Name(), given) {
		f := p.Report(key.Site(), "this modulename is the default for %s; remove it", p.File.Name())
		p.Offer(f, "remove modulename", func() ([]text.Edit, error) { return inspect.Removal(p, "options", key) }).Changing("options")
	}
	for _, ext := range p.File.Extensions() {
		if key, given := ext.Options.Entry("modulename"); isDefault(ext.Name, given) && !ext.Defaults.Get("modulename").Exists() && isPlainPython(p, ext) {
			reportRestatedOption(p, ext, key)
		}
	}
}

// isPlainPython leaves out an extension with an easyblock of its own, which may have other defaults.
func isPlainPython(p *lint.Pass, ext easyconfig.Extension) bool {
	class, _ := easyblockOf(p, ext)
	return inspect.InstallsPython(p.File) && class.Is("PythonPackage") && class.Generic
}

func checkEmptyOptions(p *lint.Pass) {
	for _, ext := range p.File.Extensions() {
		if ext.Options.Kind() == easyconfig.Dict && ext.Options.Len() == 0 && ext.Options.IsLiteral() {
			f := p.Report(ext.Options.Site(), "the options of %s are empty; add its checksum, or remove them", ext.Name)
			p.Offer(f, "remove the options", func() ([]text.Edit, error) { return p.File.Remove(ext.Options) }).Changing("exts_list")
		}
	}
}

func checkOwnExtension(p *lint.Pass) {
	own := p.File.Param("version")
	for _, ext := range p.File.Extensions() {
		written := ext.Entry.Index(1)
		isSpelled := written.Text() == own.Text() && written.Span() == written.Site() && written.IsLiteral() && own.Site().End < written.Site().Start
		if isSpelled && facts.PythonName(ext.Name) == facts.PythonName(p.File.Name()) {
			p.Report(written.Site(), "%s is the software itself; write version in place of %s", ext.Name, written).
				WithFix("write version", text.Edit{Span: written.Site(), New: "version"})
		}
	}
}

func checkExtSpelling(p *lint.Pass) {
	for _, ext := range p.File.Extensions() {
		spelled := strings.ReplaceAll(ext.Name, "-", "_")
		key, name := ext.Options.Entry("source_tmpl")
		if spelled != ext.Name && name.Text() == spelled+"-%(version)s.tar.gz" && isPlainPython(p, ext) {
			p.Report(key.Site(), "name the extension %s, and remove source_tmpl", spelled)
		}
	}
}
