package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

// FindingsGitLab writes a Code Quality report, with each file under its name in the repository.
func FindingsGitLab(w io.Writer, findings []lint.Finding, name Namer) error {
	type record struct {
		Description string `json:"description"`
		Check       string `json:"check_name"`
		Fingerprint string `json:"fingerprint"`
		Severity    string `json:"severity"`
		Location    struct {
			Path  string `json:"path"`
			Lines struct {
				Begin int `json:"begin"`
			} `json:"lines"`
		} `json:"location"`
	}
	severities := map[lint.Severity]string{lint.Error: "major", lint.Warning: "minor", lint.Hint: "info"}
	records, repeats := make([]record, len(findings)), map[string]int{}
	for i, f := range findings {
		r := &records[i]
		r.Description, r.Check, r.Severity, r.Location.Path, r.Location.Lines.Begin = f.Message, f.Rule, severities[f.Severity], name(f.File), f.Start.Line
		// GitLab shows one finding for each fingerprint, and takes one that the target branch lacks for new.
		identity := strings.Join(append([]string{r.Location.Path, f.Rule}, f.Identity()...), "\x00")
		repeats[identity]++
		r.Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, repeats[identity])))
	}
	return JSON(w, records)
}
