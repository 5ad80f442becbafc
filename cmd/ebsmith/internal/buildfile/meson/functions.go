package meson

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// This file holds Meson's functions, and the methods of its objects.

func (r *run) isDisabled(a arguments) bool {
	isDisabler := func(v value) bool { return v.kind == isDisabler }
	return slices.ContainsFunc(a.positional, isDisabler) || slices.ContainsFunc(r.flatten(a.named["dependencies"], a.named["link_with"]), isDisabler)
}

func (r *run) call(n *node, a arguments) value {
	switch n.text {
	case "is_disabler":
		return truth(max(survey.Is(a.at(0).kind == isDisabler), min(survey.Maybe, survey.Is(a.at(0).kind == unknown))))
	case "set_variable":
		r.vars.Set(a.at(0).String(), a.at(1))
		return value{}
	}
	if n.text == "disabler" || r.isDisabled(a) {
		return value{kind: isDisabler}
	}
	switch n.text {
	case "project":
		r.begin(n, a)
	case "get_option":
		return r.option(a.at(0).String())
	case "get_variable":
		if name := a.at(0).String(); survey.IsKnown(name) {
			return r.vars.Get(name)
		}
	case "subdir":
		condition := survey.Yes
		for _, dependency := range r.flatten(a.get("if_found", value{kind: isList})) {
			condition = min(condition, dependency.found())
		}
		r.vars.Either(condition, func() { r.enter(path.Join(path.Dir(r.file), a.at(0).String())) }, func() {})
	case "subdir_done":
		r.leave(outOfFile)
	case "error":
		r.Stop(r.place(n))
	case "assert":
		r.Under(a.at(0).holds().Not(), func() { r.Stop(r.place(n)) })
	case "import":
		return object(strings.TrimPrefix(strings.TrimPrefix(a.at(0).String(), "unstable-"), "unstable_"))
	case "join_paths":
		return text(joinPaths(r.strings(a.positional...)...))
	case "files":
		return value{kind: isList, items: r.flatten(a.positional...)}
	case "declare_dependency":
		return result(survey.Yes)
	case "dependency":
		return r.dependency(n, a)
	case "find_program":
		return r.program(n, a)
	case "add_languages":
		return truth(r.optionally(a, survey.Yes, func(insists survey.Truth) survey.Truth { return r.languages(n, a.positional, insists) }).found())
	case "subproject":
		return r.optionally(a, survey.Yes, func(insists survey.Truth) survey.Truth { return r.subproject(n, a.at(0).String(), insists) })
	case "install_headers":
		r.installHeaders(a)
	case "executable", "library", "shared_library", "static_library", "both_libraries":
		r.target(n.text, a)
	}
	return value{}
}

func (v value) found() survey.Truth {
	switch v.kind {
	case isResult:
		return v.truth
	case isDisabler:
		return survey.No
	}
	return survey.Maybe
}

func (r *run) asked(n *node, kind requirement.Kind, names []string, versions value) requirement.Requirement {
	asked := requirement.Requirement{Kind: kind, Build: kind == requirement.Program, File: r.file, Line: n.line}
	if len(names) > 0 {
		asked.Name, asked.Others = names[0], names[1:]
	}
	for _, written := range r.strings(versions) {
		operator, version := comparison(written)
		survey.Narrow(&asked.Bounds, operator, version)
	}
	return asked
}

func (r *run) begin(n *node, a arguments) {
	r.name, r.version, r.settings = a.at(0), a.named["version"], map[string]string{}
	settings := a.named["default_options"]
	for i, setting := range r.strings(settings.items...) {
		if name, state, valued := strings.Cut(setting, "="); valued {
			r.settings[strings.TrimSpace(name)] = strings.TrimSpace(state)
		} else if settings.kind == isDictionary && i%2 == 0 && i+1 < len(settings.items) {
			r.settings[setting] = settings.items[i+1].String()
		}
	}
	if meson := r.asked(n, requirement.Software, []string{facts.Meson}, a.named["meson_version"]); meson.Bounds.Min != "" {
		meson.Build, meson.Others, meson.Bounds.Below = true, nil, ""
		meson.Reason = r.file + " asks for " + meson.Bounds.Min + " or later"
		r.Use(meson)
	}
	r.languages(n, a.positional[min(1, len(a.positional)):], survey.Yes)
}

func (r *run) languages(n *node, names []value, insists survey.Truth) survey.Truth {
	found := survey.Yes
	for _, language := range r.strings(names...) {
		if compiler := facts.ProgramOfMeson(language); compiler != "" {
			found = min(found, r.Look(r.asked(n, requirement.Program, []string{compiler}, value{}), insists))
		}
	}
	return found
}

// optionally makes a look-up as its argument "required" says.
func (r *run) optionally(a arguments, byDefault survey.Truth, look func(insists survey.Truth) survey.Truth) value {
	required := a.get("required", truth(byDefault))
	allowed := survey.Yes
	switch required.kind {
	case isFeature:
		allowed = survey.Equal(required.text, "disabled").Not()
	case unknown:
		allowed = survey.Maybe
	}
	found := survey.No
	r.Under(allowed, func() { found = look(required.holds()) })
	if found = min(found, allowed); a.named["disabler"].holds() == survey.Yes && found != survey.Yes {
		return map[survey.Truth]value{survey.No: {kind: isDisabler}}[found]
	}
	return result(found)
}

func (r *run) dependency(n *node, a arguments) value {
	asked := r.asked(n, requirement.PkgConfig, r.strings(a.positional...), a.named["version"])
	fallback := r.project.providers[asked.Name]
	named := r.strings(a.get("fallback", value{kind: isList}))
	if len(named) > 0 {
		fallback = named[0]
	} else if a.named["allow_fallback"].holds() == survey.No {
		fallback = ""
	}
	if name := facts.PackageOfMeson(asked.Name); name != "" || a.named["method"].text == "cmake" {
		asked.Kind, asked.Name = requirement.CMakePackage, cmp.Or(name, asked.Name)
	}
	mode := r.option("wrap_mode").text
	_, available := r.project.wraps[fallback]
	available = (available || !survey.IsKnown(fallback)) && mode != "nofallback"
	return r.optionally(a, survey.Yes, func(insists survey.Truth) survey.Truth {
		switch {
		case r.own[asked.Name]:
			return survey.Yes
		case asked.Name == "" && !available:
			return survey.No
		case available && (asked.Name == "" || mode == "forcefallback" || slices.Contains(strings.Split(r.option("force_fallback_for").text, ","), fallback)):
			return r.subproject(n, fallback, insists)
		}
		if _, settled := r.OnLinux(asked.Kind, asked.Name); !settled && asked.Kind == requirement.PkgConfig {
			r.Use(survey.PkgConfig(r.file, n.line))
		}
		if !available {
			return r.Look(asked, insists)
		}
		// Unless it is named, Meson turns to a subproject only for what is required.
		found := r.Look(asked, survey.No)
		if falls := max(insists, survey.Is(len(named) > 0 || a.named["allow_fallback"].holds() == survey.Yes)); found != survey.Yes {
			r.Under(min(falls, found.Not()), func() { found = max(found, min(falls, r.subproject(n, fallback, insists))) })
		}
		return found
	})
}

// subproject tells whether one can be had. What it asks for itself is not read.
func (r *run) subproject(n *node, name string, insists survey.Truth) survey.Truth {
	w, known := r.project.wraps[name]
	switch {
	case !known:
		return min(survey.Maybe, survey.Is(!survey.IsKnown(name)))
	case w.address == "":
		return survey.Yes
	case r.option("wrap_mode").text == "nodownload":
		r.Under(insists, func() { r.Stop(r.place(n)) })
		return survey.No
	}
	download := requirement.Requirement{Kind: requirement.Download, Name: w.address, Build: true, File: r.file, Line: n.line}
	if insists != survey.Yes {
		download.Necessity = requirement.Optional
	}
	r.Use(download)
	return survey.Yes
}

func (r *run) program(n *node, a arguments) value {
	names := r.strings(a.positional...)
	return r.optionally(a, survey.Yes, func(insists survey.Truth) survey.Truth {
		for i, name := range names {
			if r.own[name] || r.project.providers[name] != "" || r.Has(path.Join(path.Dir(r.file), name)) {
				return survey.Yes
			}
			if _, elsewhere := a.named["dirs"]; elsewhere || strings.Contains(name, "/") {
				names[i] = survey.Hole
			}
		}
		return r.Look(r.asked(n, requirement.Program, names, a.named["version"]), insists)
	})
}

func (r *run) method(n *node, v value, a arguments) value {
	if n.text == "found" {
		return truth(v.found())
	}
	switch v.kind {
	case isDisabler:
		return v
	case isText:
		return r.textMethod(v, n.text, a)
	case isList, isDictionary:
		return r.collectionMethod(v, n.text, a)
	case isFeature:
		return r.featureMethod(v, n.text, a, r.place(n))
	case isInteger, isTruth:
		if n.text == "to_string" && len(a.positional) == 0 {
			return text(v.String())
		}
	case isResult:
		if n.text == "partial_dependency" || n.text == "as_system" {
			return v
		}
	case isObject:
		if !r.isDisabled(a) {
			return r.objectMethod(n, v.text+"."+n.text, a)
		}
	}
	return value{}
}

func (r *run) objectMethod(n *node, name string, a arguments) value {
	switch name {
	case "meson.project_name":
		return r.name
	case "meson.project_version":
		return r.version
	case "meson.is_cross_build", "meson.is_subproject":
		return truth(survey.No)
	case "meson.can_run_host_binaries":
		return truth(survey.Yes)
	case "meson.get_compiler":
		return object("compiler")
	case "meson.override_dependency", "meson.override_find_program":
		r.own[a.at(0).String()] = r.own[a.at(0).String()] || r.Reach != survey.No
	case "machine.system", "machine.kernel":
		return text("linux")
	case "machine.cpu_family", "machine.cpu":
		return text(survey.Machine)
	case "machine.endian":
		return text("little")
	case "compiler.get_id", "compiler.get_argument_syntax":
		return text("gcc")
	case "compiler.find_library":
		return r.optionally(a, survey.Yes, func(insists survey.Truth) survey.Truth {
			if _, elsewhere := a.named["dirs"]; elsewhere { // the archive may have it
				insists = min(insists, survey.Maybe)
			}
			return r.Look(r.asked(n, requirement.Library, []string{strings.TrimPrefix(a.at(0).String(), "lib")}, value{}), insists)
		})
	case "compiler.has_header", "compiler.check_header":
		if _, elsewhere := a.named["include_directories"]; !elsewhere {
			return truth(r.optionally(a, survey.No, func(insists survey.Truth) survey.Truth {
				return r.Look(r.asked(n, requirement.Header, []string{a.at(0).String()}, value{}), insists)
			}).found())
		}
	case "python.find_installation": // Meson's own Python will do
		return r.optionally(a, survey.Yes, func(survey.Truth) survey.Truth {
			return r.Look(r.asked(n, requirement.Program, []string{"python3"}, value{}), survey.No)
		})
	case "fs.exists", "fs.is_file", "fs.is_dir":
		if file := path.Join(path.Dir(r.file), a.at(0).String()); r.Has(file) || len(r.Below(file+"/")) > 0 {
			return truth(survey.Yes)
		}
	default:
		if program := facts.ProgramOfMeson(name); program != "" {
			r.Look(r.asked(n, requirement.Program, []string{program}, value{}), survey.Yes)
		}
	}
	return value{}
}

// isIn reports whether a target is installed into its usual folder.
func isIn(a arguments, folder string) bool {
	return strings.TrimPrefix(a.get("install_dir", text(folder)).String(), prefix+"/") == folder
}

func (r *run) target(function string, a arguments) {
	_, prefixed := a.named["name_prefix"]
	_, suffixed := a.named["name_suffix"]
	if a.named["install"].holds() != survey.Yes || prefixed || suffixed {
		return
	}
	if function == "library" {
		function = map[string]string{"shared": "shared_library", "static": "static_library", "both": "both_libraries"}[r.option("default_library").text]
	}
	name := a.at(0).String()
	if function == "executable" && isIn(a, "bin") {
		r.Install(survey.Program, name)
	}
	if (function == "shared_library" || function == "both_libraries") && isIn(a, "lib") {
		r.Install(survey.SharedLibrary, name)
	}
	if (function == "static_library" || function == "both_libraries") && isIn(a, "lib") {
		r.Install(survey.StaticLibrary, name)
	}
}

func (r *run) installHeaders(a arguments) {
	folder := path.Join("include", a.get("subdir", text("")).String())
	folder = strings.TrimPrefix(a.get("install_dir", text(folder)).String(), prefix+"/")
	for _, file := range r.strings(a.positional...) {
		if a.get("preserve_path", truth(survey.No)).holds() == survey.No {
			file = path.Base(file)
		}
		r.Spend(len(folder))
		if header, below := strings.CutPrefix(path.Join(folder, file), "include/"); below {
			r.Install(survey.Header, header)
		}
	}
}
