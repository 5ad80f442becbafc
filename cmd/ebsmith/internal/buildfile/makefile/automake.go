package makefile

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// Configured is what a configure script leaves for its Makefiles.
type Configured struct {
	// Holds tells the state of a conditional, and Value that of a variable.
	Holds func(name string) survey.Truth
	Value func(name string) string
	// Line returns that of the script's source which has some text.
	Line func(text string) int
}

// ReadAutomake reads the Makefile.am of the starting folder, and those that it leads to.
func ReadAutomake(s *survey.Survey, configured Configured) {
	b := newBuild(s)
	b.automake = &configured
	b.automakeIn(s.Start, survey.Yes)
	b.report()
}

// prepare turns the text of a file into one for make.
func (m *makefile) prepare(file, text string) string {
	here := "."
	if folder := path.Dir(file); folder != m.folder {
		here = strings.TrimPrefix(folder, m.folder+"/")
	}
	m.Spend(strings.Count(text, "%") * len(file))
	text = strings.NewReplacer("%D%", here, "%reldir%", here, "%C%", canonical(here), "%canon_reldir%", canonical(here)).Replace(text)
	return substitution().ReplaceAllString(text, "$$($1)")
}

var substitution = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(\w+)@`) })

func canonical(target string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '@' {
			return c
		}
		return '_'
	}, target)
}

func (b *build) automakeIn(folder string, reach survey.Truth) {
	file := path.Join(folder, "Makefile.am")
	if b.calls[file] || !b.Has(file) {
		return
	}
	b.Enter()
	defer b.Leave()
	b.calls[file] = true
	m, top := b.newMakefile(folder), path.Join(root, b.Start)
	for name, value := range map[string]string{"srcdir": ".", "top_srcdir": top, "top_builddir": top, "SUBDIRS": "", "LDADD": "", "AM_LDFLAGS": ""} {
		m.assign(name, "=", value, fromDefault)
	}
	m.include(file)
	m.at = place{file: b.File}
	for _, name := range slices.Sorted(maps.Keys(m.variables)) {
		at := strings.LastIndex(name, "_")
		where := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(name[:max(at, 0)], "nobase_"), "nodist_"), "dist_")
		if primary := name[at+1:]; where != "check" && where != "EXTRA" && slices.Contains([]string{"PROGRAMS", "SCRIPTS", "LTLIBRARIES", "LIBRARIES", "HEADERS"}, primary) {
			for word := range strings.FieldsSeq(m.value(name)) {
				m.target(plain(word), where, primary, strings.HasPrefix(name, "nobase_"), min(reach, sureness(word)))
			}
		}
	}
	for word := range strings.FieldsSeq(m.value("SUBDIRS")) {
		b.automakeIn(path.Join(folder, plain(word)), min(reach, sureness(word)))
	}
}

// ownValue returns a variable that the Makefile.am itself sets, or else another.
func (m *makefile) ownValue(name, otherwise string) string {
	if m.variables[name] != nil {
		return m.value(name)
	}
	if otherwise == "" {
		return ""
	}
	return m.value(otherwise)
}

// target notes what one of a primary, such as PROGRAMS, needs and installs.
func (m *makefile) target(name, where, primary string, keepsFolder bool, reach survey.Truth) {
	m.noteOwn(name)
	if m.IsAuxiliary(path.Dir(m.resolve(name))) {
		return
	}
	prefix := canonical(name)
	if primary == "PROGRAMS" || primary == "LTLIBRARIES" {
		flags := m.ownValue(prefix+"_LIBADD", "")
		if primary == "PROGRAMS" {
			flags = m.ownValue(prefix+"_LDADD", "LDADD")
		}
		words := strings.Fields(flags + " " + m.ownValue(prefix+"_LDFLAGS", "AM_LDFLAGS") + " " + m.value("LIBS"))
		for _, word := range words {
			if library, ok := strings.CutPrefix(plain(word), "-l"); ok && m.flags[library] == (place{}) {
				m.flags[library] = place{m.File, m.automake.Line(plain(word))}
			}
		}
		m.link(words, reach)
	}
	for source := range strings.FieldsSeq(m.ownValue(prefix+"_SOURCES", "")) {
		m.generated(m.resolve(plain(source)), min(reach, sureness(source)))
	}
	if reach != survey.Yes {
		return
	}
	item := survey.ItemOf(name)
	switch folder := m.value(where + "dir"); {
	case primary == "HEADERS":
		if !keepsFolder {
			name = path.Base(name)
		}
		below, ok := strings.CutPrefix(path.Join(folder, name), Prefix+"/include/")
		if item = (survey.Item{Sort: survey.Header, Name: below}); !ok {
			return
		}
	case primary == "LTLIBRARIES" && folder == Prefix+"/lib" && strings.HasPrefix(item.Name, "lib"):
		item = survey.Item{Sort: survey.SharedLibrary, Name: strings.TrimSuffix(item.Name[len("lib"):], ".la")}
		if shared := m.automake.Value("enable_shared"); shared == "no" {
			item.Sort = survey.StaticLibrary
		} else if shared != "yes" {
			return
		}
	case primary == "LIBRARIES" && folder == Prefix+"/lib":
	case folder != Prefix+"/bin":
		return
	}
	m.Installed = append(m.Installed, item)
}

// Prefix stands for the installation's folder.
const Prefix = "/installation"

// generated asks for the generator of a source whose result is not in the archive.
func (m *makefile) generated(source string, reach survey.Truth) {
	tool, stem := facts.GeneratorOf(path.Ext(source)), strings.TrimSuffix(source, path.Ext(source))
	if tool != "" && m.First("", stem+".c", stem+".cc", stem+".cpp") == "" {
		m.Add(requirement.Requirement{Name: tool, Necessity: survey.NecessityAt(reach), Build: true, File: source, Reason: "the archive has " + source})
	}
}
