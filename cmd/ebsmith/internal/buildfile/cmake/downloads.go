package cmake

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// This file holds the commands that fetch other projects.

// A content is a project that was declared, and is fetched once it is asked for.
type content struct {
	at   *command
	args words
}

// download notes that something is fetched, if the address is not that of a file.
func (r *run) download(at *command, address string, happens truth) {
	isRemote := strings.Contains(address, "://") && !strings.HasPrefix(address, "file:") || strings.HasPrefix(address, "git@")
	if !isRemote || happens == no || !isKnown(address[:1]) {
		return
	}
	if cut := strings.IndexFunc(address, func(c rune) bool { return !unicode.IsGraphic(c) || c == ' ' }); cut >= 0 {
		address = address[:cut]
	}
	l := r.here(requirement.Download, []string{address[:min(len(address), 2*maxNameBytes)]}, requirement.Bounds{})
	l.File, l.Line, l.Build, l.insists, l.isSure = at.file, at.line, true, true, l.isSure && happens == yes
	if r.isAside {
		r.noteExtra(l)
	} else {
		r.record(l)
	}
}

func addressIn(args words) string {
	if args.has("DOWNLOAD_COMMAND") {
		return ""
	}
	return cmp.Or(args.after("GIT_REPOSITORY"), args.after("URL"), args.after("SVN_REPOSITORY"), args.after("HG_REPOSITORY"))
}

func (r *run) declareContent(args words) {
	if name := strings.ToLower(args.at(0)); r.contents[name].at == nil {
		r.contents[name] = content{r.at, args}
	}
}

func (r *run) makeAvailable(args words) {
	for _, name := range args {
		declared, mode := r.contents[strings.ToLower(name)].args, r.text("FETCHCONTENT_TRY_FIND_PACKAGE_MODE")
		r.spend(len(declared))
		at := slices.Index(declared, "FIND_PACKAGE_ARGS")
		if at < 0 {
			at = len(declared)
		}
		if mode == "NEVER" || at == len(declared) && mode != "ALWAYS" || !r.finds(slices.Concat(words{name}, declared.from(at+1))) {
			r.populate(words{name})
		}
	}
}

// finds looks for a package that would otherwise be fetched.
func (r *run) finds(args words) bool {
	r.findPackage(slices.DeleteFunc(args, func(word string) bool { return word == "REQUIRED" }))
	return isOn(r.stored(args.at(0)+"_FOUND")) != no
}

func (r *run) populate(args words) {
	name := strings.ToLower(args.at(0))
	declared := content{r.at, args}
	if len(args) == 1 {
		declared = r.contents[name]
	}
	r.isPartial = true
	r.set(name+"_POPULATED", "TRUE")
	r.set(name+"_SOURCE_DIR", unknown)
	r.set(name+"_BINARY_DIR", unknown)
	r.put(r.packages, name, unknown)
	isLocal := max(isOn(r.variable("FETCHCONTENT_SOURCE_DIR_"+strings.ToUpper(name))), isOn(r.variable("FETCHCONTENT_FULLY_DISCONNECTED")))
	r.spend(len(declared.args) / 4)
	r.download(declared.at, addressIn(declared.args), -isLocal)
}

func (r *run) externalProject(args words) {
	r.isPartial = true
	r.addCustomTarget(args)
	happens := yes
	if isOn(args.after("EXCLUDE_FROM_ALL")) != no || r.isExcluded {
		happens = maybe
	}
	r.download(r.at, addressIn(args), happens)
}

var cpmHosts = map[string]string{"gh": "https://github.com/", "gl": "https://gitlab.com/", "bb": "https://bitbucket.org/"}

func (r *run) findOrAddPackage(args words) {
	if !r.finds(words{args.after("NAME"), args.after("VERSION")}) {
		r.addPackage(args)
	}
}

// addPackage is CPM's command, which also takes "gh:owner/name@version".
func (r *run) addPackage(args words) {
	name, address := args.after("NAME"), addressIn(args)
	if short := cmp.Or(args.after("URI"), args.at(0)); strings.Contains(short, ":") {
		address, _, _ = strings.Cut(short, "#")
		if host, rest, _ := strings.Cut(address, ":"); cpmHosts[host] != "" {
			rest, _, _ = strings.Cut(rest, "@")
			address, name = cpmHosts[host]+rest, rest[strings.LastIndexByte(rest, '/')+1:]
		}
	} else if repository := args.after("GITHUB_REPOSITORY"); repository != "" {
		address = cpmHosts["gh"] + repository
	} else if repository := args.after("GITLAB_REPOSITORY"); repository != "" {
		address = cpmHosts["gl"] + repository
	}
	if max(isOn(r.variable("CPM_USE_LOCAL_PACKAGES")), isOn(r.variable("CPM_LOCAL_PACKAGES_ONLY"))) == yes && r.finds(words{name, args.after("VERSION")}) {
		return
	}
	r.isPartial = true
	r.put(r.packages, strings.ToLower(name), unknown)
	r.download(r.at, address, -isOn(r.variable("CPM_"+name+"_SOURCE")))
}
