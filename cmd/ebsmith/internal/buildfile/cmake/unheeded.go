package cmake

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// readElsewhere matches the variables that CMake, its modules or the files of other packages may read.
var readElsewhere = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(_?CMAKE|CPACK|CTEST|FETCHCONTENT|CPM|PKG_CONFIG|PYTHON\d?|CUDA|MPI|BLA|BOOST|OPENMP|THREADS)_|` +
		`^(BUILD_SHARED_LIBS|(LIBRARY|EXECUTABLE)_OUTPUT_PATH)$|_(ROOT|DIRS?|HOME|PATH|PREFIX|LIBRAR(Y|IES)\w*|LIBS?|INCLUDE\w*|EXECUTABLE|COMPILER)$`)
})

// unheeded returns the variables of the command line that no run has read, and that no file names or could put together.
func (p *project) unheeded() []string {
	maps.DeleteFunc(p.unread, func(name string, _ bool) bool {
		return readElsewhere().MatchString(name) || wordLength(name) < len(name)
	})
	if len(p.unread) == 0 {
		return nil
	}
	// A word that follows a reference is kept as "}word", and one that a reference follows as "word$".
	named, packages := map[string]bool{}, map[string]bool{}
	note := func(text string) {
		for i := 0; i < len(text); i++ {
			if end := i + wordLength(text[i:]); end > i {
				start := i
				if i > 0 && text[i-1] == '}' {
					start--
				}
				if i = end; strings.HasPrefix(text[end:], "${") {
					end++
				}
				named[text[start:end]] = true
			}
		}
	}
	var walk func(commands []*command)
	walk = func(commands []*command) {
		for _, c := range commands {
			for i, a := range c.args {
				if note(a.text); i == 0 && (c.name == "find_package" || c.name == "include") {
					packages[strings.TrimPrefix(strings.ToLower(a.text), "find")] = true
				}
			}
			walk(c.body)
			if len(c.clauses) > 0 {
				walk(c.clauses[1:])
			}
		}
	}
	for _, file := range p.Files {
		if path.Base(file) != Lists && path.Ext(file) != ".cmake" && p.scripts[file].commands == nil {
			if path.Ext(file) == ".in" {
				note(p.Text(file))
			}
		} else if s := p.script(file); s.flaw != nil || strings.HasSuffix(file, ".h.cmake") {
			note(p.Text(file))
		} else {
			walk(s.commands)
		}
	}
	for name := range maps.Clone(packages) {
		for _, prefix := range variablePrefixes[name] {
			packages[prefix] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.unread)), func(name string) bool {
		for i := range min(len(name), maxNameBytes) {
			if named[name[:i+1]+"$"] || named["}"+name[i:]] && i > 0 || name[i] == '_' && packages[strings.ToLower(name[:i])] {
				return true
			}
		}
		return named[name] || name == "BUILD_TESTING" && packages["ctest"] || p.overrun != nil
	})
}
