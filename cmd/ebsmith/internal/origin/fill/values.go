package fill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// Text returns the text of the easyconfig, as yet without the dependencies in Needs and Packages.
func (d *Form) Text(toolchain easyconfig.Toolchain) string {
	return d.template.Render(d.values(toolchain))
}

// values gives every placeholder its Python text, which is empty if there is no value.
func (d *Form) values(toolchain easyconfig.Toolchain) map[string]string {
	s, f := d.software, d.found
	from := s.download()
	values := map[string]string{
		"name":        literal(s.Name),
		"version":     literal(s.Version),
		"homepage":    longString(literal(s.Homepage), len("homepage = ")),
		"description": paragraph(s.Description),
		"toolchain":   toolchainCode(toolchain),
		"moduleclass": literal(s.ModuleClass),

		"github_account":          from.account,
		"source_urls":             list(from.urls...),
		"source_urls_unless_pypi": from.urlsUnlessPyPI(),
		"sources":                 from.sources(),
		"download_instructions":   from.instructions,
		"checksums":               d.checksums(from),

		"crates":     block("[", each(f.crates, func(c buildfile.Crate) string { return tuple(each(c.Items(), literal)...) }), "]"),
		"exts_list":  d.extensions(),
		"components": d.components(from),
		"options":    entry("modulename", literal(f.module)),

		"sanity_check_paths":    f.sanityPaths(),
		"sanity_check_commands": f.sanityCommands(),
	}
	for _, name := range []string{"preconfigopts", "configopts", "buildopts", "preinstallopts", "installopts", "files_to_copy", "modextrapaths", "extract_sources"} {
		values[name] = f.python[name]
	}
	return values
}

func toolchainCode(t easyconfig.Toolchain) string {
	if t.IsSystem() {
		return "SYSTEM"
	}
	return "{'name': " + literal(t.Name) + ", 'version': " + literal(t.Version) + "}"
}

func (from download) urlsUnlessPyPI() string {
	if slices.Equal(from.urls, []string{"PYPI_SOURCE"}) {
		return ""
	}
	return list(from.urls...)
}

func (from download) sources() string {
	if strings.HasPrefix(from.source, "{") {
		return "[" + from.source + "]"
	}
	return list(from.source)
}

// sum quotes a checksum. The empty string stands for one that is still to be computed.
func sum(sha256 string) string { return cmp.Or(literal(sha256), "''") }

func (d *Form) checksums(from download) string {
	if len(d.found.crates) == 0 {
		return list(sum(d.software.SHA256))
	}
	sums := each(d.found.crates, func(c buildfile.Crate) string { return entry(c.FileName(), sum(c.SHA256)) })
	return block("[", slices.Insert(sums, 0, entry(from.stored, sum(d.software.SHA256))), "]")
}

// extensions makes the software the one extension of a bundle. It leaves out what is the default for its language:
// PythonBundle's own for Python, and for R the name and the place of a package on CRAN.
func (d *Form) extensions() string {
	s, name := d.software, "name"
	if s.project != "" {
		s.Name, name = s.project, literal(s.project)
	}
	from := s.download()
	usual, urls := "SOURCE_TAR_GZ", from.urlsUnlessPyPI()
	if d.Language == needs.R {
		usual = "'%(name)s_%(version)s.tar.gz'"
		if isCRAN(s.URL) {
			urls = ""
		}
	}
	var file, files string
	switch {
	case strings.HasPrefix(from.source, "{"):
		files = from.sources()
	case from.source != usual:
		file = from.source
	}
	options := entries("modulename", literal(d.found.module), "source_urls", urls, "source_tmpl", file,
		"sources", files, "download_instructions", from.instructions, "checksums", list(sum(s.SHA256)))
	return block("[", []string{block("("+name+", version, {", options, "})")}, "]")
}

func (d *Form) components(from download) string {
	f := d.found
	if f.component == nil {
		return ""
	}
	var start string
	if folder := d.archive.Folder(); folder != "." && folder != "" {
		start = d.software.versioned(folder)
	}
	options := entries("easyblock", literal(f.component.Name), "source_urls", list(from.urls...), "sources", from.sources(),
		"download_instructions", from.instructions, "checksums", list(sum(d.software.SHA256)), "start_dir", start,
		"preconfigopts", f.python["preconfigopts"], "configopts", f.python["configopts"], "files_to_copy", f.python["files_to_copy"])
	return block("[", []string{block("(name, version, {", options, "})")}, "]")
}

// pathCode quotes a path, with EasyBuild's constant for the ending of a shared library.
func pathCode(file string) string {
	if stem, isShared := strings.CutSuffix(file, ".so"); isShared && !strings.ContainsAny(file, "{}") {
		return "f" + pattern(stem+".{SHLIB_EXT}")
	}
	return pattern(file)
}

func (f findings) sanityPaths() string {
	files := each(f.programs, literal)
	for _, name := range f.libraries {
		files = append(files, pathCode("lib/lib"+name+".so"))
	}
	files = append(files, each(f.files, pathCode)...)
	if len(files)+len(f.dirs) == 0 {
		return ""
	}
	return block("{", entries("files", cmp.Or(list(files...), "[]"), "dirs", cmp.Or(list(each(f.dirs, pattern)...), "[]")), "}")
}

func (f findings) sanityCommands() string {
	if f.command == "" {
		return ""
	}
	return list(literal(f.command))
}
