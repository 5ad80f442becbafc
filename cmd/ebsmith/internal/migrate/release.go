package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// generationOf counts a file that is named for a release of the site's toolchains as a part of it.
func (s *survey) generationOf(node *graph.Node) string {
	return cmp.Or(s.releaseInVersion(node), node.Generation())
}

// releaseInVersion returns the release that a file without a toolchain has for its version, as in tools-24.03.eb or its
// revision tools-24.03-2.eb. It is "" if a source has that version too: it is then the software's own, and they match by chance.
func (s *survey) releaseInVersion(node *graph.Node) string {
	release, _, _ := strings.Cut(node.Spec().Version, "-")
	if !node.Spec().Toolchain.IsSystem() || !slices.Contains(s.releases(), release) || node.DefinesToolchain() {
		return ""
	}
	file, err := node.Entry().Load()
	if err != nil || slices.ContainsFunc(file.Sources(), func(source easyconfig.Source) bool {
		return !source.IsPatch() && strings.Contains(source.Name+" "+strings.Join(source.URLs(), " "), release)
	}) {
		return ""
	}
	return release
}

// newerFirst orders by generation, and the files that are named for a release by their revision.
func (s *survey) newerFirst(a, b *graph.Node) int {
	revision := func(node *graph.Node) string {
		if s.releaseInVersion(node) == "" {
			return ""
		}
		return node.Spec().Version
	}
	return cmp.Or(version.Compare(b.Generation(), a.Generation()), version.Compare(revision(b), revision(a)))
}

// releases returns those of the site's toolchains, if the target is one.
func (s *survey) releases() []string {
	if !s.asked.Core.IsZero() {
		return nil
	}
	return s.w.Tree.Releases()
}

// pinToRelease gives the target's name to the inputs, and to what they need, that are named for an earlier release.
func (s *survey) pinToRelease(plan *draft.Plan) {
	if s.releases() == nil {
		return
	}
	var pinned []string
	for _, node := range graph.Closure(graph.All, s.asked.Roots...) {
		if spec := node.Spec(); s.asked.Pins[spec.Name] == "" && version.Compare(spec.Version, s.To) < 0 && s.releaseInVersion(node) != "" {
			s.asked.Pins[spec.Name], pinned = s.To, append(pinned, spec.Name)
		}
	}
	if pinned != nil {
		plan.Remarks.Note(remark.Version, "what has the release for its version is pinned to %s: %s", s.To, text.Some(pinned, 5))
	}
}
