package filerules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// BuildOptionRules declares the rules about options in configopts that have a parameter of their own.
func BuildOptionRules() []lint.Rule {
	return []lint.Rule{
		{
			ID: "meson-buildtype", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "`--buildtype` in the `configopts` of MesonNinja.",
			Why:   "The easyblock passes a build type of its own, chosen by `build_type` or the toolchain's options.",
			Fix:   "Moves the value to `build_type`. The easyblock then no longer passes the toolchain's level of optimisation.", OnRequest: true,
			Bad:   lint.Example{Text: "easyblock = 'MesonNinja'\nconfigopts = '--buildtype=debug -Ddocs=false'\n"},
			Good:  lint.Example{Text: "easyblock = 'MesonNinja'\nbuild_type = 'debug'\nconfigopts = '-Ddocs=false'\n"},
			Needs: lint.NeedsValues, Check: checkMesonBuildType,
		},
		{
			ID: "cmake-build-type", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "`-DCMAKE_BUILD_TYPE` in `configopts`, and `build_type = 'Release'`.",
			Why:   "The easyblock chooses Release by itself, and another type when the toolchain's options ask for debugging.",
			Fix: "With a generic easyblock that runs `cmake` itself, drops Release and moves any other value to `build_type`. " +
				"Release stays where `toolchainopts` would choose another type.",
			Bad:   lint.Example{Text: "easyblock = 'CMakeMake'\nconfigopts = '-DCMAKE_BUILD_TYPE=Release -DWITH_PNG=ON'\n"},
			Good:  lint.Example{Text: "easyblock = 'CMakeMake'\nconfigopts = '-DWITH_PNG=ON'\n"},
			Needs: lint.NeedsValues, Check: checkCMakeBuildType,
		},
		{
			ID: "cmake-libdir", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "A value for `-DCMAKE_INSTALL_LIBDIR` in `configopts`.",
			Why:   "The easyblock passes that option itself, from `install_libdir`.",
			Fix:   "With a generic easyblock that runs `cmake` itself, drops the default `lib` and moves any other value to `install_libdir`.",
			Bad:   lint.Example{Text: "easyblock = 'CMakeMake'\nconfigopts = '-DCMAKE_INSTALL_LIBDIR=lib64'\n"},
			Good:  lint.Example{Text: "easyblock = 'CMakeMake'\ninstall_libdir = 'lib64'\n"},
			Needs: lint.NeedsValues, Check: checkCMakeLibDir,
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

func checkMesonBuildType(p *lint.Pass) {
	if inspect.NamedEasyblock(p) == "MesonNinja" && p.File.Param("configopts").Kind() == easyconfig.String {
		buildOption{flag: "--buildtype", present: "[ =]", easyblock: "MesonNinja", param: "build_type"}.check(p)
	}
}

func checkCMakeBuildType(p *lint.Pass) {
	if !strings.Contains(p.Source, "build_type") && !strings.Contains(p.Source, "BUILD_TYPE") {
		return
	}
	debugs := slices.ContainsFunc(p.File.Arches(), func(arch string) bool {
		file, _ := p.File.ForArch(arch) // after an error it has no parameters
		return file.Param("toolchainopts").Get("debug").Truth() || file.Param("toolchainopts").Get("noopt").Truth()
	})
	buildOption{flag: "-DCMAKE_BUILD_TYPE", easyblock: "CMakeMake", param: "build_type", implied: "Release", overruled: debugs}.check(p)
	if kind := p.File.Param("build_type"); kind.Text() == "Release" {
		finding := p.Report(kind.Site(), "build_type is 'Release' unless the toolchain's options ask for debugging; remove it")
		if p.File.Easyblock().Is("CMakeMake") && passesOwnOptions(p) && !debugs {
			finding.WithFix("remove build_type", inspect.IfPossible(p.File.RemoveParam("build_type"))...).Changing("build_type")
		}
	}
}

func checkCMakeLibDir(p *lint.Pass) {
	buildOption{flag: "-DCMAKE_INSTALL_LIBDIR", present: `(:PATH)?=\S`, easyblock: "CMakeMake", param: "install_libdir", implied: "lib"}.check(p)
}

func (o buildOption) check(p *lint.Pass) {
	options := inspect.FirstString(p.File.Param("configopts"), func(s string) bool {
		return strings.Contains(s, o.flag) && regexp.MustCompile(o.flag+o.present).MatchString(s)
	})
	if !options.Exists() {
		return
	}
	var places []text.Span
	for start := range inspect.InStringLiterals(p, o.flag) {
		places = append(places, text.Span{Start: start, End: start + len(o.flag)})
	}
	at := options.Site()
	if i := slices.IndexFunc(places, func(place text.Span) bool { return inspect.AssignedAt(p, place.Start) == "configopts" }); i >= 0 {
		at = places[i]
	} else if len(places) > 0 {
		at = places[0]
	}
	if !p.File.Easyblock().Is(o.easyblock) {
		p.Report(at, "%s does not belong in configopts; use an easyblock that has the parameter %s, such as %s", o.flag, o.param, o.easyblock)
		return
	}
	advice := "set " + o.param + " instead"
	if o.implied != "" {
		advice = "remove it, and set " + o.param + " if the value is not " + o.implied
	}
	finding := p.Report(at, "the easyblock passes %s itself; %s", o.flag, advice)
	if len(places) == 1 && strings.Count(options.Text(), o.flag) == 1 && passesOwnOptions(p) && isOwnWord(p.File.Param("configopts").Text(), o.flag) {
		finding.WithFix("leave "+o.flag+" to the easyblock", o.move(p, at)...).Changing("configopts", o.param)
	}
}

// passesOwnOptions reports whether the easyblock is sure to turn its parameters into options. One for a single software
// may set them itself, and with another command none is passed.
func passesOwnOptions(p *lint.Pass) bool {
	return !strings.HasPrefix(p.File.EasyblockName(), "EB_") && !p.File.Param("configure_cmd").Exists()
}

// optionValue matches what follows a flag, if that is a value which the shell takes as it is.
var optionValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?::\w+)?[ =](?:([\w./+-]+)|"([\w./+-]+)"|'([\w./+-]+)')( +|$)`)
})

// move takes the option whose flag is at a place out of its literal, and gives its value to the parameter.
func (o buildOption) move(p *lint.Pass, flag text.Span) []text.Edit {
	token, statement := inspect.TokenAround(p, flag), inspect.Module(p).Path(flag)[0]
	body := syntax.LiteralOf(p.Source, token).Body
	match := optionValue().FindStringSubmatch(p.Source[flag.End:body.End])
	// The same text must be a whole word of the final value too, and set on every path through the file.
	_, after, _ := strings.Cut(p.File.Param("configopts").Text(), o.flag)
	if match == nil || strings.TrimSpace(optionValue().FindString(after)) != strings.TrimSpace(match[0]) ||
		inspect.AssignedName(statement) == "" || p.File.Param(o.param).Exists() {
		return nil
	}
	var setting string
	if value := match[1] + match[2] + match[3]; value != o.implied {
		setting = o.param + " = " + p.File.Quote(value)
	} else if o.overruled {
		return nil
	}
	if strings.TrimSpace(p.File.Param("configopts").Text()) == strings.TrimSpace(o.flag+match[0]) {
		if setting == "" {
			return inspect.IfPossible(p.File.RemoveParam("configopts"))
		}
		if inspect.ParamSpan(p, "configopts").Start == statement.Span.Start && statement.Last().Span == p.File.Param("configopts").Site() {
			return []text.Edit{{Span: statement.Span, New: setting}}
		}
	}
	edits := []text.Edit{optionCut(p, text.Span{Start: flag.Start, End: flag.End + len(match[0])}, body, token, statement)}
	if setting != "" {
		above := text.At(text.LineStart(p.Source, inspect.ParamSpan(p, "configopts").Start))
		edits = slices.Insert(edits, 0, text.Edit{Span: above, New: setting + text.Newline(p.Source)})
	}
	return edits
}

// optionCut deletes an option, and its whole line if that does nothing but add it to the others.
func optionCut(p *lint.Pass, option, body text.Span, token syntax.Token, statement *syntax.Node) text.Edit {
	line := text.Span{Start: text.LineStart(p.Source, option.Start), End: text.NextLine(p.Source, option.End)}
	if option != body {
		return text.Edit{Span: option}
	}
	name := statement.Kids[0].Text
	switch strings.Join(strings.Fields(p.Source[line.Start:token.Start]+p.Source[token.End:line.End]), "") {
	case ",", name + "+=":
		return text.Edit{Span: line}
	case "":
		// One of several adjacent literals; a lone one may be an operand.
		if path := inspect.Module(p).Path(option); path[len(path)-1].Span != token.Span() {
			return text.Edit{Span: line}
		}
	case name + "=":
		// The statement on the next line takes over the assignment.
		if next := name + " += "; strings.HasPrefix(p.Source[line.End:], next) {
			return text.Edit{Span: text.Span{Start: line.Start, End: line.End + len(next)}, New: name + " = "}
		}
	}
	return text.Edit{Span: option}
}
