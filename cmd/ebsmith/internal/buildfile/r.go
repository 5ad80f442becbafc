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
	}
	b.bound(atLeast(requirement.Interpreter, "R", firstMatch(`\bR\s*\(\s*>=?\s*`+dotted, field("Depends")), file))
	listed := slices.Concat(description["Depends"], description["Imports"], description["LinkingTo"])
	b.packages(requirement.R, false, file, strings.Split(strings.Join(listed, ","), ","))
}
