// Package templates holds the skeletons of first easyconfigs.
//
// A [Set] has the built-in templates and a site's own, and picks one by what an archive holds. [Template.Render] puts
// values into one. This package opens no file and no connection itself.
package templates

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const (
	// newestFormat rises only when a template that was valid would get another meaning.
	newestFormat = 1
	fileSuffix   = ".tmpl"
	separator    = "\n---\n"
)

// The words of the format: what "inspect" may name, and the placeholders.
var (
	inspections  = strings.Fields("autotools binary cargo cmake component files go make meson perl python r")
	placeholders = strings.Fields(`buildopts checksums components configopts crates description download_instructions extract_sources exts_list
		files_to_copy github_account homepage installopts modextrapaths moduleclass name options preconfigopts preinstallopts
		sanity_check_commands sanity_check_paths source_urls source_urls_unless_pypi sources toolchain version`)
)

// A Template is the skeleton of an easyconfig, with the rules for when and how to use it.
type Template struct {
	Name   string
	Folder string // the site folder that it came from; empty if it is built in
	Text   string // the whole file, for a site to start from
	Settings

	body []piece
}

// Settings are the head of a template's file.
type Settings struct {
	Format   int        `toml:"format"`
	Summary  string     `toml:"summary"`
	Detect   [][]string `toml:"detect"`
	Priority int        `toml:"priority"`
	// Inspect names what to take values from: build systems, or "files", "binary" or "component".
	Inspect []string `toml:"inspect"`
	// Toolchain is the family that it takes from a generation, or "system".
	Toolchain         string   `toml:"toolchain"`
	BuildDependencies []string `toml:"build-dependencies"`
	Dependencies      []string `toml:"dependencies"`
	ModuleClass       string   `toml:"moduleclass"`
}

// A piece of a body is literal text, or the name of a value.
type piece struct {
	text        string
	placeholder bool
}

func parseTemplate(name, src string) (*Template, error) {
	src = text.Plain(src)
	head, body, found := strings.Cut(src, separator)
	if !found {
		return nil, errors.New(`no line "---" between the settings and the easyconfig`)
	}
	t := &Template{Name: name, Text: src}
	meta, err := toml.Decode(head, &t.Settings)
	switch {
	case t.Format > newestFormat:
		return nil, fmt.Errorf("it has format %d, and this ebsmith reads up to %d", t.Format, newestFormat)
	case err != nil:
		return nil, err
	case t.Format < 1:
		return nil, fmt.Errorf("it must start with format = %d", newestFormat)
	case len(meta.Undecoded()) > 0:
		return nil, fmt.Errorf("unknown setting %q", meta.Undecoded()[0].String())
	}
	if err := t.validate(); err != nil {
		return nil, err
	}
	t.Toolchain = cmp.Or(t.Toolchain, facts.CommonLevels()[0])
	t.body, err = parseBody(body, strings.Count(head+separator, "\n")+1)
	return t, err
}

func (h Settings) validate() error {
	for _, name := range h.Inspect {
		if !slices.Contains(inspections, name) {
			return fmt.Errorf("inspect: unknown build system %q; known are %s", name, strings.Join(inspections, ", "))
		}
	}
	for _, sign := range slices.Concat(h.Detect...) {
		glob, _, _ := strings.Cut(sign, ":")
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("detect: %q: %w", sign, err)
		}
	}
	return nil
}

const placeholderSyntax = `\{\{ *(\w+) *\}\}`

// bodyTokens finds placeholders, and the comments and strings in which a value could not stay a value.
var bodyTokens = sync.OnceValue(func() *regexp.Regexp {
	const stringSyntax = `"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
	return regexp.MustCompile(placeholderSyntax + `|#.*|(\b[fF][rR]?|\b[rR][fF])?(?:` + stringSyntax + `)`)
})

func parseBody(body string, firstLine int) ([]piece, error) {
	var pieces []piece
	inText := regexp.MustCompile(placeholderSyntax)
	done := 0
	for _, m := range bodyTokens().FindAllStringSubmatchIndex(body, -1) {
		line := func() int { return firstLine + strings.Count(body[:m[0]], "\n") }
		if m[2] < 0 {
			isFString := m[4] >= 0 // where "{{" is how Python writes "{"
			if stray := inText.FindString(body[m[0]:m[1]]); stray != "" && !isFString {
				return nil, fmt.Errorf("line %d: %s stands for a whole Python value, so it cannot be inside a string "+
					"or a comment; in a string, use EasyBuild's templates, such as %%(name)s", line(), stray)
			}
			continue
		}
		name := body[m[2]:m[3]]
		if !slices.Contains(placeholders, name) {
			return nil, fmt.Errorf("line %d: unknown placeholder {{%s}}; known are %s", line(), name, strings.Join(placeholders, ", "))
		}
		pieces = append(pieces, piece{text: body[done:m[0]]}, piece{text: name, placeholder: true})
		done = m[1]
	}
	return append(pieces, piece{text: body[done:]}), nil
}

// Has reports whether the template has a placeholder.
func (t *Template) Has(placeholder string) bool {
	return slices.Contains(t.body, piece{placeholder, true})
}

// Render fills in the values, which are Python code, by placeholder.
// A line that names an empty one is left out, and so is the blank line that this doubles.
func (t *Template) Render(values map[string]string) string {
	var out, line strings.Builder
	var omit, omitted bool
	for _, p := range t.body {
		if p.placeholder {
			start := line.String()
			indent := start[:len(start)-len(strings.TrimLeft(start, " "))]
			value := values[p.text]
			if p.text != "description" { // a line break inside a string is text
				value = strings.ReplaceAll(value, "\n", "\n"+indent)
			}
			line.WriteString(value)
			omit = omit || value == ""
			continue
		}
		for part := range strings.Lines(p.text) {
			line.WriteString(part)
			if !strings.HasSuffix(part, "\n") {
				break
			}
			omit = omit || omitted && line.Len() == 1 && strings.HasSuffix(out.String(), "\n\n")
			if !omit {
				out.WriteString(line.String())
			}
			line.Reset()
			omit, omitted = false, omit
		}
	}
	if !omit {
		out.WriteString(line.String())
	}
	return strings.TrimRight(out.String(), "\n") + "\n"
}
