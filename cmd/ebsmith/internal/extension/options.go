package extension

import (
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const defaultSource = "%(name)s-%(version)s.tar.gz"

// nameSource changes whichever option names the download, or adds one.
func (b *bundle) nameSource(ext easyconfig.Extension, source easyconfig.Source, name string) ([]text.Edit, error) {
	key := "source_tmpl"
	if ext.Option("sources").Truth() {
		key = "sources"
	}
	written := source.Spec.Get("download_filename").Or(source.Spec.Get("filename")).Or(source.Spec)
	template := b.templateOf(name, ext, strings.Contains(written.Text(), "%(arch)s") || b.tellsArchesApart)
	own := ext.Options.Get(key)
	isPlain := written.Equal(source.Spec) && !ext.Defaults.Get("sources").Or(ext.Defaults.Get("source_tmpl")).Exists()
	if own.Exists() && template == defaultSource && isPlain {
		// The option has become the default, and goes unless a comment would go with it.
		if removal, err := b.file.Remove(own); err == nil && !strings.Contains(removal[0].Of(b.file.Source()), "#") {
			return removal, nil
		}
	}
	code := b.file.Quote(template)
	if constant := b.constantFor(template); constant != "" && !written.IsLiteral() && pep.IsWheel(name) {
		code = constant
	}
	switch {
	case own.Exists() && own.Span() == own.Site():
		return b.file.Replace(written, code)
	case own.Exists() && key == "source_tmpl":
		return b.file.Replace(own, code)
	case own.Exists(): // by a variable that others may share
		return b.file.Replace(own, "["+code+"]")
	case key == "sources" || b.prefersSources:
		return b.addOption(ext, "sources", "["+code+"]")
	}
	return b.addOption(ext, key, code)
}

// constantFor returns EasyBuild's name for the template of a file, or "".
func (b *bundle) constantFor(template string) string {
	for _, name := range []string{"SOURCE_PY3_WHL", "SOURCELOWER_PY3_WHL", "SOURCE_WHL", "SOURCELOWER_WHL", "SOURCE_TAR_GZ", "SOURCELOWER_TAR_GZ"} {
		if literal, _ := b.file.Options().Facts.Constant(name); strings.Trim(literal, `'"`) == template {
			return name
		}
	}
	return ""
}

// templateOf spells a file name so that it follows the extension's name and version.
func (b *bundle) templateOf(name string, ext easyconfig.Extension, perArch bool) string {
	separator := map[needs.Language]string{needs.Python: "-", needs.R: "_"}[b.lang]
	project, rest, found := strings.Cut(name, separator+ext.Version)
	if !found || rest != pep.ArchiveSuffix(name) && !strings.HasPrefix(rest, "-") {
		return name
	}
	switch project {
	case ext.Name:
		project = "%(name)s"
	case strings.ToLower(ext.Name):
		project = "%(namelower)s"
	}
	if perArch {
		rest = strings.ReplaceAll(rest, b.env.Arch, "%(arch)s")
	}
	return project + separator + "%(version)s" + rest
}

// addOption puts an option before the checksums, which come last by custom.
func (b *bundle) addOption(ext easyconfig.Extension, key, code string) ([]text.Edit, error) {
	option := b.file.Quote(key) + ": " + code
	if checksums, _ := ext.Options.Entry("checksums"); checksums.Exists() {
		if unfolded := b.unfold(ext.Options, option); unfolded != nil {
			return unfolded, nil
		}
		return b.file.InsertBefore(checksums, option)
	}
	if ext.Options.Exists() {
		return b.file.Append(ext.Options, option)
	}
	return b.file.Append(ext.Entry, "{\n"+indent(option+",")+"\n}")
}

// unfold gives each option of a one-line dict a line of its own, and adds one before the
// checksums. It returns nil for a dict that is laid out otherwise.
func (b *bundle) unfold(options easyconfig.Value, option string) (edits []text.Edit) {
	src, dict := b.file.Source(), options.Span()
	if !options.IsLiteral() || strings.Contains(dict.Of(src), "\n") {
		return nil
	}
	margin, at, comma := text.Newline(src)+text.Indent(src, dict.Start), dict.Start+1, ""
	for key, value := range options.Entries() {
		if strings.Trim(src[at:max(at, key.Site().Start)], ", ") != "" { // as after a value in parentheses
			return nil
		}
		gap := comma + margin + "    "
		if key.Text() == "checksums" {
			gap += option + "," + margin + "    "
		}
		edits = append(edits, text.Edit{Span: text.Span{Start: at, End: key.Site().Start}, New: gap})
		at, comma = value.Site().End, ","
	}
	if strings.Trim(src[at:dict.End-1], ", ") != "" {
		return nil
	}
	return append(edits, text.Edit{Span: text.Span{Start: at, End: dict.End - 1}, New: "," + margin})
}

func indent(code string) string { return "    " + strings.ReplaceAll(code, "\n", "\n    ") }

// prefersSourcesOption reports whether more of a file's extensions name their file by sources
// than by source_tmpl.
func prefersSourcesOption(file *easyconfig.File) bool {
	var lead int
	for _, ext := range file.Extensions() {
		if ext.Options.Get("sources").Exists() {
			lead++
		} else if ext.Options.Get("source_tmpl").Exists() {
			lead--
		}
	}
	return lead > 0
}
