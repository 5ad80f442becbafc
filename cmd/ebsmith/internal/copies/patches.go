package copies

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// addedPatches names the patches of a file that none of some others has.
func addedPatches(file *easyconfig.File, others ...*easyconfig.File) (names []string) {
	had := map[string]bool{}
	for _, other := range others {
		for _, source := range other.Sources() {
			had[source.Name] = true
		}
	}
	for _, source := range file.Sources() {
		if source.IsPatch() && !had[source.Name] {
			had[source.Name], names = true, append(names, source.Name)
		}
	}
	return names
}

// patchesFor looks at the patches that a result has gained, or has another sum for. It returns the copies of those that
// EasyBuild would not find, and tells where it would find a file that is not upstream's.
func patchesFor(w *workspace.Workspace, copied, result, hidden *easyconfig.File) (copies []write.Change, stale []string, err error) {
	before := copied.Sources()
	for _, patch := range result.Sources() {
		if !patch.IsPatch() || slices.ContainsFunc(before, func(old easyconfig.Source) bool {
			return old.Name == patch.Name && (len(old.SHA256Sums()) == 0 || slices.EqualFunc(old.SHA256Sums(), patch.SHA256Sums(), easyconfig.Value.Equal))
		}) {
			continue
		}
		theirs, ours := workspace.FindPatch(w.Later(copied.Path()), hidden.Path(), patch), workspace.FindPatch(w.Tree, copied.Path(), patch)
		if theirs == "" || ours == theirs {
			continue
		}
		content, err := os.ReadFile(theirs)
		if err != nil {
			return nil, nil, workspace.IOError("read", theirs, err)
		}
		if ours == "" {
			beside := write.File{Path: filepath.Join(filepath.Dir(copied.Path()), patch.Name), Text: string(content)}
			copies = append(copies, write.Change{Before: write.File{Path: theirs, Text: beside.Text}, After: beside})
		} else if present, _ := os.ReadFile(ours); string(present) != string(content) { // one that cannot be read is in the way too
			stale = append(stale, fmt.Sprintf("the change needs %s, which %s hides with other contents; update or remove that", w.Short(theirs), w.Short(ours)))
		}
	}
	return copies, stale, nil
}
