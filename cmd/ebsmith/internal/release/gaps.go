package release

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Gap is something that a release asks for, and that its easyconfig lacks or has in another version.
type Gap struct {
	needs.Gap
	Reading *Reading
	// Software is the name of the easyconfigs that have it, if any are known.
	Software string
	// ForBuild tells that Software belongs among the build dependencies.
	ForBuild bool
	// Excuse says why the release may not really ask for it, and Leeway why the build may go on although it does.
	Excuse, Leeway string

	lack string // who would provide it
}

// Stops reports whether the build is certain to stop for it.
func (g Gap) Stops() bool {
	return g.Necessity == requirement.Required && g.Excuse == "" && g.Leeway == ""
}

// IsPackage reports whether it is one of Python or R, which can become an extension.
func (g Gap) IsPackage() bool {
	return g.Kind == requirement.PythonPackage || g.Kind == requirement.RPackage
}

// Fault is the same for the gaps of two releases that are about the same thing.
func (g Gap) Fault() string {
	name := cmp.Or(g.Software, g.Name)
	if g.IsPackage() || g.Kind == requirement.PerlModule {
		name = fmt.Sprint(g.Name, " ", g.Build)
	}
	return fmt.Sprint(strings.ToLower(name), " ", g.Have.By == "")
}

// Demands are what the releases of a file ask for.
type Demands struct {
	// Gaps has each fault once, in its gravest form.
	Gaps []Gap
	// Limits are the bounds on the file's own dependencies, met or not.
	Limits needs.Limits
	// Unread tells of the lines that were left out.
	Unread map[*Reading]remark.List
}

// A survey works out the demands on one file.
type survey struct {
	Demands
	file         *easyconfig.File
	trees        *tree.Tree
	suppliers    *needs.Suppliers
	interpreters map[needs.Language]string
	positions    map[string]int  // in Gaps, by fault
	namespaces   map[string]bool // see hasPerlNamespace
}

// DemandsOn compares what some readings of a file ask for with what it has.
func (j *Judge) DemandsOn(file *easyconfig.File, trees *tree.Tree, readings []Reading) Demands {
	s := &survey{
		Demands: Demands{Limits: needs.Limits{}, Unread: map[*Reading]remark.List{}}, file: file, trees: trees,
		suppliers: j.suppliers(trees).For(file), interpreters: map[needs.Language]string{}, positions: map[string]int{},
	}
	for i := range readings {
		r := &readings[i]
		if r.misfit != "" { // that build will not run
			continue
		}
		s.weighRunners(r)
		for _, build := range r.Builds {
			for _, need := range build.Requires {
				s.weigh(r, build.System, need)
			}
		}
	}
	s.weighPackages(needs.Python, readings)
	s.weighPackages(needs.R, readings)
	return s.Demands
}

func (s *survey) add(g Gap) {
	isOpaque := func(dep easyconfig.Dependency) bool { return dep.External && len(s.trees.Entries(dep.Name)) == 0 }
	if g.Have.By == "" && g.Stops() && slices.ContainsFunc(s.file.Dependencies(), isOpaque) {
		g.Leeway = "an external module may bring it"
	}
	gravity := func(g Gap) int {
		return slices.Index([]bool{g.Stops(), g.Necessity == requirement.Required, g.Necessity == requirement.Optional, true}, true)
	}
	if at, known := s.positions[g.Fault()]; !known {
		s.positions[g.Fault()], s.Gaps = len(s.Gaps), append(s.Gaps, g)
	} else if gravity(g) < gravity(s.Gaps[at]) {
		s.Gaps[at] = g
	}
}

func (s *survey) interpreter(lang needs.Language) string {
	if _, known := s.interpreters[lang]; !known {
		s.interpreters[lang] = lang.Version(s.file, s.trees)
	}
	return s.interpreters[lang]
}

// weighRunners asks for the software that the easyblock starts. Without an interpreter, no package can be weighed either.
func (s *survey) weighRunners(r *Reading) {
	if r.Builds == nil || r.recipe.steered != "" {
		return
	}
	for _, name := range facts.RunnersOf(string(r.recipe.first())) {
		_, isThere := s.file.Dependency(name)
		for allowed := range s.file.Param("allow_system_deps").Strings() {
			isThere = isThere || allowed.Text() == name
		}
		// PythonPackage takes the system's Python, which a bundle refuses to do.
		mayBeSystems := facts.IsOftenOnTheSystem(name) && !s.file.Easyblock().Is("PythonBundle")
		if isThere || mayBeSystems && s.file.Toolchain().IsSystem() {
			continue
		}
		need := requirement.Requirement{Name: name, Build: name != string(needs.LanguageOf(s.file, r.Source.List)), Reason: "the easyblock is " + r.recipe.class}
		if supply := s.suppliers.Find(need); !supply.Has {
			g := Gap{Gap: needs.Gap{Requirement: need, Offer: supply.Offer, Fits: true}, Reading: r, Software: name, ForBuild: need.Build, lack: supply.Lack(need)}
			if mayBeSystems {
				g.Leeway = "the system may have it"
			}
			s.add(g)
		}
	}
}

// weigh judges anything but a package of Python or R.
func (s *survey) weigh(r *Reading, system buildfile.System, need requirement.Requirement) {
	if option := need.Bounds.LiftedBy; option != "" && strings.Contains(s.file.Source(), option) {
		need.Bounds.Below = ""
	}
	g := Gap{Gap: needs.Gap{Requirement: need}, Reading: r}
	isOwn, isTool := slices.Contains(r.recipe.own, system), need.Kind == requirement.Software && facts.SystemOfTool(need.Name) == string(system)
	dep, isDirect := s.file.Dependency(need.Name)
	switch {
	case need.Necessity == requirement.Off || need.Kind == requirement.Download || g.IsPackage():
	case isTool && isDirect:
		if !isOwn && r.owner() != "" && (system != buildfile.Cargo || !r.runsCargo()) {
			g.Leeway = "the build may not use " + need.File
		}
		s.bound(g, dep.Name, dep.Version)
	case isTool || !isOwn: // plain lint tells of an easyblock without its tool
	case need.Kind == requirement.Interpreter:
		if lang := needs.LanguageOf(s.file, r.Source.List); string(lang) == need.Name {
			s.bound(g, need.Name, s.interpreter(lang))
		} else if isDirect && system == buildfile.Perl {
			s.bound(g, dep.Name, dep.Version)
		}
	default:
		s.supply(g)
	}
}

// bound holds a software that the file has to the versions that are asked for.
func (s *survey) bound(g Gap, software, version string) {
	if g.Necessity == requirement.Required {
		s.Limits.Add(software, g.Requirement)
	}
	if version != "" && !g.Allows(version) {
		g.Software, g.Have, g.Excuse = software, requirement.Provider{By: software, Version: version}, g.Reading.editorOf(g.Requirement, true)
		s.add(g)
	}
}

func (s *survey) supply(g Gap) {
	supply, r := s.suppliers.Find(g.Requirement), g.Reading
	if g.Leeway = r.recipe.steered; r.recipe.first() == buildfile.Make && r.option("prebuildopts").Truth() {
		g.Leeway = "prebuildopts may change what make does"
	}
	var aside string
	// A library that only a build tool loads is gone when the module is used. Every toolchain stands on binutils.
	if supply.Has && !supply.Loaded && !supply.Direct && !supply.Build && !s.comesWithBinutils(supply.Software) {
		if best := s.suppliers.Best(g.Requirement); best.Offer != nil && !best.Build && !s.wrapsTheSystems(best.Offer) {
			supply, aside = best, ", but only a build dependency loads that"
		}
	}
	switch {
	case supply.Has && supply.Namesake:
		s.bound(g, supply.Software, supply.Version)
		return
	case supply.Meets(g.Requirement):
		return
	case supply.Has:
		g.Have = requirement.Provider{By: supply.Software, Version: supply.Version}
	case supply.Namesake && g.Necessity == requirement.Required:
		s.Limits.Add(supply.Software, g.Requirement)
	}
	g.Software, g.Offer, g.ForBuild, g.lack = supply.Software, supply.Offer, supply.Build, supply.Lack(g.Requirement)+aside
	g.Fits = supply.Version == "" || g.Allows(supply.Version)
	g.Excuse = cmp.Or(r.editorOf(g.Requirement, supply.Has), r.bringerOf(g.Requirement))
	if facts.IsOftenOnTheSystem(cmp.Or(supply.Software, g.Name)) {
		g.Leeway = "the system may have it"
	}
	if g.Kind == requirement.PerlModule && !supply.Has && s.hasPerlNamespace(g.Name) {
		g.Leeway = "another distribution of its namespace may hold it"
	}
	// A sanity check names only some of a software's programs.
	isOther := func(dep easyconfig.Dependency) bool {
		return dep.Name != facts.Binutils && !facts.IsBuildTool(dep.Name)
	}
	if g.Kind == requirement.Program && supply.From == needs.FromNowhere && slices.ContainsFunc(s.file.Dependencies(), isOther) {
		g.Leeway = "a dependency or the system may have it all the same"
	}
	s.add(g)
}

// wrapsTheSystems tells software that all generations share, as OpenSSL is, whose library the system has at run time.
func (s *survey) wrapsTheSystems(offer *easyconfig.File) bool {
	return offer.Toolchain().IsSystem() && !s.file.Toolchain().IsSystem()
}

// hasPerlNamespace reports whether the file has a module that starts as another does. An extension is named after
// only one of its modules.
func (s *survey) hasPerlNamespace(module string) bool {
	namespaceOf := func(name string) string { return strings.SplitN(strings.ReplaceAll(name, "-", "::"), "::", 2)[0] }
	if s.namespaces == nil {
		s.namespaces = map[string]bool{}
		loaded, _ := needs.LoadedWith(graph.New(s.trees).NodeOf(s.file))
		for _, file := range append(loaded, s.file) {
			s.namespaces[namespaceOf(file.Name())] = true
			for _, ext := range file.Extensions() {
				s.namespaces[namespaceOf(ext.Name)] = true
			}
		}
		for _, name := range facts.PartsOfPerl() {
			s.namespaces[namespaceOf(name)] = true
		}
	}
	return s.namespaces[namespaceOf(module)]
}

func (s *survey) comesWithBinutils(software string) bool {
	for _, edge := range graph.New(s.trees).NodeOf(s.file).Edges() {
		if edge.To != nil && edge.Spec().Name == facts.Binutils {
			return slices.ContainsFunc(graph.Closure(graph.Loaded, edge.To), func(n *graph.Node) bool { return n.Spec().Name == software })
		}
	}
	return false
}

// Packages returns those of Python or R that a reading asks for with an interpreter, and notes on the lines that cannot be read.
func (r *Reading) Packages(interpreter string) ([]requirement.Requirement, remark.List) {
	lang := needs.LanguageOf(r.file, r.Source.List)
	if lang == needs.NoLanguage || interpreter == "" {
		return nil, nil
	}
	env := pep.Environment{Python: interpreter, Arch: r.file.Options().Arch}
	return requirement.Holding(r.Of(lang.System()).Packages(), env, pep.SplitExtras(r.option("use_pip_extras").Text()))
}

// weighPackages asks once for all the packages of a language, as a bundle may have a thousand extensions.
func (s *survey) weighPackages(lang needs.Language, readings []Reading) {
	type asked struct {
		name, bounds string
		build        bool
	}
	keyOf := func(need requirement.Requirement) asked { return asked{need.Name, need.Bounds.String(), need.Build} }
	askers := map[asked][]Gap{}
	var all []requirement.Requirement
	for i := range readings {
		r := &readings[i]
		if r.Builds == nil || needs.LanguageOf(s.file, r.Source.List) != lang {
			continue
		}
		packages, unread := r.Packages(s.interpreter(lang))
		s.Unread[r] = unread
		for _, need := range packages {
			if need.Necessity == requirement.Off {
				continue
			}
			if askers[keyOf(need)] == nil {
				all = append(all, need)
			}
			askers[keyOf(need)] = append(askers[keyOf(need)], Gap{Gap: needs.Gap{Requirement: need}, Reading: r})
		}
	}
	if all == nil {
		return
	}
	for _, dep := range s.file.Dependencies() {
		for _, need := range all {
			if facts.PythonName(dep.Name) == facts.PythonName(need.Name) && (need.Build || dep.Role != easyconfig.Build) && need.Necessity == requirement.Required {
				s.Limits.Add(dep.Name, need)
			}
		}
	}
	for _, found := range needs.Gaps(s.file, s.trees, lang, all) {
		for _, g := range askers[keyOf(found.Requirement)] {
			g.Have, g.Offer, g.Fits, g.ForBuild = found.Have, found.Offer, found.Fits, g.Build
			if g.lack = "no easyconfig provides it for " + s.file.Toolchain().String(); g.Offer != nil {
				g.Software, g.lack = g.Offer.Name(), g.Offer.Name()+" provides it"
			} else if g.Have.By == "" {
				if supply := s.suppliers.Best(g.Requirement); !supply.Level.IsZero() {
					g.lack = supply.Lack(g.Requirement)
				}
			}
			g.Excuse, g.Leeway = g.Reading.editorOf(g.Requirement, g.Have.By != ""), g.Reading.leewayOf(g)
			s.add(g)
		}
	}
}

// leewayOf says why a package may be lacking without harm.
func (r *Reading) leewayOf(g Gap) string {
	isOff := func(name string) bool {
		value := r.option(name).Or(r.file.Param(name))
		return value.Exists() && !value.Truth() || !value.Exists() && r.file.Easyblock().SwitchesOff(name)
	}
	switch {
	case g.Kind != requirement.PythonPackage:
	case g.Build && (g.Have.By != "" || facts.IsIdleInBuilds(g.Name)):
		return "pip does not check that"
	case !g.Build && isOff("sanity_pip_check"):
		return "the file switches pip's check off"
	}
	return ""
}

// editorOf names what may take a requirement, or only its bounds, out of the build files. Patches count only where
// what was read is not what they edit.
func (r *Reading) editorOf(need requirement.Requirement, onlyBounds bool) string {
	for _, command := range r.recipe.commands {
		if !slices.Contains([]string{"sed", "perl", "awk", "grep"}, path.Base(command[0])) {
			continue
		}
		for _, word := range command[1:] {
			if buildfile.IsBuildFile(word) && !strings.ContainsAny(word, " |") && !strings.HasPrefix(word, "s/") {
				continue
			}
			if mentions(word, need.Name) || onlyBounds && need.Kind == requirement.PythonPackage && loosens(word) {
				return "a command of the file may edit that out"
			}
		}
	}
	for i, result := range r.Tried {
		if result.Verdict == patch.Applies && need.Kind != requirement.PythonPackage {
			continue
		}
		for line := range strings.Lines(r.patchText(i)) {
			if line[0] == '-' && !strings.HasPrefix(line, "--- ") && mentions(line, need.Name) && !strings.Contains(line, "import ") {
				return "a patch may edit that out"
			}
		}
	}
	return ""
}

// loosens reports whether a script may rewrite the bounds of any package, as s/==/>=/ does.
func loosens(script string) bool {
	return slices.ContainsFunc([]string{"==", "~=", "<"}, func(operator string) bool {
		before, _, found := strings.Cut(script, operator)
		return found && !strings.ContainsFunc(strings.TrimPrefix(before, "s"), unicode.IsLetter)
	})
}

// mentions reports whether a text has a name as a word of its own, however that is spelled.
func mentions(text, name string) bool {
	fold := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	return strings.Contains(fold(text), fold(name))
}

// bringerOf names a further source, or an option, through which the build may get a thing that no dependency brings.
func (r *Reading) bringerOf(need requirement.Requirement) string {
	name := strings.TrimPrefix(strings.TrimSuffix(path.Base(need.Name), ".h"), "lib")
	for _, source := range r.Source.List.Sources[1:] {
		if source.Kind == easyconfig.KindSource && (mentions(source.Name, name) || mentions(source.Name, "lib"+name)) {
			return "the source " + source.Name + " may bring it"
		}
	}
	for _, word := range slices.Concat(slices.Concat(r.recipe.configure...), r.recipe.make, strings.Fields(r.recipe.prefixes)) {
		option, value, _ := strings.Cut(strings.TrimPrefix(word, "-D"), "=")
		if mentions(option, name) && strings.ContainsAny(value, "$/") || widensSearch(option, value) {
			return "the option " + option + " may lead to it"
		}
	}
	return ""
}

// widensSearch reports whether an option or a variable has the build look into a folder that is no dependency's.
func widensSearch(option, value string) bool {
	option, _, _ = strings.Cut(option, ":") // CMake's type
	isSearched := strings.HasSuffix(option, "_PATH") || slices.Contains([]string{"PATH", "CPATH", "CPPFLAGS", "LDFLAGS"}, option)
	folders := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(":; '\"", r) })
	return isSearched && slices.ContainsFunc(folders, func(folder string) bool {
		return path.IsAbs(strings.TrimPrefix(strings.TrimPrefix(folder, "-L"), "-I"))
	})
}

// AsDependency returns the one that would close the gap, if the file can take it.
func (g Gap) AsDependency(file *easyconfig.File, trees *tree.Tree) (dep bump.Dep, ok bool) {
	// Another version for run time would conflict with the one that is loaded.
	if g.Offer == nil || g.Have.By != "" && (!g.Fits || !g.ForBuild) || g.WouldCycle(file, trees) {
		return dep, false
	}
	_, listed := file.Dependency(g.Offer.Name())
	return bump.Dep{Name: g.Offer.Name(), Build: g.ForBuild}, !listed
}
