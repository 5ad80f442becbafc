package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// buildOptionRules declares the rules about options in configopts that have a parameter of their own.
func buildOptionRules() []Rule {
	return []Rule{
		{
			ID: "meson-buildtype", Severity: Error, Scope: ScopeTree,
			Finds: "`--buildtype` in the `configopts` of MesonNinja.",
			Why:   "The easyblock passes a build type of its own, chosen by `build_type` or the toolchain's options.",
			Fix:   "Moves the value to `build_type`. The easyblock then no longer passes the toolchain's level of optimisation.", OnRequest: true,
			Bad:   Example{Text: "easyblock = 'MesonNinja'\nconfigopts = '--buildtype=debug -Ddocs=false'\n"},
			Good:  Example{Text: "easyblock = 'MesonNinja'\nbuild_type = 'debug'\nconfigopts = '-Ddocs=false'\n"},
			needs: needsValues, check: checkMesonBuildType,
		},
		{
			ID: "cmake-build-type", Severity: Error, Scope: ScopePR,
			Finds: "`-DCMAKE_BUILD_TYPE` in `configopts`, and `build_type = 'Release'`.",
			Why:   "The easyblock chooses Release by itself, and another type when the toolchain's options ask for debugging.",
			Fix: "With a generic easyblock that runs `cmake` itself, drops Release and moves any other value to `build_type`. " +
				"Release stays where `toolchainopts` would choose another type.",
			Bad:   Example{Text: "easyblock = 'CMakeMake'\nconfigopts = '-DCMAKE_BUILD_TYPE=Release -DWITH_PNG=ON'\n"},
			Good:  Example{Text: "easyblock = 'CMakeMake'\nconfigopts = '-DWITH_PNG=ON'\n"},
			needs: needsValues, check: checkCMakeBuildType,
		},
		{
			ID: "cmake-libdir", Severity: Error, Scope: ScopePR,
			Finds: "A value for `-DCMAKE_INSTALL_LIBDIR` in `configopts`.",
			Why:   "The easyblock passes that option itself, from `install_libdir`.",
			Fix:   "With a generic easyblock that runs `cmake` itself, drops the default `lib` and moves any other value to `install_libdir`.",
			Bad:   Example{Text: "easyblock = 'CMakeMake'\nconfigopts = '-DCMAKE_INSTALL_LIBDIR=lib64'\n"},
			Good:  Example{Text: "easyblock = 'CMakeMake'\ninstall_libdir = 'lib64'\n"},
			needs: needsValues, check: checkCMakeLibDir,
		},
	}
}

// A buildOption is a command-line option that an easyblock derives from a parameter.
type buildOption struct {
	flag      string
	present   string // pattern for what follows the flag when it counts
	easyblock string
	param     string
	implied   string // the value that needs no parameter
	// overruled tells that something else in the file takes the place of that default.
	overruled bool
}

func checkMesonBuildType(p *pass) {
	if p.namedEasyblock() == "MesonNinja" && p.file.Param("configopts").Kind() == easyconfig.String {
		buildOption{flag: "--buildtype", present: "[ =]", easyblock: "MesonNinja", param: "build_type"}.check(p)
	}
}

func checkCMakeBuildType(p *pass) {
	if !strings.Contains(p.src, "build_type") && !strings.Contains(p.src, "BUILD_TYPE") {
		return
	}
	debugs := slices.ContainsFunc(p.file.Arches(), func(arch string) bool {
		file, _ := p.file.ForArch(arch) // after an error it has no parameters
		return file.Param("toolchainopts").Get("debug").Truth() || file.Param("toolchainopts").Get("noopt").Truth()
	})
	buildOption{flag: "-DCMAKE_BUILD_TYPE", easyblock: "CMakeMake", param: "build_type", implied: "Release", overruled: debugs}.check(p)
	if kind := p.file.Param("build_type"); kind.Text() == "Release" {
		finding := p.report(kind.Site(), "build_type is 'Release' unless the toolchain's options ask for debugging; remove it")
		if p.file.Easyblock().Is("CMakeMake") && p.passesOwnOptions() && !debugs {
			finding.fix("remove build_type", ifPossible(p.file.RemoveParam("build_type"))...).changing("build_type")
		}
	}
}

func checkCMakeLibDir(p *pass) {
	buildOption{flag: "-DCMAKE_INSTALL_LIBDIR", present: `(:PATH)?=\S`, easyblock: "CMakeMake", param: "install_libdir", implied: "lib"}.check(p)
}

func (o buildOption) check(p *pass) {
	options := firstString(p.file.Param("configopts"), func(s string) bool {
		return strings.Contains(s, o.flag) && regexp.MustCompile(o.flag+o.present).MatchString(s)
	})
	if !options.Exists() {
		return
	}
	var places []text.Span
	for start := range p.inStringLiterals(o.flag) {
		places = append(places, text.Span{Start: start, End: start + len(o.flag)})
	}
	at := options.Site()
	if i := slices.IndexFunc(places, func(place text.Span) bool { return p.assignedAt(place.Start) == "configopts" }); i >= 0 {
		at = places[i]
	} else if len(places) > 0 {
		at = places[0]
	}
	if !p.file.Easyblock().Is(o.easyblock) {
		p.report(at, "%s does not belong in configopts; use an easyblock that has the parameter %s, such as %s", o.flag, o.param, o.easyblock)
		return
	}
	advice := "set " + o.param + " instead"
	if o.implied != "" {
		advice = "remove it, and set " + o.param + " if the value is not " + o.implied
	}
	finding := p.report(at, "the easyblock passes %s itself; %s", o.flag, advice)
	if len(places) == 1 && strings.Count(options.Text(), o.flag) == 1 && p.passesOwnOptions() && isOwnWord(p.file.Param("configopts").Text(), o.flag) {
		finding.fix("leave "+o.flag+" to the easyblock", o.move(p, at)...).changing("configopts", o.param)
	}
}

// passesOwnOptions reports whether the easyblock is sure to turn its parameters into options. One for a single software
// may set them itself, and with another command none is passed.
func (p *pass) passesOwnOptions() bool {
	return !strings.HasPrefix(p.file.EasyblockName(), "EB_") && !p.file.Param("configure_cmd").Exists()
}

// optionValue matches what follows a flag, if that is a value which the shell takes as it is.
var optionValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?::\w+)?[ =](?:([\w./+-]+)|"([\w./+-]+)"|'([\w./+-]+)')( +|$)`)
})

// move takes the option whose flag is at a place out of its literal, and gives its value to the parameter.
func (o buildOption) move(p *pass, flag text.Span) []text.Edit {
	token, statement := p.tokenAround(flag), p.module.Path(flag)[0]
	body := syntax.LiteralOf(p.src, token).Body
	match := optionValue().FindStringSubmatch(p.src[flag.End:body.End])
	// The same text must be a whole word of the final value too, and set on every path through the file.
	_, after, _ := strings.Cut(p.file.Param("configopts").Text(), o.flag)
	if match == nil || strings.TrimSpace(optionValue().FindString(after)) != strings.TrimSpace(match[0]) ||
		assignedName(statement) == "" || p.file.Param(o.param).Exists() {
		return nil
	}
	var setting string
	if value := match[1] + match[2] + match[3]; value != o.implied {
		setting = o.param + " = " + p.file.Quote(value)
	} else if o.overruled {
		return nil
	}
	if strings.TrimSpace(p.file.Param("configopts").Text()) == strings.TrimSpace(o.flag+match[0]) {
		if setting == "" {
			return ifPossible(p.file.RemoveParam("configopts"))
		}
		if p.paramSpan("configopts").Start == statement.Span.Start && statement.Last().Span == p.file.Param("configopts").Site() {
			return []text.Edit{{Span: statement.Span, New: setting}}
		}
	}
	edits := []text.Edit{p.optionCut(text.Span{Start: flag.Start, End: flag.End + len(match[0])}, body, token, statement)}
	if setting != "" {
		above := text.At(text.LineStart(p.src, p.paramSpan("configopts").Start))
		edits = slices.Insert(edits, 0, text.Edit{Span: above, New: setting + text.Newline(p.src)})
	}
	return edits
}

// optionCut deletes an option, and its whole line if that does nothing but add it to the others.
func (p *pass) optionCut(option, body text.Span, token syntax.Token, statement *syntax.Node) text.Edit {
	line := text.Span{Start: text.LineStart(p.src, option.Start), End: text.NextLine(p.src, option.End)}
	if option != body {
		return text.Edit{Span: option}
	}
	name := statement.Kids[0].Text
	switch strings.Join(strings.Fields(p.src[line.Start:token.Start]+p.src[token.End:line.End]), "") {
	case ",", name + "+=":
		return text.Edit{Span: line}
	case "":
		// One of several adjacent literals; a lone one may be an operand.
		if path := p.module.Path(option); path[len(path)-1].Span != token.Span() {
			return text.Edit{Span: line}
		}
	case name + "=":
		// The statement on the next line takes over the assignment.
		if next := name + " += "; strings.HasPrefix(p.src[line.End:], next) {
			return text.Edit{Span: text.Span{Start: line.Start, End: line.End + len(next)}, New: name + " = "}
		}
	}
	return text.Edit{Span: option}
}
