package release

import (
	"strings"

	"github.com/ebsmith/ebsmith/checksum/patch"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// PatchRule is the id of the rule for a patch that does not apply, or may not.
const PatchRule = "patch-fails"

func patchRules() []lint.Rule {
	patched := func(from, to string) lint.Example {
		return lint.Example{
			Text: demoSource + "patches = ['Demo-1.0_port.patch']\n", Release: map[string]string{"demo.conf": "port = 8080\n"},
			Files: map[string]string{"d/Demo/Demo-1.0_port.patch": "--- a/demo.conf\n+++ b/demo.conf\n@@ -1 +1 @@\n-port = " + from + "\n+port = " + to + "\n"},
		}
	}
	return []lint.Rule{{
		ID: PatchRule, Severity: lint.Error,
		Finds: "A patch that does not apply to its source. It is a warning where the patch cannot be tried as the build would apply it.",
		Why:   "The build stops at the patch step.",
		Bad:   patched("80", "9090"), Good: patched("8080", "9090"),
	}, {
		ID: "patch-merged", Severity: lint.Error,
		Finds: "A patch whose changes are all in the source already.",
		Why:   "`patch` refuses it, which stops the build.",
		Fix:   "Removes the patch and its checksum from the file. The source is then what the patch would have made it.",
		Bad:   patched("80", "8080"), Good: lint.Example{Text: demoSource},
	}}
}

func (h *hearing) checkPatches(r Reading) {
	for i, result := range r.Tried {
		entry := r.Patches[i]
		var f *lint.Finding
		switch {
		case r.applied[i].File == "" || result.Verdict == patch.Applies: // other rules tell of a file that is missing
			continue
		case result.Verdict == patch.Merged:
			f = h.ReportAs("patch-merged", placeOf(entry), "%s is already in %s; remove it and its checksum", entry.Name, r.Source.Name)
			h.offer(f, "remove the patch", func() (*easyconfig.File, error) { return DropPatches(h.File, []easyconfig.Source{entry}) },
				"patches", "checksums", "exts_list", "components")
		case result.Verdict == patch.Fails:
			f = h.ReportAs(PatchRule, placeOf(entry), "%s does not apply to %s: %s", entry.Name, r.Source.Name, result.Reason)
		default:
			f = h.ReportAs(PatchRule, placeOf(entry), "%s may not apply to %s: %s", entry.Name, r.Source.Name, h.judge.Short(result.Reason))
			f.Soften()
		}
		f.StandsFor(entry.Name, r.Source.Name).Quote = startOf(result.Hunk)
	}
}

// startOf returns as much of a hunk as a person wants to see.
func startOf(hunk string) string {
	const maxLines = 14
	lines := strings.Split(strings.TrimSuffix(hunk, "\n"), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "...")
	}
	return strings.Join(lines, "\n")
}

// IsDiff tells a patch from a file that is only copied into the source.
func IsDiff(entry easyconfig.Source) bool {
	return !entry.Spec.Get("copy").Exists() && (entry.Spec.Index(1).Kind() != easyconfig.String || strings.HasSuffix(entry.Name, ".patch"))
}

// describePatch takes the path of the patch's file. Without one the verdict is Unknown.
func describePatch(entry easyconfig.Source, path string) patch.Patch {
	spec, second := entry.Spec, entry.Spec.Index(1)
	p := patch.Patch{
		File:    path,
		Dir:     entry.List.Resolve(spec.Get("sourcepath").Or(spec.Get("copy")).Or(second).Text()),
		Copy:    !IsDiff(entry),
		Options: spec.Get("opts").Text(),
	}
	if level := spec.Get("level").Or(second); level.Kind() == easyconfig.Int {
		number := level.Int()
		p.Level = &number
	}
	return p
}
