package origin

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/merge"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// patchName takes apart the usual name of a patch: the software, the first version that needs it, and its purpose.
var patchName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?[-_])(\d[\w.]*?)([-_][A-Za-z].*)$`) })

// withPatchesFor returns the change with each added patch swapped for its form for the target's version, where one lies beside it.
func withPatchesFor(change merge.Change, target *easyconfig.File) (merge.Change, remark.List) {
	var remarks remark.List
	donor, old := change.New, change.Old.Sources()
	for _, patch := range donor.Sources() {
		at := slices.IndexFunc(target.SourceLists(), func(list *easyconfig.SourceList) bool {
			return merge.PartKey(list.Owner.Name) == merge.PartKey(patch.List.Owner.Name)
		})
		if at < 0 || !patch.IsPatch() || slices.ContainsFunc(old, func(s easyconfig.Source) bool { return s.Name == patch.Name }) {
			continue
		}
		own, folder := target.SourceLists()[at].Resolve("%(version)s"), filepath.Dir(donor.Path())
		if own == patch.List.Resolve("%(version)s") {
			continue
		}
		name := formFor(folder, patch.Name, own)
		content, err := workspace.ReadText(filepath.Join(folder, name))
		if name == patch.Name || err != nil {
			continue
		}
		if swapped, ok := swapPatch(change.New, patch.Name, name, fmt.Sprintf("%x", sha256.Sum256([]byte(content)))); ok {
			change.New = swapped
			remarks.Note(remark.Patch, "%s takes the place of %s, as it is the one for version %s", name, patch.Name, own)
		}
	}
	return change, remarks
}

// formFor returns the patch of the same purpose that is named for the latest version up to a given one, or else the name itself.
func formFor(folder, name, upTo string) string {
	parts := patchName().FindStringSubmatch(name)
	files, _ := os.ReadDir(folder) // then there is no other
	latest := ""
	for _, file := range files {
		other := patchName().FindStringSubmatch(file.Name())
		if parts == nil || other == nil || other[1] != parts[1] || other[3] != parts[3] {
			continue
		}
		if first := strings.TrimSuffix(other[2], ".x"); version.Compare(first, upTo) <= 0 && (latest == "" || version.Compare(first, latest) > 0) {
			name, latest = file.Name(), first
		}
	}
	return name
}

func swapPatch(file *easyconfig.File, from, to, sum string) (*easyconfig.File, bool) {
	var edits []text.Edit
	for _, patch := range file.Sources() {
		if patch.Name != from {
			continue
		}
		edits = append(edits, text.Edit{Span: patch.Spec.Get("name").Or(patch.Spec.Index(0)).Or(patch.Spec).Site(), New: file.Quote(to)})
		for value := range patch.Checksum.Strings() {
			if patch.List.Resolve(value.Text()) == from {
				edits = append(edits, text.Edit{Span: value.Site(), New: file.Quote(to)})
			}
		}
		for _, value := range patch.SHA256Sums() {
			edits = append(edits, text.Edit{Span: value.Site(), New: file.Quote(sum)})
		}
	}
	swapped, err := file.Apply(edits...)
	if err == nil { // a comment may label the sum with the name
		swapped, err = easyconfig.Parse(file.Path(), strings.ReplaceAll(swapped.Source(), "# "+from, "# "+to), file.Options())
	}
	return swapped, err == nil
}
