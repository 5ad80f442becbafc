package cmake

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// This file holds what is built, what that is linked with, and what is installed.

// The types of target. The others are those of add_library.
const (
	executable = "EXECUTABLE"
	shared     = "SHARED"
	static     = "STATIC"
	headerOnly = "INTERFACE"
	other      = "OTHER"
)

// A link is one item that a target is linked with.
type link struct {
	target, item string
	*lookup
}

// An installation is a target or a file that is copied to a folder.
type installation struct {
	target, file string
	// folders are by the kind of file, as RUNTIME, and under "" for all.
	folders map[string]string
}

func (r *run) addTarget(name, kind string, isBuilt bool) {
	r.put(r.targets, name, kind)
	r.ownNames[name] = true
	if isBuilt && !r.isExcluded && !r.isAside && r.doubts == 0 {
		r.built = append(r.built, name)
	}
}

func (r *run) addCustomTarget(args words) { r.addTarget(args.at(0), other, false) }

func (r *run) addExecutable(args words) {
	if args.at(1) == "IMPORTED" || args.at(1) == "ALIAS" {
		r.addCustomTarget(args)
	} else {
		r.addTarget(args.at(0), executable, !args.has("EXCLUDE_FROM_ALL"))
	}
}

func (r *run) addLibrary(args words) {
	kind := args.at(1)
	switch {
	case kind == "ALIAS":
		r.links = append(r.links, link{target: args[0], item: args.at(2)})
		kind = other
	case args.has("IMPORTED"):
		kind = other
	case slices.Contains([]string{shared, static, headerOnly, "MODULE", "OBJECT"}, kind):
	case !isKnown(kind) && len(r.at.args) > 2 && strings.Contains(strings.ToUpper(r.at.args[1].text), "TYPE"), kind == something:
		kind = something
	default:
		kind = [...]string{static, something, shared}[1+isOn(r.variable("BUILD_SHARED_LIBS"))]
	}
	r.addTarget(args.at(0), kind, (kind == shared || kind == "MODULE") && !args.has("EXCLUDE_FROM_ALL"))
	postfix := strings.ToUpper(r.text("CMAKE_BUILD_TYPE")) + "_POSTFIX"
	r.put(r.notes, propertyKey(args.at(0), postfix), r.stored("CMAKE_"+postfix))
}

func (r *run) isTarget(name string) truth {
	if kind := r.targets.get(name); kind != undefined {
		return isOn(kind)
	}
	space, rest, hasSpace := strings.Cut(strings.ToLower(name), "::")
	if space == "pkgconfig" {
		space = rest
	}
	if found := r.packages.get(space); found != undefined && hasSpace {
		return isOn(found)
	}
	// A condition that guards the making of that very target asks whether it has been run before.
	isGuard := r.spend(len(r.at.body)/4) && slices.ContainsFunc(r.at.body, func(c *command) bool {
		return c.name == "add_library" && len(c.args) > 0 && c.args[0].text == name
	})
	if r.isPartial && !isGuard || r.isOfPackage(name) {
		return maybe
	}
	return no
}

// isOfPackage reports whether a name is like that of a package that was found, which may define it as a target.
func (r *run) isOfPackage(name string) bool {
	if !r.spend(len(r.packages.values) * (1 + len(name)/bytesPerStep)) {
		return true
	}
	name = strings.ToLower(name)
	for found, value := range r.packages.values {
		if isOn(value) != no && len(stem(found)) > 2 && strings.Contains(name, stem(found)) {
			return true
		}
	}
	return false
}

var isLinkKeyword = oneOf("PUBLIC PRIVATE INTERFACE LINK_PUBLIC LINK_PRIVATE LINK_INTERFACE_LIBRARIES general optimized debug")

func (r *run) linkAll(args words) flow { return r.link(slices.Concat(words{""}, args)) }

func (r *run) link(args words) flow {
	target, inExpression := args.at(0), 0
	for i, item := range args.from(1) {
		isInside := inExpression > 0 || strings.Contains(item, "$<")
		inExpression += strings.Count(item, "$<") - strings.Count(item, ">")
		if isInside || isLinkKeyword(item) || args[i] == "debug" || r.isAside {
			continue
		}
		if r.isCompiled(target) && r.isLacking(item) && r.stop() == stopped {
			return stopped
		}
		for word := range strings.FieldsSeq(item) {
			if !r.spend(4) {
				return stopped
			}
			if strings.Contains(word, "::") {
				r.links = append(r.links, link{target: target, item: word})
			} else if name := libraryName(strings.TrimPrefix(word, "-l")); plausibleName().MatchString(name) && !strings.Contains(name, "/") && !strings.HasPrefix(item, "-framework") {
				r.links = append(r.links, link{target, name, r.here(requirement.Library, []string{name}, requirement.Bounds{})})
			}
		}
	}
	return onward
}

func (r *run) isCompiled(target string) bool {
	kind := r.targets.get(target)
	return target == "" || kind != undefined && kind != other && kind != headerOnly
}

// isLacking reports whether CMake refuses an item, as it stands for what was not found.
func (r *run) isLacking(item string) bool {
	space, _, hasSpace := strings.Cut(strings.ToLower(item), "::")
	wasSought := r.packages.get(space) != undefined || space == "pkgconfig"
	return strings.HasSuffix(item, "-NOTFOUND") || hasSpace && wasSought && !r.isPartial && r.isTarget(item) == no
}

func (r *run) useTargetFolders(args words) flow {
	if !r.isCompiled(args.at(0)) {
		return onward
	}
	return r.useFolders(args)
}

func (r *run) useFolders(args words) flow {
	return r.insist(no, slices.ContainsFunc(args, func(folder string) bool { return strings.HasSuffix(folder, "-NOTFOUND") }))
}

// recordLinks notes the libraries that the linker must find by their names.
func (r *run) recordLinks() {
	byTarget := map[string][]string{}
	for _, l := range r.links {
		byTarget[l.target] = append(byTarget[l.target], l.item)
	}
	// A static library is not linked, so its items count only once it is part of something that is.
	isLinked := map[string]bool{}
	for queue := append(words{""}, r.built...); len(queue) > 0; queue = queue[1:] {
		if !isLinked[queue[0]] {
			isLinked[queue[0]], queue = true, append(queue, byTarget[queue[0]]...)
		}
	}
	for _, l := range r.links {
		if l.lookup == nil || r.ownNames[l.item] || r.shipped[l.item] || r.isOfPackage(l.item) {
			continue
		}
		// What was not read may make a library of that name.
		l.insists = isLinked[l.target] && !r.isPartial
		r.linked = append(r.linked, l.lookup)
	}
}

var installFolders = map[string]string{
	"BIN": "bin", "SBIN": "sbin", "LIB": "lib", "LIBEXEC": "libexec", "INCLUDE": "include", "DATAROOT": "share", "DATA": "share",
	"MAN": "share/man", "DOC": "share/doc/" + unknown, "SYSCONF": "etc",
}

var isInstallKeyword = oneOf(`TARGETS FILES PROGRAMS DIRECTORY EXPORT DESTINATION TYPE RENAME PERMISSIONS CONFIGURATIONS COMPONENT OPTIONAL EXCLUDE_FROM_ALL
	FILES_MATCHING PATTERN REGEX USE_SOURCE_PERMISSIONS FILE_PERMISSIONS DIRECTORY_PERMISSIONS MESSAGE_NEVER NAMELINK_COMPONENT NAMELINK_SKIP NAMELINK_ONLY
	RUNTIME LIBRARY ARCHIVE OBJECTS FRAMEWORK BUNDLE PUBLIC_HEADER PRIVATE_HEADER RESOURCE INCLUDES FILE_SET RUNTIME_DEPENDENCIES RUNTIME_DEPENDENCY_SET`)

var isArtifact = oneOf("RUNTIME LIBRARY ARCHIVE OBJECTS FRAMEWORK BUNDLE PUBLIC_HEADER PRIVATE_HEADER RESOURCE INCLUDES FILE_SET")

func (r *run) install(args words) {
	r.spend(16 + 2*len(args))
	parts := args.sections(isInstallKeyword)
	builds, isLimited := parts["CONFIGURATIONS"]
	if r.doubts > 0 || r.isAside || r.isExcluded || isLimited && !builds.has(r.text("CMAKE_BUILD_TYPE")) {
		return
	}
	if args.has(unknown) && !args.has("DESTINATION") {
		return
	}
	usual := func(kind string) string {
		return cmp.Or(r.text("CMAKE_INSTALL_"+kind+"DIR"), installFolders[kind], unknown)
	}
	folders := map[string]string{}
	for artifact, options := range args.sections(isArtifact) {
		folders[artifact] = options.after("DESTINATION")
		if options.has("OPTIONAL") || options.has("EXCLUDE_FROM_ALL") || options.has("NAMELINK_SKIP") {
			if folders[artifact] = unknown; artifact == "" {
				return
			}
		}
	}
	if args.at(0) == "TARGETS" {
		for artifact, kind := range map[string]string{"RUNTIME": "BIN", "LIBRARY": "LIB", "ARCHIVE": "LIB", "PUBLIC_HEADER": "INCLUDE"} {
			folders[artifact] = cmp.Or(folders[artifact], folders[""], usual(kind))
		}
		for _, target := range parts["TARGETS"] {
			r.installations = append(r.installations, installation{target: target, folders: folders})
		}
		return
	}
	folders[""] = cmp.Or(folders[""], usual(args.after("TYPE")))
	for _, file := range slices.Concat(parts["FILES"], parts["PROGRAMS"]) {
		r.installations = append(r.installations, installation{file: cmp.Or(args.after("RENAME"), path.Base(file)), folders: folders})
	}
	for _, folder := range parts["DIRECTORY"] {
		_, last := path.Split(folder)
		r.installations = append(r.installations, installation{file: "./" + last + "/", folders: folders})
	}
}

// voidExpression is a generator expression that comes to nothing.
var voidExpression = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$<\$<BOOL:(?i:|0|OFF|NO|FALSE)>:[^<>]*>`) })

// installed returns the paths of what the run leaves in the installation. That of a folder ends in a slash.
func (r *run) installed() (paths []string) {
	add := func(folder, name string) {
		if strings.Contains(folder, "$<") && r.spend(len(folder)) {
			folder = voidExpression().ReplaceAllString(folder, "")
		}
		if !path.IsAbs(folder) {
			folder = r.text("CMAKE_INSTALL_PREFIX") + "/" + folder
		}
		file, isInside := strings.CutPrefix(path.Join(folder, name), installRoot+"/")
		if isInside && r.spend(4) && plausibleName().MatchString(file) && isKnown(folder+name) {
			paths = append(paths, file+name[len(strings.TrimSuffix(name, "/")):])
		} else if strings.HasPrefix(file, "include/") && isInside { // as for Fortran's modules, in a folder named after the compiler
			paths = append(paths, "include/")
		}
	}
	for _, in := range r.installations {
		if !r.spend(8) {
			break
		}
		if in.target == "" {
			add(in.folders[""], in.file)
			continue
		}
		property := func(name, usual string) string {
			if value := r.notes.get(propertyKey(in.target, name)); value != undefined {
				return value
			}
			return usual
		}
		build := strings.ToUpper(r.text("CMAKE_BUILD_TYPE"))
		file := func(artifact, prefix, suffix string) {
			name := property(artifact+"_OUTPUT_NAME", property("OUTPUT_NAME_"+build, property("OUTPUT_NAME", in.target)))
			add(in.folders[artifact], property("PREFIX", prefix)+name+property(build+"_POSTFIX", "")+property("SUFFIX", suffix))
		}
		switch r.targets.get(in.target) {
		case executable:
			file("RUNTIME", "", "")
		case shared, "MODULE":
			file("LIBRARY", "lib", ".so")
		case static:
			file("ARCHIVE", "lib", ".a")
		}
		for _, header := range items(property("PUBLIC_HEADER", "")) {
			add(in.folders["PUBLIC_HEADER"], path.Base(header))
		}
		add(cmp.Or(in.folders["FILE_SET"], unknown), "./")
	}
	return text.Distinct(paths)
}
