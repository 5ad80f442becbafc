package filerules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// UnresolvedTemplateRule is about templates without a value.
func UnresolvedTemplateRule() lint.Rule {
	return lint.Rule{
		ID: "unresolved-template", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
		Finds: "A template without a value where one is needed before the build starts. " +
			"That is in `versionsuffix`, dependencies, patches, checksums, `modextrapaths` and the names and sources of extensions, " +
			"and for new and changed files with a generic easyblock in `sanity_check_paths`.",
		Why:   "EasyBuild stops at it. Templates such as `%(pyshortver)s` and `%(cudaver)s` take their value from a direct dependency.",
		Bad:   lint.Example{Text: "modextrapaths = {'PATH': 'python%(pyshortver)s/bin'}\n"},
		Good:  lint.Example{Text: "modextrapaths = {'PATH': 'python%(version_major)s/bin'}\n"},
		Needs: lint.NeedsValues, Check: checkTemplates, StricterInPR: true,
	}
}

// lateTemplate returns the first template in s that upstream's tests have no value for,
// although they make up those for the build's folders and cores.
func lateTemplate(p *lint.Pass, s string) string {
	if !mayLackValue(s, true) {
		return ""
	}
	templates := p.File.Templates()
	for {
		_, missing := templates.Resolve(s)
		madeUp := inspect.Listed("builddir installdir parallel startdir", p.Facts().CanonicalTemplate(missing))
		if !madeUp && !comesFromToolchain(p, missing) && !comesFromEasyblock(p, missing) {
			return missing
		}
		s = strings.ReplaceAll(s, "%("+missing+")s", "_")
	}
}

// mayLackValue is false if s has only the most common templates, which always have a value. That spares
// nearly all strings the work of resolving them. If late, those of lateTemplate count as having one.
func mayLackValue(s string, late bool) bool {
	for {
		_, rest, found := strings.Cut(s, "%(")
		if !found {
			return false
		}
		length := inspect.WordLength(rest)
		s = rest[length:]
		switch rest[:length] {
		case "name", "namelower", "nameletter", "nameletterlower", "version", "version_major", "versionsuffix", "github_account", "arch":
		case "builddir", "installdir", "parallel":
			if !late {
				return true
			}
		default:
			return true
		}
	}
}

// comesFromToolchain reports whether the toolchain gives a template its value, where the file does not.
func comesFromToolchain(p *lint.Pass, template string) bool {
	compilers := facts.CompilersBringing(softwareBehind(p, template))
	if template != "mpi_cmd_prefix" && compilers == nil {
		return false
	}
	toolchain, known := p.Facts().Toolchain(p.File.Toolchain().Name)
	if template == "mpi_cmd_prefix" {
		return !known || len(toolchain.MPIModules) > 0 && facts.KnowsLauncher(toolchain.MPIModules[0])
	}
	return !known || slices.ContainsFunc(toolchain.CompilerModules, func(module string) bool {
		return slices.Contains(compilers, module)
	})
}

// comesFromEasyblock reports whether the easyblock gives a template its value, as several do for the CPU family.
func comesFromEasyblock(p *lint.Pass, template string) bool {
	written := "%(" + template + ")s"
	return strings.HasSuffix(template, "arch") && p.File.SourceLists()[0].Resolve(written) != written
}

// softwareBehind returns the dependency whose version a template stands for, or "".
func softwareBehind(p *lint.Pass, template string) (software string) {
	if !strings.HasSuffix(template, "ver") {
		return ""
	}
	for name, prefix := range p.Facts().SoftwareTemplates() {
		part, ok := strings.CutPrefix(p.Facts().CanonicalTemplate(template), prefix)
		if ok && inspect.Listed("ver majver minver shortver", part) && (software == "" || name < software) {
			software = name
		}
	}
	return software
}

// A templateCheck reports each string once, however many values or extensions share it.
type templateCheck struct {
	*lint.Pass
	reported map[text.Span]bool
}

func checkTemplates(p *lint.Pass) {
	c := templateCheck{p, map[text.Span]bool{}}
	for _, name := range [...]string{
		"versionsuffix", "dependencies", "builddependencies", "hiddendependencies", "osdependencies",
		"patches", "postinstallpatches", "checksums",
	} {
		c.within(p.File.Param(name), c.early)
	}
	c.within(p.File.Param("modextrapaths"), c.late)
	if class := inspect.NamedEasyblock(p); p.Proposed && class != "" && !strings.HasPrefix(class, "EB_") {
		c.within(p.File.Param("sanity_check_paths"), c.late)
	}
	c.extensions()
}

// earlyTemplate returns the first template in s that has no value when the file is loaded.
func earlyTemplate(p *lint.Pass, s string) string {
	if !mayLackValue(s, false) {
		return ""
	}
	if _, missing := p.File.Templates().Resolve(s); missing != "" && !comesFromToolchain(p, missing) {
		return missing
	}
	return ""
}

func (c templateCheck) within(v easyconfig.Value, firstMissing func(string) string) {
	for s := range v.Strings() {
		if missing := firstMissing(s.Text()); missing != "" {
			c.unresolved(s, missing)
		}
	}
}

// resolvedEarly are the options of an extension that are read when its files are collected.
var resolvedEarly = []string{
	"source_urls", "sources", "source_tmpl", "checksums", "download_instructions", "patches", "postinstallpatches", "post_install_patches",
}

func (c templateCheck) extensions() {
	if c.File.Param("exts_list").Len() == 0 {
		return
	}
	if c.File.Easyblock().Is("PythonBundle") {
		c.within(c.File.Param("source_urls"), c.early) // it hands them to its extensions
	}
	// What has a value at top level has one in every extension, so most defaults need one look only.
	var doubtful []string
	lacksValue := func(s string) bool { return earlyTemplate(c.Pass, s) != "" }
	for key, value := range c.File.Param("exts_default_options").Entries() {
		if slices.Contains(resolvedEarly, key.Text()) && inspect.FirstString(value, lacksValue).Exists() {
			doubtful = append(doubtful, key.Text())
		}
	}
	for _, ext := range c.File.Extensions() {
		c.within(ext.Entry.Index(0), c.early)
		c.within(ext.Entry.Index(1), c.early)
		for key := range ext.Options.Entries() {
			if slices.Contains(resolvedEarly, key.Text()) {
				c.extensionOption(ext, key.Text())
			}
		}
		for _, key := range doubtful {
			if ext.Entry.Len() > 1 && c.CanAffordMore() {
				c.extensionOption(ext, key)
			}
		}
	}
}

func (c templateCheck) extensionOption(ext easyconfig.Extension, key string) {
	unused := (key == "sources" || key == "source_tmpl") && ext.Option("nosource").Truth() ||
		key == "source_tmpl" && ext.Option("sources").Truth()
	if unused {
		return
	}
	c.within(ext.Option(key), func(s string) string {
		if earlyTemplate(c.Pass, s) == "" {
			return ""
		}
		_, missing := c.File.Templates().For(ext.Name, ext.Version).Resolve(s)
		return missing
	})
}

func (c templateCheck) unresolved(s easyconfig.Value, template string) {
	written := "%(" + template + ")s"
	span := inspect.SpanWithin(c.Pass, s, written)
	if c.reported[span] {
		return
	}
	c.reported[span] = true
	if advice, breaksBuild := templateAdvice(c.Pass, template); breaksBuild || !c.Site {
		inspect.UnlessNew(c.Pass, c.Report(span, "%s has no value here%s", written, advice), c.Facts().CanonicalTemplate(template), c.Facts().TemplateNames())
	}
}

// templateAdvice ends the message about a template, and tells whether a real build would lack its value too.
func templateAdvice(p *lint.Pass, template string) (advice string, breaksBuild bool) {
	usual := p.Facts().CanonicalTemplate(template)
	if software := softwareBehind(p, usual); software != "" {
		mayGetOne := slices.ContainsFunc(p.File.Dependencies(), func(dep easyconfig.Dependency) bool {
			return dep.External || dep.Iteration > 0
		})
		if _, ok := p.File.Dependency(software); ok {
			return fmt.Sprintf("; it needs one version of %s, with enough parts, in dependencies or builddependencies", software), !mayGetOne
		}
		return fmt.Sprintf("; add %s as a direct dependency", software), !mayGetOne
	}
	switch {
	case !slices.Contains(p.Facts().TemplateNames(), usual):
		return inspect.Suggestion(p, template, "; there is no such template, so write %% if the text is meant as it is", p.Facts().TemplateNames), true
	case strings.HasPrefix(usual, "version_"):
		return "; the version has too few parts for it", true
	}
	return "; it gets one only during a build, so write what it stands for", false
}

func (c templateCheck) early(s string) string { return earlyTemplate(c.Pass, s) }

func (c templateCheck) late(s string) string { return lateTemplate(c.Pass, s) }
