package draft

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// nameSourcesApart keeps EasyBuild, and the steps that follow, from taking an old download for a new one of the same name.
func (p *pipeline) nameSourcesApart(d *Draft) error {
	if d.Base == nil {
		return nil
	}
	var renamings []checksum.Renaming
	d.File, renamings = checksum.Rename(d.Base, d.File, otherBuilds(p.Tree, d.File))
	d.explainRenamings(p.Dir, renamings)
	return nil
}

func (d *Draft) explainRenamings(dir workspace.Dir, renamings []checksum.Renaming) {
	for _, r := range renamings {
		var said remark.List
		switch {
		case r.Err != nil:
			said.Open(remark.Source, "another download is stored as %s too; give the new one a 'filename' of its own, as ebsmith cannot: %s", r.Old, dir.Short(r.Err.Error()))
		case usesName(d.File, r.Source, r.Old):
			said.Open(remark.Source, "%s is now stored as %s, since another download has its name; make the build use the new name, or rename the file there", r.Old, r.Source.Name)
		default:
			said.Note(remark.Source, "%s is now stored as %s, since another download has its name", r.Old, r.Source.Name)
		}
		if !slices.Contains(d.Remarks, said[0]) { // the step runs again after the extensions have moved
			d.Remarks.Add(said...)
		}
	}
}

// otherBuilds returns a function that reads the other easyconfigs of a file's software.
func otherBuilds(trees *tree.Tree, file *easyconfig.File) func() []*easyconfig.File {
	return func() (files []*easyconfig.File) {
		for _, entry := range trees.ReadEntries(file.Name()) {
			if other, err := entry.Peek(); err == nil && filepath.Base(other.Path()) != filepath.Base(file.Path()) {
				files = append(files, other)
			}
		}
		return files
	}
}

var archiveEnding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\.(tar(\.\w+)?|t[gbx]z2?|tb2|gtgz|zip|7z|iso)$`) })

// usesName reports whether the build may go by the name that a source had. What is not unpacked keeps its name in the build folder.
func usesName(file *easyconfig.File, source easyconfig.Source, old string) bool {
	if !archiveEnding().MatchString(old) {
		if file.Easyblock().Is("Binary") && !source.Spec.Get("extract_cmd").Exists() {
			return true
		}
		old = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(old, ".gz"), ".bz2"), ".xz")
	}
	if strings.Contains(source.List.Resolve(source.Spec.Get("extract_cmd").Text()), old) {
		return false // it gives the file its old name back
	}
	mentions := func(name string, value easyconfig.Value) bool {
		if slices.Contains([]string{"name", "homepage", "description", "source_urls", "sources", "data_sources", "source_tmpl", "checksums",
			"exts_list", "exts_default_options", "components", "default_component_specs", "download_instructions"}, name) {
			return false
		}
		for s := range value.Strings() {
			if strings.Contains(source.List.Resolve(s.Text()), old) {
				return true
			}
		}
		return false
	}
	for key, value := range source.List.Owner.Options.Entries() {
		if mentions(key.Text(), value) {
			return true
		}
	}
	for name, value := range file.Params() {
		if mentions(name, value) {
			return true
		}
	}
	return false
}
