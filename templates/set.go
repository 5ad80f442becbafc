package templates

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

const maxTemplate = 1 << 20

//go:embed builtin/*.tmpl
var builtinFiles embed.FS

// A Set is a collection of templates. It is never changed, so it is safe for concurrent use.
type Set struct {
	byName map[string]*Template // by lower-cased name
}

var builtin = sync.OnceValue(func() *Set {
	files, err := fs.Sub(builtinFiles, "builtin")
	if err != nil {
		panic(err)
	}
	s, err := (&Set{}).With("", files)
	if err != nil {
		panic(err)
	}
	return s
})

// Builtin returns the templates that come with this package.
func Builtin() *Set { return builtin() }

// With returns the templates of s and the NAME.tmpl files of a folder, which replace those of the same name.
// The folder's name serves in messages.
func (s *Set) With(folder string, files fs.FS) (*Set, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, fmt.Errorf("template folder %s: %w", folder, err)
	}
	next := &Set{byName: map[string]*Template{}}
	maps.Copy(next.byName, s.byName)
	for _, entry := range entries {
		name, isTemplate := strings.CutSuffix(entry.Name(), fileSuffix)
		if !isTemplate || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		t, err := readTemplate(files, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path.Join(folder, entry.Name()), err)
		}
		t.Folder, next.byName[strings.ToLower(name)] = folder, t
	}
	return next, nil
}

func readTemplate(files fs.FS, name string) (*Template, error) {
	f, err := files.Open(name + fileSuffix)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	src, err := io.ReadAll(io.LimitReader(f, maxTemplate+1))
	switch {
	case err != nil:
		return nil, err
	case len(src) > maxTemplate:
		return nil, fmt.Errorf("it is larger than %d MiB", maxTemplate>>20)
	}
	return parseTemplate(name, string(src))
}

// All returns the templates, sorted by name.
func (s *Set) All() []*Template {
	return slices.SortedFunc(maps.Values(s.byName), func(a, b *Template) int { return cmp.Compare(a.Name, b.Name) })
}

// Lookup returns the template of that name, in any letter case.
func (s *Set) Lookup(name string) (*Template, error) {
	if t := s.byName[strings.ToLower(name)]; t != nil {
		return t, nil
	}
	var names []string
	for _, t := range s.All() {
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("there is no template %q; there are %s", name, strings.Join(names, ", "))
}

// Usual returns the template that has a built-in one's name. A site can replace that, but not remove it.
func (s *Set) Usual(name string) *Template { return s.byName[strings.ToLower(name)] }

// Only returns the set of some usual templates.
func (s *Set) Only(names ...string) *Set {
	few := &Set{byName: map[string]*Template{}}
	for _, name := range names {
		few.byName[strings.ToLower(name)] = s.Usual(name)
	}
	return few
}

// An Archive is the content of a source file. Paths are relative to the folder that EasyBuild starts in.
type Archive interface {
	// Files lists the regular files, sorted.
	Files() []string
	// Text returns the content of a file that [Set.Reads] accepts, and otherwise "".
	Text(name string) string
}

// Reads reports whether [Set.Detect] may need the text of the file at this path of an archive.
func (s *Set) Reads(file string) bool {
	base := path.Base(file)
	for _, t := range s.byName {
		for _, signs := range t.Detect {
			for _, sign := range signs {
				if glob, _, hasText := strings.Cut(sign, ":"); hasText && matches(path.Base(glob), base) {
					return true
				}
			}
		}
	}
	return false
}

func matches(glob, name string) bool {
	ok, _ := path.Match(glob, name) // patterns are checked when their template is read
	return ok
}

// Detect picks the template that fits an archive, and says why.
func (s *Set) Detect(archive Archive) (best *Template, reason string) {
	files, all := archive.Files(), s.All()
	slices.SortStableFunc(all, func(a, b *Template) int { return cmp.Compare(b.Priority, a.Priority) })
	var others []string
	for _, t := range all {
		switch found, fits := t.evidence(archive, files); {
		case fits && best == nil && found == "":
			best, reason = t, "the archive has no build file that another template knows"
		case fits && best == nil:
			best, reason = t, "the archive has "+found
		case fits && found != "":
			others = append(others, t.Name)
		}
	}
	if best == nil {
		return s.Usual("Tarball"), "no template knows the archive's files"
	}
	if len(others) > 0 {
		reason += " (it also fits " + strings.Join(others, ", ") + ")"
	}
	return best, reason
}

// evidence names the files of the first entry of detect whose signs are all there.
func (t *Template) evidence(archive Archive, files []string) (found string, fits bool) {
	for _, signs := range t.Detect {
		var names []string
		for _, sign := range signs {
			glob, text, _ := strings.Cut(sign, ":")
			shows := func(f string) bool { return matches(glob, f) && strings.Contains(archive.Text(f), text) }
			if i := slices.IndexFunc(files, shows); i >= 0 {
				names = append(names, files[i])
			}
		}
		if len(names) == len(signs) {
			return strings.Join(names, " and "), true
		}
	}
	return "", false
}
