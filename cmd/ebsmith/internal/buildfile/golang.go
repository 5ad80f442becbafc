package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

func (r *reader) golang(b *Build) {
	manifest, in := r.text("go.mod"), &b.Installs
	b.bound(atLeast(requirement.Software, "Go", firstMatch(`(?m)^go[ \t]+`+dotted, manifest), "go.mod"))
	module := firstMatch(`(?m)^module[ \t]+"?([^\s"]+?)(?:/v\d+)?"?\s*$`, manifest)
	if strings.HasPrefix(module, "github.com/") {
		b.Homepage = "https://" + module
	}
	in.Evidence = "the main packages"
	if strings.Contains("\n"+r.text("main.go"), "\npackage main") {
		add(&in.Programs, path.Base(module))
		return
	}
	for _, file := range r.files {
		if matches("cmd/*/*.go", file) && (path.Base(file) == "main.go" || path.Base(file) == path.Base(path.Dir(file))+".go") {
			add(&in.Programs, path.Base(path.Dir(file)))
		}
	}
	if in.Programs = slices.Compact(in.Programs); len(in.Programs) == 1 {
		b.Target = "./cmd/" + in.Programs[0]
	} else if len(in.Programs) > 1 {
		b.Target = "./cmd/..."
	}
}
