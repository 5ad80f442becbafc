package build

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

const (
	pathsParam    = "sanity_check_paths"
	commandsParam = "sanity_check_commands"
)

// checks is a sanity check on its way to fitting an installation.
type checks struct {
	*doctor
	cure
	in installation
}

// mendChecks lets paths follow files that have moved. Only in a first easyconfig, whose checks are guesses, does it
// replace what the installation lacks. Programs are tried only with fix.
func (d *doctor) mendChecks(file *easyconfig.File, last attempt) *cure {
	paths, commands := last.failure.ofKind(SanityPath), last.failure.ofKind(SanityCommand)
	other := d.otherBuild(file)
	for _, p := range slices.Concat(paths, commands) {
		if other != "" {
			p.Cure += "; the check stays, as this is not the first easyconfig (see " + other + ")"
		}
	}
	if d.trial == nil || !strings.HasPrefix(last.installation, d.trial.Dir+"/") {
		return nil
	}
	c := &checks{doctor: d, cure: cure{file: file, isOfChecks: true}, in: survey(last.installation, file.Name())}
	paths = slices.DeleteFunc(paths, c.follow)
	// An easyblock of the software's own knows what must be there.
	if other == "" && !hasOwnEasyblock(file) && len(last.failure.swallowed()) == 0 {
		c.nameModule(last.failure.ofKind(Missing))
		paths = slices.DeleteFunc(paths, c.keepsOpen)
		wrote := len(paths) > 0 && c.writePaths(paths)
		// Where something is missing, another command would only hide that.
		if !slices.ContainsFunc(last.failure.ofKind(Missing), func(p *Problem) bool { return !p.Fixable }) {
			c.writeCommand(commands, wrote)
		}
	}
	if c.file == file {
		return nil
	}
	return &c.cure
}

func hasOwnEasyblock(file *easyconfig.File) bool {
	return strings.HasPrefix(file.EasyblockName(), "EB_")
}

// otherBuild names another easyconfig of the software, or is "".
func (d *doctor) otherBuild(file *easyconfig.File) string {
	for _, entry := range slices.Backward(d.space.Tree.Entries(file.Name())) {
		if !workspace.SameFile(d.space.Full(entry.Path()), d.space.Full(file.Path())) {
			return entry.FileName
		}
	}
	return ""
}

func (c *checks) accept(edited *easyconfig.File, what, why string, problems ...*Problem) bool {
	if edited == nil {
		return false
	}
	c.file, c.problems, c.reasons = edited, append(c.problems, problems...), append(c.reasons, what+": "+why)
	for _, p := range problems {
		p.Cure, p.Fixable = what, true
	}
	return true
}

// entryOf returns the item of files or dirs that a problem is about. Of several alternatives, the log names the first.
func (c *checks) entryOf(p *Problem) (key string, item easyconfig.Value) {
	for _, key := range []string{"files", "dirs"} {
		for _, item := range c.file.Param(pathsParam).Get(key).Items() {
			if c.file.Resolve(item.Index(0).Or(item).Text()) == p.Subject {
				return key, item
			}
		}
	}
	return "", easyconfig.Value{}
}

func (c *checks) follow(p *Problem) bool {
	key, item := c.entryOf(p)
	candidates := map[string][]string{"files": c.in.files, "dirs": c.in.dirs}[key]
	if key == "files" && sortOf(p.Subject) == programSort {
		candidates = c.in.executables
	}
	moved := movedTo(candidates, p.Subject)
	// A file in the documentation, say, is not the program of that name.
	if moved == "" || strings.HasPrefix(moved, "share/") && !strings.HasPrefix(p.Subject, "share/") || c.isChecked(moved) {
		return false
	}
	return c.accept(c.exchange(key, []easyconfig.Value{item}, []string{moved}), "check "+moved+" in place of "+p.Subject, "it has moved", p)
}

func (c *checks) isChecked(path string) bool {
	for value := range c.file.Param(pathsParam).Strings() {
		if c.file.Resolve(value.Text()) == path {
			return true
		}
	}
	return false
}

// keepsOpen holds on to a path whose whole sort would vanish from the check: a build that installs no library at all
// has more likely gone wrong than the one who expected it.
func (c *checks) keepsOpen(p *Problem) bool {
	sort := sortOf(p.Subject)
	files, dirs := c.in.sample()
	_, item := c.entryOf(p)
	if sort == "" || !item.Exists() || slices.ContainsFunc(files, func(name string) bool { return sortOf(name) == sort }) {
		return false
	}
	hasCode := dirs != nil || len(files) > 0 && sortOf(files[0]) != ""
	if hasCode && isMadeUp(c.file) {
		return false
	}
	p.expect(sort)
	return true
}

func (p *Problem) expect(sort string) {
	p.Open, p.Cure = true, "the check expects a "+sort+", and none is installed; have it installed, or else take it out of the check"
}

// isMadeUp reports whether a check only repeats the software's name, as that of ebsmith new does for want of anything better.
func isMadeUp(file *easyconfig.File) bool {
	var paths []string
	for _, key := range []string{"files", "dirs"} {
		for value := range file.Param(pathsParam).Get(key).Strings() {
			paths = append(paths, strings.ToLower(file.Resolve(value.Text())))
		}
	}
	name := strings.ToLower(file.Name())
	return !file.Param(commandsParam).Truth() &&
		(slices.Equal(paths, []string{"bin/" + name}) || slices.Equal(paths, []string{"lib/" + name + ".so", "include"}))
}

func (c *checks) writePaths(problems []*Problem) bool {
	files, dirs := c.in.sample()
	if len(files)+len(dirs) == 0 {
		return false
	}
	before := c.file
	if !c.file.Param(pathsParam).Exists() {
		q := c.file.Quote
		c.file = applied(c.file)(c.file.SetParam(pathsParam, "{\n    "+q("files")+": [],\n    "+q("dirs")+": [],\n}"))
	}
	var lacking []string
	for _, p := range problems {
		lacking = append(lacking, p.Subject)
	}
	for _, list := range []struct {
		key   string
		found []string
	}{{"files", files}, {"dirs", dirs}} {
		if c.file == nil {
			break
		}
		var gone []easyconfig.Value
		for _, p := range problems {
			if key, item := c.entryOf(p); key == list.key {
				gone = append(gone, item)
			}
		}
		c.file = c.exchange(list.key, gone, slices.DeleteFunc(list.found, c.isChecked))
	}
	edited := c.file
	c.file = before
	return c.accept(edited, "take "+pathsParam+" from the installation", "it lacks "+strings.Join(lacking, ", "), problems...)
}

// exchange takes items out of the list of files or dirs, and adds paths. It returns nil if it cannot.
func (c *checks) exchange(key string, gone []easyconfig.Value, paths []string) *easyconfig.File {
	file, list := c.file, c.file.Param(pathsParam).Get(key)
	var kept, added []string
	for _, item := range list.Items() {
		if !slices.ContainsFunc(gone, item.Equal) {
			kept = append(kept, item.String())
		}
	}
	for _, path := range paths {
		added = append(added, c.spell(path))
	}
	if len(gone)+len(added) == 0 {
		return file
	}
	// A list that is computed, or of which nothing stays, is written anew.
	if !list.IsLiteral() || kept == nil {
		return applied(file)(file.Replace(list, listOf(append(kept, added...))))
	}
	if len(gone) == 1 && len(added) == 1 {
		return applied(file)(file.Replace(gone[0], added[0]))
	}
	if gone != nil {
		file = applied(file)(file.Remove(gone...))
	}
	if file == nil || added == nil {
		return file
	}
	return applied(file)(file.Append(file.Param(pathsParam).Get(key), added...))
}

func listOf(items []string) string {
	const room = maxWidth - len("    'files': [],")
	if line := strings.Join(items, ", "); len(line) <= room {
		return "[" + line + "]"
	}
	return "[\n    " + strings.Join(items, ",\n    ") + ",\n]"
}

var pythonFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^lib/python\d+\.\d+/`) })

// spell writes a path as Python, with the templates that let it outlast an update.
func (c *checks) spell(path string) string {
	if _, has := c.file.Templates().Lookup("pyshortver"); has {
		path = pythonFolder().ReplaceAllLiteralString(path, "lib/python%(pyshortver)s/")
	}
	if version := c.file.Version(); strings.Contains(version, ".") {
		path = strings.ReplaceAll(path, version, "%(version)s")
	}
	if stem, isShared := strings.CutSuffix(path, ".so"); isShared {
		return "f" + c.file.Quote(stem+".{SHLIB_EXT}")
	}
	return c.file.Quote(path)
}

// nameModule has the check import the one Python module that is installed, if that lacks the software's name.
func (c *checks) nameModule(problems []*Problem) {
	modules, options := c.in.pythonModules(), c.file.Param("options")
	for _, p := range problems {
		if p.need.Kind != requirement.PythonPackage || facts.PythonName(p.need.Name) != facts.PythonName(c.file.Name()) ||
			len(modules) != 1 || modules[0] == p.need.Name || options.Exists() || len(c.file.Extensions()) > 0 {
			continue
		}
		edited := applied(c.file)(c.file.SetParam("options", "{"+c.file.Quote("modulename")+": "+c.file.Quote(modules[0])+"}"))
		c.accept(edited, "import "+modules[0]+" in the check", "it is the module that is installed", p)
	}
}
