package report

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// PullBody returns the text of a new pull request: what it waits for, and what each file changes in meaning.
func PullBody(r *review.Review) string {
	var out strings.Builder
	var waits []string
	for _, f := range r.Files {
		for _, lack := range f.Lacks {
			for _, number := range lack.Suppliers {
				if line := "[ ] #" + strconv.Itoa(number); !slices.Contains(waits, line) {
					waits = append(waits, line)
				}
			}
		}
	}
	if waits != nil {
		out.WriteString("Depends on:\n\n" + bullets(waits, unlimited) + "\n")
	}
	const room = 1000
	for i, f := range r.Files {
		part := describeForPull(f)
		if out.Len()+len(part) > maxIssue-room {
			out.WriteString("… and " + words.Count(len(r.Files)-i, "more file") + ".\n\n")
			break
		}
		out.WriteString(part)
	}
	return out.String() + "(created using `ebsmith pr open`)\n"
}

func describeForPull(f review.File) string {
	if f.Status != review.NewSoftware && f.Status != review.Updated && f.Status != review.Changed {
		return ""
	}
	s := Page{SummaryOnly: true}.section(f)
	if page := f.ReleasePage(); page != "" && f.Status != review.Changed {
		s.heading += " (" + link("release", page) + ")"
	}
	s.findings = nil
	return "#### " + s.heading + "\n\n" + s.details(limits{0, 30, 30})
}

// Others words what a base branch lacks, and which files other pull requests add too.
func Others(r *review.Review, base string) (notes, rivals []string) {
	var elsewhere []string
	for _, f := range r.Files {
		if len(f.Rivals) > 0 {
			rivals = append(rivals, fmt.Sprintf("%s is also added by %s", path.Base(f.Path), references(f.Rivals)))
		}
		for _, lack := range f.Lacks {
			switch {
			case lack.Suppliers != nil:
				notes = append(notes, fmt.Sprintf("%s is not in %s yet, and comes with %s", lack.Software, base, references(lack.Suppliers)))
			case lack.Elsewhere:
				elsewhere = append(elsewhere, lack.FileNames[0])
			default:
				notes = append(notes, fmt.Sprintf("%s is not in %s yet; if you have its easyconfig, name that too", lack.Software, base))
			}
		}
	}
	if elsewhere != nil {
		notes = append(notes, fmt.Sprintf("not in %s, but only in other trees: %s", base, text.Some(text.Distinct(elsewhere), 10)))
	}
	return notes, rivals
}
