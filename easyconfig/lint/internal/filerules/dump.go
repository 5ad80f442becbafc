package filerules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
)

// DumpMismatchRule is about what changes when EasyBuild writes a file back.
func DumpMismatchRule() lint.Rule {
	return lint.Rule{
		ID: "dump-mismatch", Severity: lint.Error, Scope: lint.ScopeTree,
		Finds: "A string that has a template which upstream's tests cannot resolve, such as `%(start_dir)s`, " +
			"next to a literal name, version or other text for which there is a template. " +
			"Also such a text right after a `%`, and dependencies that EasyBuild does not write back as they are: dicts, lists of lists, and those with the version `False`.",
		Why: "Upstream writes each file out, with templates in place of such text, and compares the two. " +
			"A string that cannot be resolved is compared as it stands, and so differs.",
		Bad:   lint.Example{Text: "postinstallcmds = ['cp %(start_dir)s/Demo.h %(installdir)s/include']\n"},
		Good:  lint.Example{Text: "postinstallcmds = ['cp %(start_dir)s/%(name)s.h %(installdir)s/include']\n"},
		Needs: lint.NeedsValues, Check: checkDump,
	}
}

func checkDump(p *lint.Pass) {
	checkDumpedDependencies(p)
	var spellings []templateSpelling
	for name, value := range p.File.Params() {
		if slices.Contains(writtenAsTheyAre, name) {
			continue
		}
		for s := range value.Strings() {
			if strings.IndexByte(s.Text(), '%') < 0 {
				continue
			}
			missing := lateTemplate(p, s.Text())
			// Under an alternative name, a parameter is not compared.
			if missing == "" && !hasLonePercent(s.Text()) || p.Facts().CanonicalParameter(name) != name || !inspect.IsParameter(p, name, p.File.Easyblock()) {
				continue
			}
			if spellings == nil {
				spellings = templateSpellings(p)
			}
			checkDumpedString(p, name, s, missing, spellings)
		}
	}
}

// hasLonePercent reports whether s has a % that starts no template.
func hasLonePercent(s string) bool { return strings.Count(s, "%") > strings.Count(s, "%(") }

// checkDumpedString reports the first text in s that does not survive being written as a template.
func checkDumpedString(p *lint.Pass, param string, s easyconfig.Value, missing string, spellings []templateSpelling) {
	for _, t := range spellings {
		switch {
		case t.name == param:
		case missing != "" && t.occursIn(s.Text()):
			advice := "write %(" + t.name + ")s for it"
			if t.name == "rpath_enabled" { // the same text, but not the same meaning
				advice = "spell it another way, or do without that template"
			}
			p.Report(inspect.SpanWithin(p, s, t.value), "%q is spelt out in a string with %%(%s)s, which upstream's tests cannot resolve; %s", t.value, missing, advice)
			return
		case t.followsPercentIn(s.Text()):
			p.Report(inspect.SpanWithin(p, s, "%"+t.value), "EasyBuild writes %q back as %%(%s)s, which the %% before it turns into plain text; "+
				"put something between the two, such as a quote for the shell", t.value, t.name)
			return
		}
	}
}

// writtenAsTheyAre are the parameters in which EasyBuild puts no templates.
var writtenAsTheyAre = []string{
	"description", "easyblock", "exts_default_options", "exts_list", "homepage", "multi_deps", "name", "toolchain", "version",
	"dependencies", "builddependencies", "hiddendependencies",
}

func checkDumpedDependencies(p *lint.Pass) {
	for _, name := range [...]string{"builddependencies", "dependencies"} {
		list := p.File.Param(name)
		if name == "builddependencies" && list.Kind() == easyconfig.List && list.Index(0).Index(0).IsSequence() {
			p.Report(list.Site(), "EasyBuild writes back only the first of these lists, so upstream's test fails; use multi_deps")
			continue
		}
		for _, entry := range list.Items() {
			version := entry.Index(1)
			version = version.Get("arch=x86_64").Or(version.Get("arch=*")).Or(version)
			if entry.Kind() == easyconfig.Dict {
				p.Report(entry.Site(), "EasyBuild writes this dependency back as a tuple, so upstream's test fails; write (name, version)")
			} else if version.Kind() == easyconfig.Bool && !version.Truth() {
				p.Report(version.Site(), "EasyBuild drops %s when it writes the file on x86_64, so upstream's test fails; add it under a test of ARCH",
					entry.Index(0).Text())
			}
		}
	}
}

// A templateSpelling is a template with its value in upstream's tests.
type templateSpelling struct{ name, value string }

func (t templateSpelling) occursIn(s string) bool {
	return inspect.StandsAlone(s, t.value) || t.name == "pyshortver" && inspect.StandsAlone(s, "python"+t.value)
}

func (t templateSpelling) followsPercentIn(s string) bool {
	for found := range inspect.Occurrences(s, "%"+t.value) {
		if inspect.WordLength(s[found.End:]) == 0 {
			return true
		}
	}
	return false
}

// templateSpellings returns the texts that EasyBuild replaces when it writes a file, in its order of preference.
func templateSpellings(p *lint.Pass) []templateSpelling {
	var spellings []templateSpelling
	for _, name := range p.Facts().TemplateNames() {
		value, _ := p.File.Templates().Lookup(name)
		if name == "rpath_enabled" {
			value = "false"
		} else if name == "mpi_cmd_prefix" && comesFromToolchain(p, name) {
			value = "mpirun -n 1"
		}
		if len(value) > 2 {
			spellings = append(spellings, templateSpelling{name, value})
		}
	}
	slices.SortStableFunc(spellings, func(a, b templateSpelling) int {
		return cmp.Or(len(b.value)-len(a.value), len(a.name)-len(b.name))
	})
	return spellings
}
