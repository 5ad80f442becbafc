package release

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// A recipe is how an easyconfig builds one list of sources. It holds plain values, so that equal recipes share a reading.
type recipe struct {
	class string
	// own are the systems that the easyblock runs, the one that it starts with first. The others are read for the
	// sake of a tool among the dependencies, which the build may call in its own way.
	own, others []buildfile.System
	// start is start_dir, and below is srcdir.
	start, below string
	// configure and make hold the words for those programs, once for each round of the build.
	configure [][]string
	make      []string
	// before holds the commands that run before the first system, and commands all of the file's own.
	before, commands [][]string
	// prefixes is the text of those commands, with the variables that they set.
	prefixes string
	// steered says why the build may not go as its build files alone would have it.
	steered string
}

// optionOf returns a parameter as it holds for a list of sources.
func optionOf(file *easyconfig.File, list *easyconfig.SourceList, name string) easyconfig.Value {
	if list.Scope == easyconfig.TopLevel {
		return file.Param(name)
	}
	return list.Owner.Option(name)
}

// classOf returns the easyblock that builds a list, or nil.
func classOf(file *easyconfig.File, list *easyconfig.SourceList) *facts.Easyblock {
	named := list.Owner.Option("easyblock")
	switch list.Scope {
	case easyconfig.TopLevel:
		return file.Easyblock()
	case easyconfig.InComponent:
		named = named.Or(file.Param("default_easyblock"))
	default:
		named = named.Or(file.Param("exts_defaultclass"))
	}
	name := named.Text()
	if name == "" && list.Scope == easyconfig.InExtension {
		name = file.Easyblock().ExtensionClass()
	}
	class, _ := file.Options().Facts.Easyblock(name)
	return class
}

// systemsOfClass lists heirs before their ancestors.
var systemsOfClass = []struct {
	class  string
	system buildfile.System
}{
	{"PerlModule", buildfile.Perl}, {"RPackage", buildfile.R}, {"GoPackage", buildfile.Go}, {"CMakeMake", buildfile.CMake},
	{"MesonNinja", buildfile.Meson}, {"ConfigureMake", buildfile.Autotools}, {"PythonPackage", buildfile.Python}, {"Cargo", buildfile.Cargo},
}

func recipeOf(file *easyconfig.File, list *easyconfig.SourceList) (r recipe) {
	option := func(name string) easyconfig.Value { return optionOf(file, list, name) }
	texts := func(name string) (all []string) {
		for value := range option(name).Strings() {
			all = append(all, list.Resolve(value.Text()))
		}
		return all
	}
	class := classOf(file, list)
	r.chooseSystems(file, list, class, texts("skipsteps"))
	r.start, r.below = list.Resolve(option("start_dir").Text()), list.Resolve(option("srcdir").Text())

	steps := map[buildfile.System][2]string{
		buildfile.Make: {"prebuildopts", "build_cmd"}, buildfile.Cargo: {"prebuildopts"},
		buildfile.Python: {"preinstallopts", "install_src"}, buildfile.Go: {"preinstallopts"}, buildfile.R: {"preinstallopts"},
	}
	step, isLater := steps[r.first()]
	if !isLater {
		step = [2]string{"preconfigopts", "configure_cmd"}
	}
	parsed := true
	for _, name := range []string{"preconfigopts", "prebuildopts", "preinstallopts"} {
		for _, prefix := range texts(name) {
			commands, ok := commandsBefore(prefix)
			r.prefixes += prefix + " "
			if r.commands, parsed = append(r.commands, commands...), parsed && ok; name == step[0] {
				r.before = append(r.before, commands...)
			}
		}
	}
	for _, options := range texts("configopts") {
		words, ok := arguments(options)
		r.configure, parsed = append(r.configure, append(r.defaults(option), words...)), parsed && ok
	}
	if r.configure == nil {
		r.configure = [][]string{r.defaults(option)}
	}
	if options := texts("buildopts"); options != nil {
		words, ok := arguments(options[0])
		r.make, parsed = words, parsed && ok
	}
	r.make = append(texts("build_cmd_targets"), r.make...)

	isOutOfTree := r.first() == buildfile.CMake || r.first() == buildfile.Meson
	switch {
	case class == nil:
	case !class.Generic:
		r.steered = "the easyblock " + class.Name + " sets options of its own"
	case !parsed:
		r.steered = "the file's commands could not be parsed"
	case step[1] != "" && option(step[1]).Truth() || option("install_cmd").Truth() && r.first() == buildfile.Python:
		r.steered = "the file has a command of its own for the build"
	case option("configure_cmd_prefix").Truth() || !isOutOfTree && slices.ContainsFunc(r.before, isChangeOfFolder):
		r.steered = "the build starts in another folder"
	case slices.ContainsFunc(r.before, rewritesBuildFile) || slices.ContainsFunc(texts(step[0]), redirectsToBuildFile):
		r.steered = "a command of the file rewrites a build file"
	case r.first() == buildfile.Make && slices.ContainsFunc(r.make, namesMakefile):
		r.steered = "buildopts name another Makefile"
	case slices.Contains(texts("skipsteps"), "build") && r.first() == buildfile.Make:
		r.steered = "the build step is skipped"
	}
	return r
}

func isChangeOfFolder(command []string) bool { return command[0] == "cd" || command[0] == "pushd" }

func namesMakefile(word string) bool {
	return slices.ContainsFunc([]string{"-f", "-C", "--file", "--makefile", "--directory"}, func(flag string) bool { return strings.HasPrefix(word, flag) })
}

func (r *recipe) chooseSystems(file *easyconfig.File, list *easyconfig.SourceList, class *facts.Easyblock, skipped []string) {
	if class != nil {
		r.class = class.Name
	}
	configures := !slices.Contains(skipped, "configure")
	if class.Is("MakeCp") && !class.Is("CMakeMake") {
		configures = configures && optionOf(file, list, "with_configure").Truth()
	}
	for _, row := range systemsOfClass {
		switch {
		case !class.Is(row.class) || r.own != nil:
		case row.system != buildfile.Autotools && (configures || !class.Is("CMakeMake")):
			r.own = append(r.own, row.system)
		case configures:
			r.own = append(r.own, buildfile.Autotools)
		case !class.Is("CmdCp"):
			r.own = append(r.own, buildfile.Make)
		}
	}
	if system := needs.LanguageOf(file, list).System(); system != "" && !slices.Contains(r.own, system) {
		r.own = append(r.own, system)
	}
	if TakesCrates(file) && !slices.Contains(r.own, buildfile.Cargo) || slices.Contains(r.own, buildfile.Python) {
		r.others = append(r.others, buildfile.Cargo)
	}
	for _, dep := range file.Dependencies() {
		if system := buildfile.System(facts.SystemOfTool(dep.Name)); system != "" && !slices.Contains(r.systems(), system) {
			r.others = append(r.others, system)
		}
	}
}

func (r recipe) systems() []buildfile.System { return slices.Concat(r.own, r.others) }

func (r recipe) first() buildfile.System {
	if len(r.own) == 0 {
		return ""
	}
	return r.own[0]
}

// defaults returns the options that the easyblock passes before the file's own.
func (r recipe) defaults(option func(string) easyconfig.Value) (words []string) {
	if r.first() != buildfile.CMake {
		return nil
	}
	words = []string{"-DCMAKE_BUILD_TYPE=Release"}
	if kind := option("build_type").Text(); kind != "" {
		words[0] = "-DCMAKE_BUILD_TYPE=" + kind
	}
	if shared := option("build_shared_libs"); shared.Kind() > easyconfig.None {
		words = append(words, "-DBUILD_SHARED_LIBS="+map[bool]string{true: "ON", false: "OFF"}[shared.Truth()])
	}
	return words
}

// folders returns where the build starts below the archive's top folder, and then the folders that a command enters.
func (r recipe) folders(top string) []string {
	within := func(folder string) string {
		return strings.TrimPrefix(path.Clean(strings.TrimPrefix(folder, "%(builddir)s/"))+"/", top+"/")
	}
	start := within(r.start)
	folders := []string{path.Join(".", start, strings.TrimPrefix(r.below, "%(start_dir)s"))}
	if strings.HasPrefix(r.below, "%(builddir)s") {
		folders[0] = path.Join(".", within(r.below))
	}
	for _, words := range append(slices.Clip(r.commands), r.make) {
		for i, word := range words {
			flag, folder, joined := strings.Cut(word, "=")
			if !joined && i+1 < len(words) {
				folder = words[i+1]
			}
			if flag == "cd" || flag == "--manifest-path" || flag == "--path" {
				folders = append(folders, path.Join(start, strings.TrimSuffix(folder, "Cargo.toml")))
			}
		}
	}
	return folders
}

// ArchiveOf returns the source that a list is built from.
func ArchiveOf(file *easyconfig.File, list *easyconfig.SourceList) (easyconfig.Source, bool) {
	if len(list.Sources) == 0 {
		return easyconfig.Source{}, false
	}
	first := list.Sources[0]
	return first, first.Kind == easyconfig.KindSource || IsOwnCrate(file, first)
}

// IsOwnCrate tells the software's own crate, which stands first in place of a source.
func IsOwnCrate(file *easyconfig.File, source easyconfig.Source) bool {
	return source.Kind == easyconfig.KindCrate && source.Position == 0 && file.Param("crates").Index(0).Index(1).Text() == file.Version()
}

// HasBuildFiles reports whether a list is built in a way that has files which can be read.
func HasBuildFiles(file *easyconfig.File, list *easyconfig.SourceList) bool {
	return recipeOf(file, list).systems() != nil
}

func isWheel(source easyconfig.Source) bool { return pep.IsWheel(source.Name) }
