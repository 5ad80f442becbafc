package filerules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// pipEasyblocks install with pip, and keep the user's own packages out of sight while they do.
const pipEasyblocks = "CargoPythonBundle CargoPythonPackage PythonBundle PythonPackage"

// PythonRules are about Python and its packages.
func PythonRules() []lint.Rule {
	const pythonPackage = "easyblock = 'PythonPackage'\n"
	policy := func(id, finds, why, bad, good string, check func(*lint.Pass)) lint.Rule {
		return lint.Rule{
			ID: id, Severity: lint.Error, Scope: lint.ScopePR, Finds: finds, Why: why,
			Bad: lint.Example{Text: bad}, Good: lint.Example{Text: good}, Needs: lint.NeedsValues, Check: check,
		}
	}
	return []lint.Rule{
		{
			ID: "python-default-true", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "`use_pip`, `sanity_pip_check` or `download_dep_fail` set to `True`, as a parameter or as an option.",
			Why:   "All three are on by default since EasyBuild 5.",
			Fix:   "Removes the setting, unless it overrides a `False` elsewhere in the file.",
			Bad:   lint.Example{Text: pythonPackage + "use_pip = True\n"},
			Good:  lint.Example{Text: pythonPackage},
			Needs: lint.NeedsText, Check: checkPythonDefaults,
		},
		{
			ID: "pypi-default-url", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "`source_urls = [PYPI_SOURCE]` with the easyblock PythonPackage.",
			Why:   "That is the easyblock's default.",
			Fix:   "Removes the parameter.",
			Bad:   lint.Example{Text: pythonPackage + "source_urls = [PYPI_SOURCE]\nsources = [SOURCE_TAR_GZ]\n"},
			Good:  lint.Example{Text: pythonPackage + "sources = [SOURCE_TAR_GZ]\n"},
			Needs: lint.NeedsValues, Check: checkPyPIDefault,
		},
		{
			ID: "python-no-s", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "A line that runs `python` with `-c`, `-m` or a script, but without `-s`. " +
				"The easyblocks for Python packages and bundles are exempt. Prose counts too, but comments do not.",
			Why:   "Without `-s`, packages in the home folder of whoever builds can make a broken installation pass.",
			Fix:   "Inserts `-s` where `python` starts a command, unless the file itself installs into the user's folder.",
			Bad:   lint.Example{Text: "sanity_check_commands = [\"python -c 'import demo'\"]\n"},
			Good:  lint.Example{Text: "sanity_check_commands = [\"python -s -c 'import demo'\"]\n"},
			Needs: lint.NeedsValues, Check: checkPythonCalls,
		},
		policy("pip-disabled",
			"`use_pip = None` for a Python package or bundle, and `download_dep_fail = None` for a package.",
			"`None` leaves open what is meant. A deliberate `False` passes.",
			pythonPackage+"use_pip = None\n", pythonPackage+"use_pip = False\n", checkPipDisabled),
		policy("pip-check-disabled",
			"`sanity_pip_check` switched off for a Python package or bundle.",
			"`pip check` is what notices a missing or mismatched requirement.",
			pythonPackage+"sanity_pip_check = False\n", pythonPackage, checkPipCheck),
		policy("pip-build-isolation",
			"`pip_no_build_isolation` switched off, at top level or in an extension.",
			"pip would download the build's requirements itself, unchecked and in versions that change.",
			pythonPackage+"pip_no_build_isolation = False\n", pythonPackage, checkBuildIsolation),
		policy("bundle-of-python",
			"The easyblock Bundle with `exts_defaultclass = 'PythonPackage'`.",
			"PythonBundle does the same, and also sets up the module and the sanity check.",
			"easyblock = 'Bundle'\nexts_defaultclass = 'PythonPackage'\n", "easyblock = 'PythonBundle'\n", checkBundleOfPython),
		policy("cargo-python",
			"PythonPackage or PythonBundle with a direct dependency on Rust, or on software with `-Rust-` in its suffix.",
			"Cargo would download crates during the build. The Cargo easyblocks fetch and verify them beforehand.",
			pythonPackage+"builddependencies = [('Rust', '1.78.0')]\n",
			"easyblock = 'CargoPythonPackage'\nbuilddependencies = [('Rust', '1.78.0')]\n", checkCargoPython),
		policy("python-suffix",
			"`-Python-3.x.y` in `versionsuffix` with Python 3.8.6 or later as a dependency. "+
				"With an older Python, a new file without that suffix.",
			"Since Python 3.8.6 each generation has one Python 3, so the suffix marks only the exceptions.",
			"versionsuffix = '-Python-%(pyver)s'\ndependencies = [('Python', '3.12.3')]\n",
			"dependencies = [('Python', '3.12.3')]\n", checkPythonSuffix),
	}
}

func checkPythonDefaults(p *lint.Pass) {
	for value := range inspect.Occurrences(p.Source, " True") {
		for _, name := range [...]string{"use_pip", "sanity_pip_check", "download_dep_fail"} {
			start, isKey := settingBefore(p.Source[:value.Start], name)
			if start < 0 {
				continue
			}
			span := text.Span{Start: start, End: value.End}
			finding := p.Report(span, "%s is on by default; remove this setting", name)
			if p.Err != nil || !p.CanAffordMore() || switchesOff(p, name) {
				continue
			}
			if isKey {
				edits, param := optionRemoval(p, span)
				finding.WithFix("remove "+name, edits...).Changing(param)
			} else if _, isRead := inspect.Mentions(p, name); !isRead && p.File.Param(name).Site().End == span.End {
				finding.WithFix("remove "+name, inspect.IfPossible(p.File.RemoveParam(name))...).Changing(name)
			}
		}
	}
}

// settingBefore returns where "name =" in column 0 or "'name':" starts if src ends with it, and else -1.
func settingBefore(src, name string) (start int, isKey bool) {
	if rest, ok := strings.CutSuffix(src, " ="); ok {
		rest, ok = strings.CutSuffix(rest, name)
		if ok && (rest == "" || rest == text.BOM || strings.HasSuffix(rest, "\n")) {
			return len(rest), false
		}
		return -1, false
	}
	start = len(src) - len(name) - len("'':")
	isQuote := func(at int) bool { return src[at] == '\'' || src[at] == '"' }
	if start >= 0 && src[len(src)-1] == ':' && src[start+1:len(src)-2] == name && isQuote(start) && isQuote(len(src)-2) {
		return start, true
	}
	return -1, false
}

// switchesOff reports whether the file or its easyblock turns off a setting that the parts of the file inherit.
func switchesOff(p *lint.Pass, name string) bool {
	if p.File.Easyblock().SwitchesOff(name) {
		return true
	}
	return slices.ContainsFunc([]easyconfig.Value{
		inspect.DefaultOf(p, name), p.File.Param(name), p.File.Param("exts_default_options").Get(name), p.File.Param("default_component_specs").Get(name),
	}, func(v easyconfig.Value) bool { return v.Kind() == easyconfig.Bool && !v.Truth() })
}

// optionRemoval deletes the entry of a dict of options that is written at span, and names the parameter that has it.
func optionRemoval(p *lint.Pass, span text.Span) (edits []text.Edit, param string) {
	keyIn := func(options easyconfig.Value) (easyconfig.Value, bool) {
		for key, value := range options.Entries() {
			if key.Site().Start == span.Start && value.Site().End == span.End {
				return key, true
			}
		}
		return easyconfig.Value{}, false
	}
	for _, param := range [...]string{"exts_default_options", "default_component_specs"} {
		if key, ok := keyIn(p.File.Param(param)); ok {
			return inspect.IfPossible(inspect.Removal(p, param, key)), param
		}
	}
	for _, param := range [...]string{"exts_list", "components"} {
		for _, entry := range p.File.Param(param).Items() {
			if key, ok := keyIn(entry.Index(2)); ok {
				return inspect.IfPossible(p.File.Remove(key)), param
			}
		}
	}
	return nil, ""
}

func checkPyPIDefault(p *lint.Pass) {
	if urls := p.File.Param("source_urls"); inspect.NamedEasyblock(p) == "PythonPackage" && urls.Exists() && urls.Equal(inspect.DefaultOf(p, "source_urls")) {
		p.Report(inspect.ParamSpan(p, "source_urls"), "PythonPackage looks on PyPI by default; remove source_urls").
			WithFix("remove source_urls", inspect.IfPossible(p.File.RemoveParam("source_urls"))...).Changing("source_urls")
	}
}

func checkPipDisabled(p *lint.Pass) {
	class := inspect.NamedEasyblock(p)
	if !inspect.Listed(pipEasyblocks, class) {
		return
	}
	inherited := p.File.Param("exts_default_options").Get("use_pip")
	if usePip := p.File.Param("use_pip"); usePip.Kind() == easyconfig.None && inherited.Kind() <= easyconfig.None && !exempt(p, "pip-disabled") {
		p.Report(usePip.Site(), "use_pip is None; remove it to install with pip, or write False")
	}
	if fail := p.File.Param("download_dep_fail"); class == "PythonPackage" && fail.Kind() == easyconfig.None {
		p.Report(fail.Site(), "download_dep_fail is None; remove it to forbid downloads, or write False")
	}
}

func checkPipCheck(p *lint.Pass) {
	check := p.File.Param("sanity_pip_check")
	if check.Exists() && !check.Truth() && inspect.Listed(pipEasyblocks, inspect.NamedEasyblock(p)) &&
		!p.File.Param("exts_default_options").Get("sanity_pip_check").Truth() && !exempt(p, "pip-check-disabled") {
		p.Report(check.Site(), "sanity_pip_check is off; remove the setting, and add or relax the requirements that pip check names")
	}
}

func checkBuildIsolation(p *lint.Pass) {
	check := func(v easyconfig.Value) {
		if v.Exists() && !v.Truth() {
			p.Report(v.Site(), "pip_no_build_isolation is off; remove the setting, and list what the build needs in builddependencies")
		}
	}
	check(p.File.Param("pip_no_build_isolation"))
	for _, ext := range p.File.Extensions() {
		check(ext.Options.Get("pip_no_build_isolation"))
	}
}

func checkBundleOfPython(p *lint.Pass) {
	if inspect.NamedEasyblock(p) == "Bundle" && p.File.Param("exts_defaultclass").Text() == "PythonPackage" {
		p.Report(p.File.Param("easyblock").Site(), "this Bundle installs Python packages; use PythonBundle, which needs no exts_defaultclass")
	}
}

func checkCargoPython(p *lint.Pass) {
	class := inspect.NamedEasyblock(p)
	if class != "PythonPackage" && class != "PythonBundle" {
		return
	}
	for _, dep := range p.File.Dependencies() {
		if !dep.External && (dep.Name == facts.Rust || strings.Contains(dep.Suffix, "-"+facts.Rust+"-")) {
			p.Report(p.File.Param("easyblock").Site(), "%s would let Cargo download crates, as the build uses %s; use Cargo%[1]s and list the crates",
				class, dep.Spec)
			return
		}
	}
}

var pythonSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-Python-([23])\.\d+\.\d+`) })

func checkPythonSuffix(p *lint.Pass) {
	for _, dep := range p.File.Dependencies() {
		if dep.Name != facts.Python || dep.Role != easyconfig.Runtime || dep.External || exempt(p, "python-suffix") {
			continue
		}
		match := pythonSuffix().FindStringSubmatch(p.File.Suffix())
		old := version.Compare(dep.Version, "3.8.6") < 0
		if old && match == nil && p.Added() {
			p.Report(dep.Entry.Site(), "Python %s is older than 3.8.6, so the module's name must show it; add -Python-%%(pyver)s to versionsuffix", dep.Version)
		} else if !old && match != nil && match[1] == "3" {
			p.Report(p.File.Param("versionsuffix").Site(), "Python %s needs no mention in the module's name; remove %s from versionsuffix", dep.Version, match[0])
		}
	}
}

var (
	pythonCall   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bpython (-c|-m|cc|[^ ]*\w.py) `) })
	isolatedCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bpython (-\w+ )*-s `) })
	// commandStart matches the text before a command, with any variables that are set for it.
	commandStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|&&|\|\||[;\n]|\| |\$\() *(\w+=\S* +)*$`) })
)

func checkPythonCalls(p *lint.Pass) {
	if inspect.Listed(pipEasyblocks, inspect.NamedEasyblock(p)) {
		return
	}
	end := 0
	for word := range inspect.Occurrences(p.Source, "python ") {
		if word.Start < end {
			continue
		}
		start := text.LineStart(p.Source, word.Start)
		end = text.LineEnd(p.Source, word.Start)
		line, _, _ := strings.Cut(p.Source[start:end], "# ")
		const mostCalls = 50
		calls := pythonCall().FindAllStringIndex(line, mostCalls)
		if calls == nil || isolatedCall().MatchString(line) {
			continue
		}
		span := text.Span{Start: start + calls[0][0], End: start + calls[0][1] - 1}
		finding := p.Report(span, "%.60s also sees packages in the home folder; write python -s", span.Of(p.Source))
		if p.CanAffordMore() && !strings.Contains(p.Source, "PYTHONUSERBASE") && !strings.Contains(p.Source, "--user") {
			finding.WithFix("insert -s", isolation(p, start, calls)...).Changing(paramsWith(p, "python ")...)
		}
	}
}

// isolation inserts -s into the calls of one line, if each is a command rather than prose or a pattern.
func isolation(p *lint.Pass, lineStart int, calls [][]int) []text.Edit {
	var edits []text.Edit
	for _, call := range calls {
		at := text.At(lineStart + call[0])
		token := inspect.TokenAround(p, at)
		if token.Kind != syntax.TokString || inspect.Listed("description usage examples citing whatis modloadmsg download_instructions", inspect.AssignedAt(p, at.Start)) {
			return nil
		}
		before := p.Source[max(syntax.LiteralOf(p.Source, token).Body.Start, lineStart):at.Start]
		if !commandStart().MatchString(before[max(0, len(before)-1024):]) {
			return nil
		}
		edits = append(edits, text.Edit{Span: text.At(at.Start + len("python ")), New: "-s "})
	}
	return edits
}

// paramsWith names the parameters that have part in one of their strings.
func paramsWith(p *lint.Pass, part string) []string {
	var names []string
	for name, value := range p.File.Params() {
		if inspect.FirstString(value, func(s string) bool { return strings.Contains(s, part) }).Exists() {
			names = append(names, p.Facts().CanonicalParameter(name))
		}
	}
	return names
}
