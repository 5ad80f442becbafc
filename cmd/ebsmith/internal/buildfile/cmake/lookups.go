package cmake

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// This file holds the commands that look for something on the machine.

const cuda = "CUDA"

// A key tells look-ups apart.
type key struct {
	kind             requirement.Kind
	name, min, below string
}

// A lookup is what one run has seen of the search for one thing.
type lookup struct {
	requirement.Requirement
	key key
	// isSure tells that it is reached under no undecided condition, and insists that the first search stops the build if it fails.
	isSure, insists bool
	isForTests      bool
	// off is the option that would leave out the tests for which it is made.
	off string
	// isHollow tells that it is a find module of the project's which looks for nothing, such as one that tries the compiler.
	isHollow bool
}

var plausibleName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.+/-]{0,99}$`) })

// here returns a look-up at the current command.
func (r *run) here(kind requirement.Kind, names []string, bounds requirement.Bounds) *lookup {
	l := &lookup{key: key{kind, names[0], bounds.Min, bounds.Below}, isSure: r.doubts == 0}
	l.Requirement = requirement.Requirement{Kind: kind, Name: names[0], Bounds: bounds, File: r.at.file, Line: r.at.line}
	l.Build = kind == requirement.Program || kind == requirement.Software && l.Name != cuda
	if len(names) > 1 {
		l.Others = names[1:]
	}
	r.spend(32)
	r.readGates(l)
	return l
}

// record keeps the first look-up of a thing, or the first that is sure, and returns the one that is kept.
func (r *run) record(l *lookup) *lookup {
	known := r.seen[l.key]
	switch {
	case known == nil:
		r.seen[l.key], r.lookups = l, append(r.lookups, l)
		return l
	case l.isSure && !known.isSure, l.isSure && known.isForTests && !l.isForTests:
		l.Signs, l.insists, l.isHollow = known.Signs, false, l.isHollow && known.isHollow
		*known = *l
	}
	return known
}

// search looks for the first of some names that is there.
func (r *run) search(kind requirement.Kind, names []string, bounds requirement.Bounds, insists bool) truth {
	r.spend(4 * len(names))
	isVague := !areKnown(names)
	names = text.Distinct(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !plausibleName().MatchString(name) }))
	switch {
	case r.isAside:
		if insists && len(names) > 0 && r.module == nil {
			r.noteExtra(r.here(kind, names, bounds))
		}
		return max(maybe, truthOf(insists))
	case r.module != nil && (kind != requirement.CMakePackage && kind != requirement.Software || len(names) > 0 && strings.EqualFold(names[0], r.module.Name)):
		r.module.isHollow = false
		if len(names) > 0 && len(r.module.Signs) < maxSigns && kind != requirement.CMakePackage {
			r.module.addSign(r.here(kind, names, requirement.Bounds{}).Requirement)
			r.noteToolkit(r.module)
		}
		return truthOf(r.has(r.module))
	case len(names) == 0:
		return max(maybe, truthOf(insists))
	}
	l := r.here(kind, names, bounds)
	l.insists, l.isSure = insists, l.isSure && !isVague
	r.noteToolkit(l)
	return truthOf(r.has(r.record(l)))
}

// noteToolkit takes a file that is sought in CUDA's folders for a part of it, unless another provider is known.
func (r *run) noteToolkit(l *lookup) {
	isInToolkit := func(a argument) bool {
		return strings.Contains(a.text, "${CUDA") || strings.Contains(a.text, "${CMAKE_CUDA_")
	}
	if r.at.name != "find_package" && r.spend(len(r.at.args)/4) && slices.ContainsFunc(r.at.args, isInToolkit) {
		l.addSign(requirement.Requirement{Name: cuda})
	}
}

func (l *lookup) addSign(sign requirement.Requirement) {
	if !slices.ContainsFunc(l.Signs, func(s requirement.Requirement) bool { return s.Kind == sign.Kind && s.Name == sign.Name }) {
		l.Signs = append(l.Signs, sign)
	}
}

func (r *run) insist(found truth, insists bool) flow {
	if found == no && insists {
		return r.stop()
	}
	return onward
}

// variablePrefixes has CMake's find modules whose variables or targets do not begin with their name.
var variablePrefixes = map[string][]string{
	"pythoninterp": {"python"}, "pythonlibs": {"python"}, "pkgconfig": {"pkg_config"}, "cudatoolkit": {"cuda"}, "mpi": {"mpiexec"},
	"blas": {"bla"}, "lapack": {"bla", "blas"}, "qt4": {"qt"}, "qt5": {"qt"}, "qt6": {"qt"}, "jni": {"java"}, "perllibs": {"perl"}, "sqlite3": {"sqlite"},
}

func (r *run) findPackage(args words) flow {
	name := args.at(0)
	insists := args.has("REQUIRED") || isOn(r.variable("CMAKE_REQUIRE_FIND_PACKAGE_"+name)) == yes
	bounds, found := packageBounds(args.at(1), args.has("EXACT")), yes
	module := ""
	if !slices.ContainsFunc(args, isConfigKeyword) && (r.module == nil || r.module.Name != name) {
		module = r.ownModule("Find" + name)
	}
	switch tool := facts.ToolOfCMakePackage(name); {
	case !isKnown(name):
		r.isPartial = true
		return onward
	case isOn(r.variable("CMAKE_DISABLE_FIND_PACKAGE_"+name)) == yes:
		r.turnedOff(requirement.CMakePackage, name, "CMAKE_DISABLE_FIND_PACKAGE_"+name)
		found = no
	case facts.IsCompilerFeature(name):
	case tool != "":
		found = r.search(requirement.Software, []string{tool}, bounds, insists)
	case module != "" && plausibleName().MatchString(name):
		return r.runModule(module, args, bounds, insists)
	case r.isInProject(slices.Concat(args.from(1), words{r.stored(name + "_DIR")}), name+"Config.cmake", strings.ToLower(name)+"-config.cmake"):
	default:
		found = r.search(requirement.CMakePackage, append([]string{name}, args.sections(isFindKeyword)["NAMES"]...), bounds, insists)
	}
	if found != no && strings.HasPrefix(name, "Python") && slices.Contains(requiredComponents(args), "NumPy") {
		found = min(found, r.search(requirement.CMakePackage, []string{"NumPy"}, requirement.Bounds{}, insists)) // no part of Python's own software
	}
	r.setFound(name, found)
	r.set(strings.ToUpper(name)+"_FOUND", found.String())
	return r.insist(found, insists)
}

func requiredComponents(args words) words {
	parts := args.from(1).sections(isFindKeyword)
	return slices.Concat(parts["REQUIRED"], parts["COMPONENTS"])
}

func (r *run) turnedOff(kind requirement.Kind, name, option string) {
	if !r.isAside {
		l := r.here(kind, []string{name}, requirement.Bounds{})
		l.Switch = option
		r.disabled = append(r.disabled, l)
	}
}

func (r *run) setFound(name string, found truth) {
	r.set(name+"_FOUND", found.String())
	lower := strings.ToLower(name)
	r.put(r.packages, lower, found.String())
	for _, prefix := range variablePrefixes[lower] {
		if found != no {
			r.put(r.packages, prefix, found.String())
		}
	}
}

var (
	isConfigKeyword = oneOf("CONFIG NO_MODULE NAMES CONFIGS HINTS PATHS PATH_SUFFIXES NO_DEFAULT_PATH")
	isFindKeyword   = oneOf(`NAMES NAMES_PER_DIR CONFIGS HINTS PATHS PATH_SUFFIXES DOC VALIDATOR REGISTRY_VIEW NO_CACHE REQUIRED OPTIONAL QUIET EXACT CONFIG MODULE
		NO_MODULE GLOBAL COMPONENTS OPTIONAL_COMPONENTS NO_POLICY_SCOPE NO_DEFAULT_PATH NO_PACKAGE_ROOT_PATH NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH ENV
		NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH NO_CMAKE_INSTALL_PREFIX CMAKE_FIND_ROOT_PATH_BOTH ONLY_CMAKE_FIND_ROOT_PATH NO_CMAKE_FIND_ROOT_PATH`)
)

// runModule follows the project's own way to find a package. All that it looks for is there if the package is, and tells who provides it.
func (r *run) runModule(file string, args words, bounds requirement.Bounds, insists bool) flow {
	name, parts, outer := args[0], args.from(1).sections(isFindKeyword), r.module
	l := r.here(requirement.CMakePackage, args[:1], bounds)
	if l.isHollow = true; !r.isAside {
		l = r.record(l)
	} else if insists {
		r.noteExtra(l)
	}
	components := requiredComponents(args)
	for _, component := range components {
		r.set(name+"_FIND_REQUIRED_"+component, "1")
	}
	for suffix, value := range map[string]string{
		"REQUIRED": truthOf(insists).String(), "QUIETLY": truthOf(args.has("QUIET")).String(), "VERSION": cmp.Or(bounds.Min, undefined),
		"COMPONENTS": slices.Concat(components, parts["OPTIONAL_COMPONENTS"]).list(),
	} {
		defer r.set(name+"_FIND_"+suffix, undefined)
		r.set(name+"_FIND_"+suffix, value)
	}
	defer r.set("CMAKE_FIND_PACKAGE_NAME", r.scope.get("CMAKE_FIND_PACKAGE_NAME"))
	r.set("CMAKE_FIND_PACKAGE_NAME", name)
	r.module = l
	result := r.runFile(file)
	r.module = outer
	if result != onward || r.isAside {
		return result
	}
	// Where the module's verdict cannot be told, it is taken to be right.
	for _, flag := range []string{name + "_FOUND", strings.ToUpper(name) + "_FOUND"} {
		if isOn(r.stored(flag)) == maybe {
			r.set(flag, truthOf(r.has(l)).String())
			if !r.has(l) && insists && !r.isPartial {
				return r.stop()
			}
		}
	}
	return onward
}

var isStandardArgsKeyword = oneOf(`DEFAULT_MSG REQUIRED_VARS FOUND_VAR VERSION_VAR HANDLE_VERSION_RANGE HANDLE_COMPONENTS CONFIG_MODE NAME_MISMATCHED
	REASON_FAILURE_MESSAGE FAIL_MESSAGE`)

func (r *run) handleStandardArgs(args words) flow {
	name, parts, found := args.at(0), args.from(1).sections(isStandardArgsKeyword), yes
	variables := slices.Concat(parts[""].from(1), parts["DEFAULT_MSG"], parts["REQUIRED_VARS"])
	if args.has("CONFIG_MODE") {
		variables = append(variables, name+"_FOUND")
	}
	for _, variable := range variables {
		found = min(found, isOn(r.variable(variable)))
	}
	if r.module != nil && found == maybe && !r.isAside {
		found = truthOf(r.has(r.module))
	}
	r.set(name+"_FOUND", found.String())
	r.set(strings.ToUpper(name)+"_FOUND", found.String())
	return r.insist(found, isOn(r.variable(name+"_FIND_REQUIRED")) == yes)
}

func (r *run) setPackageProperties(args words) {
	if args.after("TYPE") == "REQUIRED" && r.doubts == 0 {
		r.put(r.notes, vitalPackages, defined(r.notes.get(vitalPackages))+";"+args.at(0))
	}
}

const vitalPackages = "vital"

func (r *run) featureSummary(args words) flow {
	vital := items(r.notes.get(vitalPackages))
	isMissing := func(name string) bool { return r.packages.get(strings.ToLower(name)) == no.String() }
	return r.insist(truthOf(!r.spend(len(vital)) || !slices.ContainsFunc(vital, isMissing)), args.has("FATAL_ON_MISSING_REQUIRED_PACKAGES"))
}

func (r *run) selectLibrary(args words) {
	library := r.text(args.at(0) + "_LIBRARY_RELEASE")
	r.set(args.at(0)+"_LIBRARY", library)
	r.set(args.at(0)+"_LIBRARIES", library)
}

// isInProject reports whether one of some folders is in the archive and has one of some files.
func (r *run) isInProject(folders words, files ...string) bool {
	return r.ownFolder(folders, files) != ""
}

func (r *run) ownFolder(folders, files []string) string {
	for _, folder := range folders {
		for _, file := range files {
			if !r.spend(2) || !path.IsAbs(folder) {
				break
			}
			if name, isOwn := inSource(folder + "/" + file); isOwn && r.hasFile(name) {
				return folder
			}
		}
	}
	return ""
}

func (r *run) findLibrary(args words) flow { return r.find(requirement.Library, args) }
func (r *run) findHeader(args words) flow  { return r.find(requirement.Header, args) }
func (r *run) findProgram(args words) flow { return r.find(requirement.Program, args) }

func (r *run) find(kind requirement.Kind, args words) flow {
	variable, parts := args.at(0), args.from(1).sections(isFindKeyword)
	names, folders := slices.Concat(parts[""], parts["NAMES"]), slices.Concat(parts["HINTS"], parts["PATHS"])
	if len(parts) == 1 && len(names) > 1 { // the short form
		names, folders = names[:1], names[1:]
	}
	files := slices.Clone(names)
	for i, name := range names {
		switch kind {
		case requirement.Library:
			names[i] = libraryName(name)
			files = append(files, "lib"+name+".a", "lib"+name+".so")
		case requirement.Header:
			for _, suffix := range parts["PATH_SUFFIXES"] {
				if !r.spend(1) {
					return stopped
				}
				if files = append(files, path.Join(suffix, name)); isKnown(suffix) && suffix != "include" {
					names = append(names, path.Join(strings.TrimPrefix(suffix, "include/"), name))
				}
			}
		default:
		}
	}
	delete(r.unread, variable)
	before, value := r.stored(variable), r.ownFolder(folders, files)
	switch {
	case isOn(before) == yes:
		return onward
	case value != "" && r.at.name == "find_path":
	case value != "":
		value = something
	case kind == requirement.Header && r.module == nil && !slices.ContainsFunc(names, headerLike().MatchString):
		value = unknown
	case args.has("NO_DEFAULT_PATH") && r.module == nil, isOn(before) == maybe: // it is no search of the machine, or may be none
		r.doubts++
		r.search(kind, names, requirement.Bounds{}, false)
		r.doubts--
		value = unknown
	default:
		value = [...]string{variable + "-NOTFOUND", unknown, something}[1+r.search(kind, names, requirement.Bounds{}, args.has("REQUIRED"))]
	}
	if args.has("NO_CACHE") || r.scope.get(variable) != undefined {
		r.set(variable, value)
	} else {
		r.put(r.cache, variable, value)
	}
	return r.insist(isOn(value), args.has("REQUIRED"))
}

var headerLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(\.(h|hh|hpp|hxx|inc|mod)|/\w+)$`) })

// libraryName returns what follows -l for a file such as libz.so.1.
func libraryName(name string) string {
	stem, _, isShared := strings.Cut(name, ".so")
	if stem, isStatic := strings.CutSuffix(stem, ".a"); isShared || isStatic {
		return strings.TrimPrefix(stem, "lib")
	}
	return name
}

func (r *run) check(variable string, kind requirement.Kind, name string) {
	if r.stored(variable) == undefined {
		r.put(r.cache, variable, [...]string{"", unknown, "1"}[1+r.search(kind, []string{name}, requirement.Bounds{}, false)])
	}
}

func (r *run) checkHeader(args words) {
	r.check(args.at(1), requirement.Header, words(items(args.at(0))).at(-1))
}

func (r *run) checkLibrary(args words) { r.check(args.at(3), requirement.Library, args.at(0)) }

var (
	isPkgConfigKeyword = oneOf("REQUIRED OPTIONAL QUIET NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH IMPORTED_TARGET GLOBAL STATIC_TARGET")
	pkgConfigModule    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s<>=]+)(?:\s*([<>]?=|[<>])\s*([^\s<>=]*))?`) })
)

func pkgConfigModules(args words) [][]string {
	return pkgConfigModule().FindAllStringSubmatch(strings.Join(slices.DeleteFunc(slices.Clone(args.from(1)), isPkgConfigKeyword), " "), -1)
}

func (r *run) checkModules(args words) flow {
	found := yes
	for _, m := range pkgConfigModules(args) {
		found = min(found, r.search(requirement.PkgConfig, m[1:2], boundsOf(m[2], m[3]), args.has("REQUIRED")))
	}
	return r.pkgConfigResult(args, found)
}

func (r *run) searchModule(args words) flow {
	var names []string
	var bounds requirement.Bounds
	for i, m := range pkgConfigModules(args) {
		if names, bounds = append(names, m[1]), (requirement.Bounds{}); i == 0 {
			bounds = boundsOf(m[2], m[3])
		}
	}
	return r.pkgConfigResult(args, r.search(requirement.PkgConfig, names, bounds, args.has("REQUIRED")))
}

func (r *run) pkgConfigResult(args words, found truth) flow {
	r.setFound(args.at(0), found)
	return r.insist(found, args.has("REQUIRED"))
}

func (r *run) enableLanguage(args words) flow {
	for _, language := range args {
		prefix := "CMAKE_" + language + "_COMPILER"
		switch language {
		case "C", "CXX", "Fortran":
			r.put(r.cache, prefix+"_ID", "GNU")
			r.put(r.cache, prefix+"_VERSION", oldestGCC+orLater)
		case "CUDA":
			if r.search(requirement.Software, []string{cuda}, requirement.Bounds{}, true) == no {
				return r.stop()
			}
			r.put(r.cache, prefix+"_ID", "NVIDIA")
		}
		r.put(r.cache, prefix, something)
		r.put(r.cache, prefix+"_LOADED", "1")
	}
	return onward
}

func (r *run) checkLanguage(args words) {
	found := truthOf(slices.Contains([]string{"C", "CXX", "Fortran"}, args.at(0)))
	if args.at(0) == "CUDA" {
		found = r.search(requirement.Software, []string{cuda}, requirement.Bounds{}, false)
	}
	r.put(r.cache, "CMAKE_"+args.at(0)+"_COMPILER", [...]string{"NOTFOUND", unknown, something}[1+found])
}
