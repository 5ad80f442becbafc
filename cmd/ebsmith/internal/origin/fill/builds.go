package fill

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// This file turns what the build files say into the values of a form.

func (d *Form) take(b buildfile.Build) {
	f := &d.found
	if b.System == buildfile.Go && d.software.isLocal() { // the path of a module that is not published need be no address
		b.Homepage = ""
	}
	f.isRead = f.isRead || b.File != ""
	d.about(b.Homepage, b.Description)
	f.topics = cmp.Or(b.Topics, f.topics)
	for _, r := range b.Requires {
		switch {
		case r.Kind == requirement.PythonPackage || r.Kind == requirement.RPackage:
		case r.Necessity == requirement.Required && (r.Kind == requirement.Interpreter || r.Kind == requirement.Software && d.isTool(r.Name)):
			d.need(r)
		default:
			d.Asks = append(d.Asks, r)
		}
	}
	if b.System != buildfile.Make && (b.System != buildfile.Cargo || !f.ownChecks) { // the crate of a Python package installs nothing itself
		d.takeInstalls(b.Installs)
	}
	if b.Unconfigured {
		f.python["preconfigopts"] = literal(d.bootstrap(b) + " && ")
	}
	if b.Target != "" {
		f.python["installopts"] = literal(b.Target)
	}
	switch b.System {
	case buildfile.Python:
		d.takePython(b)
	case buildfile.R:
		d.takeR(b)
	case buildfile.Perl:
		d.takePerl(b)
	case buildfile.Cargo:
		d.takeCrates(b.Locks)
	case buildfile.Make:
		d.takeMake(b)
	case buildfile.CMake:
		d.pointToSubfolders(b.Installs)
	}
}

func (d *Form) takeMake(b buildfile.Build) {
	var words []string
	if b.Compilers == nil {
		b.Compilers = map[string]string{"CC": "$CC", "CXX": "$CXX"}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Compilers)) {
		if value := b.Compilers[name]; value != "" {
			words = append(words, name+`="`+value+`"`)
		}
	}
	options := func() string { return longString(pattern(strings.Join(words, " ")), len("installopts = ")) }
	if d.template.Has("installopts") && !d.template.Has("files_to_copy") {
		variable, in := buildfile.MakeInstall(d.archive, []string{d.StartDir})
		if variable == "" {
			variable = "PREFIX"
			d.Open = append(d.Open, "check installopts: the Makefile does not show that its target install obeys PREFIX")
		}
		words = append(words, variable+"=%(installdir)s") // the build may write it into what it makes
		d.found.python["installopts"] = options()
		if len(in.Programs) == 0 && slices.Contains(in.Others, "bin/") { // it copies them by a pattern
			collect(&d.found.dirs, "", "bin")
		}
		if d.takeInstalls(in); !in.MakesFolders {
			d.found.python["preinstallopts"] = pattern("mkdir -p %(installdir)s/{bin,include,lib} && ")
		}
	} else {
		// Beside products, what "make install" names is a script of the archive, or else a link that only it makes.
		programs := b.Installs.Programs
		if len(b.Products) > 0 {
			programs = slices.DeleteFunc(slices.Clone(programs), func(name string) bool { return !slices.Contains(d.files, path.Join(d.StartDir, name)) })
		}
		d.copyProducts(slices.Concat(b.Products, programs))
	}
	d.found.python["buildopts"] = options()
}

// bootstrap returns the command that generates configure. A release's own script knows the flags and files that this takes.
func (d *Form) bootstrap(b buildfile.Build) string {
	script, command := path.Join(d.StartDir, b.Bootstrap), "./"+b.Bootstrap
	if b.Bootstrap == "" {
		return "autoreconf -fi"
	}
	if !d.archive.Executable(script) {
		command = "bash " + b.Bootstrap
	}
	if strings.Contains(d.archive.Text(script), "NOCONFIGURE") { // or else it would configure, without EasyBuild's options
		command = "NOCONFIGURE=1 " + command
	}
	return command
}

// maxTurnedOff bounds the readings of one build.
const maxTurnedOff = 4

// configured returns a build without the tests and examples that would download something or need more than the software does.
// A first easyconfig runs none of them. What no option avoids is needed to build.
// If it installs into a folder of its own, an option may put things where a module looks for them.
func (d *Form) configured(b buildfile.Build, folders []string) buildfile.Build {
	var words []string
	takesOptions := d.template.Has("configopts") || d.found.component != nil
	read := func(words ...string) buildfile.Build {
		return buildfile.Read(d.archive, buildfile.Options{Systems: []buildfile.System{b.System}, Folders: folders, Configure: words}).Builds[0]
	}
	for len(words) < maxTurnedOff && takesOptions {
		at := slices.IndexFunc(b.Extras, func(e requirement.Extra) bool { return e.Off != "" && !slices.Contains(words, e.Off) })
		if at < 0 {
			break
		}
		extra := b.Extras[at]
		words = append(words, extra.Off)
		d.guess("configopts", "%s, as %s %s only for tests, examples or documents", extra.Off, extra.Place(),
			map[bool]string{true: "fetches ", false: "asks for "}[extra.Kind == requirement.Download]+extra.String())
		b = read(words...)
	}
	if takesOptions && subfolders(b.Installs) != nil {
		switches := slices.DeleteFunc(b.Switches, func(name string) bool {
			return !buildfile.IsPlainName(name) || !strings.Contains(strings.ToUpper(name), "INSTALL")
		})
		for _, name := range switches[:min(len(switches), maxTurnedOff)] {
			word := "-D" + name + "=ON"
			if other := read(append(words, word)...); hasUsualPlaces(other.Installs) {
				b, words = other, append(words, word)
				d.guess("configopts", "%s, as it installs into a folder of its own otherwise", word)
				break
			}
		}
	}
	if words != nil {
		d.found.python["configopts"] = literal(strings.Join(words, " "))
	}
	for _, extra := range b.Extras {
		if extra.IsUnsure {
			continue
		}
		extra.Necessity, extra.Build = requirement.Required, true
		d.Extras = append(d.Extras, extra.Requirement)
	}
	return b
}

func hasUsualPlaces(in buildfile.Installs) bool {
	return len(in.Programs)+len(in.Libraries)+len(in.StaticLibraries) > 0
}

func isLibraryFile(file string) bool {
	return strings.HasSuffix(file, ".a") || strings.Contains(path.Base(file)+".", ".so.")
}

// headerPaths is EasyBuild's constant for the variables that a site finds headers by.
const headerPaths = "MODULE_LOAD_ENV_HEADERS"

// subfolders returns by search path the folders that a module would miss, if no program or library is in its usual place.
func subfolders(in buildfile.Installs) map[string]string {
	found := map[string]string{}
	for _, file := range slices.Backward(in.Others) {
		folder := path.Dir(file)
		top, _, _ := strings.Cut(folder, "/")
		switch base := path.Base(folder); {
		case !buildfile.IsPlainPath(file) || slices.Contains([]string{"bin", "include", "lib", "lib64", "share"}, top):
		case base == "bin":
			found["PATH"] = folder
		case (base == "lib" || base == "lib64") && isLibraryFile(file):
			found["LD_LIBRARY_PATH"], found["LIBRARY_PATH"], found["CMAKE_PREFIX_PATH"] = folder, folder, path.Dir(folder)
		case base == "pkgconfig":
			found["PKG_CONFIG_PATH"] = folder
		case strings.Contains(file, "/include/"):
			above, _, _ := strings.Cut(file, "/include/")
			found[headerPaths] = above + "/include"
		}
	}
	if hasUsualPlaces(in) || found["PATH"]+found["LIBRARY_PATH"] == "" {
		return nil
	}
	return found
}

func (d *Form) pointToSubfolders(in buildfile.Installs) {
	folders := subfolders(in)
	var pairs []string
	for _, variable := range slices.Sorted(maps.Keys(folders)) {
		key := literal(variable)
		if variable == headerPaths {
			key = variable
		}
		pairs = append(pairs, key+": "+pattern(d.versionedFolder(folders[variable])))
	}
	if pairs != nil && d.template.Has("modextrapaths") {
		d.found.python["modextrapaths"] = block("{", pairs, "}")
		d.guess("modextrapaths", "%s installs into a folder of its own", in.Evidence)
	}
}

func (d *Form) versionedFolder(folder string) string {
	return replaceNumber(folder, d.software.Version, "%(version)s")
}

// takeInner adds the libraries of a compiled build that a package's own build runs. The options that it passes
// are not known, so none counts as required.
func (d *Form) takeInner(outer buildfile.Build, folders []string) {
	var options buildfile.Options
	if outer.System == buildfile.R {
		options.Systems = []buildfile.System{buildfile.Autotools}
	}
	for _, r := range outer.Packages() {
		switch tool := facts.ToolOfBackend(r.Name); {
		case r.Build && tool == "CMake":
			options = buildfile.Options{Systems: []buildfile.System{buildfile.CMake}, Configure: []string{"-DSKBUILD=2"}}
		case r.Build && tool == "Meson":
			options = buildfile.Options{Systems: []buildfile.System{buildfile.Meson}}
		}
	}
	if options.Folders = folders; options.Systems == nil {
		return
	}
	for _, r := range buildfile.Read(d.archive, options).Builds[0].Requires {
		if r.Necessity == requirement.Required && r.Kind != requirement.Software {
			r.Necessity = requirement.Optional
			d.Asks = append(d.Asks, r)
		}
	}
}

// isTool reports whether a name is surely that of a software, so that it is needed even if no tree has it.
func (d *Form) isTool(name string) bool {
	return facts.IsBuildTool(name) || slices.ContainsFunc(d.Needs, func(have requirement.Requirement) bool { return have.Name == name })
}

// isMostlyFortran reports whether Fortran is more than a binding or a borrowed routine.
func isMostlyFortran(files []string) bool {
	fortran, all := 0, 0
	for _, file := range files {
		switch isFortran, isCompiled := facts.IsFortran(path.Ext(file)); {
		case isFortran:
			fortran, all = fortran+1, all+1
		case isCompiled:
			all++
		}
	}
	return 3*fortran > all
}

func (d *Form) takeInstalls(in buildfile.Installs) {
	f := &d.found
	f.evidence = cmp.Or(in.Evidence, f.evidence)
	for _, name := range in.Programs {
		d.program(name)
	}
	for _, name := range in.Libraries {
		collect(&f.libraries, "", name)
	}
	for _, name := range in.StaticLibraries {
		collect(&f.files, "lib/", "lib"+name+".a")
	}
	for _, name := range in.Headers {
		collect(&f.files, "include/", name)
	}
	hasHeader := len(in.Headers) > 0 && slices.ContainsFunc(f.files, func(file string) bool { return strings.HasPrefix(file, "include/") })
	for _, file := range in.Others {
		folder, name := path.Split(file)
		isFirstHeader := !hasHeader && strings.HasPrefix(file, "include/")
		if buildfile.IsPlainPath(file) && (isFirstHeader || len(f.programs)+len(f.libraries)+len(in.StaticLibraries) == 0) {
			collect(&f.files, d.versionedFolder(folder), name)
			hasHeader = hasHeader || isFirstHeader
		}
	}
	// Only of "include" itself is it sure that it is not empty.
	if in.HasHeaderLibrary || !hasHeader && slices.ContainsFunc(in.Others, func(file string) bool { return strings.HasPrefix(file, "include/") }) {
		collect(&f.dirs, "", "include")
	}
}

// bareName is what the spellings of a project and of its module have in common.
func bareName(name string) string { return strings.ReplaceAll(facts.PythonName(name), "-", "") }

func (d *Form) takePython(b buildfile.Build) {
	s, f := &d.software, &d.found
	d.Language, d.Packages, f.ownChecks = needs.Python, b.Packages(), true
	if isPyPI(s.URL) && buildfile.IsPlainName(b.Name) && bareName(b.Name) != bareName(s.Name) {
		s.project = b.Name
	}
	if len(f.programs) > 0 {
		f.dirs = []string{"lib/python%(pyshortver)s/site-packages"}
	}
	module := b.Installs.Package
	for _, name := range b.Installs.Modules {
		if bareName(name) == bareName(cmp.Or(s.project, s.Name)) {
			module = name
		}
	}
	// EasyBuild imports the name in lower case, with "_" for "-".
	if module != "" && module != strings.ReplaceAll(strings.ToLower(s.Name), "-", "_") {
		f.module = module
		d.guess("modulename", "%s, after the archive's files", module)
	}
}

func (d *Form) takeR(b buildfile.Build) {
	d.Language, d.Packages = needs.R, b.Packages()
	if b.Outside != "" {
		d.guess("dependencies", "DESCRIPTION also asks for %q; add what it needs with --dep", b.Outside)
	}
	d.found.ownChecks, d.found.dirs = true, []string{"%(name)s"}
	if b.Name != d.software.Name && buildfile.IsPlainName(b.Name) {
		d.found.module, d.found.dirs = b.Name, []string{b.Name}
	}
}

func (d *Form) takePerl(b buildfile.Build) {
	if module := cmp.Or(b.Name, strings.ReplaceAll(d.software.Name, "-", "::")); module != d.software.Name {
		d.found.module = module
	}
	d.found.ownChecks, d.found.dirs = true, []string{"lib/perl5/site_perl/%(perlver)s"}
}

func (d *Form) takeCrates(locks buildfile.Locks) {
	if locks.Used == nil {
		d.guess("crates", "none are listed, as there is no Cargo.lock; if the build needs any, "+
			"make one with 'cargo generate-lockfile' and add it as a patch")
	}
	d.found.crates = buildfile.SortCrates(slices.Clone(locks.Crates))
}

// copyProducts says what to take from a build that installs nothing itself.
func (d *Form) copyProducts(products []string) {
	f := &d.found
	var programs, libraries []string
	for i, product := range products {
		switch name := path.Base(product); {
		case slices.ContainsFunc(products[:i], func(other string) bool { return path.Base(other) == name }):
		case !buildfile.IsPlainPath(product):
		case isLibraryFile(name):
			libraries = append(libraries, pathCode(product))
			collect(&f.files, "lib/", name)
		default:
			programs = append(programs, literal(product))
			d.program(name)
		}
	}
	f.evidence = "what the Makefile builds"
	if programs == nil && libraries == nil {
		programs, f.evidence = []string{literal(d.software.Name)}, ""
		d.program(d.software.Name)
		d.Open = append(d.Open, "set files_to_copy and sanity_check_paths, which only repeat the name: the Makefile does not tell what it builds")
	}
	var copies []string
	for i, folder := range []string{"'bin'", "'lib'"} {
		if names := [][]string{programs, libraries}[i]; names != nil {
			copies = append(copies, tuple(list(names...), folder))
		}
	}
	f.python["files_to_copy"] = list(copies...)
}
