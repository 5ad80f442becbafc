package pr

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// The labels besides generations.
const (
	labelNew      = "new"
	labelUpdate   = "update"
	labelChange   = "change"
	labelWorkflow = "workflow"
	labelManual   = "manual_download"
)

// generationName is how a released generation is named: 2025b, and from 2026 on
// 2026.1. Trial runs such as 2024.05 get no label. It also keeps a pull request
// from making up labels with a toolchain of its own.
var generationName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(20\d\d[ab]|20(2[6-9]|[3-9]\d)\.[1-9])$`)
})

// OwnsLabel reports whether a review could give this label, and so may take it away.
func OwnsLabel(label string) bool {
	return slices.Contains([]string{labelNew, labelUpdate, labelChange, labelWorkflow, labelManual}, label) ||
		generationName().MatchString(label)
}

func labelsOf(files []File, changedWorkflow bool, t *tree.Tree) []string {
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
		holds[generationOf(f.toolchain(), t)] = true
		if f.document.File != nil && needsManualDownload(f.document) {
			holds[labelManual] = true
		}
	}
	maps.DeleteFunc(holds, func(label string, holds bool) bool { return !holds || label == "" })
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
	return regexp.MustCompile(`-(GCCcore|GCC|intel-compilers|llvm-compilers)-(\d+\.\d+\.\d+)|-([a-z]+)-(20\d\d(?:[ab]|\.\d))\b`)
})

// toolchain returns the file's toolchain, or the one that the file defines. Of
// a file that is gone or does not evaluate, the name has to tell.
func (f File) toolchain() easyconfig.Toolchain {
	d := f.document
	if d.File == nil || d.Err != nil {
		m := toolchainInName().FindStringSubmatch(path.Base(f.Path))
		if m == nil {
			return easyconfig.Toolchain{}
		}
		return easyconfig.Toolchain{Name: m[1] + m[3], Version: m[2] + m[4]}
	}
	if _, defines := d.Options().Facts.Toolchain(d.Name()); defines && d.Toolchain().IsSystem() {
		return easyconfig.Toolchain{Name: d.Name(), Version: d.Version()}
	}
	return d.Toolchain()
}

// generationOf returns the label of a toolchain's generation, or "".
func generationOf(toolchain easyconfig.Toolchain, t *tree.Tree) string {
	if toolchain.IsZero() || toolchain.IsSystem() {
		return ""
	}
	for _, name := range []string{toolchain.Version, t.GenerationOf(toolchain)} {
		if generationName().MatchString(name) {
			return name
		}
	}
	if core, known := t.Core(toolchain); known && builtinGeneration(core) != "" {
		return builtinGeneration(core)
	}
	return builtinGeneration(toolchain)
}

// builtinGeneration serves a checkout that lacks the toolchains' own files.
func builtinGeneration(compiler easyconfig.Toolchain) string {
	for _, g := range []struct{ name, gcc, intel, llvm string }{
		{"2020b", "10.2.0", "", ""},
		{"2021a", "10.3.0", "2021.2.0", ""},
		{"2021b", "11.2.0", "2021.4.0", ""},
		{"2022a", "11.3.0", "2022.1.0", ""},
		{"2022b", "12.2.0", "2022.2.1", ""},
		{"2023a", "12.3.0", "2023.1.0", ""},
		{"2023b", "13.2.0", "2023.2.1", "20.1.5"},
		{"2024a", "13.3.0", "2024.2.0", ""},
		{"2025a", "14.2.0", "2025.1.1", ""},
		{"2025b", "14.3.0", "2025.2.0", "20.1.8"},
	} {
		versions := map[string]string{"GCCcore": g.gcc, "GCC": g.gcc, "intel-compilers": g.intel, "llvm-compilers": g.llvm}
		if compiler.Version != "" && compiler.Version == versions[compiler.Name] {
			return g.name
		}
	}
	return ""
}
