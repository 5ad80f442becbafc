package meson

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
)

// This file holds a project's options and wraps.

// builtin holds the options of Meson itself that builds ask for, as EasyBuild leaves them. All others are unknown.
var builtin = map[string]string{
	"auto_features": "auto", "default_library": "shared", "wrap_mode": "default", "backend": "ninja", "force_fallback_for": "",
	"bindir": "bin", "includedir": "include", "libdir": "lib", "libexecdir": "libexec", "datadir": "share", "prefix": prefix, "b_sanitize": "none",
}

// prefix stands for the installation's folder.
const prefix = "/" + survey.Hole + "prefix"

func isBuiltin(option string) bool {
	family, _, _ := strings.Cut(option, "_")
	_, listed := builtin[option]
	return listed || strings.ContainsAny(option, ":.") ||
		slices.Contains(strings.Fields("b c cpp objc objcpp fortran cuda rust cython vala d java nasm backend"), family) && family != option ||
		slices.Contains(strings.Fields(`buildtype debug optimization strip unity unity_size warning_level werror layout errorlogs stdsplit
			install_umask pkg_config_path cmake_prefix_path prefer_static default_both_libraries genvslite vsenv
			infodir licensedir localedir localstatedir mandir sbindir sharedstatedir sysconfdir`), option)
}

func (p *project) readOptions(words []string) {
	p.defaults, p.given, p.understood = map[string]value{}, map[string]string{}, survey.Yes
	whole, choices := true, map[string][]string{}
	if file := p.First(p.Start, "meson.options", "meson_options.txt"); file != "" {
		r := p.newRun(p.NewTrial())
		statements := p.file(file).parts
		for _, n := range statements {
			if n.form == call && n.text == "option" {
				a := r.arguments(n.parts)
				p.defaults[a.at(0).text], choices[a.at(0).text] = r.defaultOf(a), choicesOf(a)
			}
		}
		whole = len(statements) > 0
	}
	for i, word := range words {
		setting, isOption := strings.CutPrefix(word, "-D")
		if long, ok := strings.CutPrefix(word, "--"); ok {
			name, state, valued := strings.Cut(long, "=")
			if !valued && i+1 < len(words) {
				state = words[i+1]
			}
			p.given[strings.ReplaceAll(name, "-", "_")] = state
		}
		name, state, valued := strings.Cut(setting, "=")
		if strings.Contains(name, "$") && (isOption || strings.HasPrefix(name, "$")) {
			p.understood = survey.Maybe
		} else if valued && (isOption || i > 0 && words[i-1] == "-D") {
			p.given[name] = state
			if _, own := p.defaults[name]; whole && !own && !isBuiltin(name) {
				p.Unheeded = append(p.Unheeded, name)
			} else if p.Spend(itemBytes * len(choices[name])); refuses(choices[name], state) {
				p.Refused = append(p.Refused, survey.Refusal{Option: name, Value: state, Choices: choices[name]})
			}
		}
	}
}

// choicesOf returns the only values that an option takes, or nil. One that is deprecated may translate others.
func choicesOf(a arguments) (choices []string) {
	if _, translates := a.named["deprecated"]; translates {
		return nil
	}
	switch a.named["type"].text {
	case "boolean":
		return []string{"true", "false"}
	case "feature":
		return []string{"enabled", "disabled", "auto"}
	case "combo":
		for _, choice := range a.named["choices"].items {
			if choice.kind != isText || !survey.IsKnown(choice.text) {
				return nil
			}
			choices = append(choices, choice.text)
		}
	}
	return choices
}

// refuses reports whether a word is surely none of some choices. It overlooks the letter case, as Meson does for a boolean.
func refuses(choices []string, word string) bool {
	return choices != nil && !strings.ContainsAny(word, "$%`") && survey.IsKnown(word) &&
		!slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, word) })
}

func (r *run) defaultOf(a arguments) value {
	choices := a.get("choices", value{kind: isList})
	first, _ := r.item(choices, integer(0))
	switch v := a.named["value"]; a.named["type"].text {
	case "boolean":
		return truth(survey.Is(a.get("value", text("true")).String() == "true"))
	case "feature":
		return feature(cmp.Or(v.text, "auto"))
	case "combo":
		return a.get("value", first)
	case "array":
		return a.get("value", choices)
	case "string":
		return text(v.text)
	default:
		return v
	}
}

func (r *run) option(name string) value {
	v, own := r.project.defaults[name]
	if own {
		r.Consulted = cmp.Or(r.Consulted, name)
	} else if state, known := builtin[name]; known {
		v = text(state)
	}
	state, given := r.project.given[name]
	if !given {
		state, given = r.settings[name]
	}
	if given {
		r.Spend(itemBytes * len(state))
		v = convert(v.kind, state)
	}
	if v.kind == isFeature && v.text == "auto" && name != "auto_features" {
		return feature(r.option("auto_features").String())
	}
	return v
}

// convert reads the value of an option from a word.
func convert(to kind, word string) value {
	if strings.Contains(word, "$") || !survey.IsKnown(word) {
		return value{}
	}
	switch to {
	case isTruth:
		if state, err := strconv.ParseBool(word); err == nil {
			return truth(survey.Is(state))
		}
	case isFeature:
		if slices.Contains([]string{"enabled", "disabled", "auto"}, word) {
			return feature(word)
		}
	case isText:
		return text(word)
	case isList:
		return texts(strings.FieldsFunc(word, func(c rune) bool { return strings.ContainsRune(`,[]'" `, c) }))
	case isInteger:
		if i, err := strconv.Atoi(word); err == nil {
			return integer(i)
		}
	}
	return value{}
}

// A wrap tells where a subproject comes from. It has no address if the archive has it.
type wrap struct{ address string }

func (p *project) readWraps() {
	p.wraps, p.providers = map[string]wrap{}, map[string]string{}
	folder := path.Join(p.Start, "subprojects") + "/"
	for _, file := range p.Below(folder) {
		if name, rest, _ := strings.Cut(file[len(folder):], "/"); rest == "meson.build" {
			p.wraps[name], p.providers[name] = wrap{}, name
		} else if name, isWrap := strings.CutSuffix(name, ".wrap"); isWrap && rest == "" {
			p.readWrap(folder, name, file)
		}
	}
}

func (p *project) readWrap(folder, name, file string) {
	settings, err := ini.LoadSources(ini.LoadOptions{IgnoreInlineComment: true, AllowPythonMultilineValues: true}, []byte(p.Text(file)))
	if err != nil {
		p.Damage(file, "it is no file of settings")
		return
	}
	source := map[string]string{}
	p.providers[name] = name
	for _, section := range settings.Sections() {
		for key, setting := range section.KeysHash() {
			switch {
			case section.Name() != "provide":
				source[key] = setting
			case key == "dependency_names" || key == "program_names":
				for _, provided := range strings.Fields(strings.ReplaceAll(setting, ",", " ")) {
					p.providers[provided] = name
				}
			default:
				p.providers[key] = name
			}
		}
	}
	p.wraps[name] = wrap{}
	if len(p.Below(folder+cmp.Or(source["directory"], name)+"/")) == 0 && !p.Has(folder+"packagecache/"+source["source_filename"]) {
		p.wraps[name] = wrap{cmp.Or(source["source_url"], source["url"])}
	}
}
