package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

func dumpMismatchRule() Rule {
	return Rule{
		ID: "dump-mismatch", Severity: Error, Scope: ScopeTree,
		Finds: "A string that has a template which upstream's tests cannot resolve, such as `%(start_dir)s`, " +
			"next to a literal name, version or other text for which there is a template. " +
			"Also such a text right after a `%`, and dependencies that EasyBuild does not write back as they are: dicts, lists of lists, and those with the version `False`.",
		Why: "Upstream writes each file out, with templates in place of such text, and compares the two. " +
			"A string that cannot be resolved is compared as it stands, and so differs.",
		Bad:   Example{Text: "postinstallcmds = ['cp %(start_dir)s/Demo.h %(installdir)s/include']\n"},
		Good:  Example{Text: "postinstallcmds = ['cp %(start_dir)s/%(name)s.h %(installdir)s/include']\n"},
		needs: needsValues, check: checkDump,
	}
}

func checkDump(p *pass) {
	checkDumpedDependencies(p)
	var spellings []templateSpelling
	for name, value := range p.file.Params() {
		if slices.Contains(writtenAsTheyAre, name) {
			continue
		}
		for s := range value.Strings() {
			if strings.IndexByte(s.Text(), '%') < 0 {
				continue
			}
			missing := p.lateTemplate(s.Text())
			// Under an alternative name, a parameter is not compared.
			if missing == "" && !hasLonePercent(s.Text()) || p.facts().CanonicalParameter(name) != name || !p.isParameter(name, p.file.Easyblock()) {
				continue
			}
			if spellings == nil {
				spellings = p.templateSpellings()
			}
			checkDumpedString(p, name, s, missing, spellings)
		}
	}
}

// hasLonePercent reports whether s has a % that starts no template.
func hasLonePercent(s string) bool { return strings.Count(s, "%") > strings.Count(s, "%(") }

// checkDumpedString reports the first text in s that does not survive being written as a template.
func checkDumpedString(p *pass, param string, s easyconfig.Value, missing string, spellings []templateSpelling) {
	for _, t := range spellings {
		switch {
		case t.name == param:
		case missing != "" && t.occursIn(s.Text()):
			advice := "write %(" + t.name + ")s for it"
			if t.name == "rpath_enabled" { // the same text, but not the same meaning
				advice = "spell it another way, or do without that template"
			}
			p.report(p.spanWithin(s, t.value), "%q is spelt out in a string with %%(%s)s, which upstream's tests cannot resolve; %s", t.value, missing, advice)
			return
		case t.followsPercentIn(s.Text()):
			p.report(p.spanWithin(s, "%"+t.value), "EasyBuild writes %q back as %%(%s)s, which the %% before it turns into plain text; "+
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

func checkDumpedDependencies(p *pass) {
	for _, name := range [...]string{"builddependencies", "dependencies"} {
		list := p.file.Param(name)
		if name == "builddependencies" && list.Kind() == easyconfig.List && list.Index(0).Index(0).IsSequence() {
			p.report(list.Site(), "EasyBuild writes back only the first of these lists, so upstream's test fails; use multi_deps")
			continue
		}
		for _, entry := range list.Items() {
			version := entry.Index(1)
			version = version.Get("arch=x86_64").Or(version.Get("arch=*")).Or(version)
			if entry.Kind() == easyconfig.Dict {
				p.report(entry.Site(), "EasyBuild writes this dependency back as a tuple, so upstream's test fails; write (name, version)")
			} else if version.Kind() == easyconfig.Bool && !version.Truth() {
				p.report(version.Site(), "EasyBuild drops %s when it writes the file on x86_64, so upstream's test fails; add it under a test of ARCH",
					entry.Index(0).Text())
			}
		}
	}
}

// A templateSpelling is a template with its value in upstream's tests.
type templateSpelling struct{ name, value string }

func (t templateSpelling) occursIn(s string) bool {
	return standsAlone(s, t.value) || t.name == "pyshortver" && standsAlone(s, "python"+t.value)
}

func (t templateSpelling) followsPercentIn(s string) bool {
	for found := range occurrences(s, "%"+t.value) {
		if wordLength(s[found.End:]) == 0 {
			return true
		}
	}
	return false
}

// templateSpellings returns the texts that EasyBuild replaces when it writes a file, in its order of preference.
func (p *pass) templateSpellings() []templateSpelling {
	var spellings []templateSpelling
	for _, name := range p.facts().TemplateNames() {
		value, _ := p.file.Templates().Lookup(name)
		if name == "rpath_enabled" {
			value = "false"
		} else if name == "mpi_cmd_prefix" && p.comesFromToolchain(name) {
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
