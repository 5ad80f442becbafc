package buildfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

func (r *reader) r(b *Build) {
	const file = "DESCRIPTION"
	description := firstParagraph(r.text(file))
	field := func(key string) string { return strings.Join(description[key], " ") }
	b.Name, b.Description, b.Outside = field("Package"), cmp.Or(field("Description"), field("Title")), field("SystemRequirements")
	b.Homepage, _, _ = strings.Cut(field("URL"), ",")
	if field("biocViews") != "" {
		b.Topics = "biocViews"
	}
	if description["Package"] == nil {
		b.Unlisted = "it has no DESCRIPTION"
	} else {
		b.File = file
	}
	b.bound(atLeast(requirement.Interpreter, "R", firstMatch(`\bR\s*\(\s*>=?\s*`+dotted, field("Depends")), file))
	listed := slices.Concat(description["Depends"], description["Imports"], description["LinkingTo"])
	r.packages(b, requirement.R, false, file, strings.Split(strings.Join(listed, ","), ","))
	line := lineOf(r.text(file), "SystemRequirements")
	for _, asked := range systemRequirements(b.Outside) {
		asked.File, asked.Line = file, line
		b.looksFor(asked)
	}
}

// systemRequirements takes from free words the items that are a name and nothing more, but for a version, a remark in
// brackets, or the packages that distributions have for it. R does not check them, so none counts as required.
func systemRequirements(words string) (found []requirement.Requirement) {
	for _, item := range allMatches(`((?:[^,;()]|\([^()]*\))+)`, words[:min(len(words), 1<<12)]) {
		name := firstMatch(`^\s*(?:GNU )?([A-Za-z][\w+-]*)(?: (?i:library))?(?: *(?:>= *)?[\d.]+)? *(?:\([^()]*\))?(?::.*|\.)?\s*$`, item[1])
		lower := strings.ToLower(name)
		if name == "" || lower == "make" || strings.HasPrefix(lower, "c++") || strings.Contains(lower, "-dev") || strings.Contains(item[1], "optional") {
			continue
		}
		found = append(found, requirement.Requirement{Kind: requirement.CMakePackage, Name: name, Necessity: requirement.Optional})
	}
	return found
}
