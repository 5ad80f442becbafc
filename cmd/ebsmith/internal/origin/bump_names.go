package origin

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// CheckNames finds the pins and replacements that can have no effect, as neither the trees nor the inputs know their software.
// In a request that is an error. The settings serve many calls, so there it is an open point.
func CheckNames(plan *draft.Plan, w *workspace.Workspace, request bump.Request, inInputs []string) error {
	known := slices.Clone(inInputs)
	for _, dep := range request.Deps {
		known = append(known, dep.Name)
	}
	for old, name := range request.Replace {
		if request.Pins[name] != "" && slices.Contains(inInputs, old) { // it is then told to be missing
			known = append(known, name)
		}
	}
	unknown := func(name string) error {
		if _, isToolchain := w.Parse.Facts.Toolchain(name); isToolchain || slices.Contains(known, name) || len(w.Tree.Entries(name)) > 0 {
			return nil
		}
		return fmt.Errorf("no tree has software named %s%s", name, words.Nearest(name, slices.Concat(known, w.Tree.Names())))
	}
	for _, name := range slices.Sorted(maps.Keys(request.Pins)) {
		if err := unknown(name); err != nil {
			return w.WithTreeAdvice(fmt.Errorf("--pin %s=%s: %w", name, request.Pins[name], err))
		}
	}
	for _, old := range slices.Sorted(maps.Keys(request.Replace)) {
		for _, name := range []string{old, request.Replace[old]} {
			if err := unknown(name); err != nil {
				return w.WithTreeAdvice(fmt.Errorf("--replace-dep %s=%s: %w", old, request.Replace[old], err))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(LaidOver(w.Settings.Bump.Prefer, w.Settings.Bump.Pin))) {
		if err := unknown(name); err != nil && len(w.Roots) > 0 {
			plan.Remarks.Open(remark.Version, "%s asks for a version of %s in vain: %v", w.Short(w.Settings.Path()), name, err)
		}
	}
	return nil
}

// namesInInputs returns the software of the inputs and of their dependencies.
func (r *drafter) namesInInputs() (names []string) {
	for _, item := range r.items {
		names = append(names, item.Base.Name())
		for _, dep := range item.Base.Dependencies() {
			names = append(names, dep.Name)
		}
	}
	return names
}
