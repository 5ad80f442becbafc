package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func unresolvedTemplateRule() Rule {
	return Rule{
		ID: "unresolved-template", Severity: Error, Scope: ScopeTree, Site: true,
		Finds: "A template without a value where one is needed before the build starts. " +
			"That is in `versionsuffix`, dependencies, patches, checksums, `modextrapaths` and the names and sources of extensions, " +
			"and for new and changed files with a generic easyblock in `sanity_check_paths`.",
		Why:   "EasyBuild stops at it. Templates such as `%(pyshortver)s` and `%(cudaver)s` take their value from a direct dependency.",
		Bad:   Example{Text: "modextrapaths = {'PATH': 'python%(pyshortver)s/bin'}\n"},
		Good:  Example{Text: "modextrapaths = {'PATH': 'python%(version_major)s/bin'}\n"},
		needs: needsValues, check: checkTemplates,
	}
}

// lateTemplate returns the first template in s that upstream's tests have no value for,
// although they make up those for the build's folders and cores.
func (p *pass) lateTemplate(s string) string {
	if !mayLackValue(s, true) {
		return ""
	}
	templates := p.file.Templates()
	for {
		_, missing := templates.Resolve(s)
		madeUp := listed("builddir installdir parallel startdir", p.facts().CanonicalTemplate(missing))
		if !madeUp && !p.comesFromToolchain(missing) && !p.comesFromEasyblock(missing) {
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
		length := wordLength(rest)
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
func (p *pass) comesFromToolchain(template string) bool {
	if template != "mpi_cmd_prefix" && p.softwareBehind(template) != "CUDA" {
		return false
	}
	toolchain, known := p.facts().Toolchain(p.file.Toolchain().Name)
	if template == "mpi_cmd_prefix" {
		// For Intel MPI it takes a loaded module.
		return !known || len(toolchain.MPIModules) > 0 && toolchain.MPIModules[0] != "impi"
	}
	return !known || slices.ContainsFunc(toolchain.CompilerModules, func(module string) bool {
		return listed(cudaCompilers, module)
	})
}

// comesFromEasyblock reports whether the easyblock gives a template its value, as several do for the CPU family.
func (p *pass) comesFromEasyblock(template string) bool {
	written := "%(" + template + ")s"
	return strings.HasSuffix(template, "arch") && p.file.SourceLists()[0].Resolve(written) != written
}

// softwareBehind returns the dependency whose version a template stands for, or "".
func (p *pass) softwareBehind(template string) (software string) {
	if !strings.HasSuffix(template, "ver") {
		return ""
	}
	for name, prefix := range p.facts().SoftwareTemplates() {
		part, ok := strings.CutPrefix(p.facts().CanonicalTemplate(template), prefix)
		if ok && listed("ver majver minver shortver", part) && (software == "" || name < software) {
			software = name
		}
	}
	return software
}

// A templateCheck reports each string once, however many values or extensions share it.
type templateCheck struct {
	*pass
	reported map[text.Span]bool
}

func checkTemplates(p *pass) {
	c := templateCheck{p, map[text.Span]bool{}}
	for _, name := range [...]string{
		"versionsuffix", "dependencies", "builddependencies", "hiddendependencies", "osdependencies",
		"patches", "postinstallpatches", "checksums",
	} {
		c.within(p.file.Param(name), c.earlyTemplate)
	}
	c.within(p.file.Param("modextrapaths"), c.lateTemplate)
	if class := p.namedEasyblock(); p.proposed && class != "" && !strings.HasPrefix(class, "EB_") {
		c.within(p.file.Param("sanity_check_paths"), c.lateTemplate)
	}
	c.extensions()
}

// earlyTemplate returns the first template in s that has no value when the file is loaded.
func (p *pass) earlyTemplate(s string) string {
	if !mayLackValue(s, false) {
		return ""
	}
	if _, missing := p.file.Templates().Resolve(s); missing != "" && !p.comesFromToolchain(missing) {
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
	if c.file.Param("exts_list").Len() == 0 {
		return
	}
	if c.file.Easyblock().Is("PythonBundle") {
		c.within(c.file.Param("source_urls"), c.earlyTemplate) // it hands them to its extensions
	}
	// What has a value at top level has one in every extension, so most defaults need one look only.
	var doubtful []string
	lacksValue := func(s string) bool { return c.earlyTemplate(s) != "" }
	for key, value := range c.file.Param("exts_default_options").Entries() {
		if slices.Contains(resolvedEarly, key.Text()) && firstString(value, lacksValue).Exists() {
			doubtful = append(doubtful, key.Text())
		}
	}
	for _, ext := range c.file.Extensions() {
		c.within(ext.Entry.Index(0), c.earlyTemplate)
		c.within(ext.Entry.Index(1), c.earlyTemplate)
		for key := range ext.Options.Entries() {
			if slices.Contains(resolvedEarly, key.Text()) {
				c.extensionOption(ext, key.Text())
			}
		}
		for _, key := range doubtful {
			if ext.Entry.Len() > 1 && c.canAffordMore() {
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
		if c.earlyTemplate(s) == "" {
			return ""
		}
		_, missing := c.file.Templates().For(ext.Name, ext.Version).Resolve(s)
		return missing
	})
}

func (c templateCheck) unresolved(s easyconfig.Value, template string) {
	written := "%(" + template + ")s"
	span := c.spanWithin(s, written)
	if c.reported[span] {
		return
	}
	c.reported[span] = true
	if advice, breaksBuild := c.templateAdvice(template); breaksBuild || !c.site {
		c.unlessNew(c.report(span, "%s has no value here%s", written, advice), c.facts().CanonicalTemplate(template), c.facts().TemplateNames())
	}
}

// templateAdvice ends the message about a template, and tells whether a real build would lack its value too.
func (p *pass) templateAdvice(template string) (advice string, breaksBuild bool) {
	usual := p.facts().CanonicalTemplate(template)
	if software := p.softwareBehind(usual); software != "" {
		mayGetOne := slices.ContainsFunc(p.file.Dependencies(), func(dep easyconfig.Dependency) bool {
			return dep.External || dep.Iteration > 0
		})
		if _, ok := p.file.Dependency(software); ok {
			return fmt.Sprintf("; it needs one version of %s, with enough parts, in dependencies or builddependencies", software), !mayGetOne
		}
		return fmt.Sprintf("; add %s as a direct dependency", software), !mayGetOne
	}
	switch {
	case !slices.Contains(p.facts().TemplateNames(), usual):
		return p.suggestion(template, "; there is no such template, so write %% if the text is meant as it is", p.facts().TemplateNames), true
	case strings.HasPrefix(usual, "version_"):
		return "; the version has too few parts for it", true
	}
	return "; it gets one only during a build, so write what it stands for", false
}
