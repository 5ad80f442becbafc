package filerules

import (
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// ExtensionRules are about the entries of exts_list.
func ExtensionRules() []lint.Rule {
	return []lint.Rule{
		{
			ID: "ext-duplicate", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "Two entries of `exts_list` with the same name.",
			Why:   "The package is installed twice, and the later version replaces the earlier.",
			Fix:   "Removes the later entry if all of that name up to there are identical.",
			Bad:   lint.Example{Text: "exts_list = [\n    ('six', '1.16.0'),\n    ('six', '1.16.0'),\n]\n"},
			Good:  lint.Example{Text: "exts_list = [\n    ('six', '1.16.0'),\n]\n"},
			Needs: lint.NeedsValues, Check: checkDuplicateExtensions,
		},
		{
			ID: "ext-format", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "An entry of `exts_list` that is not a name, or a tuple of name, version and a dict of options. " +
				"Also one with several `sources`, a `source_tmpl` that is no string, or a malformed entry in `patches`.",
			Why:   "EasyBuild stops when it collects the files of the extensions.",
			Bad:   lint.Example{Text: "exts_list = [\n    ('six', '1.16.0', {'source_tmpl': [SOURCE_ZIP]}),\n]\n"},
			Good:  lint.Example{Text: "exts_list = [\n    ('six', '1.16.0', {'source_tmpl': SOURCE_ZIP}),\n]\n"},
			Needs: lint.NeedsValues, Check: checkExtensionFormat,
		},
	}
}

func checkDuplicateExtensions(p *lint.Pass) {
	list := p.File.Param("exts_list")
	firsts, differed := make(map[string]easyconfig.Value, list.Len()), map[string]bool{}
	for _, entry := range list.Items() {
		name := entry.Index(0).Or(entry)
		if name.Kind() != easyconfig.String {
			continue
		}
		first, seen := firsts[name.Text()]
		if !seen {
			firsts[name.Text()] = entry
			continue
		}
		finding := p.Report(name.Site(), "%s is already in exts_list, on line %d; keep one of the two",
			name.Text(), p.File.Lines().Position(first.Site().Start).Line).StandsFor(name.Text())
		// One piece of text may give both entries, as in a comprehension.
		differed[name.Text()] = differed[name.Text()] || !entry.Equal(first)
		if !differed[name.Text()] && entry.Site() != first.Site() {
			p.Offer(finding, "remove the repeat", func() ([]text.Edit, error) { return p.File.Remove(entry) }).Changing("exts_list")
		}
	}
}

func checkExtensionFormat(p *lint.Pass) {
	for key, value := range p.File.Param("exts_default_options").Entries() {
		checkExtensionOption(p, "exts_default_options", key, value)
	}
	for _, ext := range p.File.Extensions() {
		switch entry := ext.Entry; {
		case entry.Kind() == easyconfig.String:
		case !entry.IsSequence() || entry.Len() == 0:
			p.Report(entry.Site(), "%s is not an extension; write a tuple of name, version and a dict of options", inspect.Abridged(entry))
		case entry.Len() > 3:
			p.Report(entry.Index(3).Site(), "the extension %s has %d items; it takes a name, a version and one dict of options", ext.Name, entry.Len())
		case entry.Len() == 3 && ext.Options.Kind() != easyconfig.Dict:
			p.Report(ext.Options.Site(), "the third item of %s is %s, but must be a dict of options", ext.Name, inspect.Described(ext.Options))
		default:
			for key, value := range ext.Options.Entries() {
				checkExtensionOption(p, ext.Name, key, value)
			}
		}
	}
}

func checkExtensionOption(p *lint.Pass, owner string, key, value easyconfig.Value) {
	switch key.Text() {
	case "sources":
		if value.Kind() == easyconfig.List && value.Len() > 1 {
			p.Report(value.Index(1).Site(), "%s has %d sources, but an extension takes only one", owner, value.Len())
		} else if source := value.Index(0); value.Kind() == easyconfig.List && source.Exists() && !(kindString | kindDict).has(source) {
			p.Report(source.Site(), "the source of %s is %s, but must be a file's name or a dict", owner, inspect.Abridged(source))
		}
	case "source_tmpl":
		if !(kindString | kindNone).has(value) {
			p.Report(value.Site(), "'source_tmpl' of %s is %s, but must be one string", owner, inspect.Described(value))
		}
	case "patches", "postinstallpatches", "post_install_patches":
		for _, patch := range value.Items() {
			if fault := patchEntryFault(p, patch); fault != "" {
				p.Report(patch.Site(), "the patch %s of %s %s", inspect.Abridged(patch), owner, fault)
			}
		}
	}
}

// patchEntryFault says what keeps EasyBuild from reading an entry of patches, or returns "".
func patchEntryFault(p *lint.Pass, entry easyconfig.Value) string {
	if entry.IsSequence() {
		if second := entry.Index(1).Kind(); entry.Len() != 2 || second != easyconfig.Int && second != easyconfig.String {
			return "must be a pair of a name and a level or a folder"
		}
		return ""
	}
	for key := range entry.Entries() {
		if !inspect.Listed("name copy level sourcepath alt_location opts", key.Text()) {
			return "has the key " + inspect.Abridged(key) + "; choose from name, copy, level, sourcepath, alt_location and opts"
		}
	}
	name := p.File.Resolve(entry.Get("name").Or(entry).Text())
	switch {
	case name == "":
		return "has no name"
	case entry.Get("copy").Exists():
		if entry.Get("level").Or(entry.Get("sourcepath")).Exists() {
			return "is copied, so it takes no level and no sourcepath"
		}
	default:
		if at := strings.LastIndex(name, ".patch"); at < 0 || !inspect.Listed(".patch .patch.bz2 .patch.gz .patch.xz", name[at:]) {
			return "must end in .patch; to copy a file, write (name, folder)"
		}
	}
	return ""
}
