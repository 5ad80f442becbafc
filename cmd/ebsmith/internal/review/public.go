package review

import (
	"context"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// analyzeInPublic reviews a pull request as it would be once merged into the base.
// Private variables decide what is a fault, but all words come from a second review that does not know them.
func analyzeInPublic(ctx context.Context, request pullRequest) (*Review, error) {
	informed, err := analyze(ctx, request)
	if err != nil || len(request.Lint.Parse.Private) == 0 {
		return informed, err
	}
	request.Lint.Parse = request.Lint.Parse.Public()
	review, err := analyze(ctx, request)
	if err != nil {
		return nil, err
	}
	public := make(map[string]File, len(review.Files))
	for _, f := range review.Files {
		public[f.Path] = f
	}
	review.Files = nil
	for _, f := range informed.Files {
		shown, ok := public[f.Path]
		if !ok {
			shown = File{Path: f.Path, Status: f.Status}
		}
		shown.Findings, shown.Users = request.Lint.Catalogue.InPublicWords(f.Findings, shown.Findings), f.Users
		shown.Lacks = slices.DeleteFunc(shown.Lacks, func(lack Lack) bool {
			return !slices.ContainsFunc(f.Lacks, func(known Lack) bool { return known.Software == lack.Software })
		})
		review.Files = append(review.Files, shown)
	}
	return review, nil
}

// InPublic returns a file as those see it who lack the private variables. If it needs them, it has no values.
func InPublic(file *easyconfig.File) *easyconfig.File {
	if file.MayBePrivate() {
		file, _ = file.Public()
	}
	return file
}
