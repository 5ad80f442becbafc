package cmake

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// This file holds the commands that read further files, and those that begin a project.

// The archive, the build and the installation are thought to lie in these folders.
const (
	sourceRoot  = "/source"
	buildRoot   = "/build"
	installRoot = "/installation"
)

// inSource returns the archive's name for an absolute path.
func inSource(absolute string) (file string, isOwn bool) {
	rest, isOwn := strings.CutPrefix(path.Clean(absolute)+"/", sourceRoot+"/")
	return path.Clean(rest), isOwn && isKnown(rest)
}

func (r *run) absolute(name string) string {
	if path.IsAbs(name) || name != "" && !isKnown(name[:1]) {
		return name
	}
	return path.Join(r.text("CMAKE_CURRENT_SOURCE_DIR"), name)
}

func (p *project) hasFile(file string) bool {
	_, found := slices.BinarySearch(p.Files, file)
	return found || p.Text(file) != "" // the path may lead through a link
}

func (p *project) hasFolder(folder string) bool {
	at, _ := slices.BinarySearch(p.Files, folder+"/")
	return folder == "." || at < len(p.Files) && strings.HasPrefix(p.Files[at], folder+"/")
}

type script struct {
	commands []*command
	flaw     *Flaw
}

func (p *project) script(file string) script {
	s, isParsed := p.scripts[file]
	if !isParsed {
		text := p.Text(file)
		if p.spend(len(text) / bytesPerStep) {
			s.commands, s.flaw = parse(file, text)
		}
		p.scripts[file] = s
	}
	return s
}

func (r *run) runFile(file string) flow {
	s := r.script(file)
	if s.flaw == nil && r.Text(file) == "" && path.Ext(file) != ".cmake" && path.Base(file) != Lists {
		s.flaw = &Flaw{file, 1, "its name is not that of a CMake file"}
	}
	if s.flaw != nil && r.doubts == 0 && !r.isAside {
		r.flaws[file] = s.flaw
	}
	if s.flaw != nil {
		r.isPartial, r.isBlind = true, true
	}
	r.spend(8)
	for name, value := range map[string]string{"CMAKE_CURRENT_LIST_FILE": file, "CMAKE_CURRENT_LIST_DIR": path.Dir(file)} {
		defer r.set(name, r.scope.get(name))
		r.set(name, path.Join(sourceRoot, value))
	}
	return r.returning(s.commands, nil)
}

// ownModule returns the file of a module that the project brings, or "".
func (r *run) ownModule(name string) string {
	for _, folder := range r.itemsOf("CMAKE_MODULE_PATH") {
		if file, isOwn := inSource(r.absolute(folder) + "/" + name + ".cmake"); r.spend(2) && isOwn && r.hasFile(file) {
			return file
		}
	}
	return ""
}

func (r *run) include(args words) flow {
	name := args.at(0)
	if file := r.ownModule(name); file != "" && name != "GNUInstallDirs" {
		return r.runFile(file)
	}
	if file, isOwn := inSource(r.absolute(name)); isOwn && r.hasFile(file) {
		outer := r.place
		defer func() { r.place = outer }()
		r.enterFolder(path.Dir(file))
		r.isVendored = outer.isVendored
		return r.runFile(file)
	}
	switch module := strings.TrimSuffix(path.Base(name), ".cmake"); {
	case name == "CTest":
		return r.option(words{"BUILD_TESTING", "", "ON"})
	case name == "GNUInstallDirs":
		for kind, folder := range installFolders {
			if name := "CMAKE_INSTALL_" + kind + "DIR"; r.stored(name) == undefined {
				r.put(r.cache, name, folder)
			}
			r.set("CMAKE_INSTALL_FULL_"+kind+"DIR", path.Join(installRoot, r.text("CMAKE_INSTALL_"+kind+"DIR")))
		}
	case strings.HasPrefix(module, "FindPackage"):
	case strings.HasPrefix(module, "Find"):
		return r.findPackage(words{module[len("Find"):]})
	case wordLength(name) < len(name) && !args.has("OPTIONAL"):
		_, isOwn := inSource(r.absolute(name))
		r.isPartial, r.isBlind = true, r.isBlind || isOwn && r.doubts == 0
	}
	return onward
}

func (r *run) includeGuard(args words) flow {
	key, s := "guard "+r.at.file, r.scope
	if len(args) > 0 {
		s = r.notes
	}
	if isOn(s.get(key)) == yes {
		return r.leave(r.caller)
	}
	r.put(s, key, "TRUE")
	return onward
}

var (
	isAsideFolder  = oneOf("test testing unittest unit_test unit-test testsuite regression example sample doc documentation demo tutorial bench benchmark fuzz fuzzing")
	isVendorFolder = oneOf("contrib vendor vendored bundled third_party third-party thirdparty 3rdparty 3rd_party 3rd-party ext extern external submodule subproject dep dependencies tpl")
)

func (r *run) addSubdirectory(args words) flow {
	folder, isOwn := inSource(r.absolute(args.at(0)))
	if !isOwn || !r.hasFile(path.Join(folder, Lists)) {
		r.isPartial = true
		r.absent[folder] = r.absent[folder] || !r.ignoresOptions
		// Such a folder is a submodule, or one that a program fetches while the project is configured.
		if name := path.Base(args.at(0)); plausibleName().MatchString(name) {
			if l := r.here(requirement.Download, []string{name}, requirement.Bounds{}); l.off != "" {
				r.noteExtra(l)
			}
		}
		return onward
	}
	outer := r.place
	defer func() { r.place = outer }()
	r.isExcluded = r.isExcluded || args.has("EXCLUDE_FROM_ALL")
	// These folders matter only for their targets and their version of CMake, which other runs have noted.
	if r.enterFolder(folder); r.isAside && !r.isVendored && (r.excused != nil || r.ignoresOptions) {
		return onward
	}
	return r.scoped(func() flow { return r.runFolder(folder) })
}

func (r *run) enterFolder(folder string) {
	for part := range strings.SplitSeq(strings.TrimPrefix(folder+"/", r.Start+"/"), "/") {
		part = strings.ToLower(part)
		single := strings.TrimSuffix(part, "s")
		r.isAside, r.isVendored = r.isAside || isAsideFolder(single), r.isVendored || isVendorFolder(single) || isVendorFolder(part)
	}
}

func (r *run) runFolder(folder string) flow {
	r.set("CMAKE_CURRENT_SOURCE_DIR", path.Join(sourceRoot, folder))
	r.set("CMAKE_CURRENT_BINARY_DIR", path.Join(buildRoot, folder))
	return r.runFile(path.Join(folder, Lists))
}

var isProjectKeyword = oneOf("VERSION DESCRIPTION HOMEPAGE_URL LANGUAGES COMPAT_VERSION SPDX_LICENSE")

func (r *run) beginProject(args words) flow {
	r.isAside = r.isAside || r.isVendored
	name, parts, folder := args.at(0), args.from(1).sections(isProjectKeyword), r.text("CMAKE_CURRENT_SOURCE_DIR")
	isTop, version := folder == path.Join(sourceRoot, r.Start), parts["VERSION"].at(0)
	numbers := words(strings.Split(version, "."))
	if !isKnown(version) {
		numbers = words{unknown, unknown, unknown}
	}
	for suffix, value := range map[string]string{
		"_SOURCE_DIR": folder, "_BINARY_DIR": r.text("CMAKE_CURRENT_BINARY_DIR"), "_IS_TOP_LEVEL": truthOf(isTop).String(),
		"_VERSION": version, "_VERSION_MAJOR": numbers.at(0), "_VERSION_MINOR": numbers.at(1), "_VERSION_PATCH": numbers.at(2),
	} {
		if value != "" {
			r.set("PROJECT"+suffix, value)
			r.set(name+suffix, value)
			r.put(r.cache, name+suffix, value)
		}
	}
	if r.set("PROJECT_NAME", name); isTop {
		r.put(r.cache, "CMAKE_PROJECT_NAME", name)
		r.topProject = r.at
		r.homepage, r.description = parts["HOMEPAGE_URL"].at(0), parts["DESCRIPTION"].at(0)
	}
	languages := slices.Concat(parts[""], parts["LANGUAGES"])
	if len(languages) == 0 {
		languages = words{"C", "CXX"}
	}
	return r.enableLanguage(languages)
}
