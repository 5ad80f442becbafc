package fill

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

const (
	gitModules    = ".gitmodules"
	maxSubmodules = 50
)

// checkSubmodules finds the submodules that the build names and the archive lacks, as the archive of a tag on GitHub does.
// One that the build also looks for as a library is only a fall-back.
func (d *Form) checkSubmodules() {
	for _, m := range regexp.MustCompile(`(?m)^\s*path\s*=\s*([\w./+-]+)\s*$`).FindAllStringSubmatch(d.archive.Text(gitModules), maxSubmodules) {
		folder, name := m[1], bareName(path.Base(m[1]))
		isSought := slices.ContainsFunc(d.Asks, func(r requirement.Requirement) bool {
			asked := strings.TrimPrefix(bareName(r.Name), "lib")
			return r.Necessity != requirement.Off && (strings.Contains(asked, strings.TrimPrefix(name, "lib")) || len(asked) > 2 && strings.Contains(name, asked))
		})
		isThere := slices.ContainsFunc(d.files, func(file string) bool { return strings.HasPrefix(file, folder+"/") })
		if isSought || isThere || facts.ServesOnlyAuthors(path.Base(folder)) || strings.Contains(folder, "test") || strings.Contains(folder, "doc") {
			continue
		}
		if at := slices.IndexFunc(d.files, func(file string) bool {
			isMain := path.Dir(file) == path.Clean(d.StartDir) || path.Dir(file) == path.Join(d.StartDir, "cmake")
			return isMain && buildfile.IsBuildFile(file) && strings.Contains(d.archive.Text(file), folder)
		}); at >= 0 {
			d.Open = append(d.Open, d.files[at]+" names "+folder+", a git submodule that the archive lacks; add it as a source or a dependency, or take an archive that has it")
		}
	}
}
