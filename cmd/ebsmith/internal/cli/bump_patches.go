package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft/carry"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// maxHunkLines is how much of a failing hunk is shown.
const maxHunkLines = 14

// keepPatches runs before the sums are refreshed: patches keep their file names, and those to be copied are listed.
func (j *job) keepPatches(d *draft) error {
	if d.base == nil {
		return nil
	}
	file, notes := carry.KeepNames(d.base, d.file, func(patch easyconfig.Source, name string) bool {
		path, _ := j.findPatch(d, patch, name)
		return path != ""
	})
	d.carried(file, notes)
	j.listCopies(d)
	return nil
}

// tryPatches runs after the new sources are fetched.
func (j *job) tryPatches(d *draft) error {
	if d.base == nil {
		return nil
	}
	file, notes, err := carry.Try(j.ctx, d.base, d.file, func(source easyconfig.Source) (string, error) {
		if path, _ := j.findPatch(d, source, source.Name); path != "" && source.IsPatch() {
			return path, nil
		}
		found, err := j.finder().Obtain(j.ctx, d.file, source)
		return found.Path, err
	})
	if err != nil {
		return err
	}
	d.carried(file, notes)
	j.listCopies(d)
	return nil
}

func (d *draft) carried(file *easyconfig.File, notes []carry.Note) {
	d.file = file
	for _, note := range notes {
		said := note.Text
		if lines := strings.Split(strings.TrimSuffix(note.Hunk, "\n"), "\n"); note.Hunk != "" {
			if len(lines) > maxHunkLines {
				lines = append(lines[:maxHunkLines], "...")
			}
			said += "\n" + strings.Join(lines, "\n")
		}
		if note.Open {
			d.todo("%s", said)
		} else {
			d.note("%s", said)
		}
	}
}

// findPatch looks where EasyBuild would from the result's folder, and then beside the base, from where it must be copied.
func (j *job) findPatch(d *draft, patch easyconfig.Source, name string) (path string, onlyAtBase bool) {
	software, elsewhere := patch.Location()
	if !filepath.IsLocal(name) || patch.IsURL() {
		return "", false
	}
	if path := filepath.Join(filepath.Dir(d.file.Path()), name); !elsewhere && isRegular(path) {
		return path, false
	}
	if path, held := j.tree.Holds(software, name); held {
		return path, false
	}
	if path := filepath.Join(filepath.Dir(d.base.Path()), name); !elsewhere && isRegular(path) {
		return path, true
	}
	return "", false
}

func (j *job) listCopies(d *draft) {
	d.copies = map[string]string{}
	for _, source := range d.file.Sources() {
		if !source.IsPatch() {
			continue
		}
		path, needed := j.findPatch(d, source, source.Name)
		switch todo := "copy " + j.short(path) + " to " + source.Name + " beside the result"; {
		case !needed:
		case source.Name == filepath.Base(path): // copies go directly beside the result
			d.copies[source.Name] = path
		case !slices.Contains(d.open, todo):
			d.todo("%s", todo)
		}
	}
}
