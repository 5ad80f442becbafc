package buildfile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// mayStartGoProgram reports whether a stored file is worth reading for its package. To read all would take too much memory.
func mayStartGoProgram(file string) bool {
	folder, name := path.Dir(file), path.Base(file)
	return path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && !strings.Contains(file, "/vendor/") &&
		(name == "main.go" || name == path.Base(folder)+".go" || strings.Count(file, "/") <= 2 || path.Base(path.Dir(folder)) == "cmd")
}

func (r *reader) golang(b *Build) {
	manifest, in := r.text("go.mod"), &b.Installs
	if manifest == "" {
		return
	}
	b.File = "go.mod"
	b.bound(atLeast(requirement.Software, "Go", firstMatch(`(?m)^go[ \t]+`+dotted, manifest), "go.mod"))
	module := firstMatch(`(?m)^module[ \t]+"?([^\s"]+?)(?:/v\d+)?"?\s*$`, manifest)
	if strings.HasPrefix(module, "github.com/") {
		b.Homepage = "https://" + module
	}
	in.Evidence = "the main packages"
	folders := r.goPrograms()
	if slices.Contains(folders, ".") {
		add(&in.Programs, path.Base(module))
		return
	}
	// By custom the programs are in cmd or named after the module. Others are the authors' own tools.
	for _, isMeant := range []func(string) bool{
		func(folder string) bool { return strings.HasPrefix(folder, "cmd/") },
		func(folder string) bool { return strings.EqualFold(path.Base(folder), path.Base(module)) },
	} {
		if slices.ContainsFunc(folders, isMeant) {
			folders = slices.DeleteFunc(folders, func(folder string) bool { return !isMeant(folder) })
			break
		}
	}
	var targets []string
	for _, folder := range folders {
		add(&in.Programs, path.Base(folder))
		targets = append(targets, "./"+folder)
	}
	if b.Target = strings.Join(targets, " "); len(folders) > 1 && strings.HasPrefix(folders[0], "cmd/") {
		b.Target = "./cmd/..."
	}
}

// goPrograms returns the folders of the module's main packages, from the starting folder.
func (r *reader) goPrograms() []string {
	found := map[string]bool{}
	for file := range r.ownFiles() {
		rest, isBelow := strings.CutPrefix(file, r.start+"/")
		if folder := path.Dir(rest); (isBelow || r.start == ".") && path.Ext(file) == ".go" && !found[folder] {
			head, _, isMain := strings.Cut("\n"+r.archive.Text(file), "\npackage main")
			isOwnModule := folder != "." && r.has(path.Join(path.Dir(file), "go.mod"))
			isPlain := folder == "." || !slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return !IsPlainName(name) })
			if isMain && isPlain && !isOwnModule && !strings.Contains(head, "build ignore") && !strings.Contains(head, "build tools") {
				found[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
