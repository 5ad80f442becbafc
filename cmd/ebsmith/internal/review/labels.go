package review

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// The labels besides generations.
const (
	labelNew      = "new"
	labelUpdate   = "update"
	labelChange   = "change"
	labelWorkflow = "workflow"
	labelManual   = "manual_download"
)

// OwnsLabel reports whether a review could give this label, and so may take it away.
func OwnsLabel(label string) bool {
	return slices.Contains([]string{labelNew, labelUpdate, labelChange, labelWorkflow, labelManual}, label) ||
		facts.IsGeneration(label)
}

func labelsOf(files []File, changedWorkflow bool, g *graph.Graph) []string {
	holds := map[string]bool{labelWorkflow: changedWorkflow}
	for _, f := range files {
		if isPatch(f.Path) {
			continue
		}
		switch f.Status {
		case NewSoftware:
			holds[labelNew] = true
		case Updated:
			holds[labelUpdate] = true
		default:
			holds[labelChange] = true
		}
		generation := f.generation(g)
		// A trial run gets no label, and a pull request cannot make one up with a toolchain of its own.
		holds[generation] = facts.IsGeneration(generation)
		if f.document.File != nil && needsManualDownload(f.document) {
			holds[labelManual] = true
		}
	}
	maps.DeleteFunc(holds, func(_ string, holds bool) bool { return !holds })
	return append([]string{}, slices.Sorted(maps.Keys(holds))...)
}

// needsManualDownload looks at values, so that a comment does not count. The
// instructions can stand at the top level, or with a source or an extension.
func needsManualDownload(d Document) bool {
	const key = "download_instructions"
	if d.Err != nil {
		return strings.Contains(d.Source(), key)
	}
	for _, value := range d.Params() {
		for s := range value.Strings() {
			if s.Text() == key {
				return true
			}
		}
	}
	return d.Param(key).Truth()
}

var toolchainInName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-(` + strings.Join(facts.CompilerToolchains(), "|") + `)-(\d+\.\d+\.\d+)|-([a-z]+)-(20\d\d(?:[ab]|\.\d))\b`)
})

// generation returns the file's generation, or "". Of a file that is gone or does not evaluate, the name has to tell.
func (f File) generation(g *graph.Graph) string {
	if d := f.document; d.File != nil && d.Err == nil {
		return g.NodeOf(d.File).Generation()
	}
	m := toolchainInName().FindStringSubmatch(path.Base(f.Path))
	if m == nil {
		return ""
	}
	return g.Tree().GenerationOf(easyconfig.Toolchain{Name: m[1] + m[3], Version: m[2] + m[4]})
}
