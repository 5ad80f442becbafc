package migrate

import (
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
	if s.isNamedForRelease(node) {
		return node.Spec().Version
	}
	return node.Generation()
}

// isNamedForRelease tells a file without a toolchain, such as a bundle of build tools, that has a release for its version.
// If a source has that version too, it is the software's own, and they match by chance.
func (s *survey) isNamedForRelease(node *graph.Node) bool {
	spec := node.Spec()
	if !spec.Toolchain.IsSystem() || !slices.Contains(s.releases(), spec.Version) || node.DefinesToolchain() {
		return false
	}
	file, err := node.Entry().Load()
	return err == nil && !slices.ContainsFunc(file.Sources(), func(source easyconfig.Source) bool {
		return !source.IsPatch() && strings.Contains(source.Name+" "+strings.Join(source.URLs(), " "), spec.Version)
	})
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
		if spec := node.Spec(); s.asked.Pins[spec.Name] == "" && version.Compare(spec.Version, s.To) < 0 && s.isNamedForRelease(node) {
			s.asked.Pins[spec.Name], pinned = s.To, append(pinned, spec.Name)
		}
	}
	if pinned != nil {
		plan.Remarks.Note(remark.Version, "what has the release for its version is pinned to %s: %s", s.To, text.Some(pinned, 5))
	}
}
