package makefile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// This file holds what the commands of a recipe need, leave and install.

// Words with these starts stand for the flags that pkg-config, or a program such as gsl-config, prints.
const (
	packageFlags = "-\ue003"
	programFlags = "-\ue004"
)

// A use is a thing that a command needs.
type use struct {
	requirement.Requirement
	searchesHere bool // a library may come from a folder that the command names
}

// noteFlags remembers where libraries are named, and which of them an option turns off.
func (p *parser) noteFlags(line string, further int) {
	if !strings.Contains(line, "-l") {
		return
	}
	asks := strings.Contains(line, "--libs") && p.reach != survey.No
	at := place{p.at.file, p.at.line + further}
	for word := range strings.FieldsFuncSeq(withoutComment(line), func(c rune) bool { return strings.ContainsRune(" \t=\"'`(),;", c) }) {
		if p.Spend(bytesPerWord); asks && p.flags[packageFlags+word] == (place{}) {
			p.flags[packageFlags+word], p.flags[programFlags+word] = at, at
		}
		name, isLibrary := strings.CutPrefix(word, "-l")
		if _, known := p.flags[name]; !isLibrary || known || strings.Contains(name, "$") {
			continue
		}
		if p.reach != survey.No {
			p.flags[name] = at
		} else if p.option != "" && p.option != "shell" && p.isOption(p.option) {
			p.use(requirement.Library, name, at, survey.No, false)
		}
	}
}

// isOption reports whether a variable is one for the user to set, and none that tells of the system.
func (m *makefile) isOption(name string) bool {
	v := m.variables[name]
	return v == nil || len(v.pieces) == 1 && len(v.pieces[0].text) <= len("false") && v.pieces[0].text != "Linux"
}

func (m *makefile) use(kind requirement.Kind, name string, at place, reach survey.Truth, searchesHere bool) {
	if m.installing || m.IsAuxiliary(m.folder) {
		return
	}
	r := requirement.Requirement{Kind: kind, Name: name, Necessity: survey.NecessityAt(reach), File: at.file, Line: at.line}
	if reach == survey.No {
		r.Switch = m.option
	}
	r.Build = kind == requirement.Program && facts.IsBuildProgram(name)
	m.Spend(16 * bytesPerWord)
	m.uses = append(m.uses, use{r, searchesHere})
}

func (b *build) noteOwn(file string) {
	if item := survey.ItemOf(file); item.Sort != survey.Program {
		b.own[item.Name] = true
	} else if name, isLibrary := strings.CutSuffix(item.Name, ".la"); isLibrary {
		b.own[strings.TrimPrefix(name, "lib")] = true
	}
}

// report hands over what the commands need from outside.
func (b *build) report() {
	bundled := map[string]bool{}
	for _, file := range b.Files {
		b.noteOwn(file)
		if strings.HasPrefix(path.Ext(file), ".h") { // headers alone make no library
			continue
		}
		for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
			bundled[bareName(folder)] = true
		}
	}
	for _, u := range b.uses {
		_, settled := b.OnLinux(u.Kind, u.Name)
		switch {
		case u.Kind == requirement.Library && b.own[u.Name], settled && !facts.IsBuildProgram(u.Name), strings.ContainsAny(u.Name, "/:@"+survey.Machine):
			continue
		case u.searchesHere && bundled[bareName(strings.ToLower(u.Name))]:
			u.Necessity = max(u.Necessity, requirement.Unknown)
		case u.Kind != requirement.Library && b.probed[u.Name]:
			u.Necessity = max(u.Necessity, requirement.Optional)
		}
		if u.Kind == requirement.PkgConfig {
			b.Add(survey.PkgConfig(u.File, u.Line))
		}
		b.Add(u.Requirement)
	}
}

// bareName is what a library and the folder of its sources have in common.
func bareName(name string) string {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimRight(name, "0123456789."), "lib"), "lib")
}

// tested returns a text that a condition looks at. The Makefile then allows for the absence of the packages in it.
func (m *makefile) tested(text string) string {
	for word := range strings.FieldsSeq(text) {
		if strings.HasPrefix(word, packageFlags) || strings.HasPrefix(word, programFlags) {
			m.probed[strings.Trim(word[len(packageFlags):], survey.Hole+doubt)] = true
		}
	}
	return strings.TrimSpace(text)
}

// shell returns what a command would print.
func (m *makefile) shell(script string) string {
	reach := min(m.reach, max(survey.Maybe, survey.Is(!strings.Contains(script, doubt))))
	output := survey.Hole
	m.script("printed=$("+plain(script)+"\n)", reach, "", func(sh *survey.Shell) { output = sh.Vars.Get("printed") })
	if reach < m.reach {
		return doubted(output)
	}
	return output
}

func (m *makefile) follow(c command, reach survey.Truth, target string) {
	if c.doubtful {
		reach = survey.Maybe
	}
	m.at = c.at
	for line := range strings.SplitSeq(m.expand(c.text), "\n") {
		script := strings.TrimLeft(line, "@+- \t"+doubt)
		mayFail := strings.Contains(line[:len(line)-len(script)], "-")
		m.script(script, min(reach, max(survey.Maybe, survey.Is(!mayFail))), target, func(*survey.Shell) {})
	}
}

// script follows the commands of one shell. That of the function "shell" has no target.
func (m *makefile) script(text string, reach survey.Truth, target string, after func(*survey.Shell)) {
	file, err := m.ParseShell(text)
	if err != nil { // a part that cannot be told may have held a quote or a keyword
		return
	}
	t := m.NewTrial()
	t.Reach = reach
	sh := survey.NewShell(t, func(name string) string {
		if name == "PWD" {
			return path.Join(root, m.folder)
		}
		return survey.Hole
	})
	sh.Command = func(words []string) (survey.Truth, string) {
		s := step{m, sh, resolve(m.folder, sh.Vars.Get("PWD")), sh.Reach, target}
		if sh.Tolerant {
			s.reach = survey.Maybe
		}
		output := s.run(words)
		if sh.Tolerant {
			return survey.Maybe, output
		}
		return survey.Yes, output // or else the build ends here
	}
	sh.Run(file.Stmts)
	after(sh)
}

// A step is one command.
type step struct {
	m      *makefile
	sh     *survey.Shell
	folder string
	reach  survey.Truth
	target string
}

func (s step) run(words []string) (output string) {
	m := s.m
	for len(words) > 1 && slices.Contains([]string{"env", "time", "ccache", "exec"}, words[0]) {
		words = words[1:]
	}
	name := path.Base(plain(words[0]))
	for _, word := range words { // a variable that may be either of two has both
		if program := path.Base(plain(word)); facts.IsBuildProgram(program) && s.target != "" && !m.Has(resolve(s.folder, plain(word))) {
			m.use(requirement.Program, program, m.at, min(s.reach, sureness(strings.ReplaceAll(word, survey.Hole, ""))), false)
		}
		if !strings.Contains(word, doubt) {
			break
		}
	}
	switch {
	case name == "uname":
		return survey.Uname(words[1:])
	case name == "pwd":
		return path.Join(root, s.folder)
	case name == "find":
		return s.find(words[1:])
	case name == "cd" && len(words) == 2:
		s.sh.Vars.Set("PWD", path.Join(root, resolve(s.folder, words[1])))
	case name == "make" || name == "gmake":
		if s.target != "" {
			m.submake(s.folder, words[1:], min(s.reach, sureness(words[0])))
		}
	case name == "pkg-config" || name == "pkgconf":
		return s.pkgConfig(words[1:])
	case strings.HasSuffix(name, "-config") && name == plain(words[0]):
		return s.flags(programFlags, requirement.Program, []string{name}, slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, "libs") }))
	case s.target == "":
	case m.installing && (name == "mkdir" || name == "ldconfig"):
		m.MakesFolders = m.MakesFolders || name == "mkdir"
		m.Strays = m.Strays || name == "ldconfig" && len(words) == 1 && s.reach == survey.Yes
	case slices.Contains([]string{"cp", "mv", "ln", "install", "rm"}, name):
		s.moveFiles(name, words[1:])
	case name == "ar" || strings.HasSuffix(name, "-ar"):
		if i := slices.IndexFunc(words, func(w string) bool { return strings.HasSuffix(w, ".a") }); i > 0 {
			s.leave(words[i])
		}
	case name == "go" || name == "strip": // no flag of theirs names a library, not even -ldflags
		if out := slices.Index(words, "-o"); out > 0 && out+1 < len(words) {
			s.leave(words[out+1])
		}
	case isCompiler(name):
		s.compile(words[1:])
	}
	return survey.Hole
}

// find returns what that command prints of the archive, if it only asks for files of one name.
func (s step) find(words []string) string {
	if at := slices.Index(words, "-type"); at > 0 && at+1 < len(words) && words[at+1] == "f" {
		words = slices.Concat(words[:at], words[at+2:])
	}
	last := len(words) - 1
	if last < 2 || words[last-1] != "-name" || !survey.IsKnown(words[last]) {
		return survey.Hole
	}
	var found []string
	for _, written := range words[:last-1] {
		folder := strings.TrimPrefix(resolve(s.folder, written)+"/", "./")
		if strings.HasPrefix(written, "-") || path.IsAbs(folder) || strings.HasPrefix(folder, "..") || !survey.IsKnown(folder) || strings.ContainsAny(folder, "*?[") {
			return survey.Hole
		}
		for _, file := range s.m.Below(folder) {
			s.m.Spend(len(written) + len(file)*(1+len(words[last])/bytesPerWord))
			if fits, _ := path.Match(words[last], path.Base(file)); fits {
				found = append(found, strings.TrimSuffix(written, "/")+"/"+file[len(folder):])
			}
		}
	}
	return strings.Join(found, " ")
}

func isCompiler(name string) bool {
	name = strings.TrimRight(name, "-0123456789.")
	return !survey.IsKnown(name) || name == "ld" || name == "libtool" || name == "f" || name == "mpif" ||
		slices.ContainsFunc([]string{"cc", "++", "cxx", "clang", "icpc", "icx", "icpx", "fortran", "fort", "ifx", "fc"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

func (s step) pkgConfig(words []string) string {
	var names []string
	for _, word := range strings.Fields(strings.Join(words, " ")) {
		if !strings.ContainsAny(word[:1], "-<>=!0123456789") {
			names = append(names, word)
		}
	}
	return s.flags(packageFlags, requirement.PkgConfig, names, slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "--libs") }))
}

// flags returns words for what a program prints of some packages. They are required once a link needs those.
func (s step) flags(start string, kind requirement.Kind, names []string, links bool) string {
	words := []string{survey.Hole}
	for _, name := range names {
		if _, known := s.m.flags[start+name]; !known {
			s.m.flags[start+name] = s.m.at
		}
		if s.sh.Tolerant {
			s.m.probed[name] = true
			s.m.use(kind, name, s.m.at, s.sh.Reach, false)
		} else if links {
			words = append(words, start+name+survey.Hole)
		}
	}
	return strings.Join(words, " ")
}

func (s step) compile(words []string) {
	if slices.ContainsFunc(words, func(w string) bool { return slices.Contains([]string{"-c", "-E", "-S", "-M", "-MM"}, plain(w)) }) {
		return
	}
	out := slices.Index(words, "-o")
	if out < 0 || out+1 == len(words) {
		return
	}
	if output := plain(words[out+1]); !s.m.IsAuxiliary(path.Dir(resolve(s.folder, output))) {
		s.m.link(words, s.reach)
	}
	s.leave(words[out+1])
}

var kindOfFlag = map[string]requirement.Kind{"-l": requirement.Library, packageFlags: requirement.PkgConfig, programFlags: requirement.Program}

// link notes what the flags of a linker ask for.
func (m *makefile) link(words []string, reach survey.Truth) {
	searchesHere := slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "-L") })
	for i, word := range words {
		if plain(word) == "-l" && i+1 < len(words) {
			word += words[i+1]
		}
		sure := min(reach, sureness(strings.ReplaceAll(word, survey.Hole, "")))
		word = plain(word)
		for start, kind := range kindOfFlag {
			if name, ok := strings.CutPrefix(word, start); ok && kind == requirement.Library {
				m.use(kind, name, cmp.Or(m.flags[name], m.at), sure, searchesHere)
			} else if ok {
				name = strings.TrimSuffix(name, survey.Hole)
				m.use(kind, name, cmp.Or(m.flags[start+name], m.at), sure, false)
			}
		}
	}
}

// leave notes a program or a library that a command writes.
func (s step) leave(name string) {
	file, m := resolve(s.folder, name), s.m
	m.noteOwn(plain(file))
	isPart := slices.Contains([]string{".o", ".lo", ".obj", ".d", ".c", ".h", ".cpp", ".cc", ".tmp", ".la", ".ptx", ".cubin", ".gch"}, path.Ext(file))
	if s.reach != survey.Yes || sureness(file) != survey.Yes || strings.Contains(file, survey.Machine) || isPart || m.installing || m.IsAuxiliary(path.Dir(file)) {
		return
	}
	if _, listed := m.isProduct[file]; !listed {
		m.products = append(m.products, file)
	}
	m.isProduct[file] = true
}

// moveFiles follows the programs and libraries that a command copies or removes.
func (s step) moveFiles(command string, words []string) {
	var files []string
	into := ""
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case command == "install" && strings.HasPrefix(word, "-d"):
			s.m.MakesFolders = s.m.MakesFolders || s.m.installing
			return
		case command == "install" && word == "-D":
			s.m.MakesFolders = s.m.MakesFolders || s.m.installing
		case word == "-t" && i+1 < len(words):
			i++
			into = words[i] + "/"
		case command == "install" && len(word) > 1 && word[0] == '-' && strings.ContainsAny(word[len(word)-1:], "mog"):
			i++
		case !strings.HasPrefix(word, "-"):
			files = append(files, word)
		}
	}
	if command != "rm" && into == "" && len(files) > 0 {
		files, into = files[:len(files)-1], files[len(files)-1]
	}
	for _, name := range files {
		file, copied := resolve(s.folder, name), into
		s.m.Spend(len(into))
		if base := path.Base(into); len(files) > 1 || strings.HasSuffix(into, "/") || slices.Contains([]string{".", "..", "bin", "lib", "lib64", "include"}, base) ||
			len(s.m.Below(resolve(s.folder, into)+"/")) > 0 || path.Ext(name) == ".h" && path.Ext(into) != ".h" {
			copied = path.Join(into, path.Base(name))
		}
		switch {
		case s.m.installing && command != "rm":
			s.install(name, copied)
		case s.m.isProduct[file] && command != "rm":
			s.leave(copied)
		}
		if s.m.isProduct[file] && (command == "rm" || command == "mv") && resolve(s.folder, copied) != file {
			s.m.isProduct[file] = false
		}
	}
}

func (s step) install(name, destination string) {
	below, isInside := strings.CutPrefix(path.Clean(plain(destination))+"/", Prefix+"/")
	if file := resolve(s.folder, plain(destination)); !isInside && s.reach != survey.No {
		s.m.Strays = s.m.Strays || path.IsAbs(file) || strings.HasPrefix(file, "..") || strings.Contains(file, "~") || !survey.IsKnown(path.Dir(file))
	}
	if s.reach != survey.Yes || strings.Contains(name+destination, doubt) {
		return
	}
	item, folder := survey.ItemOf(destination), path.Base(path.Dir(destination))
	_, header, isHeader := strings.Cut(destination, "/include/")
	switch {
	case isInside && strings.Count(below, "/") != 2 && !strings.HasPrefix(below, "include/"):
		return
	case isHeader && path.Ext(header) != "":
		item = survey.Item{Sort: survey.Header, Name: header}
	case item.Sort == survey.Program && folder != "bin", item.Sort != survey.Program && folder != "lib" && folder != "lib64":
		return
	case item.Sort == survey.SharedLibrary && path.Ext(destination) != ".so":
		return
	}
	s.m.Strays = s.m.Strays || !isInside
	s.m.Installed = append(s.m.Installed, item)
}
